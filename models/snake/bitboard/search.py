"""The tuned exhaustive search. Its pruning rules are in `kernel`.

Where a search starts changes its size a thousandfold, so this first samples the trees of likely
plans and takes the smallest. A long count is then split by prefix over threads.
"""

from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import words_for
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.tree import Estimate, Share, Tree, Walker
from cubeworks.models.snake.layout import layout_of
from cubeworks.models.snake.plans import Plan, stiffest_first
from cubeworks.models.snake.puzzle import Path, SnakePuzzle

PLANNING_FROM = 31
"""With fewer cubelets, any plan finishes sooner than choosing one would."""
PLANNING_SHARE = 0.15
"""The part of the expected search that sampling may add."""
THREADS_FROM = 100_000
"""Nodes in a tree that is worth splitting."""
PATHS_PER_SLICE = 1024

Slice = tuple[NDArray[np.int16], NDArray[np.int64]]


def variant(puzzle: SnakePuzzle) -> int:
    """The kernel is compiled once for each width of set."""
    return words_for(layout_of(puzzle.shape).bits)


def warm_up(puzzle: SnakePuzzle) -> None:
    Walker(Tree(puzzle), Share()).advance(0)


def foldings(
    puzzle: SnakePuzzle, search: Search, share: Share | None = None
) -> Generator[Path, None, None]:
    """Each folding once; with `share`, only those of one of the parts that `split` gave."""
    for block in blocks(Tree(puzzle), search, share):
        yield from map(tuple, block.tolist())


def split(puzzle: SnakePuzzle, search: Search, parts: int) -> list[Share]:
    """The search as parts that can run anywhere; just one if it is too short to be worth it."""
    return shares_of(*choose_plan(Tree(puzzle), search), parts)


def blocks(tree: Tree, search: Search, share: Share | None = None) -> Iterator[NDArray[np.int16]]:
    """The foldings as arrays with a path in each row."""
    if share is None:
        plan, estimate = choose_plan(tree, search)
        threaded = search.exhaustive and search.workers > 1
        shares = shares_of(plan, estimate, 12 * search.workers if threaded else 1)
    else:
        shares, estimate = [share], None
    by_depth = np.zeros(tree.size, np.int64)
    for paths, nodes in _slices(tree, shares, search):
        by_depth += nodes
        search.effort += int(nodes.sum())
        search.nodes_by_depth = by_depth.tolist()
        if estimate and search.exhaustive:
            search.note = f"of roughly {estimate.nodes:.1e}"
        yield paths


def _slices(tree: Tree, shares: list[Share], search: Search) -> Iterator[Slice]:
    # A node costs about the square of the chain's length, and far more past one word.
    nodes = 100_000 if tree.size <= 64 else 50_000_000 // (tree.size * tree.layout.bits)
    most = PATHS_PER_SLICE if search.exhaustive else 1
    waiting = (Walker(tree, share) for share in shares)
    if len(shares) == 1:
        walker = next(waiting)
        while not walker.done:
            search.check()
            yield walker.advance(nodes, most)
        return
    with ThreadPoolExecutor(search.workers) as pool:
        # One slice more than there are threads, so that none waits for its next.
        running = {
            pool.submit(walker.advance, nodes, most): walker
            for _, walker in zip(range(search.workers + 1), waiting, strict=False)
        }
        while running:
            search.check()
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                walker = running.pop(finished)
                if following := next(waiting, None) if walker.done else walker:
                    running[pool.submit(following.advance, nodes, most)] = following
                yield finished.result()


def shares_of(plan: Plan, estimate: Estimate | None, parts: int) -> list[Share]:
    if parts == 1 or estimate is None or estimate.nodes < THREADS_FROM:
        return [Share(plan)]
    # Every part repeats the levels above the split, so those must stay a sliver of the tree.
    sizes = estimate.nodes_by_depth
    cheap = sizes.cumsum() - sizes <= min(estimate.nodes / (50 * parts), 100_000)
    depth = int((sizes * cheap).argmax())
    return [Share(plan, depth, part, parts) for part in range(parts)]


def choose_plan(tree: Tree, search: Search) -> tuple[Plan, Estimate | None]:
    """Samples the likeliest plans, keeps the best third, triples the sample, and so on."""
    if tree.size < PLANNING_FROM:
        return Plan(), None
    random = np.random.default_rng(search.seed)

    def sample(plan: Plan, width: int) -> Estimate:
        search.check()
        estimate = tree.estimate(plan, width, random)
        search.effort += estimate.spent
        return estimate

    search.note = "choosing where to start"
    plans = stiffest_first(tree.puzzle)
    best = sample(plans[0], 32)
    # Three rounds of about equal cost, in samples 16 wide.
    affordable = int(PLANNING_SHARE * best.nodes / (3 * best.spent / 2 + 1))
    plans = plans[: max(1, min(affordable, 54))]
    width = 16 * max(1, min(affordable // 100, 4 if tree.size <= 64 else 1))
    while len(plans) > 1:
        ranked = sorted(((sample(plan, width), plan) for plan in plans), key=lambda x: x[0].nodes)
        best, plans = ranked[0][0], [plan for _, plan in ranked[: (len(plans) + 1) // 3]]
        width *= 3
    search.note = ""
    return plans[0], best
