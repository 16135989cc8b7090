"""A folding as grids, one for each layer, with each cubelet's number in its cell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import values
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell, add

_OUR_HEADING = re.compile(r"layer (\d{1,4})(?: \(\w+\))?(?:, columns (\d{1,4})-\d+)?")
_ANY_HEADING = re.compile(r"(?i)(?:layer|level|z *=?) *\d+ *(?:\(\w+\))? *:?")


class _Mark(NamedTuple):
    """What is printed in a cell: a dot or a cubelet's number, perhaps with labels after it."""

    text: str
    end: int
    """How far its last character is from the start of its layer's heading."""
    first_x: int
    y: int
    z: int


def read_printed_layers(text: str, puzzle: SnakePuzzle) -> list[Folding]:
    """Each folding in a text that `solve` printed. There are none in any other text."""
    foldings: list[list[_Mark]] = []
    lines, depth = text.split("\n"), puzzle.shape.size[1]
    for at, line in enumerate(lines):
        headings = list(_OUR_HEADING.finditer(line))
        if not headings or _OUR_HEADING.sub("", line).strip():
            continue
        if not foldings or headings[0].groups("1") == ("1", "1"):
            foldings.append([])
        for down, row in enumerate(lines[at + 1 : at + 1 + depth]):
            foldings[-1] += _marks_in(row, depth - 1 - down, headings)
    found = [_cells_of(marks, puzzle.shape.corner) for marks in foldings]
    return found if all(found) else []


def _marks_in(row: str, y: int, headings: list[re.Match[str]]) -> Iterator[_Mark]:
    for word in re.finditer(r"\S+", row):
        above = [heading for heading in headings if heading.start() <= word.start()] or headings[:1]
        layer, first_column = map(int, above[-1].groups("1"))
        yield _Mark(word[0], word.end() - above[-1].start(), first_column - 1, y, layer - 1)


def _cells_of(marks: list[_Mark], corner: Cell) -> Folding:
    """There are none unless the marks stand in columns, flush right, as we print them. A mark's
    place tells its column, since a gap in the shape may be blank."""
    pitch = 1 + max((len(mark.text) for mark in marks), default=0)
    numbered = []
    for mark in marks:
        column, offset = divmod(mark.end + 1, pitch)
        if offset or not (found := re.fullmatch(r"(?:\.|\*?(\d{1,4}))([:\[].*)?", mark.text)):
            return ()
        if found[1]:
            cell = add(corner, (mark.first_x + column - 1, mark.y, mark.z))
            numbered.append((int(found[1]), cell))
    numbered.sort()
    complete = all(number == expected for expected, (number, _) in enumerate(numbered, 1))
    return tuple(cell for _, cell in numbered) if complete else ()


def read_layers(text: str, puzzle: SnakePuzzle) -> Folding | None:
    """From grids of the shape's size that stand side by side or one below another, if the text is
    such. Without headings, the numbers must make a path to be taken for layers."""
    bare, headings = _ANY_HEADING.subn("", values.plain(text))
    words = re.findall(r"\d+", bare)
    if re.search(r"[^\d\s.,;|()\[\]{}]", bare) or len(words) != len(puzzle.joints):
        return None
    numbers = sorted(map(values.integer, words))
    if numbers[-1] < len(numbers) - 1:
        return None
    if numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        raise InputError("in layers, the cubelets are numbered from 1, and each is there once")
    width, depth, _ = puzzle.shape.size
    lines = [row for line in bare.split("\n") if (row := re.findall(r"\d+|\.", line))]
    marks = [mark for line in lines for mark in line]
    certain = headings and not len(lines) % depth and not any(len(line) % width for line in lines)
    for rows in (lines, [marks[at : at + width] for at in range(0, len(marks), width)]):
        found = {
            int(mark): (x % width, depth - 1 - y % depth, (y // depth * len(rows[0]) + x) // width)
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
            if mark != "."
        }
        cells = tuple(map(found.__getitem__, numbers))
        if certain or (len(set(cells)) == len(cells) and not values.gaps(cells)):
            return cells
    raise InputError("these numbers aren't one path through layers like those that `solve` prints")
