"""An old journal of a batch of puzzles, or of a census."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from cubeworks.models.inputs.files import Entry
from cubeworks.models.method import Method
from cubeworks.models.options import Options
from cubeworks.models.result import Status
from cubeworks.models.run.batch.journal import Journal, first_line, hashed_line
from cubeworks.models.run.batch.tasks import Batch, Work, run_batch
from cubeworks.models.run.methods import Choice
from cubeworks.models.run.old_journals.records import old_first_line, open_old
from cubeworks.models.search import Monitor

_OPTIONS_OF_VERSION_1 = (
    *("method", "time_limit", "seed", "workers", "spare_cores", "all"),
    *("count", "limit", "raw", "trace", "many"),
)
_COLUMNS_OF_VERSION_1 = ("name", "chain", "box", "loop", "notation")


def old_batch(
    batch: Batch,
    entries: Iterable[Entry],
    count: int,
    options: Options,
    method: Choice,
    form: Mapping[str, bool],
) -> Journal | None:
    """The batch's journal, if it is an old one. A row holds if its puzzle is read as it was."""
    if (old := old_first_line(batch.output)) is None:
        return None
    version, numbered = old[0], enumerate(entries)

    def first_lines(version: int) -> Iterator[bytes]:
        if version == 1:
            yield _first_line_of_version_1(entries, options, method, form)
        else:
            yield from _first_lines_of_version_2(entries, options, method, form)

    def renew(task: int, report: list[Any]) -> tuple[int, Any] | None:
        entry = next(entry for number, entry in numbered if number == task)
        record, text, rows = report
        renewed = _renewed_record(record, entry, version)
        return (task, [renewed, text, rows]) if renewed else None

    return open_old(batch, count, first_lines, renew)


def _first_line_of_version_1(
    entries: Iterable[Entry], options: Options, method: Choice, form: Mapping[str, bool]
) -> bytes:
    names = dict.fromkeys([*_OPTIONS_OF_VERSION_1, *options.changed])
    asked = f"Options({', '.join(f'{name}={getattr(options, name)!a}' for name in names)})"
    script = method.name if method and options.method == "auto" else None
    flags = map(ascii, [not form["csv"], form["timus"], script])
    rows = [ascii((entry.name, _as_it_was_read(entry, 1))) for entry in entries]
    return hashed_line(1, [asked, *flags, *rows])


def _first_lines_of_version_2(
    entries: Iterable[Entry], options: Options, method: Choice, form: Mapping[str, bool]
) -> Iterator[bytes]:
    """Version 2 named a model file by its lines of code, unless it took the file for its own."""
    terms = {"options": options.changed, "form": [name for name in form if form[name]]}
    inputs = [{"name": entry.name, "content": _as_it_was_read(entry, 2)} for entry in entries]
    yield first_line([terms, *inputs], version=2)
    if method and (path := method.script if isinstance(method, Method) else method.path):
        lines = (line.rstrip() for line in path.read_text(encoding="utf-8").splitlines())
        code = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
        model = {"model": hashlib.sha256(code.encode()).hexdigest()[:16]}
        yield first_line([terms | model, *inputs], version=2)


def _as_it_was_read(entry: Entry, version: int) -> object:
    """An entry's content. A table's row lacks the columns that were skipped then."""
    row = entry.content
    if not (isinstance(row, dict) and ", line " in entry.origin):
        return row
    if version == 1:
        return {key: row[key] for key in row if key in _COLUMNS_OF_VERSION_1}
    return {key: row[key] for key in row if key != "data"}


def _renewed_record(record: dict[str, Any], entry: Entry, version: int) -> dict[str, Any] | None:
    """With its file and its puzzle, which version 1 didn't keep. `None` if it no longer holds."""
    puzzle = entry.puzzle()
    now: dict[str, Any] = {"file": entry.file, "puzzle": puzzle.to_dict(brief=True)}
    still_holds = (
        Status(record["status"]) != Status.INVALID
        and record["kind"] == puzzle.kind
        and record.get("puzzle", now["puzzle"]) == now["puzzle"]
        and record.get("chain") == now["puzzle"].get("chain")
        and _as_it_was_read(entry, version) == entry.content
    )
    return record | now if still_holds else None


def redo_unless_self_contained(
    journal: Journal, entries: Iterable[Entry], work: Work, batch: Batch, monitor: Monitor
) -> None:
    """An earlier release stored the reports of a modeller's file without the files that it read,
    so an edit to those can't be seen. The reports stand if the model reads none, as one more solve
    of the first puzzle shows."""
    old = [n for n in range(journal.tasks) if n in journal and isinstance(journal[n], list)]
    if not old:
        return
    with Journal(None, b"", 1) as trial:
        for _ in run_batch(islice(entries, 1), work, None, trial, batch, monitor):
            pass
        self_contained = trial.complete and trial[0]["files"] == {}
    if not self_contained:
        for task in old:
            journal.forget(task)


def old_census(batch: Batch, terms: Mapping[str, object], tasks: int) -> Journal | None:
    """The journal of a census, if it is an old one."""
    import numpy as np

    def first_lines(version: int) -> list[bytes]:
        if version == 1:
            return [hashed_line(1, map(ascii, ["census", *terms.values()]))]
        return [first_line([terms], version=2)]

    def renew(task: int, rows: list[Any]) -> tuple[int, Any]:
        return task, np.array(rows, np.uint64).reshape(-1, 3).ravel().tolist()

    return open_old(batch, tasks, first_lines, renew)
