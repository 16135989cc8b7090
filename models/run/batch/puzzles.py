"""Solves the entries of a command line: one, perhaps in parts, or many as a batch."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from cubeworks.models.errors import Breakdown, InputError
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.model_file import digest
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import Journal, RunName
from cubeworks.models.run.batch.parts import solve_in_parts
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import failure, solve_entry

MANY = 20
"""Past this many puzzles each gets a single line, and `auto` no longer minds start-up."""

_VERSION_1_OPTIONS = "method time_limit seed workers spare_cores all count limit raw trace many"


def solve_one(
    entry: Entry, options: Options, method: Method | None, batch: Batch, monitor: Monitor
) -> Result:
    puzzle = None
    if (batch.workers.parallel or batch.resume) and not options.of_a_model:
        with suppress(InputError):
            puzzle = entry.puzzle()
    in_parts = puzzle and solve_in_parts(puzzle, options, batch, monitor)
    return in_parts or solve_entry(entry, replace(options, advise=True), monitor, method)


@dataclass(frozen=True)
class Job:
    """What is done with each entry of a batch."""

    options: Options
    method: Method | None
    reduce: Callable[[Result], Any]
    """Makes plain values of a result, which can cross to another process and be stored."""
    form: Mapping[str, bool]
    """What those values depend on, by name."""

    def name(self, entries: Iterable[Entry]) -> RunName:
        terms: dict[str, object] = {
            "options": self.options.changed,
            "form": [k for k, v in self.form.items() if v],
        }
        if self.method and self.method.file and self.method.own:
            terms["model"] = digest(self.method.file.text)
        inputs = ({"name": entry.name, "content": entry.content} for entry in entries)
        return RunName(chain([terms], inputs), self._as_version_1(entries))

    def _as_version_1(self, entries: Iterable[Entry]) -> Iterator[str]:
        names = dict.fromkeys([*_VERSION_1_OPTIONS.split(), *self.options.changed])
        yield f"Options({', '.join(f'{name}={getattr(self.options, name)!a}' for name in names)})"
        script = self.method.name if self.method and self.options.method == "auto" else None
        yield from map(ascii, [not self.form["csv"], self.form["timus"], script])
        yield from (ascii((entry.name, entry.content)) for entry in entries)

    def work(self, entry: Entry, monitor: Monitor) -> Any:
        return self.reduce(solve_entry(entry, self.options, monitor, self.method))

    def give_up(self, entry: Entry, reason: str) -> Any:
        return self.reduce(failure(entry, Status.ERROR, f"{entry.origin}: {reason}"))


def solve_all(
    entries: Iterable[Entry], job: Job, journal: Journal, workers: Workers, monitor: Monitor
) -> Generator[Any, None, None]:
    """The reduced results, in the order of the entries. After Ctrl-C or a breakdown come those
    that finished out of turn, and what the puzzle in hand had come to."""
    if workers.parallel:
        share = 1 if workers.scheduler else max(1, cores() // workers.jobs)
        job = replace(job, options=replace(job.options, spare_cores=share))
    given, breakdown = 0, None
    try:
        with closing(run_batch(entries, job.work, job.give_up, journal, workers, monitor)) as steps:
            for _ in steps:
                while given in journal:
                    yield journal[given]
                    given += 1
    except Breakdown as error:
        breakdown = error
    yield from (journal[task] for task in range(given, journal.tasks) if task in journal)
    if journal.unfinished:
        yield journal.unfinished
    if breakdown:
        raise breakdown
