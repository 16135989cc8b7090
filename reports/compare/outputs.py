"""Where a comparison goes. pandas is imported only once there is something to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cubeworks.models.run.batch.journal import partial_path
from cubeworks.models.run.compare.contest import Contest, Row
from cubeworks.models.run.compare.ledger import runs_path
from cubeworks.reports import files, tables
from cubeworks.reports.captions import counted, wrapped
from cubeworks.reports.console.terminal import Terminal

Groups = Sequence[Sequence[Row]]


@dataclass(frozen=True)
class ComparisonFiles:
    csv: Path | None
    summary: Path | None
    html: Path | None
    folder: Path | None
    excel: bool

    @property
    def paths(self) -> list[Path | None]:
        return [self.summary, self.csv, self.html, self.folder and self.folder / "README.md"]

    @property
    def journalled(self) -> Path | None:
        """The file beside which the runs are kept: one that has some already, or else the first."""
        named = [p for p in self.paths if p and not files.is_stream(p)]
        used = [p for beside in (partial_path, runs_path) for p in named if beside(p).exists()]
        return next(iter(used + named), None)

    def check(self, inputs: list[Path]) -> None:
        tables.check_excel(self.excel, self.csv, self.summary)
        if self.folder:
            files.make_folder(self.folder)
        files.check_outputs(self.paths, inputs)
        if kept := self.journalled:
            files.check_outputs([*self.paths, partial_path(kept), runs_path(kept)], inputs)

    def write(self, groups: Groups, contest: Contest) -> None:
        from cubeworks.reports.compare.summary import summary_table
        from cubeworks.reports.compare.table import comparison_table
        from cubeworks.reports.frames import write_frame

        table = comparison_table(groups, contest)
        if self.csv:
            write_frame(table, self.csv, self.excel)
        if self.summary:
            write_frame(summary_table(table), self.summary, self.excel)
        if self.html:
            from cubeworks.reports.compare.page import comparison_page

            files.write(self.html, comparison_page(groups, contest))
        if self.folder:
            from cubeworks.reports.compare.page import write_overview

            write_overview(self.folder, table, contest)


def show(groups: Groups, contest: Contest, reused: int, terminal: Terminal) -> None:
    from cubeworks.reports.compare.table import comparison_table, settings_text
    from cubeworks.reports.compare.text import comparison_text

    if groups:
        terminal.say(comparison_text(comparison_table(groups, contest)))
        earlier = f" Taken from before: {counted(reused, 'run')}." if reused else ""
        terminal.say("\n".join(wrapped(settings_text(contest) + earlier)))
    failed = [row for rows in groups for row in rows if row.failed]
    for traceback in dict.fromkeys(filter(None, (r.measured.result.traceback for r in failed))):
        terminal.complain(*traceback.split("\n"))
    if failed:
        terminal.complain("a method failed, or exact methods disagree")
