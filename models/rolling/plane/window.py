"""The finite state space that `graph`, `dijkstra` and `astar` search.

A state is a cell, an orientation and a leg. An endless axis is cut to a window: the stretch that
holds the stops and the fences, then a margin, then a rim, across which *shortcuts* jump.
docs/methods.md shows why a best route that takes none is optimal, and why a window with no route
proves that there is none.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count, pairwise
from typing import Any, NamedTuple

from cubeworks.models.errors import Stopped, Unsolvable
from cubeworks.models.rolling.die import MOVES, ROLL, Cell
from cubeworks.models.rolling.puzzle import Exit, RollingPuzzle
from cubeworks.models.rolling.route import Rolled

FIRST_MARGIN, OWN_MARGIN = 2, 12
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

    def rolled(self, puzzle: RollingPuzzle) -> Rolled:
        route = puzzle.route(self.rolls, getattr(self.states[0], "orientation", 0))
        return Rolled(route, puzzle.start_cost + self.cost)


class Window:
    def __init__(
        self,
        puzzle: RollingPuzzle,
        margin: int = FIRST_MARGIN,
        *,
        holding: Iterable[Cell] = (),
        shortcuts: bool = True,
    ) -> None:
        self.puzzle, self.margin, self._shortcuts = puzzle, margin, shortcuts
        self._exits: dict[Cell, list[Exit]] = {}
        board = puzzle.board
        marks = [puzzle.start, puzzle.goal, *puzzle.via, *chain(*board.fences), *holding]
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

    def finished(self, state: State) -> bool:
        return state.moved and self.puzzle.finished(state.cell, state.orientation, state.leg)

    def moves(self, state: State) -> Iterator[tuple[str, State, int]]:
        """Each legal roll, with the state that it leads to and its cost."""
        puzzle, (x, y, before, leg, _) = self.puzzle, state
        for roll, cell, number in self.exits((x, y)):
            if puzzle.may_land(before, after := ROLL[before][roll], number):
                cost = puzzle.charges[after] * puzzle.weight(number)
                yield roll, State(*cell, after, puzzle.leg_after(leg, cell)), cost

    def exits(self, cell: Cell) -> list[Exit]:
        """The puzzle's exits, each to wherever it lands in the window."""
        if cell not in self._exits:
            self._exits[cell] = [
                (roll, landing, way[2])
                for roll in MOVES
                if (way := self.puzzle.exit(cell, roll))
                for landing in self._landings(cell, way[1])
            ]
        return self._exits[cell]

    def _landings(self, cell: Cell, target: Cell) -> list[Cell]:
        axis = 0 if cell[0] != target[0] else 1
        if not self._endless[axis]:
            return [target]
        span, step = self.ranges[axis], target[axis] - cell[axis]
        if not self._shortcuts:
            return [target] if target[axis] in span else []
        across_the_rim = target[axis] - step * self.margin
        shortcut = (across_the_rim, target[1]) if axis == 0 else (target[0], across_the_rim)
        if target[axis] not in span:
            return [shortcut]
        leaving_the_rim = across_the_rim == (span[0] if step > 0 else span[-1])
        return [target, shortcut] if leaving_the_rim else [target]


def margins(first: int = FIRST_MARGIN) -> Iterator[int]:
    """2, 4, 12, 24, 48, ...: a rolling die repeats itself every 2, 3 or 4 cells, and a rim whose
    width is a multiple of that keeps the repeats in step."""
    yield from (margin for margin in (FIRST_MARGIN, 4) if margin >= first)
    yield from (margin for doublings in count() if (margin := 12 << doublings) >= first)


def settle(
    puzzle: RollingPuzzle, best_trail: Callable[[Window], Trail | None], own_rules: bool = False
) -> Rolled:
    """Search wider and wider windows until the best trail is a real route.

    `best_trail` raises `Stopped` once a window is too big for it. The proof takes the rim to be
    like all that lies beyond it, so a modeller's `own_rules` get a wide margin to be uneven in.
    """
    for margin in margins(OWN_MARGIN if own_rules else FIRST_MARGIN):
        trail = best_trail(Window(puzzle, margin)) if own_rules or puzzle.starts else None
        if trail is None:
            raise Unsolvable(NO_ROUTE)
        if puzzle.board.finite or trail.real:
            return trail.rolled(puzzle)
    raise AssertionError("the margins never end")


def too_big(states: int) -> Stopped:
    return Stopped(f"no route was proved best within the limit of {states:,} states")
