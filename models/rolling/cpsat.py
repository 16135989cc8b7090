"""Runs a tour's model file: builds it, finds the best tour, and then those that tie with it."""

from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import pairwise
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.cpsat.session import Session, Value
from cubeworks.models.errors import Illegal, InputError, Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.die import MOVES, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import counted, route_of
from cubeworks.models.search import Search

Tour = tuple[Route, Die | None]
"""Two routes are equal as text, however their dice start."""

_ROLLS = {move: roll for roll, move in MOVES.items()}


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    model = file.build(puzzle)
    if not all(hasattr(model, part) for part in ("cp", "rolls")):
        raise InputError("the model of a tour needs `cp` and `rolls`, as build_tour gives them")
    read_answer = file.read_answer or (lambda model, value: _read(puzzle, model, value))

    def read(value: Value) -> Tour:
        return (route := route_of(file.call(read_answer, model, value), file)), route.die

    session, stopped = Session(model, read, file, search), None
    session.export()
    try:
        session.improve(session.cp)
    except Stopped as stop:
        stopped = str(stop)
    if not session.best:
        proof = "CP-SAT has proved that no tour obeys the rules"
        return session.told(Outcome(stopped=stopped, proof=proof), None)
    best = session.best.answer
    cost = session.best_objective
    outcome = Outcome(answers=best[:1], stopped=stopped, cost=cost)
    if search.options.exhaustive and not stopped:
        outcome = counted(puzzle, outcome, _ties(puzzle, model, session), search, file)
    return session.told(outcome, best)


def _read(puzzle: RollingPuzzle, model: Any, value: Value) -> Route:
    """For a file that has only a builder."""
    chosen = [pair for pair, used in model.rolls.items() if value(used)]
    onward, here, rolls = dict(chosen), puzzle.start, ""
    if len(onward) < len(chosen):
        raise Illegal("it rolls more than one way from a cell, so it is no route")
    while there := onward.pop(here, None):
        if (move := (there[0] - here[0], there[1] - here[1])) not in _ROLLS:
            raise Illegal(f"it rolls from {here} to {there}, which are not neighbours")
        here, rolls = there, rolls + _ROLLS[move]
    starts = [state for state, used in getattr(model, "starts", {}).items() if value(used)]
    return puzzle.route(rolls, starts[0].orientation if starts else 0)


def _ties(
    puzzle: RollingPuzzle, model: Any, session: Session[Tour]
) -> Generator[Route, None, None]:
    def forbid(cp: cp_model.CpModel, tours: Iterable[Tour]) -> None:
        for route, die in tours:
            starts = getattr(model, "starts", {}).items()
            used = [chosen for state, chosen in starts if puzzle.dice[state.orientation] == die]
            cells = route.cells(puzzle.start)
            used += [model.rolls[pair] for pair in pairwise(cells)]
            cp.add_bool_or(~literal for literal in used)

    with closing(session.every(session.model_of_ties(), forbid)) as tours:
        yield from (route for route, _ in tours)
