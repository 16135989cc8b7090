"""How a shape's cells are laid out as bits, so that a step along an axis is one shift."""

from collections.abc import Iterable
from functools import lru_cache

from cubeworks.models.snake.shape import Shape, colour, subtract

MAX_BITS = 512
MAX_STRIDE = 63


def fits(shape: Shape) -> bool:
    """Whether the shape's bounding box fits the sets that the kernels use."""
    a, b, c = sorted(shape.size)
    return a * b * c <= MAX_BITS and a * b <= MAX_STRIDE


class Layout:
    """Sets of cells as Python integers.

    The layout's axes are the shape's from shortest to longest, which keeps the shifts short.
    With `odd_strides`, spare bits make a cell's colour that of its bit's number.
    """

    def __init__(self, shape: Shape, odd_strides: bool) -> None:
        axes = sorted(range(3), key=lambda axis: shape.size[axis])
        sides = [shape.size[axis] for axis in axes]
        row = sides[0] | odd_strides
        plane = row * (sides[1] - 1) + sides[0]
        self.strides = (1, row, plane | odd_strides)
        self.bits = self.strides[2] * (sides[2] - 1) + plane
        self.bit_of = [
            sum(offset[axis] * stride for axis, stride in zip(axes, self.strides, strict=True))
            for offset in (subtract(cell, shape.corner) for cell in shape.cells)
        ]
        """The bit of each of the shape's cells."""
        self.cell_of = [-1] * self.bits
        for cell, bit in enumerate(self.bit_of):
            self.cell_of[bit] = cell
        self.cells = self.set_of(range(len(shape)))
        self.even = self.set_of(i for i, cell in enumerate(shape.cells) if colour(cell) == 0)
        self.edges = [
            self.set_of(i for i, row in enumerate(shape.steps) if row[2 * axis] is not None)
            for axis in axes
        ]
        """For each axis, the cells that have a neighbour further up it."""

    def set_of(self, cells: Iterable[int]) -> int:
        return sum(1 << self.bit_of[cell] for cell in cells)


@lru_cache(maxsize=64)
def layout_of(shape: Shape, odd_strides: bool = False) -> Layout:
    return Layout(shape, odd_strides)
