"""CSV and TSV files, as spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values

TITLE_LINES = 50
"""How far down the header may be."""
DATA = "data."

_LINE = re.compile(r".*\n|.+")
_GUARD = re.compile(r"""^="(.*)"$|^'(?=[\s"]*[=+\-@])""")


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]
    """As keys, which `title` makes."""
    names: Sequence[str] = ()
    """As they are written."""


def lines_of(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def title(cell: object) -> str:
    """A column's name as a key. The names in a puzzle's data are its author's, and stay so."""
    if (name := str(cell).strip()).lower().startswith(DATA):
        return DATA + name[len(DATA) :]
    return values.plain(str(cell)).lower().replace(" ", "_").replace("-", "_")


def find_header(text: str, keys: Collection[str], known: Collection[str]) -> Header | None:
    """The line, among those with one of the keys as a cell, that names most known columns."""
    headers = [
        Header(number, delimiter, columns, [unguarded(name) for name in names[: len(columns)]])
        for number, line in enumerate(islice(lines_of(text), TITLE_LINES), 1)
        if len(line) < 100_000 and any(key in line.lower() for key in keys)
        for delimiter in "\t,;|"
        if set(keys) & set(columns := _titles(names := next(_reader([line], delimiter))))
    ]
    return max(
        headers, key=lambda h: (len(set(h.columns) & set(known)), len(h.columns)), default=None
    )


def read_rows(text: str, header: Header) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    """The line number of each row that isn't empty, with its cells or what is wrong with it."""
    # Spaces after a closing quote are harmless, but a strict reader trips on them.
    edge = rf"[^{header.delimiter}\n]"
    text = re.sub(rf'(?<!{edge})( *"(?:[^"]|"")*+") *(?!{edge})', r"\1", text)
    lines, at = list(lines_of(text)), header.line
    while at < len(lines):
        # A quoted cell may span lines, but a quote that never closes spoils only its own row.
        ahead = map(lines.__getitem__, range(at, min(at + 1000, len(lines))))
        reader, at = _reader(ahead, header.delimiter, strict=True), at + 1
        try:
            row = next(reader)
        except csv.Error as error:
            yield at, InputError(f"the row is not valid CSV; check its quotes ({error})")
            continue
        repeated = row and title(row[0]) == header.columns[0] and _titles(row) == header.columns
        if "".join(row).strip() and not repeated:
            yield at, _cells(row, header)
        at += reader.line_num - 1


def _reader(lines: Iterable[str], delimiter: str, strict: bool = False) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _titles(row: list[str]) -> list[str]:
    titles = list(map(title, row))
    while titles and not titles[-1]:
        titles.pop()
    return titles


def _cells(row: list[str], header: Header) -> dict[str, str] | InputError:
    if any(cell.strip() for cell in row[len(header.columns) :]):
        return InputError(
            f"the row has {len(row)} cells but the header has {len(header.columns)}; "
            f"put quotes round a value that contains {header.delimiter!r}"
        )
    cells = zip(header.columns, map(unguarded, row), strict=False)
    return {column: cell for column, cell in cells if cell}


def unguarded(cell: str) -> str:
    """Without the `="..."` or the apostrophe that keeps a spreadsheet from computing it."""
    cell = cell.strip()
    return _GUARD.sub(r"\1", cell) if cell.startswith(("=", "'")) else cell
