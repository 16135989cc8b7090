"""Which method is best on a set of puzzles. All of it follows from the raw table."""

import math
from numbers import Integral
from typing import Any

import pandas as pd

from cubeworks.models.errors import InputError

VIRTUAL_BEST = "virtual best"
COLUMNS = (
    *("kind", "method", "puzzles", "decided", "wrong", "fastest", "par2"),
    *("cheapest", "cost_rank"),
)
SIZES = ("variables", "nodes")
"""What the size of a CP-SAT model and of a graph is counted in."""
_PUZZLE = ["kind", "puzzle", "name", "file"]
"""The number tells two of one name apart, and the rest two from different comparisons."""
_NEEDED = [*_PUZZLE, "method", "status", "agrees", "seconds", "time_limit"]
_OPTIONAL = ("seed", "checker", "cost", "cost_bound", "improvements", "unranked")
"""The columns that a table of an earlier release may lack."""


def scored(table: pd.DataFrame) -> pd.DataFrame:
    """The raw table, with what the summary and the charts need to know of each run.

    `puzzle` becomes a number for each puzzle and seed, and an `instance` is that under one set of
    rules. A run is `right` if it decided its puzzle and isn't `wrong`. `score` is its part in PAR2.
    """
    if missing := [column for column in _NEEDED if column not in table]:
        raise InputError(f"this is no table from compare: it has no column '{missing[0]}'")
    runs = table.reset_index(drop=True)
    runs = runs.assign(**{name: None for name in _OPTIONAL if name not in runs})

    def grouped(*keys: str) -> Any:
        return runs.groupby(list(keys), sort=False, dropna=False)

    runs["copy"] = grouped(*_PUZZLE, "seed", "method").cumcount()  # in tables that were joined
    runs["puzzle"] = grouped(*_PUZZLE, "seed", "copy").ngroup() + 1
    runs["instance"] = grouped("puzzle", "checker").ngroup()
    runs["ranked"] = runs["unranked"].isna()

    runs["wrong"] = ~runs["agrees"].astype("boolean").fillna(True).astype(bool)
    runs["uncounted"] = False
    if "counted" in runs:  # a method that finds one best route has not done what a count asks
        solved = runs["status"] == "solved"
        runs["uncounted"] = runs["count"].astype(bool) & solved & runs["counted"].isna()
    decided = runs["status"].isin(["solved", "unsolvable"])
    runs["right"] = decided & ~runs["wrong"] & ~runs["uncounted"]

    seconds = runs["seconds"].where(runs["right"])
    least = seconds.groupby(runs["instance"]).transform("min")
    runs["fastest"] = (seconds == least) & runs["ranked"]
    runs["score"] = seconds.fillna(2 * runs["time_limit"].astype(float).fillna(math.inf))
    runs["cost_rank"] = _ranks_by_cost(runs)
    runs["cheapest"] = runs["cost_rank"] == 1
    return runs


def _ranks_by_cost(runs: pd.DataFrame) -> "pd.Series[float]":
    """1 more than the number of rivals that found a cheaper answer. A run with no answer comes
    after all that have one. There is no rank where no run has a cost."""
    ranks = {}
    for _, rivals in runs[runs["ranked"]].groupby("instance"):
        if rivals["cost"].notna().any():
            costs = [_comparable(cost) for cost in rivals["cost"]]
            for run, cost in zip(rivals.index, costs, strict=True):
                ranks[run] = 1 + sum(other < cost for other in costs)
    return pd.Series(ranks, index=runs.index, dtype=float)


def _comparable(cost: Any) -> float:
    """A cost without the last digits of a float, in which equal sums may differ."""
    if pd.isna(cost):
        return math.inf
    if isinstance(cost, Integral):
        return int(cost)
    return float(cost) if float(cost).is_integer() else float(f"{float(cost):.12g}")


def costs_matter(runs: pd.DataFrame) -> bool:
    """Whether some of the scored runs found an answer without proving it the best. If none did,
    their times tell the whole story."""
    proved = runs["right"] | runs["uncounted"]
    return bool((runs["cost"].notna() & runs["ranked"] & ~proved).any())


def with_virtual_best(runs: pd.DataFrame) -> pd.DataFrame:
    """Adds to scored runs those of a method that always picks the best of the others."""
    best = runs.sort_values(["score", "cost_rank"]).drop_duplicates("instance")
    return pd.concat([runs, best.assign(method=VIRTUAL_BEST, wrong=False)], ignore_index=True)


def taken(runs: pd.DataFrame) -> pd.DataFrame:
    """Without the runs of a method that couldn't take the puzzle, or couldn't count."""
    return runs[(runs["status"] != "invalid") & ~runs["uncounted"]]


def on_equal_terms(family: pd.DataFrame) -> pd.DataFrame:
    """The ranked runs on the puzzles that every method took. If there is no such puzzle, the runs
    of the methods that took every puzzle."""
    runs = taken(family[family["ranked"]])
    methods_on_each = runs.groupby("instance")["method"].transform("nunique")
    if len(shared := runs[methods_on_each == runs["method"].nunique()]):
        return shared
    puzzles_of_each = runs.groupby("method")["instance"].transform("nunique")
    return runs[puzzles_of_each == runs["instance"].nunique()]


def summary_table(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind and method, with the best first and the virtual best last.

    The methods that took the most puzzles come first. They are ranked by cost, and then by PAR2.
    """
    summary = (
        with_virtual_best(scored(table))
        .groupby(["kind", "method"], sort=False, as_index=False)
        .agg(
            puzzles=("puzzle", "size"),
            decided=("right", "sum"),
            wrong=("wrong", "sum"),
            fastest=("fastest", "sum"),
            par2=("score", "mean"),
            cheapest=("cheapest", "sum"),
            cost_rank=("cost_rank", "mean"),
        )
    )
    summary["family"] = summary["kind"].factorize()[0]
    summary["last"] = summary["method"] == VIRTUAL_BEST
    ascending = {"family": True, "last": True, "puzzles": False}
    ascending |= {"cost_rank": True, "par2": True, "decided": False}
    ranked = summary.sort_values(list(ascending), ascending=list(ascending.values()))
    return ranked[list(COLUMNS)].reset_index(drop=True)
