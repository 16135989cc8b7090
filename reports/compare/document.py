"""A report of words, tables and charts, as one HTML page or as Markdown beside its pictures."""

import base64
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from cubeworks.reports.compare.charts import png
from cubeworks.reports.templates import render


class Chart(NamedTuple):
    name: str
    """The stem of its files."""
    caption: str
    figure: Figure
    data: pd.DataFrame | None = None


class Section(NamedTuple):
    title: str
    paragraphs: Sequence[str]
    table: pd.DataFrame | None = None
    """Of text."""
    charts: Sequence[Chart] = ()


def html_report(title: str, about: Sequence[str], sections: Sequence[Section]) -> str:
    def address(chart: Chart) -> str:
        return "data:image/png;base64," + base64.b64encode(png(chart.figure)).decode()

    return render("report.html", title=title, about=about, sections=sections, address=address)


def markdown_report(title: str, about: Sequence[str], sections: Sequence[Section]) -> str:
    """It links to NAME.png and NAME.csv for each chart."""
    blocks = [f"# {title}", *map(_filled, about)]
    for section in sections:
        blocks += [f"## {section.title}", *map(_filled, section.paragraphs)]
        if (table := section.table) is not None:
            rows = [list(table.columns), ["---"] * len(table.columns), *table.to_numpy().tolist()]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
        for chart in section.charts:
            blocks.append(
                f"![{chart.caption}]({chart.name}.png)\n[{chart.name}.csv]({chart.name}.csv)"
            )
    return "\n\n".join(blocks) + "\n"


def _filled(paragraph: str) -> str:
    return textwrap.fill(paragraph, 100, break_on_hyphens=False)
