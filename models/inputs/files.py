"""From the names on a command line to the puzzles in them.

Finding a puzzle is cheap and validating it comes later, so a batch can be counted first, and one
bad puzzle doesn't stop the others.
"""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.inputs import fields, rows, values
from cubeworks.models.inputs.bundled import bundled_files
from cubeworks.models.inputs.documents import is_json, json_records, parse_json, parse_toml
from cubeworks.models.inputs.kinds import kind_of
from cubeworks.models.inputs.rolling.fields import timus_fields
from cubeworks.models.inputs.rolling.maps import refuse_maze
from cubeworks.models.inputs.rows import Warn
from cubeworks.models.inputs.snake.layouts import without_comments
from cubeworks.models.inputs.source import Source
from cubeworks.models.puzzles import Puzzle

FORMATS = ("auto", "toml", "json", "jsonl", "csv", "txt", "timus")
SUFFIXES = {
    **{f".{name}": name for name in ("toml", "json", "jsonl", "csv")},
    **{".ndjson": "jsonl", ".tsv": "csv", ".txt": "auto"},
}

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_COMMENT_LINE = re.compile(r"(?m)^\s*#\s*[^\W\d]{2}.*$")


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
    own_cells: Mapping[str, str] = field(default_factory=dict)
    """What its row has in the user's own columns, such as `owner`, by the column's name."""

    def fields(self) -> dict[str, object]:
        if isinstance(self.content, InputError):
            raise InputError(str(self.content))
        parsers = {"toml": parse_toml, "json": parse_json, "timus": timus_fields}
        found = parsers[self.language](str(self.content)) if self.language else self.content
        return rows.without_results(fields.table(found))

    def puzzle(self) -> Puzzle:
        if isinstance(self.content, Puzzle):
            return self.content
        with values.within(self.origin):
            found = self.fields()
            return kind_of(found).read(found, fields.Place(self.name, self.file))

    def identify(self) -> tuple[str, str | None]:
        """The name and kind, as far as they can be made out in a bad puzzle."""
        name, kind = self.name, getattr(self.content, "kind", None)
        with suppress(InputError):
            found = self.fields()
            name = fields.common(found, "name") or name
            kind = kind_of(found).name
        return name, kind


class Inputs:
    """The entries of files, folders, bundled puzzles and `-`. It can be gone through repeatedly."""

    def __init__(
        self, names: Iterable[str], format: str = "auto", warn: Warn = warnings.warn
    ) -> None:
        self._format, self._warn = format, cache(warn)  # so that each thing is said once
        self._sources = [source for name in names for source in _locate(name, format, self._warn)]

    @property
    def paths(self) -> list[Path]:
        return [s.path for s in self._sources if isinstance(s, Source) and s.path]

    def __iter__(self) -> Iterator[Entry]:
        for source in self._sources:
            if isinstance(source, Entry):
                yield source
                continue
            stem = source.path.stem.encode(errors="replace").decode() if source.path else "stdin"
            whole = Entry(stem, source.label, None, file=source.label)
            try:
                entry = None
                with values.within(""):
                    for entry in self._entries(source, whole):
                        yield entry
                if not entry:
                    raise InputError("there is no puzzle in it")
            except InputError as error:
                yield replace(whole, content=error)

    def _entries(self, source: Source, whole: Entry) -> Iterator[Entry]:
        """`whole` has the name and the origin of a puzzle that fills the file."""

        def part(place: str, number: int, content: object, language: str | None = None) -> Entry:
            if not place:
                return replace(whole, content=content)
            origin = f"{whole.origin}, {place} {number}"
            return Entry(f"{whole.name}-{number}", origin, content, language, whole.file)

        def warn(warning: str) -> None:
            self._warn(f"{source.label}: {warning}")

        format, text = self._format, source.read()
        if format == "auto" and source.path:
            format = SUFFIXES.get(source.path.suffix.lower(), "auto")
        match (_sniff(text) if format == "auto" else format) if text.strip() else None:
            case "csv":
                for line, row, own_cells in rows.read_table(text, warn):
                    yield replace(part("line", line, row), own_cells=own_cells)
            case "json" | "jsonl":
                for place, number, record in json_records(text, by_line=format == "jsonl"):
                    yield part(place, number, record, "json" if place == "line" else None)
            case "timus":
                lines = enumerate([text] if len(text.split()) == 8 else text.splitlines(), 1)
                yield from (part("line", n, line, "timus") for n, line in lines if line.strip())
            case "toml":
                yield replace(whole, content=text, language="toml")
            case "txt":
                chain = without_comments(text, _COMMENT_LINE)
                refuse_maze(chain, str(source.path) if source.path else None)
                yield replace(whole, content={"chain": chain})


def _sniff(text: str) -> str:
    if is_json(text):
        return "json"
    keys = re.findall(r"(?m)^[ \t]*(\w+)[ \t]*=", text[:100_000].lower())
    if keys == ["chain"]:  # which may as well have been cut from a program
        with suppress(InputError):
            parse_toml(text)
            return "toml"
        return "txt"
    if {"kind", "chain", "start", "goal", "die"} & set(keys):
        return "toml"
    return "csv" if rows.find_header(text) else "txt"


def is_known(name: str) -> bool:
    return name == "-" or os.path.exists(name) or name.lower() in bundled_files()  # noqa: PTH110


def _locate(name: str, format: str, warn: Warn) -> Iterator[Source | Entry]:
    try:
        with values.within(""):
            if os.path.isdir(name):  # noqa: PTH112 - unlike Path's, it takes any text
                yield from map(Source.named, _files_in(Path(name), warn))
            elif name == "-" or os.path.exists(name):  # noqa: PTH110
                yield Source.named(name)
            elif bundled := bundled_files().get(name.lower()):
                yield Source(name, bundled, bundled.read_text("utf-8"))
            elif format == "timus" and len(name.split()) > 1:
                yield Entry("timus", "", name, format)
            else:
                raise InputError(f"there is no such file or bundled puzzle; {_advice(Path(name))}")
    except InputError as error:
        yield Entry(name, name, error, file=name)


def _files_in(folder: Path, warn: Warn) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    for path in visible:
        if path.suffix.lower() in _WORKBOOKS:
            warn(f"skipping {path}, which is a workbook; save its sheet as CSV")
    found = [path for path in visible if path.suffix.lower() in SUFFIXES and path.is_file()]
    if not found:
        raise InputError(f"the folder has no puzzle files ({', '.join(SUFFIXES)})")
    return found


def _advice(path: Path) -> str:
    names = list(bundled_files())
    with suppress(OSError, ValueError):
        names += [str(other) for other in path.parent.iterdir() if other.suffix in SUFFIXES]
    advice = did_you_mean(str(path)[:200], names)
    return advice if advice.startswith("did you") else "`cubeworks list` shows the bundled ones"


def only(entries: Iterable[Entry], what: object) -> Entry:
    if len(found := list(islice(entries, 2))) != 1:
        raise InputError(
            f"{what} holds {'several' if found else 'no'} puzzles, where one is needed"
        )
    return found[0]


def load(name: str | os.PathLike[str], warn: Warn = warnings.warn) -> Puzzle:
    """The one puzzle in a file, or a bundled puzzle."""
    return only(Inputs([os.fspath(name)], warn=warn), name).puzzle()
