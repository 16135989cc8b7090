"""Solves the entries of a command line: one, perhaps in shares, or many as a batch."""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from cubeworks.models.errors import Breakdown, InputError, Stopped
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch import earlier
from cubeworks.models.run.batch.journal import Journal, RunName
from cubeworks.models.run.batch.split import solve_in_shares
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.run.methods import Choice, preload
from cubeworks.models.run.solve import failure, solve_entry
from cubeworks.models.search import Monitor, Search

MANY = 20
"""Past this many puzzles each gets a single line, and `auto` no longer minds start-up."""


def solve_one(
    entry: Entry, options: Options, method: Choice, batch: Batch, monitor: Monitor
) -> Result:
    options, puzzle = replace(options, advise=True), None
    if isinstance(method, ModelSource) and batch.jobs > 1:
        job = Job(options, method, lambda result: result, {}, apart=True)
        from cubeworks.models.run.processes import Subprocess

        with closing(Subprocess()) as worker, suppress(Stopped):
            alone: Result = worker.call(partial(job.work, entry), Search(monitor=monitor).check)
            return alone
    elif (batch.parallel or batch.resume) and not options.of_a_model:
        with suppress(InputError):
            puzzle = entry.puzzle()
    shared = puzzle and solve_in_shares(puzzle, options, batch, monitor)
    return shared or solve_entry(entry, options, monitor, method)


@dataclass(frozen=True)
class Job:
    """What is done with each entry of a batch."""

    options: Options
    method: Choice
    reduce: Callable[[Result], Any]
    """Makes plain values of a result, which can cross to another process and be stored."""
    form: Mapping[str, bool]
    """What those values depend on, by name."""
    apart: bool = False
    """Whether each entry gets a process of its own."""

    def journal(self, entries: Iterable[Entry], count: int, batch: Batch) -> Journal:
        options, method, form = self.options, self.method, self.form
        terms = {"options": options.changed, "form": [name for name in form if form[name]]}
        source = method.source if isinstance(method, ModelFile) else method
        model = {"model": ""} if isinstance(method, Method) and method.is_model else {}
        model = {"model": source.text} if isinstance(source, ModelSource) else model
        inputs = ({"name": entry.name, "content": entry.content} for entry in entries)
        was = partial(earlier.names_the_run, options, method, form, entries)
        journal = batch.journal(RunName(chain([terms | model], inputs), was), count)
        earlier.inherit_reports(journal, entries)
        return journal

    def work(self, entry: Entry, monitor: Any) -> Any:
        if not self.apart:
            return self.reduce(solve_entry(entry, self.options, monitor, self.method))
        from cubeworks.models.run.processes import run_in_subprocess

        with suppress(InputError):
            preload(entry.puzzle())
        try:
            work = partial(replace(self, apart=False).work, entry)
            return run_in_subprocess(work, self.options.time_limit)
        except Stopped as stop:
            return self.reduce(failure(entry, Status.STOPPED, str(stop), self.method))
        except Breakdown as death:
            return self.give_up(entry, str(death))

    def give_up(self, entry: Entry, reason: str) -> Any:
        return self.reduce(failure(entry, Status.ERROR, f"{entry.origin}: {reason}", self.method))


def solve_all(
    entries: Iterable[Entry], job: Job, journal: Journal, batch: Batch, monitor: Monitor
) -> Generator[Any, None, None]:
    """The reduced results, in the order of the entries. After Ctrl-C or a breakdown come those
    that finished out of turn, and what the puzzle in hand had come to."""
    if batch.parallel:
        share = 1 if batch.scheduler else max(1, cores() // batch.jobs)
        apart = isinstance(job.method, ModelSource) and not batch.scheduler
        job = replace(job, options=replace(job.options, spare_cores=share), apart=apart)
    given, breakdown, unfinished = 0, None, None
    try:
        with closing(run_batch(entries, job.work, job.give_up, journal, batch, monitor)) as steps:
            for unfinished in steps:  # noqa: B007
                while given in journal:
                    yield journal[given]
                    given += 1
    except Breakdown as error:
        breakdown = error
    yield from (journal[task] for task in range(given, journal.tasks) if task in journal)
    if unfinished:
        yield unfinished
    if breakdown:
        raise breakdown
