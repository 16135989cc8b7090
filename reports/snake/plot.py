"""The picture of a snake: the folded shape, its layers with the cord, and the flat chain."""

from cmath import phase, rect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, cos, pi, sin, sqrt

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrow, Patch, Polygon, Rectangle, RegularPolygon

from cubeworks.models.snake.puzzle import Folding
from cubeworks.models.snake.shape import Shape, add, subtract
from cubeworks.reports.patches import INK, MUTED, PLAIN, WIDTH, Point, lettering, paint
from cubeworks.reports.snake.view import SnakeView, Still

Look = tuple[tuple[float, float, float], str]
"""The colour of a cubelet, and of its number."""
WOODS: tuple[Look, Look] = (((0.96, 0.83, 0.6), "#5a3a14"), ((0.69, 0.3, 0.18), "#fff3e0"))
MARKED: Look = ((0.12, 0.45, 0.9), "white")
BARE: Look = ((0.92, 0.9, 0.86), "none")

YAW, PITCH = 0.58, 0.5
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
FACES = ((Z, X, Y, 1.0), ((0, -1, 0), X, Z, 0.92), (X, Y, Z, 0.76))
"""The faces in view: the normal, the right and up of the lettering, and the light."""
CORNERS = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
LONG = 350
"""The most cubelets whose layers fit beside the folded shape."""
STRIP = 64
"""The most links of the flat chain that go across the picture."""


def draw(figure: Figure, view: SnakeView) -> tuple[list[str], list[str]]:
    """Returns the words and the steps that go below."""
    cells = view.foldings[0] if view.foldings else None
    held = Still("Folded", cells) if cells else view.in_hand
    solid, flat = held or Still("The shape to fill", view.puzzle.shape.cells), view.flat(cells)
    title, _, undo = solid.title.partition(": ")
    mosaic = ["SL", "FF"] if len(solid.cells) <= LONG else ["S.", "LL", "FF"]
    mosaic = mosaic if held else ["S.", "FF"]
    panels = figure.subplot_mosaic(";".join(mosaic), width_ratios=(4, 5))
    paint(panels["S"], list(_solid(solid, numbered=bool(held))), title)
    paint(panels["F"], list(_strips(flat)), flat.title)
    if held:
        _layers(panels["L"], held, loop=view.puzzle.loop and bool(cells))
    heights = [max(_height(panels[p], row.count(p)) for p in row.strip(".")) for row in mosaic]
    panels["F"].get_gridspec().set_height_ratios(heights)  # type: ignore[union-attr]
    figure.set_size_inches(WIDTH, sum(heights) + 0.35 * len(heights))
    if not held:
        return [], []
    words = ["In the layers the front row is lowest, and the cord goes on up at ▲ and down at ▼."]
    if not cells:
        return [f"{solid.title}."] * bool(undo) + words, []
    guide = view.guide(cells)
    steps = [f"{number}. {step.marked}" for number, step in enumerate(guide.steps, 1)]
    return [*words, guide.caveat, guide.start], steps


def _height(axes: Axes, columns: int) -> float:
    """In inches, for a drawing that fills its columns unless that would make it huge."""
    width, height = axes.dataLim.size
    return float(min(0.46 * WIDTH * columns * height / width, 0.7 * height, 5 * columns))


def _look(still: Still, cubelet: int) -> Look:
    return MARKED if cubelet in still.marked else WOODS[cubelet % 2]


def _projected(point: Sequence[float]) -> Point:
    """In parallel, from the front, the right and above."""
    x, y, z = point
    return x * cos(YAW) + y * sin(YAW), (y * cos(YAW) - x * sin(YAW)) * sin(PITCH) + z * cos(PITCH)


def _solid(still: Still, numbered: bool) -> Iterator[Patch]:
    filled = set(still.cells)
    far_first = sorted(enumerate(still.cells), key=lambda one: one[1][0] - one[1][1] + one[1][2])
    for cubelet, cell in far_first:
        (r, g, b), ink = _look(still, cubelet) if numbered else BARE
        for normal, right, up, light in (f for f in FACES if add(cell, f[0]) not in filled):
            x, y = _projected([at + way / 2 for at, way in zip(cell, normal, strict=True)])
            plane = (u, v), (s, t) = _projected(right), _projected(up)
            fill, edge = ((r * lit, g * lit, b * lit) for lit in (light, 0.62))
            yield Polygon(
                [(x + i * u + j * s, y + i * v + j * t) for i, j in CORNERS], fc=fill, ec=edge
            )
            yield lettering(cubelet + 1, (x, y), 0.38, ink, 0.75, plane=plane)


def _layers(axes: Axes, still: Still, loop: bool) -> None:
    shape = Shape.of(still.cells)
    columns, rows, layers = shape.size
    abreast = ceil(layers / max(1, round(sqrt(layers * (columns + 0.5) / (rows + 1) / 1.5))))

    def at(x: float, y: float, z: int) -> Point:
        return z % abreast * (columns + 0.5) + x, y - z // abreast * (rows + 1)

    patches: list[Patch] = []
    for z in range(layers):
        name = f"layer {z + 1}" + " (bottom)" * (z == 0 and layers > 1)
        patches.append(Rectangle(at(-0.5, -0.5, z), columns, rows, color=PLAIN))
        middle = at((columns - 1) / 2, rows - 0.25, z)
        patches.append(
            lettering(name, middle, min(0.1 + columns / 25, 0.5), MUTED, columns, "normal")
        )
    cells: Folding = tuple(subtract(cell, shape.corner) for cell in still.cells)
    links = list(pairwise(cells + cells[:loop]))
    patches += [_cord(at(*a), at(*b)) for a, b in links if a[2] == b[2]]
    for cubelet, cell in enumerate(cells):
        patches += _cubelet(still, cubelet, at(*cell), turn=0)
    for (x, y, z), (_, _, to) in (link for link in links if link[0][2] != link[1][2]):
        corner, turn = at(x + 0.33, y + 0.33, z), 0 if to > z else pi
        patches.append(RegularPolygon(corner, 3, radius=0.16, orientation=turn, fc=INK, ec="white"))
    paint(axes, patches, "Layers, from above")


def _strips(flat: Still) -> Iterator[Patch]:
    """The staircase, turned to run across the picture. A strip begins where the last one ends."""
    points = [complex(x, -y) for x, y, _ in flat.cells]
    turn = -phase(points[-1])
    across, top = ceil((len(points) - 1) / ceil((len(points) - 1) / STRIP)), 0.0
    for first in range(0, len(points) - 1, across):
        strip = [(point - points[first]) * rect(1, turn) for point in points[first:][: across + 1]]
        high = max(point.imag for point in strip)
        spots = [(point.real, point.imag - high + top) for point in strip]
        yield from (_cord(a, b) for a, b in pairwise(spots))
        for cubelet, spot in enumerate(spots, first):
            yield from _cubelet(flat, cubelet, spot, turn)
        top = min(y for _, y in spots) - 1.5


def _cord(a: Point, b: Point) -> Patch:
    return FancyArrow(*a, b[0] - a[0], b[1] - a[1], width=0.13, head_length=0, fc=INK, lw=0)


def _cubelet(still: Still, cubelet: int, spot: Point, turn: float) -> list[Patch]:
    wood, ink = _look(still, cubelet)
    square = RegularPolygon(spot, 4, radius=0.55, orientation=turn + pi / 4, color=wood)
    return [square, lettering(cubelet + 1, spot, 0.38, ink, 0.68)]
