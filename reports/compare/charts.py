"""The charts of a comparison. Each is drawn from scored runs."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.reports.captions import printable
from cubeworks.reports.compare.cells import model_sizes, number, titles
from cubeworks.reports.compare.figures import (
    METRICS,
    NARROW,
    SMALLEST,
    Styles,
    add_legend,
    new_figure,
    styles_for,
    use_log_scale,
)
from cubeworks.reports.compare.summary import SIZES, VIRTUAL_BEST, scored, taken, with_virtual_best

NEEDS = {
    "cactus": "decided its puzzle",
    "profile": "decided a puzzle on which it is ranked",
    "size": "is of a model, with a size",
    "cost": "found an answer that has a cost",
}
"""The charts that `cubeworks.plot` draws, each with what a run must have done to appear in it."""
MOST_PANELS = 30
VIRTUAL_STYLE = {"color": "0.55", "linewidth": 7, "alpha": 0.3, "zorder": 1}


class Panel(NamedTuple):
    chart: str
    name: str
    """For its file. A chart of sizes is named after their unit."""
    title: str
    runs: pd.DataFrame


def chart_of(table: pd.DataFrame, chart: str) -> Figure:
    """One of the `NEEDS`, from a raw table."""
    if chart not in NEEDS:
        raise InputError(f"there is no chart {chart!r}; {did_you_mean(str(chart), NEEDS)}")
    families = scored(table).groupby("kind", sort=False)
    panels = [panel for _, family in families for panel in panels_of(family, chart)]
    if not panels:
        raise InputError(f"there is nothing to draw, as none of these runs {NEEDS[chart]}")
    if len(panels) > MOST_PANELS:
        raise InputError(
            f"this chart has a panel for each puzzle and seed, and at most {MOST_PANELS}, "
            f"not {len(panels):,}; give it only some of the rows"
        )
    return draw_panels(panels, styles_for(table["method"]))


def panels_of(family: pd.DataFrame, chart: str) -> list[Panel]:
    """The panels of a chart, for the runs of one kind of puzzle."""
    title = f"{family['kind'].iloc[0].capitalize()} cubes"
    if chart == "size":
        sized = ((unit, family[family[unit].fillna(0) > 0]) for unit in SIZES if unit in family)
        return [Panel(chart, unit, title, rows) for unit, rows in sized if len(rows)]
    if chart == "cost":
        named, priced = titles(family), family[family["cost"].notna() & family["seconds"].notna()]
        return [
            Panel(chart, f"cost-{place}", named[rows["puzzle"].iloc[0]], rows)
            for place, (_, rows) in enumerate(priced.groupby("instance"), 1)
        ]
    runs = taken(family[family["ranked"]] if chart == "profile" else family)
    return [Panel(chart, chart, title, runs)] if runs["right"].any() else []


def draw_panels(panels: Sequence[Panel], styles: Styles) -> Figure:
    """The panels one above another, each with its key below it."""
    height = sum(3.5 + 0.17 * panel.runs["method"].nunique() for panel in panels)
    figure, all_axes = new_figure(NARROW, height, rows=len(panels))
    for axes, (chart, name, title, runs) in zip(all_axes, panels, strict=True):
        runs = runs.assign(seconds=runs["seconds"].astype(float).clip(SMALLEST["seconds"]))
        key = "decided, of the puzzles that it took"
        if chart == "cactus":
            lines = _draw_cactus(axes, runs, styles)
        elif chart == "profile":
            lines = _draw_profile(axes, runs, styles)
        elif chart == "size":
            lines, key = _draw_sizes(axes, runs, name, styles), ""
        else:
            lines, key = _draw_costs(axes, runs, styles), ""
        axes.set_title(title, size=10, parse_math=False)
        columns = 2 if max(len(line.get_label()) for line in lines) <= 24 else 1
        below = offset_copy(axes.transAxes, figure, y=-32, units="points")
        place = {"loc": "upper center", "bbox_to_anchor": (0.45, 0), "bbox_transform": below}
        add_legend(axes, lines, title=key, title_fontsize=8.5, ncols=columns, **place)
    return figure


def _draw_cactus(axes: Any, runs: pd.DataFrame, styles: Styles) -> list[Any]:
    runs = with_virtual_best(runs)
    runs["x"] = runs["seconds"].where(runs["right"])
    axes.set(xlabel="time allowed for each (s)", ylabel="puzzles decided")
    return _draw_staircases(axes, runs, styles, in_percent=False)


def _draw_profile(axes: Any, runs: pd.DataFrame, styles: Styles) -> list[Any]:
    seconds = runs["seconds"].where(runs["right"])
    runs = runs.assign(x=seconds / seconds.groupby(runs["instance"]).transform("min"))
    axes.set(xlabel="within this factor of the fastest", ylabel="% of those that it took")
    return _draw_staircases(axes, runs, styles, in_percent=True)


def _draw_staircases(axes: Any, runs: pd.DataFrame, styles: Styles, in_percent: bool) -> list[Any]:
    """For each method, a line that rises at the `x` of each puzzle that it decided."""
    methods, lines = runs.groupby("method", sort=False), []
    for place, (method, rows) in enumerate(methods):
        xs, rise = sorted(rows["x"].dropna()), 100 / len(rows) if in_percent else 1
        ys = [rise * n for n in range(len(xs) + 1)] if xs else []
        style = VIRTUAL_STYLE
        if method != VIRTUAL_BEST:
            gap = max(1, len(xs) // 4)  # the methods take turns, so that their marks don't collide
            marked = [n for n in range(1, len(ys)) if n == len(xs) or n % gap == place % gap]
            style = styles[str(method)] | _layered(place, len(methods)) | {"markevery": marked}
        label = f"{printable(str(method))}: {len(xs)} of {len(rows)}"
        lines += axes.step(xs[:1] + xs, ys, where="post", label=label, **style)
    top = 100 if in_percent else methods.size().max()
    use_log_scale(axes.xaxis, runs["x"])
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set_ylim(-0.06 * top, 1.08 * top)
    return lines


def _layered(place: int, lines: int) -> dict[str, Any]:
    """Each line is thinner than those beneath it, so lines that tie can all be seen."""
    share = 1 - place / max(lines - 1, 1)
    return {"linewidth": 1.4 + 1.6 * share, "markersize": 4.5 + 3.5 * share}


def _draw_costs(axes: Any, runs: pd.DataFrame, styles: Styles) -> list[Any]:
    """For each method, a line that falls at each better answer, and ends when its run did."""
    lines, every_time = [], []
    for place, run in enumerate(runs.to_dict("records")):
        found = json.loads(run["improvements"]) if pd.notna(run["improvements"]) else []
        times = [min(max(seconds, SMALLEST["seconds"]), run["seconds"]) for seconds, _ in found]
        costs = [cost for _, cost in found]
        times.append(run["seconds"])
        costs.append(float(run["cost"]))
        proved = run["status"] == "solved" and not run["wrong"]
        style = styles[run["method"]] | _layered(place, len(runs))
        style |= {"markevery": [-1], "fillstyle": "full" if proved else "none"}
        label = f"{printable(run['method'])}: {number(run['cost'])}, {_standing(run)}"
        lines += axes.step(times, costs, where="post", label=label, **style)
        every_time += times
    use_log_scale(axes.xaxis, pd.Series(every_time))
    whole = all(float(cost).is_integer() for cost in runs["cost"])
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=whole, min_n_ticks=1))
    axes.set(xlabel=METRICS["seconds"], ylabel="best cost so far")
    return lines


def _standing(run: dict[Any, Any]) -> str:
    if run["wrong"]:
        return "wrong"
    if run["status"] == "solved":
        return "finished"
    bound = number(run["cost_bound"])
    return f"stopped, bound {bound}" if bound else "stopped"


def _draw_sizes(axes: Any, runs: pd.DataFrame, unit: str, styles: Styles) -> list[Any]:
    lines = []
    for method, rows in runs.groupby("method", sort=False):
        style = styles[str(method)] | {"linestyle": ""}
        right, other = rows[rows["right"]], rows[~rows["right"]]
        lines += axes.plot(right[unit], right["seconds"], label=printable(str(method)), **style)
        axes.plot(other[unit], other["seconds"], fillstyle="none", **style)
    use_log_scale(axes.xaxis, runs[unit])
    use_log_scale(axes.yaxis, runs["seconds"])
    hollow = "" if runs["right"].all() else " (hollow: undecided or wrong)"
    axes.set(xlabel=f"{unit} in the model{hollow}", ylabel=METRICS["seconds"])
    return lines


def time_bars(rows: pd.DataFrame, styles: Styles) -> Figure:
    """The times of one puzzle's methods, each with the size of its model."""
    figure, (axes,) = new_figure(NARROW, 0.7 + 0.42 * len(rows))
    lengths = rows["seconds"].clip(SMALLEST["seconds"])
    colours = [styles[method]["color"] for method in rows["method"]]
    axes.barh(range(len(rows)), lengths, 0.35, color=colours)
    for place, (run, size) in enumerate(zip(rows.itertuples(), model_sizes(rows), strict=True)):
        words = printable(str(run.method))
        if run.wrong or run.status not in ("solved", "unsolvable"):
            words += " (wrong)" if run.wrong else f" ({run.status!s})"
        if size:
            words += f": {size}"
        above_the_bar = axes.get_yaxis_transform()
        axes.text(0.01, place - 0.25, words, transform=above_the_bar, size=9, parse_math=False)
    use_log_scale(axes.xaxis, lengths)
    axes.set(xlabel=METRICS["seconds"], yticks=[], ylim=(len(rows) - 0.6, -0.8))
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


def depth_chart(table: pd.DataFrame, styles: Styles) -> Figure:
    figure, (axes,) = new_figure(NARROW, 3)
    for method, rows in table.groupby("method", sort=False):
        axes.plot(rows["cubelets"], rows["nodes"], label=method, **styles[str(method)])
    use_log_scale(axes.yaxis, table["nodes"])
    axes.set(xlabel="cubelets placed", ylabel="nodes")
    add_legend(axes, axes.lines)
    return figure
