"""Foldings as people write them."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, pairwise

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.inputs import answers, limits, values
from cubeworks.models.snake.check import fault, fault_in_part, moved_in, set_down
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, Folding, SnakePuzzle
from cubeworks.models.snake.shape import DIRECTIONS, LETTERS, Cell, add

_FOLD_LETTERS = dict(zip(LETTERS, DIRECTIONS, strict=True))
_HEADING = re.compile(r"(?is)\A.*on the last line:|(?:layer|level|z *=?) *\d+ *(?:\(\w+\))? *:?")
"""What stands above a layer, or above them all in our own output."""

Judge = Callable[[SnakePuzzle, Folding], str | None]


def read_foldings(text: str, puzzle: SnakePuzzle, broken: Judge = fault) -> list[Folding]:
    """Our own output, cells, numbered layers, or a letter or a vector for each move or segment."""
    if records := answers.records_in(text, puzzle.name, "cells", "cubelet"):
        if "cubelet" in records[0]:
            runs = answers.runs_of(records, "cubelet")
            records = [{"cells": [[row.get(a, "") for a in "xyz"] for row in run]} for run in runs]
        listed = (
            f for r in records for f in [r.get("cells"), *values.items(r.get("foldings", []))]
        )
        foldings = [tuple(map(values.cell_in_space, values.items(f))) for f in listed]
    elif layered := _layers(text, puzzle):
        foldings = [layered]
    else:
        cells = list(map(values.cell_in_space, answers.cells_in(answers.tidy(text), 3)))
        if set(cells) <= set(DIRECTIONS):
            return [_laid(puzzle, cells or _moves_in(text), broken)]
        if puzzle.loop and cells[len(puzzle.shape) :] == cells[:1]:
            cells.pop()
        step = len(cells) if len(cells) % len(puzzle.shape) else len(puzzle.shape)
        foldings = [tuple(cells[at : at + step]) for at in range(0, len(cells), step)]
        answers.refuse_jumps(*foldings)
    return [moved_in(puzzle, folding) for folding in dict.fromkeys(foldings)]


def _layers(text: str, puzzle: SnakePuzzle) -> Folding | None:
    """Each cubelet's number in its cell, in layers that stand side by side or one below another."""
    bare, headings = _HEADING.subn("", values.plain(text))
    if re.search(r"[^\d\s.,;|()\[\]{}]", bare):
        return None
    numbers = sorted(map(values.integer, re.findall(r"\d+", bare)))
    if len(numbers) != len(puzzle.shape) or numbers[-1] < len(numbers) - 1:
        return None
    if numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        raise InputError("in layers, the cubelets are numbered from 1, and each is there once")
    width, depth, _ = puzzle.shape.size
    lines = [row for line in bare.split("\n") if (row := re.findall(r"\d+|\.", line))]
    marks = [mark for line in lines for mark in line]
    ours = headings and not len(lines) % depth and not any(len(line) % width for line in lines)
    for rows in (lines, [marks[at : at + width] for at in range(0, len(marks), width)]):
        found = {
            int(mark): (x % width, depth - 1 - y % depth, (y // depth * len(rows[0]) + x) // width)
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
            if mark != "."
        }
        cells = tuple(map(found.__getitem__, numbers))
        if ours or (len(set(cells)) == len(cells) and not values.gaps(cells)):
            return cells
    raise InputError("these numbers aren't one path through layers like those that `solve` prints")


def _laid(puzzle: SnakePuzzle, moves: list[Cell], broken: Judge) -> Folding:
    """Moves don't say how the folding lies, so it is given the way that obeys, if there is one."""
    size = len(puzzle.joints)
    for joints in (puzzle.joints[1:-1], puzzle.joints[1:])[: 1 + puzzle.loop]:
        if len(runs := joints.split(TURN)) == len(moves) and _all_turns(moves):
            moves = [way for way, run in zip(moves, runs, strict=True) for _ in range(len(run) + 1)]
    if SLOT in puzzle.chain and len(moves) < size - 1:
        raise InputError(f"the chain has slots, so write a letter for each of its {size - 1} moves")
    if puzzle.loop and len(moves) == size:
        if any(map(sum, zip(*moves, strict=True))):
            raise Illegal("the moves don't bring the loop back to its first cubelet")
        moves.pop()
    cells = tuple(set_down(puzzle, moves))
    ways = [] if fault(puzzle, cells) else puzzle.shape.images(cells)
    return next((way for way in ways if not broken(puzzle, way)), cells)


def _moves_in(text: str) -> list[Cell]:
    """F is forwards, away from you. But the front is the side nearest you, and its back is far."""
    words = set(re.findall(r"FRONT|FORWARD|BACK(?!WARD)", text := values.plain(text).upper()))
    if len(words) == 3:
        raise InputError("beside both front and forward, back could be either way; use F and B")
    if "FRONT" in words:
        text = re.sub(r"BACK(?!WARD)", "F", text).replace("FRONT", "B")
    groups = answers.groups_in(answers.tidy(text), LETTERS)
    if not groups or sum(len(letters) * times for letters, times in groups) > limits.CUBELETS:
        raise InputError(f"a fold has from 1 to {limits.CUBELETS:,} moves")
    return [_FOLD_LETTERS[letter] for letters, times in groups for letter in letters * times]


def partly_folded(puzzle: SnakePuzzle, text: str) -> SnakePuzzle:
    """With the moves already made: a letter of UDLRFB for each move, or for each segment."""
    with values.within("folded"):
        moves = _moves_in(text) if text.strip() else []
        moves = _by_segments(puzzle, moves) if _all_turns(moves) else moves
        if (count := len(moves)) >= len(puzzle.joints):
            raise InputError(f"it has {count} moves, and the most is {len(puzzle.joints) - 1}")
        if problem := fault_in_part(puzzle, list(accumulate(moves, add, initial=(0, 0, 0)))):
            raise InputError(f"{problem}; is it written from the chain's first end?")
    return replace(puzzle, folded=tuple(moves))


def _all_turns(moves: list[Cell]) -> bool:
    return all(a != b for a, b in pairwise(moves))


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
