"""The work behind `compare`."""

from pathlib import Path

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Inputs
from cubeworks.models.result import Puzzle, Status
from cubeworks.models.run.compare.contest import Contest, Row, compare_one
from cubeworks.models.search import INTERRUPTED
from cubeworks.reports import files
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.console.text import wrapped


def compare_and_report(
    inputs: Inputs, contest: Contest, csv: Path | None, html: Path | None, terminal: Terminal
) -> Status:
    """Solved, whether or not the puzzles are, unless the input is bad or exact methods disagree."""
    files.check_outputs([csv, html], inputs.paths)
    puzzles, statuses = _read(inputs, contest, terminal)
    if not puzzles:
        return Status.INVALID
    from cubeworks.reports.compare import table as comparison

    groups: list[list[Row]] = []
    with watching() as monitor:
        for puzzle in puzzles:
            if rows := compare_one(puzzle, contest, monitor):
                groups.append(rows)
                terminal.say(comparison.table_text(comparison.comparison_table(rows, contest)))
            monitor.on_step(len(groups), len(puzzles))
    terminal.say("\n".join(wrapped(comparison.settings_text(contest))))
    rows = [row for group in groups for row in group]
    if monitor.interrupt.is_set():
        terminal.complain(INTERRUPTED)
        statuses.append(Status.STOPPED)
    if any(row.failed for row in rows):
        terminal.complain("a method failed, or exact methods disagree")
        statuses.append(Status.ERROR)
    if csv and rows:
        comparison.write_table(comparison.comparison_table(rows, contest), csv)
    if html and rows:
        from cubeworks.reports.compare.page import comparison_page

        files.write(html, comparison_page(groups, contest))
    return Status.worst(statuses)


def _read(
    inputs: Inputs, contest: Contest, terminal: Terminal
) -> tuple[list[Puzzle], list[Status]]:
    puzzles, statuses = [], []
    for entry in inputs:
        try:
            puzzle = entry.puzzle()
            if not contest.entrants(puzzle):
                raise InputError(
                    f"{entry.origin}: none of the methods can take this {puzzle.kind} cube"
                )
            puzzles.append(puzzle)
        except InputError as error:
            terminal.complain(str(error))
            statuses.append(Status.INVALID)
    return puzzles, statuses
