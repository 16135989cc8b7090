"""The census, the designer and parallel batches."""

import shlex
import tempfile
from pathlib import Path

from benchmarks.measuring import CUBEWORKS, MEASURED, command, measured, show
from benchmarks.snakes import best_time
from support.cases import rows


def census(folder, peers):
    seconds = best_time([*CUBEWORKS, "census", "3x3x3", "--csv", folder / "census.csv"])
    listed = [row["count"] for row in rows("census.csv", folder)]
    assert len(listed) == 11_487
    yield measured("the 3x3x3 census", seconds, " s")
    for name, line in peers:
        theirs = best_time(shlex.split(line))
        yield measured(f"the same by {name}", theirs, " s")
    arguments = ("census.csv", "--count", "--jobs", 2, "--summary", "counts.csv")
    seconds = command("solve", *arguments, folder=folder).seconds
    assert [row["count"] for row in rows("counts.csv", folder)] == listed
    yield measured("its chains fed back to `solve --count --jobs 2`", seconds, " s")


def unique_chains(folder):
    runs = [
        command("design", "4x4x4", "--foldings", 1, "--seed", seed, folder=folder, repeats=1)
        for seed in range(5)
    ]
    assert all("Exactly 1 folding" in run.out for run in runs)
    work = "a new 4x4x4 with one folding: the worst of 5 seeds"
    yield measured(work, max(run.seconds for run in runs), " s")


def cost_of_a_run(folder):
    """A search of the 2x2x2 takes next to no time, so what is left is the run's own process."""
    options = ("tiny", "--methods", "backtrack", "--repeats", 1, "--seeds")
    one, many = (command("compare", *options, n, folder=folder).seconds for n in (1, 101))
    yield measured("what each run adds to `compare`", (many - one) / 100, " s")


def main(peers):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = (census(folder, peers), unique_chains(folder), cost_of_a_run(folder))
        show("Census, batches and design", MEASURED, (line for part in parts for line in part))
