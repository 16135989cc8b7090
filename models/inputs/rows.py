"""A row as a puzzle, whether it comes from a file, from pandas or from our own output."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import fields as fields_of
from difflib import get_close_matches

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import fields, tables, values
from cubeworks.models.inputs.documents import parse_json, parse_toml
from cubeworks.models.inputs.kinds import KINDS, Kind
from cubeworks.models.result import Result

Warn = Callable[[str], None]
Fields = dict[str, object] | InputError

KEYS = {key: family for family in KINDS.values() for key in family.keys}
"""The columns that show a table to hold puzzles of a family."""
COLUMNS = dict.fromkeys(column for family in KINDS.values() for column in family.columns)
_RESULT = {field.name for field in fields_of(Result)}
_CENSUS = {"segments", "straights", "count", "distinct"}

_THOUSANDS = r"[1-9]\d{0,2}(\.\d{3})+"
_DECIMAL_COMMA = re.compile(rf"[-+]?(\d+|{_THOUSANDS}),\d+([eE][-+]?\d+)?")


def find_header(text: str) -> tables.Header | None:
    return tables.find_header(text, KEYS, COLUMNS)


def read_table(text: str, warn: Warn) -> Iterator[tuple[int, Fields, dict[str, str]]]:
    """For each row: its line number, its puzzle's fields or what is wrong with them, and its cells
    in the user's own columns."""
    header = find_header(text) or tables.Header(0, ",", [])
    reader = RowReader(header.columns, warn, decimal_comma=header.delimiter == ";")
    names = dict(zip(header.columns, header.names, strict=True))
    for line, cells in tables.read_rows(text, header):
        if isinstance(cells, InputError):
            yield line, cells, {}
        else:
            own = {names[column]: cells.get(column, "") for column in reader.own_columns}
            yield line, reader.read(cells), own


class RowReader:
    """Checks a table's columns once, and then turns each row's filled cells into fields."""

    def __init__(self, columns: Sequence[str], warn: Warn, decimal_comma: bool = False) -> None:
        self._warn, self._decimal_comma = warn, decimal_comma
        self._kinds = {kind.name: kind for key, kind in KEYS.items() if key in columns}
        if not self._kinds:
            needs = "; ".join(f"{k.name}: {', '.join(k.columns)}" for k in KINDS.values())
            keys = " or a ".join(repr(kind.keys[0]) for kind in KINDS.values())
            raise InputError(f"no header row has a {keys} column. The columns are, for {needs}")
        self._keys = [column for kind in self._kinds.values() for column in kind.columns]
        self._data = {c: _datum_name(c) for c in columns if c.startswith(tables.DATA)}
        results = _results_among(set(columns))
        self._is_summary = "status" in results
        ours = {"", "kind", *self._keys, *self._data, *results}
        self.own_columns = [column for column in columns if column not in ours]
        """Those that say nothing of the puzzle, such as its owner."""
        if twice := [c for c in (*self._keys, *self._data) if columns.count(c) > 1]:
            raise InputError(f"the column '{twice[0]}' is there twice")
        unused = [key for key in self._keys if key not in columns]
        for column in self.own_columns:
            if key := _misspelt_key(column, unused):
                shown = values.shown(column)
                warn(f"the column {shown} is no part of the puzzle; did you mean '{key}'?")

    def read(self, cells: Mapping[str, object]) -> Fields:
        try:
            kind = self._kind_of(cells)
            for column in self._keys:
                if column in cells and column not in kind.columns:
                    self._warn(f"skipping the column '{column}' in the rows of {kind.name} cubes")
            data = {
                name: self._read_datum(column, cells[column])
                for column, name in self._data.items()
                if column in cells
            }
            found = kind.fields_of({key: cells[key] for key in cells if key in kind.columns})
        except InputError as error:
            return error
        return found | {"data": data} if data else found

    def _kind_of(self, cells: Mapping[str, object]) -> Kind:
        filled = (name for name, kind in self._kinds.items() if cells.keys() & kind.keys)
        name = next(filled, None) or str(cells.get("kind"))
        if name in KINDS and name not in self._kinds:
            key = KINDS[name].columns[0]
            raise InputError(f"it is a {name} cube, but there is no '{key}' column to rebuild it")
        return self._kinds.get(name) or next(iter(self._kinds.values()))

    def _read_datum(self, column: str, cell: object) -> object:
        """Spreadsheets part cells with semicolons where the comma is the decimal mark. A dot may
        then mark thousands, except in our own summary, whose data is always spelt as in JSON."""
        if self._decimal_comma and isinstance(cell, str):
            if _DECIMAL_COMMA.fullmatch(cell):
                return float(cell.replace(".", "").replace(",", "."))
            if re.fullmatch(rf"[-+]?{_THOUSANDS}", cell) and not self._is_summary:
                fraction = f" or {cell.replace('.', ',')}" if cell.count(".") == 1 else ""
                raise InputError(
                    f"{column}: in a table with semicolons, a dot in {cell} may mark thousands; "
                    f"write {cell.replace('.', '')}{fraction}"
                )
        return _datum(cell)


def _datum(cell: object) -> object:
    """A number, a list or the like if it is spelt as in JSON or TOML, and otherwise text."""
    if isinstance(cell := fields.whole(cell), str):
        with suppress(InputError):
            return parse_json(cell.lower() if cell.lower() in ("true", "false") else cell)
        with suppress(InputError):
            return cell if "#" in cell or "\n" in cell else parse_toml(f"cell = {cell}")["cell"]
    return cell


def _datum_name(column: str) -> str:
    name = column.removeprefix(tables.DATA)
    return str(_datum(name)) if name.startswith('"') else name


def _misspelt_key(column: str, unused: Collection[str]) -> str | None:
    """The key that a column may have been meant for."""
    if datum := re.fullmatch(r"data[_:/]+(.+)", column):
        return tables.DATA + datum[1]
    return next(iter(get_close_matches(column, unused, n=1, cutoff=0.65)), None)


def _results_among(keys: Set[str]) -> Set[str]:
    """What a summary, `--json` or a census holds beside the puzzle, if these keys are of one."""
    if "status" in keys and keys & {"seconds", "reason", "puzzle"}:
        return _RESULT | COLUMNS.keys()
    return _CENSUS if keys >= _CENSUS - {"segments"} else set()


def without_results(record: dict[str, object]) -> dict[str, object]:
    if not (results := _results_among(record.keys())):
        return record
    if isinstance(puzzle := record.get("puzzle"), dict):
        return {"name": record.get("name"), **fields.table(puzzle)}
    return {key: record[key] for key in record if key not in results - {"kind", *COLUMNS}}
