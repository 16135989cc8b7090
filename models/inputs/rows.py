"""A row as a puzzle, whether it comes from a file, from pandas or from our own output."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import fields as fields_of
from difflib import get_close_matches

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import fields, tables, values
from cubeworks.models.inputs.documents import parse_json, parse_toml
from cubeworks.models.inputs.kinds import KINDS
from cubeworks.models.result import Result

Warn = Callable[[str], None]
Fields = dict[str, object] | InputError

KEYS = {key: family for family in KINDS.values() for key in family.keys}
"""The columns that show a table to hold puzzles of a family."""
COLUMNS = dict.fromkeys(column for family in KINDS.values() for column in family.columns)
_RESULT = {field.name for field in fields_of(Result)}
_CENSUS = {"segments", "straights", "count", "distinct"}


def find_header(text: str) -> tables.Header | None:
    return tables.find_header(text, KEYS, COLUMNS)


def read_table(text: str, warn: Warn) -> Iterator[tuple[int, Fields]]:
    """The line number of each row, with its puzzle's fields or what is wrong with it."""
    header = find_header(text) or tables.Header(0, ",", [])
    read = row_reader(header.columns, warn)
    for line, cells in tables.read_rows(text, header):
        yield line, cells if isinstance(cells, InputError) else read(cells)


def row_reader(columns: Sequence[str], warn: Warn) -> Callable[[Mapping[str, object]], Fields]:
    """Checks a table's columns once, and gives what turns a row's filled cells into fields."""
    families = {family.name: family for key, family in KEYS.items() if key in columns}
    if not families:
        needs = "; ".join(f"{f.name}: {', '.join(f.columns)}" for f in KINDS.values())
        keys = " or a ".join(repr(family.keys[0]) for family in KINDS.values())
        raise InputError(f"no header row has a {keys} column. The columns are, for {needs}")
    known = [column for family in families.values() for column in family.columns]
    data = {column: _datum_name(column) for column in columns if column.startswith(tables.DATA)}
    if twice := [column for column in (*known, *data) if columns.count(column) > 1]:
        raise InputError(f"the column '{twice[0]}' is there twice")
    ours = {"kind", *data, *_results_among(set(columns))}
    unused = [column for column in known if column not in columns]
    if others := [_with_hint(c, unused) for c in columns if c not in ("", *known, *ours)]:
        warn(f"skipping the column{'s' * (len(others) > 1)} {', '.join(others)}")

    def read(cells: Mapping[str, object]) -> Fields:
        filled = (kind for kind, family in families.items() if cells.keys() & family.keys)
        kind = next(filled, None) or str(cells.get("kind"))
        if kind in KINDS and kind not in families:
            key = KINDS[kind].columns[0]
            return InputError(f"it is a {kind} cube, but there is no '{key}' column to rebuild it")
        family = families.get(kind) or next(iter(families.values()))
        for column in known:
            if column in cells and column not in family.columns:
                warn(f"skipping the column '{column}' in the rows of {family.name} cubes")
        try:
            own = {name: _datum(cells[key]) for key, name in data.items() if key in cells}
            found = family.fields_of({key: cells[key] for key in cells if key in family.columns})
            return found | ({"data": own} if own else {})
        except InputError as error:
            return error

    return read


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


def _with_hint(column: str, unused: Collection[str]) -> str:
    close = get_close_matches(column, unused, n=1)
    return values.shown(column) + (f" (did you mean '{close[0]}'?)" if close else "")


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
