"""The chains of a census, as rows and in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from cubeworks.models.snake.puzzle import STRAIGHT, TURN
from cubeworks.models.snake.shape import Shape
from cubeworks.reports import tables
from cubeworks.reports.captions import counted, wrapped

COLUMNS = ("name", "chain", "box", "loop", "segments", "straights", "count", "distinct", "notation")


def census_report(
    box: Shape, loop: bool, found: Iterable[tuple[str, int, int]], csv: Path | None, excel: bool
) -> str:
    """Writes the rows to `csv`, and returns the totals in words."""
    totals: Counter[str] = Counter()

    def tallied() -> Iterator[tuple[str, int, int]]:
        for chain, count, distinct in found:
            totals["chains"] += 1
            totals["count"] += count
            totals["distinct"] += distinct
            totals["unique"] += distinct == 1
            totals["most"] = max(totals["most"], distinct)
            yield chain, count, distinct

    rows = census_rows(box, loop, tallied())
    if csv:
        tables.write_csv(csv, COLUMNS, rows, excel)
    for _ in rows:
        pass
    same = (
        "read from anywhere and in either direction"
        if loop
        else "with a chain and its reverse as one"
    )
    words = (
        f"The {box} takes {counted(totals['chains'], 'loop' if loop else 'chain')}, {same}. "
        f"They have {counted(totals['count'], 'folding')} up to symmetry, "
        f"{totals['distinct']:,} of them distinct. With just one distinct folding: "
        f"{totals['unique']:,}. The most for one: {totals['most']:,}."
    )
    return "\n".join(wrapped(words + ("" if csv else " --csv FILE lists them.")))


def census_rows(
    box: Shape, loop: bool, found: Iterable[tuple[str, int, int]]
) -> Iterator[tables.Row]:
    size = "x".join(map(str, box.size))
    for number, (chain, count, distinct) in enumerate(found, 1):
        name = f"{size}-loop-{number}" if loop else f"{size}-{number}"
        segments, straights = chain.count(TURN) + (not loop), chain.count(STRAIGHT)
        closed = "yes" if loop else "no"
        yield (name, chain, size, closed, segments, straights, count, distinct, "joints")
