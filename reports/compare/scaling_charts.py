"""The charts of the scaling report."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from cubeworks.reports.compare.figures import (
    METRICS,
    SMALLEST,
    Styles,
    add_legend,
    new_figure,
    use_log_scale,
)

VERDICTS = {"too low": "#f3b0a6", "right": "#e3e8e1", "too high": "#9cc3ee"}


def growth_chart(table: pd.DataFrame, size_name: str, styles: Styles) -> Figure:
    """A line for each method. A hollow mark is the run that a limit stopped. Each unit of effort
    has a panel of its own."""
    shown = [(metric, label, table) for metric, label in METRICS.items()]
    shown += [("effort", str(unit), rows) for unit, rows in table.groupby("effort_unit")]
    figure, panels = new_figure(max(11, 2.7 * len(shown)), 3.7, columns=len(shown))
    for panel, (metric, label, part) in zip(panels, shown, strict=True):
        for method, rows in part.groupby("method", sort=False):
            values, solved = rows[metric].clip(lower=SMALLEST[metric]), rows["status"] == "solved"
            style = styles[str(method)]
            panel.plot(rows["size"][solved], values[solved], label=method, **style)
            panel.plot(rows["size"][~solved], values[~solved], fillstyle="none", **style)
        use_log_scale(panel.xaxis, part["size"])
        use_log_scale(panel.yaxis, part[metric].clip(lower=SMALLEST[metric]))
        panel.set(xlabel=size_name, ylabel=label)
    lines = panels[0].get_legend_handles_labels()[0]
    add_legend(figure, lines, loc="outside upper center", ncols=6)
    return figure


def per_cell_map(table: pd.DataFrame) -> Figure:
    """Each goal, with how far the shortcut's cost is from the optimum."""
    figure, (panel,) = new_figure(5.4, 5.4)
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
