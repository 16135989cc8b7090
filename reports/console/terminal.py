"""Standard output and standard error. Users' text can't steer the terminal from here."""

import io
import os
import sys
from typing import TextIO

from cubeworks.reports.captions import printable


class Terminal:
    def __init__(self) -> None:
        self.closed = False
        """Whether the reader of standard output has gone, as `head` does."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")

    def say(self, text: str) -> None:
        self.closed |= not _write(sys.stdout, text + "\n")

    def aside(self, text: str, end: str = "\n") -> None:
        _write(sys.stderr, text + end)

    def complain(self, message: str, *more: str) -> None:
        self.aside("\n".join(map(printable, [f"cubeworks: {message}", *more])))


def _write(stream: TextIO | None, text: str) -> bool:
    if stream is None:
        return False
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        # Otherwise Python complains once more, as it flushes the stream on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return False
    return True
