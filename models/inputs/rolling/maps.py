"""A board's map, drawn in text."""

import re
from typing import NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.die import Cell

_STOPS = {"S": "start", "G": "goal"}


class Map(NamedTuple):
    rows: tuple[tuple[int, ...], ...]
    """From y = 0."""
    stops: dict[str, Cell]
    """The `start` and the `goal`, if they are marked."""


class _Marks(dict[str, int]):
    """Reads each different mark once, as a map may have millions."""

    def __missing__(self, mark: str) -> int:
        if not mark.isdecimal():
            raise InputError(
                f"{values.shown(mark)} is none of . (open), # (wall), *, S, G or a number"
            )
        self[mark] = values.natural(mark)
        return self[mark]


def read_map(value: object, wide: bool, labels: bool = False) -> Map:
    """`wide` says that the puzzle has a cell beyond the first column, and `labels` that the
    numbers are no weights."""
    lines = values.lines(value)
    rows = (line.replace(",", " ").split() for line in lines)
    spaced = any(separator in line for line in lines for separator in " \t,")
    if spaced and len(first := lines[0].replace(",", " ").split()) > 1:
        width = len(first)
    elif _one_column(lines, wide):
        width = 1
    else:
        width = len(lines[0])
    if width * len(lines) > limits.MAP_CELLS:
        raise InputError(f"it is past the limit of {limits.MAP_CELLS:,} cells")
    marks = _Marks({".": OPEN, "S": OPEN, "G": OPEN, "#": WALL, "*": _star(lines, labels)})
    found, stops = [], {}
    for number, row in enumerate(rows, 1):
        cells = row[0] if len(row) == 1 and width > 1 else row
        if len(cells) != width:
            raise InputError(f"it is ragged: row {number} has {len(cells)} cells, not {width}")
        try:
            found.append(tuple(map(marks.__getitem__, cells)))
        except InputError as error:
            raise InputError(f"row {number}: {error}") from None
        for mark, role in _STOPS.items():
            if mark in lines[number - 1]:
                if role in stops or cells.count(mark) > 1:
                    raise InputError(f"row {number}: a second {mark}, where the {role} is one cell")
                stops[role] = (cells.index(mark), len(lines) - number)
    return Map(tuple(reversed(found)), stops)


def _star(lines: list[str], labels: bool) -> int:
    if not any("*" in line for line in lines) or not any(re.search(r"\d", line) for line in lines):
        return WALL
    if labels:
        return OPEN
    raise InputError(
        "among weights * could be a wall or an open cell; write # or . for it, "
        "or if the numbers are labels, say so with the rule `numbers`"
    )


def _one_column(lines: list[str], wide: bool) -> bool:
    """Without spaces each character is a cell, unless each line is just one mark."""
    if all(line.endswith(",") for line in lines):
        return True
    if not all(line in tuple(".#*SG") or (line.isdecimal() and len(line) < 14) for line in lines):
        return False
    if len(set(map(len, lines))) > 1 or len(lines[0]) == 1:
        return not wide or len(lines[0]) == 1
    if wide or any(line.startswith("0") for line in lines):
        return False
    raise InputError(
        f"a row like {lines[0]} could be one number or {len(lines[0])} cells; "
        "put spaces between cells, or a comma after each number"
    )
