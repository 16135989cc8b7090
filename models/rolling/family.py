"""The rolling cube, as the runner sees it."""

import gc
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from cubeworks.models.errors import Illegal, Stopped, Unproved, Unsolvable
from cubeworks.models.family import Again, Family, Method, Wishes
from cubeworks.models.inputs.rolling.fields import COLUMNS, nested, read_rolling
from cubeworks.models.inputs.rolling.routes import read_claims
from cubeworks.models.options import Options
from cubeworks.models.result import NO_SOLUTION, Result, Status, Verdict
from cubeworks.models.rolling import capacity
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.methods import METHODS
from cubeworks.models.rolling.plane import reach
from cubeworks.models.rolling.plane.window import Window
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Rolled, Route
from cubeworks.models.rolling.ties import Ties, Uncounted, counted
from cubeworks.models.rolling.tours import choice, obstacles
from cubeworks.models.search import Search

MIRROR_SECONDS = 10
"""The most that is spent on trying a mirrored die."""


class RollingFamily(Family[RollingPuzzle]):
    kind, methods = "rolling", METHODS
    columns = COLUMNS

    def read(self, fields: Mapping[str, object], name: str) -> RollingPuzzle:
        return read_rolling(fields, name)

    def fields_of(self, cells: Mapping[str, object]) -> dict[str, object]:
        return nested(cells)

    def obstacle(self, puzzle: RollingPuzzle) -> str | None:
        return (obstacles.obstacle(puzzle) if puzzle.rules.tour else None) or reach.obstacle(puzzle)

    def wishes(self, puzzle: RollingPuzzle, options: Options) -> Wishes:
        if puzzle.rules.tour:
            return choice.wishes(puzzle)
        if options.exhaustive and not METHODS["graph"].refusal(puzzle):
            return [("graph", None), *self.wishes(puzzle, Options(many=options.many))]
        tuned = "grid" if puzzle.board.finite else "flow"
        if METHODS[tuned].refusal(puzzle):
            return [(tuned, None), ("astar", None)]
        if tuned == "flow":
            near: Wishes = [("astar", 1_000)] if Window(puzzle).size < 2_000 else []
            return [*near, ("flow", None), ("astar", None)]
        if options.many or capacity.states_between(puzzle) > 50_000:
            return [("grid", None)]
        return [("astar", 20_000), ("grid", None)]

    def run(
        self, puzzle: RollingPuzzle, method: Method, options: Options, search: Search
    ) -> Result:
        try:
            with _without_collector():
                found: Rolled | Ties | Uncounted = method.load(puzzle, search)(puzzle, search)
        except Unsolvable as proof:
            return self.impossible(puzzle, options, NO_SOLUTION if method.own else str(proof))
        except Unproved as stop:
            route, cost = stop.best
            cost = _cost(puzzle, route, None if method.own else cost)
            stopped = self.showing(Result.of(puzzle, Status.STOPPED, str(stop)), route)
            return replace(stopped, best_cost=cost)
        except Stopped as stop:
            return Result.of(puzzle, Status.STOPPED, str(stop))
        route, cost = found if isinstance(found, Rolled) else found.best
        solved = self.showing(Result.of(puzzle, Status.SOLVED), route)
        # A modeller's own costs steer the route, but what it costs is the puzzle's to say.
        check = partial(_cost, puzzle, claimed=None if method.own else cost)
        try:
            solved = replace(solved, cost=check(route), own_rules=method.own)
        except Illegal as illegal:
            if method.exact:
                raise
            return replace(solved, cost=cost, reason=str(illegal))
        if not options.exhaustive:
            return solved
        if isinstance(found, Ties):
            return counted(solved, found, options, search, check)
        why = found.reason if isinstance(found, Uncounted) else _why_no_count(puzzle, options)
        return replace(solved, uncounted=why)

    def impossible(self, puzzle: RollingPuzzle, options: Options, reason: str) -> Result:
        result = Result.of(puzzle, Status.UNSOLVABLE, reason)
        count, routes = 0 if options.exhaustive else None, () if options.all else None
        return replace(result, count=count, routes=routes)

    def showing(self, result: Result, answer: Any) -> Result:
        return replace(result, route=answer, rolls=answer.rolls, die=answer.die)

    def exported(self, model: Any) -> str:
        from cubeworks.models.rolling.graph.graphml import graphml

        return str(model.cp.proto) if hasattr(model, "cp") else graphml(model)

    def judge(self, puzzle: RollingPuzzle, answer: str) -> Verdict:
        claims = read_claims(answer, puzzle)
        cost, rolls = min((_cost(puzzle, route, claimed), route.rolls) for route, claimed in claims)
        return Verdict(legal=True, cost=cost, rolls=rolls)

    def follow_up(self, result: Result, options: Options, search: Search, again: Again) -> Result:
        """A maze's author may have had the mirror image of the die in hand."""
        puzzle = result.puzzle
        if options.advise and result.status == Status.UNSOLVABLE:
            assert isinstance(puzzle, RollingPuzzle)
            for sides in (("left", "right"), ("front", "back")):
                die = puzzle.die.mirrored(*sides)
                left = (search.time_limit or math.inf) - search.seconds
                asked = Options(time_limit=min(max(left, 0.001), MIRROR_SECONDS))
                if again(replace(puzzle, die=die), asked).route is not None:
                    hint = f"with {' and '.join(sides)} swapped (die {','.join(map(str, die))})"
                    reason = f"{result.reason}; the mirrored die, {hint}, would solve it"
                    return replace(result, reason=reason)
        return result


def _why_no_count(puzzle: RollingPuzzle, options: Options) -> str:
    if refusal := METHODS["graph"].refusal(puzzle):
        return f"only graph counts routes, and {refusal}"
    if options.method == "auto":
        return "only graph counts routes, and it would need a wider window than it holds"
    return f"{options.method} finds one best route, and only graph counts them"


def _cost(puzzle: RollingPuzzle, route: Route, claimed: int | None) -> int:
    """By the checker. Raises `Illegal` if the route breaks a rule, or the claim is false."""
    replayed = replay(puzzle, route, every_step=False)
    if replayed.fault:
        raise Illegal(replayed.fault, route)
    if claimed not in (None, replayed.cost):
        spelt = f" {route}" if len(route) < 100 else ""
        raise Illegal(
            f"the route{spelt} really costs {replayed.cost}, not the {claimed} that is claimed"
        )
    return replayed.cost


@contextmanager
def _without_collector() -> Iterator[None]:
    """A pass of the garbage collector over millions of states would stall the clock for seconds."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


ROLLING = RollingFamily()
