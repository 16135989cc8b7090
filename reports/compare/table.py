"""The raw table of a comparison: a row for each puzzle, seed and method."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.contest import LIBRARIES, Contest
from cubeworks.models.run.compare.judging import Row
from cubeworks.reports.captions import counted

TEXT = pd.StringDtype(na_value=float("nan"))
"""What "str" means from pandas 3 on. Before, that wrote a gap as "None"."""
COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("name", "kind", "method", "status"), TEXT),
    "answer": "object",  # costs can outgrow every fixed-size type
    "agrees": "boolean",
    **dict.fromkeys(("seconds", "peak_mb"), "float64"),
    "effort": "Int64",
    **dict.fromkeys(("effort_unit", "note"), TEXT),
    "runs": "int64",
    "count": "bool",
    "repeats": "int64",
    "time_limit": "float64",
    "seed": "int64",
    "workers": "Int64",
    **dict.fromkeys(("python", *LIBRARIES), TEXT),
    **dict.fromkeys(("variables", "constraints", "conflicts", "nodes", "edges"), "Int64"),
    "build_seconds": "float64",
    **dict.fromkeys(("objective", "bound"), "object"),
    "puzzle": "int64",
    "file": TEXT,
    "counted": "object",
    **dict.fromkeys(("applied", "assumed", "checker"), TEXT),
    "seeded": "bool",
    **dict.fromkeys(("cost", "cost_bound", "placements"), "object"),
    **dict.fromkeys(("improvements", "unranked"), TEXT),
}


def settings_text(contest: Contest, rows: Sequence[Row] = ()) -> str:
    settings, options = contest.settings, contest.options
    last = options.seed + contest.seeds - 1
    seeds = f"seeds {options.seed} to {last}" if contest.seeds > 1 else f"seed {options.seed}"
    limit = f"a limit of {options.time_limit:g} s" if options.time_limit else "no time limit"
    said = [
        f"Each run {'counts the answers' if options.count else 'looks for one answer'}, with "
        f"{seeds}, {limit} and up to {counted(settings['workers'], 'thread')}.",
    ]
    if contest.repeats > 1:
        said.append(f"Its time is the median of {contest.repeats} repeats.")
    if options.params:
        said.append(f"CP-SAT is given {', '.join(map('='.join, options.params))}.")
    unseeded = dict.fromkeys(row.method.name for row in rows if not _is_seeded(row))
    if unseeded and last:
        said.append(f"A seed makes no difference to {', '.join(unseeded)}.")
    versions = ", ".join(f"{name} {settings[name]}" for name in ("python", *LIBRARIES))
    return " ".join([*said, f"The versions are {versions}."])


def _is_seeded(row: Row) -> bool:
    return "seed" in row.method.options


def comparison_table(groups: Sequence[Sequence[Row]]) -> pd.DataFrame:
    """`groups` has the rows of each puzzle."""
    checkers: dict[str, str | None] = {"": None}  # each set of rules is named after its first file
    records = [
        _record(row) | {"puzzle": n, "checker": checkers.setdefault(row.rules, row.method.name)}
        for n, rows in enumerate(groups, 1)
        for row in rows
    ]
    return pd.DataFrame(records, columns=list(COLUMNS), dtype="object").astype(COLUMNS)


def _record(row: Row) -> dict[str, Any]:
    result, wrong = row.result, row.agrees is False and row.method.ours
    copied = ("name", "kind", "seconds", "workers", "file", "objective", "bound")
    return {
        **row.settings,
        **(result.stats or {}),
        **{key: getattr(result, key) for key in copied},
        "method": row.method.name,
        "status": "wrong" if wrong and result.status != Status.ERROR else result.status.value,
        "answer": _answer(result),
        "agrees": row.agrees,
        "peak_mb": row.measured.peak_mb,
        "effort": result.effort if row.measured.runs else None,
        "effort_unit": row.method.unit,
        "note": row.difference or result.reason or result.uncounted,
        "runs": row.measured.runs,
        "counted": result.count,
        "applied": result.applied and json.dumps(result.applied),
        "assumed": result.assumed and " ".join(result.assumed),
        "seeded": _is_seeded(row),
        "cost": row.cost,
        "cost_bound": row.cost_bound,
        "placements": result.placements,
        "improvements": json.dumps(row.improvements) if row.improvements else None,
        "unranked": row.unranked,
    }


def _answer(result: Result) -> int | str | None:
    if result.status.decided and (result.cost, result.count) != (None, None):
        return result.count if result.cost is None else result.cost
    return {Status.SOLVED: "folds", Status.UNSOLVABLE: "none"}.get(result.status)
