"""Foldings as people write them."""

from dataclasses import replace
from itertools import accumulate, pairwise

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.inputs import answers, limits, values
from cubeworks.models.snake import shape
from cubeworks.models.snake.check import set_down
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.shape import Cell

_FOLD_LETTERS = dict(zip(shape.LETTERS, shape.DIRECTIONS, strict=True))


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
        moves = _moves_in(text)
    runs = puzzle.joints[1:-1].split(TURN)
    if len(moves) == len(runs) and all(a != b for a, b in pairwise(moves)):
        moves = [move for move, run in zip(moves, runs, strict=True) for _ in range(len(run) + 1)]
    if puzzle.loop and len(moves) == size:
        if any(map(sum, zip(*moves, strict=True))):
            raise Illegal("the moves don't bring the loop back to its first cubelet")
        moves.pop()
    return set_down(puzzle, moves)


def _moves_in(text: str) -> list[Cell]:
    groups = answers.groups_in(text, "".join(_FOLD_LETTERS))
    if not groups or sum(len(letters) * times for letters, times in groups) > limits.CUBELETS:
        raise InputError(f"a fold has from 1 to {limits.CUBELETS:,} moves")
    return [_FOLD_LETTERS[letter] for letters, times in groups for letter in letters * times]


def partly_folded(puzzle: SnakePuzzle, text: str) -> SnakePuzzle:
    """With the moves already made: a letter of UDLRFB for each move, or for each segment."""
    try:
        moves = _moves_in(answers.tidy(text)) if text.strip() else []
        if all(a != b for a, b in pairwise(moves)):
            moves = _by_segments(puzzle, moves)
        _check_made(puzzle, moves)
    except InputError as error:
        raise InputError(f"folded: {error}") from None
    return replace(puzzle, folded=tuple(moves))


def _by_segments(puzzle: SnakePuzzle, ways: list[Cell]) -> list[Cell]:
    """Letters that fit as single moves mean the same as segments, but for the last one's length."""
    moves: list[Cell] = []
    last = len(puzzle.joints) - 1
    for number, way in enumerate(ways, 1):
        if len(moves) == last:
            raise InputError(f"it has {len(ways)} segments, but the chain has only {number - 1}")
        if puzzle.joints[len(moves)] == SLOT and len(moves) > number - 1:
            raise InputError("the chain has slots, so write a letter for each move")
        moves.append(way)
        while len(moves) < last and puzzle.joints[len(moves)] == STRAIGHT:
            moves.append(way)
    return moves


def _check_made(puzzle: SnakePuzzle, moves: list[Cell]) -> None:
    if len(moves) >= len(puzzle.joints):
        raise InputError(f"it has {len(moves)} moves, and the most is {len(puzzle.joints) - 1}")
    for cubelet, (a, b) in enumerate(pairwise(moves), 1):
        if puzzle.joints[cubelet] == (TURN if a == b else STRAIGHT):
            does, joint = (
                ("goes straight through", "a turn") if a == b else ("turns at", "straight")
            )
            raise InputError(
                f"read as a letter for each move, it {does} cubelet {cubelet + 1}, whose joint is "
                f"{joint}; is it written from the chain's first end?"
            )
    taken: dict[Cell, int] = {}
    for cubelet, cell in enumerate(accumulate(moves, shape.add, initial=(0, 0, 0)), 1):
        if taken.setdefault(cell, cubelet) != cubelet:
            raise InputError(f"it runs cubelet {cubelet} into cubelet {taken[cell]}")
