"""CSV and TSV files with a chain in each row, as spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple, TextIO

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import values
from cubeworks.models.inputs.source import FENCE

COLUMNS = ("name", "chain", "box", "loop", "notation")
TITLE_LINES = 50
"""How far down the header may be."""


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def find_header(stream: TextIO) -> Header | None:
    """The line, among those with a `chain` cell, that names most of our columns."""
    headers = [
        Header(number, delimiter, columns)
        for number, line in enumerate(islice(stream, TITLE_LINES), 1)
        if "chain" in line.lower() and len(line) < 100_000
        for delimiter in "\t,;|"
        if "chain" in (columns := _titles(next(_reader([line], delimiter))))
    ]
    stream.seek(0)
    return max(
        headers, key=lambda h: (len(set(h.columns) & set(COLUMNS)), len(h.columns)), default=None
    )


def read_rows(
    stream: TextIO, warn: Callable[[str], None]
) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """The line number of each row that isn't empty, with its fields or what is wrong with it."""
    header = find_header(stream)
    if header is None:
        raise InputError(
            f"no header row has a 'chain' column; the columns are {', '.join(COLUMNS)}"
        )
    for column in COLUMNS:
        if header.columns.count(column) > 1:
            raise InputError(f"line {header.line}: the column '{column}' is there twice")
    if others := [
        _with_hint(title, header) for title in header.columns if title not in ("", *COLUMNS)
    ]:
        warn(f"skipping the column{'s' * (len(others) > 1)} {', '.join(others)}")

    body = (FENCE.sub("", line) for line in islice(stream, header.line, None))
    lines = enumerate(body, header.line + 1)
    for number, row in _records(lines, header.delimiter):
        if isinstance(row, InputError):
            yield number, row
        elif any(cell.strip(" \t\x1a") for cell in row) and _titles(row) != header.columns:
            yield number, _fields(row, header)


def _records(
    lines: Iterator[tuple[int, str]], delimiter: str
) -> Iterator[tuple[int, list[str] | InputError]]:
    """A quoted cell may span lines, but a quote that never closes spoils only its own row."""
    again: list[tuple[int, str]] = []

    def take() -> tuple[int, str] | None:
        return again.pop() if again else next(lines, None)

    while first := take():
        taken = [first]

        def feed(taken: list[tuple[int, str]] = taken) -> Iterator[str]:
            yield taken[0][1]
            while len(taken) < 1000 and (more := take()):
                taken.append(more)
                yield more[1]

        try:
            # Spaces after a closing quote are harmless, but a strict reader trips on them.
            tidy = (re.sub(rf'" +(?=[{delimiter}\n]|$)', '"', line) for line in feed())
            yield first[0], next(_reader(tidy, delimiter, strict=True), [])
        except csv.Error as error:
            again += reversed(taken[1:])
            yield first[0], InputError(f"the row is not valid CSV; check its quotes ({error})")


def _reader(
    lines: "Iterator[str] | list[str]", delimiter: str, strict: bool = False
) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _titles(row: list[str]) -> list[str]:
    titles = [values.plain(cell).lower() for cell in row]
    while titles and not titles[-1]:
        titles.pop()
    return titles


def _with_hint(title: str, header: Header) -> str:
    close = get_close_matches(title, [c for c in COLUMNS if c not in header.columns], n=1)
    return values.shown(title) + (f" (did you mean '{close[0]}'?)" if close else "")


def _fields(row: list[str], header: Header) -> dict[str, str] | InputError:
    if any(cell.strip() for cell in row[len(header.columns) :]):
        return InputError(
            f"the row has {len(row)} cells but the header has {len(header.columns)}; "
            f"put quotes round a chain or box that contains {header.delimiter!r}"
        )
    cells = zip(header.columns, map(_unguarded, row), strict=False)
    return {title: cell for title, cell in cells if title in COLUMNS and cell}


def _unguarded(cell: str) -> str:
    """Without the `="..."` or the apostrophe that keeps a spreadsheet from computing it."""
    return re.sub(r"""^="(.*)"$|^'(?=[=+\-@])""", r"\1", cell.strip())
