"""The pandas table of a comparison."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from cubeworks.models.options import cores
from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.contest import Contest, Row
from cubeworks.reports.captions import printable, wrapped
from cubeworks.reports.tables import write_csv

LIBRARIES = ("cubeworks", "ortools", "networkx", "numba", "numpy", "pandas")
MEASURES = {
    "name": "str",
    "kind": "str",
    "method": "str",
    "status": "str",
    "answer": "object",  # costs can outgrow every fixed-size type
    "agrees": "boolean",
    "seconds": "float64",
    "peak_mb": "float64",
    "effort": "Int64",
    "effort_unit": "str",
    "note": "str",
    "runs": "int64",
}


def settings(contest: Contest) -> dict[str, Any]:
    """What the figures depend on."""
    options = contest.options
    return {
        "count": options.count,
        "repeats": contest.repeats,
        "time_limit": options.time_limit,
        "seed": options.seed,
        "workers": options.workers or cores(),
        "python": platform.python_version(),
        **{library: version(library) for library in LIBRARIES},
    }


def settings_text(contest: Contest) -> str:
    return "; ".join(f"{key} {value}" for key, value in settings(contest).items()) + "."


def comparison_table(rows: Sequence[Row], contest: Contest) -> pd.DataFrame:
    table = pd.DataFrame([_record(row) for row in rows], columns=list(MEASURES), dtype="object")
    workers = pd.array([row.measured.result.workers for row in rows], "Int64")
    return table.astype(MEASURES).assign(**{**settings(contest), "workers": workers})


def _record(row: Row) -> dict[str, Any]:
    result, wrong = row.measured.result, row.agrees is False and not row.method.own
    return {
        "name": result.name,
        "kind": result.kind,
        "method": row.method.name,
        "status": "wrong" if wrong else result.status.value,
        "answer": _answer(result),
        "agrees": row.agrees,
        "seconds": result.seconds,
        "peak_mb": row.measured.peak_mb,
        "effort": result.effort if row.measured.runs else None,
        "effort_unit": row.method.unit,
        "note": row.difference or result.reason,
        "runs": row.measured.runs,
    }


def _answer(result: Result) -> int | str | None:
    if result.cost is not None:
        return result.cost
    if result.count is not None:
        return result.count
    return {Status.SOLVED: "folds", Status.UNSOLVABLE: "none"}.get(result.status)


def write_table(table: pd.DataFrame, path: Path) -> None:
    cells = table.astype("object").where(table.notna(), None)
    write_csv(path, list(table.columns), cells.itertuples(index=False))


def display_table(table: pd.DataFrame) -> pd.DataFrame:
    """The measures of one or more puzzles as text, ready to show."""

    def column(name: str, pattern: str) -> list[str]:
        return ["" if pd.isna(value) else pattern.format(value) for value in table[name]]

    units = table["effort_unit"]
    return pd.DataFrame(
        {
            "method": [printable(method) for method in table["method"]],
            "status": column("status", "{}"),
            "answer": column("answer", "{}"),
            "agrees": ["" if pd.isna(a) else "yes" if a else "NO" for a in table["agrees"]],
            "seconds": column("seconds", "{:.4f}"),
            "peak MB": column("peak_mb", "{:.1f}"),
            "effort": [
                n and f"{n} {unit}" for n, unit in zip(column("effort", "{:,}"), units, strict=True)
            ],
        }
    )


def notes(table: pd.DataFrame) -> list[str]:
    noted = table[table["note"].notna()]
    return [
        printable(f"{m}: {note}") for m, note in zip(noted["method"], noted["note"], strict=True)
    ]


def table_text(table: pd.DataFrame) -> str:
    """The rows of one puzzle."""
    lines = [printable(table["name"].iloc[0]), display_table(table).to_string(index=False)]
    return "\n".join(lines + [line for note in notes(table) for line in wrapped(note, "  ")]) + "\n"
