"""The commands. Each joins a run to its reports, and ends in an exit status.

Their options are in `reports/console/options.py`. What only some of them need is imported by those,
so that help, complaints about bad input and small puzzles come at once.
"""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from cubeworks.models import saving
from cubeworks.models.crashes import describe
from cubeworks.models.errors import Breakdown, InputError, Stopped, Unsolvable, unwritable
from cubeworks.models.families import FAMILIES
from cubeworks.models.inputs import objects, values
from cubeworks.models.inputs.files import FORMATS, Entry, Inputs, load
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.models.run.batch.tasks import Batch
from cubeworks.models.run.methods import Choice, chosen_method, load_file
from cubeworks.models.run.solve import judge, solve_entry
from cubeworks.models.script import running_script
from cubeworks.models.search import INTERRUPTED, PREPARING_THREAD, Monitor, Search
from cubeworks.reports.captions import counted, printable, wrapped
from cubeworks.reports.console import options as declared
from cubeworks.reports.console.printer import Printer
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.table import RunTable
from cubeworks.reports.console.terminal import Terminal, printing_to_stderr
from cubeworks.reports.console.text import verdict_text
from cubeworks.reports.outputs import Outputs, Report

if TYPE_CHECKING:
    from cubeworks.models.run.batch.puzzles import Job
    from cubeworks.models.run.compare.contest import Contest

MANY = 20
"""Past this many puzzles each gets a single line, and `auto` no longer minds start-up."""

terminal = Terminal()
_HELP = {"help_option_names": ["-h", "--help"]}


@click.group(context_settings=_HELP)
@click.version_option(package_name="cubeworks", message="cubeworks %(version)s")
def app() -> None:
    """Solve snake cubes and rolling cubes exactly. Try: cubeworks solve classic

    Exit status: 0 solved, 1 unsolvable, 2 bad input, 3 stopped, 4 our own failure.
    """


app.command_class = declared.Command


def _exiting(command: Callable[..., Status]) -> Callable[..., NoReturn]:
    @wraps(command)
    def run(**given: Any) -> NoReturn:
        status = _guarded(partial(command, **given), given.get("json", False))
        click.get_current_context().exit(status.exit_code)

    return run


def _guarded(work: Callable[[], Status], as_json: bool) -> Status:
    """Every failure becomes a message and a status. A crash must never read as unsolvable."""
    traceback = None
    try:
        return terminal.settle(work())
    except InputError as error:
        status, reason = Status.INVALID, _with_notes(str(error), error)
    except Unsolvable as proof:
        status, reason = Status.UNSOLVABLE, f"unsolvable: {proof}"
    except (Stopped, KeyboardInterrupt) as stop:
        status, reason = Status.STOPPED, _with_notes(str(stop) or INTERRUPTED, stop)
    except Breakdown as error:
        status, reason = Status.ERROR, _with_notes(str(error), error)
    except (Exception, SystemExit) as error:
        status, (reason, traceback) = Status.ERROR, describe(error)
        reason = _with_notes(reason, error)
    terminal.complain(reason, *(traceback or "").splitlines())
    if as_json:
        terminal.say(json.dumps(Result(name="", status=status, reason=reason).to_dict()))
    return terminal.settle(status)


def _with_notes(reason: str, error: BaseException) -> str:
    """A journal notes on an error how to resume."""
    return reason + "".join(getattr(error, "__notes__", ()))


def _foreign(kind: str) -> list[str]:
    """The options of the other families."""
    return [name for other in FAMILIES.values() if other.kind != kind for name in other.options]


@app.command(params=declared.SOLVE)
@_exiting
def solve(
    puzzles: Sequence[str],
    format: str,
    jobs: int,
    scheduler: str | None,
    resume: bool,
    **given: Any,
) -> Status:
    """Solve puzzle files, folders of them, or bundled puzzles.

    A - stands for standard input.
    """
    (options, outputs), format = declared.solving(given), values.choice(format, FORMATS)
    batch = Batch(jobs, scheduler, outputs.journalled, resume)
    return _solve(
        _inputs(puzzles, format), options, replace(outputs, timus=format == "timus"), batch
    )


@app.command(params=declared.hiding(declared.SNAKE, _foreign("snake")))
@_exiting
def snake(chain: Sequence[str], **given: Any) -> Status:
    """Solve a typed chain, such as 3,3,3,3,2,2,2,3,3,2,2,3,2,3,2,2,3.

    Leave it out to be shown how to count a toy's runs.
    """
    from cubeworks.models.snake.advice.ambiguity import try_choices
    from cubeworks.reports.snake.prompt import typed_snake

    options, outputs = declared.solving(given)
    fields = {key: given[key] for key in ("box", "loop", "notation", "spare")}
    text = " ".join(chain) if chain else None
    return _solve([typed_snake(text, fields, terminal, try_choices)], options, outputs)


@app.command(params=declared.hiding(declared.ROLL, _foreign("rolling")))
@_exiting
def roll(map: str | None, rule: Sequence[str], **given: Any) -> Status:
    """Solve a typed rolling cube."""
    from cubeworks.models.inputs.rolling.fields import typed_fields

    options, outputs = declared.solving(given)
    fields = {key: given[key] for key in ("die", "start", "goal", "board")}
    if map:
        outputs.check([Path(map)])
    return _solve([Entry("roll", "", typed_fields(fields, map, list(rule)))], options, outputs)


def _inputs(names: Sequence[str], format: str = "auto") -> Inputs:
    if not names and format != "timus":
        raise InputError("name a puzzle: a file, a folder, or one that `cubeworks list` shows")
    if names and format == "timus" and len(names) == 8 and names[-1].isdecimal():
        names = [" ".join(names)]  # a judge line without quotes
    return Inputs(names or ["-"], format, terminal.complain)


def _solve(
    entries: Iterable[Entry],
    options: Options,
    outputs: Outputs,
    batch: Batch | None = None,
    method: Choice = None,
) -> Status:
    """The work of `solve`, `snake`, `roll` and the model scripts."""
    method, first = method or chosen_method(options.method), list(islice(entries, 2))
    own_cells = [entry.own_cells for entry in (first if len(first) == 1 else entries)]
    count = len(own_cells)
    batch = batch or Batch()  # a script has no --resume, so it keeps no journal
    inputs = entries.paths if isinstance(entries, Inputs) else []
    model = method.path if isinstance(method, ModelSource | ModelFile) else None
    outputs.check(
        [*inputs, model] if model else inputs, outputs.beside_a_batch(entries) if count > 1 else ()
    )
    if options.trace and batch.parallel:
        raise InputError("--trace can't be combined with --jobs or --scheduler")
    if count == 1 and not outputs.json:
        first = [_with_chosen_reading(first[0])]
    by_a_model = method.is_model if isinstance(method, Method) else method is not None
    options = replace(options, many=count > MANY)
    outputs = replace(outputs, brief=count > MANY, for_a_modeller=by_a_model)
    table = _table(entries, options, outputs) if count > 1 else None
    printer = Printer(replace(outputs, own_cells=own_cells), terminal, table)
    with watching(printer.trace) as monitor:
        if count > 1:
            from cubeworks.models.run.batch.puzzles import Job

            job = Job(options, method, outputs.report, outputs.form)
            return _solve_all(entries, count, job, batch, printer, monitor)
        if not batch.parallel:  # each worker loads it for itself
            with printing_to_stderr():
                method = load_file(method, options, monitor)
        options = replace(options, shown=outputs.medium(options), advise=True)
        with nullcontext() if options.trace else printing_to_stderr():
            if batch.parallel or batch.resume:
                from cubeworks.models.run.batch.puzzles import solve_one

                result = solve_one(first[0], options, method, batch, monitor)
            else:
                result = solve_entry(first[0], options, monitor, method)
    printer.show(report := outputs.report(result))
    printer.outputs.write_tables(lambda: [report], printer.kinds)
    outputs.write_pictures(result)
    return result.status


def _table(entries: Iterable[Entry], options: Options, outputs: Outputs) -> RunTable | None:
    """A model's results on several puzzles go in a table, unless more was asked for than fits."""
    asked_for_more = options.all or options.twists or options.explain
    if not outputs.for_a_modeller or outputs.timus or (asked_for_more and not outputs.brief):
        return None
    return RunTable(entry.identify()[0] for entry in islice(entries, 200))


def _with_chosen_reading(entry: Entry) -> Entry:
    """Somebody at a terminal is asked which reading of an ambiguous chain they mean."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return entry
    from cubeworks.models.snake.advice.ambiguity import try_choices
    from cubeworks.reports.snake.prompt import ask_for_reading

    is_snake = entry.identify()[1] == "snake"
    return ask_for_reading(entry, terminal, try_choices) if is_snake else entry


def _solve_all(
    entries: Iterable[Entry],
    count: int,
    job: "Job",
    batch: Batch,
    printer: Printer,
    monitor: Monitor,
) -> Status:
    from cubeworks.models.run.batch.puzzles import report_in, solve_all

    if not batch.parallel:
        with printing_to_stderr():
            job = job.with_file_loaded(monitor)
    with job.journal(entries, count, batch) as journal:
        with closing(solve_all(entries, job, journal, batch, monitor)) as reports:
            for stored in reports if job.options.trace else _printing_to_stderr(reports):
                printer.show(Report(*stored))
                if printer.unheard and not journal.complete:
                    return Status.worst([*printer.statuses, Status.STOPPED])
        if not journal.complete:
            terminal.complain(INTERRUPTED + journal.how_to_resume())
            return Status.worst([*printer.statuses, Status.STOPPED])
        printer.outputs.write_tables(
            lambda: (Report(*report_in(v)) for v in journal), printer.kinds
        )
    return Status.worst(printer.statuses)


def _printing_to_stderr(reports: Iterator[Any]) -> Iterator[Any]:
    """What a model prints while each report is being made stays out of our output."""
    while True:
        with printing_to_stderr():
            report = next(reports, None)
        if report is None:
            return
        yield report


@app.command(params=declared.CHECK)
@_exiting
def check(puzzle: str, answer: Sequence[str], **given: Any) -> Status:
    """Check a route, a folding's directions, or a file of either.

    Exit status 1 means that the answer is illegal.
    """
    from cubeworks.models.inputs.answers import answer_text

    loaded, text = load(puzzle, terminal.complain), answer_text(" ".join(answer))
    options, outputs = declared.solving(given)
    with watching() as monitor, printing_to_stderr():
        verdict = judge(loaded, text, options, monitor)
    record = {"name": loaded.name, **verdict.to_dict()}
    terminal.say(json.dumps(record) if outputs.json else verdict_text(verdict))
    return Status.SOLVED if verdict.legal else Status.UNSOLVABLE


@app.command(params=declared.COMPARE)
@_exiting
def compare(
    puzzles: Sequence[str], methods: str | None, scaling: bool, resume: bool, **given: Any
) -> Status:
    """Run every fitting method, and say which is best on these puzzles."""
    from cubeworks.models.run.compare.contest import Contest

    if given["time_limit"] is None:
        given["time_limit"] = 5.0 if scaling else 60.0
    (options, outputs), runs = declared.solving(given), {k: given[k] for k in ("repeats", "seeds")}
    contest = Contest(options=options, methods=methods and declared.listed(methods), **runs)
    if scaling and (puzzles or outputs.summary or resume or contest.seeds > 1):
        raise InputError(
            "--scaling makes its own puzzles: name none, and no --summary, --seeds or --resume"
        )
    return _scale(contest, outputs) if scaling else _compare(puzzles, contest, outputs, resume)


def _compare(names: Sequence[str], contest: "Contest", outputs: Outputs, resume: bool) -> Status:
    from cubeworks.models.run.compare.comparison import Comparison
    from cubeworks.models.run.compare.contest import entered
    from cubeworks.models.run.compare.measure import Bench
    from cubeworks.models.run.compare.runs import kept_beside, kept_runs, runs_path
    from cubeworks.reports.compare.outputs import chart_files, show, write

    inputs, kept = _inputs(names), kept_beside(outputs.files)
    journals = [partial_path(kept), runs_path(kept)] if kept else []
    outputs.check([*inputs.paths, *contest.paths], [*journals, *chart_files(outputs)])
    with watching() as monitor, Bench(monitor) as bench:
        contest.outline_files(bench)
        puzzles, faults = entered(inputs, contest)
        for fault in faults:
            terminal.complain(fault)
        if not puzzles:
            return Status.INVALID
        with kept_runs(kept, resume) as journal:
            groups = Comparison(contest, bench, journal, monitor).run(puzzles)
            show(groups, contest, terminal)
            if monitor.interrupt.is_set():
                raise Stopped(INTERRUPTED + journal.how_to_resume())
            write(groups, contest, outputs)
    if kept:
        use = "holds these runs, so that --resume can add to them. You may delete it."
        terminal.say("\n".join(wrapped(f"{runs_path(kept)} {use}")))
    failed = any(row.failed for rows in groups for row in rows)
    return Status.ERROR if failed else Status.INVALID if faults else Status.SOLVED


def _scale(contest: "Contest", outputs: Outputs) -> Status:
    from cubeworks.models.run.compare.scaling import study
    from cubeworks.reports.compare import scaling

    outputs = outputs if outputs.files else replace(outputs, out=Path("scaling"))
    outputs.check(contest.paths, scaling.beside(outputs))
    with watching() as monitor:
        found = study(contest, monitor)
    terminal.say(scaling.write(found, contest, outputs))
    return Status.ERROR if found.failed else Status.SOLVED


@app.command(params=declared.NEW)
@_exiting
def new(name: str, file: Path | None) -> Status:
    """Copy a model to FILE, with a puzzle to run it on.

    NAME is snake, rolling, tour, or another that `cubeworks list` shows.
    """
    from cubeworks.reports.starters import copy_starter

    terminal.say(printable(copy_starter(name, file)))
    return Status.SOLVED


@app.command("list")
@_exiting
def list_() -> Status:
    """List the bundled puzzles and the methods."""
    from cubeworks.reports.console.listing import listing

    terminal.say(listing())
    return Status.SOLVED


@app.command(params=declared.CENSUS)
@_exiting
def census(
    box: str, loop: bool, csv: Path | None, excel: bool, resume: bool, **where: Any
) -> Status:
    """List every chain that folds into a box, such as 3x3x3."""
    from cubeworks.models.run.batch.every_chain import take_census
    from cubeworks.reports.snake.catalogue import census_report

    shape, outputs = objects.box(box), Outputs(csv=csv, excel=excel)
    batch = Batch(**where, output=outputs.journalled, resume=resume)
    outputs.check(beside=outputs.beside_a_batch()[:1])
    with watching() as monitor, take_census(shape, loop, batch, monitor) as found:
        terminal.say(census_report(shape, loop, found, csv, excel))
    return Status.SOLVED


@app.command(params=declared.DESIGN)
@_exiting
def design(box: str, loop: bool, time_limit: float, seed: int, out: Path, **wanted: Any) -> Status:
    """Make new chains to order.

    BOX is such as 4x4x4, or a puzzle file with a shape.
    """
    (shape, closed), options = objects.target(box), Options(time_limit=time_limit, seed=seed)
    from cubeworks.models.snake.design import chains
    from cubeworks.reports.snake.designs import write_designs

    order = chains.Order(shape=shape, loop=loop or closed, **wanted)
    saving.make_folder(out)
    with watching() as monitor:
        designs, shortfall = chains.design(order, Search(options, monitor))
    for words in write_designs(designs, order, options, out):
        terminal.say(words)
    if shortfall:
        raise Stopped(f"made {len(designs):,} of {counted(order.chains, 'chain')}: {shortfall}")
    return Status.SOLVED


def run_script() -> NoReturn:
    """The command line of the model file that is running as a script."""
    try:
        with printing_to_stderr():
            file = running_script()
    except InputError as error:
        terminal.complain(str(error))
        sys.exit(Status.INVALID.exit_code)

    @click.command(
        params=declared.hiding(declared.SCRIPT, _unused_by(file)), context_settings=_HELP
    )
    @_exiting
    def script(puzzles: Sequence[str], **given: Any) -> Status:
        """Solve puzzle files, or bundled puzzles, with the model in this file."""
        options, outputs = declared.solving(given)
        if options.method not in ("auto", file.name):
            raise InputError(
                f"this script runs {file.name}; for {options.method}, use `cubeworks solve`"
            )
        return _solve(_inputs(puzzles), options, outputs, method=file)

    main(script)


def _unused_by(file: ModelFile) -> list[str]:
    """The options that a script's help leaves out."""
    runners = [
        runner
        for family in FAMILIES.values()
        for builder, runner in family.runners.items()
        if getattr(file, builder) and file.kind in (None, family.kind)
    ]
    unused = ["method", "raw", "trace"]
    if len(kinds := {runner.kind for runner in runners}) == 1:
        unused += _foreign(kinds.pop())
    if not any("param" in runner.options for runner in runners):
        unused += ["param", "log", "workers", "seed", "sieve"]
    return unused


def main(command: click.Command | None = None) -> NoReturn:
    # Start-up makes many objects and little garbage.
    gc.set_threshold(200_000)
    # A notebook names its own matplotlib backend to the commands that it starts. They may not have
    # it, and they need none, as they draw only into files.
    os.environ.pop("MPLBACKEND", None)
    # On Windows, click expands *.toml only in what it reads from here itself.
    sys.argv[1:] = sys.argv[1:] or ["--help"]
    try:
        status = (command or app)(standalone_mode=False)
    except click.ClickException as error:
        with suppress(OSError):
            error.show()
        status = Status.INVALID.exit_code
    except click.Abort:
        status = Status.STOPPED.exit_code
    except SystemExit:  # how click leaves if nobody reads its help
        status = 0
    except OSError as error:
        terminal.complain(str(unwritable("the help", error)))
        status = Status.INVALID.exit_code
    terminal.flush()
    if any(thread.name == PREPARING_THREAD for thread in threading.enumerate()):
        os._exit(status)  # a compiler that Ctrl-C left behind would crash an orderly exit
    gc.freeze()  # spares the exit a last pass over everything that the solvers imported
    sys.exit(status)


if __name__ == "__main__":
    main()
