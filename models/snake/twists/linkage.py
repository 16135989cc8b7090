"""A chain as rigid segments on hinges: where a pose puts each cubelet, and what can swing."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, chain, groupby, repeat
from typing import NamedTuple

from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.models.snake.shape import Cell, add, subtract

Pose = bytes
TABLE = ((1, 0, 0), (0, 1, 0))
"""The two directions of the staircase as it lies on the table."""
LONGEST = 512
"""The cubelets in the longest chain whose swings are tested unasked, as that takes their square."""
Spend = Callable[[int], object]


class Swing(NamedTuple):
    hinge: int
    """Hinge 0 is the second segment."""
    quarters: int
    """Positive if right-handed about the hinge's direction along the chain."""

    @property
    def undone(self) -> "Swing":
        return Swing(self.hinge, -self.quarters)

    def after(self, pose: Pose) -> Pose:
        angle = (pose[self.hinge] + self.quarters) % 4
        return pose[: self.hinge] + bytes([angle]) + pose[self.hinge + 1 :]


class Twist(NamedTuple):
    cubelet: int
    """Counted from 1. Everything after it turns, about the line to the next."""
    turn: int
    """1 if right-handed about that line, or else -1."""


def plannable(puzzle: SnakePuzzle) -> bool:
    """A loop has no loose end to turn, and a slot moves in ways that a twist doesn't."""
    return not puzzle.loop and SLOT not in puzzle.chain


@cache
def turned(way: Cell, axis: Cell, quarters: int) -> Cell:
    """A direction square to the axis, after some right-handed quarter turns about it."""
    (a, b, c), (x, y, z) = axis, way
    for _ in range(quarters % 4):
        x, y, z = b * z - c * y, c * x - a * z, a * y - b * x
    return (x, y, z)


def segments_of(cells: Sequence[Cell]) -> tuple[list[Cell], list[int]]:
    """The direction of each segment, and its moves."""
    runs = [(way, len(list(run))) for way, run in groupby(map(subtract, cells[1:], cells))]
    return [way for way, _ in runs], [moves for _, moves in runs]


class Linkage:
    def __init__(self, runs: Sequence[int], spend: Spend) -> None:
        """`runs` are the moves in each segment. `spend` hears of all work, and may raise."""
        self.runs, self.spend = runs, spend
        self.corners = list(accumulate(runs))[1:-1]
        """The cubelet at the far end of each hinge, which is the first to turn with it."""
        self.flat: Pose = bytes(len(self.corners))
        self._latest: tuple[Pose | None, list[Cell]] = (None, [])
        self._tested: dict[tuple[Pose, Swing], bool] = {}

    @staticmethod
    def of(cells: Sequence[Cell], spend: Spend = lambda work: None) -> tuple["Linkage", Pose]:
        """In the staircase, each segment points as the one before last does."""
        ways, runs = segments_of(cells)
        return Linkage(runs, spend), bytes(
            next(angle for angle in range(4) if turned(before, axis, angle) == after)
            for before, axis, after in zip(ways, ways[1:], ways[2:], strict=False)
        )

    def hinges_within(self, cubelets: int) -> int:
        """How many hinges have their angle settled once these first cubelets are in place."""
        return bisect_left(self.corners, cubelets - 1)

    def begun(self, pose: Pose, hinges: int) -> Pose:
        """The pose's first hinges, and then the staircase."""
        return pose[:hinges] + self.flat[hinges:]

    def poses(self, swings: Iterable[Swing]) -> list[Pose]:
        """The staircase, and the pose after each swing."""
        return list(accumulate(swings, lambda pose, swing: swing.after(pose), initial=self.flat))

    def ways(self, pose: Pose, frame: Sequence[Cell] = TABLE) -> list[Cell]:
        """The direction of each segment, given those of the first two."""
        ways = list(frame)
        for angle in pose:
            ways.append(turned(ways[-2], ways[-1], angle))
        return ways[: len(self.runs)]

    def cells(self, pose: Pose) -> list[Cell]:
        if pose != self._latest[0]:
            moves = chain.from_iterable(map(repeat, self.ways(pose), self.runs))
            self._latest = (pose, list(accumulate(moves, add, initial=(0, 0, 0))))
        return self._latest[1]

    def free(self, pose: Pose, swing: Swing) -> bool:
        if (free := self._tested.get((pose, swing))) is None:
            self.spend(len(cells := self.cells(pose)))
            free = self._tested[pose, swing] = _free(
                cells, self.corners[swing.hinge], swing.quarters
            )
        return free

    def twists(self, swings: Iterable[Swing]) -> tuple[Twist, ...]:
        return tuple(
            Twist(self.corners[hinge], 1 if quarters > 0 else -1)
            for hinge, quarters in swings
            for _ in range(abs(quarters))
        )

    def swings(self, twists: Iterable[Twist]) -> list[Swing]:
        """The twists, with two of a kind in a row joined into a half turn."""
        found = []
        for (cubelet, turn), run in groupby(twists):
            halves, odd = divmod(len(list(run)), 2)
            hinge = bisect_left(self.corners, cubelet)
            found += [Swing(hinge, 2 * turn)] * halves + [Swing(hinge, turn)] * odd
        return found


def _free(cells: list[Cell], corner: int, quarters: int) -> bool:
    """Only balls in one layer across the axis can meet. With squared distances p and q from the
    axis, a still ball within the angle of the swing is hit just if (p + q − 1)² < 4pq."""
    way = subtract(cells[corner], cells[corner - 1])
    axis = 0 if way[0] else 1 if way[1] else 2
    i, j = (axis + 1) % 3, (axis + 2) % 3
    if way[axis] * quarters < 0:
        i, j = j, i
    left, low = cells[corner][i], cells[corner][j]
    layers: dict[int, list[tuple[int, int, int]]] = {}
    for cell in cells[:corner]:
        x, y = cell[i] - left, cell[j] - low
        layers.setdefault(cell[axis], []).append((x, y, x * x + y * y))
    for cell in cells[corner + 1 :]:
        if still := layers.get(cell[axis]):
            u, v = cell[i] - left, cell[j] - low
            p = u * u + v * v
            for x, y, q in still:
                if (p + q - 1) ** 2 < 4 * p * q:
                    sine, cosine = u * y - v * x, u * x + v * y
                    if sine >= 0 and (cosine >= 0 or abs(quarters) == 2):
                        return False
    return True
