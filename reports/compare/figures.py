"""What the charts of the comparison and scaling reports share: frames, axes, keys and styles."""

import io
import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

METRICS = {"seconds": "solving time (s)", "peak_mb": "peak memory added (MB)"}
SMALLEST = {"seconds": 1e-5, "peak_mb": 0.1, "effort": 1}
"""A log axis has no zero, so smaller values are drawn as these."""
NARROW = 4.4
"""Inches. A chart of this width can be read on a phone."""

_COLOURS = (
    *(f"C{n}" for n in range(10)),
    *("navy", "darkgoldenrod", "darkgreen", "darkred", "magenta", "black", "teal"),
)
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^vDP*Xph<>"

Styles = Mapping[str, dict[str, Any]]
"""For each method, the arguments with which matplotlib draws its lines."""


def styles_for(methods: Iterable[str]) -> Styles:
    """Given all the methods of a report, so that each looks the same in every chart. The marker and
    the dashes tell a method as well as its colour does."""
    return {
        method: {
            "color": _COLOURS[place % len(_COLOURS)],
            "linestyle": _DASHES[place % len(_DASHES)],
            "marker": _MARKERS[place % len(_MARKERS)],
            "markersize": 5,
        }
        for place, method in enumerate(dict.fromkeys(methods))
    }


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows it, though pyplot knows nothing of it."""
        return png(self)


def png(figure: Figure) -> bytes:
    image, dpi = io.BytesIO(), 170 if figure.get_figwidth() <= NARROW else 120
    figure.savefig(image, format="png", dpi=dpi, metadata={"Software": "Cubeworks"})
    return image.getvalue()


def new_figure(width: float, height: float, rows: int = 1, columns: int = 1) -> tuple[Figure, Any]:
    """A figure, and its panels in a flat array."""
    figure = _NotebookFigure((width, height), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#e8e4dc")
        panel.set_axisbelow(True)
    return figure, panels


def use_log_scale(axis: Any, values: "pd.Series[Any]") -> None:
    """The axis takes in two powers of ten, so that it shows at least two plain numbers."""
    power = 10.0 ** math.floor(math.log10(float(values.min()) * values.max()) / 2)
    limits = (min(values.min(), power) / 1.4, max(values.max(), 10 * power) * 1.4)
    axis.axes.set(**{f"{axis.axis_name}scale": "log", f"{axis.axis_name}lim": limits})
    axis.set_major_locator(LogLocator(numticks=6))
    axis.set_major_formatter(
        lambda x, _: f"{x:,.5f}".rstrip("0").rstrip(".") if x < 1e6 else f"{x:.0e}"
    )
    axis.set_minor_formatter(NullFormatter())


def add_legend(owner: Any, lines: Iterable[Any], **place: Any) -> None:
    """The labels are users' names, so a dollar sign in one starts no formula."""
    style = {"frameon": False, "fontsize": 8.5, "columnspacing": 1, "handlelength": 2.6}
    labels = [line.get_label() for line in lines]
    for text in owner.legend(list(lines), labels, **style, **place).get_texts():
        text.set_parse_math(False)
