"""The record on disk of a batch's finished tasks, from which it can be resumed.

It is JSON Lines. The first line names the run by a digest of its inputs and options, and each
further line is `{"task": number, "result": ...}`, in the order of finishing. Only the position of
each line is kept in memory.
"""

import hashlib
import json
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from cubeworks.models.errors import InputError

VERSION = 1


def partial_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


def digest(things: Iterable[object]) -> str:
    """A name for a run, from everything that its results depend on."""
    hashed = hashlib.sha256()
    for thing in things:
        hashed.update(ascii(thing).encode() + b"\n")
    return hashed.hexdigest()


class Journal:
    def __init__(self, output: Path | None, run: str, tasks: int, resume: bool = False) -> None:
        """Kept beside `output`, or in a temporary file if there is none."""
        self.path = partial_path(output) if output else None
        self.tasks, self.finished = tasks, 0
        self.unfinished: Any = None
        """What the task that Ctrl-C cut short had come to. It isn't stored."""
        self._offsets = array("q", [0]) * tasks
        header = _line({"cubeworks_partial": VERSION, "run": run})
        self._end = len(header)
        if self.path and self.path.exists():
            self._recover(self.path, header, resume)
        elif resume and output and output.exists():
            raise InputError(
                f"{output} is finished and there is no {self.path} to resume, so it can't be "
                "matched with these inputs and options; leave out --resume to replace it"
            )
        self._file: IO[bytes]
        if self.path is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `close`
        else:
            self._file = self.path.open("r+b" if self.finished else "w+b")
        self._file.write(header)
        self._file.truncate(self._end)
        self._file.flush()

    def _recover(self, path: Path, header: bytes, resume: bool) -> None:
        with path.open("rb") as lines:
            first = lines.readline()
            if header.startswith(first) and not lines.peek(1):
                return  # nothing had finished
            if not resume:
                raise InputError(
                    f"{path} holds the work of a run that didn't finish; "
                    "add --resume to go on with it, or delete it to start again"
                )
            if first != header:
                raise InputError(
                    f"{path} came from other inputs or options, so it can't be resumed"
                )
            for line in lines:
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
        line = _line({"task": task, "result": result})
        self._file.seek(self._end)
        self._file.write(line)
        self._file.flush()
        self._note(task, len(line))

    def close(self, keep: bool) -> None:
        self._file.close()
        if self.path and not (keep and self.finished):
            self.path.unlink(missing_ok=True)


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
