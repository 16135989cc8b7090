"""A file or standard input as text, in whichever encoding it was saved."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits

_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)
"""The lines that come along when text is copied out of Markdown."""

_ENCODINGS = {"utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
"""Ranked, as a short file is sound in several, and has too few words to tell them by."""
_MESS = 2.75
"""A map or a drawing is a mess beside prose. This rules out only text that is half NULs."""


@dataclass(frozen=True)
class Source:
    """It can be read again and again, so that a batch never has to hold all its files."""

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

    def read(self) -> str:
        size = self.path.stat().st_size if self.path else len(self.content)
        if size > limits.FILE_BYTES:
            raise InputError(f"it is past the limit of {limits.FILE_BYTES >> 20} MB")
        text = _decoded(self.path.read_bytes() if self.path else self.content)
        # Old Windows programs end a file with Ctrl-Z.
        text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        return _FENCE.sub("", text) if "```" in text else text


def read_file(name: str) -> str:
    """The text of a file, or for `-` of standard input."""
    try:
        return (Source.standard_input() if name == "-" else Source.file(Path(name))).read()
    except (OSError, InputError) as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', error)}") from None


def _decoded(content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("it is a workbook or an archive; save the sheet as CSV")
    matches = charset_normalizer.from_bytes(
        content,
        threshold=_MESS,
        cp_isolation=list(_ENCODINGS),
        preemptive_behaviour=False,
        enable_fallback=False,
    )
    if not matches:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(min(matches, key=lambda match: _ENCODINGS[match.encoding]))
