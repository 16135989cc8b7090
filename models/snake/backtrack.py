"""The plain depth-first baseline: fold the chain in mid-air, as a person would.

The first cubelet is at the origin and the first segment points along +x. Each node of the search
lays one more segment, and is pruned if it collides or if the fold has outgrown the shape. For a
box, that is when its bounding box no longer fits. For any shape, pinned or not, it is when no way
of setting the shape down round the origin still holds every cubelet, so that is what is tested.
"""

from collections.abc import Callable, Iterator
from functools import cache

from cubeworks.models.search import Search
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, Path, SnakePuzzle
from cubeworks.models.snake.shape import DIRECTIONS, Cell, add, subtract
from cubeworks.models.snake.symmetry import MOTIONS, Classes, move, symmetries

ORIGIN, FIRST_DIRECTION = (0, 0, 0), (1, 0, 0)
TURNS = {
    a: [b for j, b in enumerate(DIRECTIONS) if i // 2 != j // 2] for i, a in enumerate(DIRECTIONS)
}

OnWalk = Callable[[tuple[Cell, ...]], None]


def foldings(puzzle: SnakePuzzle, search: Search, raw: OnWalk | None = None) -> Iterator[Path]:
    """Each folding once. `raw` hears the direction of each segment of every fold in mid-air,
    symmetric twins included."""
    room = Room(puzzle, search)

    def in_the_shape() -> Iterator[Path]:
        for walk, settings in _walks(puzzle, room, search):
            if raw:
                raw(_segment_directions(walk))
            yield from room.paths(walk, settings)

    return Classes(puzzle).once(in_the_shape())


def naive_space(puzzle: SnakePuzzle) -> tuple[int, int]:
    """(t, s), where a search without pruning would try 4^t x 5^s folds."""
    inner = puzzle.joints[1:-1]
    return inner.count(TURN), inner.count(SLOT)


class Room:
    """The settings of the shape: the ways to put it down, turned or mirrored, round the origin.

    A set of settings is an integer with a bit for each.
    """

    def __init__(self, puzzle: SnakePuzzle, search: Search) -> None:
        self._search = search
        self._index, self._pins = puzzle.shape.index, dict(puzzle.pins)
        shape, group = puzzle.shape, symmetries(puzzle)
        starts = [cell for i, cell in enumerate(shape.cells) if all(g[i] >= i for g in group)]
        self._settings = [
            (start, motion)
            for start in ([self._pins[0]] if 0 in self._pins else starts)
            for motion in MOTIONS
            if add(start, move(motion, FIRST_DIRECTION)) in self._index
        ]
        self.all = (1 << len(self._settings)) - 1
        self._holding = cache(self._find_holding)

    def holding(self, cubelet: int, cell: Cell) -> int:
        """The settings in which this cubelet may be at this cell in mid-air."""
        return self._holding(cell, self._pins.get(cubelet))

    def _find_holding(self, cell: Cell, pin: Cell | None) -> int:
        self._search.check()
        allowed = self._index if pin is None else (pin,)
        return sum(
            1 << bit
            for bit, (start, motion) in enumerate(self._settings)
            if add(start, move(motion, cell)) in allowed
        )

    def paths(self, walk: list[Cell], settings: int) -> Iterator[Path]:
        while settings:
            bit = settings.bit_length() - 1
            settings ^= 1 << bit
            start, motion = self._settings[bit]
            yield tuple(self._index[add(start, move(motion, cell))] for cell in walk)


def _walks(puzzle: SnakePuzzle, room: Room, search: Search) -> Iterator[tuple[list[Cell], int]]:
    """Every complete fold in mid-air, with the settings of the shape that it fills."""
    joints = puzzle.joints
    walk, taken = [ORIGIN], {ORIGIN}
    search.nodes_by_depth = by_depth = [0] * len(joints)

    def segments(directions: list[Cell], before: int) -> Iterator[tuple[Cell, int]]:
        """Lays each segment that fits, and takes it back when asked for the next."""
        laid = len(walk)
        for direction in directions:
            settings = before
            while len(walk) < len(joints):
                cubelet, cell = len(walk), add(walk[-1], direction)
                if cell in taken or not (settings := settings & room.holding(cubelet, cell)):
                    break
                walk.append(cell)
                taken.add(cell)
                if joints[cubelet] != STRAIGHT or len(walk) == len(joints):
                    yield direction, settings
                if joints[cubelet] == TURN:
                    break
            while len(walk) > laid:
                taken.remove(walk.pop())

    # A stack of generators stands in for recursion, which a long chain would overflow.
    stack = [segments([FIRST_DIRECTION], room.all)]
    while stack:
        if (node := next(stack[-1], None)) is None:
            stack.pop()
            continue
        direction, settings = node
        search.effort += 1
        by_depth[len(walk) - 1] += 1
        if search.effort % 16 == 0:
            search.check()
        if search.trace:
            search.trace(len(stack))
        if len(walk) < len(joints):
            stack.append(segments(TURNS[direction], settings))
        elif not puzzle.loop or _closes(joints, walk):
            yield walk, settings


def _closes(joints: str, walk: list[Cell]) -> bool:
    closing = subtract(walk[0], walk[-1])
    beside = ((joints[-1], subtract(walk[-1], walk[-2])), (joints[0], FIRST_DIRECTION))
    return closing in DIRECTIONS and all(
        joint in (SLOT, STRAIGHT if direction == closing else TURN) for joint, direction in beside
    )


def _segment_directions(walk: list[Cell]) -> tuple[Cell, ...]:
    steps = list(map(subtract, walk[1:], walk))
    return tuple(step for i, step in enumerate(steps) if i == 0 or step != steps[i - 1])
