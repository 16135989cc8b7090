"""A puzzle's search trees, in the arrays that the `bitboard` kernel works on."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native import bits
from cubeworks.models.snake.bitboard import kernel
from cubeworks.models.snake.layout import Layout, layout_of
from cubeworks.models.snake.obstacles import majority_colour
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import END, SLOT, STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.symmetry import Permutation, symmetries

BATCH = 128
_CODES = {TURN: kernel.TURN, STRAIGHT: kernel.STRAIGHT, SLOT: kernel.SLOT, END: kernel.END}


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

    @property
    def nodes(self) -> float:
        return float(self.nodes_by_depth.sum())


class Tree:
    """What the searches of one puzzle have in common, whatever their plan."""

    def __init__(self, puzzle: SnakePuzzle, rules: int = kernel.ALL_RULES) -> None:
        self.puzzle, self.rules, self.size = puzzle, rules, len(puzzle.joints)
        self.layout = layout = layout_of(puzzle.shape)
        group = symmetries(puzzle)
        self.symmetries = _symmetry_sets(layout, group)
        self.joints = np.array([_CODES[joint] for joint in puzzle.joints], np.int64)
        self.homes = bits.pack([*_homes(puzzle, layout), layout.cells], layout.bits)
        self.cell_of = np.array(layout.cell_of, np.int16)
        root = [0] * kernel.FIELDS
        root[kernel.PX : kernel.PZ + 1] = layout.edges
        root[kernel.FREE], root[kernel.UNBROKEN] = layout.cells, (1 << len(group)) - 2
        self.root = bits.pack(root, layout.bits)

    def estimate(self, plan: Plan, width: int, random: np.random.Generator) -> Estimate:
        """The size of a plan's tree, from a sample of up to `width` nodes at each depth."""
        walker = Walker(self, Share(plan), width)
        walker.sampling[:, 1] = random.random(self.size)
        paths, by_depth = walker.advance(width * (self.size + 1), thin=True)
        weights = walker.sampling[:, 0].cumprod()
        return Estimate(weights * by_depth, weights[-1] * len(paths), int(by_depth.sum()))


class Walker:
    """A depth-first search of one share of a tree, which can be taken up again slice by slice."""

    def __init__(self, tree: Tree, share: Share, batch: int = BATCH) -> None:
        layout, size = tree.layout, tree.size
        order, first_leg = (
            np.array(share.plan.order(tree.puzzle)),
            share.plan.first_leg(tree.puzzle),
        )
        self._tree, self._batch, self._depth = tree, batch, 0
        self._depth_of = order.argsort()
        head = [size, tree.puzzle.loop, tree.rules, *layout.strides[1:], first_leg, batch]
        self._facts = np.concatenate((head, tree.joints[order]), dtype=np.int64)
        self._homes = tree.homes[np.concatenate((order, [size, size]))]
        self._scratch = _aligned(6 * size * bits.MOST_LANES, layout)
        self._nodes = _aligned((size + 1) * kernel.FIELDS * batch, layout)
        root = self._nodes[: kernel.FIELDS * batch : batch]
        root[:] = tree.root
        root[kernel.OPTIONS] = self._homes[0]
        if not tree.puzzle.loop:
            root[kernel.END_A], root[kernel.END_B] = self._homes[first_leg], self._homes[size - 1]
        self._levels = np.zeros((size + 1, kernel.PARENTS + batch), np.int64)
        self._levels[0, kernel.COUNT] = 1
        self.sampling = np.zeros((size, 2))
        self.sampling[:, 0] = 1
        self.sampling[share.depth] = share.parts, share.part

    @property
    def done(self) -> bool:
        return self._depth < 0

    def advance(
        self, nodes: int, most: int = 1, thin: bool = False
    ) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
        """Searches about so many nodes, or until it has `most` paths or a few more.

        Returns the paths as rows, and the nodes visited at each depth.
        """
        size = self._tree.size
        found = np.empty((most + self._batch - 1, size), np.int16)
        by_depth = np.zeros(size, np.int64)
        self._depth, rows = kernel.advance(
            self._facts,
            self._homes,
            self._tree.symmetries,
            self._scratch,
            self._nodes,
            self._levels,
            self.sampling,
            thin,
            self._depth,
            nodes,
            by_depth,
            found,
        )
        return self._tree.cell_of[found[:rows, self._depth_of]], by_depth


def _aligned(count: int, layout: Layout) -> bits.Sets:
    """Empty sets that start on a cache line, so that no vector straddles two."""
    sets = bits.blank(count + bits.MOST_LANES, layout.bits)
    skip = -sets.__array_interface__["data"][0] % 64 // sets.strides[0]
    return sets[skip : skip + count]


@lru_cache(maxsize=64)
def _symmetry_sets(layout: Layout, group: tuple[Permutation, ...]) -> bits.Sets:
    sets = [0] * (2 * layout.bits)
    for cell, bit in enumerate(layout.bit_of):
        sets[2 * bit] = sum(1 << i for i, g in enumerate(group) if g[cell] < cell)
        sets[2 * bit + 1] = sum(1 << i for i, g in enumerate(group) if g[cell] == cell)
    return bits.pack(sets, layout.bits)


def _homes(puzzle: SnakePuzzle, layout: Layout) -> list[int]:
    """The cells that each cubelet may take, by its pin and by the checkerboard."""
    pins = {cubelet: layout.set_of([puzzle.shape.index[cell]]) for cubelet, cell in puzzle.pins}
    unpinned = layout.cells & ~sum(set(pins.values()))
    homes = [pins.get(cubelet, unpinned) for cubelet in range(len(puzzle.joints))]
    if (ends := majority_colour(puzzle.shape)) is None:
        return homes
    colours = (layout.even, ~layout.even)
    return [home & colours[(ends + cubelet) % 2] for cubelet, home in enumerate(homes)]
