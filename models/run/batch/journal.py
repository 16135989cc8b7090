"""The record on disk of a batch's finished tasks, from which it can be resumed.

It is JSON Lines. The first line names the run by a digest of its inputs and options, and each
further line is `{"task": number, "result": ...}`, in the order of finishing. Only the position of
each line is kept in memory. A run holds a lock on the file itself, which ends with its process.
"""

import hashlib
import json
import os
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from cubeworks.models.errors import InputError, Stopped, writing

VERSION = 2
_START = b'{"cubeworks_partial":'


def partial_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


def version_1_header(output: Path | None) -> bytes | None:
    """The first line of the output's journal, if that is of version 1 and holds any work."""
    with suppress(OSError):  # the journal will say what is wrong
        if output and partial_path(output).is_file():
            with partial_path(output).open("rb") as file:
                first, second = file.readline(), file.readline()
            return first if first.startswith(_START + b"1,") and second.endswith(b"\n") else None
    return None


class RunName(NamedTuple):
    """Everything that a run's results depend on."""

    terms: Iterable[Mapping[str, object]]
    """By name, and without options at their defaults, so that a new option changes no digest."""
    version_1: Iterable[str] = ()
    """What version 1 hashed instead."""

    def header(self, version: int) -> bytes:
        hashed = hashlib.sha256()
        named = (json.dumps(term, sort_keys=True, default=str) for term in self.terms)
        for line in self.version_1 if version == 1 else named:
            hashed.update(line.encode() + b"\n")
        return _line({"cubeworks_partial": version, "run": hashed.hexdigest()})


class Journal:
    def __init__(self, output: Path | None, run: RunName, tasks: int, resume: bool = False) -> None:
        """Kept beside `output`, or in a temporary file if there is none."""
        self.path = partial_path(output) if output else None
        self.tasks, self.finished = tasks, 0
        self.unfinished: Any = None
        """What the task that Ctrl-C cut short had come to. It isn't stored."""
        self._offsets = array("q", [0]) * tasks
        self._end = 0
        self._name = self.path or "a temporary file (TMPDIR says where those go)"
        with writing(self._name):
            if resume and output and output.exists() and not partial_path(output).exists():
                raise InputError(
                    f"{output} is finished and there is no {self.path} to resume, so it can't be "
                    "matched with these inputs and options; leave out --resume to replace it"
                )
            self._file = _open(self.path)
            try:
                if self.path:
                    _lock(self._file, self.path)
                    self._recover(run, resume)
            except BaseException:
                self._file.close()
                raise
        try:
            self._begin(run)
        except BaseException:
            self._close(keep=bool(self.finished))
            raise

    def _begin(self, run: RunName) -> None:
        """Drops a half-written line, or starts afresh if nothing had finished."""
        self._end = self._end if self.finished else 0
        with writing(self._name):
            self._file.truncate(self._end)
        if not self.finished:
            self._end = self._write(run.header(VERSION))

    def _recover(self, run: RunName, resume: bool) -> None:
        self._file.seek(0)
        first, second = self._file.readline(), self._file.readline()
        if _START.startswith(first[: len(_START)]) and not second:
            return  # nothing had finished
        if not resume:
            raise InputError(
                f"{self.path} holds the work of a run that didn't finish; "
                "add --resume to go on with it, or delete it to start again"
            )
        if first != run.header(1 if first.startswith(_START + b"1,") else VERSION):
            raise InputError(
                f"{self.path} came from other inputs or options, so it can't be resumed"
            )
        self._end = self._file.seek(len(first))
        for line in self._file:
            try:
                task = json.loads(line)["task"]
                if not line.endswith(b"\n") or task not in range(self.tasks):
                    break
            except (ValueError, KeyError, TypeError):
                break  # half-written
            self._note(task, len(line))

    def _note(self, task: int, length: int) -> None:
        self.finished += task not in self
        self._offsets[task], self._end = self._end, self._end + length

    def __contains__(self, task: int) -> bool:
        return task < self.tasks and self._offsets[task] > 0

    def __getitem__(self, task: int) -> Any:
        self._file.seek(self._offsets[task])
        return json.loads(self._file.readline())["result"]

    def __iter__(self) -> Iterator[Any]:
        """The finished results, in the order of their tasks."""
        return (self[task] for task in range(self.tasks) if task in self)

    @property
    def complete(self) -> bool:
        return self.finished == self.tasks

    def how_to_resume(self) -> str:
        """The closing words for a message about a run that didn't finish."""
        if not (self.path and self.finished):
            return ""
        return (
            f"; {self.finished:,} of {self.tasks:,} are in {self.path}, and --resume does the rest"
        )

    def append(self, task: int, result: Any) -> None:
        self._note(task, self._write(_line({"task": task, "result": result})))

    def _write(self, line: bytes) -> int:
        with writing(self._name):
            self._file.seek(self._end)
            self._file.write(line)
            self._file.flush()
        return len(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        """The work is kept unless all of it was done, and its results were stored without error."""
        self._close(keep=bool(self.finished and (error or not self.complete)))
        if error and not isinstance(error, Stopped):  # whoever stops a run says this already
            error.add_note(self.how_to_resume())

    def _close(self, keep: bool) -> None:
        with suppress(OSError):  # a line that didn't fit on the disk is tried once more
            self._file.close()
        if self.path and not keep:
            with suppress(OSError):
                self.path.unlink()


def _open(path: Path | None) -> IO[bytes]:
    """Without emptying it, as it may be another run's."""
    if path is None:
        return tempfile.TemporaryFile()
    return open(path, "r+b", opener=lambda name, flags: os.open(name, flags | os.O_CREAT, 0o666))


def _lock(file: IO[bytes], path: Path) -> None:
    import portalocker

    try:
        portalocker.lock(file, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        raise InputError(
            f"another run is still writing {path}; wait for it, or name another output"
        ) from None
    except portalocker.LockException:
        pass  # some network file systems have no locks


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
