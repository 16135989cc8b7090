"""The heat map: the least cost at which the die can stand on each cell, in any orientation.

The start's charge is included. The goal, the `via` cells and `must_move` play no part. A cost is
either exact or left out.
"""

from contextlib import suppress
from dataclasses import replace
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

from cubeworks.models.errors import Unsupported
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.plane.window import State, Window, margins
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.search import Search
from cubeworks.reports.rolling.frames import Frame, frames

UNREACHABLE, UNKNOWN = -1, -2

PLAIN_CELLS = 2_500
"""Up to here a plain search is quicker than loading the compiled one."""
PLAIN_STATES = 150_000
WINDOWS = 4
MOST_CELLS = 1_100_000
"""The largest board without a map that is covered whole."""
NEAR_START = 7
"""How far around the start the heat map goes when the route is too long for it."""

COLOURS = ("#fdf3cf", "#d5ebb9", "#9dd8c3", "#7dbcd9", "#9b9bdb")
"""From the cheapest cell to the dearest. Black text can be read on all of them."""


class Heat(NamedTuple):
    frame: Frame
    costs: list[int]
    """A cost, `UNREACHABLE` or `UNKNOWN` for each of the frame's cells, in its order."""

    @property
    def span(self) -> tuple[int, int] | None:
        """The least and the greatest cost, if there is any."""
        known = [cost for cost in self.costs if cost >= 0]
        return (min(known), max(known)) if known else None


def heat_map(puzzle: RollingPuzzle, path: list[Cell]) -> Heat:
    """Covers the whole board, or else the route's surroundings, or else the start's."""
    whole, close = frames(puzzle, path, margin=2)
    if whole.area <= PLAIN_CELLS:
        frame = whole
    elif puzzle.board.rows or (
        puzzle.board.finite and close.area > PLAIN_CELLS and whole.area <= MOST_CELLS
    ):
        from cubeworks.models.rolling.grid.search import cheapest_costs

        frame = whole
        with suppress(Unsupported):
            return Heat(frame, cheapest_costs(puzzle, Search()).ravel().tolist())
    elif close.area <= PLAIN_CELLS:
        frame = close
    else:
        frame = Frame.around(puzzle, [puzzle.start], NEAR_START)
    costs = plain_costs(puzzle, frame)
    return Heat(frame, [costs.get(cell, UNKNOWN) for cell in frame.cells()])


def plain_costs(puzzle: RollingPuzzle, frame: Frame) -> dict[Cell, int]:
    """The costs that can be proved in the first few windows around the frame."""
    corners = replace(puzzle, via=())
    if not puzzle.board.finite:
        low, high = (frame.xs[0], frame.ys[0]), (frame.xs[-1], frame.ys[-1])
        corners = replace(corners, start=low, goal=high)
    costs = {
        cell: UNREACHABLE
        for cell in frame.cells()
        if puzzle.board.number(cell) == WALL or not puzzle.allowed[0]
    }
    for margin in islice(margins(), 1 if puzzle.board.finite else WINDOWS):
        wanted = {cell for cell in frame.cells() if cell not in costs}
        costs |= _proved(puzzle, Window(corners, margin), wanted)
    return costs


def _proved(puzzle: RollingPuzzle, window: Window, wanted: set[Cell]) -> dict[Cell, int]:
    """Dijkstra's algorithm. A window can only understate a cost, and only by a shortcut, so a
    cell's cost is exact if one of the cheapest ways to it takes none."""
    start = State(*puzzle.start, 0)
    best = {start: (puzzle.start_cost, 0)}
    queue = [(puzzle.start_cost, 0, start)]
    proved: dict[Cell, int] = {}
    while queue and wanted and len(best) < PLAIN_STATES:
        cost, shortcuts, state = heappop(queue)
        if (cost, shortcuts) > best[state]:
            continue
        if state.cell in wanted:
            wanted.remove(state.cell)
            if not shortcuts:
                proved[state.cell] = cost
        for roll, after, charged in window.moves(state):
            shortcut = (after.x - state.x, after.y - state.y) != MOVES[roll]
            reached = (cost + charged, shortcuts + shortcut)
            if after not in best or reached < best[after]:
                best[after] = reached
                heappush(queue, (*reached, after))
    return proved if queue else proved | dict.fromkeys(wanted, UNREACHABLE)
