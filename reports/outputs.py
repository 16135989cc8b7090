"""Where the results of a solve go, and each result in the forms that those places need."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from cubeworks.models import overwriting, saving
from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Entry
from cubeworks.models.inputs.kinds import KINDS
from cubeworks.models.options import Medium, Options
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.reports import families, tables
from cubeworks.reports.captions import advice_lines, printable
from cubeworks.reports.console import text
from cubeworks.reports.packing import Packed, json_pieces, pack, unpack

LONG_KEYS = ("foldings", "raw")
_NOT_JSON = {"Infinity": "1e999", "NaN": "null"}
MEDIA: dict[str, Medium] = {".html": "page", ".png": "picture", ".svg": "picture"}


class Report(NamedTuple):
    """A result reduced to plain values, so that it can cross to another process and be stored."""

    record: dict[str, Any]
    """What `--json` prints, but with the lists under `LONG_KEYS` packed."""
    text: str
    """For standard output; or, for bad input and failures, for standard error."""
    solutions: Packed
    """The rows of `--csv`."""

    def json_pieces(self) -> Iterator[str]:
        """Joined, they are the line of `--json`."""
        short = _strict_json({k: v for k, v in self.record.items() if k not in LONG_KEYS})
        yield short[:-1]
        for key in filter(self.record.__contains__, LONG_KEYS):
            yield f', "{key}": '
            yield from json_pieces(self.record[key])
        yield "}\n"


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """What a command was asked to print and write."""

    json: bool = False
    csv: Path | None = None
    summary: Path | None = None
    html: Path | None = None
    plot: Path | None = None
    export: Path | None = None
    out: Path | None = None
    """A folder for a Markdown page and its pictures."""
    excel: bool = False
    timus: bool = False
    brief: bool = False
    for_a_modeller: bool = False
    """Whether a model was asked for by name, so that the text leads with its result."""
    own_cells: Sequence[Mapping[str, str]] = ({},)
    """For each puzzle, what its row had in the user's own columns."""

    @property
    def journalled(self) -> Path | None:
        """The file beside which a batch keeps its finished work."""
        return next((p for p in (self.summary, self.csv) if p and not saving.is_stream(p)), None)

    @property
    def files(self) -> list[Path]:
        named = [self.summary, self.csv, self.html, self.plot, self.export]
        return [path for path in (*named, self.out and self.out / "README.md") if path]

    @property
    def form(self) -> dict[str, bool]:
        """What a `Report` depends on."""
        return {"csv": self.csv is not None, "timus": self.timus}

    def medium(self, options: Options) -> Medium | None:
        """The richest form in which a lone puzzle's answer is shown. A bare count has no steps."""
        stepless = self.json or options.raw or (options.count and not options.all)
        return "page" if self.html else "picture" if self.plot else None if stepless else "text"

    def check(self, inputs: Iterable[Path] = (), beside: Sequence[Path] = ()) -> None:
        """Refuses, before any work, an output that can't be written or would destroy a file.

        `beside` are further outputs, whose names the user didn't choose.
        """
        if self.excel and not (self.csv or self.summary or self.out):
            raise InputError(
                "--excel says how to write a table, so it goes with --csv or --summary"
            )
        if self.plot and self.plot.suffix.lower() not in (".png", ".svg"):
            raise InputError(f"--plot writes a .png or an .svg file, not {self.plot}")
        if self.out:
            saving.make_folder(self.out)
        saving.check_outputs([*self.files, *beside], inputs)
        overwriting.check_named(self.summary, overwriting.TABLE)
        overwriting.check_named(self.csv, overwriting.TABLE)
        overwriting.check_named(self.html, overwriting.PAGE)
        overwriting.check_named(self.export, overwriting.MODEL)
        for path in [self.out / "README.md", *beside] if self.out else beside:
            overwriting.check_unnamed(path)

    def beside_a_batch(self, entries: Iterable[Entry] = ()) -> list[Path]:
        """The files that a batch writes without being told their names."""
        if self.html or self.plot or self.export:
            raise InputError("--html, --plot and --export show one puzzle, and there are several")
        by_kind = [path for path in self._by_kind(KINDS).values() if path != self.csv]
        # Only a batch of both kinds writes these, and it takes a pass over the entries to tell.
        if any(map(os.path.exists, by_kind)):
            kinds = {entry.identify()[1] for entry in entries}
            by_kind = by_kind if kinds.issuperset(KINDS) else []
        return [partial_path(self.journalled), *by_kind] if self.journalled else []

    def report(self, result: Result) -> Report:
        if result.status in (Status.INVALID, Status.ERROR):
            lines = [printable(result.reason or ""), *advice_lines(result)]
            if result.puzzle:
                lines += families.rejected_lines(result)
            lines += (result.traceback or "").splitlines()
            return Report(_record(result), "\n".join(lines), [])
        if self.timus and result.status == Status.SOLVED and result.puzzle:
            words = families.judge_text(result)
        elif self.brief or self.json or not result.puzzle:
            words = text.brief_text(result)
        elif self.for_a_modeller:
            words = text.model_text(result)
        else:
            words = text.full_text(result)
        rows = pack(families.VIEWS[result.kind].rows(result)) if self.csv and result.kind else []
        return Report(_record(result), words, rows)

    def write_tables(self, reports: Callable[[], Iterable[Report]], kinds: set[str]) -> None:
        """`kinds` are those of the sound puzzles. If there is none, no earlier file is replaced."""
        if self.summary and (kinds or not self.summary.is_file()):
            summary = tables.summary_table(lambda: (r.record for r in reports()), self.own_cells)
            tables.write_csv(self.summary, *summary, self.excel)
        for kind, path in self._by_kind(sorted(kinds)).items():
            table = tables.solution_table(
                kind, lambda: ((report.record, unpack(report.solutions)) for report in reports())
            )
            tables.write_csv(path, *table, self.excel)

    def write_pictures(self, result: Result) -> None:
        if self.html and result.puzzle:
            from cubeworks.reports.page import page

            saving.write(self.html, page(result))
        if self.plot and result.puzzle:
            from cubeworks.reports.plot import picture

            saving.write(self.plot, picture(result, self.plot.suffix[1:].lower()))

    def _by_kind(self, kinds: Iterable[str]) -> dict[str, Path]:
        csv, kinds = self.csv, list(kinds)
        if csv is None:
            return {}
        if len(kinds) == 1 or saving.is_stream(csv):
            return dict.fromkeys(kinds, csv)
        return {kind: csv.with_name(f"{csv.stem}-{kind}{csv.suffix}") for kind in kinds}


def _strict_json(record: dict[str, Any]) -> str:
    """A puzzle's data may hold `inf` or `nan`, for which Python would write words that aren't JSON.
    A number too large for a float is read back as infinity."""
    text = json.dumps(record)
    if not any(word in text for word in _NOT_JSON):
        return text
    string_or_word = r'"(?:[^"\\]|\\.)*+"|Infinity|NaN'
    return re.sub(string_or_word, lambda found: _NOT_JSON.get(found[0], found[0]), text)


def _record(result: Result) -> dict[str, Any]:
    long = {key: value for key in LONG_KEYS if (value := getattr(result, key)) is not None}
    short = replace(result, foldings=None, raw=None).to_dict()
    return short | {key: pack(value) for key, value in long.items()}


def write_result(result: Result, path: Path) -> None:
    """As the option for the file's suffix would."""
    inputs = [Path(result.file)] if result.file else []
    if path.suffix.lower() == ".csv":
        overwriting.check_named(path, overwriting.TABLE, inputs)
        tables.write_csv(path, *tables.result_table(result))
    elif medium := MEDIA.get(path.suffix.lower()):
        tables.require_puzzle(result)
        saving.check_outputs([path], inputs)
        (Outputs(html=path) if medium == "page" else Outputs(plot=path)).write_pictures(result)
    else:
        raise InputError(f"a result is written as .csv, .html, .png or .svg, not as {path}")
