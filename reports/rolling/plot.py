"""The picture of a rolling cube: the route on the board's heat map, with the die's net."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import nan

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from cubeworks.models.drawing import Drawing
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.die import Cell, Die
from cubeworks.models.rolling.frame import UNKNOWN, UNREACHABLE, Frame
from cubeworks.reports.marks import look_of
from cubeworks.reports.patches import INK, PLAIN, WIDTH, Point, lettering, paint
from cubeworks.reports.rolling.film import FENCES, ROUTE, WALLS, Film, piece_patches
from cubeworks.reports.rolling.steps import Step, shown_cells
from cubeworks.reports.rolling.view import COLOURS, RollingView

DETAILED = 36
"""The most cells along a side for which they are outlined and lettered."""
RAMP = LinearSegmentedColormap.from_list("heat", COLOURS)
MASONRY = ListedColormap(["none", WALLS])
NET = ((None, "top"), (None, "back"), ("left", "bottom", "right"), (None, "front"))
BADGE = {"boxstyle": "square", "fc": "white", "ec": INK}


def draw(figure: Figure, view: RollingView) -> tuple[list[str], list[str]]:
    """Returns the words and the steps that go below."""
    steps = view.drawn(view.routes[0] if view.routes else None)
    frame = view.frame([steps])
    detailed = max(frame.size) <= DETAILED
    film = None
    if view.series(0) and view.routes and detailed and all(map(frame.holds, shown_cells(steps))):
        film = Film(view, frame, steps)
    if film and view.pieces > 1:
        figure.set_size_inches(WIDTH, film.height)
        film.draw(figure.subplots())
    else:
        _draw_route(figure, view, frame, steps, film)
    unlettered = () if detailed else ("number", "dash")
    words = [sentence for sign, sentence in view.key(frame).items() if sign not in unlettered]
    if detailed and steps[-1].cell and view.routes and view.pieces < 2:
        words.append("The discs show the cost so far.")
    if any(piece.size[2] > 1 for drawing in view.series(0) for piece in drawing.pieces):
        words.append("The number after ↑ is a piece's height.")
    heading = [f"Route: {view.format_route(route)}" for route in view.routes[:1]]
    numbered = enumerate(view.describe_steps(steps) if view.result.states or view.series(0) else ())
    return [*heading, " ".join(words)], [f"{number}. {step}" for number, step in numbered]


def _draw_route(
    figure: Figure, view: RollingView, frame: Frame, steps: Sequence[Step], film: Film | None
) -> None:
    """The board with the whole route on it, and the film below it."""
    covered = [cell for step in steps for cell in step.cells]
    far, (width, height) = not all(map(frame.holds, [*view.stops, *covered])), frame.size
    mosaic = f"B{'N' if steps[0].die else '.'};B{'A' if far else '.'}"
    tall = max(min(7 * height / width, height, 7), 3.8 + far) + 0.6
    heights = [share * tall / (4 + far) for share in (3, 1 + far)]
    if film:
        mosaic, heights = f"{mosaic};FF", [*heights, film.height]
    panels = figure.subplot_mosaic(mosaic, width_ratios=(4, 1), height_ratios=heights)
    figure.set_size_inches(WIDTH, sum(heights))
    board, start = _Board(panels["B"], view, frame), steps[0].drawing or Drawing()
    board.ground(start)
    board.route(steps if view.pieces < 2 else (), frame, min(6, max(1.3, 35 / max(frame.size))))
    if board.detailed:
        pieces = [] if view.routes else board.pieces(start)
        paint(board.axes, [*pieces, *board.numbers(start), *board.visits(steps)])
    if die := steps[0].die:
        paint(panels["N"], list(_net(die, view.puzzle.rules.charge)), "The die at the start")
    if view.span:
        scale = figure.colorbar(board.axes.images[0], ax=panels["N"], location="bottom", aspect=9)
        scale.set_label("Cheapest cost to each cell")
        scale.locator = MaxNLocator(3, integer=True)
    if far:
        _Board(afar := panels["A"], view, frame).route(steps, None, width=1.5)
        afar.set(title="From afar", xticks=[], yticks=[], xmargin=0.2, ymargin=0.2, box_aspect=1)
        afar.set_aspect("equal", "datalim")
    if film:
        board.axes.set_title("The route, on the board as it starts")
        film.draw(panels["F"])


class _Board:
    def __init__(self, axes: Axes, view: RollingView, frame: Frame) -> None:
        self.axes, self.view, self.frame = axes, view, frame
        self.detailed = max(frame.size) <= DETAILED
        self.origin = [span[0] if abs(span[0]) > 10**5 else 0 for span in frame]
        """Floats are exact only near 0, so a far frame is measured from its corner."""

    def at(self, cell: Cell, dx: float = 0.0, dy: float = 0.0) -> Point:
        return cell[0] - self.origin[0] + dx, cell[1] - self.origin[1] + dy

    def extent(self, frame: Frame) -> tuple[float, float, float, float]:
        left, bottom = self.at((frame.xs[0], frame.ys[0]), -0.5, -0.5)
        return left, left + frame.size[0], bottom, bottom + frame.size[1]

    def ground(self, drawing: Drawing) -> None:
        axes, frame, board = self.axes, self.frame, self.view.puzzle.board
        left, right, bottom, top = extent = self.extent(frame)
        if (heat := self.view.result.heat) and (span := self.view.span):
            costs = np.ma.masked_less(np.array(heat.costs, float).reshape(heat.frame.size[::-1]), 0)
            scale = Normalize(float(span[0]), float(max(span[1], span[0] + 1)))
            axes.imshow(costs, RAMP, scale, origin="lower", extent=self.extent(heat.frame))
        if rows := board.rows[frame.ys.start : frame.ys.stop]:
            walls = [[n == WALL for n in row[frame.xs.start : frame.xs.stop]] for row in rows]
            axes.imshow(walls, MASONRY, vmin=0, vmax=1, origin="lower", extent=extent)
        marked = (cell for cell in drawing.cells if frame.holds(cell))
        for cell in marked:
            fill = look_of(drawing.cells[cell]).fill
            axes.add_artist(Rectangle(self.at(cell, -0.5, -0.5), 1, 1, fc=fill, lw=0, zorder=0.5))
        aspect = (top - bottom) / (right - left)
        axes.set(xlim=extent[:2], ylim=extent[2:], facecolor=PLAIN, anchor="NW", aspect="auto")
        axes.set_box_aspect(aspect if self.detailed else min(max(aspect, 0.1), 10))
        axes.locator_params(nbins=12, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
        for axis, name, origin in zip((axes.xaxis, axes.yaxis), "xy", self.origin, strict=True):
            axis.set_label_text(f"{name} {-origin:+,}" if origin else name)
        if self.detailed:
            axes.vlines(np.arange(left + 1, right), bottom, top, "white", lw=1, zorder=1)
            axes.hlines(np.arange(bottom + 1, top), left, right, "white", lw=1, zorder=1)
        fences: list[Point] = []
        for a, b in sorted(pair for pair in board.fences if all(map(frame.holds, pair))):
            dx, dy = (b[0] - a[0]) / 2, (b[1] - a[1]) / 2
            fences += [self.at(a, dx + dy, dy + dx), self.at(a, dx - dy, dy - dx), (nan, nan)]
        axes.plot(*zip(*fences, strict=True), color=FENCES, lw=max(1, 45 / max(*frame.size, 7)))

    def middle(self, cells: Sequence[Cell]) -> Point:
        xs, ys = zip(*map(self.at, cells), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    def route(self, steps: Sequence[Step], within: Frame | None, width: float) -> None:
        """Each leap is dotted. Without room for lettering, the stops get badges."""
        lines: dict[str, list[Point]] = {"-": [], ":": []}
        for a, b in pairwise(step for step in steps if step.cells):
            if not within or (within.holds(a.cells[0]) and within.holds(b.cells[0])):
                line, start = lines[":" if b.repeat > 1 else "-"], self.middle(a.cells)
                if line[-1:] != [start]:
                    line += [(nan, nan), start]
                line.append(self.middle(b.cells))
        for dashes, line in lines.items():
            self.axes.plot(*zip(*line, strict=True), color=ROUTE, ls=dashes, lw=width)
        for cell, mark in self.view.stops.items():
            if not within or (within.holds(cell) and not self.detailed):
                self.axes.update_datalim([self.at(cell)])
                self.axes.text(*self.at(cell), mark, ha="center", va="center", bbox=BADGE)

    def pieces(self, drawing: Drawing) -> Iterator[Patch]:
        for piece in drawing.pieces:
            yield from piece_patches(piece, self.at(piece.cell))

    def numbers(self, drawing: Drawing) -> Iterator[Patch]:
        view, heat = self.view, self.view.result.heat
        costs = dict(zip(heat.frame.cells(), heat.costs, strict=True)) if heat else {}
        for cell in self.frame.cells():
            label, _, ink = look_of(drawing.cells.get(cell))
            ink = ink if label else INK
            if label:
                yield lettering(label, self.at(cell, -0.26, -0.35), 0.2, ink, 0.38)
            if (number := view.puzzle.board.number(cell)) >= 0:
                text = f"×{number}" if view.weighted else str(number)
                yield lettering(text, self.at(cell, -0.29, 0.32), 0.27, ink, 0.36)
            if number != WALL and (cost := costs.get(cell, UNKNOWN)) != UNKNOWN:
                text = "–" if cost == UNREACHABLE else str(cost)
                dx, room = (0.28, 0.36) if len(text) <= 3 else (0, 0.85)
                yield lettering(text, self.at(cell, dx, -0.35), 0.2, INK, room, "normal")
            if mark := view.stops.get(cell):
                yield Rectangle(self.at(cell, -0.47, -0.47), 0.94, 0.94, fc="none", ec=INK, lw=1.5)
                yield lettering(mark, self.at(cell, 0.28, 0.31), 0.22, ink, 0.32)

    def visits(self, steps: Sequence[Step]) -> Iterator[Patch]:
        """A tint under a piece that covers several cells, and the costs on arriving."""
        costs: dict[Point, list[str]] = {}
        for step in steps if self.view.routes else ():
            if step.cells and step.cost is not None and self.frame.holds(step.cells[0]):
                costs.setdefault(self.middle(step.cells), []).append(str(step.cost))
                for cell in step.cells if len(step.cells) > 1 else ():
                    yield Rectangle(self.at(cell, -0.5, -0.5), 1, 1, fc=ROUTE, lw=0, alpha=0.15)
        for spot, visits in costs.items():
            radius = 0.2 if len(text := "/".join(visits)) < 4 else 0.3
            yield Circle(spot, radius, color=ROUTE)
            yield lettering(text, spot, 0.2, "white", 1.75 * radius)


def _net(die: Die, charged: str) -> Iterator[Patch]:
    for x, y, side in ((x, -y, s) for y, row in enumerate(NET) for x, s in enumerate(row) if s):
        fill, ink = (ROUTE, "white") if side == charged else (PLAIN, INK)
        yield Rectangle((x - 0.46, y - 0.46), 0.92, 0.92, color=fill)
        yield lettering(getattr(die, side), (x, y + 0.12), 0.4, ink, 0.85)
        yield lettering(side, (x, y - 0.27), 0.19, ink, weight="normal")
