"""What `compare --scaling` writes: one page on how the methods grow, and its CSV files."""

from pathlib import Path

import pandas as pd

from cubeworks.models import saving
from cubeworks.models.run.compare import scaling
from cubeworks.models.run.compare.contest import Contest, machine
from cubeworks.reports.captions import wrapped
from cubeworks.reports.compare import charts, growth, scaling_charts
from cubeworks.reports.compare.document import Chart, Section, html_report, write_markdown
from cubeworks.reports.compare.figures import Styles, styles_for
from cubeworks.reports.compare.table import settings_text
from cubeworks.reports.frames import write_frame
from cubeworks.reports.outputs import Outputs

TITLE = "How the methods scale"
ABOUT = {
    "snake": (
        "Snakes in growing boxes",
        "A random chain that folds, for each box from 2x2x2 to 5x5x5; n is the number of cubelets. "
        "Chains of one size differ widely, so the lines are ragged.",
    ),
    "board": (
        "Rolling across growing boards",
        "The standard die from corner to corner of a plain square board; n is the number of cells.",
    ),
    "plane": (
        "Rolling to ever further goals",
        "The standard die on the plane, with the goal n rolls away. A window's margin and rim are "
        "much of a small graph, which holds the fitted growth below the theory's.",
    ),
}
ADVICE = pd.DataFrame(
    [
        ("just the answer", "auto", "it weighs start-up against speed"),
        ("a rule of your own", "cpsat, graph", "they are declarative models"),
        ("a snake's count, or a proof", "bitboard", "it prunes hardest"),
        ("one folding past 4x4x4", "beam", "it doesn't try to exhaust the tree"),
        ("a small puzzle at once", "backtrack, astar", "they import and compile nothing"),
        ("a big board", "grid", "it holds states in flat arrays"),
        ("the plane or a strip", "flow", "its work doesn't depend on the distance"),
        ("a lesson in what goes wrong", "per-cell", "it forgets the orientation"),
    ],
    columns=["for", "use", "because"],
)
CHART_NAMES = (*ABOUT, "depths", "per-cell")


def data_files(outputs: Outputs, name: str) -> list[Path]:
    """The CSV behind a chart goes into the folder, and beside the page or the table."""
    beside = outputs.html or outputs.csv
    stems = [f"{beside.with_suffix('')}-"] if beside and not saving.is_stream(beside) else []
    if outputs.out:
        stems.append(f"{outputs.out}/")
    return [Path(f"{stem}{name}.csv") for stem in stems]


def beside(outputs: Outputs) -> list[Path]:
    pictures = [outputs.out / f"{name}.png" for name in CHART_NAMES] if outputs.out else []
    return [*pictures, *(path for name in CHART_NAMES for path in data_files(outputs, name))]


def write(study: scaling.Study, contest: Contest, outputs: Outputs) -> str:
    """Returns the findings in words."""
    about = _about(contest, outputs.out)
    methods = [row["method"] for _, rows in study.growth for row in rows]
    styles = styles_for([*methods, *study.trees])
    grown = [_growth_section(series, pd.DataFrame(rows), styles) for series, rows in study.growth]
    sections = [Section("Which method, when", [], ADVICE), *grown, *_fixed_sections(study, styles)]
    for chart in (chart for section in sections for chart in section.charts):
        for path in data_files(outputs, chart.name):
            write_frame(pd.DataFrame(chart.data), path, outputs.excel)
    if outputs.out:
        write_markdown(outputs.out, TITLE, about, sections)
    if outputs.html:
        saving.write(outputs.html, html_report(TITLE, about, sections))
    if outputs.csv and study.growth:
        table = pd.DataFrame([row for _, rows in study.growth for row in rows])
        write_frame(table.assign(**contest.settings), outputs.csv, outputs.excel)
    return "\n".join([*map(_text, grown), f"Wrote {', '.join(map(str, outputs.files))}."])


def _about(contest: Contest, folder: Path | None) -> list[str]:
    out = f" --out {folder.as_posix()}" if folder and not folder.is_absolute() else ""
    return [
        f'Made by "cubeworks compare --scaling{out}" on {machine()}. {settings_text(contest)}',
        "Each run has a process of its own. Time is the median solving time, without imports or "
        "compiling. Memory is what solving added to the process's peak resident size, so native "
        "allocations count. A method drops out after the run that a limit stopped, which is drawn "
        "as a hollow mark, or at the size that it refuses. Growth is a least-squares fit to the "
        f"logarithms at the {growth.FITTED_SIZES} largest sizes solved.",
    ]


def _growth_section(series: scaling.Series, table: pd.DataFrame, styles: Styles) -> Section:
    title, about = ABOUT[series.name]
    figure = scaling_charts.growth_chart(table, series.size_name, styles)
    chart = Chart(series.name, title, figure, table)
    paragraphs = [about, growth.soonest(table, series.size_name)]
    return Section(title, paragraphs, growth.exponents(table, series.name), [chart])


def _fixed_sections(study: scaling.Study, styles: Styles) -> list[Section]:
    depths, errors = charts.depth_table(study.trees), pd.DataFrame(study.per_cell)
    error_map = scaling_charts.per_cell_map(errors)
    totals = errors["verdict"].value_counts()
    trees = (
        "The nodes at each depth of the classic chain's whole tree. A node of backtrack or beam "
        "is a segment, and one of bitboard a cubelet. CP-SAT has no such tree."
    )
    shortcut = (
        f"For the standard die and the {len(errors)} goals within {scaling.PER_CELL_REACH} cells, "
        f"keeping one cost per cell comes out too low on {totals.get('too low', 0)}, right on "
        f"{totals.get('right', 0)} and too high on {totals.get('too high', 0)}."
    )
    return [
        Section(
            "The search tree by depth",
            [trees],
            None,
            [Chart("depths", "Nodes by depth", charts.depth_chart(depths, styles), depths)],
        ),
        Section(
            "Where per-cell goes wrong",
            [shortcut],
            None,
            [Chart("per-cell", "The error at each goal", error_map, errors)],
        ),
    ]


def _text(section: Section) -> str:
    table = pd.DataFrame(section.table).to_string(index=False)
    return "\n".join([section.title, table, *wrapped(section.paragraphs[-1]), ""])
