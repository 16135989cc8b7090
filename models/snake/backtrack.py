"""The plain depth-first baseline: fold the chain in mid-air, as a person would.

The first cubelet is at the origin and the first segment points along +x. Each node of the search
lays one more segment, and is pruned if it collides or if the fold has outgrown the shape. For a
box, that is when its bounding box no longer fits. For any shape, pinned or not, it is when no way
of setting the shape down round the origin still holds every cubelet, so that is what is tested.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate

from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake.folded import Paths
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, Path, SnakePuzzle
from cubeworks.models.snake.shape import DIRECTIONS, MOTIONS, Cell, add, move, subtract
from cubeworks.models.snake.symmetry import Classes, symmetries
from cubeworks.models.snake.tally import tallied

ORIGIN, FIRST_DIRECTION = (0, 0, 0), (1, 0, 0)
TURNS = {
    a: [b for j, b in enumerate(DIRECTIONS) if i // 2 != j // 2] for i, a in enumerate(DIRECTIONS)
}

OnWalk = Callable[[tuple[Cell, ...]], None]


def solve(puzzle: SnakePuzzle, search: Search) -> Outcome[Path]:
    if not search.options.raw:
        return tallied(foldings, puzzle, search)
    raw: list[tuple[Cell, ...]] = []
    outcome = tallied(partial(foldings, raw=raw.append), puzzle, search)
    return replace(outcome, details=outcome.details | {"raw": tuple(raw)})


def foldings(puzzle: SnakePuzzle, search: Search, raw: OnWalk | None = None) -> Paths:
    """Each folding once. `raw` hears the direction of each segment of every fold in mid-air,
    symmetric twins included."""
    room = Room(puzzle, search)

    def in_the_shape() -> Iterator[Path]:
        for walk, settings in _walks(puzzle, room, search):
            if raw:
                raw(_segment_directions(walk))
            yield from room.paths(walk, settings)

    return Classes(puzzle).once(in_the_shape())


class Room:
    """The settings of the shape: the ways to put it down, turned or mirrored, round the origin.

    A setting is a motion and a start, which is the cell at the origin. A set of settings is an
    integer with a bit for each, motion by motion.
    """

    def __init__(self, puzzle: SnakePuzzle, search: Search) -> None:
        self._search, self._shape, self._pins = search, puzzle.shape, dict(puzzle.pins)
        cells, group = puzzle.shape.cells, symmetries(puzzle)
        unlike = [cell for i, cell in enumerate(cells) if all(g[i] >= i for g in group)]
        self._starts = [self._pins[0]] if 0 in self._pins else unlike
        self._below = [self._starts_below(axis) for axis in range(3)] if self._shape.is_box else []
        self._holding, self._reaching = cache(self._find_holding), cache(self._find_reaching)
        self.all = (1 << len(MOTIONS) * len(self._starts)) - 1

    def holding(self, cubelet: int, cell: Cell) -> int:
        """The settings in which this cubelet may be at this cell in mid-air."""
        return self._holding(cell, self._pins.get(cubelet))

    def _find_holding(self, cell: Cell, pin: Cell | None) -> int:
        self._search.check()
        return sum(
            self._reaching(move(motion, cell), pin) << number * len(self._starts)
            for number, motion in enumerate(MOTIONS)
        )

    def _find_reaching(self, offset: Cell, pin: Cell | None) -> int:
        """The starts from which this offset leads to the pin, or else into the shape."""
        if pin is None and self._shape.is_box:
            starts = -1
            for below, side, step in zip(self._below, self._shape.size, offset, strict=True):
                low, high = (min(max(edge - step, 0), side) for edge in (0, side))
                starts &= below[high] - below[low]
            return starts
        allowed = self._shape.index if pin is None else (pin,)
        return sum(1 << bit for bit, at in enumerate(self._starts) if add(at, offset) in allowed)

    def _starts_below(self, axis: int) -> list[int]:
        """For each n, the starts in the first n layers of the box."""
        layers = [0] * self._shape.size[axis]
        for bit, start in enumerate(self._starts):
            layers[start[axis]] |= 1 << bit
        return list(accumulate(layers, initial=0))

    def paths(self, walk: list[Cell], settings: int) -> Iterator[Path]:
        while settings:
            bit = settings.bit_length() - 1
            settings ^= 1 << bit
            motion, start = MOTIONS[bit // len(self._starts)], self._starts[bit % len(self._starts)]
            yield tuple(self._shape.index[add(start, move(motion, cell))] for cell in walk)


def _walks(puzzle: SnakePuzzle, room: Room, search: Search) -> Iterator[tuple[list[Cell], int]]:
    """Every complete fold in mid-air, with the settings of the shape that hold it."""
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
        if search.options.trace:
            search.monitor.on_node(len(stack))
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
