"""What the die rolls on: the plane, an endless strip, a plain board or a map."""

from dataclasses import dataclass, field

from cubeworks.models.rolling.die import Cell

OPEN, WALL = -1, -2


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

    def contains(self, cell: Cell) -> bool:
        x, y = cell
        return (self.width is None or 0 <= x < self.width) and (
            self.height is None or 0 <= y < self.height
        )

    def number(self, cell: Cell) -> int:
        """`OPEN`, `WALL` or the cell's number. Everything off the board is wall."""
        if not self.contains(cell):
            return WALL
        return self.rows[cell[1]][cell[0]] if self.rows else OPEN

    def fenced(self, a: Cell, b: Cell) -> bool:
        return (a, b) in self.fences or (b, a) in self.fences
