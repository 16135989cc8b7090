"""The raw table of a comparison: a row for each puzzle and method."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.contest import Contest, Row

TEXT = pd.StringDtype(na_value=float("nan"))
"""What "str" means from pandas 3 on. Before, that wrote a gap as "None"."""
MEASURES = {
    "name": TEXT,
    "kind": TEXT,
    "method": TEXT,
    "status": TEXT,
    "answer": "object",  # costs can outgrow every fixed-size type
    "agrees": "boolean",
    "seconds": "float64",
    "peak_mb": "float64",
    "effort": "Int64",
    "effort_unit": TEXT,
    "note": TEXT,
    "runs": "int64",
}
AFTER_THE_SETTINGS = {
    **dict.fromkeys(("variables", "constraints", "conflicts", "nodes", "edges"), "Int64"),
    "build_seconds": "float64",
    "objective": "object",
    "bound": "object",
    "puzzle": "int64",
    "file": TEXT,
}


def settings_text(contest: Contest, rows: Sequence[Row] = ()) -> str:
    return "; ".join(f"{key} {value}" for key, value in contest.settings.items()) + "."


def comparison_table(groups: Sequence[Sequence[Row]], contest: Contest) -> pd.DataFrame:
    """`groups` has the rows of each puzzle."""
    records = [_record(row, number) for number, rows in enumerate(groups, 1) for row in rows]
    types: dict[str, Any] = MEASURES | AFTER_THE_SETTINGS | {"workers": "Int64"}
    table = pd.DataFrame(records, columns=list(types), dtype="object").astype(types)
    table = table.assign(**contest.settings | {"workers": table["workers"]})
    return table[[*MEASURES, *contest.settings, *AFTER_THE_SETTINGS]]


def _record(row: Row, number: int) -> dict[str, Any]:
    result, wrong = row.measured.result, row.agrees is False and row.method.ours
    return {
        **(result.stats or {}),
        **{key: getattr(result, key) for key in ("name", "kind", "seconds", "workers", "file")},
        "method": row.method.name,
        "status": "wrong" if wrong else result.status.value,
        "answer": _answer(result),
        "agrees": row.agrees,
        "peak_mb": row.measured.peak_mb,
        "effort": result.effort if row.measured.runs else None,
        "effort_unit": row.method.unit,
        "note": row.difference or result.reason,
        "runs": row.measured.runs,
        "objective": result.objective,
        "bound": result.bound,
        "puzzle": number,
    }


def _answer(result: Result) -> int | str | None:
    if result.cost is not None:
        return result.cost
    if result.count is not None:
        return result.count
    return {Status.SOLVED: "folds", Status.UNSOLVABLE: "none"}.get(result.status)
