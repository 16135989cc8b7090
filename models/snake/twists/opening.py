"""Opens a folding by a best-first search over poses, or proves that it is locked.

Twists can be undone, so a folding is locked if the poses within its reach run out. A loose end
makes them far too many. But cutting cubelets away frees every twist that was free before, so it is
enough that the poses of one stretch of the chain run out.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from cubeworks.models.snake.shape import Cell
from cubeworks.models.snake.twists.linkage import Linkage, Pose, Swing

# A pose's score adds up its bent hinges, the twists wasted on the way, and the cubelets that touch.
BENT = (0, 10, 12, 10)
WASTED, TOUCHING = 10, 3
KINDS: tuple[tuple[int, int, dict[int, tuple[int, ...]]], ...] = (
    (-10, 0, {1: (-1,), 2: (2, -2), 3: (1,)}),
    (-2, 0, {2: (1, -1)}),
    (2, WASTED, {1: (1,), 3: (-1,)}),
    (10, WASTED, {0: (1, -1)}),
)
"""From the best kind of swing to the worst: what it adds to a score as a bend and as waste, and its
quarter turns for each angle between a hinge and its goal."""
GLANCE = 60
"""The poses, beyond one for each hinge, within which an easy chain opens."""


class Locked(Exception):
    """The goal is proved to be out of reach."""


class _Choice(NamedTuple):
    score: int
    waste: int
    pose: Pose
    swing: Swing


class Reached(NamedTuple):
    pose: Pose
    swings: list[Swing]
    exhausted: bool
    """Whether every pose within reach was seen, and the goal wasn't one of them."""


def swings_between(linkage: Linkage, pose: Pose, goal: Pose, rounds: int) -> list[Swing] | None:
    """Free swings to the goal, or `None` if a glance and these rounds can't tell. Raises `Locked`.

    A round finds the knot, tries to prove it locked, eases it, and goes on with the whole chain.
    """
    reached = _explore(linkage, pose, goal, GLANCE)
    swings = reached.swings
    for most in (GLANCE * 2**doubling for doubling in range(1, rounds + 1)):
        if reached.exhausted or reached.pose == goal:
            break
        knot = _knot(linkage, reached.pose, goal)
        if _explore_alone(linkage, reached.pose, goal, knot, most).exhausted:
            raise Locked
        eased = _explore(linkage, reached.pose, goal, most, knot)
        reached = _explore(linkage, eased.pose, goal, most)
        swings += eased.swings + reached.swings
    if reached.exhausted:
        raise Locked
    return swings if reached.pose == goal else None


def _knot(linkage: Linkage, pose: Pose, goal: Pose) -> range:
    """A short stretch of hinges that doesn't open at a glance."""

    def opens(first: int, stop: int) -> bool:
        reached = _explore_alone(linkage, pose, goal, range(first, stop), GLANCE)
        return reached.pose == goal[first:stop]

    end = len(pose)
    first = bisect_left(range(1, end), True, key=lambda first: opens(first, end))
    stop = bisect_left(range(end), True, lo=first, key=lambda stop: not opens(first, stop))
    return range(first, stop)


def _explore_alone(linkage: Linkage, pose: Pose, goal: Pose, hinges: range, most: int) -> Reached:
    """With the rest of the chain cut away."""
    first, stop = hinges.start, hinges.stop
    stretch = Linkage(linkage.runs[first : stop + 2], linkage.spend)
    return _explore(stretch, pose[first:stop], goal[first:stop], most)


def _explore(
    linkage: Linkage, start: Pose, goal: Pose, most: int, only: range | None = None
) -> Reached:
    """The goal, or else the best pose seen. A swing is tested only once it is the best left."""
    hinges = range(len(start)) if only is None else only
    came_by: dict[Pose, Swing | None] = {}
    queue: list[tuple[int, int, _Choice, Iterator[_Choice]]] = []

    def offer(age: int, choices: Iterator[_Choice]) -> None:
        if choice := next(choices, None):
            heappush(queue, (choice.score, age, choice, choices))

    def visit(pose: Pose, swing: Swing | None, waste: int) -> tuple[int, Pose]:
        came_by[pose] = swing
        angles = bytes((angle - aim) % 4 for angle, aim in zip(pose, goal, strict=True))
        score = sum(BENT[angle] for angle in angles) + TOUCHING * _touching(linkage.cells(pose))
        offer(-len(came_by), _choices(pose, angles, hinges, score, waste))
        return score, pose

    best = visit(start, None, 0)
    while queue and goal not in came_by and len(came_by) < most + len(start):
        _, age, (_, waste, pose, swing), others = heappop(queue)
        offer(age, others)
        if (after := swing.after(pose)) not in came_by and linkage.free(pose, swing):
            best = min(best, visit(after, swing, waste))
    end = goal if goal in came_by else best[1]
    return Reached(end, _way_to(end, came_by), exhausted=not queue and end != goal)


def _choices(pose: Pose, angles: bytes, hinges: range, score: int, waste: int) -> Iterator[_Choice]:
    """The best first. Opening from the far end gives a way of folding that follows the chain."""
    for bend, wasted, turns in KINDS:
        spent = waste + wasted
        for hinge in reversed(hinges):
            for quarters in turns.get(angles[hinge], ()):
                yield _Choice(score + bend + spent, spent, pose, Swing(hinge, quarters))


def _touching(cells: Sequence[Cell]) -> int:
    taken = set(cells)
    return sum(
        ((x + 1, y, z) in taken) + ((x, y + 1, z) in taken) + ((x, y, z + 1) in taken)
        for x, y, z in cells
    )


def _way_to(pose: Pose, came_by: dict[Pose, Swing | None]) -> list[Swing]:
    swings = []
    while swing := came_by[pose]:
        swings.append(swing)
        pose = swing.undone.after(pose)
    return swings[::-1]
