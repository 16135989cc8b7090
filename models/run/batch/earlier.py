"""A batch's journal of version 1 or 2: how it named its run, and which of its rows still hold."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.options import Options
from cubeworks.models.result import Status
from cubeworks.models.run.batch.journal import Journal, header, spelt
from cubeworks.models.run.methods import Choice

_OPTIONS = "method time_limit seed workers spare_cores all count limit raw trace many"
_COLUMNS = ("name", "chain", "box", "loop", "notation")
"""The options that version 1 had, and the columns of a table that it read."""


def names_the_run(
    options: Options,
    method: Choice,
    form: Mapping[str, bool],
    entries: Iterable[Entry],
    version: int,
    first: bytes,
) -> bool:
    if version == 1:
        names = dict.fromkeys([*_OPTIONS.split(), *options.changed])
        asked = f"Options({', '.join(f'{name}={getattr(options, name)!a}' for name in names)})"
        script = method.name if method and options.method == "auto" else None
        rows = [ascii((entry.name, _as_read(entry, 1))) for entry in entries]
        flags = map(ascii, [not form["csv"], form["timus"], script])
        return first == header(1, [asked, *flags, *rows])
    terms = {"options": options.changed, "form": [name for name in form if form[name]]}
    inputs = [{"name": entry.name, "content": _as_read(entry, 2)} for entry in entries]
    return version == 2 and any(
        first == header(2, spelt([terms | model, *inputs])) for model in _models(method)
    )


def _models(method: Choice) -> Iterator[dict[str, object]]:
    """Version 2 named a model file by its lines of code, unless it took the file for its own."""
    yield {}
    if path := method.script if isinstance(method, Method) else method and method.path:
        text = path.read_text(encoding="utf-8")
        lines = (line.rstrip() for line in text.splitlines())
        code = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
        yield {"model": hashlib.sha256(code.encode()).hexdigest()[:16]}


def _as_read(entry: Entry, version: int) -> object:
    """A table's row, without the columns that were skipped then."""
    if not (isinstance(row := entry.content, dict) and ", line " in entry.origin):
        return row
    return {key: row[key] for key in row if (key in _COLUMNS if version == 1 else key != "data")}


def inherit_reports(journal: Journal, entries: Iterable[Entry]) -> None:
    """A row holds if its puzzle is still read as it was. Version 1 kept no file and no puzzle."""
    numbered = enumerate(entries)

    def renewed(task: int, report: list[Any]) -> tuple[int, Any] | None:
        entry = next(entry for number, entry in numbered if number == task)
        record, text, rows = report
        puzzle = entry.puzzle()
        now: dict[str, Any] = {"file": entry.file, "puzzle": puzzle.to_dict(brief=True)}
        same = record.get("puzzle", now["puzzle"]) == now["puzzle"]
        same &= record.get("chain") == now["puzzle"].get("chain")
        same &= _as_read(entry, journal.version) == entry.content
        sound = Status(record["status"]) != Status.INVALID and record["kind"] == puzzle.kind
        return (task, [record | now, text, rows]) if same and sound else None

    journal.inherit(renewed)
