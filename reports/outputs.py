"""Where the results of a solve go, and each result in the forms that those places need."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.reports import files, tables
from cubeworks.reports.captions import printable
from cubeworks.reports.console import text
from cubeworks.reports.console.terminal import Terminal


class Report(NamedTuple):
    """A result reduced to plain values, so that it can cross to another process and be stored."""

    record: dict[str, Any]
    text: str
    """For standard output; or, for bad input and failures, for standard error."""
    solutions: list[tables.Row]


@dataclass(frozen=True, kw_only=True)
class Outputs:
    json: bool = False
    csv: Path | None = None
    summary: Path | None = None
    html: Path | None = None
    plot: Path | None = None
    timus: bool = False
    brief: bool = False

    @property
    def journalled(self) -> Path | None:
        """The file beside which a batch keeps its finished work."""
        return next((p for p in (self.summary, self.csv) if p and not files.is_stream(p)), None)

    def check(self, inputs: list[Path], puzzles: int) -> None:
        if puzzles > 1 and (self.html or self.plot):
            raise InputError(f"--html and --plot show one puzzle, and there are {puzzles:,}")
        if self.plot and self.plot.suffix.lower() not in (".png", ".svg"):
            raise InputError(f"--plot writes a .png or an .svg file, not {self.plot}")
        paths = [self.csv, self.summary, self.html, self.plot]
        files.check_outputs(paths, inputs)
        if puzzles > 1 and self.journalled:
            by_kind = self._by_kind(tables.SOLUTION_COLUMNS).values()
            paths += [partial_path(self.journalled), *(p for p in by_kind if p != self.csv)]
            files.check_outputs(paths, inputs)

    def report(self, result: Result) -> Report:
        if result.status in (Status.INVALID, Status.ERROR):
            words = "\n".join([printable(result.reason or ""), *text.suggestion_lines(result)])
        elif self.timus and result.status == Status.SOLVED:
            words = text.timus_text(result)
        elif self.brief or self.json:
            words = text.brief_text(result)
        else:
            words = text.full_text(result)
        return Report(
            result.to_dict(), words, list(tables.solution_rows(result)) if self.csv else []
        )

    def show(self, report: Report, terminal: Terminal, first: bool) -> None:
        failed = report.record["status"] in (Status.INVALID, Status.ERROR)
        if failed:
            terminal.complain(*report.text.split("\n"))
        if self.json:
            terminal.say(json.dumps(report.record))
        elif not failed:
            terminal.say(report.text if first or self.brief or self.timus else "\n" + report.text)
        if any(len(row) == 8 and row[3] > 1 for row in report.solutions):
            terminal.complain(f"{self.csv} is abridged: a repeated group of rolls is one row")

    def write_tables(self, reports: Callable[[], Iterable[Report]], kinds: set[str]) -> None:
        """`kinds` are those of the sound puzzles. If there is none, no earlier file is replaced."""
        if self.summary and (kinds or not self.summary.is_file()):
            rows = (tables.summary_row(report.record) for report in reports())
            tables.write_csv(self.summary, tables.SUMMARY_COLUMNS, rows)
        for kind, path in self._by_kind(sorted(kinds)).items():
            rows = (row for r in reports() if r.record.get("kind") == kind for row in r.solutions)
            tables.write_csv(path, tables.SOLUTION_COLUMNS[kind], rows)

    def write_pictures(self, result: Result) -> None:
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


def write_result(result: Result, path: Path) -> None:
    """As the option for the file's suffix would."""
    match path.suffix.lower():
        case ".csv":
            columns = tables.SOLUTION_COLUMNS[result.kind or "snake"]
            tables.write_csv(path, columns, tables.solution_rows(result))
        case ".html":
            Outputs(html=path).write_pictures(result)
        case ".png" | ".svg":
            Outputs(plot=path).write_pictures(result)
        case _:
            raise InputError(f"a result is written as .csv, .html, .png or .svg, not as {path}")
