"""The example `protein`, beside the plain model and the annealing search of the manual."""

import re
import shutil
import tempfile
from pathlib import Path

import cubeworks
from benchmarks.measuring import figure, show
from support.cases import ROOT, rows

SECONDS = 60
METHODS = ("protein.py", "plain.py", "anneal.py")
LONG = "PPHPPHHPPHHPPPPPHHHHHHHHHHPPPPPPHHPPHHPPHPPHHHHH"
"""The next of the standard sequences. Its published optimum is -23."""
PROTEINS = [
    *((row["sequence"], row["box"], int(row["energy"])) for row in rows("snake/proteins.csv")),
    (LONG, "9x9x1", -23),
    (LONG, "10x10x1", -23),
]


def write_models(folder):
    shutil.copy(ROOT / "models/examples/protein.py", folder)
    page = (ROOT / "docs/optimising.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"(?ms)^```python\n# (\w+\.py)\n(.*?)^```$", page):
        (folder / name).write_text(text, encoding="utf-8")


def fold(sequence, box, energy, method):
    chain = "?" * (len(sequence) - 2)
    puzzle = {"chain": chain, "box": box, "spare": True, "data": {"sequence": sequence}}
    result = cubeworks.solve(puzzle, method, time_limit=SECONDS)
    if result.status == "solved":
        assert result.cost == energy
        return f"proved in {figure(result.seconds)} s"
    assert result.status == "stopped", result.reason
    if result.best_cost is None:
        return "found none"
    assert result.best_cost >= energy
    bound = "" if result.bound is None else f", with a bound of {result.bound}"
    return f"found {result.best_cost} after {figure(result.improvements[-1][0])} s{bound}"


def each_protein(folder):
    for sequence, box, energy in PROTEINS:
        if len(sequence) >= 20:
            runs = (fold(sequence, box, energy, folder / method) for method in METHODS)
            yield str(len(sequence)), box, str(energy), *runs


def main():
    header = ("length", "box", "optimum", "`protein`", "the plain model", "annealing")
    with tempfile.TemporaryDirectory() as folder:
        write_models(Path(folder))
        show("Proteins", header, each_protein(Path(folder)))
