"""Prints the reports of a solve as they come, and notes how they ended."""

from cubeworks.models.errors import Stopped
from cubeworks.models.result import Status
from cubeworks.reports.console.table import RunTable
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.outputs import Outputs, Report


class Printer:
    def __init__(self, outputs: Outputs, terminal: Terminal, table: RunTable | None = None) -> None:
        """With a `table`, each report is a row of that."""
        self.outputs, self._terminal, self._table = outputs, terminal, table
        self.statuses: set[Status] = set()
        self.kinds: set[str] = set()
        """Of the sound puzzles."""

    @property
    def unheard(self) -> bool:
        """Whether the reader has gone, and there is no file to write either."""
        return self._terminal.closed and not (self.outputs.csv or self.outputs.summary)

    def show(self, report: Report) -> None:
        outputs, terminal, status = self.outputs, self._terminal, Status(report.record["status"])
        failed = status in (Status.INVALID, Status.ERROR)
        if failed:
            terminal.complain(*report.text.split("\n"))
        else:
            self.kinds.add(report.record["kind"])
        if outputs.json:
            terminal.say_all(report.json_pieces())
        elif self._table:
            if not self.statuses:
                terminal.say(self._table.heading())
            terminal.say(self._table.row(report.record))
        elif not failed:
            needs_gap = self.statuses and not (outputs.brief or outputs.timus)
            terminal.say("\n" + report.text if needs_gap else report.text)
        if report.solutions and "(" in report.record.get("route", ""):
            terminal.complain(f"{outputs.csv} is abridged: a repeated group of rolls is one row")
        self.statuses.add(status)

    def trace(self, depth: int) -> None:
        """With `--json`, standard output has nothing but JSON."""
        (self._terminal.say_to_stderr if self.outputs.json else self._terminal.say)("+" * depth)
        if self._terminal.closed:
            raise Stopped("nobody reads the trace")
