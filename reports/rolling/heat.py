"""The heat map: the cells that it covers, with the least cost of standing on each."""

from typing import NamedTuple

from cubeworks.models.rolling.costs import PLAIN_CELLS, UNKNOWN, least_costs
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.reports.rolling.frames import Frame, frames

MOST_CELLS = 1_100_000
"""The most that are drawn."""
NEAR_START = 7
"""How far around the start the heat map goes when the route is too long for it."""
PART_OF_A_MAP, COSTED_ON_A_MAP = 500, 24
"""How far around the start a larger map is drawn, and how far its costs are worked out."""

COLOURS = ("#fdf3cf", "#d5ebb9", "#9dd8c3", "#7dbcd9", "#9b9bdb")
"""From the cheapest cell to the dearest. Black text can be read on all of them."""


class Heat(NamedTuple):
    frame: Frame
    costs: list[int]
    """A cost, `UNREACHABLE` or `UNKNOWN` for each of the frame's cells, in its order."""
    note: str = ""
    """What was left out of a map for its size."""

    @property
    def span(self) -> tuple[int, int] | None:
        """The least and the greatest cost, if there is any."""
        known = [cost for cost in self.costs if cost >= 0]
        return (min(known), max(known)) if known else None


def heat_map(puzzle: RollingPuzzle, path: list[Cell]) -> Heat:
    """Covers the whole board, or else the route's surroundings, or else the start's."""
    whole, close = frames(puzzle, path, margin=2)
    if puzzle.board.rows and whole.area > MOST_CELLS:
        return _part_of_a_map(puzzle, close)
    long_route = puzzle.board.finite and close.area > PLAIN_CELLS and whole.area <= MOST_CELLS
    if whole.area <= PLAIN_CELLS or puzzle.board.rows or long_route:
        frame = whole
    elif close.area <= PLAIN_CELLS:
        frame = close
    else:
        frame = Frame.around(puzzle, [puzzle.start], NEAR_START)
    return Heat(frame, least_costs(puzzle, *frame))


def _part_of_a_map(puzzle: RollingPuzzle, close: Frame) -> Heat:
    """The route's surroundings if they are small enough, or else the start's."""
    near = Frame.around(puzzle, [puzzle.start], COSTED_ON_A_MAP)
    frame = Frame.around(puzzle, _corners(close) + _corners(near), margin=0)
    if frame.area > MOST_CELLS:
        frame = Frame.around(puzzle, [puzzle.start], PART_OF_A_MAP)
    known = dict(zip(near.cells(), least_costs(puzzle, *near), strict=True))
    first, last = _corners(frame)
    note = (
        f"The map has more than {MOST_CELLS:,} cells, so only the part from {first} to {last} is "
        f"drawn, and the heat map covers only {COSTED_ON_A_MAP} cells each way from the start."
    )
    return Heat(frame, [known.get(cell, UNKNOWN) for cell in frame.cells()], note)


def _corners(frame: Frame) -> list[Cell]:
    return [(frame.xs[end], frame.ys[end]) for end in (0, -1)]
