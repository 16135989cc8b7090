"""The tables of puzzles with known answers."""

import csv
from pathlib import Path

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"


def rows(table, folder=CASES):
    return list(csv.DictReader((folder / table).read_text(encoding="utf-8").splitlines()))
