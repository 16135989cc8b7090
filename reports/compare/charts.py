"""The charts of the comparison and scaling reports."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from cubeworks.models.run.methods import METHODS
from cubeworks.reports.captions import printable

METRICS = {"seconds": "solving time (s)", "peak_mb": "peak memory added (MB)", "effort": "effort"}
SMALLEST = {"seconds": 1e-5, "peak_mb": 0.1, "effort": 1}
"""A log axis has no zero, so smaller values are drawn as these."""
VERDICTS = {"too low": "#f3b0a6", "right": "#e3e8e1", "too high": "#9cc3ee"}


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=120, metadata={"Software": None})
    return image.getvalue()


def bars(table: pd.DataFrame) -> Figure:
    """The methods of one puzzle, side by side."""
    table = table[table["seconds"].notna()]
    figure, panels = _figure(3, 10, 1 + 0.36 * len(table), sharey=True)
    labels = [
        printable(method) + ("" if status in ("solved", "unsolvable") else f" ({status})")
        for method, status in zip(table["method"], table["status"], strict=True)
    ]
    for panel, (metric, label) in zip(panels, METRICS.items(), strict=True):
        lengths = table[metric].astype(float).clip(lower=SMALLEST[metric])
        panel.barh(range(len(table)), lengths, color=[_colour(m) for m in table["method"]])
        panel.set(xscale="log", xlabel=label, xlim=(lengths.min() / 4, lengths.max() * 3))
    panels[0].set_yticks(range(len(table)), labels, parse_math=False)
    panels[0].invert_yaxis()
    return figure


def growth(table: pd.DataFrame, size_name: str) -> Figure:
    """A line for each method. A cross marks the run that a limit stopped."""
    figure, panels = _figure(3, 11, 3.7)
    for panel, (metric, label) in zip(panels, METRICS.items(), strict=True):
        for method, rows in table.groupby("method", sort=False):
            values, solved = rows[metric].clip(lower=SMALLEST[metric]), rows["status"] == "solved"
            style = {"color": _colour(str(method)), "markersize": 4}
            panel.plot(rows["size"][solved], values[solved], "o-", label=method, **style)
            panel.plot(rows["size"][~solved], values[~solved], "x", **{**style, "markersize": 7})
        panel.set(xscale="log", yscale="log", xlabel=size_name, ylabel=label)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False
    )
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
    figure, (panel,) = _figure(1, 7, 3.2)
    for method, rows in table.groupby("method", sort=False):
        colour = _colour(str(method))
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


def _colour(method: str) -> Any:
    """Each method has its own, on every chart. Variants are grey."""
    if method not in METHODS:
        return "#77726a"
    alike = [name for name, other in METHODS.items() if other.kind == METHODS[method].kind]
    return colormaps["tab10"](alike.index(method))
