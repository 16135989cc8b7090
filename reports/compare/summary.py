"""Which method is best on a set of puzzles. All of it follows from the raw table."""

import math
from typing import Any

import pandas as pd

from cubeworks.models.errors import InputError

VIRTUAL_BEST = "virtual best"
COLUMNS = ("kind", "method", "puzzles", "decided", "wrong", "fastest", "par2")
SIZES = ("variables", "nodes")
"""What the size of a CP-SAT model and of a graph is counted in."""
_PUZZLE = ["kind", "puzzle", "name", "file"]
"""The number tells two of one name apart, and the rest two from different comparisons."""


def scored(table: pd.DataFrame) -> pd.DataFrame:
    """With whether each run is `right`, `wrong` and `fastest`, and its `score` for PAR2.

    `puzzle` becomes a number for each puzzle and seed. An `instance` is that under one checker.
    """
    needed = [*_PUZZLE, "method", "status", "agrees", "seconds", "time_limit"]
    if missing := [column for column in needed if column not in table]:
        raise InputError(f"this is no table from compare: it has no column '{missing[0]}'")
    table = table.reset_index(drop=True)
    table = table.assign(**{name: None for name in ("seed", "checker") if name not in table})

    def grouped(*keys: str) -> Any:
        return table.groupby(list(keys), sort=False, dropna=False)

    table["again"] = grouped(*_PUZZLE, "seed", "method").cumcount()  # in tables that were joined
    table["puzzle"] = grouped(*_PUZZLE, "seed", "again").ngroup() + 1
    table["instance"] = grouped("puzzle", "checker").ngroup()
    wrong = ~table["agrees"].astype("boolean").fillna(True).astype(bool)
    # A method that finds one best route has not done what a count asks.
    table["uncounted"] = "counted" in table and (
        table["count"].astype(bool) & (table["status"] == "solved") & table["counted"].isna()
    )
    right = table["status"].isin(["solved", "unsolvable"]) & ~wrong & ~table["uncounted"]
    penalty = 2 * table["time_limit"].astype(float).fillna(math.inf)
    seconds = table["seconds"].where(right)
    fastest = seconds == seconds.groupby(table["instance"]).transform("min")
    return table.assign(right=right, wrong=wrong, fastest=fastest, score=seconds.fillna(penalty))


def with_virtual_best(runs: pd.DataFrame) -> pd.DataFrame:
    """Adds to scored runs those of a method that always picks the best of the others."""
    best = runs.sort_values("score").drop_duplicates("instance")
    return pd.concat([runs, best.assign(method=VIRTUAL_BEST, wrong=False)], ignore_index=True)


def taken(runs: pd.DataFrame) -> pd.DataFrame:
    """Without the runs of a method that couldn't take the puzzle, or couldn't count."""
    return runs[(runs["status"] != "invalid") & ~runs["uncounted"]]


def on_equal_terms(family: pd.DataFrame) -> pd.DataFrame:
    """The scored runs on the puzzles that every method took. If there is none, those of the methods
    that took every puzzle."""
    runs = taken(family)
    for by, of in (("instance", "method"), ("method", "instance")):
        if len(whole := runs[runs.groupby(by)[of].transform("nunique") == runs[of].nunique()]):
            return whole
    return runs[:0]


def summary_table(table: pd.DataFrame) -> pd.DataFrame:
    """Of each kind, the best method comes first and the virtual best last. A method that took
    only some of the puzzles follows those that took more."""
    summary = (
        with_virtual_best(scored(table))
        .groupby(["kind", "method"], sort=False, as_index=False)
        .agg(
            puzzles=("puzzle", "size"),
            decided=("right", "sum"),
            wrong=("wrong", "sum"),
            fastest=("fastest", "sum"),
            par2=("score", "mean"),
        )
    )
    summary["family"] = summary["kind"].factorize()[0]
    summary["last"] = summary["method"] == VIRTUAL_BEST
    keys = ["family", "last", "puzzles", "par2", "decided"]
    ranked = summary.sort_values(keys, ascending=[True, True, False, True, False])
    return ranked[list(COLUMNS)].reset_index(drop=True)
