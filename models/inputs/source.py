"""A file or standard input as text, in whichever encoding it was saved."""

import logging
import re
import sys
from pathlib import Path
from typing import NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values

_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)
"""The lines that come along when text is copied out of Markdown."""

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file


class Source(NamedTuple):
    """It can be read again and again, so that a batch never has to hold all its files."""

    label: str
    """What messages call it."""
    path: Path | None = None
    content: bytes | str = b""
    """The bytes of what can be read only once, or the text of a file of our own."""

    @staticmethod
    def named(name: str | Path) -> "Source":
        if name == "-":
            content = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
            return Source("standard input", content=content)
        if (path := Path(name)).is_file():
            return Source(str(path), path)
        with path.open("rb") as pipe:
            return Source(str(path), content=pipe.read(limits.FILE_BYTES + 1))

    def read(self) -> str:
        if isinstance(self.content, str):
            return self.content
        if (self.path.stat().st_size if self.path else len(self.content)) > limits.FILE_BYTES:
            raise InputError(f"it is past the limit of {limits.FILE_BYTES >> 20} MB")
        content = self.path.read_bytes() if self.path else self.content
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError("it is a workbook or an archive; save the sheet as CSV")
        if "\0" in (text := decode(content)):
            raise InputError(
                "it has NUL characters, so it is not text, or is UTF-16 with no byte-order mark; "
                "save it as UTF-8"
            )
        # Old Windows programs end a file with Ctrl-Z.
        text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        return _FENCE.sub("", text) if "```" in text else text


def decode(content: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_file(name: str) -> str:
    """The text of a file, or for `-` of standard input."""
    with values.within(name):
        return Source.named(name).read()
