"""From the names on a command line to the puzzles in them.

Finding a puzzle is cheap and validating it comes later, so a batch can be counted first, and one
bad puzzle doesn't stop the others.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.inputs import fields, rows, tables
from cubeworks.models.inputs.bundled import bundled_files
from cubeworks.models.inputs.documents import parse_json, parse_toml
from cubeworks.models.inputs.kinds import kind_of
from cubeworks.models.inputs.rolling.mazes import refuse_maze
from cubeworks.models.inputs.rolling.timus import timus_fields
from cubeworks.models.inputs.rows import Warn
from cubeworks.models.inputs.source import Source
from cubeworks.models.puzzles import Puzzle

FORMATS = ("auto", "toml", "json", "jsonl", "csv", "txt", "timus")
SUFFIXES = {
    **{f".{name}": name for name in ("toml", "json", "jsonl", "csv")},
    **{".ndjson": "jsonl", ".tsv": "csv", ".txt": "auto"},
}

T = TypeVar("T")


@dataclass(frozen=True)
class Entry:
    """One puzzle as it was found, not yet validated."""

    name: str
    """Its name, unless it gives its own."""
    origin: str
    """The file and line, for messages. Empty for a puzzle typed on the command line."""
    content: object
    """Its fields, text in `language`, the puzzle, or the `InputError` that stood in the way."""
    language: str | None = None
    file: str | None = None

    def fields(self) -> object:
        if isinstance(self.content, InputError):
            raise InputError(str(self.content))
        parsers = {"toml": parse_toml, "json": parse_json, "timus": timus_fields}
        found = parsers[self.language](str(self.content)) if self.language else self.content
        return rows.without_results(found) if isinstance(found, dict) else found

    def puzzle(self) -> Puzzle:
        if isinstance(self.content, Puzzle):
            return self.content
        puzzle: Puzzle = self.read(lambda found: kind_of(found).read(found, self.name))
        return replace(puzzle, file=self.file)

    def read(self, reader: Callable[[dict[str, object]], T]) -> T:
        try:
            found = fields.current(self.fields())
            try:
                return reader(found)
            except fields.Ambiguous as doubt:
                if not self.origin:
                    raise
                return reader({**found, **doubt.usual})
        except InputError as error:
            if self.origin:
                error.args = (f"{self.origin}: {error}",)
            raise

    def identify(self) -> tuple[str, str | None]:
        """The name and kind, as far as they can be made out in a bad puzzle."""
        name, kind = self.name, getattr(self.content, "kind", None)
        with suppress(InputError):
            found = fields.table(self.fields())
            name = fields.common(found, "name") or name
            kind = kind_of(found).name
        return name, kind


class Inputs:
    """The entries of files, folders, bundled puzzles and `-`. It can be gone through repeatedly."""

    def __init__(
        self, names: Iterable[str], format: str = "auto", warn: Warn | None = None
    ) -> None:
        self._format, self._warn, self._warned = format, warn, set[str]()
        self._sources = [source for name in names for source in _locate(name, format)]

    @property
    def paths(self) -> list[Path]:
        return [s.path for s in self._sources if isinstance(s, Source) and s.path]

    def __iter__(self) -> Iterator[Entry]:
        for source in self._sources:
            if isinstance(source, Entry):
                yield source
                continue
            try:
                empty = True
                for entry in self._entries(source):
                    empty = False
                    yield replace(entry, file=source.label)
                if empty:
                    raise InputError("there is no puzzle in it")
            except InputError as error:
                yield Entry(source.stem, source.label, error, file=source.label)
            except OSError as error:
                yield Entry(
                    source.stem, source.label, InputError(error.strerror), file=source.label
                )

    def _entries(self, source: Source) -> Iterator[Entry]:
        def at(line: int, content: object, language: str | None = None) -> Entry:
            return Entry(f"{source.stem}-{line}", f"{source.label}, line {line}", content, language)

        format, text = self._format, source.read()
        if format == "auto" and source.path:
            format = SUFFIXES.get(source.path.suffix.lower(), "auto")
        if format in ("auto", "json"):
            format = _sniff(text, format)
        if not text.strip():
            return
        if format == "csv":
            table = rows.read_table(text, lambda warning: self._warn_once(source, warning))
            yield from (at(line, row) for line, row in table)
        elif format == "jsonl":
            lines = enumerate(tables.lines_of(text), 1)
            yield from (at(n, line, "json") for n, line in lines if line.strip())
        elif format == "timus":
            lines = enumerate([text] if len(text.split()) == 8 else text.splitlines(), 1)
            yield from (at(n, line, format) for n, line in lines if line.strip())
        elif format == "toml":
            yield Entry(source.stem, source.label, text, format)
        elif format == "txt":
            chain = re.sub(r"(?m)^\s*#\s*[^\W\d]{2}.*$", "", text)  # without comment lines
            refuse_maze(chain, str(source.path) if source.path else None)
            yield Entry(source.stem, source.label, {"chain": chain})
        elif isinstance(document := parse_json(text), list):
            for n, item in enumerate(document, 1):
                yield Entry(f"{source.stem}-{n}", f"{source.label}, item {n}", item)
        else:
            yield Entry(source.stem, source.label, document)

    def _warn_once(self, source: Source, text: str) -> None:
        if self._warn and (message := f"{source.label}: {text}") not in self._warned:
            self._warned.add(message)
            self._warn(message)


def _sniff(text: str, format: str) -> str:
    """Tells the format by the text, and JSON Lines from one JSON document."""
    head = text[:100_000].lstrip()
    if re.match(r'\{\s*".*\}[ \t]*\n\s*\{', head):
        return "jsonl"
    if format == "json" or re.match(r'\[?\s*\{\s*"[^"]*"\s*:', head):
        return "json"
    keys = re.findall(r"(?m)^[ \t]*(\w+)[ \t]*=", head.lower())
    # A chain alone may as well have been cut from a program.
    if {"kind", "chain", "start", "goal", "die"} & set(keys):
        return "txt" if keys == ["chain"] and not _is_toml(text) else "toml"
    return "csv" if rows.find_header(text) else "txt"


def _is_toml(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_toml(text))
    return False


def is_known(name: str) -> bool:
    return name == "-" or os.path.exists(name) or name.lower() in bundled_files()  # noqa: PTH110


def _locate(name: str, format: str) -> Iterator[Source | Entry]:
    path = Path(name)
    try:
        if name == "-":
            yield Source.standard_input()
        elif name and os.path.isdir(name):  # noqa: PTH112 - unlike Path's, it takes any text
            yield from map(Source.file, _files_in(path))
        elif os.path.exists(name):  # noqa: PTH110
            yield Source.file(path)
        elif bundled := bundled_files().get(name.lower()):
            yield Source(name, bundled)
        elif format == "timus" and len(name.split()) > 1:
            yield Entry("timus", "", name, format)
        else:
            raise InputError(f"there is no such file or bundled puzzle; {_advice(path)}")
    except InputError as error:
        yield Entry(name, name, error, file=name)
    except OSError as error:
        yield Entry(name, name, InputError(error.strerror), file=name)


def _files_in(folder: Path) -> list[Path]:
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES and path.is_file()
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise InputError(f"the folder has no puzzle files ({', '.join(SUFFIXES)})")
    return found


def _advice(path: Path) -> str:
    names = list(bundled_files())
    with suppress(OSError, ValueError):
        names += [str(other) for other in path.parent.iterdir() if other.suffix in SUFFIXES]
    advice = did_you_mean(str(path)[:200], names)
    return advice if advice.startswith("did you") else "`cubeworks list` shows the bundled ones"


def only_entry(name: str | os.PathLike[str], warn: Warn | None = None) -> Entry:
    entries = iter(Inputs([os.fspath(name)], warn=warn))
    first = next(entries)
    if next(entries, None):
        raise InputError(f"{os.fspath(name)} holds several puzzles, where one is needed")
    return first


def load(name: str | os.PathLike[str], warn: Warn | None = None) -> Puzzle:
    """The one puzzle in a file, or a bundled puzzle."""
    return only_entry(name, warn).puzzle()
