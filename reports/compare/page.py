"""The comparison table with charts, as one HTML page."""

from cubeworks.models.run.compare.contest import Contest, Row
from cubeworks.reports.captions import printable
from cubeworks.reports.compare import charts
from cubeworks.reports.compare import table as comparison
from cubeworks.reports.compare.document import Chart, Section, html_report

CHARTED = 30
"""Puzzles past this many get only their table."""


def comparison_page(groups: list[list[Row]], contest: Contest) -> str:
    """`groups` has the rows of each puzzle."""
    sections = []
    for number, rows in enumerate(groups):
        table = comparison.comparison_table(rows, contest)
        figures = []
        if number < CHARTED and table["seconds"].notna().any():
            figures.append(Chart("bars", "Time, peak memory and effort", charts.bars(table)))
            depths = charts.depth_table(
                {r.method.name: r.measured.result.nodes_by_depth for r in rows}
            )
            if len(depths):
                figures.append(Chart("depths", "Search nodes by depth", charts.depths(depths)))
        title, shown = printable(rows[0].measured.result.name), comparison.display_table(table)
        sections.append(Section(title, comparison.notes(table), shown, figures))
    about = [
        "Each method ran in a process of its own. Seconds are the median solving time, without "
        "imports or compiling. Peak memory is what solving added to the process.",
        comparison.settings_text(contest),
    ]
    return html_report("Methods compared", about, sections)
