"""A puzzle's search trees, in the arrays that the `bitboard` kernel works on."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native import bits
from cubeworks.models.snake.bitboard import kernel, walks
from cubeworks.models.snake.bitboard.kernel import Numbers
from cubeworks.models.snake.layout import Layout, layout_of
from cubeworks.models.snake.obstacles import majority_colour
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import END, SLOT, STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Permutation, Shape
from cubeworks.models.snake.symmetry import symmetries

BATCH = 136
"""With a power of two, the sets of a node would all compete for the same lines of the cache."""
ENDLESS = 2**50
_CODES = {TURN: walks.TURN, STRAIGHT: walks.STRAIGHT, SLOT: walks.SLOT, END: walks.END}

Pins = tuple[tuple[int, Cell], ...]


class Share(NamedTuple):
    """Every `parts`-th subtree at one depth. The shares of a tree have each folding once."""

    plan: Plan = Plan()
    depth: int = 0
    part: int = 0
    parts: int = 1


@dataclass(frozen=True)
class Estimate:
    nodes_by_depth: NDArray[np.float64]
    foldings: float
    spent: int
    """The nodes that sampling really visited."""
    sprawls: list[Numbers]
    """Of those nodes, at each depth."""

    @property
    def nodes(self) -> float:
        return float(self.nodes_by_depth.sum())


class Tree:
    """What the searches of one puzzle have in common, whatever their plan."""

    def __init__(self, puzzle: SnakePuzzle, rules: int = kernel.ALL_RULES) -> None:
        self.puzzle, self.rules, self.size = puzzle, rules, len(puzzle.joints)
        self.layout = layout_of(puzzle.shape, True)
        self.joints = np.array([_CODES[joint] for joint in (*puzzle.joints, END)], np.int64)
        self.cell_of = np.array(self.layout.cell_of, np.int16)
        tables = _tables(puzzle.shape, puzzle.pins, symmetries(puzzle))
        self.root, self.homes, self.places = tables

    def affordable(self, nodes: int) -> int:
        """As many nodes as take the memory of so many with the narrowest sets."""
        return nodes * 128 // width_of(self.layout)

    def estimate(self, plan: Plan, width: int, random: np.random.Generator) -> Estimate:
        """The size of a plan's tree, from a sample of up to `width` nodes at each depth."""
        walker = Walker(self, Share(plan), batch=width)
        walker.sampling[:, 1] = random.random(self.size)
        paths, by_depth = walker.advance(width * (self.size + 1), thin=True)
        weights = walker.sampling[:, 0].cumprod()
        rows = walker.levels[1:, kernel.PARENTS + width :]
        sprawls = [row[:count] for row, count in zip(rows, by_depth.tolist(), strict=True)]
        return Estimate(weights * by_depth, weights[-1] * len(paths), int(by_depth.sum()), sprawls)

    def subtrees(self, plan: Plan, depth: int) -> int:
        """How many there are at a depth, for shares to take in turn."""
        walker = Walker(self, Share(plan, depth, 0, ENDLESS))
        walker.advance(ENDLESS)
        return int(walker.sampling[depth, 1])


class Walker:
    """A depth-first search of one share of a tree, which can be taken up again slice by slice."""

    def __init__(
        self, tree: Tree, share: Share, ceilings: Numbers | None = None, batch: int = 0
    ) -> None:
        puzzle, layout, size = tree.puzzle, tree.layout, tree.size
        order, first_leg = np.array([*share.plan.order(puzzle), size]), share.plan.first_leg(puzzle)
        batch = batch or tree.affordable(BATCH)
        self._tree, self._batch, self._depth, self.nodes = tree, batch, 0, 0
        self._depth_of = order[:-1].argsort()
        facts = np.array([size, puzzle.loop, bool(puzzle.pins), first_leg, batch], np.int64)
        joints, homes = tree.joints[order], np.concatenate((tree.homes[order], tree.homes[size:]))
        # Within a segment there is no choice, so the rules wait for its end. The check at the last
        # depth is never skipped, as it is what closes a loop.
        rules = np.where(joints[:-1] == walks.STRAIGHT, tree.rules & kernel.ALONE, tree.rules)
        rules[share.depth :] &= ~kernel.ALONE
        rules[-1] = kernel.DEGREES
        ceilings = np.full(size, ENDLESS) if ceilings is None else ceilings

        scratch = _aligned((walks.TRAIL + 6 * size) * 2, layout)
        nodes = _aligned((size + 1) * kernel.FIELDS * batch, layout)
        root = nodes[: kernel.FIELDS * batch : batch]
        root[:] = tree.root
        root[kernel.OPTIONS] = homes[0]
        if not puzzle.loop:
            root[kernel.END_A], root[kernel.END_B] = homes[first_leg], homes[size - 1]
        self._arrays = (facts, joints, rules, ceilings, homes, tree.places, scratch, nodes)
        self.levels = np.zeros((size + 1, kernel.PARENTS + 2 * batch), np.int64)
        self.levels[0, kernel.COUNT] = 1
        self.sampling = np.zeros((size, 2))
        self.sampling[:, 0] = 1
        self.sampling[share.depth] = share.parts, share.part

    @property
    def done(self) -> bool:
        return self._depth < 0

    def advance(
        self, nodes: int, most: int = 1, thin: bool = False
    ) -> tuple[NDArray[np.int16], Numbers]:
        """Searches about so many nodes, or until it has `most` paths or a few more.

        Returns the paths as rows, and the nodes visited at each depth.
        """
        size = self._tree.size
        found = np.empty((most + self._batch - 1, size), np.int16)
        by_depth = np.zeros(size, np.int64)
        self._depth, rows = kernel.advance(
            *self._arrays, self.levels, self.sampling, thin, self._depth, nodes, by_depth, found
        )
        self.nodes += int(by_depth.sum())
        return self._tree.cell_of[found[:rows, self._depth_of]], by_depth


def width_of(layout: Layout) -> int:
    """The bits in a set, which has at least a word for each colour."""
    return 128 * bits.words_for((layout.bits + 1) // 2)


def _pack(sets: list[int], layout: Layout) -> bits.Sets:
    """With the even bits in the lower half, and the odd ones in the upper."""
    plain = bits.pack(sets, width_of(layout))
    flags = np.unpackbits(plain.view(np.uint8).reshape(len(sets), -1), axis=1, bitorder="little")
    parted = np.packbits(np.hstack((flags[:, 0::2], flags[:, 1::2])), axis=1, bitorder="little")
    return np.ascontiguousarray(parted).view(np.uint64).reshape(plain.shape)


def _strides(layout: Layout) -> bits.Sets:
    sets = bits.blank(3, width_of(layout))
    for axis, stride in enumerate(layout.strides):
        sets[axis, 0], sets[axis, 1] = stride // 2, stride // 2 + 1
    return sets


def _aligned(count: int, layout: Layout) -> bits.Sets:
    """Empty sets that start on a cache line, so that no vector straddles two."""
    sets = bits.blank(count + bits.MOST_LANES, width_of(layout))
    skip = -sets.__array_interface__["data"][0] % 64 // sets.strides[0]
    return sets[skip : skip + count]


@lru_cache(maxsize=64)
def _tables(shape: Shape, pins: Pins, group: tuple[Permutation, ...]) -> tuple[bits.Sets, ...]:
    """The root node, the homes and the places, none of which depends on the joints."""
    layout, root = layout_of(shape, True), [0] * kernel.FIELDS
    root[kernel.PX : kernel.PZ + 1] = layout.edges
    root[kernel.FREE], root[kernel.UNBROKEN] = layout.cells, (1 << len(group)) - 2
    homes = _pack([*_homes(shape, pins, layout), layout.cells], layout)
    places = [0] * (kernel.PLACE * layout.bits)
    for cell, bit in enumerate(layout.bit_of):
        places[kernel.PLACE * bit : kernel.PLACE * (bit + 1)] = (
            1 << bit,
            layout.set_of(shape.neighbours[cell]),
            sum(1 << i for i, g in enumerate(group) if g[cell] < cell),
            sum(1 << i for i, g in enumerate(group) if g[cell] == cell),
        )
    return _pack(root, layout), np.concatenate((homes, _strides(layout))), _pack(places, layout)


def _homes(shape: Shape, pins: Pins, layout: Layout) -> list[int]:
    """The cells that each cubelet may take, by its pin and by the checkerboard."""
    pinned = {cubelet: layout.set_of([shape.index[cell]]) for cubelet, cell in pins}
    unpinned = layout.cells & ~sum(set(pinned.values()))
    homes = [pinned.get(cubelet, unpinned) for cubelet in range(len(shape))]
    if (ends := majority_colour(shape)) is None:
        return homes
    colours = (layout.even, ~layout.even)
    return [home & colours[(ends + cubelet) % 2] for cubelet, home in enumerate(homes)]
