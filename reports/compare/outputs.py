"""Where a comparison goes. pandas is imported only once there is something to show."""

from collections.abc import Sequence
from pathlib import Path

from cubeworks.models import saving
from cubeworks.models.inputs.kinds import KINDS
from cubeworks.models.run.compare.contest import Contest
from cubeworks.models.run.compare.judging import Row
from cubeworks.reports.captions import counted, wrapped
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.outputs import Outputs

Groups = Sequence[Sequence[Row]]


def chart_files(outputs: Outputs) -> list[Path]:
    """The pictures that may be written in the folder of `--out`."""
    if not outputs.out:
        return []
    from cubeworks.reports.compare.page import PICTURES

    return [outputs.out / f"{kind}-{name}.png" for kind in KINDS for name in PICTURES]


def write(groups: Groups, contest: Contest, outputs: Outputs) -> None:
    from cubeworks.reports.compare.summary import summary_table
    from cubeworks.reports.compare.table import comparison_table
    from cubeworks.reports.frames import write_frame

    table = comparison_table(groups)
    if outputs.csv:
        write_frame(table, outputs.csv, outputs.excel)
    if outputs.summary:
        write_frame(summary_table(table), outputs.summary, outputs.excel)
    if outputs.html:
        from cubeworks.reports.compare.page import comparison_page

        saving.write(outputs.html, comparison_page(groups, contest))
    if outputs.out:
        from cubeworks.reports.compare.page import write_overview

        write_overview(outputs.out, groups, contest)


def show(groups: Groups, contest: Contest, terminal: Terminal) -> None:
    from cubeworks.reports.compare.table import comparison_table, settings_text
    from cubeworks.reports.compare.text import absences, comparison_text

    rows = [row for rows in groups for row in rows]
    if rows:
        terminal.say(comparison_text(comparison_table(groups), absences(groups, contest)))
        reused = sum(row.reused for row in rows)
        earlier = f" Taken from before: {counted(reused, 'run')}." if reused else ""
        terminal.say("\n".join(wrapped(settings_text(contest, rows) + earlier)))
    failed = [row for row in rows if row.failed]
    for traceback in dict.fromkeys(filter(None, (row.result.traceback for row in failed))):
        terminal.complain(*traceback.split("\n"))
    if failed:
        terminal.complain("a method failed, or exact methods disagree")
