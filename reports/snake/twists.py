"""A plan of twists as steps in words, for the terminal and the page alike.

Cubelet 1 is held as it will be in the finished shape, so directions agree with the layers.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell
from cubeworks.models.snake.twists.linkage import Linkage, Pose, Twist, poses, segments_of, turned
from cubeworks.reports.snake.steps import DONE, WAYS, Instruction, place

BALLS = "Cubelets are taken as balls, since the cord's give lets their corners pass."


class Guide(NamedTuple):
    start: str
    """How the toy must lie before the first step that isn't done."""
    steps: list[Instruction]


def guide(puzzle: SnakePuzzle, cells: Folding, twists: Sequence[Twist]) -> Guide:
    linkage, folded = Linkage.of(cells)
    frame, swings = segments_of(cells)[0][:2], linkage.swings(twists)
    ends = list(accumulate(linkage.runs, initial=0))
    passed = poses(linkage.flat, swings)
    pointing = (f"{_span(*ends[k : k + 2])} points {WAYS[way]}" for k, way in enumerate(frame))
    steps = [Instruction(0, ends[len(frame)], 0, f"hold it so that {' and '.join(pointing)}")]
    for pose, (hinge, quarters) in zip(passed, swings, strict=False):
        axis, way = linkage.ways(pose, frame)[hinge + 1 : hinge + 3]
        first, last = ends[hinge + 2 : hinge + 4]
        passing = (turned(way, axis, turn) for turn in dict.fromkeys([_sign(quarters), quarters]))
        words = (
            f"hold {_span(0, first - 1)}, give {_span(first, ends[-1])} "
            f"a {'quarter' if abs(quarters) == 1 else 'half'} turn: "
            f"{_span(first, last)} points {', then '.join(WAYS[way] for way in passing)}"
        )
        steps.append(Instruction(first, last, quarters, words))
    if puzzle.placed < 2:
        return Guide(
            "Lay the chain flat as a staircase. Once you have picked it up, keep cubelet 1 still: "
            f"it will be {place(puzzle.shape, cells[0])}.",
            steps,
        )
    wanted = linkage.hinges_within(puzzle.placed)
    kept = next(k for k in range(wanted, -1, -1) if linkage.begun(folded, k) in passed)
    done = passed.index(halfway := linkage.begun(folded, kept)) + 1
    start = f"Cubelets 1-{puzzle.placed} are folded already"
    if kept < wanted:
        start += f", but to go on, undo them as far as cubelet {ends[kept + 2] + 1}"
    start += (
        f". Now {steps[0].words}, and keep cubelet 1 still.{_rest(linkage, halfway, kept, frame)}"
    )
    return Guide(start, [step._replace(mark=DONE) for step in steps[:done]] + steps[done:])


def _rest(linkage: Linkage, halfway: Pose, kept: int, frame: Sequence[Cell]) -> str:
    if kept == len(halfway):
        return ""
    first, second = linkage.ways(halfway, frame)[kept : kept + 2]
    return (
        f" From cubelet {linkage.corners[kept] + 1} on, make the rest a staircase, "
        f"with segments that point {WAYS[first]} and {WAYS[second]} by turns."
    )


def _span(first: int, last: int) -> str:
    return f"{first + 1}-{last + 1}"


def _sign(quarters: int) -> int:
    return 1 if quarters > 0 else -1
