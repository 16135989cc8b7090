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

All that takes the rules to be the same everywhere. A modeller's may not be, so their window is cut
off instead, and `graph/frontier.py` proves its verdict.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, pairwise
from typing import NamedTuple

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.puzzle import Exit, RollingPuzzle
from cubeworks.models.rolling.route import Route

FIRST_MARGIN = 2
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
    cost: int

    @property
    def real(self) -> bool:
        """Whether it takes no shortcut."""
        moves = zip(pairwise(self.states), self.rolls, strict=True)
        return all((b.x - a.x, b.y - a.y) == MOVES[roll] for (a, b), roll in moves)

    def route(self, puzzle: RollingPuzzle) -> Route:
        return puzzle.route(self.rolls, self.states[0].orientation)


class Window:
    """All of a finite board. Of an endless one, `margin` cells round the stops, and a rim.

    Without `shortcuts` the board is cut off after the rim, and the window may be wider: it also
    holds each cell within `radius` rolls of the start.

    If the puzzle carries a window, this one is at least as wide, is cut off if that one is, and
    adds to its `edge` and `shortcuts`. So a model that makes a window of its own is widened too.
    """

    def __init__(
        self,
        puzzle: RollingPuzzle,
        margin: int = FIRST_MARGIN,
        *,
        holding: Iterable[Cell] = (),
        shortcuts: bool = True,
        radius: int = 0,
    ) -> None:
        if margin % 2 or margin < 2:
            raise InputError(f"the margin must be even, to keep the parity of cells, not {margin}")
        self.puzzle, self.margin, self.radius, self.folded = puzzle, margin, radius, shortcuts
        self.shortcuts: set[tuple[Cell, Cell, str]] = set()
        """Of the exits so far, those that jump across the rim, as two cells and a roll."""
        self.edge: set[Cell] = set()
        """Of the cells whose exits were asked for, those with a shortcut or a roll cut off."""
        if isinstance(carried := puzzle.window, Window):
            self.margin, self.radius = max(margin, carried.margin), max(radius, carried.radius)
            self.folded = shortcuts and carried.folded
            self.shortcuts, self.edge = carried.shortcuts, carried.edge
        self._exits: dict[Cell, list[Exit]] = {}
        self._sides = (puzzle.board.width, puzzle.board.height)
        held = [*puzzle.stops, *chain(*puzzle.board.fences), *holding]
        self.ranges = [self._span(axis, held) for axis in (0, 1)]
        """The x and the y of the rectangle that ends with the rim."""
        leg = puzzle.leg_after(0, puzzle.start)
        self.start = State(*puzzle.start, 0, leg, moved=not puzzle.must_leave)

    def _span(self, axis: int, held: list[Cell]) -> range:
        if side := self._sides[axis]:
            return range(side)
        along = [cell[axis] for cell in held]
        return range(min(along) - 2 * self.margin, max(along) + 2 * self.margin + 1)

    @property
    def size(self) -> int:
        """The most states that there can be in the rectangle."""
        cells = len(self.ranges[0]) * len(self.ranges[1])
        orientations = ORIENTATIONS_PER_CELL * (2 if self.puzzle.rules.any_start else 1)
        return cells * orientations * (len(self.puzzle.via) + 1)

    @property
    def area(self) -> int:
        """The number of its cells."""
        (start_x, start_y), (xs, ys) = self.puzzle.start, self.ranges
        area = len(xs) * len(ys)
        for y in self._on_board(1, start_y, self.radius):
            row = self._on_board(0, start_x, self.radius - abs(y - start_y))
            area += len(row)
            if y in ys:
                area -= min(row.stop, xs.stop) - max(row.start, xs.start)
        return area

    def _on_board(self, axis: int, middle: int, reach: int) -> range:
        if side := self._sides[axis]:
            return range(max(middle - reach, 0), min(middle + reach + 1, side))
        return range(middle - reach, middle + reach + 1)

    def distance_from_start(self, cell: Cell) -> int:
        (x, y), (start_x, start_y) = cell, self.puzzle.start
        return abs(x - start_x) + abs(y - start_y)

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
        """Where a roll towards the target may land: there, across the rim, both or nowhere."""
        if not self.folded:
            in_rectangle = target[0] in self.ranges[0] and target[1] in self.ranges[1]
            if in_rectangle or self.distance_from_start(target) <= self.radius:
                return [target]
            self.edge.add(cell)
            return []
        axis = 0 if cell[0] != target[0] else 1
        if self._sides[axis]:
            return [target]
        span, step = self.ranges[axis], target[axis] - cell[axis]
        across_the_rim = target[axis] - step * self.margin
        shortcut = (across_the_rim, target[1]) if axis == 0 else (target[0], across_the_rim)
        leaving_the_rim = across_the_rim == (span[0] if step > 0 else span[-1])
        if target[axis] in span and not leaving_the_rim:
            return [target]
        self.edge.add(cell)
        self.shortcuts.add((cell, shortcut, roll))
        return [target, shortcut] if leaving_the_rim else [shortcut]


def margins() -> Iterator[int]:
    """2, 4, 12, 24, 48, ...: a rolling die repeats itself every 2, 3 or 4 cells, and a rim whose
    width is a multiple of that keeps the repeats in step."""
    yield from (FIRST_MARGIN, 4)
    yield from (12 * 2**doublings for doublings in count())


def settle(puzzle: RollingPuzzle, best_trail: Callable[[Window], Trail | None]) -> Outcome[Route]:
    """Search wider and wider windows until the best trail is a real route.

    `best_trail` raises `Stopped` once a window is too big for it.
    """
    puzzle = replace(puzzle, window=None)  # a model may be asking, with a window of its own
    trails = (best_trail(Window(puzzle, margin)) for margin in margins())
    return outcome_of(next(t for t in trails if not t or puzzle.board.finite or t.real), puzzle)


def outcome_of(trail: Trail | None, puzzle: RollingPuzzle) -> Outcome[Route]:
    if trail is None:
        return Outcome(proof=NO_ROUTE)
    return Outcome(answers=(trail.route(puzzle),), cost=puzzle.start_cost + trail.cost)


def too_big(states: int) -> Stopped:
    return Stopped(f"no route was proved best within the limit of {states:,} states")
