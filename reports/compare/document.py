"""A report of words, tables and charts, as one HTML page or as Markdown beside its pictures."""

import base64
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from cubeworks.models import overwriting, saving
from cubeworks.reports.compare.figures import png
from cubeworks.reports.templates import render

PHONE_CHARACTERS = 44
"""The width of a table that fits a small phone."""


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
    marks: Sequence[Sequence[str]] = ()
    """For each cell of the table: `fastest`, `wrong`, `undecided` or nothing."""
    folded: bool = False
    """Whether the page shows only its title at first."""
    lead: Sequence[str] = ()
    """Paragraphs that come before the table."""

    @property
    def too_wide_for_a_phone(self) -> bool:
        """If so, a narrow screen shows each row of the table as a block of labelled cells."""
        if self.table is None:
            return False
        rows = [list(self.table.columns), *self.table.to_numpy().tolist()]
        widths = [max(map(len, column)) + 1 for column in zip(*rows, strict=True)]
        return sum(widths) > PHONE_CHARACTERS


def html_report(title: str, about: Sequence[str], sections: Sequence[Section]) -> str:
    def address(chart: Chart) -> str:
        return "data:image/png;base64," + base64.b64encode(png(chart.figure)).decode()

    return render("report.html", title=title, about=about, sections=sections, address=address)


def write_markdown(
    folder: Path, title: str, about: Sequence[str], sections: Sequence[Section]
) -> None:
    """README.md, and NAME.png for each chart. It links to NAME.csv for a chart that has data."""
    blocks = [f"# {title}", *map(_filled, about)]
    for section in sections:
        blocks += [f"## {section.title}", *map(_filled, [*section.lead, *section.paragraphs])]
        if (table := section.table) is not None:
            rows = [list(table.columns), ["---"] * len(table.columns), *table.to_numpy().tolist()]
            blocks.append("\n".join(f"| {' | '.join(map(_plain, row))} |" for row in rows))
        for chart in section.charts:
            overwriting.check_unnamed(picture := folder / f"{chart.name}.png")
            saving.write(picture, png(chart.figure))
            data = chart.caption if chart.data is None else f"[{chart.name}.csv]({chart.name}.csv)"
            blocks.append(f"![{chart.caption}]({chart.name}.png)\n{data}")
    saving.write(folder / "README.md", "\n\n".join(blocks) + "\n")


def _plain(text: str) -> str:
    return re.sub(r"[\\|<\[*`]", r"\\\g<0>", text.strip())


def _filled(paragraph: str) -> str:
    return textwrap.fill(_plain(paragraph), 100, break_on_hyphens=False)
