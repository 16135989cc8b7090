"""Which existing files an output may replace.

A file that we wrote in the same format may always be replaced, so that a command can be run again.
It is known by its heading or its columns. Any other file is replaced only if the user named it, and
its suffix is that of the output's format. Even then a table of puzzles is kept, because a command
such as `solve --summary *.csv` names one by accident.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cubeworks.models import saving
from cubeworks.models.errors import InputError, writing
from cubeworks.models.inputs import rows
from cubeworks.models.inputs.source import decode

_BEGINNING = 2**16
"""How many bytes of a file are read to tell what it is."""

_FIRST_COLUMNS = (
    "name,folding,cubelet,x,y,z",
    "name,step,roll,repeat,x,y",
    "name,kind,method,seconds,status",
    "name,chain,box,loop,segments,straights,count,distinct",
    "name,kind,method,status,answer,agrees",
    "kind,method,puzzles,decided,wrong",
    "series,puzzle,size,method,status",
    "method,cubelets,nodes",
    "x,y,claimed,optimum,verdict",
)
"""Of each table that we write. New columns go at the end, so these never change."""


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    heading: str
    """A regular expression for the beginning of the files that we write in this format."""


TABLE = Format("CSV", (".csv", ".tsv"), "|".join(_FIRST_COLUMNS).replace(",", "[,;]"))
PAGE = Format("a web page", (".html", ".htm"), r"(?s)<!doctype html>.* Cubeworks</title>")
PICTURE = Format("a picture", (".png", ".svg"), r"(?s).{,200}Software\x00Cubeworks")
MARKDOWN = Format("Markdown", (".md",), r"# (Methods compared|How the methods scale)\r?\n")
MODEL = Format(
    "a model",
    tuple(saving.MODEL_SUFFIXES),
    r'(name: ".*"\s+)?(variables|constraints) \{|(<\?xml.*\s+)?<graphml ',
)
JOURNAL = Format("a journal", (".partial", ".runs"), r'\{"cubeworks_partial":|\[\[\s*"|\[\]\s*$')


def check_named(path: Path | None, format: Format, inputs: Iterable[Path] = ()) -> None:
    """Refuses an output that the user named, if it can't be written or would destroy a file."""
    saving.check_outputs([path], inputs)
    if path is None or _is_replaceable(path, format):
        return
    if path.suffix.lower() not in format.suffixes:
        raise InputError(
            f"won't write {format.name} over {path}, which is another kind of file; "
            f"name a {format.suffixes[0]} file for the output"
        )
    if format == TABLE and rows.find_header(_read_beginning(path)):
        raise InputError(
            f"won't write over {path}, which is a table of puzzles; "
            "name another file for the output, or delete this one first"
        )


def check_unnamed(path: Path) -> None:
    """Refuses an output whose name we chose, if somebody else's file has that name."""
    formats = (TABLE, PICTURE, MARKDOWN, JOURNAL)
    format = next((known for known in formats if path.suffix.lower() in known.suffixes), TABLE)
    if not (_is_replaceable(path, format) or _is_shown_in_our_report(path)):
        raise InputError(
            f"won't write over {path}, which Cubeworks didn't write; "
            "move it, or send the output elsewhere"
        )


def _is_replaceable(path: Path, format: Format) -> bool:
    """Whether nothing would be lost: the file is missing, empty, a stream, or one of ours."""
    if saving.is_stream(path) or not path.is_file():
        return True
    beginning = _read_beginning(path)
    return not beginning or bool(re.match(format.heading, beginning))


def _is_shown_in_our_report(picture: Path) -> bool:
    """The charts of releases before 0.3.0 have no mark of their own."""
    page = picture.with_name("README.md")
    text = _read_beginning(page) if picture.suffix == ".png" and page.is_file() else ""
    return bool(re.match(MARKDOWN.heading, text)) and f"]({picture.name})" in text


def _read_beginning(path: Path) -> str:
    with writing(path), path.open("rb") as file:
        return decode(file.read(_BEGINNING))
