"""Takes a census as a batch, so that it can use workers and be resumed."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from cubeworks.models.errors import Stopped
from cubeworks.models.run.batch.journal import Journal, digest
from cubeworks.models.run.batch.tasks import run_batch
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import load
from cubeworks.models.search import INTERRUPTED, Search
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape


@contextmanager
def take_census(
    box: Shape, loop: bool, output: Path | None, workers: Workers, resume: bool, monitor: Monitor
) -> Iterator[Iterator[tuple[str, int, int]]]:
    """Gives each (chain, count, distinct). The journal stays until the caller has stored them."""
    search = Search(interrupt=monitor.interrupt, on_progress=monitor.on_progress, method="census")
    load(METHODS["bitboard"], SnakePuzzle("", Shape.box(1, 1, 2)), search)
    import numpy as np

    from cubeworks.models.snake.design import census

    shares = census.shares(box, loop)
    journal = Journal(output, digest(["census", box.size, loop, shares]), len(shares), resume)
    stored = False
    try:
        for _ in run_batch(shares, partial(_count, box, loop), _give_up, journal, workers, monitor):
            pass
        if not journal.complete:
            raise Stopped(INTERRUPTED + journal.how_to_resume())
        table = census.merge([])
        for rows in journal:
            table = census.merge([table, np.array(rows, np.uint64).reshape(-1, 3)])
        yield census.chains(box, loop, table)
        stored = True
    finally:
        journal.close(keep=not stored)


def _count(box: Shape, loop: bool, share: Any, monitor: Monitor) -> list[int] | None:
    from cubeworks.models.snake.design import census

    search = Search(exhaustive=True, interrupt=monitor.interrupt)
    try:
        return list(census.count_share(box, loop, share, search).ravel().tolist())
    except Stopped:
        return None  # the batch is ending, and doesn't journal this


def _give_up(_share: Any, reason: str) -> None:
    raise RuntimeError(f"a part of the census failed: {reason}")
