"""The fields of a snake."""

from dataclasses import replace
from math import prod
from typing import Any

from cubeworks.models.data import Data
from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.fields import COMMON, Place, Readers, section, table
from cubeworks.models.inputs.snake.chains import TypedChain, chain_text, read_chain
from cubeworks.models.inputs.snake.folds import partly_folded
from cubeworks.models.inputs.snake.notations import read_notation
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape


def read_snake(fields: object, place: Place) -> SnakePuzzle:
    found = section(fields, _SNAKE, ("chain",))
    if found.get("spare") and not _shape(found):
        raise InputError("spare needs a box or a shape, as the chain's length doesn't give one")
    said = {key: found[key] for key in ("loop", "notation", "pins", "spare") if key in found}
    puzzle = replace(
        read_chain(TypedChain(found["chain"], _shape(found), **said)),
        pins=found.get("pins", ()),
        name=found.get("name") or place.name,
        source=found.get("source"),
        file=place.file,
        data=found.get("data", Data()),
    )
    return partly_folded(puzzle, found["folded"]) if "folded" in found else puzzle


def read_target(fields: object) -> tuple[Shape, bool]:
    """A snake file's shape or box, and whether it is for a loop. It needs no chain."""
    found = section(fields, _SNAKE)
    if (shape := _shape(found)) is None:
        raise InputError("it has neither a shape nor a box")
    if "pins" in found or "folded" in found:
        raise InputError("a new chain can't be designed round pins or a folded part")
    if found.get("spare"):
        raise InputError("a new chain is designed to fill its shape, so leave out spare")
    return shape, found.get("loop", False)


def _shape(found: dict[str, Any]) -> Shape | None:
    if "box" in found and "shape" in found:
        raise InputError("give either box or shape, not both")
    return found.get("box") or found.get("shape")


def read_box(value: object) -> Shape:
    size = values.sides(value, 3)
    _check_cell_count(prod(size))
    return Shape.box(*size)


def _check_cell_count(cells: int) -> None:
    if not 2 <= cells <= limits.CUBELETS:
        raise InputError(f"it has {cells:,} cells, and the limits are 2 and {limits.CUBELETS:,}")


def read_shape(value: object) -> Shape:
    cells: list[tuple[int, int, int]] = []
    for z, layer in enumerate(value.split("|") if isinstance(value, str) else values.items(value)):
        lines = ["".join(line.split()).upper() for line in values.lines(layer)]
        if stray := set("".join(lines)) - {"X", "."}:
            raise InputError(f"layer {z + 1}: {min(stray)!r} is neither X (a cell) nor . (none)")
        if len(set(map(len, lines))) > 1:
            raise InputError(f"layer {z + 1} is ragged: its lines differ in length")
        if (count := len(cells) + "".join(lines).count("X")) > limits.CUBELETS:
            _check_cell_count(count)
        for y, line in enumerate(reversed(lines)):
            cells += [(x, y, z) for x, mark in enumerate(line) if mark == "X"]
    _check_cell_count(len(cells))
    return Shape.of(cells)


def _pins(value: object) -> tuple[tuple[int, tuple[int, int, int]], ...]:
    pins = table(values.pairs(value)).items()
    return tuple((values.integer(key) - 1, values.cell_in_space(cell)) for key, cell in pins)


_SNAKE: Readers = {
    **COMMON,
    "chain": chain_text,
    "box": read_box,
    "shape": read_shape,
    "notation": read_notation,
    "loop": values.flag,
    "pins": _pins,
    "folded": chain_text,
    "spare": values.flag,
}

COLUMNS = ("chain", "name", *(key for key in _SNAKE if key not in ("chain", *COMMON)))
