"""Takes a census as a batch, so that it can use workers and be resumed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from cubeworks.models.errors import Stopped, Unsolvable
from cubeworks.models.options import Options
from cubeworks.models.run.batch.journal import first_line
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.old_journals.batches import old_census
from cubeworks.models.search import INTERRUPTED, Monitor, Search
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.models.snake.shape import Shape


@contextmanager
def take_census(
    box: Shape, loop: bool, batch: Batch, monitor: Monitor
) -> Iterator[Iterator[tuple[str, int, int]]]:
    """Gives each (chain, count, distinct). The journal stays until the caller has stored them."""
    joints = len(box) if loop else len(box) - 2
    if reason := obstacle(SnakePuzzle(SLOT * joints, box, loop)):
        raise Unsolvable(reason)
    search = Search(monitor=monitor, name="census")
    METHODS["bitboard"].load(SnakePuzzle("", Shape.box(1, 1, 2)), search)
    import numpy as np

    from cubeworks.models.snake.design import census

    shares = census.shares(box, loop)
    terms = {"census": box.size, "loop": loop, "shares": shares}
    old = old_census(batch, terms, len(shares))
    with old or batch.journal(first_line([terms]), len(shares)) as journal:
        work = partial(_count_share, box, loop)
        for _ in run_batch(shares, work, None, journal, batch, monitor):
            pass
        if not journal.complete:
            raise Stopped(INTERRUPTED + journal.how_to_resume())
        table = census.merge([])
        for rows in journal:
            table = census.merge([table, np.array(rows, np.uint64).reshape(-1, 3)])
        yield census.chains(box, loop, table)


def whole_census(box: Shape, loop: bool, jobs: int) -> list[tuple[str, int, int]]:
    """The census for a program. Ctrl-C is raised, since a part would pass for the whole."""
    with Monitor().catching_ctrl_c() as monitor:
        try:
            with take_census(box, loop, Batch(jobs), monitor) as found:
                return list(found)
        except Unsolvable:
            return []
        except Stopped:
            raise KeyboardInterrupt from None


def _count_share(box: Shape, loop: bool, share: Any, monitor: Monitor) -> list[int] | None:
    from cubeworks.models.snake.design import census

    search = Search(Options(count=True, workers=1), Monitor(monitor.interrupt))
    try:
        return list(census.count_share(box, loop, share, search).ravel().tolist())
    except Stopped:
        return None  # the batch is ending, and doesn't journal this
