"""Replays a route against the rules. It shares no logic with the methods.

A repeated group isn't expanded. After at most four repeats the die stands as it did before, so
every further lap of that many repeats adds the same displacement and cost. Laps are skipped up to
the first in which something new can happen: an edge, a fence, a map cell or the next `via` cell.
A tour skips none.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.die import Cell, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route

# A roll's displacement, and for each side of a `Die` the side whose number moves there.
_ROLLS = {
    "F": (0, 1, (2, 3, 1, 0, 4, 5)),
    "B": (0, -1, (3, 2, 0, 1, 4, 5)),
    "R": (1, 0, (0, 1, 5, 4, 2, 3)),
    "L": (-1, 0, (0, 1, 4, 5, 3, 2)),
}


class Step(NamedTuple):
    """Where one roll, or one whole repeated group, leaves the die. The start has no roll."""

    roll: str
    repeat: int
    cell: Cell
    die: Die
    charged: int
    cost: int


@dataclass(frozen=True)
class Replay:
    steps: tuple[Step, ...]
    """The start, then every legal step if those were asked for."""
    fault: str | None
    """The first rule that the route breaks, in words."""
    cost: int
    rolls: int
    """These two are as far as the die got."""
    end: dict[str, Any] | None = None
    """If it could make every roll, the cell that is its `end`, and the `die` there."""


class _Illegal(Exception):
    pass


def replay(
    puzzle: RollingPuzzle, route: Route, every_step: bool = True, relaxed: bool = False
) -> Replay:
    """With `any_start`, a route that doesn't say how its die starts is given the best start: the
    cheapest that makes it legal, or else the one that gets furthest.

    If `relaxed`, the die rolls on past a broken rule, and is charged to the route's end.
    """
    starts = _standings(puzzle.die) if puzzle.rules.any_start else [puzzle.die]
    if route.die is None:
        replays = (_replay(puzzle, route, die, every_step, relaxed) for die in starts)
        return min(replays, key=lambda r: (r.fault is not None, -r.rolls, r.cost))
    replayed = _replay(puzzle, route, route.die, every_step, relaxed)
    if route.die in starts:
        return replayed
    faces = ",".join(map(str, route.die))
    return Replay(replayed.steps[:1], f"the puzzle's die can't start as {faces}", 0, 0)


def _standings(die: Die) -> list[Die]:
    found = [die]
    for die in found:
        rolled = (_rolled(die, letter) for letter in _ROLLS)
        found += [after for after in dict.fromkeys(rolled) if after not in found]
    return found


@lru_cache(maxsize=1024)
def _rolled(die: Die, letter: str) -> Die:
    return Die(*(die[side] for side in _ROLLS[letter][2]))


def _replay(
    puzzle: RollingPuzzle, route: Route, die: Die, every_step: bool, relaxed: bool
) -> Replay:
    walk, end = _Walk(puzzle, die, relaxed), None
    steps = [Step("", 1, walk.cell, walk.die, walk.cost, walk.cost)]
    try:
        if walk.die.top in puzzle.rules.never_top:
            walk.note_fault(f"the die starts with {walk.die.top} on top, which is never allowed")
        for letters, repeat in route.groups:
            for group in letters if repeat == 1 else [letters]:
                if repeat == 1:
                    walk.roll(group)
                else:
                    walk.repeat(group, repeat)
                if every_step:
                    charged = walk.cost - steps[-1].cost
                    steps.append(Step(group, repeat, walk.cell, walk.die, charged, walk.cost))
        end = {"end": walk.cell, "die": walk.die}
        walk.finish()
    except _Illegal as illegal:
        return Replay(tuple(steps), walk.fault or str(illegal), walk.cost, walk.rolls, end)
    return Replay(tuple(steps), walk.fault, walk.cost, walk.rolls, end)


def _cells(cell: Cell, letters: str) -> Iterator[Cell]:
    yield cell
    for dx, dy, _ in map(_ROLLS.__getitem__, letters):
        yield (cell := (cell[0] + dx, cell[1] + dy))


class _Walk:
    def __init__(self, puzzle: RollingPuzzle, die: Die, relaxed: bool) -> None:
        self.relaxed = relaxed
        self.fault: str | None = None
        self.puzzle, self.board, self.rules = puzzle, puzzle.board, puzzle.rules
        self.cell, self.die, self.rolls = puzzle.start, die, 0
        self.toured = set() if puzzle.start == puzzle.goal else {puzzle.start}
        self.to_visit = list(reversed(puzzle.via))
        charged = self.rules.charge_start and self.rules.charge != "rolls"
        self.cost = self._charge(self.board.number(self.cell)) if charged else 0
        self._visit()

    def _charge(self, number: int) -> int:
        face: int = 1 if self.rules.charge == "rolls" else getattr(self.die, self.rules.charge)
        return face * number if self.rules.numbers == "weight" and number >= 0 else face

    def note_fault(self, fault: str) -> None:
        """Ends the walk, unless it is relaxed. Then the first fault is kept."""
        if not self.relaxed:
            raise _Illegal(fault)
        self.fault = self.fault or fault

    def _visit(self) -> None:
        while self.to_visit and self.to_visit[-1] == self.cell:
            self.to_visit.pop()

    def roll(self, letter: str) -> None:
        dx, dy, _ = _ROLLS[letter]
        cell, die = (self.cell[0] + dx, self.cell[1] + dy), _rolled(self.die, letter)
        number = self.board.number(cell)
        if problem := self._problem(letter, cell, number, die):
            self.note_fault(f"roll {self.rolls + 1} ({letter} from {self.cell}) {problem}")
        self.cell, self.die = cell, die
        if self.rules.tour:
            self.toured.add(cell)
        self.rolls += 1
        self.cost += self._charge(number)
        self._visit()

    def _problem(self, letter: str, cell: Cell, number: int, die: Die) -> str | None:
        if letter not in self.rules.moves:
            return "is not one of the allowed moves"
        if number == WALL:
            inside = self.board.contains(cell)
            return f"runs into the wall at {cell}" if inside else "leaves the board"
        if self.board.fences and self.board.fenced(self.cell, cell):
            return "crosses a fence"
        if self.rules.tour and cell in self.toured:
            return f"comes to {cell} a second time, which a tour may not"
        if die.top in self.rules.never_top:
            return f"puts {die.top} on top, which is never allowed"
        if number != OPEN and self.rules.numbers != "weight":
            side, when = self.rules.numbers.split("-")
            face = getattr(self.die if when == "before" else die, side)
            if face != number:
                return f"enters a cell labelled {number}, but the {side} {when} the roll is {face}"
        return None

    def repeat(self, letters: str, times: int) -> None:
        while times:
            (x, y), die = self.cell, self.die
            cost, rolls, to_visit = self.cost, self.rolls, len(self.to_visit)
            repeats = 0
            while repeats < times and (repeats == 0 or self.die != die):
                for letter in letters:
                    self.roll(letter)
                repeats += 1
            times -= repeats
            if times and len(self.to_visit) == to_visit and not (self.rules.tour or self.fault):
                dx, dy = self.cell[0] - x, self.cell[1] - y
                lap = partial(_cells, (x, y), letters * repeats)
                laps = self._uneventful_laps(lap, (dx, dy), times // repeats)
                self.cell = (self.cell[0] + laps * dx, self.cell[1] + laps * dy)
                self.cost += laps * (self.cost - cost)
                self.rolls += laps * (self.rolls - rolls)
                times -= laps * repeats

    def _uneventful_laps(self, lap: Callable[[], Iterator[Cell]], shift: Cell, most: int) -> int:
        """How many more laps, each `shift` further on, are sure to go just as this one did."""
        if shift == (0, 0):
            return most
        if self.board.rows:
            return 0
        for axis, side in enumerate((self.board.width, self.board.height)):
            if side is not None and shift[axis]:
                along = (cell[axis] for cell in lap())
                room = side - 1 - max(along) if shift[axis] > 0 else min(along)
                most = min(most, room // abs(shift[axis]))
        axis = 0 if shift[0] else 1
        for mark in [*self.to_visit[-1:], *(a for a, _ in self.board.fences)]:
            for cell in lap():
                laps = (mark[axis] - cell[axis]) // shift[axis]
                if laps > 0 and (cell[0] + laps * shift[0], cell[1] + laps * shift[1]) == mark:
                    most = min(most, laps - 1)
        return most

    def finish(self) -> None:
        if self.puzzle.goal not in (self.cell, None):
            raise _Illegal(f"the route ends at {self.cell}, not at the goal {self.puzzle.goal}")
        if self.rules.tour and (missed := set(self.board.open_cells()) - self.toured):
            more = f" and {len(missed) - 1:,} more" if len(missed) > 1 else ""
            raise _Illegal(f"the tour never lands on {min(missed)}{more}")
        if self.to_visit:
            raise _Illegal(f"the route doesn't visit {self.to_visit[-1]} in its turn")
        if self.rules.must_move and not self.rolls:
            raise _Illegal("the die must roll at least once")
        for side, face in self.rules.goal_shows:
            if (shown := getattr(self.die, side)) != face:
                raise _Illegal(f"at the goal the {side} shows {shown}, not {face}")
