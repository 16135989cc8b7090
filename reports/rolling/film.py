"""A model file's drawings of a route, as a small board for each state, seen from above."""

from collections.abc import Iterator, Sequence
from math import ceil, sqrt

from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrow, Patch, Rectangle

from cubeworks.models.drawing import Drawing, Piece
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.frame import Frame
from cubeworks.reports.marks import look_of
from cubeworks.reports.patches import INK, PLAIN, WIDTH, Point, lettering, paint
from cubeworks.reports.rolling.steps import Step
from cubeworks.reports.rolling.view import RollingView

FENCES, ROUTE, WALLS = "#7a3f14", "#c8372d", "#56525a"
LABELLED, BARE = 26, 44
"""How many cells go across the picture, with labels that must be legible and without any."""
MOST_ABREAST, MOST_INCHES_DOWN = 6, 36
GAP, HEADING = 0.4, 0.8
"""Beside a board and above it, in cells."""
TABS = {"left": (-1, 0), "right": (1, 0), "front": (0, -1), "back": (0, 1)}


class Film:
    def __init__(self, view: RollingView, frame: Frame, steps: Sequence[Step]) -> None:
        self.view, self.frame, self.steps = view, frame, steps
        self.pitch = frame.size[0] + GAP, frame.size[1] + HEADING
        across = LABELLED if any(any(drawing.marks()) for drawing in view.series(0)) else BARE
        self.abreast = max(1, min(MOST_ABREAST, int(across / self.pitch[0])))
        self.numbers = list(range(len(steps)))
        self.title = "The start, and the state after each roll"
        inches_per_row = self.pitch[1] * min(WIDTH / (self.abreast * self.pitch[0]), 0.7)
        room = self.abreast * max(2, int(MOST_INCHES_DOWN / inches_per_row))
        if len(steps) > room:
            self.numbers = [*self.numbers[: room - 1], self.numbers[-1]]
            self.title = "The first states and the last. The page has them all"
        self.height = ceil(len(self.numbers) / self.abreast) * inches_per_row + 0.5

    def draw(self, axes: Axes) -> None:
        patches: list[Patch] = []
        for place, number in enumerate(self.numbers):
            row, column = divmod(place, self.abreast)
            patches += self._board(number, (column * self.pitch[0], -row * self.pitch[1]))
        paint(axes, patches, self.title)

    def _board(self, number: int, origin: Point) -> Iterator[Patch]:
        frame, board, step = self.frame, self.view.puzzle.board, self.steps[number]
        drawing = step.drawing or Drawing()

        def at(cell: Cell, dx: float = 0, dy: float = 0) -> Point:
            x, y = cell[0] - frame.xs[0], cell[1] - frame.ys[0]
            return origin[0] + x + dx, origin[1] + y + dy

        heading = f"{number}. {step.roll or 'start'}"
        middle = at((frame.xs[0], frame.ys[-1]), (frame.size[0] - 1) / 2, 0.75)
        yield lettering(heading, middle, min(0.16 * sqrt(frame.size[0]), 0.42))
        pieces = drawing.pieces or [Piece(cell) for cell in step.cells]
        covered = {cell for piece in pieces for cell in piece.cells}
        for cell in frame.cells():
            look = look_of(drawing.cells.get(cell))
            fill = WALLS if board.number(cell) == WALL else look.fill if look.label else PLAIN
            yield Rectangle(at(cell, -0.5, -0.5), 1, 1, fc=fill, ec="#cfc7b8", lw=0.5)
            own = str(board.number(cell)) if board.number(cell) >= 0 else ""
            label = " ".join(filter(None, (own, look.label)))
            if label and cell not in covered:
                yield lettering(label, at(cell), 0.36, look.ink, 0.82)
        for cell, mark in self.view.stops.items():
            if frame.holds(cell):
                ink = look_of(drawing.cells.get(cell)).ink
                yield Rectangle(at(cell, -0.47, -0.47), 0.94, 0.94, fc="none", ec=INK, lw=0.8)
                yield lettering(mark, at(cell, 0.3, 0.32), 0.22, ink, 0.3)
        for a, b in sorted(pair for pair in board.fences if all(map(frame.holds, pair))):
            corner, size = ((0.44, -0.5), (0.12, 1)) if a[1] == b[1] else ((-0.5, 0.44), (1, 0.12))
            yield Rectangle(at(a, *corner), *size, fc=FENCES, lw=0)
        for piece in pieces:
            yield from piece_patches(piece, at(piece.cell))
        for cell in sorted(covered & drawing.cells.keys()):
            look = look_of(drawing.cells[cell])
            yield Rectangle(at(cell, -0.49, 0.25), 0.34, 0.24, fc=look.fill, lw=0)
            yield lettering(look.label, at(cell, -0.32, 0.37), 0.2, look.ink, 0.32)
        if self.view.pieces > 1 and step.cell and step.roll:
            dx, dy = MOVES[step.roll]
            tail = at(step.cell, -1.2 * dx, -1.2 * dy)
            yield FancyArrow(*tail, 0.35 * dx, 0.35 * dy, width=0.07, head_length=0.25, color=ROUTE)


def piece_patches(piece: Piece, cell: Point) -> Iterator[Patch]:
    """A piece whose first cell is at this spot: its top, with a tab for each other marked face."""
    (wide, deep, high), top = piece.size, look_of(piece.faces.get("top"))
    x, y = cell[0] + (wide - 1) / 2, cell[1] + (deep - 1) / 2
    reach = wide / 2 - 0.22, deep / 2 - 0.22
    fill = top.fill if top.label else "white"
    yield Rectangle((x - reach[0], y - reach[1]), 2 * reach[0], 2 * reach[1], fc=fill, ec=ROUTE)
    if label := top.label or (f"↑{high}" if high > 1 else ""):
        yield lettering(label, (x, y), 0.3, top.ink, 2 * reach[0] - 0.08)
    for side, mark in piece.faces.items():
        look = look_of(mark)
        if side in TABS:
            dx, dy = TABS[side]
            spot = x + dx * (reach[0] + 0.11), y + dy * (reach[1] + 0.11)
            width, height = (0.22, 0.4) if dx else (0.4, 0.22)
            corner = spot[0] - width / 2, spot[1] - height / 2
            yield Rectangle(corner, width, height, fc=look.fill, ec=INK, lw=0.3)
            yield lettering(look.label, spot, 0.2, look.ink, width - 0.03)
        elif side == "bottom":
            spot = x + reach[0] + 0.06, y - reach[1] - 0.06
            yield Circle(spot, 0.15, fc=look.fill, ec=INK, lw=0.3)
            yield lettering(look.label, spot, 0.2, look.ink, 0.24)
