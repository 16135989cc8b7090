"""One hard puzzle, split into shares for the workers."""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

from cubeworks.models.errors import Stopped
from cubeworks.models.families import FAMILIES, Puzzle
from cubeworks.models.family import Split
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import RunName, version_1_header
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import followed_up, new_search, stamped
from cubeworks.models.search import Search


def solve_in_parts(
    puzzle: Puzzle, options: Options, batch: Batch, monitor: Monitor
) -> Result | None:
    """`None` if the work isn't worth splitting. A stopped run's parts stay in its journal."""
    family, search = FAMILIES[puzzle.kind], new_search(options, monitor)
    try:
        split = None if family.obstacle(puzzle) else family.split(puzzle, options, search)
    except Stopped as stop:
        return stamped(Result.of(puzzle, Status.STOPPED, str(stop)), search)
    if split is None:
        return None
    hashed, split = _as_begun(split, version_1_header(batch.output))
    if len(split.shares) == 1:
        return None
    run, stopped = RunName([split.terms], map(ascii, hashed)), None
    with batch.journal(run, len(split.shares)) as journal:
        resumed, quiet = journal.finished / journal.tasks, Monitor(monitor.interrupt)
        planning, search.effort = search.effort, 0  # the workers' effort is known only at the end
        steps = run_batch(split.shares, partial(_work, split), None, journal, batch.workers, quiet)
        try:
            with closing(steps):
                for _ in steps:
                    search.cover(journal.finished / journal.tasks, resumed)
                    search.check()
            search.check()
        except Stopped as stop:
            stopped = None if journal.complete else str(stop)
        search.effort = planning
        result = stamped(split.total(list(journal), stopped, search), search)
    return followed_up(result, options, monitor, search)


def _as_begun(split: Split, header: bytes | None) -> tuple[Sequence[object], Split]:
    """A journal of version 1 must be finished with the shares that it began."""
    for hashed, forerunner in split.forerunners() if header else ():
        if RunName([], map(ascii, hashed)).header(1) == header:
            return hashed, forerunner
    return (), split


def _work(split: Split, share: Any, monitor: Monitor) -> Any:
    with suppress(Stopped):  # the batch is ending, and doesn't journal this
        return split.work(share, Search(exhaustive=True, interrupt=monitor.interrupt))
