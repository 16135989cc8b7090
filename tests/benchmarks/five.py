"""An exact count of a 5x5x5, another from a second start on a cluster, and 100 workers."""

import heapq
import random
import time
from functools import partial
from statistics import mean

import numpy as np

import cubeworks
from benchmarks.measuring import MEASURED, figure, measured, show
from benchmarks.snakes import listed, snake
from cubeworks.models.options import cores
from cubeworks.models.run.batch.journal import Journal, RunName
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake.bitboard.parts import SplitCount
from cubeworks.models.snake.bitboard.planning import choose_plan
from cubeworks.models.snake.bitboard.search import warm_up
from cubeworks.models.snake.bitboard.tree import Tree
from cubeworks.models.snake.plans import stiffest_first

STIFF, SUPPLE = 17, 1
"""Rows of `5x5x5.csv`."""
SAMPLED = 24


def puzzle_in(row):
    return cubeworks.load({"chain": listed("5x5x5")[row - 1]})


def start_of(plan):
    return f"cubelet {plan.anchor + 1} {'up' if plan.upwards else 'down'}wards"


def from_elsewhere(puzzle, taken):
    """The count as split from the best start that is far from this one."""
    tree, rng = Tree(puzzle), np.random.default_rng(0)
    plans = [plan for plan in stiffest_first(puzzle) if abs(plan.anchor - taken.anchor) > 10]
    plan = min(plans[:12], key=lambda plan: tree.estimate(plan, 1024, rng).nodes)
    return SplitCount.of(puzzle, plan, tree.estimate(plan, 1024, rng))


def on_a_cluster(split, shares):
    """The results of the shares, each with the times at which it began and ended."""
    from distributed import LocalCluster

    def timed(split, share, _monitor):
        began, result = time.time(), split.work(share, Search(exhaustive=True))
        return {**result, "began": began, "ended": time.time()}

    settings = {"n_workers": cores(), "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Journal(None, RunName([]), len(shares)) as journal:
        with cluster.get_client() as client:
            client.run(warm_up, split.puzzle)
        workers = Batch(scheduler=cluster.scheduler_address)
        for _ in run_batch(shares, partial(timed, split), None, journal, workers, Monitor()):
            pass
        return list(journal)


def stiff():
    puzzle = puzzle_in(STIFF)
    plan, _ = choose_plan(Tree(puzzle), Search(exhaustive=True))
    first = snake(puzzle.chain, "5x5x5", 3600, "--count")
    work = f"row {STIFF}, from {start_of(plan)}, on threads: {first['count']} foldings"
    yield measured(work, first["seconds"], " s")

    split, search = from_elsewhere(puzzle, plan), Search()
    parts = on_a_cluster(split, split.shares)
    second = split.total(parts, None, search)
    assert (second.count, list(map(list, second.cells))) == (first["count"], first["cells"])
    ends = sorted(part["ended"] for part in parts)
    span = ends[-1] - min(part["began"] for part in parts)
    work = f"from {start_of(split.plan)}, as {len(parts)} parts on a local Dask cluster"
    yield measured(f"{work}: {second.count} foldings, {search.effort:.2e} nodes", span, " s")
    busy = sum(part["ended"] - part["began"] for part in parts) / (span * cores())
    yield measured("the share of that time that its workers spent searching", 100 * busy, "%")
    yield measured("from the first worker's last part to the end", ends[-1] - ends[-cores()], " s")


def supple():
    """Plays out 100 workers that each take the next part, with times drawn from the sample."""
    split = SplitCount.planned(puzzle_in(SUPPLE), Search(exhaustive=True))
    rng, free_at = random.Random(0), [0.0] * 100
    parts = on_a_cluster(split, rng.sample(split.shares, SAMPLED))
    seconds = [part["ended"] - part["began"] for part in parts]
    work = f"row {SUPPLE}: the mean of {SAMPLED} of its {len(split.shares):,} parts"
    spread = f"{figure(min(seconds))} to {figure(max(seconds))} s"
    yield measured(f"{work}, which took {spread}", mean(seconds), " s")
    for _ in split.shares:
        heapq.heapreplace(free_at, free_at[0] + rng.choice(seconds))
    yield measured("all of them on one core, worked out from those", sum(free_at) / 3600, " hours")
    busy = f"{mean(free_at) / max(free_at):.0%}"
    yield measured(f"on 100 workers, which would be {busy} busy", max(free_at) / 60, " min")


def main():
    show("Counting a 5x5x5", MEASURED, (line for part in (stiff(), supple()) for line in part))
