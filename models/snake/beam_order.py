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

from cubeworks.models.snake.puzzle import STRAIGHT, SnakePuzzle

UP, DOWN = 0, 1


@dataclass(frozen=True)
class Lay:
    """One segment, in the direction in which it is laid."""

    side: int
    cubelets: tuple[int, ...]


Order = tuple[Lay, ...]


def segments(puzzle: SnakePuzzle) -> list[tuple[int, ...]]:
    """The cubelets of each segment. A slot ends a segment, as a turn does."""
    size = len(puzzle.joints)
    bends = [cubelet for cubelet, joint in enumerate(puzzle.joints) if joint != STRAIGHT]
    if puzzle.loop and bends:
        bends.append(bends[0] + size)
    return [tuple(k % size for k in range(a, b + 1)) for a, b in pairwise(bends)]


def stiffness(links: int) -> float:
    """How hard a segment is to fit among the last free cells."""
    return float((links - 1) ** 1.3)


def draw(puzzle: SnakePuzzle, rng: np.random.Generator) -> Order:
    parts = segments(puzzle)
    count = len(parts)
    links = np.array([len(part) - 1 for part in parts])
    cost = np.array([stiffness(n) for n in links]) + rng.normal(0, 0.15, count)
    closed = puzzle.loop or rng.random() < 0.6
    crosses = puzzle.loop or rng.random() < 0.5
    reach = int(rng.choice([4, 10, 30, 1000]))
    at = np.concatenate([[0], np.cumsum(links)])
    middle = (at[1:] + at[:-1]) / 2
    apart = abs(middle[:, None] - middle[None, :])
    if puzzle.loop:
        apart = np.minimum(apart, at[-1] - apart)
    pull = np.exp(-apart / rng.uniform(8, 25))
    rate = (pull @ cost) / (pull @ links) + rng.normal(0, 0.02, count)
    if closed:
        finish = int(rate.argmin())
    else:
        finish = 0 if rate[0] + rng.normal(0, 0.05) < rate[-1] else count - 1
    low = high = finish
    backwards = [(finish, DOWN if finish == 0 else UP)]
    while (left := count - len(backwards)) > 0:
        options = []
        for side, start, way, room in ((UP, low, -1, low), (DOWN, high, 1, count - 1 - high)):
            most = min(reach, left, left if crosses else room)
            if most > 0:
                block = (start + way * np.arange(1, most + 1)) % count
                rates = (np.cumsum(cost[block]) + 0.5) / np.cumsum(links[block])
                options.append((rates.min(), side, block[: rates.argmin() + 1].tolist()))
        _, side, chosen = min(options)
        backwards += [(part, side) for part in chosen]
        low, high = (low - len(chosen), high) if side == UP else (low, high + len(chosen))
    return tuple(Lay(side, parts[i][:: 1 if side == UP else -1]) for i, side in backwards[::-1])
