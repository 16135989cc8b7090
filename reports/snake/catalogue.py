"""The work behind `census`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from cubeworks.models.errors import InputError, Unsolvable
from cubeworks.models.run.batch.every_chain import take_census
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.reports import files, tables
from cubeworks.reports.captions import counted
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.text import wrapped

COLUMNS = ("name", "chain", "box", "loop", "segments", "straights", "count", "distinct")


def census_report(box: Shape, loop: bool, csv: Path | None, workers: Workers, resume: bool) -> str:
    """Writes the rows to `csv`, and returns the totals in words."""
    journalled = csv if csv and not files.is_stream(csv) else None
    files.check_outputs([csv])
    files.check_outputs([journalled and partial_path(journalled)])
    if resume and not journalled:
        raise InputError("--resume needs the --csv file of the run to go on with")
    if reason := obstacle(SnakePuzzle(SLOT * (len(box) - 2 * (not loop)), box, loop)):
        raise Unsolvable(reason)
    totals: Counter[str] = Counter()
    with (
        watching() as monitor,
        take_census(box, loop, journalled, workers, resume, monitor) as found,
    ):
        rows = _rows(box, loop, found, totals)
        if csv:
            tables.write_csv(csv, COLUMNS, rows)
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


def _rows(
    box: Shape, loop: bool, found: Iterable[tuple[str, int, int]], totals: Counter[str]
) -> Iterator[tables.Row]:
    size = "x".join(map(str, box.size))
    for number, (chain, count, distinct) in enumerate(found, 1):
        totals["chains"], totals["most"] = number, max(totals["most"], distinct)
        totals["count"] += count
        totals["distinct"] += distinct
        totals["unique"] += distinct == 1
        name = f"{size}{'-loop' * loop}-{number}"
        segments, straights = chain.count(TURN) + (not loop), chain.count(STRAIGHT)
        yield (name, chain, size, "yes" if loop else "no", segments, straights, count, distinct)
