"""Our tables as pandas holds them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from cubeworks.models.result import Result
from cubeworks.reports import tables


def frame(columns: Sequence[str], rows: Iterable[tables.Row]) -> pd.DataFrame:
    """Whole numbers stay exact: beside a gap they are nullable, and past 64 bits Python's own."""
    table = pd.DataFrame(list(rows), columns=list(columns), dtype="object")
    for name in columns:
        present = table[name].dropna()
        gapped = 0 < len(present) < len(table) and all(type(value) is int for value in present)
        if not gapped:
            table[name] = table[name].infer_objects()
        elif present.abs().max() < 2**63:
            table[name] = table[name].astype("Int64")
    return table


def solution_frame(result: Result) -> pd.DataFrame:
    return frame(*tables.result_table(result))


def write_frame(table: pd.DataFrame, path: Path, excel: bool = False) -> None:
    cells = table.astype("object").where(table.notna(), None)
    tables.write_csv(path, list(table.columns), cells.itertuples(index=False), excel)
