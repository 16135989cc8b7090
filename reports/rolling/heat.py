"""The heat map: the cells that it covers, with the least cost of standing on each."""

from typing import NamedTuple

from cubeworks.models.rolling.costs import PLAIN_CELLS, least_costs
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.reports.rolling.frames import Frame, frames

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
    long_route = puzzle.board.finite and close.area > PLAIN_CELLS and whole.area <= MOST_CELLS
    if whole.area <= PLAIN_CELLS or puzzle.board.rows or long_route:
        frame = whole
    elif close.area <= PLAIN_CELLS:
        frame = close
    else:
        frame = Frame.around(puzzle, [puzzle.start], NEAR_START)
    return Heat(frame, least_costs(puzzle, *frame))
