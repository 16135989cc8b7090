"""Standard output and standard error. Users' text can't steer the terminal from here.

A stream that fails doesn't end the work, whose files may still be wanted. It falls silent, and
`settle` reports it.
"""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import TextIO

from cubeworks.models.errors import InputError, reader_gone, unwritable
from cubeworks.models.result import Status
from cubeworks.reports.captions import printable


class Terminal:
    def __init__(self) -> None:
        self.closed = sys.stdout is None
        """Whether standard output has failed, or its reader has gone, as `head` does."""
        self._failure: InputError | None = None
        for name in ("stdout", "stderr"):
            if (stream := getattr(sys, name)) is None:  # libraries take both for granted
                setattr(sys, name, open(os.devnull, "w", errors="ignore"))  # noqa: PTH123, SIM115
            elif isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")

    def say(self, text: str, end: str = "\n") -> None:
        self.say_all((text, end))

    def say_all(self, pieces: Iterable[str]) -> None:
        """Text that may be too long to hold at once."""
        self.closed |= not self._write(sys.stdout, "standard output", pieces)

    def say_to_stderr(self, text: str, end: str = "\n") -> None:
        self._write(sys.stderr, "standard error", (text, end))

    def complain(self, message: str, *more: str) -> None:
        self.say_to_stderr("\n".join(map(printable, [f"cubeworks: {message}", *more])))

    def flush(self) -> None:
        """What anybody else has printed, too."""
        self.say("", end="")
        self.say_to_stderr("", end="")

    def settle(self, status: Status) -> Status:
        """The status to end with. If some output was lost, that is no verdict."""
        self.flush()
        if self._failure:
            self.complain(str(self._failure))
            status, self._failure = Status.worst([status, Status.INVALID]), None
        return status

    def _write(self, stream: TextIO, name: str, texts: Iterable[str]) -> bool:
        try:
            stream.writelines(filter(None, texts))
            stream.flush()
        except OSError as error:
            if not reader_gone(error):
                self._failure = self._failure or unwritable(name, error)
            # Otherwise Python complains once more, as it flushes the stream on the way out.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), stream.fileno())
            return False
        return True


@contextmanager
def printing_to_stderr(flush_first: bool = True) -> Iterator[None]:
    """Sends standard output to standard error, native code's too, so that what a model prints
    stays out of ours. Unless it is flushed first, what waits in its buffer goes along."""
    with ExitStack() as stack:
        with suppress(OSError, ValueError, AttributeError):  # a notebook's streams aren't files
            if flush_first:
                sys.stdout.flush()
            out, kept = sys.stdout.fileno(), os.dup(sys.stdout.fileno())
            stack.callback(os.close, kept)
            stack.callback(os.dup2, kept, out)
            os.dup2(sys.stderr.fileno(), out)
            stack.callback(sys.stdout.flush)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield
