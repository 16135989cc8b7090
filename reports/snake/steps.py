"""A folding as steps in words, for the terminal and the page alike.

The reader sits at the front of the shape: +x is to their right, +y away from them and +z up.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from cubeworks.models.snake.puzzle import TURN, Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape, subtract
from cubeworks.models.snake.twists.linkage import Linkage, plannable, segments_of
from cubeworks.models.snake.twists.swivels import Swivel, swivels

WAYS: dict[Cell, str] = {
    (1, 0, 0): "to the right",
    (-1, 0, 0): "to the left",
    (0, 1, 0): "away from you",
    (0, -1, 0): "towards you",
    (0, 0, 1): "up",
    (0, 0, -1): "down",
}

BESIDE: dict[Cell, str] = {
    (0, 0, 1): "on top of",
    (0, 0, -1): "under",
    (1, 0, 0): "right of",
    (-1, 0, 0): "left of",
    (0, 1, 0): "behind",
    (0, -1, 0): "in front of",
}
"""Where a cell is from its neighbour, with the landmarks that are easiest to see first."""

_WALLS = ((2, "bottom", "top"), (1, "front", "back"), (0, "left", "right"))


MOST_TESTED = 512
"""The cubelets in the longest chain whose steps are tested for jams, which takes their square."""


class Instruction(NamedTuple):
    """A step that points the segment from cubelet `first` to cubelet `last`, counted from 0."""

    first: int
    last: int
    quarters: int
    """Its right-handed quarter turns about the segment before. The first step lifts the chain."""
    words: str
    mark: str = ""
    """`DONE`, `BLOCKED`, `LONG_WAY` or nothing."""


DONE, BLOCKED, LONG_WAY = "done", "blocked", "long way round"


def segments(puzzle: SnakePuzzle, cells: Folding) -> list[Instruction]:
    """The steps that build the folding in chain order. A loop's closing link is not one of them."""
    cubelet_at = {cell: cubelet for cubelet, cell in enumerate(cells)}
    tested = plannable(puzzle) and len(cells) <= MOST_TESTED
    turns = [Swivel(0, False), Swivel(0, False), *swivels(*Linkage.of(cells), tested)]
    found: list[Instruction] = []
    first = 0
    for direction, moves, (quarters, blocked) in zip(*segments_of(cells), turns, strict=False):
        last = first + moves
        if puzzle.loop and last == len(cells) - 1:
            landmark = f"{BESIDE[subtract(cells[last], cells[0])]} cubelet 1"
        else:
            landmark = _neighbour(cells[last], cubelet_at) or place(puzzle.shape, cells[last])
        words = f"segment {len(found) + 1}: {moves} {WAYS[direction]}, ending {landmark}"
        done = len(puzzle.in_place.intersection(range(first, last + 1))) > 1
        mark = DONE if done else BLOCKED if blocked else LONG_WAY if abs(quarters) == 3 else ""
        found.append(Instruction(first, last, quarters, words, mark))
        first = last
    return found


def _neighbour(cell: Cell, cubelet_at: Mapping[Cell, int]) -> str | None:
    """Names a cubelet that is already in place and touches the cell, the cord's own aside."""
    before = cubelet_at[cell] - 1
    for offset, words in BESIDE.items():
        other = cubelet_at.get(subtract(cell, offset), before)
        if other < before:
            return f"{words} cubelet {other + 1}"
    return None


def place(shape: Shape, cell: Cell) -> str:
    """Where a cell is in the finished shape."""
    at = subtract(cell, shape.corner)
    axes = [wall for wall in _WALLS if shape.size[wall[0]] > 1]
    walls = [
        high if at[axis] else low
        for axis, low, high in axes
        if at[axis] in (0, shape.size[axis] - 1)
    ]
    if shape.is_box and len(walls) >= 2:
        feature = "in the {} corner" if len(walls) == len(axes) else "on the {} edge"
        return feature.format(" ".join(walls))
    return f"in layer {at[2] + 1}, row {at[1] + 1}, column {at[0] + 1}"


def holding(puzzle: SnakePuzzle, cells: Folding) -> str:
    """The one way of holding the toy that all the steps assume."""
    return (
        f"Hold cubelet 1 still: it will be {place(puzzle.shape, cells[0])}. "
        "Swivel each segment in turn to point as it says, and never turn the folded part. "
        "Directions are as you see them; the front is the side nearest you."
    )


def flat_runs(puzzle: SnakePuzzle, cells: Folding | None) -> list[int]:
    """The moves in each segment. Slots are set as in the folding, or straight without one."""
    if cells is not None:
        return segments_of(cells)[1]
    last = len(puzzle.joints) - 1
    turns = [cubelet for cubelet in range(1, last) if puzzle.joints[cubelet] == TURN]
    return [b - a for a, b in pairwise([0, *turns, last]) if b > a]


def flat_chain(puzzle: SnakePuzzle, cells: Folding | None) -> list[tuple[int, int]]:
    """The (x, y) of each cubelet with the chain on a table, in a narrow band from left to right.

    Every other segment runs to the right, so the ones between have a column each and can't collide.
    """
    spots = [(0, 0)]
    for number, moves in enumerate(flat_runs(puzzle, cells)):
        x, y = spots[-1]
        dx, dy = (1, 0) if number % 2 == 0 else (0, -1 if y >= 0 else 1)
        spots += [(x + dx * move, y + dy * move) for move in range(1, moves + 1)]
    return spots
