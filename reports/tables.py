"""Results as CSV rows. A spreadsheet never takes a user's text in them for a formula."""

import json
import locale
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from cubeworks.models.errors import LEFT_OUT, InputError
from cubeworks.models.inputs.kinds import KINDS
from cubeworks.models.inputs.tables import DATA, title
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import SCALAR_KEYS, Result
from cubeworks.models.saving import replacing
from cubeworks.reports.captions import printable
from cubeworks.reports.families import VIEWS

_OF_A_MODEL = ("applied", "assumed", "values", "own_rules", "checker")
_OF_PUZZLES = (column for family in KINDS.values() for column in family.columns)
_ADDED_LATER = ("spare", "placements", "broken_rule")
"""These come last, so that the columns of earlier releases keep their places."""
_ALL = dict.fromkeys([*SCALAR_KEYS, *_OF_PUZZLES, "file", *_OF_A_MODEL])
SUMMARY_COLUMNS = (*(column for column in _ALL if column not in _ADDED_LATER), *_ADDED_LATER)
LONGEST_CELL = 32_767
"""What Excel holds."""

_FORMULA = r"""(?=[\s"]*[=+\-@])"""
_LIKE_A_VALUE = re.compile(
    r"true|false|(?=.*\d)(?:[-+\d\s.,:/%()$€£¥]|(?<=\d)[et]|[ap]m\b"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+)++",
    re.IGNORECASE,
)
"""A spreadsheet would make a number, a date, a time or a truth value of this text."""
_LONGEST_FORMULA = 255
_EXACT = 10**15
"""Excel rounds a number with more digits."""

Row = Sequence[Any]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Row], excel: bool = False) -> None:
    """For `excel` the file is marked as UTF-8, and follows this machine's way with numbers."""
    separator = ";" if excel and _decimal_comma() else ","

    def cell(value: Any, place: int) -> str:
        if isinstance(value, str):
            return _text(value, place == 0, excel)
        if excel and isinstance(value, int) and abs(value) >= _EXACT:
            return _text(str(value), place == 0, excel)
        return "" if value is None else str(value).replace(".", "," if separator == ";" else ".")

    # The csv module can't be told to quote a semicolon.
    with replacing(path) as stream:
        if excel:
            stream.write("\ufeff")
        for row in chain([columns], rows):
            stream.write(separator.join(map(cell, row, range(len(row)))) + "\n")


@lru_cache(maxsize=1024)
def _text(value: str, first: bool, excel: bool) -> str:
    """An apostrophe stops a formula. Where a spreadsheet parts cells at semicolons, one could begin
    after any semicolon too, except within the quotes of a row's first cell."""
    text = value if value.isprintable() else printable(value)
    if excel and len(text) >= LONGEST_CELL:
        text = LEFT_OUT
    elif excel and len(text) <= _LONGEST_FORMULA and _LIKE_A_VALUE.fullmatch(text):
        text = f'="{text}"'
    else:
        text = re.sub(("^" if first else "(?:^|(?<=;))") + _FORMULA, "'", text)
    quoted = re.search('[,;"]', text) or text != text.strip()
    return '"' + text.replace('"', '""') + '"' if quoted else text


def _decimal_comma() -> bool:
    before = locale.setlocale(locale.LC_NUMERIC)
    with suppress(locale.Error):
        locale.setlocale(locale.LC_NUMERIC, "")
    point = locale.localeconv()["decimal_point"]
    locale.setlocale(locale.LC_NUMERIC, before)
    return point == ","


def solution_table(
    kind: str, solved: Callable[[], Iterable[tuple[Mapping[str, Any], Iterable[Row]]]]
) -> tuple[Row, Iterator[Row]]:
    """The columns and rows of `--csv`, from the JSON and the rows of each result. A field of the
    `states` has a column of its own name, or `state.NAME` if that is taken."""
    columns = (*VIEWS[kind].COLUMNS, "file")
    states = (state for r, _ in solved() if r.get("kind") == kind for state in r.get("states", ()))
    fields = dict.fromkeys(chain.from_iterable(states))

    def along(states: Iterable[Mapping[str, Any]]) -> Iterator[Row]:
        for state in states:
            yield [as_json(v) if isinstance(v, list | dict) else v for v in map(state.get, fields)]
        yield from repeat([None] * len(fields))

    rows = (
        (*row, record.get("file"), *more)
        for record, own in solved()
        if record.get("kind") == kind
        for row, more in zip(own, along(record.get("states", ())), strict=False)
    )
    return (*columns, *(f"state.{name}" if name in columns else name for name in fields)), rows


def result_table(result: Result) -> tuple[Row, Iterator[Row]]:
    if result.route is not None:
        require_puzzle(result)
    kind = result.kind or "snake"
    record = {"kind": kind, "file": result.file, "states": result.states or ()}
    return solution_table(kind, lambda: [(record, VIEWS[kind].rows(result))])


def require_puzzle(result: Result) -> None:
    if not isinstance(result.puzzle, Puzzle):
        raise InputError(
            f"the result {result.name!r} comes without its puzzle, which is needed to show it; "
            "use read_results, or dataclasses.replace(result, puzzle=cubeworks.load(...))"
        )


def summary_table(
    records: Callable[[], Iterable[dict[str, Any]]], own_cells: Sequence[Mapping[str, str]]
) -> tuple[Row, Iterator[Row]]:
    """The columns and rows of `--summary`, from the JSON of each result, and from the cells that
    each puzzle had in the user's own columns. One that has a name of ours becomes `input.NAME`."""
    names = dict.fromkeys(name for r in records() for name in r.get("puzzle", {}).get("data", ()))
    ours = [*SUMMARY_COLUMNS, *map(_data_column, names)]
    theirs = dict.fromkeys(chain.from_iterable(own_cells))
    rows = (
        [*map(_summary_cells(record).get, ours), *(_own_value(own.get(name)) for name in theirs)]
        for record, own in zip(records(), own_cells, strict=True)
    )
    return [*ours, *(f"input.{name}" if title(name) in ours else name for name in theirs)], rows


def _own_value(cell: str | None) -> Decimal | str | None:
    """A plain number stays a number, so it gets no apostrophe before its minus sign."""
    if cell and len(cell) <= 15 and re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", cell):
        return Decimal(cell)
    return cell


def _summary_cells(record: dict[str, Any]) -> dict[str, Any]:
    """They are enough to solve the puzzle again."""
    fields = dict(record.get("puzzle", {}))
    board, data = dict(fields.pop("board", {})), fields.pop("data", {})
    if {"width", "height"} <= board.keys():
        board["board"] = f"{board.pop('width')}x{board.pop('height')}"
    if "box" in fields:
        fields["box"] = "x".join(map(str, fields["box"]))
    if "shape" in fields:
        fields["shape"] = " | ".join(layer.replace("\n", "/") for layer in fields["shape"])
    flat = {**fields.pop("rules", {}), **fields, **board}
    if "die" in record:  # the same die, as it was chosen to start
        flat["die"] = list(record["die"].values())
    cells = record | {key: _bounded(_typed(value)) for key, value in flat.items()}
    cells |= {
        key: _bounded(json.dumps(record[key])) for key in ("applied", "values") if key in record
    }
    cells |= {_data_column(name): as_json(value) for name, value in data.items()}
    return cells | {"assumed": " ".join(record.get("assumed", ())) or None}


def as_json(value: object) -> str:
    """As JSON, though a plain word needs no quotes. pandas takes a bare null or NA for a gap, and
    an apostrophe would be put after a semicolon."""
    reserved = r"(?:true|false|null|none|nan?|inf|infinity)$"
    if isinstance(value, str) and re.fullmatch(rf"(?!{reserved})[^\W\d]\w*", value, re.IGNORECASE):
        return value
    return " null" if value is None else json.dumps(value).replace(";", r"\u003b")


def _data_column(name: str) -> str:
    return DATA + (name if re.fullmatch(r"[\w.-]+( [\w.-]+)*", name) else as_json(name))


def _typed(value: Any) -> str:
    """A field of a puzzle file, as one would type it into a cell."""
    match value:
        case bool():
            return "yes" if value else "no"
        case Mapping():
            return "; ".join(f"{key}={_typed(member)}" for key, member in value.items())
        case [int(first), *_]:
            numbers = ",".join(map(str, value))
            return f"({numbers})" if first < 0 else numbers
        case [str(), *_]:
            return " / ".join(value)
        case list():
            return "; ".join(map(_typed, value))
    return str(value)


def _bounded(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else LEFT_OUT
