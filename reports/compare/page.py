"""A comparison as one HTML page: the conclusion first, and then each puzzle."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from cubeworks.models.run.compare.contest import Contest, Row, machine
from cubeworks.reports.compare import charts, text
from cubeworks.reports.compare.document import Chart, Section, html_report, write_markdown
from cubeworks.reports.compare.summary import scored, summary_table, times
from cubeworks.reports.compare.table import comparison_table, settings_text

TITLE = "Methods compared"
CHARTED = 30
"""Puzzles past this many get only their table."""


def comparison_page(groups: Sequence[Sequence[Row]], contest: Contest) -> str:
    """`groups` has the rows of each puzzle."""
    runs = scored(comparison_table(groups, contest))
    families = runs.groupby("kind", sort=False) if len(groups) > 1 else ()
    sections = [section for _, family in families for section in _family_sections(family)]
    titles, folded = text.titles(runs), len(groups) > text.IN_FULL
    for (number, rows), group in zip(runs.groupby("puzzle"), groups, strict=True):
        cells, notes = text.run_cells(rows), text.notes(rows)
        figures = list(_puzzle_charts(rows, group)) if rows["puzzle"].max() <= CHARTED else []
        marks = [[mark] * len(cells.columns) for mark in text.run_marks(rows)]
        notes += _why_wrong(rows) if len(groups) == 1 else []
        sections.append(Section(titles[number], notes, cells, figures, marks, folded))
    return html_report(TITLE, [text.FASTEST], [*sections, _how(contest)])


def write_overview(folder: Path, table: pd.DataFrame, contest: Contest) -> None:
    """The page without its part on each puzzle, as Markdown."""
    families = scored(table).groupby("kind", sort=False)
    sections = [section for _, family in families for section in _family_sections(family)]
    write_markdown(folder, TITLE, [text.FASTEST], [*sections, _how(contest)])


def _how(contest: Contest) -> Section:
    measures = (
        "Each method ran in a process of its own. Seconds are the median solving time, without "
        "imports or compiling. Peak memory is what solving added to the process."
    )
    return Section("How it was measured", [measures, f"On {machine()}: {settings_text(contest)}"])


def _family_sections(family: pd.DataFrame) -> Iterator[Section]:
    summary, heading = summary_table(family), text.heading(family)
    remarks = [*text.conclusions(summary), text.PAR2, *_why_wrong(family)]
    cells, marks = text.summary_cells(summary), text.summary_marks(summary)
    yield Section(heading, remarks, cells, list(_family_charts(family)), marks)
    cells, marks = text.time_cells(family)
    yield Section(f"Seconds for the {heading}", [], cells, marks=marks)


def _family_charts(family: pd.DataFrame) -> Iterator[Chart]:
    kind = family["kind"].iloc[0]
    if family["right"].any():
        right = times(family)
        caption = "Cactus plot: the puzzles that each method decides rightly in a given time."
        yield Chart(f"{kind}-cactus", caption, charts.cactus(right))
        caption = (
            "Performance profile: how often each method is near the fastest. Higher is better."
        )
        yield Chart(f"{kind}-profile", caption, charts.profile(right))
    for unit in text.SIZES:
        if len(sized := family[family[unit].fillna(0) > 0]):
            caption = "Model size beside time. A cross is a run that was undecided or wrong."
            yield Chart(f"{kind}-{unit}", caption, charts.sizes(sized, unit, family["method"]))


def _puzzle_charts(rows: pd.DataFrame, group: Sequence[Row]) -> Iterator[Chart]:
    if len(timed := rows[rows["seconds"].notna()]):
        figure = charts.bars(timed, text.model_sizes(timed))
        yield Chart("bars", "Time, with the size of each model.", figure)
    trees = {row.method.name: row.measured.result.nodes_by_depth for row in group}
    if len(depths := charts.depth_table(trees)):
        yield Chart("depths", "Search nodes by depth.", charts.depths(depths))


def _why_wrong(runs: pd.DataFrame) -> list[str]:
    return [text.PER_CELL] if "per-cell" in set(runs["method"]) else []
