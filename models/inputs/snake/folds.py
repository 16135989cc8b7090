"""Foldings as people write them."""

from itertools import pairwise

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.inputs import answers, limits, values
from cubeworks.models.snake import shape
from cubeworks.models.snake.check import set_down
from cubeworks.models.snake.puzzle import TURN, SnakePuzzle
from cubeworks.models.snake.shape import Cell

_FOLD_LETTERS = dict(zip("RLFBUD", shape.DIRECTIONS, strict=True))


def read_foldings(text: str, puzzle: SnakePuzzle) -> list[list[Cell]]:
    if answers.is_json(text):
        found = [
            folding
            for record in answers.records_in(text, puzzle.name, "cells")
            for folding in [record["cells"], *values.items(record.get("foldings", []))]
        ]
    elif rows := answers.rows_in(text, puzzle.name, "cubelet"):
        runs = answers.runs_of(rows, "cubelet")
        found = [[[row.get(axis, "") for axis in "xyz"] for row in run] for run in runs]
    else:
        return [read_fold(text, puzzle)]
    foldings = (tuple(map(values.cell_in_space, values.items(folding))) for folding in found)
    return [list(folding) for folding in dict.fromkeys(foldings)]


def read_fold(text: str, puzzle: SnakePuzzle) -> list[Cell]:
    """A letter of UDLRFB or a vector for each move or each segment, or the cubelets' cells."""
    text, size = answers.tidy(text), len(puzzle.joints)
    if numbers := answers.numbers_in(text):
        if len(numbers) % 3:
            raise InputError(f"{len(numbers)} numbers can't be cells of three numbers each")
        moves = [values.cell_in_space(numbers[i : i + 3]) for i in range(0, len(numbers), 3)]
        if not set(moves) <= set(shape.DIRECTIONS):
            return moves
    else:
        groups = answers.groups_in(text, "".join(_FOLD_LETTERS))
        if not groups or sum(len(letters) * times for letters, times in groups) > limits.CUBELETS:
            raise InputError(f"a fold has from 1 to {limits.CUBELETS:,} moves")
        moves = [_FOLD_LETTERS[letter] for letters, times in groups for letter in letters * times]
    runs = puzzle.joints[1:-1].split(TURN)
    if len(moves) == len(runs) and all(a != b for a, b in pairwise(moves)):
        moves = [move for move, run in zip(moves, runs, strict=True) for _ in range(len(run) + 1)]
    if puzzle.loop and len(moves) == size:
        if any(map(sum, zip(*moves, strict=True))):
            raise Illegal("the moves don't bring the loop back to its first cubelet")
        moves.pop()
    return set_down(puzzle, moves)
