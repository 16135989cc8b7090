"""The record on disk of a run's finished tasks, from which it can be resumed.

It is JSON Lines. The first line names the run by a digest of its inputs and options, and each
further line is `{"task": key, "result": ..., "crc": checksum}`, in the order of finishing. A line
that fails its checksum is passed over, so its task is done again. Only the position of each line is
kept in memory. A run holds a lock on the file itself, which ends with its process.
"""

import hashlib
import json
import os
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

from cubeworks.models.errors import InputError, Stopped, writing

VERSION = 3
_START = b'{"cubeworks_partial":'

Key = int | str


def partial_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


def digest(terms: object) -> str:
    return hashlib.sha256(json.dumps(terms, sort_keys=True, default=str).encode()).hexdigest()


def spelt(terms: Iterable[Mapping[str, object]]) -> Iterator[str]:
    return (json.dumps(term, sort_keys=True, default=str) for term in terms)


def header(version: int, hashed: Iterable[str]) -> bytes:
    run = hashlib.sha256()
    for line in hashed:
        run.update(line.encode() + b"\n")
    return _line({"cubeworks_partial": version, "run": run.hexdigest()})


class RunName(NamedTuple):
    """Everything that a run's results depend on."""

    terms: Iterable[Mapping[str, object]]
    """By name, and without options at their defaults, so that a new option changes no digest."""
    earlier: Callable[[int, bytes], bool] = lambda version, first: False
    """Whether a first line of version 1 or 2 names this run, though those hashed other terms."""


class Journal:
    def __init__(self, output: Path | None, run: RunName, tasks: int, resume: bool = False) -> None:
        """Kept beside `output`, or in a temporary file if there is none.

        `tasks` is how many there are, or -1 while that isn't known.
        """
        self.path = partial_path(output) if output else None
        self.tasks, self.version = tasks, VERSION
        self.keep = False
        """Whether the file must stay though it holds nothing, as an output will say to resume."""
        self._offsets: dict[Key, int] = {}
        self._unchecked: dict[Key, int] = {}
        self._end = 0
        self._name = self.path or "a temporary file (TMPDIR says where those go)"
        with writing(self._name):
            if resume and output and output.exists() and not partial_path(output).exists():
                raise InputError(
                    f"there is no {self.path} to resume, and {output} exists already; "
                    "leave out --resume to replace it"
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
            with writing(self._name):
                self._file.truncate(self._end)  # without a half-written line
            self._end = self._end or self._write(header(VERSION, spelt(run.terms)))
        except BaseException:
            self._close(keep=bool(self._end))
            raise

    def _recover(self, run: RunName, resume: bool) -> None:
        first, second = self._file.readline(), self._file.readline()
        if _START.startswith(first[: len(_START)]) and not second.endswith(b"\n"):
            return  # nothing had finished
        if not resume:
            raise InputError(
                f"{self.path} holds the work of a run that didn't finish; "
                "add --resume to go on with it, or delete it to start again"
            )
        self.version = next(
            (v for v in (1, 2) if first.startswith(b"%s%d," % (_START, v))), VERSION
        )
        if not (
            run.earlier(self.version, first) or first == header(self.version, spelt(run.terms))
        ):
            raise InputError(
                f"{self.path} came from other inputs or options, so it can't be resumed"
            )
        self._end = self._file.seek(len(first))
        for line in (line for line in self._file if line.endswith(b"\n")):
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                record = json.loads(line)
                if self.version < VERSION and record.keys() == {"task", "result"}:
                    self._unchecked[record["task"]] = self._end
                elif record.pop("crc") == zlib.crc32(_line(record)):
                    self._offsets[record["task"]] = self._end
            self._end += len(line)

    def inherit(self, renewed: Callable[[Any, Any], tuple[Key, Any] | None]) -> None:
        """Takes over, in order, the records of an earlier version, which have no checksum.

        `renewed` gives the key and result of each as they are now. If it gives nothing, or trips
        over a damaged record, that task is done again.
        """
        for task in sorted(self._unchecked, key=lambda task: (len(str(task)), str(task))):
            with suppress(LookupError, TypeError, ValueError, AttributeError, StopIteration):
                if (found := renewed(task, self._at(self._unchecked[task]))) and found[
                    0
                ] not in self:
                    self.append(*found)

    def __contains__(self, task: Key) -> bool:
        return task in self._offsets

    def __getitem__(self, task: Key) -> Any:
        return self._at(self._offsets[task])

    def _at(self, offset: int) -> Any:
        self._file.seek(offset)
        return json.loads(self._file.readline())["result"]

    def __iter__(self) -> Iterator[Any]:
        """The finished results, in the order of their keys."""
        return (self[task] for task in sorted(self._offsets))

    def contents(self) -> bytes:
        self._file.seek(0)
        return self._file.read()

    @property
    def finished(self) -> int:
        return len(self._offsets)

    @property
    def complete(self) -> bool:
        return self.finished == self.tasks

    def how_to_resume(self) -> str:
        """The closing words for a message about a run that didn't finish."""
        if not (self.path and self.finished):
            return ""
        done = f"{self.finished:,} of {self.tasks:,}" if self.tasks > 0 else "the finished runs"
        return f"; {done} are in {self.path}, and --resume does the rest"

    def append(self, task: Key, result: Any) -> None:
        body = _line({"task": task, "result": result})
        length = self._write(b'%s,"crc":%d}\n' % (body[:-2], zlib.crc32(body)))
        self._offsets[task], self._end = self._end, self._end + length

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
        worth = bool(self.finished or self._unchecked or self.keep)
        self._close(keep=worth and bool(error or not self.complete))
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
