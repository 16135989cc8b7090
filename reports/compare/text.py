"""A comparison in words, and in tables of text. The terminal and the page share them."""

from typing import Any

import pandas as pd

from cubeworks.reports.captions import counted, printable, wrapped
from cubeworks.reports.compare.summary import VIRTUAL_BEST, scored, summary_table

IN_FULL = 4
"""Past this many puzzles, each gets a line of times and not a table."""
FASTEST = "* marks the fastest right answer."
PAR2 = (
    "PAR2 is the mean time in seconds, with an undecided or wrong run counted as twice the limit. "
    "A model of your own counts as wrong where its answer differs from the puzzle's. "
    "The virtual best takes the fastest right method for each puzzle."
)
PER_CELL = (
    "per-cell goes wrong because it keeps one cost for each cell, and forgets how the die stands "
    "there. It adds to a cost reached in one orientation the faces of another, which can come out "
    "too low. And it drops a dearer arrival that stands better for what follows, which can come "
    "out too high."
)
SIZES = ("variables", "nodes")
"""What the size of a CP-SAT model and of a graph is counted in."""


def comparison_text(table: pd.DataFrame) -> str:
    runs, blocks = scored(table), []
    families = [rows for _, rows in runs.groupby("kind", sort=False)]
    if runs["puzzle"].nunique() > 1:
        for family in families:
            summary = summary_table(family)
            blocks.append(_block(heading(family), summary_cells(summary), conclusions(summary)))
        blocks.append("\n".join(wrapped(PAR2)))
    if runs["puzzle"].nunique() > IN_FULL:
        for family in families:
            blocks.append(
                _block(f"Seconds for the {heading(family)}", time_cells(family)[0], faults(family))
            )
    else:
        named = titles(runs)
        for number, rows in runs.groupby("puzzle"):
            blocks.append(_block(named[number], run_cells(rows), notes(rows)))
    return "\n\n".join([*blocks, FASTEST])


def _block(title: str, cells: pd.DataFrame, remarks: list[str]) -> str:
    lines = (line for remark in remarks for line in wrapped(remark, "  "))
    return "\n".join([title, cells.to_string(index=False), *lines])


def heading(family: pd.DataFrame) -> str:
    return counted(family["puzzle"].nunique(), f"{family['kind'].iloc[0]} cube")


def titles(runs: pd.DataFrame) -> dict[Any, str]:
    """Each puzzle's name, with its file where the name is shared."""
    puzzles = runs.drop_duplicates("puzzle").set_index("puzzle")
    shared = puzzles["name"].duplicated(keep=False) & puzzles["file"].notna()
    names = puzzles["name"].where(~shared, puzzles["name"] + " (" + puzzles["file"] + ")")
    return names.map(printable).to_dict()


def conclusions(summary: pd.DataFrame) -> list[str]:
    """From the summary of one family."""
    best, *others, ideal = summary.to_dict("records")
    if not ideal["decided"]:
        return ["No method decided any puzzle."]
    who = f"Best by PAR2: {best['method']}, which" if others else best["method"]
    said = [f"{who} decided {best['decided']:,} of {ideal['puzzles']:,}."]
    if fewer := [row["method"] for row in (best, *others) if row["puzzles"] < ideal["puzzles"]]:
        said.append(f"PAR2 is over only the puzzles that fit, for {', '.join(fewer)}.")
    return list(map(printable, said))


def summary_cells(summary: pd.DataFrame) -> pd.DataFrame:
    decided = [f"{n:,} of {total:,}" for n, total in summary[["decided", "puzzles"]].to_numpy()]
    cells = {
        "method": [printable(method) for method in summary["method"]],
        "decided": decided,
        **{name: _column(summary, name, "{:,}") for name in ("wrong", "fastest")},
        "PAR2": _column(summary, "par2", "{:.4f}"),
    }
    return pd.DataFrame(cells)


def summary_marks(summary: pd.DataFrame) -> list[list[str]]:
    def marks(place: int, row: dict[Any, Any]) -> list[str]:
        best = "fastest" if place == 0 and row["decided"] else ""
        plain = "undecided" if row["method"] == VIRTUAL_BEST else best
        return [plain, plain, "wrong" if row["wrong"] else plain, plain, plain]

    return [marks(place, row) for place, row in enumerate(summary.to_dict("records"))]


def time_cells(family: pd.DataFrame) -> tuple[pd.DataFrame, list[list[str]]]:
    """A row for each puzzle and a column for each method, and how each cell is marked."""
    unright = family["status"].where(~family["wrong"] | (family["status"] == "wrong"), "differs")
    runs = family.assign(cell=_seconds(family), mark=run_marks(family))
    runs["cell"] = runs["cell"].where(runs["right"], unright + " ")
    cells, marks = (
        runs.pivot(index="puzzle", columns="method", values=key)[runs["method"].unique()].fillna("")
        for key in ("cell", "mark")
    )
    cells = cells.rename(columns=printable).rename_axis(columns=None)
    cells.insert(0, "puzzle", cells.index.map(titles(family)), allow_duplicates=True)
    return cells, [["", *row] for row in marks.to_numpy()]


def run_cells(rows: pd.DataFrame) -> pd.DataFrame:
    """The measures of one puzzle."""
    efforts = zip(_column(rows, "effort", "{:,}"), rows["effort_unit"], strict=True)
    cells = {
        "method": [printable(method) for method in rows["method"]],
        "status": _column(rows, "status", "{}"),
        "seconds": _seconds(rows),
        "answer": _column(rows, "answer", "{}"),
        "agrees": ["" if pd.isna(a) else "yes" if a else "NO" for a in rows["agrees"]],
        "model": model_sizes(rows),
        "peak MB": _column(rows, "peak_mb", "{:.1f}"),
        "effort": [n and f"{n} {unit}" for n, unit in efforts],
    }
    return pd.DataFrame({name: column for name, column in cells.items() if any(column)})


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
