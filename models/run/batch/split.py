"""One hard puzzle, split into shares for the workers."""

from contextlib import closing, suppress
from functools import partial
from typing import Any

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Split
from cubeworks.models.options import Options
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import Journal, first_line, partial_path
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.run.solve import followed_up, stamped
from cubeworks.models.search import Monitor, Search


def solve_in_shares(
    puzzle: Puzzle, options: Options, batch: Batch, monitor: Monitor
) -> Result | None:
    """`None` if the work isn't worth splitting. A stopped run's shares stay in its journal."""
    if puzzle.data and options.method == "auto":  # the plain solve refuses it
        return None
    family, whole = FAMILIES[puzzle.kind], Search(options, monitor)
    search = whole.attempt("bitboard", "nodes")
    try:
        puzzle = family.amended(puzzle, options)
        split = None if family.obstacle(puzzle) else family.split(puzzle, search)
    except InputError:  # the plain solve says what is wrong, and looks for a slip
        return None
    except Stopped as stop:
        if batch.output:  # so that --resume finds a run that has yet to begin
            partial_path(batch.output).touch()
        return stamped(Result.of(puzzle, Status.STOPPED, str(stop)), search, whole)
    if split is None:
        return None
    from cubeworks.models.run.old_journals.counts import old_count  # which needs the kernels

    old, split = old_count(batch, split) or (None, split)
    if len(split.shares) == 1:
        return None
    with old or batch.journal(first_line([split.terms]), len(split.shares)) as journal:
        journal.keep = True  # since a stopped result is written, which says to resume
        stopped = _do_shares(split, journal, batch, search)
        result = family.result(puzzle, split.total(list(journal), stopped, search), options)
    return followed_up(stamped(result, search, whole), whole)


def _do_shares(split: Split, journal: Journal, batch: Batch, search: Search) -> str | None:
    """Does the shares that the journal lacks. Returns why it stopped, if some are left."""
    resumed, quiet = journal.finished / journal.tasks, Monitor(search.monitor.interrupt)
    steps = run_batch(split.shares, partial(_work, split), None, journal, batch, quiet)
    try:
        with closing(steps):
            for _ in steps:
                search.cover(journal.finished / journal.tasks, resumed)
                search.check()
        search.check()
    except Stopped as stop:
        return None if journal.complete else str(stop)
    return None


def _work(split: Split, share: Any, monitor: Monitor) -> Any:
    with suppress(Stopped):  # the batch is ending, and doesn't journal this
        return split.work(share, Search(Options(count=True, workers=1), monitor))
