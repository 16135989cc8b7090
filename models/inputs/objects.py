"""Puzzles as a Python program holds them. Neither numpy nor pandas is imported to read theirs."""

import json
import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import answers, rows, tables, values
from cubeworks.models.inputs.files import Entry, Inputs, is_known, only
from cubeworks.models.inputs.rows import Warn
from cubeworks.models.inputs.snake.fields import read_box, read_target
from cubeworks.models.inputs.source import read_file
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result
from cubeworks.models.snake.shape import Shape

Cells = dict[object, object]


def is_source(given: object) -> bool:
    """Whether it stands for puzzles, and so is no model."""
    kinds = (Puzzle, str, os.PathLike, Mapping, list, tuple)
    return isinstance(given, kinds) or hasattr(given, "__array__")


def load(source: object, warn: Warn) -> Puzzle:
    if isinstance(source, Puzzle):
        return source
    what = source if isinstance(source, str | os.PathLike) else "this"
    return only(entries(source, warn), what).puzzle()


def entries(source: Any, warn: Warn) -> Iterator[Entry]:
    """Of a name, a chain, a mapping of fields, a row, a DataFrame, or any collection of these."""
    if isinstance(source, Puzzle):
        yield Entry(source.name, "", source)
    elif isinstance(source, os.PathLike) or (isinstance(source, str) and not _is_chain(source)):
        yield from Inputs([os.fspath(source)], warn=warn)
    elif isinstance(source, Mapping):
        yield Entry("puzzle", "", _with_whole_numbers(source))
    elif hasattr(source, "columns"):
        read = rows.RowReader(list(map(tables.title, source.columns)), warn).read
        floats = _data_in_floats(source)
        for label, row in zip(source.index, source.to_dict("records"), strict=True):
            yield Entry(f"puzzle-{label}", f"row {label}", read(_cells(row, floats)))
    elif (row := _as_row(source)) is not None:
        reader = rows.RowReader(list(map(tables.title, row)), warn)
        yield Entry("puzzle", "", reader.read(_cells(row)))
    elif isinstance(source, Iterable) and not isinstance(source, str | bytes):
        members = list(source)
        if members and all(map(_is_entry, members)):
            yield Entry("puzzle", "", {"chain": _plain(members)})
        else:
            yield from (entry for member in members for entry in entries(member, warn))
    elif isinstance(source, str | float) or hasattr(source, "__index__"):
        yield Entry("puzzle", "", _with_whole_numbers({"chain": source}))
    else:
        raise InputError(f"{values.shown(source)} is not a puzzle")


def box(given: object) -> Shape:
    return read_box(_plain(given))


def target(given: object) -> tuple[Shape, bool]:
    """What a chain is designed for, and whether it is a loop: a box, a snake, or its file."""
    if isinstance(given, Puzzle | Mapping):
        return read_target(given.to_dict() if isinstance(given, Puzzle) else _plain(given))
    if isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        if not re.fullmatch(r"[-\d\s,;xX×*()\[\]]+", name) or Path(name).is_file():
            entry = only(Inputs([name]), name)
            with values.within(entry.origin):
                return read_target(entry.fields())
    return box(given), False


def answer(given: Any) -> str:
    """As the text that `check` takes."""
    if isinstance(given, Result):
        return json.dumps(given.to_dict())
    if isinstance(given, str):
        return answers.answer_text(given)
    if isinstance(given, os.PathLike):
        return read_file(os.fspath(given))
    if hasattr(given, "columns"):
        return str(given.convert_dtypes().to_csv(index=False))
    if not isinstance(plain := _plain(given), list | dict):
        raise InputError(f"{values.shown(given)} is not a route or a folding")
    return json.dumps(plain, default=str)


def _is_chain(text: str) -> bool:
    """A chain repeats a few symbols, which a misspelt name doesn't."""
    if is_known(text) or re.search(r"[/\\][^\W\d]{2}|\w\.[a-z]{3,5}$", text):
        return False
    letters = set(filter(str.isalpha, text))
    return len(text) > 1 and (letters <= set("STUDLRFB") or len(text) >= 3 * len(letters))


def _is_entry(member: object) -> bool:
    """Whether it is part of a chain: a count, a joint or a cell."""
    member = _plain(member)
    if isinstance(member, list):
        return len(member) in (2, 3) and all(isinstance(part, int | float) for part in member)
    if isinstance(member, str):
        return len(member) == 1
    return isinstance(member, int | float) and member < 10**5


def _as_row(source: Any) -> Cells | None:
    """A row of `iterrows` or `itertuples`. A Series that isn't labelled by columns is a list."""
    if hasattr(source, "_asdict"):
        row = {key: cell for key, cell in source._asdict().items() if key != "Index"}
        if renamed := [key for key in _cells(row) if re.fullmatch(r"_\d+", key)]:
            raise InputError(
                f"itertuples has renamed a column to {renamed[0]}, as it does if the name has a "
                "space or a dot; use iterrows, or give the whole DataFrame to load_all"
            )
        return row
    labelled = hasattr(source, "keys") and set(map(tables.title, source.keys())) & set(rows.KEYS)
    return dict(source) if labelled else None


def _data_in_floats(frame: Any) -> set[object]:
    """The columns of data that would hold floats even if they had no gap."""
    return {
        name
        for name, column in frame.select_dtypes(float).items()
        if tables.title(name).startswith(tables.DATA)
        if column.notna().all() or (column.dropna() % 1).any()
    }


def _with_whole_numbers(row: Mapping[Any, object], floats: Container[object] = ()) -> Cells:
    """A gap in another row makes pandas hold a column of whole numbers as floats. They are made
    whole again, except in the columns that are known to be of `floats`."""
    cells = dict(_plain(row))
    for column, cell in cells.items():
        whole = isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53
        if whole and column not in floats:
            cells[column] = int(cell)
    return cells


def _cells(row: Mapping[object, object], floats: Container[object] = ()) -> dict[str, object]:
    cells = {
        tables.title(column): tables.unguarded(cell) if isinstance(cell, str) else cell
        for column, cell in _with_whole_numbers(row, floats).items()
    }
    return {column: cell for column, cell in cells.items() if cell not in (None, "")}


def _plain(value: Any) -> Any:
    """In the types that JSON has. What pandas holds for an empty cell is `None`."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple | range):
        return [member if type(member) in (int, str) else _plain(member) for member in value]
    is_gap = not isinstance(value, str | int) and str(value) in ("nan", "<NA>", "NaT")
    return None if is_gap else value
