"""The picture of a snake: the folded shape, its layers with the cord, and the flat chain."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, cos, sin

from cubeworks.models.result import Result
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell, add, subtract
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
from cubeworks.reports.snake.steps import flat_chain

Wood = tuple[float, float, float]
WOODS: tuple[Wood, Wood] = ((0.96, 0.83, 0.6), (0.69, 0.3, 0.18))
ENGRAVINGS = ("#5a3a14", "#fff3e0")
BARE: Wood = (0.92, 0.9, 0.86)

SOLID = 3.7
"""The width that the folded shape takes."""
SHORT, LONG = 32, 350
"""The most cubelets for which the chain, and the layers, fit beside it."""

YAW, PITCH = 0.58, 0.5
X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
FACES = ((Z, X, Y, 1.0), ((0, -1, 0), X, Z, 0.92), (X, Y, Z, 0.76))
"""The faces in view: the normal, the right and up of the lettering, and the light."""


def draw(sheet: Sheet, puzzle: SnakePuzzle, result: Result) -> None:
    cells = result.cells or next(iter(result.foldings or ()), None)
    top = sheet.heading("Folded" if cells else "The shape to fill", (MARGIN, sheet.y))
    solid = Area(MARGIN, top, SOLID, SOLID + 0.2)
    _solid(sheet, solid, cells or puzzle.shape.cells, numbered=bool(cells))
    left, width, y = MARGIN + SOLID + 0.45, INNER - SOLID - 0.45, sheet.y
    flat = flat_chain(puzzle, cells)
    short = len(flat) <= SHORT
    if cells:
        area = Area(left, y, width, 2.2 if short else 4.8)
        if len(cells) > LONG:
            area = Area(MARGIN, top - solid.height - 0.2, INNER, 9)
        below = sheet.heading("Layers, from above", (area.left, area.top))
        y = _layers(sheet, area._replace(top=below), puzzle, cells) - 0.2
    if not short:
        left, width, y = MARGIN, INNER, min(y, top - solid.height - 0.2)
    cut = ", with the loop cut open" if puzzle.loop else ""
    y = sheet.heading(f"The chain laid flat{cut}", (left, y))
    sheet.y = min(_chain(sheet, Area(left, y, width, 8), flat), top - solid.height)


def _flat(point: Sequence[float]) -> Point:
    """Parallel projection, from the front, the right and above."""
    x, y, z = point
    return (
        x * cos(YAW) + y * sin(YAW),
        (y * cos(YAW) - x * sin(YAW)) * sin(PITCH) + z * cos(PITCH),
    )


def _shaded(wood: Wood, light: float) -> Wood:
    return (wood[0] * light, wood[1] * light, wood[2] * light)


def _solid(sheet: Sheet, area: Area, cells: Sequence[Cell], numbered: bool) -> None:
    xs, ys = zip(*map(_flat, cells), strict=True)
    scale = min(area.width / (max(xs) - min(xs) + 1.45), area.height / (max(ys) - min(ys) + 1.65))
    x0 = area.left + (area.width - scale * (min(xs) + max(xs))) / 2
    y0 = area.top - (area.height + scale * (min(ys) + max(ys))) / 2

    def at(cell: Cell, *offsets: tuple[float, Cell]) -> Point:
        x, y = _flat([cell[i] + sum(by * way[i] for by, way in offsets) for i in range(3)])
        return (x0 + scale * x, y0 + scale * y)

    filled = set(cells)
    far_first = sorted(enumerate(cells), key=lambda one: one[1][0] - one[1][1] + one[1][2])
    for cubelet, cell in far_first:
        wood = WOODS[cubelet % 2] if numbered else BARE
        for normal, right, up, light in FACES:
            if add(cell, normal) in filled:
                continue
            face = [at(cell, (0.5, normal), (a, right), (b, up)) for a, b in square((0, 0), 1)]
            sheet.polygons([face], _shaded(wood, light), _shaded(wood, 0.62), scale * 0.018)
            if numbered:
                sheet.label(
                    str(cubelet + 1),
                    at(cell, (0.5, normal)),
                    0.38 * scale,
                    ENGRAVINGS[cubelet % 2],
                    room=0.75 * scale,
                    axes=(_flat(right), _flat(up)),
                )


def _layers(sheet: Sheet, area: Area, puzzle: SnakePuzzle, cells: Folding) -> float:
    columns, rows, layers = puzzle.shape.size
    gap, caption = 0.2, min(0.22, 4 / layers)

    def pitch_with(abreast: int) -> float:
        down = ceil(layers / abreast)
        across = (area.width + gap) / abreast - gap
        return min(across / columns, (area.height / down - 1.4 * caption) / rows, 0.7)

    abreast = max(range(1, layers + 1), key=lambda n: (pitch_with(n), n))
    pitch = pitch_with(abreast)
    block = rows * pitch + 1.4 * caption

    def at(x: float, y: float, z: int) -> Point:
        left = area.left + z % abreast * (columns * pitch + gap)
        bottom = area.top + 0.3 * caption - (z // abreast + 1) * block
        return (left + (x + 0.5) * pitch, bottom + (y + 0.5) * pitch)

    for z in range(layers):
        plate = Area(*at(-0.5, rows - 0.5, z), columns * pitch, rows * pitch)
        sheet.polygons([plate.outline], PLAIN, PLAIN, 0.05)
        name = f"layer {z + 1}" + (" (bottom)" if z == 0 and layers > 1 else "")
        x, y = at((columns - 1) / 2, rows - 0.5, z)
        room = columns * pitch + gap / 2
        sheet.label(name, (x, y + 0.6 * caption), 0.55 * caption, MUTED, room=room, bold=False)
    local = [subtract(cell, puzzle.shape.corner) for cell in cells]
    spots = [at(*cell) for cell in local]
    level = [[spots[a], spots[b]] for a, b in puzzle.links if local[a][2] == local[b][2]]
    _cubelets(sheet, spots, level, pitch)
    for a, b in puzzle.links:
        if rise := local[b][2] - local[a][2]:
            x, y = spots[a][0] + 0.33 * pitch, spots[a][1] + 0.33 * pitch
            tip, base = y + 0.13 * rise * pitch, y - 0.1 * rise * pitch
            arrow = [(x - 0.14 * pitch, base), (x + 0.14 * pitch, base), (x, tip)]
            sheet.polygons([arrow], INK, "white", 0.025 * pitch)
    words = "The front row is lowest."
    if layers > 1:
        words += " The cord goes on up a layer at ▲, and down at ▼."
    return sheet.paragraph(words, (area.left, at(0, -0.5, layers - 1)[1] - 0.1), area.width)


def _chain(sheet: Sheet, area: Area, flat: list[tuple[int, int]]) -> float:
    """The chain's band, cut into strips as wide as the area."""
    columns = flat[-1][0] + 1
    tall = max(y for _, y in flat) - min(y for _, y in flat) + 1
    strips = ceil(columns / (40 if columns <= 240 else 70))
    across = ceil(columns / strips)
    pitch = min(area.width / (across + (strips > 1)), 0.42, area.height / (strips * (tall + 1)))
    top = max(y for _, y in flat)

    def at(x: float, y: int, strip: int) -> Point:
        left = area.left + (x - strip * across + (0.5 if strips == 1 else 1)) * pitch
        return (left, area.top - (strip * (tall + 0.6) + top - y + 0.5) * pitch)

    cords, loose = [], []
    for (x, y), (u, v) in pairwise(flat):
        if x // across == u // across:
            cords.append([at(x, y, x // across), at(u, v, x // across)])
        else:
            loose += [[at(x, y, strip), at(u, v, strip)] for strip in (x // across, u // across)]
    sheet.lines(loose, LINE, 0.13 * pitch)
    _cubelets(sheet, [at(x, y, x // across) for x, y in flat], cords, pitch)
    return area.top - (strips * (tall + 0.6) - 0.6) * pitch


def _cubelets(sheet: Sheet, spots: list[Point], cords: list[list[Point]], pitch: float) -> None:
    """Numbered squares in chain order, with the cord showing between them."""
    sheet.lines(cords, INK, 0.13 * pitch)
    woods = [WOODS[cubelet % 2] for cubelet in range(len(spots))]
    sheet.polygons([square(spot, 0.6 * pitch) for spot in spots], woods, woods, 0.15 * pitch)
    for cubelet, spot in enumerate(spots):
        sheet.label(
            str(cubelet + 1), spot, 0.35 * pitch, ENGRAVINGS[cubelet % 2], room=0.66 * pitch
        )
