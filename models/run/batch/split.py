"""One hard puzzle, split into shares for the workers."""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import Any

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Split
from cubeworks.models.options import Options
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import RunName, header, partial_path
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
    hashed, split = _as_begun(puzzle, split, batch)
    if len(split.shares) == 1:
        return None
    run = RunName([split.terms], lambda _, first: first == header(1, map(ascii, hashed)))
    with batch.journal(run, len(split.shares)) as journal:
        journal.inherit(lambda task, found: (task, found) if split.is_sound(found) else None)
        resumed, quiet = journal.finished / journal.tasks, Monitor(monitor.interrupt)
        steps = run_batch(split.shares, partial(_work, split), None, journal, batch, quiet)
        journal.keep, stopped = True, None
        try:
            with closing(steps):
                for _ in steps:
                    search.cover(journal.finished / journal.tasks, resumed)
                    search.check()
            search.check()
        except Stopped as stop:
            stopped = None if journal.complete else str(stop)
        result = family.result(puzzle, split.total(list(journal), stopped, search), options)
    return followed_up(stamped(result, search, whole), whole)


def _as_begun(puzzle: Puzzle, split: Split, batch: Batch) -> tuple[Sequence[object], Split]:
    """A journal of version 1 must be finished with the shares that it began."""
    with suppress(OSError):  # the journal will say what is wrong
        if batch.output and partial_path(batch.output).is_file():
            with partial_path(batch.output).open("rb") as file:
                first, second = file.readline(), file.readline()
            begun = first[:23] == header(1, [])[:23] and second.endswith(b"\n")
            for hashed, forerunner in FAMILIES[puzzle.kind].forerunners(puzzle) if begun else ():
                if header(1, map(ascii, hashed)) == first:
                    return hashed, forerunner
    return (), split


def _work(split: Split, share: Any, monitor: Monitor) -> Any:
    with suppress(Stopped):  # the batch is ending, and doesn't journal this
        return split.work(share, Search(Options(count=True, workers=1), monitor))
