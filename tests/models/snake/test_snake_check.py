"""The checker names the first rule that a folding breaks."""

import pytest

from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from support.snakes import placements, random_snake

SLAB = Shape.box(3, 2, 1)
U = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0), (1, 1, 0), (0, 1, 0)]
W = [(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0)]


@pytest.mark.parametrize(
    ("puzzle", "cells", "words"),
    [
        (SnakePuzzle("STTS", SLAB), U[:5], "has 5 cubelets"),
        (SnakePuzzle("STTS", SLAB), W, "turns at cubelet 2"),
        (SnakePuzzle("TTTT", SLAB), U, "straight through cubelet 2"),
        (SnakePuzzle("????", SLAB), [*U[:5], U[1]], "cubelet 6 runs into cubelet 2"),
        (SnakePuzzle("????", SLAB), [*U[:5], (1, 2, 0)], "outside the 3x2x1 box"),
        (SnakePuzzle("????", SLAB), [*U[:4], U[5], U[4]], "cubelet 5 at (0, 1, 0) is not next to"),
        (SnakePuzzle("STTS", SLAB, pins=((1, U[4]),)), U, "pinned to (1, 1, 0)"),
        (SnakePuzzle("??????", SLAB, loop=True), W, "cubelet 1 at (0, 0, 0) is not next to"),
        (SnakePuzzle("SSTTST", SLAB, loop=True), U, "turns at cubelet 1"),
        (SnakePuzzle("TSTTSS", SLAB, loop=True), U, "turns at cubelet 6"),
    ],
)
def test_faults(puzzle, cells, words):
    assert words in fault(puzzle, cells)


@pytest.mark.parametrize("seed", range(40))
def test_it_accepts_just_what_brute_force_does(seed):
    puzzle = random_snake(seed, [(2, 2, 2), (1, 3, 4), (2, 2, 3)])
    every_path = placements(SnakePuzzle("?" * (len(puzzle.shape) - 2), puzzle.shape))
    assert {cells for cells in every_path if not fault(puzzle, cells)} == set(placements(puzzle))
