"""A comparison as one HTML page, or as Markdown: the conclusion first, and then each puzzle."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from cubeworks.models.run.compare.contest import Contest, machine
from cubeworks.models.run.compare.judging import Row
from cubeworks.reports.compare import cells, charts, text
from cubeworks.reports.compare.document import Chart, Section, html_report, write_markdown
from cubeworks.reports.compare.figures import styles_for
from cubeworks.reports.compare.summary import SIZES, costs_matter, scored
from cubeworks.reports.compare.table import comparison_table, settings_text

TITLE = "Methods compared"
CAPTIONS = {
    "cactus": "Cactus plot: how many puzzles each method decides rightly, given so long for each. "
    "Up and to the left is better.",
    "profile": "Performance profile: on what share of the puzzles that it took each method is "
    "within a factor of the fastest. Higher is better.",
    "size": "Model size beside time. A hollow mark is a run that was undecided or wrong.",
    "cost": "Each method's best cost against time. Down and to the left is better. A line ends "
    "when its run did, in a hollow mark if that was stopped or wrong.",
}
CHARTED = 30
"""Puzzles past this many get only their table."""
PICTURES = ("cactus", "profile", *SIZES, *(f"cost-{n}" for n in range(1, CHARTED + 1)))
"""The names that the pictures for one kind of puzzle may have, beside the Markdown."""


def comparison_page(groups: Sequence[Sequence[Row]], contest: Contest) -> str:
    """`groups` has the rows of each puzzle."""
    report = _Report(groups, contest)
    overview = report.overview() if report.runs["puzzle"].nunique() > 1 else ()
    sections = [*overview, *report.each_puzzle(), report.method()]
    return html_report(TITLE, report.key(), sections)


def write_overview(folder: Path, groups: Sequence[Sequence[Row]], contest: Contest) -> None:
    """The page as Markdown. Of its part on each puzzle, it has only the charts of cost."""
    report = _Report(groups, contest)
    sections = [*report.overview(), *report.costs(), report.method()]
    write_markdown(folder, TITLE, report.key(), sections)


class _Report:
    def __init__(self, groups: Sequence[Sequence[Row]], contest: Contest) -> None:
        self.runs = scored(comparison_table(groups))
        self._rows = [row for rows in groups for row in rows]
        self._contest, self._absent = contest, text.absences(groups, contest)
        self._styles = styles_for(self.runs["method"])

    def key(self) -> list[str]:
        return [text.FASTEST] if self.runs["fastest"].any() else []

    def overview(self) -> Iterator[Section]:
        for kind, family in self.runs.groupby("kind", sort=False):
            heading = text.heading(family)
            summary = cells.summary_cells(family, text.best_methods(family))
            drawn = [
                self._chart(panel)
                for chart in ("cactus", "profile", "size")
                for panel in charts.panels_of(family, chart)
            ]
            remarks = [text.summary_key(family)]
            lead = text.conclusions(family)
            yield Section(heading, remarks, summary.cells, drawn, summary.marks, lead=lead)
            times = cells.time_cells(family)
            remarks = [*text.faults(family), *_lesson(family), *self._absent.get(str(kind), ())]
            yield Section(f"Seconds for the {heading}", remarks, times.cells, marks=times.marks)

    def costs(self) -> Iterator[Section]:
        drawn = [
            self._chart(panel)
            for _, family in self.runs.groupby("kind", sort=False)
            for panel in charts.panels_of(family, "cost")[:CHARTED]
            if _improved_over_time(panel.runs)
        ]
        if drawn:
            yield Section("Cost against time", [], charts=drawn)

    def each_puzzle(self) -> Iterator[Section]:
        titles = cells.titles(self.runs)
        for place, (puzzle, rows) in enumerate(self.runs.groupby("puzzle")):
            table = cells.run_cells(rows)
            remarks = text.why_blank([table.cells])
            if len(titles) == 1:  # so there is no overview to say this
                remarks += [*_lesson(rows), *self._absent.get(rows["kind"].iloc[0], ())]
            yield Section(
                titles[puzzle],
                remarks,
                table.cells,
                list(self._puzzle_charts(rows)) if place < CHARTED else [],
                table.marks,
                folded=len(titles) > text.IN_FULL,
                lead=text.findings(rows),
            )

    def method(self) -> Section:
        measures = (
            f"Each run had a process of its own, on {machine()}. Seconds are solving time, without "
            "imports or compiling. Peak memory is what solving added to the process."
        )
        settings = settings_text(self._contest, self._rows)
        return Section("How it was measured", [measures, settings, *text.how_each_ran(self.runs)])

    def _chart(self, panel: charts.Panel) -> Chart:
        name = f"{panel.runs['kind'].iloc[0]}-{panel.name}"
        return Chart(name, CAPTIONS[panel.chart], charts.draw_panels([panel], self._styles))

    def _puzzle_charts(self, rows: pd.DataFrame) -> Iterator[Chart]:
        for panel in charts.panels_of(rows, "cost"):
            if _improved_over_time(panel.runs):
                yield self._chart(panel)
        if len(timed := rows[rows["seconds"].notna()]):
            figure = charts.time_bars(timed, self._styles)
            yield Chart("bars", "Time, with the size of each model.", figure)
        runs = (self._rows[place] for place in rows.index)
        trees = {run.method.name: run.result.nodes_by_depth for run in runs}
        if len(depths := charts.depth_table(trees)):
            figure = charts.depth_chart(depths, self._styles)
            yield Chart("depths", "Search nodes by depth.", figure)


def _improved_over_time(runs: pd.DataFrame) -> bool:
    """If each method found only the best answer, and only at its end, their times say it all."""
    return costs_matter(runs) or bool(runs["improvements"].notna().any())


def _lesson(runs: pd.DataFrame) -> list[str]:
    return [text.PER_CELL] if "per-cell" in set(runs["method"][runs["wrong"]]) else []
