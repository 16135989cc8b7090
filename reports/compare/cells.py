"""The tables of a comparison, as text. The terminal and the page share them.

Each function takes scored runs: those of one kind of puzzle (a *family*), or those of one puzzle.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from cubeworks.models.run.methods import METHODS
from cubeworks.reports.captions import printable, spent
from cubeworks.reports.compare.summary import SIZES, VIRTUAL_BEST, costs_matter, summary_table

NOT_RUN = "not run"


class Table(NamedTuple):
    cells: pd.DataFrame
    marks: list[list[str]]
    """For each cell: `fastest`, `wrong`, `undecided` or nothing. The page styles them."""


def titles(runs: pd.DataFrame) -> dict[Any, str]:
    """Each puzzle's name, with its file where the name is shared, and its seed if those differ."""
    puzzles = runs.drop_duplicates("puzzle").set_index("puzzle")
    shared = puzzles.duplicated(["name", "seed"], keep=False) & puzzles["file"].notna()
    names = puzzles["name"].astype(str)
    names = names.where(~shared, names + " (" + puzzles["file"].astype(str) + ")")
    if puzzles["seed"].nunique() > 1:
        names += ", seed " + puzzles["seed"].astype(str)
    return names.map(printable).to_dict()


def summary_cells(family: pd.DataFrame, best: Iterable[str] = ()) -> Table:
    """The figures of `--summary`, with a row for each method. The `best` ones are marked."""
    summary = summary_table(family)
    cells = {
        "method": [printable(method) for method in summary["method"]],
        "decided": [f"{n:,} of {of:,}" for n, of in summary[["decided", "puzzles"]].to_numpy()],
        "wrong": _column(summary["wrong"], "{:,}"),
        "fastest": _column(summary["fastest"], "{:,}"),
        "PAR2": _column(summary["par2"], "{:.4f}"),
    }
    if costs_matter(family):
        cells["cheapest"] = _column(summary["cheapest"], "{:,}")
        cells["cost rank"] = _column(summary["cost_rank"], "{:.2f}")
    row_marks = {VIRTUAL_BEST: "undecided"} | dict.fromkeys(best, "fastest")
    marks = [
        ["wrong" if name == "wrong" and wrong else row_marks.get(method, "") for name in cells]
        for method, wrong in summary[["method", "wrong"]].to_numpy()
    ]
    return Table(pd.DataFrame(cells), marks)


def time_cells(family: pd.DataFrame) -> Table:
    """A row for each puzzle, and a column for each method in the order of the summary."""
    methods = [method for method in summary_table(family)["method"] if method != VIRTUAL_BEST]
    named, facts = titles(family), {}
    if costs_matter(family):
        facts["least cost"] = family[family["cheapest"]].groupby("puzzle")["cost"].first()
    if family["counted"].notna().any():
        facts["count"] = family[family["right"]].groupby("puzzle")["counted"].first()
    cells, marks = [], []
    for puzzle, rows in family.groupby("puzzle"):
        runs = {run["method"]: run for run in rows.to_dict("records")}
        known = [named[puzzle], *(number(fact.get(puzzle)) for fact in facts.values())]
        cells.append(known + [_outcome(runs[m]) if m in runs else f"{NOT_RUN} " for m in methods])
        run_marks = [_mark(runs[m]) if m in runs else "undecided" for m in methods]
        marks.append([""] * len(known) + run_marks)
    return Table(pd.DataFrame(cells, columns=["puzzle", *facts, *map(printable, methods)]), marks)


def _outcome(run: dict[Any, Any]) -> str:
    """A run in one cell: its seconds if it is right, and otherwise what came of it."""
    if run["right"]:
        return _seconds(run)
    words = run["status"]
    if run["wrong"]:  # a modeller's model that differs from our rules may have been meant to
        words = "wrong" if run["status"] == "wrong" or pd.notna(run["checker"]) else "differs"
    elif run["uncounted"]:
        return "no count "
    if pd.notna(run["cost"]):
        words += f" at {number(run['cost'])}"
    if pd.notna(run["cost_bound"]):
        words += f" (bound {number(run['cost_bound'])})"
    return f"{words} "


def run_cells(rows: pd.DataFrame) -> Table:
    """The measures of one puzzle, without the columns that are empty. If costs matter, the
    cheapest answer comes first."""
    if costs_matter(rows):
        rows = rows.sort_values(["instance", "cost_rank", "score"], kind="stable")
    runs, priced = rows.to_dict("records"), rows[["cost", "cost_bound"]].notna().to_numpy().any()
    answers = rows["answer"].where(rows["cost"].isna(), rows["cost"])
    cells = {
        "method": [printable(method) for method in rows["method"]],
        "status": list(rows["status"]),
        "seconds": [_seconds(run) for run in runs],
        "cost" if priced else "answer": [number(answer) for answer in answers],
        "bound": [number(bound) for bound in rows["cost_bound"]],
    }
    if priced or rows["kind"].iloc[0] == "rolling":  # otherwise the count is the answer
        cells["count"] = _column(rows["counted"], "{:,}")
    cells["placements"] = _column(rows["placements"], "{:,}")
    if any(map(_has_own_objective, runs)):
        cells["objective"] = [_objective(run) for run in runs]
    cells["agrees"] = ["" if pd.isna(a) else "yes" if a else "NO" for a in rows["agrees"]]
    cells["model"] = model_sizes(rows)
    cells["peak MB"] = _column(rows["peak_mb"], "{:.1f}")
    cells["effort"] = [_effort(run) for run in runs]
    filled = pd.DataFrame({name: column for name, column in cells.items() if any(column)})
    return Table(filled, [[_mark(run)] * len(filled.columns) for run in runs])


def _has_own_objective(run: dict[Any, Any]) -> bool:
    """Whether a modeller's model optimised something that the cost doesn't show."""
    theirs = run["method"] not in METHODS and pd.notna(run["objective"])
    return theirs and number(run["objective"]) != number(run["cost"])


def _objective(run: dict[Any, Any]) -> str:
    if run["status"] == "stopped" and pd.notna(run["objective"]) and pd.notna(run["bound"]):
        return f"{number(run['objective'])} (bound {number(run['bound'])})"
    return number(run["objective"])


def _effort(run: dict[Any, Any]) -> str:
    """A modeller's own search tells us nothing of its work."""
    if pd.isna(run["effort"]) or (run["effort"] == 0 and run["method"] not in METHODS):
        return ""
    return spent(run["effort"], run["effort_unit"])


def model_sizes(rows: pd.DataFrame) -> list[str]:
    columns = (_column(rows[unit], "{:,} " + unit) for unit in SIZES)
    return ["".join(sizes) for sizes in zip(*columns, strict=True)]


def number(value: Any) -> str:
    """A cost or a count, without the noise in a float's last digits."""
    if pd.isna(value):
        return ""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _mark(run: dict[Any, Any]) -> str:
    if run["fastest"]:
        return "fastest"
    if run["wrong"]:
        return "wrong"
    return "" if run["right"] else "undecided"


def _seconds(run: dict[Any, Any]) -> str:
    seconds = "" if pd.isna(run["seconds"]) else f"{run['seconds']:.4f}"
    return seconds + ("*" if run["fastest"] else " ")


def _column(values: "pd.Series[Any]", pattern: str) -> list[str]:
    return ["" if pd.isna(value) else pattern.format(value) for value in values]
