"""Results as CSV rows. A spreadsheet never takes a user's text in them for a formula."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from cubeworks.models.result import SCALAR_KEYS, Result
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.reports.captions import printable
from cubeworks.reports.files import replacing

SOLUTION_COLUMNS = {
    "snake": ("name", "folding", "cubelet", "x", "y", "z"),
    "rolling": ("name", "step", "roll", "repeat", "x", "y", "charged", "cost"),
}
SUMMARY_COLUMNS = SCALAR_KEYS

Row = Sequence[Any]


def as_text(value: Any) -> Any:
    """A cell that opens as text if it is text: a leading apostrophe stops a formula."""
    if not isinstance(value, str):
        return value
    text = value if value.isprintable() else printable(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with replacing(path) as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(map(as_text, row) for row in rows)


def summary_row(record: dict[str, Any]) -> Row:
    """From the JSON of a result."""
    return [record.get(key) for key in SUMMARY_COLUMNS]


def solution_rows(result: Result) -> Iterator[Row]:
    """Checked foldings, or a route that is proved best. Step 0 is the start, with no roll."""
    foldings = result.foldings or ([result.cells] if result.cells else [])
    for number, folding in enumerate(foldings, 1):
        for cubelet, cell in enumerate(folding, 1):
            yield (result.name, number, cubelet, *cell)
    if isinstance(result.puzzle, RollingPuzzle) and result.cost is not None:
        for number, step in enumerate(replay(result.puzzle, Route.parse(result.route or "")).steps):
            yield (result.name, number, step.roll, step.repeat, *step.cell, step.charged, step.cost)
