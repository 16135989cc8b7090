"""This checkout beside another installation, taken in turns so that both meet the same noise."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from shutil import which

from benchmarks.measuring import CUBEWORKS, command, figure, process, show
from benchmarks.rolling import as_file, random_board
from benchmarks.snakes import listed
from support.cases import CASES

WHOLE = ["solve classic", "solve dice", "solve king", "census 3x3x3", "solve many.csv --count"]
WHOLE += ["design 4x4x4 --foldings 1", "solve all-turns --explain"]
SOLVING = [
    "king --count",
    "king --method cpsat",
    "king --method cpsat --count",
    "hard.txt --count",
    "five.txt",
    "horizon",
    "board.toml --method graph",
    "board.toml --method dijkstra",
    "board.toml --method grid",
    "mosaic --method tour --count",
    "tour.toml --method tour",
    "tour.toml --method tour-backtrack",
]


def in_turns(work, measure, other):
    rounds = [[measure(program) for program in (CUBEWORKS, [other])] for _ in range(5)]
    ours, theirs = map(min, zip(*rounds, strict=True))
    return work, f"{figure(ours)} s", f"{figure(theirs)} s", f"{ours / theirs:.2f}×"


def own_script(folder, program):
    """The time of an installation's own copy of the rolling script, by the Python beside it."""
    python = sys.executable if program is CUBEWORKS else which("python", path=Path(*program).parent)
    with tempfile.TemporaryDirectory(dir=folder) as copy:
        command("new", "rolling", repeats=1, program=program, folder=copy)
        run = process([python, "rolling.py", "dice"], folder=copy)
    assert "costs 25" in run.out
    return run.seconds


def lines(folder, other):
    def run(words, program):
        return command(*words.split(), repeats=1, program=program, folder=folder)

    run("census 3x3x3 --csv all.csv", CUBEWORKS)
    census = (folder / "all.csv").read_text().splitlines(keepends=True)
    (folder / "many.csv").write_text("".join(census[:2501]))
    (folder / "hard.txt").write_text(listed("4x4x4")[15])
    (folder / "five.txt").write_text(listed("5x5x5")[0])
    (folder / "board.toml").write_text(as_file(random_board(60)))
    (folder / "tour.toml").write_text((CASES / "rolling/tours/cheapest-6x6.toml").read_text())
    for words in WHOLE:
        yield in_turns(f"`{words}`, whole process", lambda p, w=words: run(w, p).seconds, other)
    yield in_turns("`python rolling.py dice`, whole process", partial(own_script, folder), other)
    for words in SOLVING:

        def solving(program, words=words):
            return json.loads(run(f"solve {words} --json", program).out)["seconds"]

        yield in_turns(f"`{words}`", solving, other)


def main(other):
    with tempfile.TemporaryDirectory() as folder:
        header = ("the best of five", "this", "the other", "ratio")
        show("Beside another installation", header, lines(Path(folder), other))
