"""Runs a CP-SAT model of a tour or a route: finds its best answer, and then those that tie."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.cpsat.session import Session, Value
from cubeworks.models.errors import Illegal, InputError, Stopped, Unsupported
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.die import MOVES
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import RouteKey, add_count, check_route, key_of, route_of
from cubeworks.models.search import Search

_ROLL_OF_MOVE = {move: roll for roll, move in MOVES.items()}


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    model = _build(puzzle, file)

    def read(value: Value) -> RouteKey:
        if file.read_answer:
            return key_of(route_of(file.call(file.read_answer, model, value), file))
        return key_of(_follow_rolls(puzzle, model, value))

    session = Session(model, read, file, search)
    if file.cost_of:
        session.require_minimising()
    session.export()
    try:
        best_only = _optimise(session, model)
    except Stopped as stop:
        outcome = _stopped_outcome(puzzle, search, file, session, str(stop))
    else:
        outcome = _proved_outcome(puzzle, search, file, session, best_only)
    return session.add_solver_details(outcome, session.best.answer if session.best else None)


def _build(puzzle: RollingPuzzle, file: ModelFile) -> Any:
    """The file's model, with the parts that it needs to be solved and read."""
    if not puzzle.board.finite:
        raise Unsupported(f"build_route needs a finite board, not the {puzzle.board}")
    is_a_route = file.builder_for(puzzle) == "build_route"
    if is_a_route and not file.read_answer:
        raise file.misbehaving("beside build_route, read_answer(model, value) must give the rolls")
    model = file.build(puzzle)
    has_cp = isinstance(getattr(model, "cp", None), cp_model.CpModel)
    if is_a_route and not has_cp:
        raise InputError("build_route must return an object whose `cp` is a CpModel")
    if not has_cp or not (file.read_answer or hasattr(model, "rolls")):
        raise InputError("the model of a tour needs `cp` and `rolls`, as build_tour gives them")
    return model


def _optimise(session: Session[RouteKey], model: Any) -> cp_model.CpModel:
    """Leaves a best answer in the session. Returns a copy of the model that has only the best."""
    session.improve(session.cp)
    best_only = session.model_of_ties()
    if session.best and getattr(model, "tie_break", None) is not None:
        session.break_ties(best_only, model.tie_break)
    return best_only


def _proved_outcome(
    puzzle: RollingPuzzle,
    search: Search,
    file: ModelFile,
    session: Session[RouteKey],
    best_only: cp_model.CpModel,
) -> Outcome[Route]:
    if not session.best:
        noun = "tour" if puzzle.rules.tour else "route"
        return Outcome(proof=f"CP-SAT has proved that no {noun} obeys the rules")

    def ties() -> Generator[Route, None, None]:
        with closing(session.every(best_only)) as keys:
            yield from (route for route, _ in keys)

    route, _ = session.best.answer
    solved = Outcome(answers=(route,), cost=session.best_objective)
    if search.options.exhaustive:
        return add_count(puzzle, solved, ties(), search, file)
    return solved


def _stopped_outcome(
    puzzle: RollingPuzzle, search: Search, file: ModelFile, session: Session[RouteKey], why: str
) -> Outcome[Route]:
    """Until a search ends, helper variables may be slack, and so overstate what a route costs."""
    if not session.best:
        return Outcome(stopped=why)
    route, _ = session.best.answer
    cost: Any = session.best_objective
    if file.cost_of:
        cost = min(cost, check_route(puzzle, route, None, file, search.options.relaxed).cost)
    return Outcome(answers=(route,), cost=cost, stopped=why)


def _follow_rolls(puzzle: RollingPuzzle, model: Any, value: Value) -> Route:
    """Reads a tour for a file that has no `read_answer`."""
    chosen = [pair for pair, used in model.rolls.items() if value(used)]
    onward, here, rolls = dict(chosen), puzzle.start, ""
    if len(onward) < len(chosen):
        raise Illegal("it rolls more than one way from a cell, so it is no route")
    while there := onward.pop(here, None):
        move = (there[0] - here[0], there[1] - here[1])
        if move not in _ROLL_OF_MOVE:
            raise Illegal(f"it rolls from {here} to {there}, which are not neighbours")
        rolls += _ROLL_OF_MOVE[move]
        here = there
    starts = [state for state, used in getattr(model, "starts", {}).items() if value(used)]
    return puzzle.route(rolls, starts[0].orientation if starts else 0)
