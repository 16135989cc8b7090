"""The record on disk of a run's finished tasks, from which it can be resumed.

It is JSON Lines. The first line names the run by a digest of its inputs and options, and each
further line is `{"task": key, "result": ..., "crc": checksum}`, in the order of finishing. A line
that fails its checksum is passed over, so its task is done again. Only the position of each line is
kept in memory. A run holds a lock on the file itself, which ends with its process.
"""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from cubeworks.models.errors import InputError, Stopped, writing

VERSION = 3
_START = b'{"cubeworks_partial":'

Key = int | str


def partial_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


def digest(terms: object) -> str:
    return hashlib.sha256(json.dumps(terms, sort_keys=True, default=str).encode()).hexdigest()


def first_line(terms: Iterable[Mapping[str, object]], version: int = VERSION) -> bytes:
    """Names a run by everything that its results depend on.

    Give the terms by name, without options at their defaults, so that a new option changes nothing.
    """
    return hashed_line(version, (json.dumps(term, sort_keys=True, default=str) for term in terms))


def hashed_line(version: int, texts: Iterable[str]) -> bytes:
    run = hashlib.sha256()
    for text in texts:
        run.update(text.encode() + b"\n")
    return _line({"cubeworks_partial": version, "run": run.hexdigest()})


class Journal:
    UNKNOWN = -1
    """For `tasks`, while it isn't known how many there are."""

    def __init__(self, output: Path | None, first: bytes, tasks: int, resume: bool = False) -> None:
        """It is kept beside `output`, or in a temporary file. `first` is its `first_line`."""
        self.path = partial_path(output) if output else None
        self.tasks = tasks
        self.keep = False
        """Whether an unfinished journal must stay even if it holds no result."""
        self._offsets: dict[Key, int] = {}
        self._end = 0
        """Where the last whole line ends."""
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
                    self._recover(first, resume)
            except BaseException:
                self._file.close()
                raise
        try:
            with writing(self._name):
                self._file.truncate(self._end)  # which drops a half-written line
            if not self._end:
                self._write(first)
        except BaseException:
            self._close(keep=self._end > 0)
            raise

    def _recover(self, expected: bytes, resume: bool) -> None:
        """Finds the records of an earlier run, if the file has any."""
        first, second = self._file.readline(), self._file.readline()
        if _START.startswith(first[: len(_START)]) and not second.endswith(b"\n"):
            return  # nothing had finished
        if not resume:
            raise InputError(
                f"{self.path} holds the work of a run that didn't finish; "
                "add --resume to go on with it, or delete it to start again"
            )
        if first != expected:
            raise InputError(
                f"{self.path} came from other inputs or options, so it can't be resumed"
            )
        for offset, line in self.lines():
            with suppress(ValueError, KeyError, TypeError, AttributeError):
                record = json.loads(line)
                if record.pop("crc") == zlib.crc32(_line(record)):
                    self._offsets[record["task"]] = offset
            self._end = offset + len(line)

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each whole line, after its offset. Use the journal for nothing else meanwhile."""
        offset = self._file.seek(0)
        for line in self._file:
            if line.endswith(b"\n"):
                yield offset, line
            offset += len(line)

    def __contains__(self, task: Key) -> bool:
        return task in self._offsets

    def __getitem__(self, task: Key) -> Any:
        return self.result_at(self._offsets[task])

    def result_at(self, offset: int) -> Any:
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
        offset = self._end
        self._write(b'%s,"crc":%d}\n' % (body.removesuffix(b"}\n"), zlib.crc32(body)))
        self._offsets[task] = offset

    def forget(self, task: Key) -> None:
        """Has the task done again. Its record stays on disk until a later one replaces it."""
        del self._offsets[task]
        self.keep = True

    def _write(self, line: bytes) -> None:
        with writing(self._name):
            self._file.seek(self._end)
            self._file.write(line)
            self._file.flush()
        self._end += len(line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        """The work is kept unless all of it was done, and its results were stored without error."""
        unfinished = error is not None or not self.complete
        self._close(keep=unfinished and (self.finished > 0 or self.keep))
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
        import tempfile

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
