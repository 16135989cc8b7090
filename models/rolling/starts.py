"""Gives `any_start` to a method that knows only one start, by running it from each."""

from collections.abc import Callable
from functools import partial

from cubeworks.models.errors import Stopped, Unproved, Unsolvable
from cubeworks.models.rolling.plane.reach import obstacle
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Rolled
from cubeworks.models.search import Search

Solve = Callable[[RollingPuzzle, Search], Rolled]


def each_start(solve: Solve) -> Solve:
    return partial(_from_each_start, solve)


def _from_each_start(solve: Solve, puzzle: RollingPuzzle, search: Search) -> Rolled:
    if not puzzle.rules.any_start:
        return solve(puzzle, search)
    found: list[Rolled] = []
    try:
        for die in (puzzle.dice[orientation] for orientation in puzzle.starts):
            # On the plane, a search for a goal that can't be reached wouldn't end.
            if not obstacle(fixed := puzzle.starting(die)):
                _try(solve, fixed, search, found)
    except Stopped as stop:
        raise Unproved(str(stop), _best(found)) if found else stop from None
    if not found:
        raise Unsolvable("however the die starts, no route finishes the puzzle")
    return _best(found)


def _try(solve: Solve, fixed: RollingPuzzle, search: Search, found: list[Rolled]) -> None:
    def keep(rolled: Rolled) -> None:
        found.append(Rolled(rolled.route.starting(fixed.die), rolled.cost))

    try:
        keep(solve(fixed, search))
    except Unsolvable:
        pass
    except Unproved as stop:
        keep(stop.best)
        raise


def _best(found: list[Rolled]) -> Rolled:
    return min(found, key=lambda rolled: (rolled.cost, rolled.route.rolls))
