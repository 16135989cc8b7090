"""A comparison in words, and in tables of text. The terminal and the page share them."""

import json
from typing import Any

import pandas as pd

from cubeworks.models.run.methods import METHODS
from cubeworks.reports.captions import counted, printable, spent, wrapped
from cubeworks.reports.compare.summary import (
    SIZES,
    VIRTUAL_BEST,
    on_equal_terms,
    scored,
    summary_table,
)

IN_FULL = 4
"""Past this many puzzles, each gets a line of times and not a table."""
NAMED = 8
FASTEST = "* marks the fastest right answer."
PAR2 = (
    "PAR2 is the mean time in seconds, with an undecided or wrong run counted as twice the limit. "
    "It is taken over puzzles that the methods share, and each seed counts as a puzzle. "
    "A model of your own counts as wrong where its answer differs from the puzzle's. "
    "The virtual best takes the fastest right method for each puzzle."
)
PER_CELL = (
    "per-cell goes wrong because it keeps one cost for each cell, and forgets how the die stands "
    "there. It adds to a cost reached in one orientation the faces of another, which can come out "
    "too low. And it drops a dearer arrival that stands better for what follows, which can come "
    "out too high."
)


def comparison_text(table: pd.DataFrame) -> str:
    runs, blocks = scored(table), []
    families = [rows for _, rows in runs.groupby("kind", sort=False)]
    if runs["puzzle"].nunique() > 1:
        blocks += [_block(heading(f), summary_cells(f)[0], conclusions(f)) for f in families]
        blocks.append("\n".join(wrapped(PAR2)))
    if runs["puzzle"].nunique() > IN_FULL:
        for family in families:
            title = f"Seconds for the {heading(family)}"
            blocks.append(_block(title, time_cells(family)[0], faults(family)))
    else:
        for number, rows in runs.groupby("puzzle"):
            blocks.append(_block(titles(runs)[number], run_cells(rows), notes(rows)))
    remarks = (line for words in (*applied(runs), FASTEST) for line in wrapped(words))
    return "\n\n".join([*blocks, "\n".join(remarks)])


def _block(title: str, cells: pd.DataFrame, remarks: list[str]) -> str:
    lines = (line for remark in remarks for line in wrapped(remark, "  "))
    return "\n".join([title, cells.to_string(index=False), *lines])


def heading(family: pd.DataFrame) -> str:
    puzzles, seeds = family["puzzle"].nunique(), family["seed"].nunique()
    if seeds > 1 and puzzles % seeds == 0:
        return f"{counted(puzzles // seeds, family['kind'].iloc[0] + ' cube')} with {seeds} seeds"
    return counted(puzzles, f"{family['kind'].iloc[0]} cube")


def titles(runs: pd.DataFrame) -> dict[Any, str]:
    """Each puzzle's name, with its file where the name is shared, and its seed if those differ."""
    puzzles = runs.drop_duplicates("puzzle").set_index("puzzle")
    shared = puzzles.duplicated(["name", "seed"], keep=False) & puzzles["file"].notna()
    names = puzzles["name"].where(~shared, puzzles["name"] + " (" + puzzles["file"] + ")")
    if puzzles["seed"].nunique() > 1:
        names += ", seed " + puzzles["seed"].astype(str)
    return names.map(printable).to_dict()


def conclusions(family: pd.DataFrame) -> list[str]:
    """A best method is named only over puzzles that its rivals took too."""
    if not family["right"].any():
        return ["No method decided any puzzle."]
    equal = on_equal_terms(family)
    if not equal["right"].any():
        return ["The methods share no puzzle that any of them decided, so none is named the best."]
    best, *others, _ = summary_table(equal).to_dict("records")
    who = f"Best by PAR2: {best['method']}, which" if others else best["method"]
    said = f"{who} decided {best['decided']:,} of {best['puzzles']:,}."
    if len(equal) < len(family):
        every = equal["method"].nunique() == family["method"].nunique()
        who = "all the methods" if every else ", ".join(equal["method"].unique())
        said += f" That is over the puzzles that {who} share: {_named(equal)}."
    return [printable(said)]


def _named(runs: pd.DataFrame) -> str:
    names = list(dict.fromkeys(runs["name"]))
    more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + more


def summary_cells(family: pd.DataFrame) -> tuple[pd.DataFrame, list[list[str]]]:
    """A row for each method, and how each cell is marked. Where the methods took different
    puzzles, PAR2 is over those that they share."""
    summary, equal = summary_table(family), summary_table(on_equal_terms(family))
    summary["par2"] = summary["method"].map(equal.set_index("method")["par2"])
    summary["last"] = summary["method"] == VIRTUAL_BEST
    summary = summary.sort_values(["last", "par2"], kind="stable")
    cells = {
        "method": [printable(method) for method in summary["method"]],
        "decided": [f"{n:,} of {of:,}" for n, of in summary[["decided", "puzzles"]].to_numpy()],
        **{name: _column(summary, name, "{:,}") for name in ("wrong", "fastest")},
        "PAR2": _column(summary, "par2", "{:.4f}"),
    }
    best = equal["method"][:1][equal["decided"] > 0].tolist()
    marks = []
    for method, wrong in summary[["method", "wrong"]].to_numpy():
        plain = "undecided" if method == VIRTUAL_BEST else "fastest" if method in best else ""
        marks.append([plain, plain, "wrong" if wrong else plain, plain, plain])
    return pd.DataFrame(cells), marks


def applied(runs: pd.DataFrame) -> list[str]:
    """What each CP-SAT model was run with, which methods have their own rules, and assumptions."""
    said = []
    for method, rows in runs[runs["applied"].notna()].groupby("method", sort=False):
        used = [json.loads(text) for text in rows["applied"]]
        groups = " or ".join(map(str, sorted({one["symmetries"] for one in used})))
        names = ", ".join(used[0]["strengthenings"])
        said.append(
            f"{method} ran with {f'the strengthenings {names}' if names else 'no strengthenings'}, "
            f"{counted(len(used[0]['parameters']), 'CP-SAT parameter')} set, and "
            f"{'no' if groups == '1' else groups} symmetries broken."
        )
    for method in runs[runs["checker"].notna()]["method"].unique():
        said.append(f"{method} has its own checker, and is held only against those that share it.")
    for assumed, rows in runs.groupby("assumed", sort=False):
        said.append(f"Assumed by {', '.join(rows['method'].unique())} on {_named(rows)}: {assumed}")
    return list(map(printable, said))


def time_cells(family: pd.DataFrame) -> tuple[pd.DataFrame, list[list[str]]]:
    """A row for each puzzle and a column for each method, and how each cell is marked."""
    unright = family["status"].where(~family["wrong"] | (family["status"] == "wrong"), "differs")
    unright = unright.where(~family["uncounted"] | family["wrong"], "no count")
    runs = family.assign(cell=_seconds(family), mark=run_marks(family))
    runs["cell"] = runs["cell"].where(runs["right"], unright + " ")
    cells, marks = (
        runs.pivot(index="puzzle", columns="method", values=key)[runs["method"].unique()].fillna("")
        for key in ("cell", "mark")
    )
    cells = cells.rename(columns=printable).rename_axis(columns=None)
    if (counts := family[family["right"]].groupby("puzzle")["counted"].first()).notna().any():
        cells.insert(
            0, "count", _column(counts.reindex(cells.index).to_frame(), "counted", "{:,}"), True
        )
    cells.insert(0, "puzzle", cells.index.map(titles(family)), allow_duplicates=True)
    return cells, [[""] * (cells.shape[1] - len(row)) + list(row) for row in marks.to_numpy()]


def run_cells(rows: pd.DataFrame) -> pd.DataFrame:
    """The measures of one puzzle."""
    efforts = zip(rows["effort"], rows["effort_unit"], strict=True)
    cells = {
        "method": [printable(method) for method in rows["method"]],
        "status": _column(rows, "status", "{}"),
        "seconds": _seconds(rows),
        "answer": _column(rows, "answer", "{}"),
        "count": _column(rows, "counted", "{:,}") if rows["kind"].iloc[0] == "rolling" else [],
        "objective": _column(rows if _own_costs(rows) else rows[:0], "objective", "{}"),
        "agrees": ["" if pd.isna(a) else "yes" if a else "NO" for a in rows["agrees"]],
        "model": model_sizes(rows),
        "peak MB": _column(rows, "peak_mb", "{:.1f}"),
        "effort": ["" if pd.isna(n) else spent(n, unit) for n, unit in efforts],
    }
    return pd.DataFrame({name: column for name, column in cells.items() if any(column)})


def _own_costs(rows: pd.DataFrame) -> bool:
    """Whether a modeller's model has an objective, which needn't be the puzzle's cost."""
    return bool((rows["objective"].notna() & ~rows["method"].isin(METHODS)).any())


def run_marks(runs: pd.DataFrame) -> list[str]:
    return [
        "fastest" if fastest else "wrong" if wrong else "" if right else "undecided"
        for fastest, wrong, right in runs[["fastest", "wrong", "right"]].to_numpy()
    ]


def model_sizes(rows: pd.DataFrame) -> list[str]:
    columns = (_column(rows, unit, "{:,} " + unit) for unit in SIZES)
    return ["".join(sizes) for sizes in zip(*columns, strict=True)]


def notes(rows: pd.DataFrame) -> list[str]:
    noted = rows[rows["note"].notna()]
    return [printable(f"{m}: {note}") for m, note in noted[["method", "note"]].to_numpy()]


def faults(family: pd.DataFrame) -> list[str]:
    """The notes on what went wrong, each with its puzzle."""
    named, bad = (
        titles(family),
        family[family["wrong"] | family["status"].isin(["error", "invalid"])],
    )
    return [f"{named[n]}, {note}" for n, rows in bad.groupby("puzzle") for note in notes(rows)]


def _seconds(runs: pd.DataFrame) -> list[str]:
    shown = zip(_column(runs, "seconds", "{:.4f}"), runs["fastest"], strict=True)
    return [seconds + ("*" if fastest else " ") for seconds, fastest in shown]


def _column(table: pd.DataFrame, name: str, pattern: str) -> list[str]:
    return ["" if pd.isna(value) else pattern.format(value) for value in table[name]]
