"""The target of a snake: a box, or any other set of cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import permutations, product
from math import prod

Cell = tuple[int, int, int]

DIRECTIONS: tuple[Cell, ...] = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
"""Direction `d` runs along axis `d // 2`, and `d ^ 1` is its opposite."""
LETTERS = "RLFBUD"
"""What people call each direction."""

Permutation = tuple[int, ...]
Motion = tuple[tuple[int, ...], tuple[int, ...]]
MOTIONS: tuple[Motion, ...] = tuple(product(permutations(range(3)), product((1, -1), repeat=3)))
"""The 48 rotations and mirror images of space, as (order of the axes, their signs)."""


def move(motion: Motion, cell: Cell) -> Cell:
    (i, j, k), (a, b, c) = motion
    return (a * cell[i], b * cell[j], c * cell[k])


def add(a: Cell, b: Cell) -> Cell:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def subtract(a: Cell, b: Cell) -> Cell:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def lettered(moves: Iterable[Cell]) -> str:
    return "".join(LETTERS[DIRECTIONS.index(move)] for move in moves)


def dot(a: Cell, b: Cell) -> int:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Cell, b: Cell) -> Cell:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def colour(cell: Cell) -> int:
    """The cell's colour, 0 or 1, on a checkerboard. A chain alternates between the two."""
    return sum(cell) % 2


@dataclass(frozen=True, repr=False)
class Shape:
    """The cells in sorted order. Methods refer to a cell by its index in `cells`."""

    cells: tuple[Cell, ...]

    @staticmethod
    def of(cells: Iterable[Cell]) -> "Shape":
        return Shape(tuple(sorted(set(cells))))

    @staticmethod
    @lru_cache(maxsize=64)
    def box(a: int, b: int, c: int) -> "Shape":
        return Shape.of(product(range(a), range(b), range(c)))

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        if self.is_box:
            return "x".join(map(str, self.size)) + " box"
        return f"shape of {len(self)} cells"

    def __repr__(self) -> str:
        return f"<{self}>"

    @cached_property
    def index(self) -> dict[Cell, int]:
        return {cell: number for number, cell in enumerate(self.cells)}

    @cached_property
    def corner(self) -> Cell:
        """The lowest corner of the bounding box."""
        x, y, z = map(min, zip(*self.cells, strict=True))
        return (x, y, z)

    @cached_property
    def size(self) -> Cell:
        """The sides of the bounding box."""
        x, y, z = (max(axis) - min(axis) + 1 for axis in zip(*self.cells, strict=True))
        return (x, y, z)

    @cached_property
    def is_box(self) -> bool:
        return self.corner == (0, 0, 0) and prod(self.size) == len(self)

    def layers(self) -> list[str]:
        """As a puzzle file draws them."""
        xs, ys, zs = (range(max(axis) + 1) for axis in zip(*self.cells, strict=True))
        return [
            "\n".join("".join(".X"[(x, y, z) in self.index] for x in xs) for y in reversed(ys))
            for z in zs
        ]

    @cached_property
    def steps(self) -> tuple[tuple[int | None, ...], ...]:
        """`steps[cell][direction]` is the next cell that way, or `None` outside the shape."""
        return tuple(
            tuple(self.index.get(add(cell, direction)) for direction in DIRECTIONS)
            for cell in self.cells
        )

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(cell for cell in row if cell is not None) for row in self.steps)

    @cached_property
    def beside(self) -> dict[Cell, list[Cell]]:
        """Each cell's neighbours in the shape."""
        rows = zip(self.cells, self.neighbours, strict=True)
        return {cell: [self.cells[other] for other in row] for cell, row in rows}

    @cached_property
    def lines(self) -> list[tuple[Cell, Cell, Cell]]:
        """Each three cells in a line, from both directions. The third may be outside the shape."""
        return [
            (behind, cell, add(cell, subtract(cell, behind)))
            for cell, neighbours in self.beside.items()
            for behind in neighbours
        ]

    @cached_property
    def symmetries(self) -> tuple[Permutation, ...]:
        """The permutations of the cells that turning or mirroring it gives, the identity first."""
        found: dict[Permutation, None] = {}
        for motion in MOTIONS:
            moved = [move(motion, cell) for cell in self.cells]
            shift = subtract(min(moved), self.cells[0])
            image = tuple(self.index.get(subtract(cell, shift), -1) for cell in moved)
            if -1 not in image:
                found[image] = None
        return tuple(found)

    def images(self, cells: Sequence[Cell]) -> list[tuple[Cell, ...]]:
        """Where these cells go under each of its symmetries."""
        return [tuple(self.cells[g[self.index[cell]]] for cell in cells) for g in self.symmetries]

    def settings(self, cells: Sequence[Cell]) -> Iterator[tuple[Cell, ...]]:
        """Each way to shift, turn or mirror these cells so that they all lie in the shape."""
        offsets = [subtract(cell, cells[0]) for cell in cells]
        for motion, start in product(MOTIONS, self.cells):
            if all(add(start, move(motion, offset)) in self.index for offset in offsets):
                yield tuple(add(start, move(motion, offset)) for offset in offsets)

    @cached_property
    def longest_line(self) -> int:
        """The most cells in one straight, unbroken line."""
        longest = 1
        for backwards in (1, 3, 5):
            line: list[int] = []  # sorted order puts a cell after the one behind it
            for row in self.steps:
                behind = row[backwards]
                line.append(1 if behind is None else line[behind] + 1)
            longest = max(longest, *line)
        return longest
