"""A folding as steps in words: its twists or, without a plan, where each segment ends up.

Cubelet 1 is held as it will be in the finished shape, and the reader sits at the front: +x is to
their right, +y away from them and +z up.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape, subtract
from cubeworks.models.snake.twists.linkage import (
    LONGEST,
    Linkage,
    Twist,
    plannable,
    segments_of,
    turned,
)
from cubeworks.models.snake.twists.swivels import swivels


class Way(NamedTuple):
    pointing: str
    passing: str
    beside: str


WAYS: dict[Cell, Way] = {
    (0, 0, 1): Way("up", "over the top", "on top of"),
    (0, 0, -1): Way("down", "underneath", "under"),
    (1, 0, 0): Way("to the right", "on the right", "right of"),
    (-1, 0, 0): Way("to the left", "on the left", "left of"),
    (0, 1, 0): Way("away from you", "behind", "behind"),
    (0, -1, 0): Way("towards you", "in front", "in front of"),
}
"""With the landmarks that are easiest to see first."""
DONE, BLOCKED, LONG_WAY = "done", "blocked", "long way round"
_WALLS = ((2, "bottom", "top"), (1, "front", "back"), (0, "left", "right"))


class Step(NamedTuple):
    """It points the segment from cubelet `first` to cubelet `last`, counted from 0."""

    first: int
    last: int
    quarters: int
    """Its right-handed quarter turns about the segment before. The first step lifts the chain."""
    words: str
    mark: str = ""
    landmark: int | None = None
    """A cubelet before the segment that the words name. In a plan, it is the one to hold."""

    @property
    def marked(self) -> str:
        return f"{self.words} [{self.mark}]" if self.mark else self.words


def by_twists(
    puzzle: SnakePuzzle, cells: Folding, twists: Sequence[Twist]
) -> tuple[str, list[Step]]:
    """How the toy must lie before the first step that isn't done, and the steps."""
    linkage, folded = Linkage.of(cells)
    frame, swings = segments_of(cells)[0][:2], linkage.swings(twists)
    ends, passed = list(accumulate(linkage.runs, initial=0)), linkage.poses(swings)
    steps = [Step(0, ends[len(frame)], 0, f"hold it so that {_pointing(cells)}")]
    for pose, (hinge, quarters) in zip(passed, swings, strict=False):
        axis, way = linkage.ways(pose, frame)[hinge + 1 : hinge + 3]
        (first, last), half = ends[hinge + 2 : hinge + 4], abs(quarters) == 2
        words = (
            f"hold {first}, give {_span(first, ends[-1])} a {'half' if half else 'quarter'} turn "
            f"until {_span(first, last)} points {WAYS[turned(way, axis, quarters)].pointing}"
        )
        words += f", passing {WAYS[turned(way, axis, quarters // 2)].passing}" if half else ""
        steps.append(Step(first, last, quarters, words, landmark=first - 1))
    if puzzle.placed < 2:
        return f"Lay the chain flat as a staircase. {keep_still(puzzle, cells)}", steps
    wanted = linkage.hinges_within(puzzle.placed)
    kept = next(k for k in range(wanted, -1, -1) if linkage.begun(folded, k) in passed)
    done = passed.index(halfway := linkage.begun(folded, kept)) + 1
    undo = f", but to go on, undo those after cubelet {ends[kept + 2] + 1}" if kept < wanted else ""
    start = _from_folded(puzzle, cells, undo)
    if kept < len(halfway):
        ways = (WAYS[way].pointing for way in linkage.ways(halfway, frame)[kept : kept + 2])
        start += f" From cubelet {linkage.corners[kept] + 1} on, make the rest a staircase, "
        start += f"with segments that point {' and '.join(ways)} by turns."
    return start, [step._replace(mark=DONE) for step in steps[:done]] + steps[done:]


def by_segments(puzzle: SnakePuzzle, cells: Folding) -> tuple[str, list[Step]]:
    """Likewise, in chain order. A loop's closing link is not one of the steps."""
    cubelet_at = {cell: cubelet for cubelet, cell in enumerate(cells)}
    tested = plannable(puzzle) and len(cells) <= LONGEST
    turns = [(0, False), (0, False), *swivels(*Linkage.of(cells), tested)]
    steps, first = [], 0
    for way, moves, (quarters, blocked) in zip(*segments_of(cells), turns, strict=False):
        last = first + moves
        beside = ((cubelet_at.get(subtract(cells[last], at), last), WAYS[at].beside) for at in WAYS)
        below = 1 if puzzle.loop and last == len(cells) - 1 else last - 1
        other, side = next((pair for pair in beside if pair[0] < below), (None, ""))
        end = place(puzzle.shape, cells[last]) if other is None else f"{side} cubelet {other + 1}"
        done = len(puzzle.in_place.intersection(range(first, last + 1))) > 1
        mark = DONE if done else BLOCKED if blocked else LONG_WAY if abs(quarters) == 3 else ""
        words = f"point {_span(first, last)} {WAYS[way].pointing}, ending {end}"
        steps.append(Step(first, last, quarters, words, mark, other))
        first = last
    if puzzle.placed < 2:
        return f"Lay the chain flat. {keep_still(puzzle, cells)}", steps
    return _from_folded(puzzle, cells), steps


def keep_still(puzzle: SnakePuzzle, cells: Folding) -> str:
    where = place(puzzle.shape, cells[0])
    return f"Once you have picked it up, keep cubelet 1 still: it will be {where}."


def _from_folded(puzzle: SnakePuzzle, cells: Folding, undo: str = "") -> str:
    return (
        f"Cubelets 1-{puzzle.placed} are folded already{undo}. "
        f"Now hold it so that {_pointing(cells)}, and keep cubelet 1 still."
    )


def _pointing(cells: Folding) -> str:
    ways, runs = segments_of(cells)
    ends = list(accumulate(runs[:2], initial=0))
    first = enumerate(ways[:2])
    return " and ".join(f"{_span(*ends[k : k + 2])} points {WAYS[w].pointing}" for k, w in first)


def _span(first: int, last: int) -> str:
    return f"{first + 1}-{last + 1}"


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


def laid_flat(runs: Sequence[int], staircase: bool) -> Iterator[Cell]:
    """The chain on a table, as a staircase or else in a narrow band from left to right.

    Every other segment runs to the right, so the ones between have a column each and can't collide.
    """
    x = y = 0
    yield (x, y, 0)
    for number, moves in enumerate(runs):
        dx, dy = (1, 0) if number % 2 == 0 else (0, 1 if staircase or y <= 0 else -1)
        for _ in range(moves):
            yield (x := x + dx, y := y + dy, 0)
