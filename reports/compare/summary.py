"""Which method is best on a set of puzzles. All of it follows from the raw table."""

import math

import pandas as pd

from cubeworks.models.errors import InputError

VIRTUAL_BEST = "virtual best"
COLUMNS = ("kind", "method", "puzzles", "decided", "wrong", "fastest", "par2")
_PUZZLE = ["kind", "puzzle", "name", "file"]
"""The number tells two of one name apart, and the rest two from different comparisons."""


def scored(table: pd.DataFrame) -> pd.DataFrame:
    """With whether each run is `right`, `wrong` and `fastest`, and its `score` for PAR2."""
    needed = [*_PUZZLE, "method", "status", "agrees", "seconds", "time_limit"]
    if missing := [column for column in needed if column not in table]:
        raise InputError(f"this is no table from compare: it has no column '{missing[0]}'")
    table = table.reset_index(drop=True)
    wrong = ~table["agrees"].astype("boolean").fillna(True).astype(bool)
    right = table["status"].isin(["solved", "unsolvable"]) & ~wrong
    penalty = 2 * table["time_limit"].astype(float).fillna(math.inf)
    seconds = table["seconds"].where(right)
    puzzle = table.groupby(_PUZZLE, sort=False, dropna=False).ngroup() + 1
    fastest = seconds == seconds.groupby(puzzle).transform("min")
    score = seconds.fillna(penalty)
    return table.assign(puzzle=puzzle, right=right, wrong=wrong, fastest=fastest, score=score)


def with_virtual_best(runs: pd.DataFrame) -> pd.DataFrame:
    """Adds to scored runs those of a method that always picks the best of the others."""
    best = runs.sort_values("score").drop_duplicates("puzzle")
    return pd.concat([runs, best.assign(method=VIRTUAL_BEST, wrong=False)], ignore_index=True)


def summary_table(table: pd.DataFrame) -> pd.DataFrame:
    """Of each family, the best method comes first and the virtual best last. A method that took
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


def times(runs: pd.DataFrame) -> pd.DataFrame:
    """From scored runs: a row for each puzzle and a column for each method, with the seconds of the
    right answers."""
    every = with_virtual_best(runs)
    every["seconds"] = every["seconds"].where(every["right"])
    wide = every.pivot(index="puzzle", columns="method", values="seconds")
    return wide.reindex(columns=every["method"].unique())
