"""The rolls that a tour could make, as the table that `tour-backtrack` searches."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.search import Search

PARTS = 256
"""Bounds are whole numbers of parts of a unit of cost, so that they are exact."""

_LOOPS = ("FB", "BF", "RL", "LR", "FRBL", "RBLF", "BLFR", "LFRB", "FLBR", "LBRF", "BRFL", "RFLB")


class Landing(NamedTuple):
    """Where a roll leaves the die, and what it costs."""

    rolls: str
    """That roll, after any before it that are remembered. A start has none."""
    cell: Cell
    orientation: int
    leg: int
    cost: int


class Bounds(NamedTuple):
    """A tour costs `base` and the `extra` of each of its steps, all in `PARTS`."""

    base: int
    extra: list[int]
    rest: Sequence[Sequence[int]]
    """At least `rest[rolls][step]` of extra is to come, with so many rolls left after that step."""


class Steps:
    """Every step that the die can reach, by number, the starts first.

    None leaves the goal, or comes to a stop before its turn. With `loopless`, steps remember enough
    rolls that none goes straight back or round a square, which makes five times as many.
    """

    def __init__(self, puzzle: RollingPuzzle, search: Search, *, loopless: bool = False) -> None:
        self.puzzle, self.cells = puzzle, puzzle.board.open_cells()
        self.length = len(self.cells) - (puzzle.start != puzzle.end)
        """The rolls of a tour."""
        self._loopless = loopless and self.length > 4
        self._landings: dict[tuple[Cell, int, int], list[Landing]] = {}
        leg = puzzle.leg_after(0, puzzle.start)
        self.all = [Landing("", puzzle.start, o, leg, cost) for o, cost in puzzle.starts.items()]
        self.starts = range(len(self.all))
        self.after: list[list[int]] = []
        numbers: dict[Landing, int] = {}
        for step in self.all:
            search.check()
            self.after.append([])
            for following in self._following(step):
                if following not in numbers:
                    numbers[following] = len(self.all)
                    self.all.append(following)
                self.after[-1].append(numbers[following])

    def finishes(self, step: Landing) -> bool:
        return bool(step.rolls) and self.puzzle.finished(step.cell, step.orientation, step.leg)

    def plain_bounds(self) -> Bounds:
        """No cell costs less than its cheapest landing."""
        least: dict[Cell | None, int] = {}
        places = [step.cell if step.rolls else None for step in self.all]
        for place, step in zip(places, self.all, strict=True):
            least[place] = min(least.get(place, step.cost), step.cost)
        extra = [(s.cost - least[p]) * PARTS for p, s in zip(places, self.all, strict=True)]
        return Bounds(sum(least.values()) * PARTS, extra, [[0] * len(extra)] * (self.length + 1))

    def _following(self, step: Landing) -> Iterator[Landing]:
        if step.rolls and step.cell == self.puzzle.end:
            return
        if (state := (step.cell, step.orientation, step.leg)) not in self._landings:
            self._landings[state] = list(self._rolls_from(*state))
        for to in self._landings[state]:
            if not self._loopless:
                yield to
            elif rolls := _remembered(step.rolls + to.rolls):
                yield Landing(rolls, *to[1:])

    def _rolls_from(self, here: Cell, orientation: int, leg: int) -> Iterator[Landing]:
        puzzle = self.puzzle
        for roll in MOVES:
            if landing := puzzle.roll(here, orientation, roll):
                cell, turned, cost = landing
                to = Landing(roll, cell, turned, puzzle.leg_after(leg, cell), cost)
                later = (puzzle.start, puzzle.end, *puzzle.via[to.leg :])
                if self.finishes(to) or cell not in later:
                    yield to


@cache
def _remembered(rolls: str) -> str:
    """The last rolls that could begin a loop; none if they end one."""
    if rolls.endswith(_LOOPS):
        return ""
    return rolls if any(loop.startswith(rolls) for loop in _LOOPS) else _remembered(rolls[1:])
