"""Results as CSV rows. A spreadsheet never takes a user's text in them for a formula."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cubeworks.models.result import SCALAR_KEYS
from cubeworks.reports.captions import printable
from cubeworks.reports.files import replacing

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
