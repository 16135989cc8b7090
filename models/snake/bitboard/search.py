"""The tuned exhaustive search. Its pruning rules are in `kernel`.

Where a search starts changes its size a thousandfold, so this first samples the trees of likely
plans and takes the smallest. If one folding will do, the most compact parts of the tree come first.
A long search is split by prefix over threads.
"""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.kernel import Numbers
from cubeworks.models.snake.bitboard.planning import choose_plan, compact_searches, shares_of
from cubeworks.models.snake.bitboard.tree import Estimate, Share, Tree, Walker, width_of
from cubeworks.models.snake.layout import layout_of
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.tally import tallied

PATHS_PER_SLICE = 1024
COMPACT_FROM = 1_000_000
"""Nodes in a tree whose compact part is worth searching first."""
NODES_PER_SHARE, MOST_SHARES = 2_000_000, 8_192
SIDE_BY_SIDE = 8
"""The shares that take turns in a search for one folding, however many threads there are."""

Paths = NDArray[np.int16]
"""A path in each row."""


def variant(puzzle: SnakePuzzle) -> int:
    """The kernel is compiled once for each width of set."""
    return width_of(layout_of(puzzle.shape, True))


def warm_up(puzzle: SnakePuzzle) -> None:
    Walker(Tree(puzzle), Share()).advance(0)


def solve(puzzle: SnakePuzzle, search: Search) -> Outcome[Path]:
    return tallied(foldings, puzzle, search)


def foldings(puzzle: SnakePuzzle, search: Search) -> Generator[Path, None, None]:
    tree, found = Tree(puzzle), None
    plan, estimate = choose_plan(tree, search)
    nodes = estimate.nodes if estimate else 0
    if (
        nodes > COMPACT_FROM
        and not search.options.exhaustive
        and (found := _compact(tree, plan, search))
    ):
        yield found
    for block in blocks(tree, search, _shares(plan, estimate, search), expected=nodes):
        yield from (path for path in map(tuple, block.tolist()) if path != found)


def _compact(tree: Tree, plan: Plan, search: Search) -> Path | None:
    search.note = "in the most compact part of the tree"
    for ceilings, part in compact_searches(tree, plan, search.options.seed):
        for block in blocks(tree, search, _shares(plan, part, search), ceilings):
            if len(block):
                return tuple(block[0].tolist())
    return None


def _shares(plan: Plan, estimate: Estimate | None, search: Search) -> list[Share]:
    nodes = estimate.nodes if estimate else 0
    if search.options.exhaustive:
        least = 12 * search.options.threads if search.options.threads > 1 else 1
    else:
        least = SIDE_BY_SIDE if nodes > NODES_PER_SHARE / 4 else 1
    return shares_of(plan, estimate, max(least, min(int(nodes / NODES_PER_SHARE), MOST_SHARES)))


def blocks(
    tree: Tree,
    search: Search,
    shares: list[Share],
    ceilings: Numbers | None = None,
    expected: float = 0,
) -> Iterator[Paths]:
    """The foldings of these shares. Given the nodes `expected` of them, it tells its progress."""
    by_depth = np.zeros(tree.size, np.int64)
    visited, finished, in_finished = 0, 0, 0
    walkers = (Walker(tree, share, ceilings) for share in shares)
    for walker, paths, nodes in _slices(tree, walkers, len(shares) > 1, search):
        by_depth += nodes
        visited += (count := int(nodes.sum()))
        search.effort, search.nodes_by_depth = search.effort + count, by_depth.tolist()
        if walker.done:
            finished, in_finished = finished + 1, in_finished + walker.nodes
        if expected:
            # The shares are random samples of the tree, and the estimate counts as one more.
            each = (in_finished + expected / len(shares)) / (finished + 1)
            search.cover(visited / max(visited + 1, in_finished + each * (len(shares) - finished)))
        yield paths


def _slices(
    tree: Tree, walkers: Iterator[Walker], several: bool, search: Search
) -> Iterator[tuple[Walker, Paths, Numbers]]:
    """Slices are handed back in turn, so timing can't change what is found first."""
    # A node costs about the chain's length times the width of a set.
    nodes = 800_000_000 // (max(tree.size, 64) * width_of(tree.layout))
    size = (nodes, PATHS_PER_SLICE) if search.options.exhaustive else (nodes // 4, 1)
    if not several:
        walker = next(walkers)
        while not walker.done:
            search.check()
            yield walker, *walker.advance(*size)
        return
    turns = 2 * search.options.threads + 1 if search.options.exhaustive else SIDE_BY_SIDE
    pool, search.threads = ThreadPoolExecutor(search.options.threads), search.options.threads
    try:
        queue = deque(
            (walker, pool.submit(walker.advance, *size)) for walker in islice(walkers, turns)
        )
        while queue:
            search.check()
            walker, running = queue.popleft()
            paths, by_depth = running.result()
            yield walker, paths, by_depth
            if following := next(walkers, None) if walker.done else walker:
                queue.append((following, pool.submit(following.advance, *size)))
    finally:
        pool.shutdown(cancel_futures=True)
