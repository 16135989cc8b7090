"""A folding as grids, one for each layer, with each cubelet's number in its cell."""

import re

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import values
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell

_OUR_HEADING = re.compile(r"layer (\d{1,4})(?: \(\w+\))?(?:, columns (\d{1,4})-\d+)?")
_ANY_HEADING = re.compile(r"(?i)(?:layer|level|z *=?) *\d+ *(?:\(\w+\))? *:?")


def read_printed_layers(text: str) -> list[Folding]:
    """Each folding in a text that `solve` printed. There are none in any other text."""
    foldings: list[list[tuple[int, Cell]]] = []
    for block in re.split(r"\n\s*\n", text):
        heading, *lines = block.strip().split("\n")
        layers = _OUR_HEADING.findall(heading)
        if not layers or _OUR_HEADING.sub("", heading).strip():
            continue
        if not foldings or layers[0] in (("1", ""), ("1", "1")):
            foldings.append([])
        for y, marks in enumerate(map(str.split, reversed(lines))):
            width, rest = divmod(len(marks), len(layers))
            if rest or not all(re.fullmatch(r"\.|\*?\d{1,4}", mark) for mark in marks):
                return []
            for place, mark in enumerate(marks):
                layer, first_column = layers[place // width]
                cell = (int(first_column or 1) - 1 + place % width, y, int(layer) - 1)
                if mark != ".":
                    foldings[-1].append((int(mark.lstrip("*")), cell))
    numbered = [sorted(folding) for folding in foldings]
    if any(number != k for folding in numbered for k, (number, _) in enumerate(folding, 1)):
        return []
    return [tuple(cell for _, cell in folding) for folding in numbered]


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
