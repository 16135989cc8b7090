"""The charts of the comparison and scaling reports."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import offset_copy

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.reports.captions import printable
from cubeworks.reports.compare.summary import SIZES, VIRTUAL_BEST, scored, taken, with_virtual_best

CHARTS = ("cactus", "profile", "size")
LABELS = {
    "cactus": {"xlabel": "time allowed for each (s)", "ylabel": "puzzles decided"},
    "profile": {"xlabel": "within this factor of the fastest", "ylabel": "% of those that it took"},
}
METRICS = {"seconds": "solving time (s)", "peak_mb": "peak memory added (MB)"}
SMALLEST = {"seconds": 1e-5, "peak_mb": 0.1, "effort": 1}
"""A log axis has no zero, so smaller values are drawn as these."""
VERDICTS = {"too low": "#f3b0a6", "right": "#e3e8e1", "too high": "#9cc3ee"}
NARROW = 4.4
"""Inches. A chart of this width can be read on a phone."""


class _Shown(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows it, though pyplot knows nothing of it."""
        return png(self)


def png(figure: Figure) -> bytes:
    image, dpi = io.BytesIO(), 170 if figure.get_figwidth() <= NARROW else 120
    figure.savefig(image, format="png", dpi=dpi, metadata={"Software": "Cubeworks"})
    return image.getvalue()


def chart_of(table: pd.DataFrame, chart: str) -> Figure:
    if chart not in CHARTS:
        raise InputError(f"there is no chart {chart!r}; {did_you_mean(str(chart), CHARTS)}")
    families = scored(table).groupby("kind", sort=False)
    if not (found := [panel for _, family in families for panel in panels(family, chart)]):
        lacking = "is of a model, with a size" if chart == "size" else "decided its puzzle"
        raise InputError(f"there is nothing to draw, as none of these runs {lacking}")
    return drawn(found)


def panels(family: pd.DataFrame, chart: str) -> list[tuple[str, str, pd.DataFrame]]:
    """For the scored runs of one kind of puzzle: each panel's chart, its name and its runs."""
    if chart != "size":
        return [(chart, chart, taken(family))] if family["right"].any() else []
    sized = ((unit, family[family[unit].fillna(0) > 0]) for unit in SIZES if unit in family)
    return [(chart, unit, rows) for unit, rows in sized if len(rows)]


def drawn(found: Sequence[tuple[str, str, pd.DataFrame]]) -> Figure:
    """The panels one above another, each with its key below it."""
    height = sum(3.7 + 0.1 * runs["method"].nunique() for _, _, runs in found)
    figure, axes = _figure(len(found), NARROW, height, across=False)
    for panel, (chart, name, runs) in zip(axes, found, strict=True):
        runs = runs.assign(seconds=runs["seconds"].astype(float).clip(SMALLEST["seconds"]))
        lines = _sizes(panel, runs, name) if chart == "size" else _steps(panel, runs, chart)
        panel.set_title(f"{runs['kind'].iloc[0].capitalize()} cubes", size=10)
        columns = 2 if max(len(line.get_label()) for line in lines) <= 26 else 1
        key = None if chart == "size" else "decided, of the puzzles that it took"
        _legend(
            panel,
            lines,
            title=key,
            title_fontsize=8.5,
            loc="upper center",
            bbox_to_anchor=(0.45, -0.2),
            ncols=columns,
        )
    return figure


def _steps(panel: Any, runs: pd.DataFrame, chart: str) -> list[Any]:
    """For each method, a line that rises at each puzzle that it decided, and ends at the last."""
    cactus, lines = chart == "cactus", []
    runs = with_virtual_best(runs) if cactus else runs
    runs["x"] = runs["seconds"].where(runs["right"])
    runs["x"] /= 1 if cactus else runs.groupby("instance")["x"].transform("min")
    methods = runs.groupby("method", sort=False)
    for place, (method, rows) in enumerate(methods):
        xs, rise = sorted(rows["x"].dropna()), 1 if cactus else 100 / len(rows)
        ys = [rise * n for n in range(len(xs) + 1)] if xs else []
        # Lines are set a little apart, so that none hides another.
        shift = (place - (len(methods) - 1) / 2) * min(2.5, 14 / len(methods))
        apart = offset_copy(panel.transData, panel.figure, x=shift / 2, y=shift, units="points")
        marked = list(range(len(xs), 0, -max(1, len(xs) // 5)))
        style = _style(method, place) | {"transform": apart, "markevery": marked}
        label = f"{printable(str(method))}: {len(xs)} of {len(rows)}"
        lines += panel.step(xs[:1] + xs, ys, where="post", label=label, **style)
    top = methods.size().max() if cactus else 100
    _log_axis(panel.xaxis, runs["x"])
    panel.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    panel.set(ylim=(-0.06 * top, 1.08 * top), **LABELS[chart])
    return lines


def _sizes(panel: Any, runs: pd.DataFrame, unit: str) -> list[Any]:
    lines = []
    for place, (method, rows) in enumerate(runs.groupby("method", sort=False)):
        style = _style(method, place) | {"linestyle": ""}
        right, other = rows[rows["right"]], rows[~rows["right"]]
        lines += panel.plot(right[unit], right["seconds"], label=printable(str(method)), **style)
        panel.plot(other[unit], other["seconds"], fillstyle="none", **style)
    _log_axis(panel.xaxis, runs[unit])
    _log_axis(panel.yaxis, runs["seconds"])
    hollow = " (hollow: undecided or wrong)" * (not runs["right"].all())
    panel.set(xlabel=f"{unit} in the model{hollow}", ylabel=METRICS["seconds"])
    return lines


def bars(table: pd.DataFrame, sizes: Sequence[str]) -> Figure:
    """The times of one puzzle's methods, each with the size of its model."""
    figure, (panel,) = _figure(1, NARROW, 0.7 + 0.42 * len(table))
    lengths, spot = table["seconds"].clip(SMALLEST["seconds"]), panel.get_yaxis_transform()
    panel.barh(range(len(table)), lengths, 0.35, color=[f"C{n}" for n in range(len(table))])
    for place, (method, status) in enumerate(table[["method", "status"]].to_numpy()):
        words = printable(method) + ("" if status in ("solved", "unsolvable") else f" ({status})")
        words += f": {sizes[place]}" if sizes[place] else ""
        panel.text(0.01, place - 0.25, words, transform=spot, size=9, parse_math=False)
    _log_axis(panel.xaxis, lengths)
    panel.set(xlabel=METRICS["seconds"], yticks=[], ylim=(len(table) - 0.6, -0.8))
    return figure


def growth(table: pd.DataFrame, size_name: str) -> Figure:
    """A line for each method. A hollow mark is the run that a limit stopped. Each unit of effort
    has a panel of its own."""
    shown = [(metric, label, table) for metric, label in METRICS.items()]
    shown += [("effort", str(unit), rows) for unit, rows in table.groupby("effort_unit")]
    figure, axes = _figure(len(shown), max(11, 2.7 * len(shown)), 3.7)
    methods = list(table["method"].unique())
    for panel, (metric, label, part) in zip(axes, shown, strict=True):
        for method, rows in part.groupby("method", sort=False):
            values, solved = rows[metric].clip(lower=SMALLEST[metric]), rows["status"] == "solved"
            style = _style(method, methods.index(method))
            panel.plot(rows["size"][solved], values[solved], label=method, **style)
            panel.plot(rows["size"][~solved], values[~solved], fillstyle="none", **style)
        _log_axis(panel.xaxis, part["size"])
        _log_axis(panel.yaxis, part[metric].clip(lower=SMALLEST[metric]))
        panel.set(xlabel=size_name, ylabel=label)
    _legend(figure, axes[0].get_legend_handles_labels()[0], loc="outside upper center", ncols=6)
    return figure


def depth_table(trees: Mapping[str, Sequence[int]]) -> pd.DataFrame:
    """From each method's nodes by the number of cubelets placed."""
    rows = [
        (method, cubelets, nodes)
        for method, tree in trees.items()
        for cubelets, nodes in enumerate(tree, 1)
        if nodes
    ]
    return pd.DataFrame(rows, columns=["method", "cubelets", "nodes"])


def depths(table: pd.DataFrame) -> Figure:
    figure, (panel,) = _figure(1, NARROW, 3)
    for place, (method, rows) in enumerate(table.groupby("method", sort=False)):
        panel.plot(rows["cubelets"], rows["nodes"], label=method, **_style(method, place))
    _log_axis(panel.yaxis, table["nodes"])
    panel.set(xlabel="cubelets placed", ylabel="nodes")
    _legend(panel, panel.lines)
    return figure


def per_cell_map(table: pd.DataFrame) -> Figure:
    """Each goal, with how far the shortcut's cost is from the optimum."""
    figure, (panel,) = _figure(1, 5.4, 5.4)
    for goal in table.to_dict("records"):
        x, y, error = goal["x"], goal["y"], goal["claimed"] - goal["optimum"]
        panel.add_patch(
            Rectangle((x - 0.47, y - 0.47), 0.94, 0.94, color=VERDICTS[goal["verdict"]])
        )
        words = "start" if x == y == 0 else f"{error:+}" if error else ""
        panel.text(x, y, words, ha="center", va="center", size=8)
    edge = table["x"].max() + 0.5
    panel.set(
        xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal", xlabel="goal x", ylabel="goal y"
    )
    panel.grid(False)
    totals = table["verdict"].value_counts()
    keys = [
        Patch(color=c, label=f"{verdict}: {totals.get(verdict, 0)}")
        for verdict, c in VERDICTS.items()
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=3, frameon=False)
    return figure


def _figure(panels: int, width: float, height: float, across: bool = True) -> tuple[Figure, Any]:
    figure = _Shown((width, height), layout="constrained")
    axes = figure.subplots(*((1, panels) if across else (panels, 1)), squeeze=False).ravel()
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#e8e4dc")
        panel.set_axisbelow(True)
    return figure, axes


def _log_axis(axis: Any, values: "pd.Series[Any]") -> None:
    """It takes in two powers of ten, so that it has at least two plain numbers."""
    power = 10.0 ** math.floor(math.log10(float(values.min()) * values.max()) / 2)
    limits = (min(values.min(), power) / 1.4, max(values.max(), 10 * power) * 1.4)
    axis.axes.set(**{f"{axis.axis_name}scale": "log", f"{axis.axis_name}lim": limits})
    axis.set_major_locator(LogLocator(numticks=6))
    axis.set_major_formatter(
        lambda x, _: f"{x:,.5f}".rstrip("0").rstrip(".") if x < 1e6 else f"{x:.0e}"
    )
    axis.set_minor_formatter(NullFormatter())


def _legend(owner: Any, lines: Iterable[Any], **place: Any) -> None:
    style = {"frameon": False, "fontsize": 8.5, "columnspacing": 1, "handlelength": 2.6}
    labels = [line.get_label() for line in lines]
    for text in owner.legend(list(lines), labels, **style, **place).get_texts():
        text.set_parse_math(False)


def _style(method: object, place: int) -> dict[str, Any]:
    """The mark and the dashes tell a method as well as its colour does."""
    if method == VIRTUAL_BEST:
        return {"color": "0.55", "linewidth": 3.5, "alpha": 0.5, "zorder": 1}
    dashes = ("-", "--", "-.", ":")[place % 4]
    mark = "os^vDP*Xph<>"[place % 12]
    return {"color": f"C{place % 10}", "linestyle": dashes, "marker": mark, "markersize": 5}
