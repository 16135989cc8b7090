"""A puzzle and an order, worked out as the tables that the beam's kernel reads."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import Sets, pack
from cubeworks.models.snake.beam import features, kernel
from cubeworks.models.snake.beam.order import Lays
from cubeworks.models.snake.layout import layout_of
from cubeworks.models.snake.puzzle import END, SLOT, STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.shape import Shape, colour
from cubeworks.models.snake.symmetry import symmetries


class Geometry:
    """The tables that depend on the shape alone. Cells go by their bits in the layout."""

    def __init__(self, shape: Shape) -> None:
        self.layout = layout = layout_of(shape)
        self.colours = pack([layout.even, layout.cells ^ layout.even], layout.bits)
        self.empty = pack([layout.cells, *layout.edges], layout.bits)
        """The sets of the state in which nothing is placed."""

        cells = np.array(shape.cells) - shape.corner
        offsets = abs(cells[:, None] - cells[None, :])
        self.distance = offsets.sum(axis=2)
        """Between two of the shape's cells, in steps."""
        self.colour = np.array([colour(cell) for cell in shape.cells])

        squared = (offsets**2).sum(axis=2)
        around = [0] * ((layout.bits + 1) * features.AROUND)
        rings = {
            features.ITSELF: (0, 0),
            features.BESIDE: (1, 1),
            features.NEAR: (1, 2),
            features.NEARISH: (3, 6),
        }
        for which, (least, most) in rings.items():
            for bit, row in zip(layout.bit_of, (least <= squared) & (squared <= most), strict=True):
                around[(bit + 1) * features.AROUND + which] = layout.set_of(
                    np.flatnonzero(row).tolist()
                )
        self.around: Sets = pack(around, layout.bits)

        signs = 1 - 2 * (np.array(shape.cells) % 2)
        charge = signs.prod(axis=1, keepdims=True)
        columns = [cells, (cells**2).sum(axis=1, keepdims=True), signs, signs * charge]
        self.marks = np.zeros((layout.bits + 1, features.TALLIES), np.int32)
        """What each cell adds to the tallies, after a row of zeros for `NO_HEAD`."""
        rows = np.array(layout.bit_of) + 1
        self.marks[rows, features.POSITION :] = np.hstack([*columns, charge, charge * cells])


geometry_of = lru_cache(maxsize=16)(Geometry)


def colourings(puzzle: SnakePuzzle) -> list[int]:
    """The colours that the first cubelet can have, given that colours alternate along the cord.

    Where a symmetry swaps the colours, one stands for both.
    """
    size = len(puzzle.joints)
    if puzzle.loop and size % 2:
        return []
    cells = [colour(cell) for cell in puzzle.shape.cells]
    swapped = any(cells[symmetry[0]] != cells[0] for symmetry in symmetries(puzzle))
    return [
        first
        for first in ((0,) if swapped else (0, 1))
        if cells.count(first) == (size + 1) // 2
        if all(colour(cell) == (first + cubelet) % 2 for cubelet, cell in puzzle.pins)
    ]


@dataclass(frozen=True)
class Recipe:
    puzzle: SnakePuzzle
    order: Lays
    steps: NDArray[np.void]
    """A `STEP` for each segment of the order."""
    origins: kernel.Ints
    tips: kernel.Ints
    """The first and the last cubelet of each step."""
    allowed: NDArray[np.bool_]
    """`allowed[cubelet, bit]`: whether colours and pins let the cubelet take the cell."""
    unplaced: NDArray[np.bool_]
    """`unplaced[step, cubelet]`, after the step."""
    own: NDArray[np.bool_]
    """`own[step, cubelet]`: whether the cubelet has the step's colour."""


def recipe_for(puzzle: SnakePuzzle, order: Lays, first_colour: int) -> Recipe:
    joints, count = np.array(list(puzzle.joints)), len(order)
    colours = (first_colour + np.arange(len(joints))) % 2
    placed_at = np.full(len(joints), count)
    for number in reversed(range(count)):
        placed_at[list(order[number].cubelets)] = number
    unplaced = placed_at > np.arange(count)[:, None]
    origins, tips = np.array([(lay.cubelets[0], lay.cubelets[-1]) for lay in order]).T

    steps = np.zeros(count, kernel.STEP)
    steps["side"] = [lay.side for lay in order]
    steps["length"] = [len(lay.cubelets) - 1 for lay in order]
    steps["drops"] = placed_at[origins] == np.arange(count)
    steps["closes"] = placed_at[tips] < np.arange(count)
    kinds = np.select(
        [joints == TURN, joints == SLOT], [kernel.TURNING, kernel.EITHER], kernel.DONE
    )
    steps["origin"][0] = kinds[origins[0]]
    steps["tip"][:-1] = kinds[tips[:-1]]
    steps["free"] = unplaced.sum(axis=1)
    steps["mover"][:-1] = steps["side"][1:]

    lengths = [0, 0]  # of the next segment from each head
    for number in reversed(range(count - 1)):
        after, step = steps[number + 1], steps[number]
        lengths[after["side"]] = 0 if after["drops"] else after["length"]
        step["mover_length"] = lengths[after["side"]]
        step["waiter_length"] = lengths[1 - after["side"]]

    # The colour that matters most is that of an unplaced end, or else that of the next mover.
    ends = unplaced & (joints == END)
    steps["colour"] = colours[np.where(ends.any(axis=1), ends.argmax(axis=1), np.roll(origins, -1))]
    own = colours == steps["colour"][:, None]
    straights = unplaced & ((joints == STRAIGHT) | (joints == SLOT))
    for name, cubelets in (("ends", ends), ("straights", straights)):
        steps[f"own_{name}"] = (cubelets & own).sum(axis=1)
        steps[f"other_{name}"] = (cubelets & ~own).sum(axis=1)
    return Recipe(puzzle, order, steps, origins, tips, _allowed(puzzle, colours), unplaced, own)


def _allowed(puzzle: SnakePuzzle, colours: NDArray[np.int64]) -> NDArray[np.bool_]:
    """A cubelet takes a cell of its colour, no further from a pin than the cord reaches."""
    geometry, size = geometry_of(puzzle.shape), len(colours)
    cells = colours[:, None] == geometry.colour
    for cubelet, pin in puzzle.pins:
        cell = puzzle.shape.index[pin]
        links = abs(np.arange(size) - cubelet)
        if puzzle.loop:
            links = np.minimum(links, size - links)
        cells &= geometry.distance[cell] <= links[:, None]
        cells[links > 0, cell] = False
    allowed = np.zeros((size, geometry.layout.bits), np.bool_)
    allowed[:, geometry.layout.bit_of] = cells
    return allowed


@lru_cache(maxsize=16)
def mirrors(puzzle: SnakePuzzle) -> tuple[kernel.Keys, kernel.Keys]:
    """For each cell and direction of a move: the symmetries that lower it, and those that fix it.

    Each entry has a bit for each symmetry, other than the identity, that keeps pins and colours.
    """
    geometry = geometry_of(puzzle.shape)
    layout = geometry.layout
    group = np.array(symmetries(puzzle))
    group = group[(geometry.colour[group] == geometry.colour).all(axis=1)][1:]
    flags = np.uint64(1) << np.arange(len(group), dtype=np.uint64)
    lowering, fixing = np.zeros((2, 1 << kernel.PARENT_SHIFT), np.uint64)
    for direction in range(6):
        stride = layout.strides[direction >> 1] * (-1 if direction & 1 else 1)
        origins = np.array(layout.bit_of)
        links = np.array(layout.cell_of)[np.array([origins, origins + stride]) % layout.bits]
        number = np.array([layout.bits, 1])
        change = number @ group[:, links] - number @ links
        moves = (origins << kernel.CELL_SHIFT) | direction
        lowering[moves], fixing[moves] = flags @ (change < 0), flags @ (change == 0)
    return lowering, fixing
