"""Fits how each method's needs grow with a puzzle's size, beside what theory expects."""

import numpy as np
import pandas as pd

NOISE = {"seconds": 1e-3, "peak_mb": 1.0, "effort": 1}
"""Smaller measurements say more about overheads than about growth, and aren't fitted."""
FITTED_SIZES = 5

_STATES = {"board": "n^1", "plane": "n^2"}
THEORY = {
    **{("snake", method): ("under 4^n", "n^1") for method in ("backtrack", "bitboard")},
    ("snake", "cpsat"): ("exponential", "n^2 and learnt clauses"),
    ("snake", "beam"): ("n^1 times its width", "n^1 times its width"),
    **{
        (series, method): (power, power)
        for series, power in _STATES.items()
        for method in ("graph", "dijkstra", "astar", "grid")
    },
    **{(series, "per-cell"): ("exponential at worst",) * 2 for series in _STATES},
    ("plane", "flow"): ("n^0", "n^0"),
}
"""For a series and a method: the growth of time and effort, and of memory, log factors aside."""


def exponents(table: pd.DataFrame, series: str) -> pd.DataFrame:
    """A row of text for each method."""
    rows = []
    for method, runs in table.groupby("method", sort=False):
        solved = runs[runs["status"] == "solved"]
        work, memory = THEORY.get((series, str(method)), ("", ""))
        exponential = series == "snake"
        rows.append(
            {
                "method": method,
                "largest solved": f"{solved['size'].max():,}" if len(solved) else "none",
                "time": fit(solved, "seconds", exponential),
                "effort": fit(solved, "effort", exponential),
                "theory": work,
                "memory": fit(solved, "peak_mb", exponential=False),
                "memory in theory": memory,
            }
        )
    return pd.DataFrame(rows)


def fit(runs: pd.DataFrame, metric: str, exponential: bool) -> str:
    """Least squares on the logarithms of the largest sizes: b^n, or else n^k."""
    runs = runs[runs[metric] >= NOISE[metric]].tail(FITTED_SIZES)
    if len(runs) < 3:
        return "too small to fit"
    sizes = runs["size"].to_numpy(float)
    slope = np.polyfit(
        sizes if exponential else np.log(sizes), np.log(runs[metric].to_numpy(float)), 1
    )[0]
    return f"{np.exp(slope):.2f}^n" if exponential else f"n^{round(slope, 2) + 0:.2f}"


def soonest(table: pd.DataFrame, size_name: str) -> str:
    """In words, which exact method answered first at each size, counting its start-up."""
    solved = table[(table["status"] == "solved") & (table["method"] != "per-cell")]
    ranked = solved.assign(wait=solved["seconds"] + solved["load_seconds"]).sort_values("wait")
    winners = ranked.drop_duplicates("size").sort_values("size")
    streaks = winners.groupby((winners["method"] != winners["method"].shift()).cumsum())
    spans = [
        f"{rows['method'].iloc[0]} at "
        + " to ".join(f"{n:,}" for n in dict.fromkeys(rows["size"].iloc[[0, -1]]))
        for _, rows in streaks
    ]
    return f"The soonest answer, start-up included, by {size_name}: {'; '.join(spans) or 'none'}."
