"""The picture of a snake: the folded shape, its layers with the cord, and the flat chain."""

from cmath import phase, rect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, cos, dist, pi, sin, sqrt
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrow, Patch, Polygon, Rectangle, RegularPolygon

from cubeworks.models.drawing import Mark
from cubeworks.models.snake.shape import Cell, add, subtract
from cubeworks.reports.marks import Look, look_of, ring_of
from cubeworks.reports.patches import (
    INK,
    MUTED,
    PLAIN,
    UPRIGHT,
    WIDTH,
    Plane,
    Point,
    lettering,
    paint,
)
from cubeworks.reports.snake.view import SnakeView, Still

WOODS = (Look("", "#f5d499", "#5a3a14"), Look("", "#b04d2e", "#fff3e0"))
MARKED = Look("", "#1f73e6", "white")
BARE = Look("", "#ebe6db", "none")
PAIRED = "#c2187a"

YAW, PITCH = 0.58, 0.5
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
FACES = ((Z, X, Y, 1.0), ((0, -1, 0), X, Z, 0.92), (X, Y, Z, 0.76))
"""The faces in view: the normal, the right and up of the lettering, and the light."""
CORNERS = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
SIDE = 0.78
"""Of a cubelet that is seen from above, which leaves room for the cord."""
TITLE = 100
"""The most characters in a line of a title."""
LONG = 350
"""The most cubelets whose layers fit beside the folded shape."""
STRIP = 64
"""The most links of the flat chain that go across the picture."""


def draw(figure: Figure, view: SnakeView) -> tuple[list[str], list[str]]:
    """Returns the words and the steps that go below."""
    cells = view.foldings[0] if view.foldings else None
    held = view.folded(cells) if cells else view.in_hand
    bare = Still(
        "The shape" + (" to fill" if view.puzzle.fills_shape else ""), view.puzzle.shape.cells
    )
    solid, flat = held or bare, view.flat(cells)
    title, _, undo = solid.title.partition(": ")
    mosaic = ["SL", "FF"] if len(solid.extent) <= LONG else ["S.", "LL", "FF"]
    mosaic = mosaic if held else ["S.", "FF"]
    panels = figure.subplot_mosaic(";".join(mosaic), width_ratios=(4, 5))
    looks = _looks(view, held) if held else [BARE] * len(solid.cells)
    paint(panels["S"], list(_solid(solid, looks)), title)
    paint(panels["F"], list(_strips(flat, _looks(view, flat))), fill(flat.title, TITLE))
    if held:
        _layers(panels["L"], held, looks, loop=view.puzzle.loop and bool(cells))
    heights = [max(_height(panels[p], row.count(p)) for p in row.strip(".")) for row in mosaic]
    panels["F"].get_gridspec().set_height_ratios(heights)  # type: ignore[union-attr]
    figure.set_size_inches(WIDTH, sum(heights) + 0.35 * len(heights))
    if held:
        words = [" ".join(_signs(view, held)), *view.describe_drawing(cells)]
    else:
        words = list(view.describe_drawing(None))
    if not cells:
        return ([f"{solid.title}.", *words] if undo else words), []
    guide = view.guide(cells)
    steps = [f"{number}. {step.marked}" for number, step in enumerate(guide.steps, 1)]
    return [*words, guide.caveat, guide.start], steps


def _signs(view: SnakeView, still: Still) -> Iterator[str]:
    if still.extent.size[2] > 1:
        yield "In the layers the front row is lowest, and the cord goes on up at ▲ and down at ▼."
    if still.room:
        yield from view.signs(still.cells)
    if still.drawing.pairs:
        yield "A dotted line joins each pair in a layer."
    if still.empty:
        yield "A dot is an empty cell."


def _height(axes: Axes, columns: int) -> float:
    """In inches, for a drawing that fills its columns unless that would make it huge."""
    width, height = axes.dataLim.size
    return float(min(0.46 * WIDTH * columns * height / width, 0.7 * height, 5 * columns))


def _looks(view: SnakeView, still: Still) -> list[Look]:
    looks = []
    for cubelet in range(len(still.cells)):
        look = look_of(still.mark(cubelet)) if view.neutral else WOODS[cubelet % 2]
        looks.append(MARKED._replace(label=look.label) if cubelet in still.marked else look)
    return looks


def _lettered(
    number: str, look: Look, cell: Mark | None, spot: Point, plane: Plane = UPRIGHT
) -> Iterator[Patch]:
    """A cubelet's number and, under it, its label and its cell's."""
    labels = f"{look.label} [{look_of(cell).label}]".strip() if cell else look.label
    if not labels:
        yield lettering(number, spot, 0.38, look.ink, 0.68, plane=plane)
        return
    (x, y), (right, up) = spot, plane[1]
    for text, size, rise in ((number, 0.3, 0.15), (labels, 0.23, -0.17)):
        centre = x + rise * right, y + rise * up
        yield lettering(text, centre, size, look.ink, 0.62, plane=plane)


def _projected(point: Sequence[float]) -> Point:
    """In parallel, from the front, the right and above."""
    x, y, z = point
    return x * cos(YAW) + y * sin(YAW), (y * cos(YAW) - x * sin(YAW)) * sin(PITCH) + z * cos(PITCH)


def _nearness(cell: Cell) -> int:
    x, y, z = cell
    return x - y + z


def _solid(still: Still, looks: Sequence[Look]) -> Iterator[Patch]:
    yield from _outline(still) if still.empty else ()
    filled, numbers = set(still.cells), still.numbers
    far_first = sorted(numbers, key=lambda cubelet: _nearness(still.cells[cubelet]))
    for cubelet in far_first:
        cell = still.cells[cubelet]
        look, marked = looks[cubelet], still.drawing.cells.get(cell)
        r, g, b = to_rgb(look.fill)
        for normal, right, up, light in (f for f in FACES if add(cell, f[0]) not in filled):
            middle = [at + way / 2 for at, way in zip(cell, normal, strict=True)]
            spot, plane = _projected(middle), (_projected(right), _projected(up))
            face, edge = ((r * lit, g * lit, b * lit) for lit in (light, 0.62))
            yield Polygon(_square(spot, plane), fc=face, ec=edge)
            if marked:
                yield Polygon(_square(spot, plane, 0.88), fc="none", ec=ring_of(marked), lw=2.5)
            yield from _lettered(numbers[cubelet], look, marked, spot, plane)


def _outline(still: Still) -> Iterator[Patch]:
    """The floor and the far walls of a shape that the chain doesn't fill."""
    room = set(still.room)
    for cell in sorted(room, key=_nearness):
        for normal, right, up, _ in FACES:
            if subtract(cell, normal) not in room:
                middle = [at - way / 2 for at, way in zip(cell, normal, strict=True)]
                plane = _projected(right), _projected(up)
                yield Polygon(_square(_projected(middle), plane), fc=PLAIN, ec="#d5cec1", lw=0.6)


def _square(middle: Point, plane: Plane, side: float = 1) -> list[Point]:
    (x, y), ((u, v), (s, t)) = middle, plane
    return [(x + side * (i * u + j * s), y + side * (i * v + j * t)) for i, j in CORNERS]


def _layers(axes: Axes, still: Still, looks: Sequence[Look], loop: bool) -> None:
    shape = still.extent
    columns, rows, layers = shape.size
    abreast = ceil(layers / max(1, round(sqrt(layers * (columns + 0.5) / (rows + 1) / 1.5))))

    def at(x: float, y: float, z: int) -> Point:
        return z % abreast * (columns + 0.5) + x, y - z // abreast * (rows + 1)

    def spot_of(cell: Cell) -> Point:
        return at(*subtract(cell, shape.corner))

    patches: list[Patch] = []
    for z in range(layers):
        name = "layer 1 (bottom)" if z == 0 and layers > 1 else f"layer {z + 1}"
        patches.append(Rectangle(at(-0.5, -0.5, z), columns, rows, color=PLAIN))
        middle = at((columns - 1) / 2, rows - 0.25, z)
        patches.append(
            lettering(name, middle, min(0.1 + columns / 25, 0.5), MUTED, columns, "normal")
        )
    cells, marks = still.cells, still.drawing.cells
    for cell, mark in marks.items():
        patches.append(Polygon(_square(spot_of(cell), UPRIGHT, 0.96), fc=ring_of(mark), lw=0))
    for cell in still.empty:
        patches += _empty_cell(spot_of(cell), marks.get(cell))
    links = list(pairwise([*cells, cells[0]] if loop else cells))
    patches += [_cord(spot_of(a), spot_of(b)) for a, b in links if a[2] == b[2]]
    for a, b in ((cells[i], cells[j]) for i, j in still.drawing.pairs):
        patches += _dots(spot_of(a), spot_of(b), PAIRED) if a[2] == b[2] else ()
    side = 0.64 if still.drawing.pairs else SIDE
    shrunk = (side / SIDE, 0), (0, side / SIDE)
    for cubelet, number in still.numbers.items():
        cell, look = cells[cubelet], looks[cubelet]
        patches.append(_tile(spot_of(cell), look, side))
        patches += _lettered(number, look, marks.get(cell), spot_of(cell), shrunk)
    for a, b in (link for link in links if link[0][2] != link[1][2]):
        (x, y), turn = spot_of(a), 0 if b[2] > a[2] else pi
        corner = x + 0.33, y + 0.33
        patches.append(RegularPolygon(corner, 3, radius=0.16, orientation=turn, fc=INK, ec="white"))
    paint(axes, patches, "Layers, from above")


def _empty_cell(spot: Point, mark: Mark | None) -> list[Patch]:
    if mark is None:
        return [Circle(spot, 0.06, color="#b9b0a1")]
    label = lettering(f"[{look_of(mark).label}]", spot, 0.26, INK, 0.68)
    return [Polygon(_square(spot, UPRIGHT, SIDE), fc=PLAIN, lw=0), label]


def _strips(flat: Still, looks: Sequence[Look]) -> Iterator[Patch]:
    """The staircase, turned to run across the picture. A strip begins where the last one ends."""
    points = [complex(x, -y) for x, y, _ in flat.cells]
    turn = -phase(points[-1])
    across, top = ceil((len(points) - 1) / ceil((len(points) - 1) / STRIP)), 0.0
    for first in range(0, len(points) - 1, across):
        strip = [(point - points[first]) * rect(1, turn) for point in points[first:][: across + 1]]
        high = max(point.imag for point in strip)
        spots = [(point.real, point.imag - high + top) for point in strip]
        yield from (_cord(a, b) for a, b in pairwise(spots))
        if flat.cut and first == 0:
            yield from _loose_end(spots[0], -1, len(points))
        if flat.cut and first + across >= len(points) - 1:
            yield from _loose_end(spots[-1], 1, 1)
        for cubelet, spot in enumerate(spots, first):
            yield _tile(spot, looks[cubelet], SIDE, turn)
            yield from _lettered(str(cubelet + 1), looks[cubelet], None, spot)
        top = min(y for _, y in spots) - 1.5


def _loose_end(spot: Point, way: int, other_end: int) -> Iterator[Patch]:
    """The cord that leaves one end of a loop that is cut open."""
    x, y = spot
    yield from _dots(spot, (x + 1.2 * way, y), INK)
    yield lettering(f"to {other_end}", (x + 1.9 * way, y), 0.38, INK, 1.2)


def _dots(a: Point, b: Point, colour: str) -> Iterator[Patch]:
    gaps = max(1, round(dist(a, b) * 8))
    for share in (k / gaps for k in range(gaps + 1)):
        spot = a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
        yield Circle(spot, 0.048, fc=colour, lw=0)


def _cord(a: Point, b: Point) -> Patch:
    return FancyArrow(*a, b[0] - a[0], b[1] - a[1], width=0.13, head_length=0, fc=INK, lw=0)


def _tile(spot: Point, look: Look, side: float, turn: float = 0) -> Patch:
    """A cubelet seen from above. Its edge sets a pale one off from the paper."""
    radius, turn = side / sqrt(2), turn + pi / 4
    return RegularPolygon(
        spot, 4, radius=radius, orientation=turn, fc=look.fill, ec="#00000055", lw=0.5
    )
