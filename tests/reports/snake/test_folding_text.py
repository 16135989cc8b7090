"""Reads the printed answer as a person would, knowing nothing of how it was made."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest

from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape, add
from cubeworks.reports.console.text import full_text
from cubeworks.reports.snake.text import layer_blocks
from cubeworks.reports.snake.view import Still
from support.shown import classic, folded, ploughed, random_foldings
from support.snakes import joints_of

WAYS = {"to the right": (1, 0, 0), "away from you": (0, 1, 0), "up": (0, 0, 1)}
WAYS |= {"to the left": (-1, 0, 0), "towards you": (0, -1, 0), "down": (0, 0, -1)}
BESIDE = {"right of": (1, 0, 0), "behind": (0, 1, 0), "on top of": (0, 0, 1)}
BESIDE |= {"left of": (-1, 0, 0), "in front of": (0, -1, 0), "under": (0, 0, -1)}
WALLS = {"left": (0, min), "front": (1, min), "bottom": (2, min)}
WALLS |= {"right": (0, max), "back": (1, max), "top": (2, max)}
STEP = re.compile(r" *(\d+)  point (\d+)-(\d+) (.+), ending (.+)")

BOXES = [(6, 6, 6), (10, 10, 10), (60, 2, 1), (2, 1, 40), (1, 2, 1), (1, 30, 2)]
RESULTS = [
    classic(),
    folded([(x - 5, y + 7, z + 1) for x, y, z in classic().cells]),
    *(ploughed(*box) for box in BOXES),
    *random_foldings(),
]
each_result = pytest.mark.parametrize("result", RESULTS, ids=lambda one: str(one.puzzle.shape))


def lines_of(result):
    return full_text(result).split("\n")


def words_of(result):
    return " ".join(full_text(result).split())


def cells_at(words, shape):
    """The cells that a place such as 'on the top left edge' can mean."""
    if found := re.fullmatch(r"in layer (\d+), row (\d+), column (\d+)", words):
        return [add(shape.corner, tuple(int(n) - 1 for n in found.groups()[::-1]))]
    cells = shape.cells
    for wall in re.fullmatch(r"(?:in|on) the (.+) (?:corner|edge)", words)[1].split():
        axis, extreme = WALLS[wall]
        at = extreme(cell[axis] for cell in shape.cells)
        cells = [cell for cell in cells if cell[axis] == at]
    assert (len(cells) == 1) == words.endswith("corner")
    return cells


@each_result
def test_following_the_steps_rebuilds_the_folding_past_true_landmarks(result):
    puzzle = result.puzzle
    lines = [re.sub(r" \[.*\]$", "", line) for line in lines_of(result)]
    built = [result.cells[0]]
    assert built[0] in cells_at(re.search(r"it will be (.+?)\.", words_of(result))[1], puzzle.shape)
    for number, step in enumerate(filter(None, map(STEP.fullmatch, lines)), 1):
        segment, first, last, way, landmark = step.groups()
        assert (int(first), int(segment)) == (len(built), number)
        for _ in range(int(last) - int(first)):
            built.append(add(built[-1], WAYS[way]))
        assert int(last) == len(built)
        if " cubelet " in landmark:
            side, other = landmark.split(" cubelet ")
            assert add(built[int(other) - 1], BESIDE[side]) == built[-1]
        else:
            assert built[-1] in cells_at(landmark, puzzle.shape)
    assert tuple(built) == result.cells
    assert fault(puzzle, built) is None
    assert ("closes the loop" in words_of(result)) == puzzle.loop


@each_result
def test_the_flat_chain_has_the_joints_of_the_folding(result):
    lines = lines_of(result)
    end = next(row for row, line in enumerate(lines) if line.startswith("Lay the"))
    start = next(row for row, line in enumerate(lines) if line.startswith("The chain laid"))
    drawing = [line.ljust(81) for line in lines[lines.index("", start) : end]]
    joints = {}
    for row, line in enumerate(drawing):
        for found in re.finditer(r"\d+", line):
            across = (line[found.start() - 1] + line[found.end()]).count("-")
            down = sum(drawing[row + step][found.end() - 1] == "|" for step in (-1, 1))
            joints[int(found[0])] = {(2, 0): "S", (0, 2): "S", (1, 1): "T"}.get((across, down), "E")
    assert "".join(joints[k + 1] for k in range(len(joints))) == f"E{joints_of(result.cells)}E"
    assert any(re.match(r"  first end > +1-", line) for line in drawing)


@each_result
def test_the_layers_put_each_number_in_its_cell(result):
    shape, read = result.puzzle.shape, {}
    for titles, *rows in layer_blocks(Still("", result.cells)):
        found = list(re.finditer(r"layer (\d+)(?: \(\w+\))?(?:, columns (\d+))?", titles))
        for title, after in zip(found, [*(one.start() for one in found[1:]), None], strict=True):
            for y, row in enumerate(reversed(rows)):
                for x, number in enumerate(row[title.start() : after].split(), int(title[2] or 1)):
                    read[number] = add(shape.corner, (x - 1, y, int(title[1]) - 1))
    read.pop(".", None)
    assert read == {str(k): cell for k, cell in enumerate(result.cells, 1)}


@each_result
def test_it_is_ascii_in_80_columns(result):
    for line in lines_of(result):
        assert line.isascii() and line.isprintable() and len(line) <= 80


def test_the_layers_of_the_classic_cube_are_side_by_side():
    assert next(layer_blocks(Still("", classic().cells))) == [
        "  layer 1 (bottom)    layer 2             layer 3 (top)",
        "   7  6  5             8 11 12             9 10 27",
        "  20 21  4            19 22 13            18 23 26",
        "   1  2  3            16 15 14            17 24 25",
    ]


def test_slots_and_the_cut_in_a_loop_are_explained():
    square = ((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0))
    text = words_of(
        replace(folded(square), puzzle=SnakePuzzle("TTT?", Shape.of(square), loop=True))
    )
    assert "cut between cubelet 4 (a slot) and cubelet 1 (a turn)" in text
    assert "each slot set as this folding needs it" in text


def test_the_text_reports_import_no_heavy_library():
    script = (
        "import sys, cubeworks.reports.snake.text, cubeworks.reports.rolling.text;"
        "print([name for name in ('numpy', 'matplotlib', 'jinja2') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
