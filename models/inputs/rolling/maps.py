"""A board's map, drawn in text, even where it was given as if it were a chain."""

import re
import shlex
from functools import cache

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.die import Cell

_STOPS = {"S": "start", "G": "goal"}
_JUDGED = re.compile(r"(?m)^[ \t]*(\d{1,3}(?:[ \t]+\d{1,3}){5})[ \t]*$")

Rows = tuple[tuple[int, ...], ...]


def read_map(value: object, wide: bool, labels: bool = False) -> tuple[Rows, dict[str, Cell]]:
    """The rows from y = 0, and the `start` and `goal` if they are marked. `wide` says that the
    puzzle has a cell beyond the first column, and `labels` that the numbers are no weights."""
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
    marks = {".": OPEN, "S": OPEN, "G": OPEN, "#": WALL, "*": _star(lines, labels)}
    read = cache(lambda mark: marks[mark] if mark in marks else _number(mark))  # there are millions
    found, stops = [], {}
    for number, row in enumerate(rows, 1):
        cells = row[0] if len(row) == 1 and width > 1 else row
        if len(cells) != width:
            sized = number == width == 2 and str(len(cells)) in lines[0]
            cause = "; if that row is the map's size, leave it out" if sized else ""
            raise InputError(
                f"it is ragged: row {number} has {len(cells)} cells, but row 1 has {width}{cause}"
            )
        with values.within(f"row {number}"):
            found.append(tuple(map(read, cells)))
        for mark, role in _STOPS.items():
            if mark in lines[number - 1]:
                if role in stops or cells.count(mark) > 1:
                    raise InputError(f"row {number}: a second {mark}, where the {role} is one cell")
                stops[role] = (cells.index(mark), len(lines) - number)
    return tuple(reversed(found)), stops


def _number(mark: str) -> int:
    if not mark.isdecimal():
        raise InputError(f"{values.shown(mark)} is none of . (open), # (wall), *, S, G or a number")
    return values.natural(mark)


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


def refuse_maze(text: str, file: str | None = None) -> None:
    if how := _marked(text, file) or _judged(text):
        raise InputError(f"this looks like a maze for a rolling cube, not a chain. {how}")


def _marked(text: str, file: str | None) -> str | None:
    """A map with `S` and `G`. Such files hold no rules, so the usual ones are named."""
    marks = re.sub(r"[\s,]", "", text).upper()
    goals = marks.count("G") == 1 or ("G" in marks and "." in marks)
    if marks.count("S") != 1 or not goals or len(set(re.findall("[A-Z]", marks))) > 3:
        return None
    rows = "/".join(line.strip() for line in text.split("\n") if line.strip())
    where = file or (rows if len(rows) < 500 else "FILE")
    return (
        "For a die with 1 on top, 2 to the north and 3 to the east, which must never show 6 and "
        f"must end showing 1: cubeworks roll --map {shlex.quote(where)} --die 5,2,6,1,4,3 "
        "--rule charge=rolls --rule never_top=6 --rule goal_shows=top=1"
    )


def _judged(text: str) -> str | None:
    """The form of UVa problem 810: the size, the start and two faces, and then the labels."""
    if not (header := _JUDGED.search(text)):
        return None
    height, width, row, column, top, front = map(int, header[1].split())
    rows = [line.split() for line in text[header.end() :].strip().split("\n")[:height]]
    fits = 0 < row <= height and 0 < column <= width and list(map(len, rows)) == [width] * height
    if not (fits and top != front and re.search(r"(?m)^\s*END\s*$|(?<!\S)-1\b", text)):
        return None
    marks = {"-1": ".", "0": "#"}
    drawn = "/".join(" ".join(marks.get(mark, mark) for mark in row) for row in rows)
    start = f"{column - 1},{height - row}"
    return (
        f"To solve it: cubeworks roll --map {shlex.quote(drawn)} --die top={top},front={front} "
        f"--start {start} --goal {start} --rule numbers=top-before --rule must_move "
        "--rule charge=rolls"
    )
