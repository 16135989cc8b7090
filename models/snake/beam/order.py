"""The order in which the beam lays a chain's segments.

Think of every chain as a ring, with a gap between the ends if it is open. The laid segments are
one arc of the ring, which grows at either side. Growing across the gap drops the other end of the
chain on any free cell. So the beam can start anywhere, and finish anywhere.

The last cells are the hardest to fill, and turns fill them far more easily than straight joints.
An order is therefore drawn backwards, from a finish rich in turns.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.snake.puzzle import STRAIGHT, SnakePuzzle

UP, DOWN = 0, 1
"""The two sides of the arc: towards higher numbers of cubelet, and towards lower."""


@dataclass(frozen=True)
class Lay:
    """One segment, in the direction in which it is laid."""

    side: int
    cubelets: tuple[int, ...]


Lays = tuple[Lay, ...]
"""An order."""


def segments(puzzle: SnakePuzzle) -> list[tuple[int, ...]]:
    """The cubelets of each segment. A slot ends a segment, as a turn does."""
    size = len(puzzle.joints)
    bends = [cubelet for cubelet, joint in enumerate(puzzle.joints) if joint != STRAIGHT]
    if puzzle.loop and bends:
        bends.append(bends[0] + size)
    return [tuple(k % size for k in range(a, b + 1)) for a, b in pairwise(bends)]


def draw(puzzle: SnakePuzzle, rng: np.random.Generator) -> Lays:
    """A random order that tends to leave the turns for last. Its own settings are random too."""
    parts = segments(puzzle)
    links = np.array([len(part) - 1 for part in parts])
    stiffness = (links - 1) ** 1.3 + rng.normal(0, rng.uniform(0.05, 0.4), len(parts))
    finish = _finish(links, stiffness, puzzle.loop, rng)
    crosses = puzzle.loop or rng.random() < 0.5
    backwards = _unfold(links, stiffness, finish, crosses, int(rng.choice([4, 10, 30, 1000])))
    return tuple(Lay(side, parts[i][:: 1 if side == UP else -1]) for i, side in backwards[::-1])


def _finish(
    links: NDArray[np.int64], stiffness: NDArray[np.float64], loop: bool, rng: np.random.Generator
) -> int:
    """The segment to lay last: one with few straight joints near it.

    Half the time it is an end of the chain, which has no other head to meet.
    """
    middles = np.cumsum(links) - links / 2
    apart = abs(middles[:, None] - middles)
    if loop:
        apart = np.minimum(apart, links.sum() - apart)
    pull = np.exp(-apart / rng.uniform(8, 25))
    nearby = (pull @ stiffness) / (pull @ links) + rng.normal(0, 0.03, len(links))
    if loop or rng.random() < 0.5:
        return int(nearby.argmin())
    return 0 if nearby[0] + rng.normal(0, 0.12) < nearby[-1] else len(links) - 1


def _unfold(
    links: NDArray[np.int64], stiffness: NDArray[np.float64], finish: int, crosses: bool, reach: int
) -> list[tuple[int, int]]:
    """(segment, side) from the finish backwards, by taking the least stiff block on either side.

    A block has up to `reach` segments, and may span the gap in the ring only if `crosses`.
    """
    count, low, high = len(links), finish, finish
    backwards = [(finish, DOWN if finish == 0 else UP)]
    while left := count - len(backwards):
        blocks = []
        for side, start, way, room in ((UP, low, -1, low), (DOWN, high, 1, count - 1 - high)):
            if most := min(reach, left if crosses else room, left):
                block = (start + way * np.arange(1, most + 1)) % count
                # The half is a charge for each block, so that the heads don't swap for nothing.
                per_link = (np.cumsum(stiffness[block]) + 0.5) / np.cumsum(links[block])
                blocks.append((per_link.min(), side, block[: per_link.argmin() + 1].tolist()))
        _, side, chosen = min(blocks)
        backwards += [(segment, side) for segment in chosen]
        low, high = (low - len(chosen), high) if side == UP else (low, high + len(chosen))
    return backwards
