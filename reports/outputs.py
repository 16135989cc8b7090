"""Where the results of a solve go, and each result in the forms that those places need."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from cubeworks.models import saving
from cubeworks.models.errors import InputError
from cubeworks.models.inputs.kinds import KINDS
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.models.run.methods import puzzle_of
from cubeworks.reports import tables
from cubeworks.reports.captions import printable, suggestion_lines
from cubeworks.reports.console import text
from cubeworks.reports.packing import Packed, json_pieces, pack, unpack
from cubeworks.reports.views import view

LONG_KEYS = ("foldings", "raw")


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
        short = json.dumps({k: v for k, v in self.record.items() if k not in LONG_KEYS})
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

    def check(self, inputs: Iterable[Path] = (), beside: Iterable[Path] = ()) -> None:
        """Refuses, before any work, what couldn't be written: these, or the files `beside` them."""
        if self.excel and not (self.csv or self.summary or self.out):
            raise InputError(
                "--excel says how to write a table, so it goes with --csv or --summary"
            )
        if self.plot and self.plot.suffix.lower() not in (".png", ".svg"):
            raise InputError(f"--plot writes a .png or an .svg file, not {self.plot}")
        if self.out:
            saving.make_folder(self.out)
        saving.check_outputs([*self.files, *beside], inputs)

    def beside_a_batch(self) -> list[Path]:
        if self.html or self.plot or self.export:
            raise InputError("--html, --plot and --export show one puzzle, and there are several")
        by_kind = (path for path in self._by_kind(KINDS).values() if path != self.csv)
        return [partial_path(self.journalled), *by_kind] if self.journalled else []

    def report(self, result: Result) -> Report:
        if result.status in (Status.INVALID, Status.ERROR):
            lines = [printable(result.reason or ""), *suggestion_lines(result)]
            if result.puzzle:
                lines += view(result.puzzle.kind).rejected_lines(result.puzzle, result)
            lines += (result.traceback or "").splitlines()
            return Report(_record(result), "\n".join(lines), [])
        if self.timus and result.status == Status.SOLVED:
            from cubeworks.reports.rolling.view import timus_text

            words = timus_text(result)
        elif self.brief or self.json or not result.puzzle:
            words = text.brief_text(result)
        else:
            words = "\n".join(view(result.puzzle.kind).text_lines(result.puzzle, result))
        rows = pack(view(result.kind).rows(result)) if self.csv and result.kind else []
        return Report(_record(result), words, rows)

    def write_tables(self, reports: Callable[[], Iterable[Report]], kinds: set[str]) -> None:
        """`kinds` are those of the sound puzzles. If there is none, no earlier file is replaced."""
        if self.summary and (kinds or not self.summary.is_file()):
            summary = tables.summary_table(lambda: (report.record for report in reports()))
            tables.write_csv(self.summary, *summary, self.excel)
        for kind, path in self._by_kind(sorted(kinds)).items():
            alike = (report for report in reports() if report.record.get("kind") == kind)
            rows = ((*row, r.record.get("file")) for r in alike for row in unpack(r.solutions))
            tables.write_csv(path, tables.solution_columns(kind), rows, self.excel)

    def write_pictures(self, result: Result) -> None:
        if result.status == Status.ERROR:  # an answer that breaks the rules can't be drawn
            result = replace(result, cells=None, route=None, rolls=None)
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


def _record(result: Result) -> dict[str, Any]:
    long = {key: value for key in LONG_KEYS if (value := getattr(result, key)) is not None}
    short = replace(result, foldings=None, raw=None).to_dict()
    return short | {key: pack(value) for key, value in long.items()}


def write_anything(what: Any, path: Path) -> None:
    if isinstance(what, Result):
        write_result(what, path)
    elif puzzle_of(what) and hasattr(what, "cp"):
        saving.write_model(path, str(what.cp.proto), saving.PROTO)
    else:
        from cubeworks.models.rolling.graph.nodes import graphml

        saving.write_model(path, graphml(what), saving.GRAPHML)


def write_result(result: Result, path: Path) -> None:
    """As the option for the file's suffix would."""
    match path.suffix.lower():
        case ".csv":
            tables.write_csv(path, *tables.solution_table(result))
        case ".html":
            tables.require_puzzle(result)
            Outputs(html=path).write_pictures(result)
        case ".png" | ".svg":
            tables.require_puzzle(result)
            Outputs(plot=path).write_pictures(result)
        case _:
            raise InputError(f"a result is written as .csv, .html, .png or .svg, not as {path}")
