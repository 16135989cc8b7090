"""A file or standard input as text, in whichever encoding it was saved."""

import codecs
import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits

FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)
"""The lines that come along when text is copied out of Markdown."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@dataclass(frozen=True)
class Source:
    """It can be opened again and again, so that a big table never has to be held in memory."""

    label: str
    """What messages call it."""
    path: Path | None = None
    content: bytes = b""
    """The bytes of a source that isn't a regular file."""

    @staticmethod
    def standard_input() -> "Source":
        content = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
        return Source("standard input", content=content)

    @staticmethod
    def file(path: Path) -> "Source":
        if path.is_file():
            return Source(str(path), path)
        with path.open("rb") as pipe:  # it can be read only once
            return Source(str(path), content=pipe.read(limits.FILE_BYTES + 1))

    @property
    def stem(self) -> str:
        name = self.path.stem if self.path else "stdin"
        return name.encode(errors="replace").decode()

    def open(self) -> TextIO:
        size = self.path.stat().st_size if self.path else len(self.content)
        if size > limits.FILE_BYTES:
            raise InputError(f"it is past the limit of {limits.FILE_BYTES >> 20} MB")
        encoding = self._encoding()
        return io.TextIOWrapper(self._bytes(), encoding, newline=None)

    def read(self) -> str:
        with self.open() as stream:
            # Old Windows programs end a file with Ctrl-Z.
            text = stream.read().rstrip("\x1a")
        return FENCE.sub("", text) if text.lstrip().startswith("```") else text

    def _bytes(self) -> BinaryIO:
        return self.path.open("rb") if self.path else io.BytesIO(self.content)

    def _encoding(self) -> str:
        with self._bytes() as stream:
            head = stream.read(4)
        if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError("it is a workbook or an archive; save the sheet as CSV")
        candidates = [encoding for mark, encoding in _MARKS if head.startswith(mark)]
        if not candidates and 0 in head[:2]:
            candidates = ["utf-16-be" if head[0] == 0 else "utf-16-le"]
        for encoding in candidates or ["utf-8-sig", "cp1252"]:
            try:
                with io.TextIOWrapper(self._bytes(), encoding) as stream:
                    if not any("\0" in block for block in iter(lambda: stream.read(2**20), "")):
                        return encoding
            except UnicodeError:
                continue
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252")
