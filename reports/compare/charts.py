"""The charts of the comparison and scaling reports."""

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib import colormaps
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from cubeworks.models.run.methods import METHODS
from cubeworks.reports.captions import printable
from cubeworks.reports.compare.summary import VIRTUAL_BEST

METRICS = {"seconds": "solving time (s)", "peak_mb": "peak memory added (MB)"}
SMALLEST = {"seconds": 1e-5, "peak_mb": 0.1, "effort": 1}
"""A log axis has no zero, so smaller values are drawn as these."""
VERDICTS = {"too low": "#f3b0a6", "right": "#e3e8e1", "too high": "#9cc3ee"}
NARROW = 4.4
"""Inches. A chart of this width can be read on a phone."""


def png(figure: Figure) -> bytes:
    for axis in (axis for panel in figure.axes for axis in (panel.xaxis, panel.yaxis)):
        if axis.get_scale() == "log":
            _label_plainly(axis)
    image, dpi = io.BytesIO(), 170 if figure.get_figwidth() <= NARROW else 120
    figure.savefig(image, format="png", dpi=dpi, metadata={"Software": None})
    return image.getvalue()


def _label_plainly(axis: Axis) -> None:
    """matplotlib's own labels collide on a short log axis."""
    low, high = axis.get_view_interval()
    if high < 30 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter("{x:,.5g}")
    axis.set_minor_formatter(NullFormatter())


def bars(table: pd.DataFrame, sizes: Sequence[str]) -> Figure:
    """The times of one puzzle's methods, each with the size of its model."""
    figure, (panel,) = _figure(1, NARROW, 0.7 + 0.42 * len(table))
    colours, lengths = _colours(table["method"]), table["seconds"].clip(SMALLEST["seconds"])
    labels = [
        printable(method) + ("" if status in ("solved", "unsolvable") else f" ({status})")
        for method, status in zip(table["method"], table["status"], strict=True)
    ]
    panel.barh(range(len(table)), lengths, 0.35, color=[colours[m] for m in table["method"]])
    for place, (label, size) in enumerate(zip(labels, sizes, strict=True)):
        words = f"{label}: {size}" if size else label
        spot = panel.get_yaxis_transform()
        panel.text(0.01, place - 0.25, words, transform=spot, size=9, parse_math=False)
    panel.set(xscale="log", xlabel=METRICS["seconds"], yticks=[], ylim=(len(table) - 0.6, -0.8))
    panel.set_xlim(lengths.min() / 4, lengths.max() * 3)
    return figure


def cactus(times: pd.DataFrame) -> Figure:
    """`times` has a column for each method, with the seconds of each puzzle that it got right."""
    return _steps(
        times.clip(SMALLEST["seconds"]), 1, "time allowed for each (s)", "puzzles decided"
    )


def profile(times: pd.DataFrame) -> Figure:
    times = times.clip(SMALLEST["seconds"]).drop(columns=VIRTUAL_BEST)
    ratios = times.div(times.min(axis="columns"), axis="index")
    return _steps(ratios, 100 / len(times), "within this factor of the fastest", "% of the puzzles")


def _steps(values: pd.DataFrame, rise: float, across: str, up: str) -> Figure:
    """For each column, a line that rises at each of its values."""
    figure, (panel,) = _figure(1, NARROW, 3.9)
    colours, end = _colours(values.columns), 1.2 * values.max().max()
    for method, column in values.items():
        xs = sorted(column.dropna()) or [values.min().min()]
        ys = [rise * n for n in range(column.count() + 1)]
        points = [*xs, end] if len(ys) == 1 else [xs[0], *xs, end]
        style = {"ls": ":", "zorder": 3} if method == VIRTUAL_BEST else {"alpha": 0.85}
        panel.step(points, [*ys, ys[-1]], where="post", color=colours[method], **style)
    top = rise * len(values)
    panel.set(xscale="log", xlabel=across, ylabel=up, ylim=(-0.03 * top, 1.04 * top))
    panel.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    _legend(figure, panel.lines, values.columns)
    return figure


def sizes(table: pd.DataFrame, unit: str, methods: Iterable[str]) -> Figure:
    """Time against the size of the model. A cross marks a run that wasn't decided rightly."""
    figure, (panel,) = _figure(1, NARROW, 3.9)
    colours, dots = _colours(methods), {}
    for method, rows in table.groupby("method", sort=False):
        seconds = rows["seconds"].clip(SMALLEST["seconds"])
        for marker, which in (("x", ~rows["right"]), ("o", rows["right"])):
            style = {"color": colours[method], "markersize": 5, "alpha": 0.8}
            (dots[method],) = panel.plot(rows[unit][which], seconds[which], marker, **style)
    panel.set(xscale="log", yscale="log", xlabel=f"{unit} in the model", ylabel=METRICS["seconds"])
    _legend(figure, dots.values(), dots)
    return figure


def growth(table: pd.DataFrame, size_name: str) -> Figure:
    """A line for each method. A cross marks the run that a limit stopped. Each unit of effort has
    a panel of its own."""
    shown = [(metric, label, table) for metric, label in METRICS.items()]
    shown += [("effort", str(unit), rows) for unit, rows in table.groupby("effort_unit")]
    figure, panels = _figure(len(shown), max(11, 2.7 * len(shown)), 3.7)
    colours = _colours(table["method"])
    for panel, (metric, label, part) in zip(panels, shown, strict=True):
        for method, rows in part.groupby("method", sort=False):
            values, solved = rows[metric].clip(lower=SMALLEST[metric]), rows["status"] == "solved"
            style = {"color": colours[method], "markersize": 4}
            panel.plot(rows["size"][solved], values[solved], "o-", label=method, **style)
            panel.plot(rows["size"][~solved], values[~solved], "x", **{**style, "markersize": 7})
        panel.set(xscale="log", yscale="log", xlabel=size_name, ylabel=label)
    lines, methods = panels[0].get_legend_handles_labels()
    _legend(figure, lines, methods, columns=6)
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
    colours = _colours(table["method"])
    for method, rows in table.groupby("method", sort=False):
        colour = colours[method]
        panel.plot(rows["cubelets"], rows["nodes"], "o-", color=colour, markersize=3, label=method)
    panel.set(yscale="log", xlabel="cubelets placed", ylabel="nodes")
    panel.legend(frameon=False)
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


def _figure(panels: int, width: float, height: float, sharey: bool = False) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots(1, panels, sharey=sharey, squeeze=False)[0]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(color="#e8e4dc")
        panel.set_axisbelow(True)
    return figure, axes


def _legend(figure: Figure, lines: Iterable[Any], methods: Iterable[Any], columns: int = 3) -> None:
    labels = [printable(method) for method in methods]
    columns = min(columns, 15 * columns // max(map(len, labels)) or 1)
    style = {"frameon": False, "fontsize": 9, "columnspacing": 1, "handlelength": 1.3}
    legend = figure.legend(list(lines), labels, loc="outside upper center", ncols=columns, **style)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _colours(methods: Iterable[Any]) -> dict[Any, Any]:
    """Each of our methods has its own, on every chart. A modeller's take those that are left."""
    colours: dict[Any, Any] = dict.fromkeys(methods)
    palette = [colormaps[name](n) for name in ("tab10", "Dark2") for n in range(10)][:18]
    for name in colours.keys() & METHODS.keys():
        alike = [other for other in METHODS if METHODS[other].kind == METHODS[name].kind]
        colours[name] = palette[alike.index(name)]
    left = cycle([colour for colour in palette if colour not in colours.values()])
    return {name: colour or next(left) for name, colour in colours.items()} | {VIRTUAL_BEST: "k"}


def chart_of(runs: pd.DataFrame, chart: str) -> Figure:
    from cubeworks.reports.compare.summary import scored, times

    return {"cactus": cactus, "profile": profile}[chart](times(scored(runs)))
