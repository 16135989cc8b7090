"""The work behind `solve`, `snake`, `roll` and the model scripts: entries in, reports out."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Entry, Inputs
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import Journal, digest
from cubeworks.models.run.batch.parts import can_split, count_in_parts
from cubeworks.models.run.batch.tasks import run_batch
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.run.entries import failure, solve_entry
from cubeworks.models.run.methods import Method
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.search import INTERRUPTED
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.outputs import Outputs, Report

MANY = 20
"""Past this many puzzles each gets a single line, and `auto` no longer minds start-up."""


def solve_and_report(
    entries: Iterable[Entry],
    options: Options,
    outputs: Outputs,
    terminal: Terminal,
    workers: Workers | None = None,
    resume: bool = False,
    method: Method | None = None,
) -> Status:
    workers = workers or Workers()
    first = list(islice(entries, 2))
    count = 1 if len(first) == 1 else sum(1 for _ in entries)
    outputs.check(entries.paths if isinstance(entries, Inputs) else [], count)
    if resume and not outputs.journalled:
        raise InputError("--resume needs the --summary or --csv file of the run to go on with")
    if options.trace and workers.parallel:
        raise InputError("--trace can't be combined with --jobs or --scheduler")

    with watching() as monitor:
        monitor.trace = partial(_trace, terminal, monitor, outputs)
        if count > 1:
            options, outputs = (
                replace(options, many=count > MANY),
                replace(outputs, brief=count > MANY),
            )
            return _batch(
                entries, count, options, outputs, terminal, workers, resume, method, monitor
            )
        result = _in_parts(first[0], options, outputs, workers, resume, monitor)
        result = result or solve_entry(first[0], options, monitor, method, diagnose=True)
    report = outputs.report(result)
    outputs.show(report, terminal, first=True)
    outputs.write_tables(lambda: [report], _kinds([report]))
    outputs.write_pictures(result)
    return result.status


def _trace(terminal: Terminal, monitor: Monitor, outputs: Outputs, depth: int) -> None:
    if outputs.json:  # standard output has nothing but JSON
        terminal.aside("+" * depth)
    else:
        terminal.say("+" * depth)
    if terminal.closed:
        monitor.interrupt.set()


def _in_parts(
    entry: Entry,
    options: Options,
    outputs: Outputs,
    workers: Workers,
    resume: bool,
    monitor: Monitor,
) -> Result | None:
    """A single count, if it is one to split over the workers."""
    puzzle = None
    if workers.parallel or resume:
        with suppress(InputError):
            puzzle = entry.puzzle()
    if isinstance(puzzle, SnakePuzzle) and can_split(puzzle, options):
        return count_in_parts(puzzle, options, workers, monitor, outputs.journalled, resume)
    return None


def _batch(
    entries: Iterable[Entry],
    count: int,
    options: Options,
    outputs: Outputs,
    terminal: Terminal,
    workers: Workers,
    resume: bool,
    method: Method | None,
    monitor: Monitor,
) -> Status:
    terms = [options, outputs.csv is None, outputs.timus, method and method.name]
    run = digest(chain(terms, ((entry.name, entry.content) for entry in entries)))
    if workers.parallel:
        share = 1 if workers.scheduler else max(1, cores() // workers.jobs)
        options = replace(options, spare_cores=share)
    work, give_up = partial(_work, options, outputs, method), partial(_give_up, outputs)
    journal = Journal(outputs.journalled, run, count, resume)
    statuses, kinds, shown, stored = set[Status](), set[str](), 0, False

    def reports() -> Iterator[Report]:
        return (Report(*values) for values in journal)

    def show(task: int) -> None:
        report = Report(*journal[task])
        outputs.show(report, terminal, first=task == 0)
        statuses.add(Status(report.record["status"]))
        kinds.update(_kinds([report]))

    try:
        with closing(run_batch(entries, work, give_up, journal, workers, monitor)) as steps:
            for _ in chain(steps, [None]):
                while shown in journal:
                    show(shown)
                    shown += 1
                if terminal.closed and not (outputs.csv or outputs.summary or journal.complete):
                    return Status.worst([*statuses, Status.STOPPED])
        if journal.complete:
            outputs.write_tables(reports, kinds)
            stored = True
        else:
            _show_the_rest(shown, journal, outputs, terminal)
            terminal.complain(INTERRUPTED + journal.how_to_resume())
            statuses.add(Status.STOPPED)
    finally:
        journal.close(keep=not stored)
    return Status.worst(statuses)


def _show_the_rest(shown: int, journal: Journal, outputs: Outputs, terminal: Terminal) -> None:
    """After Ctrl-C: what finished out of turn, and what the puzzle in hand had come to."""
    for task in range(shown, journal.tasks):
        if task in journal:
            outputs.show(Report(*journal[task]), terminal, first=task == 0)
    if journal.unfinished:
        outputs.show(Report(*journal.unfinished), terminal, first=not journal.finished)


def _kinds(reports: Iterable[Report]) -> set[str]:
    failed = (Status.INVALID, Status.ERROR)
    return {report.record["kind"] for report in reports if report.record["status"] not in failed}


def _work(
    options: Options, outputs: Outputs, method: Method | None, entry: Entry, monitor: Monitor
) -> Report:
    return outputs.report(solve_entry(entry, options, monitor, method))


def _give_up(outputs: Outputs, entry: Entry, reason: str) -> Report:
    return outputs.report(failure(entry, Status.ERROR, f"{entry.origin}: {reason}"))
