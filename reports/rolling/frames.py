"""What the drawings of a route have in common: the cells to show, and the rolls one by one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.check import Step, replay
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route

SHOWN_REPEATS = 3
"""How many repeats are rolled out at each end of a repeated group that is too long to draw."""


class Frame(NamedTuple):
    """A rectangle of cells."""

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

    @property
    def width(self) -> int:
        return self.xs.stop - self.xs.start

    @property
    def height(self) -> int:
        return self.ys.stop - self.ys.start

    @property
    def area(self) -> int:
        return self.width * self.height

    def holds(self, cell: Cell) -> bool:
        return cell[0] in self.xs and cell[1] in self.ys

    def cells(self) -> Iterator[Cell]:
        """Row by row, from the lowest y."""
        return ((x, y) for y in self.ys for x in self.xs)

    def numbers(self, board: Board) -> Iterator[int]:
        """What a map has in those cells. Nothing, of a board without a map."""
        rows = board.rows[self.ys.start : self.ys.stop]
        return (number for row in rows for number in row[self.xs.start : self.xs.stop])


def frames(puzzle: RollingPuzzle, path: Iterable[Cell], margin: int) -> list[Frame]:
    """Two frames that hold the path and the stops: one to the board's edges, and a close one."""
    close = Frame.around(puzzle, [*puzzle.stops, *path], margin)
    width, height = puzzle.board.width, puzzle.board.height
    return [
        Frame(range(width) if width else close.xs, range(height) if height else close.ys),
        close,
    ]


def stops(puzzle: RollingPuzzle) -> dict[Cell, str]:
    """The marks of the start (S), the via cells (V1, V2, ...) and the goal (G)."""
    marks = {puzzle.start: "S"}
    goal = [(puzzle.goal, "G")] if puzzle.goal else []
    for cell, mark in [*((c, f"V{k}") for k, c in enumerate(puzzle.via, 1)), *goal]:
        marks[cell] = marks.get(cell, "") + mark
    return marks


def written(roll: str, repeat: int) -> str:
    """A roll or a repeated group, as it is written in a route."""
    return str(Route(((roll, repeat),)))


def drawn_steps(puzzle: RollingPuzzle, route: Route, most: int) -> tuple[Step, ...]:
    """The start and every roll; or, beyond `most` rolls, with long repeats as one step each."""
    groups: list[tuple[str, int]] = []
    long = route.rolls > most
    for group, repeat in route.groups:
        middle = repeat - 2 * SHOWN_REPEATS
        if long and middle > 1:
            end = (group * SHOWN_REPEATS, 1)
            groups += [end, (group, middle), end]
        else:
            groups.append((group * repeat, 1))
    return replay(puzzle, Route(tuple(groups)).starting(route.die)).steps
