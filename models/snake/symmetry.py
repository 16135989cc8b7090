"""Which foldings are the same: symmetries of a shape, and renumberings of a chain."""

from collections.abc import Generator, Iterable, Sequence
from functools import lru_cache
from math import inf

from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.shape import (
    DIRECTIONS,
    MOTIONS,
    Cell,
    Permutation,
    cross,
    move,
    subtract,
)

Outline = tuple[tuple[int, ...], ...]

_CONSIDERED = {"loop", "slots", "shape", "pins", "spare"}
"""The rules that `symmetries` and `Classes` take into account."""


@lru_cache(maxsize=64)
def turnings(moves: tuple[Cell, ...]) -> tuple[tuple[Cell, ...], ...]:
    """The moves as they are, and then as each other rotation of space leaves them."""
    x, y, z = DIRECTIONS[::2]
    rotations = (m for m in MOTIONS if cross(move(m, x), move(m, y)) == move(m, z))
    return tuple(dict.fromkeys(tuple(move(m, way) for way in moves) for m in rotations))


def symmetries(puzzle: SnakePuzzle) -> tuple[Permutation, ...]:
    """The symmetries of the shape that keep the puzzle's rules, identity first."""
    if not puzzle.features.keys() <= _CONSIDERED:
        raise NotImplementedError("symmetry.py must say which symmetries a new rule keeps")
    pinned = [puzzle.shape.index[cell] for _, cell in puzzle.pins]
    group = puzzle.shape.symmetries
    return tuple(g for g in group if all(g[cell] == cell for cell in pinned)) if pinned else group


def spellings(chain: str, loop: bool) -> list[str]:
    """The chain as read from either end, or from anywhere on a loop."""
    shifts = range(len(chain) if loop else 1)
    return [way[k:] + way[:k] for way in (chain, chain[::-1]) for k in shifts]


def renumberings(joints: str, loop: bool) -> list[Permutation]:
    """The other orders of the cubelets in which the chain reads the same."""
    size = len(joints)
    forwards = tuple(range(size))
    orders = [
        order[shift:] + order[:shift]
        for order, text in ((forwards, joints), (forwards[::-1], joints[::-1]))
        for shift in range(size if loop else 1)
        if text[shift:] + text[:shift] == joints
    ]
    return orders[1:]


def _outline(cells: Sequence[Cell]) -> Outline:
    """A shift adds to each axis's coordinates, a mirror negates them, and a turn also reorders the
    axes. So they are taken from the first cubelet, with a standard sign, in a standard order."""
    axes = []
    for coordinates in zip(*cells, strict=True):
        offsets = tuple(at - coordinates[0] for at in coordinates)
        axes.append(max(offsets, tuple(-offset for offset in offsets)))
    return tuple(sorted(axes))


class Classes:
    """Sorts the foldings of one puzzle into classes that count as one."""

    def __init__(self, puzzle: SnakePuzzle, group: Sequence[Permutation] = ()) -> None:
        self._group = group or symmetries(puzzle)
        self._orders = renumberings(puzzle.joints, puzzle.loop)
        self._pins = [(cubelet, puzzle.shape.index[cell]) for cubelet, cell in puzzle.pins]
        self._puzzle = puzzle
        self._held = {moves: rank for rank, moves in enumerate(turnings(puzzle.folded))}
        self._lowering: dict[Path, list[Permutation]] = {}
        self._allowed: dict[Path, int] = {}

    def canonical(self, path: Path) -> Path:
        """The least of the path's symmetric images or, with a folded part, of those that lie
        most nearly as that is held."""
        head = path[: max(3, len(self._puzzle.folded) + 1)]
        if head not in self._lowering:
            turned = (tuple(g[cell] for cell in head) for g in self._group)
            images = [(self._askew(image), image) for image in turned]
            least = min(images)
            pairs = zip(self._group, images, strict=True)
            self._lowering[head] = [g for g, image in pairs if image == least]
        return min(tuple(map(g.__getitem__, path)) for g in self._lowering[head])

    def count_images(self, path: Path) -> int:
        """How many different symmetric images the path has, itself included. One that mirrors the
        folded part, so that the toy couldn't be turned to match it, is left out."""
        head = path[: len(self._puzzle.folded) + 1]
        if head not in self._allowed:
            images = (tuple(g[cell] for cell in head) for g in self._group)
            self._allowed[head] = sum(self._askew(image) < inf for image in images)
        if len(set(path)) == len(self._puzzle.shape):
            return self._allowed[head]
        # A symmetry may move only empty cells, as the mirror in which a flat folding lies does.
        unmoving = sum(all(g[cell] == cell for cell in path) for g in self._group)
        return self._allowed[head] // unmoving

    def outline(self, path: Path) -> Outline:
        """The same for two foldings if shifting, turning, mirroring or renumbering the one gives
        the other, wherever the shape's walls may be."""
        cells = self._puzzle.folding(path)
        renumbered = ([cells[cubelet] for cubelet in order] for order in self._orders)
        return min(map(_outline, [cells, *renumbered]))

    def look(self, canonical: Path) -> Path:
        """The least of the foldings that differ from this only in how cubelets are numbered."""
        least = canonical
        for order in self._orders:
            other = tuple(map(canonical.__getitem__, order))
            pins_hold = all(other[cubelet] == cell for cubelet, cell in self._pins)
            if pins_hold and self._askew(twin := self.canonical(other)) < inf:
                least = min(least, twin)
        return least

    def stands_for_its_look(self, canonical: Path) -> bool:
        return not self._orders or self.look(canonical) == canonical

    def _askew(self, path: Path) -> float:
        """0 if the path begins as the folded part is held; infinite if no turning makes it so."""
        if not self._puzzle.folded:
            return 0
        cells = self._puzzle.folding(path[: len(self._puzzle.folded) + 1])
        return self._held.get(tuple(map(subtract, cells[1:], cells)), inf)

    def once(self, paths: Iterable[Path]) -> Generator[Path, None, None]:
        """The paths without those that are symmetric images of an earlier one."""
        seen = set()
        for path in paths:
            if (canonical := self.canonical(path)) not in seen:
                seen.add(canonical)
                yield path
