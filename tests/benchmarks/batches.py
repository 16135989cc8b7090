"""The census, the designer and parallel batches."""

import tempfile
from pathlib import Path

from benchmarks.measuring import MEASURED, command, measured, show
from benchmarks.snakes import best_time
from support.cases import CASES, rows


def census(folder, peers):
    seconds = command("census", "3x3x3", "--csv", "census.csv", folder=folder).seconds
    listed = [row["count"] for row in rows("census.csv", folder)]
    assert len(listed) == 11_487
    yield measured("the 3x3x3 census", seconds, " s")
    for name, line in peers:
        theirs = best_time(line)
        work = f"its speed against {name} ({theirs:.2f} s)"
        yield measured(work, theirs / seconds, "×")
    arguments = ("census.csv", "--count", "--jobs", 2, "--summary", "counts.csv")
    seconds = command("solve", *arguments, folder=folder).seconds
    assert [row["count"] for row in rows("counts.csv", folder)] == listed
    yield measured("its chains fed back to `solve --count --jobs 2`", seconds, " s")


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
    yield measured(work, one.seconds / two.seconds, "×")


def unique_chains(folder):
    runs = [
        command("design", "4x4x4", "--foldings", 1, "--seed", seed, folder=folder, repeats=1)
        for seed in range(5)
    ]
    assert all("Exactly 1 folding" in run.out for run in runs)
    work = "a new 4x4x4 with one folding: the worst of 5 seeds"
    yield measured(work, max(run.seconds for run in runs), " s")


def main(peers):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = (census(folder, peers), jobs(folder), unique_chains(folder))
        show("Census, batches and design", MEASURED, (line for part in parts for line in part))
