"""Builds a tour's model file, solves it, and reads the tours out of its solutions."""

from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models import cpsat
from cubeworks.models.errors import Illegal, InputError, Unproved, Unsolvable
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling.die import MOVES
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Rolled, Route
from cubeworks.models.rolling.ties import Ties, Uncounted
from cubeworks.models.search import Search

_ROLLS = {move: roll for roll, move in MOVES.items()}


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Rolled | Ties | Uncounted:
    model = search.watch(lambda: _built(puzzle, file))
    search.suggest(cpsat.WITHOUT_PRESOLVE if file.stock else getattr(model, "parameters", {}))
    decode = partial(_decode, puzzle, model)
    search.exhaustive = False  # the best tour comes first, and only then those that tie with it
    try:
        route = next(cpsat.solutions(model.cp, decode, search), None)
    except Unproved as stop:
        raise Unproved(str(stop), Rolled(stop.best, int(search.objective or 0))) from None
    if route is None:
        raise Unsolvable("CP-SAT has proved that no tour obeys the rules")
    best = Rolled(route, int(search.objective or 0))
    if model.cp.proto.has_floating_point_objective():
        return Uncounted(best, "ties can be told only under an objective in whole numbers")
    return Ties(best, _ties(model.cp, decode, search))


def _built(puzzle: RollingPuzzle, file: ModelFile) -> Any:
    model = file.build(puzzle)
    if not all(hasattr(model, part) for part in ("cp", "rolls")):
        raise InputError("the model of a tour needs `cp` and `rolls`, as build_tour gives them")
    return model


def _decode(puzzle: RollingPuzzle, model: Any, value: Callable[[Any], int]) -> Route:
    """Follows the chosen rolls from the start for as long as they last."""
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
    cp: cp_model.CpModel, decode: cpsat.Decode[Route], search: Search
) -> Generator[Route, None, None]:
    """Each once, though a modeller's own variables may give one tour many solutions."""
    optimum, seen = search.objective, set()
    search.exhaustive, search.export, search.objective, search.bound = True, None, None, None
    try:
        with closing(cpsat.solutions(_held(cp, optimum), decode, search)) as routes:
            for route in routes:
                if (route, route.die) not in seen:
                    seen.add((route, route.die))
                    yield route
    finally:
        search.objective = search.bound = optimum


def _held(cp: cp_model.CpModel, optimum: float | None) -> cp_model.CpModel:
    """A copy of the model in which its objective has become a rule."""
    held = cp.clone()
    if optimum is not None:
        goal = cp.proto.objective
        terms = [held.get_int_var_from_proto_index(index) for index in goal.vars]
        total = int(-optimum if goal.scaling_factor < 0 else optimum) - int(goal.offset)
        held.add(cp_model.LinearExpr.weighted_sum(terms, list(goal.coeffs)) == total)
        held.clear_objective()
    return held
