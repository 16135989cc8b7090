"""Where the results of a solve go, and each result in the forms that those places need."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.families import FAMILIES
from cubeworks.models.inputs.files import Entry
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import Journal, partial_path
from cubeworks.reports import files, tables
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
    json: bool = False
    csv: Path | None = None
    summary: Path | None = None
    html: Path | None = None
    plot: Path | None = None
    export: Path | None = None
    excel: bool = False
    timus: bool = False
    brief: bool = False

    @property
    def journalled(self) -> Path | None:
        """The file beside which a batch keeps its finished work."""
        return next((p for p in (self.summary, self.csv) if p and not files.is_stream(p)), None)

    @property
    def form(self) -> dict[str, bool]:
        """What a `Report` depends on."""
        return {"csv": self.csv is not None, "timus": self.timus}

    def check(self, inputs: list[Path], puzzles: int) -> None:
        if puzzles > 1 and (self.html or self.plot or self.export):
            raise InputError(
                f"--html, --plot and --export show one puzzle, and there are {puzzles:,}"
            )
        if self.plot and self.plot.suffix.lower() not in (".png", ".svg"):
            raise InputError(f"--plot writes a .png or an .svg file, not {self.plot}")
        paths = [self.csv, self.summary, self.html, self.plot, self.export]
        tables.check_excel(self.excel, self.csv, self.summary)
        files.check_outputs(paths, inputs)
        if puzzles > 1 and self.journalled:
            by_kind = self._by_kind(FAMILIES).values()
            paths += [partial_path(self.journalled), *(p for p in by_kind if p != self.csv)]
            files.check_outputs(paths, inputs)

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
            rows = (tables.summary_row(report.record) for report in reports())
            tables.write_csv(self.summary, tables.SUMMARY_COLUMNS, rows, self.excel)
        for kind, path in self._by_kind(sorted(kinds)).items():
            alike = (report for report in reports() if report.record.get("kind") == kind)
            rows = ((*row, r.record.get("file")) for r in alike for row in unpack(r.solutions))
            tables.write_csv(path, tables.solution_columns(kind), rows, self.excel)

    def write_pictures(self, result: Result) -> None:
        if result.status == Status.ERROR:  # an answer that breaks the rules can't be drawn
            result = replace(result, cells=None, route=None, rolls=None)
        if self.html and result.puzzle:
            from cubeworks.reports.page import page

            files.write(self.html, page(result))
        if self.plot and result.puzzle:
            from cubeworks.reports.plot import picture

            files.write(self.plot, picture(result, self.plot.suffix[1:].lower()))

    def _by_kind(self, kinds: Iterable[str]) -> dict[str, Path]:
        csv, kinds = self.csv, list(kinds)
        if csv is None:
            return {}
        if len(kinds) == 1 or files.is_stream(csv):
            return dict.fromkeys(kinds, csv)
        return {kind: csv.with_name(f"{csv.stem}-{kind}{csv.suffix}") for kind in kinds}


def _record(result: Result) -> dict[str, Any]:
    long = {key: value for key in LONG_KEYS if (value := getattr(result, key)) is not None}
    short = replace(result, foldings=None, raw=None).to_dict()
    return short | {key: pack(value) for key, value in long.items()}


def fill_in(journal: Journal, entries: Iterable[Entry]) -> None:
    """Gives stored reports their file and puzzle, which version 1 of the journal didn't keep."""
    for task, entry in enumerate(entries):
        if task in journal and (report := Report(*journal[task])).record.get("file") != entry.file:
            report.record["file"] = entry.file
            with suppress(InputError):
                report.record["puzzle"] = entry.puzzle().to_dict(brief=True)
            journal.append(task, report)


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
