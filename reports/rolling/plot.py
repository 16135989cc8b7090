"""The picture of a rolling cube: the route on the board's heat map, with the die's net."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from cubeworks.models.result import Result
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.check import Step
from cubeworks.models.rolling.costs import UNREACHABLE
from cubeworks.models.rolling.die import Cell, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.reports.rolling.frames import Frame, drawn_steps, stops
from cubeworks.reports.rolling.heat import COLOURS, Heat, heat_map
from cubeworks.reports.rolling.rules import rolling_rules
from cubeworks.reports.sheet import (
    INK,
    INNER,
    LINE,
    MARGIN,
    MUTED,
    PLAIN,
    Area,
    Point,
    Sheet,
    square,
)

BOARD = 6.0
"""The most room that the board takes, each way."""
AXIS = 0.3
DETAILED = 0.17
"""The size that a cell needs for its outline and its lettering."""
MOST_ROLLED_OUT = 20_000
RAMP = LinearSegmentedColormap.from_list("heat", COLOURS)
WALLS, FENCES, ROUTE = "#56525a", "#7a3f14", "#c8372d"
NET = {
    "top": (1, 0),
    "back": (1, 1),
    "left": (0, 2),
    "bottom": (1, 2),
    "right": (2, 2),
    "front": (1, 3),
}


def draw(sheet: Sheet, puzzle: RollingPuzzle, result: Result) -> None:
    route = result.route
    steps = drawn_steps(puzzle, route or Route(()), MOST_ROLLED_OUT)
    heat = heat_map(puzzle, [step.cell for step in steps])
    board = _Board(sheet, heat.frame, (MARGIN + AXIS, sheet.y))
    board.ground(puzzle, heat)
    board.route(puzzle, steps if route is not None else ())

    left = board.area.left + board.area.width + 0.4
    width = min(MARGIN + INNER - left, 3.2)
    y = _net(sheet, (left, sheet.y), puzzle, steps[0].die)
    y = _legend(sheet, (left, y - 0.25), width, heat)
    words = rolling_rules(puzzle)
    if route is not None and board.detailed:
        words.insert(0, "The route shows its cost so far, from S to G.")
    y = sheet.paragraph(" ".join([*words, heat.note]).strip(), (left, y - 0.12), width)
    if not all(heat.frame.holds(cell) for cell in (*puzzle.stops, *(step.cell for step in steps))):
        y = sheet.heading("From afar", (left, y - 0.2))
        y = _from_afar(sheet, Area(left, y, width, 1.6), puzzle, steps)
    sheet.y = min(y, board.area.top - board.area.height - AXIS)


class _Board:
    """A frame of cells on the sheet. Cells are square, unless the frame would be a mere thread."""

    def __init__(self, sheet: Sheet, frame: Frame, corner: Point) -> None:
        self.sheet, self.frame = sheet, frame
        self.pitch = min(BOARD / frame.width, BOARD / frame.height, 0.9)
        self.detailed = self.pitch >= DETAILED
        thinnest = 0 if self.detailed else 0.8
        sides = (max(cells * self.pitch, thinnest) for cells in (frame.width, frame.height))
        self.area = Area(*corner, *sides)

    def at(self, cell: Cell, dx: float = 0, dy: float = 0) -> Point:
        frame, area = self.frame, self.area
        x, y = cell[0] - frame.xs[0] + 0.5 + dx, cell[1] - frame.ys[-1] - 0.5 + dy
        return (area.left + x * area.width / frame.width, area.top + y * area.height / frame.height)

    def ground(self, puzzle: RollingPuzzle, heat: Heat) -> None:
        sheet, frame, pitch = self.sheet, self.frame, self.pitch
        colours = _colours(puzzle, heat)
        if self.detailed:
            tiles = [square(self.at(cell), pitch) for cell in frame.cells()]
            sheet.polygons(
                tiles, [tuple(rgba) for rgba in colours.reshape(-1, 4)], "white", 0.03 * pitch
            )
            self._lettering(puzzle, heat)
        else:
            left, top, width, height = self.area
            extent = (left, left + width, top - height, top)
            sheet.axes.imshow(
                colours, origin="lower", extent=extent, aspect="auto", zorder=sheet.above()
            )
        fences = []
        for a, b in puzzle.board.fences:
            if frame.holds(a) and frame.holds(b):
                dx, dy = (b[0] - a[0]) / 2, (b[1] - a[1]) / 2
                fences.append([self.at(a, dx + dy, dy + dx), self.at(a, dx - dy, dy - dx)])
        sheet.lines(sorted(fences), FENCES, max(0.1 * pitch, 0.015))
        for x in _ticks(frame.xs, self.area.width):
            across, bottom = self.at((x, frame.ys[0]), dy=-0.5)
            sheet.label(str(x), (across, bottom - 0.14), 0.115, MUTED, bold=False)
        for y in _ticks(frame.ys, self.area.height):
            spot = (self.area.left - 0.2, self.at((frame.xs[0], y))[1])
            sheet.label(str(y), spot, 0.115, MUTED, room=0.36, bold=False)

    def _lettering(self, puzzle: RollingPuzzle, heat: Heat) -> None:
        pitch = self.pitch
        for cell, cost in zip(self.frame.cells(), heat.costs, strict=True):
            number = puzzle.board.number(cell)
            if number >= 0:
                text = f"×{number}" if puzzle.rules.numbers == "weight" else str(number)
                self.sheet.label(text, self.at(cell, -0.26, 0.33), 0.21 * pitch, room=0.38 * pitch)
            if number != WALL and cost >= UNREACHABLE:
                text = "–" if cost == UNREACHABLE else str(cost)
                dx, room = (0.28, 0.36) if len(text) <= 3 else (0, 0.85)
                spot = self.at(cell, dx, -0.35)
                self.sheet.label(text, spot, 0.18 * pitch, "#454038", room=room * pitch, bold=False)

    def route(self, puzzle: RollingPuzzle, steps: Sequence[Step]) -> None:
        sheet, holds, pitch = self.sheet, self.frame.holds, self.pitch
        rolls = [
            [self.at(a.cell), self.at(b.cell)]
            for a, b in pairwise(steps)
            if b.repeat == 1 and holds(a.cell) and holds(b.cell)
        ]
        sheet.lines(_joined(rolls), ROUTE, max(0.075 * pitch, 0.02))
        costs: dict[Cell, list[int]] = {}
        for step in steps if self.detailed else ():
            if holds(step.cell):
                costs.setdefault(step.cell, []).append(step.cost)
        for cell, visits in costs.items():
            x, y = self.at(cell)
            text = "/".join(map(str, visits))
            reach = min(0.07 * max(len(text) - 2, 0), 0.24) * pitch + 0.002
            sheet.lines([[(x - reach, y), (x + reach, y)]], ROUTE, 0.4 * pitch)
            sheet.label(text, (x, y), 0.2 * pitch, "white", room=2 * reach + 0.32 * pitch)
        for cell, mark in stops(puzzle).items():
            if holds(cell) and self.detailed:
                sheet.polygons([square(self.at(cell), 0.95 * pitch)], "none", INK, 0.035 * pitch)
                sheet.label(mark, self.at(cell, -0.28, -0.32), 0.21 * pitch, room=0.34 * pitch)
            elif holds(cell):
                _badge(sheet, mark, self.at(cell))


def _colours(puzzle: RollingPuzzle, heat: Heat) -> NDArray[np.float64]:
    least, most = heat.span or (0, 0)
    shares = np.array([(cost - least) / (most - least or 1) for cost in heat.costs])
    colours = np.asarray(RAMP(shares))
    colours[[cost < 0 for cost in heat.costs]] = to_rgba(PLAIN)
    if puzzle.board.rows:
        colours[[number == WALL for number in heat.frame.numbers(puzzle.board)]] = to_rgba(WALLS)
    return colours.reshape(heat.frame.height, heat.frame.width, 4)


def _joined(rolls: list[list[Point]]) -> list[list[Point]]:
    """Rolls that follow on from one another as one path, which keeps an SVG small."""
    paths: list[list[Point]] = []
    for start, end in rolls:
        if paths and paths[-1][-1] == start:
            paths[-1].append(end)
        else:
            paths.append([start, end])
    return paths


def _ticks(span: range, length: float) -> list[int]:
    """Round coordinates, far enough apart for their digits."""
    digits = max(len(str(span[0])), len(str(span[-1])))
    locator = MaxNLocator(
        max(1, int(length / (0.12 + 0.09 * digits))), integer=True, steps=[1, 2, 5]
    )
    return [at for at in map(int, locator.tick_values(span[0], span[-1])) if at in span] or [
        span[0]
    ]


def _badge(sheet: Sheet, mark: str, spot: Point) -> None:
    sheet.polygons([square(spot, 0.2)], "white", INK, 0.018)
    sheet.label(mark, spot, 0.13, room=0.17)


def _net(sheet: Sheet, corner: Point, puzzle: RollingPuzzle, die: Die) -> float:
    top, pitch = sheet.heading("The die at the start", corner), 0.52
    for side, (column, row) in NET.items():
        x, y = corner[0] + (column + 0.5) * pitch, top - (row + 0.5) * pitch
        fill, ink = (ROUTE, "white") if side == puzzle.rules.charge else (PLAIN, INK)
        sheet.polygons([square((x, y), pitch - 0.09)], fill, fill, 0.06)
        sheet.label(str(getattr(die, side)), (x, y + 0.06), 0.2, ink, room=0.46)
        sheet.label(side, (x, y - 0.14), 0.095, ink, bold=False)
    return top - 4 * pitch


def _legend(sheet: Sheet, corner: Point, width: float, heat: Heat) -> float:
    if heat.span is None:
        return corner[1]
    left, top, shades = corner[0], sheet.heading("Cheapest cost to each cell", corner), 48
    edges = np.linspace(left, left + width, shades + 1)
    bars = [[(a, top), (b, top), (b, top - 0.14), (a, top - 0.14)] for a, b in pairwise(edges)]
    colours = [RAMP(k / (shades - 1)) for k in range(shades)]
    sheet.polygons(bars, colours, colours, 0.005)
    words = "From {:,} to {:,}, in any orientation.".format(*heat.span)
    return sheet.paragraph(words, (left, top - 0.2), width)


def _from_afar(sheet: Sheet, area: Area, puzzle: RollingPuzzle, steps: Sequence[Step]) -> float:
    """The stops and the whole route to scale, with each repeated group as a dotted line."""
    frame = Frame.around(puzzle, [*stops(puzzle), *(step.cell for step in steps)], margin=0)
    longest, room = max(frame.width, frame.height), area.height - 0.4

    def at(cell: Cell) -> Point:
        x, y = 2 * (cell[0] - frame.xs.start), 2 * (cell[1] - frame.ys.start)
        return (
            area.left + (area.width + (x - frame.width) / longest * room) / 2,
            area.top - (area.height - (y - frame.height) / longest * room) / 2,
        )

    sheet.polygons([area.outline], PLAIN, LINE)
    for leaps in (False, True):
        rolls = [[at(a.cell), at(b.cell)] for a, b in pairwise(steps) if (b.repeat > 1) == leaps]
        sheet.lines(_joined(rolls), ROUTE, 0.025, dashed=leaps)
    for cell, mark in stops(puzzle).items():
        _badge(sheet, mark, at(cell))
    return area.top - area.height
