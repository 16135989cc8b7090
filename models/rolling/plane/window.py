"""The finite state space that `graph`, `dijkstra` and `astar` search.

A guessed margin round the stops would prove nothing on an endless board, as a cheaper route might
go further out. So the board is folded. A window holds the stops, the fences and a margin, and round
that lies a rim of the same thickness. Each cell further out is identified with the cell of the rim
that is a whole number of thicknesses away. So a roll off the rim's outer edge lands on its inner
edge, and a roll inwards from the inner edge either comes back in or lands on the outer edge. The
two that jump are *shortcuts*.

Every real route folds onto a path with the same rolls and cost, so the window can only understate
the optimum. A best path that takes no shortcut is itself real, and so is optimal. If the window has
no path, there is no route.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, pairwise
from typing import Any, NamedTuple

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.puzzle import Exit, RollingPuzzle
from cubeworks.models.rolling.route import Route

FIRST_MARGIN, OWN_MARGIN = 2, 12
"""A modeller's own rules get a wide margin to be uneven in."""
UNIFORM = "The model's rules are the same everywhere that is over {} cells from the stops."
ORIENTATIONS_PER_CELL = 12
NO_ROUTE = "every state that the die can reach was searched, and none finishes the puzzle"


class State(NamedTuple):
    x: int
    y: int
    orientation: int
    leg: int = 0
    moved: bool = True
    """False only before the first roll, where `must_move` makes that a state of its own."""

    @property
    def cell(self) -> Cell:
        return (self.x, self.y)


class Trail(NamedTuple):
    """A best way through a window. Its cost leaves out the start's charge."""

    states: Sequence[State]
    rolls: str
    cost: Any

    @property
    def real(self) -> bool:
        """Whether it takes no shortcut."""
        moves = zip(pairwise(self.states), self.rolls, strict=True)
        return all((b.x - a.x, b.y - a.y) == MOVES[roll] for (a, b), roll in moves)

    def route(self, puzzle: RollingPuzzle) -> Route:
        return puzzle.route(self.rolls, getattr(self.states[0], "orientation", 0))


class Window:
    """All of a finite board. Of an endless one, `margin` cells round the stops, and a rim."""

    def __init__(
        self,
        puzzle: RollingPuzzle,
        margin: int = FIRST_MARGIN,
        *,
        holding: Iterable[Cell] = (),
        shortcuts: bool = True,
    ) -> None:
        if margin % 2 or margin < 2:
            raise InputError(f"the margin must be even, to keep the parity of cells, not {margin}")
        self.puzzle, self.margin, self._folded = puzzle, margin, shortcuts
        self.shortcuts: set[tuple[Cell, Cell, str]] = set()
        """Of the exits so far, those that jump across the rim, as two cells and a roll."""
        self._exits: dict[Cell, list[Exit]] = {}
        board = puzzle.board
        marks = [*puzzle.stops, *chain(*board.fences), *holding]
        self._endless = (board.width is None, board.height is None)
        self.ranges = [
            range(min(along) - 2 * margin, max(along) + 2 * margin + 1) if not side else range(side)
            for side, along in zip(
                (board.width, board.height), zip(*marks, strict=True), strict=True
            )
        ]
        leg = puzzle.leg_after(0, puzzle.start)
        self.start = State(*puzzle.start, 0, leg, moved=not puzzle.must_leave)

    @property
    def size(self) -> int:
        """The most states that there can be, for an even margin."""
        cells = len(self.ranges[0]) * len(self.ranges[1])
        orientations = ORIENTATIONS_PER_CELL * (2 if self.puzzle.rules.any_start else 1)
        return cells * orientations * (len(self.puzzle.via) + 1)

    @property
    def used(self) -> bool:
        return bool(self._exits)

    def on_the_rim(self, cell: Cell) -> bool:
        sides = zip(cell, self.ranges, self._endless, strict=True)
        return any(at not in span[self.margin : -self.margin] for at, span, far in sides if far)

    def finished(self, state: State) -> bool:
        return state.moved and self.puzzle.finished(state.cell, state.orientation, state.leg)

    def moves(self, state: State) -> Iterator[tuple[str, State, int]]:
        """Each legal roll, with the state that it leads to and its cost."""
        puzzle, (x, y, before, leg, _) = self.puzzle, state
        for roll, cell, number in self.exits((x, y)):
            if landed := puzzle.land(before, roll, number):
                yield roll, State(*cell, landed[0], puzzle.leg_after(leg, cell)), landed[1]

    def exits(self, cell: Cell) -> list[Exit]:
        """Each roll that the board allows from a cell, with where it lands and the number there."""
        if cell not in self._exits:
            self._exits[cell] = [
                (roll, landing, way[2])
                for roll in MOVES
                if (way := self.puzzle.exit(cell, roll))
                for landing in self._landings(cell, way[1], roll)
            ]
        return self._exits[cell]

    def _landings(self, cell: Cell, target: Cell, roll: str) -> list[Cell]:
        axis = 0 if cell[0] != target[0] else 1
        if not self._endless[axis]:
            return [target]
        span, step = self.ranges[axis], target[axis] - cell[axis]
        if not self._folded:
            return [target] if target[axis] in span else []
        across_the_rim = target[axis] - step * self.margin
        shortcut = (across_the_rim, target[1]) if axis == 0 else (target[0], across_the_rim)
        leaving_the_rim = across_the_rim == (span[0] if step > 0 else span[-1])
        if target[axis] in span and not leaving_the_rim:
            return [target]
        self.shortcuts.add((cell, shortcut, roll))
        return [target, shortcut] if leaving_the_rim else [shortcut]


def margins(first: int = FIRST_MARGIN) -> Iterator[int]:
    """2, 4, 12, 24, 48, ...: a rolling die repeats itself every 2, 3 or 4 cells, and a rim whose
    width is a multiple of that keeps the repeats in step."""
    yield from (margin for margin in (FIRST_MARGIN, 4) if margin >= first)
    yield from (margin for doublings in count() if (margin := 12 << doublings) >= first)


def settle(puzzle: RollingPuzzle, best_trail: Callable[[Window], Trail | None]) -> Outcome[Route]:
    """Search wider and wider windows until the best trail is a real route.

    `best_trail` raises `Stopped` once a window is too big for it.
    """
    trails = (best_trail(Window(puzzle, margin)) for margin in margins())
    return outcome_of(next(t for t in trails if not t or puzzle.board.finite or t.real), puzzle)


def outcome_of(trail: Trail | None, puzzle: RollingPuzzle) -> Outcome[Route]:
    if trail is None:
        return Outcome(proof=NO_ROUTE)
    return Outcome(answers=(trail.route(puzzle),), cost=puzzle.start_cost + trail.cost)


def too_big(states: int) -> Stopped:
    return Stopped(f"no route was proved best within the limit of {states:,} states")
