"""A comparison as one HTML page: the conclusion first, and then each puzzle."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from cubeworks.models.run.compare.contest import Contest, Row, machine
from cubeworks.reports.compare import charts, text
from cubeworks.reports.compare.document import Chart, Section, html_report, write_markdown
from cubeworks.reports.compare.summary import scored
from cubeworks.reports.compare.table import comparison_table, settings_text

TITLE = "Methods compared"
CAPTIONS = {
    "cactus": "Cactus plot: how many puzzles each method decides rightly, given so long for each. "
    "Up and to the left is better.",
    "profile": "Performance profile: on what share of the puzzles that it took each method is "
    "within a factor of the fastest. Higher is better.",
    "size": "Model size beside time. A hollow mark is a run that was undecided or wrong.",
}
CHARTED = 30
"""Puzzles past this many get only their table."""


def comparison_page(groups: Sequence[Sequence[Row]], contest: Contest) -> str:
    """`groups` has the rows of each puzzle."""
    runs, every = scored(comparison_table(groups)), [row for rows in groups for row in rows]
    titles, sections = (
        text.titles(runs),
        list(_overview(runs)) if len(runs["puzzle"].unique()) > 1 else [],
    )
    for number, rows in runs.groupby("puzzle"):
        cells, notes = text.run_cells(rows), text.notes(rows)
        group = [every[place] for place in rows.index]
        figures = list(_puzzle_charts(rows, group)) if rows["puzzle"].max() <= CHARTED else []
        marks = [[mark] * len(cells.columns) for mark in text.run_marks(rows)]
        notes += _why_wrong(rows) if len(titles) == 1 else []
        folded = len(titles) > text.IN_FULL
        sections.append(Section(titles[number], notes, cells, figures, marks, folded))
    return html_report(TITLE, [text.FASTEST], [*sections, _how(runs, contest, every)])


def write_overview(folder: Path, groups: Sequence[Sequence[Row]], contest: Contest) -> None:
    """The page without its part on each puzzle, as Markdown."""
    runs, every = scored(comparison_table(groups)), [row for rows in groups for row in rows]
    write_markdown(folder, TITLE, [text.FASTEST], [*_overview(runs), _how(runs, contest, every)])


def _how(runs: pd.DataFrame, contest: Contest, rows: Sequence[Row]) -> Section:
    measures = (
        f"Each run had a process of its own, on {machine()}. Seconds are solving time, without "
        "imports or compiling. Peak memory is what solving added to the process."
    )
    paragraphs = [measures, settings_text(contest, rows), *text.applied(runs)]
    return Section("How it was measured", paragraphs)


def _overview(runs: pd.DataFrame) -> Iterator[Section]:
    for kind, family in runs.groupby("kind", sort=False):
        heading, (cells, marks) = text.heading(family), text.summary_cells(family)
        remarks = [*text.conclusions(family), text.PAR2, *_why_wrong(family)]
        drawn = [
            Chart(f"{kind}-{name}", CAPTIONS[chart], charts.drawn([(chart, name, rows)]))
            for chart in CAPTIONS
            for _, name, rows in charts.panels(family, chart)
        ]
        yield Section(heading, remarks, cells, drawn, marks)
        cells, marks = text.time_cells(family)
        yield Section(f"Seconds for the {heading}", [], cells, marks=marks)


def _puzzle_charts(rows: pd.DataFrame, group: Sequence[Row]) -> Iterator[Chart]:
    if len(timed := rows[rows["seconds"].notna()]):
        figure = charts.bars(timed, text.model_sizes(timed))
        yield Chart("bars", "Time, with the size of each model.", figure)
    trees = {row.method.name: row.measured.result.nodes_by_depth for row in group}
    if len(depths := charts.depth_table(trees)):
        yield Chart("depths", "Search nodes by depth.", charts.depths(depths))


def _why_wrong(runs: pd.DataFrame) -> list[str]:
    return [text.PER_CELL] if "per-cell" in set(runs["method"]) else []
