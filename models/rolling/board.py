"""What the die rolls on: the plane, an endless strip, a plain board or a map."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cubeworks.models.errors import LEFT_OUT, InputError
from cubeworks.models.rolling.die import Cell

OPEN, WALL = -1, -2
BRIEF = 100_000
"""The most cells of a map, or fences, that a result repeats."""


@dataclass(frozen=True)
class Board:
    """Cells run from 0 to `width - 1` and `height - 1`. A side that is `None` is endless."""

    width: int | None = None
    height: int | None = None
    rows: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    """The map, if any: `rows[y][x]` is `OPEN`, `WALL` or the cell's number."""
    fences: frozenset[tuple[Cell, Cell]] = frozenset()
    """Pairs of neighbouring cells, the lesser first, with no roll between them."""

    def __str__(self) -> str:
        if self.finite:
            return f"{self.width}x{self.height} board"
        if self.height:
            return f"endless strip of height {self.height}"
        return f"endless strip of width {self.width}" if self.width else "unbounded plane"

    @property
    def finite(self) -> bool:
        return self.width is not None and self.height is not None

    def to_dict(self, brief: bool) -> dict[str, Any]:
        """As a puzzle file gives it."""
        fields: dict[str, Any] = {"width": self.width, "height": self.height}
        if self.rows:
            vast = brief and len(self.rows) * len(self.rows[0]) > BRIEF
            fields = {"map": LEFT_OUT if vast else self._lines()}
        vast = brief and len(self.fences) > BRIEF
        fields["fences"] = LEFT_OUT if vast else [[[*a], [*b]] for a, b in sorted(self.fences)]
        return {key: value for key, value in fields.items() if value}

    def _lines(self) -> list[str]:
        """A comma shows that a lone number is one cell, and not a row of digits."""
        marks = {OPEN: ".", WALL: "#"}
        end = "," if self.width == 1 else ""
        return [" ".join(marks.get(n) or str(n) for n in row) + end for row in reversed(self.rows)]

    @cached_property
    def largest(self) -> int:
        """Of the numbers on the map. On a vast one, finding it takes a while."""
        return max(map(max, self.rows), default=OPEN)

    def contains(self, cell: Cell) -> bool:
        x, y = cell
        return (self.width is None or 0 <= x < self.width) and (
            self.height is None or 0 <= y < self.height
        )

    def number(self, cell: Cell) -> int:
        """The cell's number: -1 if it is open and has none, and -2 for a wall or off the board."""
        if not self.contains(cell):
            return WALL
        return self.rows[cell[1]][cell[0]] if self.rows else OPEN

    def open_cells(self) -> list[Cell]:
        """Those of a finite board that aren't walls, row by row."""
        if self.width is None or self.height is None:
            raise InputError(f"the {self} has no end; give the puzzle a board or a map")
        cells = ((x, y) for y in range(self.height) for x in range(self.width))
        return [cell for cell in cells if self.number(cell) != WALL]

    def fenced(self, a: Cell, b: Cell) -> bool:
        return (a, b) in self.fences or (b, a) in self.fences
