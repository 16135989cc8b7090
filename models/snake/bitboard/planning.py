"""What samples of a tree decide: where to start, how to share it out, and where to look first."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.kernel import Numbers
from cubeworks.models.snake.bitboard.tree import ENDLESS, Estimate, Share, Tree
from cubeworks.models.snake.plans import Plan, stiffest_first
from cubeworks.models.snake.puzzle import SnakePuzzle

PLANNING_FROM = 31
"""With fewer cubelets, any plan finishes sooner than choosing one would."""
PLANNING_SHARE = 0.15
"""The part of the expected search that sampling may add."""
MOST_PLANS = 54
SHARING_FROM = 100_000
"""Nodes in a tree that is worth splitting."""
FIRST_WIDTH, GROWTH, WIDEST = 3_000, 4, 1 / 20
"""The nodes that a compact search aims to keep at each depth, up to a part of the widest level."""


def rough_size(puzzle: SnakePuzzle, seed: int) -> float:
    """The nodes in the tree of the likeliest plan, from one small sample."""
    return Tree(puzzle).estimate(stiffest_first(puzzle)[0], 96, np.random.default_rng(seed)).nodes


def choose_plan(tree: Tree, search: Search) -> tuple[Plan, Estimate | None]:
    """Samples the likeliest plans, keeps the best third, triples the sample, and so on."""
    if tree.size < PLANNING_FROM:
        return Plan(), None
    random = np.random.default_rng(search.options.seed)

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
    plans = plans[: max(1, min(affordable, MOST_PLANS))]
    # A search for one folding seldom needs the whole of a big tree, so it isn't worth as much.
    most = 8 if search.options.exhaustive and tree.size <= 128 else 4 if tree.size <= 64 else 1
    width = 16 * max(1, min(affordable // 100, most))
    while len(plans) > 1:
        ranked = sorted(((sample(plan, width), plan) for plan in plans), key=lambda x: x[0].nodes)
        best, plans = ranked[0][0], [plan for _, plan in ranked[: (len(plans) + 1) // 3]]
        width *= 3
    search.note = ""
    return plans[0], best


def shares_of(plan: Plan, estimate: Estimate | None, parts: int) -> list[Share]:
    if parts == 1 or estimate is None or estimate.nodes < SHARING_FROM:
        return [Share(plan)]
    # Every part repeats the levels above the split, so those must stay a sliver of the tree.
    sizes = estimate.nodes_by_depth
    cheap = sizes.cumsum() - sizes <= min(estimate.nodes / (50 * parts), max(100_000, 128 * parts))
    depth = int((sizes * cheap).argmax())
    return [Share(plan, depth, part, parts) for part in range(parts)]


def compact_searches(tree: Tree, plan: Plan, seed: int) -> Iterator[tuple[Numbers, Estimate]]:
    """Ever higher ceilings on the sprawl, each with the size that the tree should have under it.

    Few nodes lead to a folding, and those nearly always leave the free cells in one compact lump.
    Sprawls at a depth are close to normal, which puts a ceiling far beyond the sample's reach.
    """
    estimate = tree.estimate(plan, tree.affordable(512), np.random.default_rng(seed))
    sizes, width = estimate.nodes_by_depth, FIRST_WIDTH
    while width < WIDEST * sizes.max():
        ceilings = np.full(len(sizes), ENDLESS)
        for depth in np.flatnonzero(sizes > width):
            sprawls, z = estimate.sprawls[depth], NormalDist().inv_cdf(width / sizes[depth])
            if len(sprawls) > 20:
                ceilings[depth] = round(sprawls.mean() + z * sprawls.std())
        yield ceilings, Estimate(np.minimum(sizes, width), 0, 0, [])
        width *= GROWTH
