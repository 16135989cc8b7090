"""The rectangle of cells that a drawing of a route shows, and the heat map on it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle

UNREACHABLE, UNKNOWN = -1, -2
FEW_CELLS, MOST_CELLS = 2_500, 1_100_000
NEAR_START, PART_OF_A_MAP = 7, 500
"""How far around the start a board and a map are drawn, if the route is too large for that."""


class Frame(NamedTuple):
    xs: range
    ys: range

    @staticmethod
    def around(puzzle: RollingPuzzle, cells: Iterable[Cell], margin: int) -> "Frame":
        """The cells and a margin, as far as the board goes."""
        spans = []
        sides = (puzzle.board.width, puzzle.board.height)
        for along, side in zip(zip(*cells, strict=True), sides, strict=True):
            low, high = min(along) - margin, max(along) + margin + 1
            spans.append(range(max(low, 0), min(high, side)) if side else range(low, high))
        return Frame(*spans)

    @staticmethod
    def showing(puzzle: RollingPuzzle, path: Iterable[Cell]) -> "Frame":
        """The whole board, or else the route's surroundings, or else the start's."""
        close, board = Frame.around(puzzle, [*puzzle.stops, *path], margin=2), puzzle.board
        whole, most = close.widened(puzzle), MOST_CELLS if board.rows else FEW_CELLS
        fitting = [frame for frame in (whole, close) if frame.area <= most]
        if board.finite and whole.area <= MOST_CELLS:
            fitting.append(whole)
        near = Frame.around(puzzle, [puzzle.start], PART_OF_A_MAP if board.rows else NEAR_START)
        return next(iter(fitting), near)

    def widened(self, puzzle: RollingPuzzle) -> "Frame":
        """Out to the board's edges, where it has any."""
        width, height = puzzle.board.width, puzzle.board.height
        return Frame(range(width) if width else self.xs, range(height) if height else self.ys)

    @property
    def size(self) -> tuple[int, int]:
        return self.xs.stop - self.xs.start, self.ys.stop - self.ys.start

    @property
    def area(self) -> int:
        return self.size[0] * self.size[1]

    def holds(self, cell: Cell) -> bool:
        return cell[0] in self.xs and cell[1] in self.ys

    def cells(self) -> Iterator[Cell]:
        """Row by row, from the lowest y."""
        return ((x, y) for y in self.ys for x in self.xs)


class Heat(NamedTuple):
    frame: Frame
    costs: list[int]
    """For each of the frame's cells in turn: its least cost, `UNREACHABLE` or `UNKNOWN`."""
