"""Foldings as people write them, and as we print them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.inputs import answers, values
from cubeworks.models.inputs.snake import layouts
from cubeworks.models.inputs.snake.layers import read_layers, read_printed_layers
from cubeworks.models.inputs.snake.moves import (
    as_cells,
    counted_in_cubelets,
    moves_of_vectors,
    read_moves,
)
from cubeworks.models.snake.check import fault, fault_in_part, moved_in, set_down
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, Folding, SnakePuzzle
from cubeworks.models.snake.shape import DIRECTIONS, Cell, add, subtract

Judge = Callable[[SnakePuzzle, Folding], str | None]


def read_foldings(text: str, puzzle: SnakePuzzle, broken: Judge = fault) -> list[Folding]:
    """From our own output, or from cells, layers or moves. Each has a cell for every cubelet, since
    an answer of another length was not understood."""
    if records := answers.records_in(text, puzzle.name, "cells", "cubelet"):
        foldings = _foldings_in_records(records)
    elif not (foldings := read_printed_layers(text, puzzle)):
        return _read_typed(text, puzzle, broken)
    return _in_shape(foldings, puzzle)


def _in_shape(foldings: list[Folding], puzzle: SnakePuzzle) -> list[Folding]:
    """Foldings that were given by their cells, each moved into the shape if it lies elsewhere."""
    for folding in foldings:
        if len(folding) != len(puzzle.joints):
            raise _wrong_cell_count(len(folding), puzzle)
    return [moved_in(puzzle, folding) for folding in dict.fromkeys(foldings)]


def _foldings_in_records(records: list[dict[str, Any]]) -> list[Folding]:
    if "cubelet" in records[0]:
        runs = answers.runs_of(records, "cubelet")
        records = [{"cells": [[row.get(a, "") for a in "xyz"] for row in run]} for run in runs]
    listed = (f for r in records for f in [r.get("cells"), *values.items(r.get("foldings", []))])
    return [tuple(map(values.cell_in_space, values.items(folding))) for folding in listed]


def _read_typed(text: str, puzzle: SnakePuzzle, broken: Judge) -> list[Folding]:
    """The text as it stands. Failing that, it may have a heading, numbers or code round its
    entries, as a chain may, or it may have a folding on each line, as `--raw` prints."""
    try:
        return _read_entries(text, puzzle, broken)
    except InputError:
        with suppress(InputError):
            return _read_entries(layouts.bare_entries(text), puzzle, broken)
        lines = text.rpartition("segment:\n")[2].strip().split("\n")
        with suppress(InputError):
            return [folding for line in lines for folding in _read_entries(line, puzzle, broken)]
        raise


def _read_entries(text: str, puzzle: SnakePuzzle, broken: Judge) -> list[Folding]:
    tidy = answers.tidy(text)
    rows = layouts.rows_of_numbers(tidy)
    flat = {len(row) for row in rows} == {2} and 1 in puzzle.shape.size
    if layered := read_layers(text, puzzle):
        return _in_shape([layered], puzzle)
    if not (cells := as_cells(answers.cells_in(tidy, 2 if flat else 3))):
        return [_lay(puzzle, read_moves(text), broken)]
    # A few cells of a rod may lie along an axis too, but then each is next to the one before.
    if (moves := moves_of_vectors(cells)) and (values.gaps(cells) or cells[-1] in DIRECTIONS):
        return [_lay(puzzle, moves, broken)]
    return _in_shape(_read_cells(cells, puzzle), puzzle)


def _read_cells(cells: list[Cell], puzzle: SnakePuzzle) -> list[Folding]:
    """From the cell of each cubelet, of one folding or several, or from the ends of each run."""
    size = len(puzzle.joints)
    meant = [cells]
    if puzzle.loop:
        meant.append([*cells, cells[0]])
    elif len(cells) == puzzle.chain.count(TURN) + 1 and values.gaps(cells):
        meant.append([(0, 0, 0), *cells])  # the far end of each run, from the origin
    for ends in meant:
        filled = _fill_runs(ends)
        if puzzle.loop and filled and filled[size:] == filled[:1]:
            filled.pop()
        if len(filled) == size:
            return [tuple(filled)]
    if puzzle.loop and cells[size:] == cells[:1]:
        cells = cells[:-1]
    if len(cells) % size:
        answers.refuse_jumps(filled := _fill_runs(cells) or cells)
        raise _wrong_cell_count(len(filled), puzzle)
    foldings = [tuple(cells[at : at + size]) for at in range(0, len(cells), size)]
    answers.refuse_jumps(*foldings)
    return foldings


def _fill_runs(ends: Sequence[Cell]) -> list[Cell]:
    """Every cell of the straight runs between these, or none if a run isn't along an axis. A corner
    may be listed twice, as the end of one run and the start of the next."""
    moves = moves_of_vectors([subtract(b, a) for a, b in pairwise(ends) if a != b])
    return list(accumulate(moves, add, initial=ends[0])) if moves else []


def _wrong_cell_count(count: int, puzzle: SnakePuzzle) -> InputError:
    return InputError(f"the answer has {count} cubelets, but the chain has {len(puzzle.joints)}")


def _lay(puzzle: SnakePuzzle, written: list[Cell], broken: Judge) -> Folding:
    """Moves don't say how the folding lies, so it is given the way that obeys, if there is one."""
    moves = _single_moves(puzzle, written)
    if len(moves) == len(puzzle.joints):
        if any(map(sum, zip(*moves, strict=True))):
            raise Illegal("the moves don't bring the loop back to its first cubelet")
        moves = moves[:-1]
    cells = tuple(set_down(puzzle, moves))
    if fault(puzzle, cells) or not broken(puzzle, cells):
        return cells
    return next((way for way in puzzle.shape.settings(cells) if not broken(puzzle, way)), cells)


def _single_moves(puzzle: SnakePuzzle, written: list[Cell]) -> list[Cell]:
    """A move for each link, from one for each segment, each link, or each cubelet of each segment.
    The link that closes a loop may be left out."""
    inner = puzzle.joints[1:-1]
    spans = (puzzle.joints[1:], inner) if puzzle.loop else (inner,)
    for joints in spans:
        runs = joints.split(TURN)
        if len(runs) == len(written) and _all_turns(written) and SLOT not in joints:
            return [
                way for way, run in zip(written, runs, strict=True) for _ in range(len(run) + 1)
            ]
    for moves in (written, counted_in_cubelets(written)):
        if any(len(moves) == len(joints) + 1 for joints in spans):
            return moves
    has = f"the answer has {len(written)} moves"
    if SLOT in puzzle.chain:
        raise InputError(f"{has}, but a chain with slots needs all {len(inner) + 1} of its own")
    segments = inner.count(TURN) + 1
    raise InputError(f"{has}, but the chain has {len(inner) + 1}, in {segments} segments")


def partly_folded(puzzle: SnakePuzzle, text: str) -> SnakePuzzle:
    """With the moves already made: a direction for each move, or for each segment."""
    with values.within("folded"):
        moves = read_moves(text) if text.strip() else []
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
