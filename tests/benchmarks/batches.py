"""The census, the designer and parallel batches against their goals."""

import tempfile
from pathlib import Path

from benchmarks.measuring import GOALS, against, command, show
from benchmarks.snakes import best_time
from support.cases import CASES, rows


def census(folder, peers):
    seconds = command("census", "3x3x3", "--csv", "census.csv", folder=folder).seconds
    listed = [row["count"] for row in rows("census.csv", folder)]
    assert len(listed) == 11_487
    yield against("the 3x3x3 census", seconds, 2.5, " s")
    for name, line in peers:
        theirs = best_time(line)
        work = f"its speed against {name} ({theirs:.2f} s)"
        yield against(work, theirs / seconds, 1, "×", at_least=True)
    arguments = ("census.csv", "--count", "--jobs", 2, "--summary", "counts.csv")
    seconds = command("solve", *arguments, folder=folder).seconds
    assert [row["count"] for row in rows("counts.csv", folder)] == listed
    yield against("its chains fed back to `solve --count --jobs 2`", seconds, 30, " s")


def jobs(folder):
    """A lone job would count on threads, so it is held to one core."""
    batch = [CASES / "snake/4x4x4.csv"] * 3
    arguments = ("solve", *batch, "--count", "--summary")
    one = command(*arguments, "one.csv", folder=folder, cores=1)
    two = command(*arguments, "two.csv", "--jobs", 2, folder=folder)
    counts = [[row["count"] for row in rows(name, folder)] for name in ("one.csv", "two.csv")]
    assert counts[0] == counts[1]
    work = f"{len(counts[0])} counts of 4x4x4 chains: two jobs against one on one core"
    work += f" ({two.seconds:.1f} s and {one.seconds:.1f} s)"
    yield against(work, one.seconds / two.seconds, 1.7, "×", at_least=True)


def unique_chains(folder):
    runs = [
        command("design", "4x4x4", "--foldings", 1, "--seed", seed, folder=folder, repeats=1)
        for seed in range(5)
    ]
    assert all("Exactly 1 folding" in run.out for run in runs)
    work = "a new 4x4x4 with one folding: the worst of 5 seeds"
    yield against(work, max(run.seconds for run in runs), 60, " s")


def main(peers):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = (census(folder, peers), jobs(folder), unique_chains(folder))
        show("Census, batches and design", GOALS, (line for part in parts for line in part))
