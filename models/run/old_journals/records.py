"""Opens a journal that may be of version 1 or 2, and takes its records over."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cubeworks.models.run.batch.journal import Journal, Key, partial_path
from cubeworks.models.run.batch.tasks import Batch

Renew = Callable[[Any, Any], tuple[Key, Any] | None]
"""From an old record's task and result to today's, or to `None` if it no longer holds."""

_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, StopIteration)
"""What a damaged record may raise. Its task is then done again."""


def old_first_line(output: Path | None) -> tuple[int, bytes] | None:
    """The version and the first line of the journal beside the output, if it is an old one with
    some work in it."""
    with suppress(OSError):  # opening it as a journal will say what is wrong
        if output and partial_path(output).is_file():
            with partial_path(output).open("rb") as file:
                first, second = file.readline(), file.readline()
            for version in (1, 2):
                if first.startswith(b'{"cubeworks_partial":%d,' % version) and b"\n" in second:
                    return version, first
    return None


def open_old(
    batch: Batch, tasks: int, first_lines: Callable[[int], Iterable[bytes]], renew: Renew
) -> Journal | None:
    """The batch's journal if it is an old one of this run, and otherwise `None`.

    `first_lines` gives, for a version, each first line with which that may have named the run.
    """
    old = old_first_line(batch.output)
    if old is None or old[1] not in first_lines(old[0]):
        return None
    journal = batch.journal(old[1], tasks)
    journal.keep = True
    for task, result in _records_without_checksums(journal):
        with suppress(*_DAMAGE):
            if (renewed := renew(task, result)) and renewed[0] not in journal:
                journal.append(*renewed)
    return journal


def _records_without_checksums(journal: Journal) -> Iterable[tuple[int, Any]]:
    """In the order of their tasks. Only their places are kept in memory."""
    offsets = {}
    for offset, line in journal.lines():
        with suppress(*_DAMAGE):
            record = json.loads(line)
            if record.keys() == {"task", "result"} and isinstance(record["task"], int):
                offsets[record["task"]] = offset
    return ((task, journal.result_at(offsets[task])) for task in sorted(offsets))
