"""A batch that the tests break, and what it leaves on disk."""

import csv
from pathlib import Path

PARTIAL = Path("out.csv.partial")
COUNT = ("solve", "chains.csv", "--count", "--summary", "out.csv")


def table(path="out.csv"):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [{**row, "seconds": None} for row in csv.DictReader(lines)]


def finished():
    return PARTIAL.exists() and PARTIAL.read_bytes().count(b"\n") - 1
