"""Solves the entries of a command line: one, perhaps in shares, or many as a batch."""

from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

from cubeworks.models.errors import Breakdown, InputError, Stopped
from cubeworks.models.inputs.files import Entry
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Result, Status
from cubeworks.models.run import files_read
from cubeworks.models.run.batch.journal import Journal, first_line
from cubeworks.models.run.batch.split import solve_in_shares
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.run.methods import Choice, load_file, preload
from cubeworks.models.run.old_journals.batches import old_batch, redo_unless_self_contained
from cubeworks.models.run.solve import failure, solve_entry
from cubeworks.models.search import Monitor, Search


def solve_one(
    entry: Entry, options: Options, method: Choice, batch: Batch, monitor: Monitor
) -> Result:
    """One puzzle with workers or a journal: a modeller's file in a process of its own, a hard
    count in shares, and anything else as usual."""
    if isinstance(method, ModelSource) and batch.jobs > 1:
        from cubeworks.models.run.processes import Subprocess

        job = Job(options, method, lambda result: result, {}, isolated=True)
        with closing(Subprocess()) as worker, suppress(Stopped):
            stored = worker.call(partial(job.work, entry), Search(monitor=monitor).check)
            result: Result = report_in(stored)
            return result
    elif not options.of_a_model:
        try:
            puzzle = entry.puzzle()
        except InputError:  # the plain solve says what is wrong, and looks for a slip
            pass
        else:
            if counted := solve_in_shares(puzzle, options, batch, monitor):
                return counted
    return solve_entry(entry, options, monitor, method)


@dataclass(frozen=True)
class Job:
    """What is done with each entry of a batch.

    The journal holds each entry's report. For a modeller's file, it holds a mapping of the
    `report` and the `files` that the model read, which are `None` if its process was lost.
    """

    options: Options
    method: Choice
    report: Callable[[Result], Any]
    """Makes plain values of a result, which can cross to another process and be stored."""
    form: Mapping[str, bool]
    """What those values depend on, by name."""
    isolated: bool = False
    """Whether each entry gets a process of its own."""
    read_at_import: files_read.Files = field(default_factory=dict)

    @property
    def source(self) -> ModelSource | None:
        """Of the modeller's file, if the method is one."""
        if isinstance(self.method, ModelFile):
            return self.method.source
        return self.method if isinstance(self.method, ModelSource) else None

    def with_file_loaded(self, monitor: Monitor) -> "Job":
        """For a batch in this process, which runs a modeller's file just once."""
        if not isinstance(self.method, ModelSource):
            return self
        with files_read.recording(self.method.path) as files:
            file = load_file(self.method, self.options, monitor)
        return replace(self, method=file, read_at_import=files)

    def journal(self, entries: Iterable[Entry], count: int, batch: Batch) -> Journal:
        if old := old_batch(batch, entries, count, self.options, self.method, self.form):
            return old
        form = [name for name, wanted in self.form.items() if wanted]
        terms: dict[str, object] = {"options": self.options.changed, "form": form}
        if self.source:
            terms["model"] = self.source.text
        elif isinstance(self.method, Method) and self.method.is_model:
            terms["model"] = ""
        inputs = ({"name": entry.name, "content": entry.content} for entry in entries)
        return batch.journal(first_line(chain([terms], inputs)), count)

    def work(self, entry: Entry, monitor: Monitor) -> Any:
        """Solves an entry, and returns what the journal is to hold."""
        if self.isolated:
            return self._work_in_subprocess(entry)
        if not self.source:
            return self.report(solve_entry(entry, self.options, monitor, self.method))
        with files_read.recording(self.source.path) as files:
            result = solve_entry(entry, self.options, monitor, self.method)
        return {"report": self.report(result), "files": files | self.read_at_import}

    def _work_in_subprocess(self, entry: Entry) -> Any:
        from cubeworks.models.run.processes import run_in_subprocess

        with suppress(InputError):
            preload(entry.puzzle())
        work = partial(replace(self, isolated=False).work, entry)
        try:
            return run_in_subprocess(work, self.options.time_limit)
        except Stopped as stop:
            return self._lost(entry, Status.STOPPED, str(stop))
        except Breakdown as death:
            return self.give_up(entry, str(death))

    def give_up(self, entry: Entry, reason: str) -> Any:
        return self._lost(entry, Status.ERROR, f"{entry.origin}: {reason}")

    def _lost(self, entry: Entry, status: Status, reason: str) -> Any:
        report = self.report(failure(entry, status, reason, self.method))
        return {"report": report, "files": None} if self.source else report


def report_in(stored: Any) -> Any:
    """The report in what `Job.work` returned."""
    return stored["report"] if isinstance(stored, dict) else stored


def solve_all(
    entries: Iterable[Entry], job: Job, journal: Journal, batch: Batch, monitor: Monitor
) -> Generator[Any, None, None]:
    """The reports, in the order of the entries. After Ctrl-C or a breakdown come those that
    finished out of turn, and what the puzzle in hand had come to."""
    if batch.parallel:
        spare_cores = 1 if batch.scheduler else max(1, cores() // batch.jobs)
        options = replace(job.options, spare_cores=spare_cores)
        job = replace(job, options=options, isolated=bool(job.source) and not batch.scheduler)
    same_files = files_read.SameFiles()
    if job.source:
        redo_unless_self_contained(journal, entries, job.work, batch, monitor)
        same_files.add(_files_behind(journal, job.source))

    def vet(stored: Any) -> None:
        if job.source:
            same_files.add(stored["files"] or {})

    given, breakdown, unfinished = 0, None, None
    steps = run_batch(entries, job.work, job.give_up, journal, batch, monitor, vet)
    try:
        with closing(steps):
            for step in steps:
                unfinished = step
                while given in journal:
                    yield report_in(journal[given])
                    given += 1
    except Breakdown as error:
        breakdown = error
    yield from (report_in(journal[task]) for task in range(given, journal.tasks) if task in journal)
    if unfinished:
        yield report_in(unfinished)
    if breakdown:
        raise breakdown


def _files_behind(journal: Journal, source: ModelSource) -> files_read.Files:
    """The files that the stored results came from. If one has changed, the batch is refused, since
    a model may read a file for one puzzle and go on using it for the others."""
    files: files_read.Files = {}
    for task in range(journal.tasks):
        if task in journal and isinstance(stored := journal[task], dict):
            if stored["files"] is None:
                journal.forget(task)
            else:
                files.update({n: held for n, held in stored["files"].items() if n not in files})
    if edited := files_read.edited_file(files, source.path):
        raise InputError(
            f"{source.path.name} reads {edited}, which has changed since this batch was begun; "
            f"delete {journal.path} to start again, or undo the change"
        )
    return files
