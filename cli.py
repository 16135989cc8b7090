"""The commands. Each joins a run to its reports, and ends in an exit status.

Their options are in `reports/console/options.py`. What only some of them need is imported by those,
so that help, complaints about bad input and small puzzles come at once.
"""

import gc
import json
import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial, wraps
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from cubeworks.models.errors import Breakdown, InputError, Stopped, Unsolvable, unwritable
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Method
from cubeworks.models.inputs import objects, values
from cubeworks.models.inputs.files import FORMATS, Entry, Inputs, only_entry
from cubeworks.models.model_file import describe
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.models.run.batch.puzzles import MANY, Job, solve_all, solve_one
from cubeworks.models.run.batch.tasks import Batch
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.run.methods import chosen_method
from cubeworks.models.run.model_files import script_method
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import judge, new_search
from cubeworks.models.search import BACKGROUND_THREAD, INTERRUPTED
from cubeworks.reports import files, tables
from cubeworks.reports.captions import counted
from cubeworks.reports.console import options as declared
from cubeworks.reports.console.printer import Printer
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.console.text import verdict_text
from cubeworks.reports.outputs import Outputs, Report, fill_in

if TYPE_CHECKING:
    from cubeworks.models.run.compare.contest import Contest
    from cubeworks.reports.compare.outputs import ComparisonFiles

terminal = Terminal()
_HELP = {"help_option_names": ["-h", "--help"]}


@click.group(context_settings=_HELP)
@click.version_option(package_name="cubeworks", message="cubeworks %(version)s")
def app() -> None:
    """Solve snake cubes and rolling cubes exactly. Try: cubeworks solve classic dice

    Exit status: 0 solved, 1 unsolvable, 2 bad input, 3 stopped, 4 our own failure.
    """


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
    batch = Batch(Workers(jobs, scheduler), outputs.journalled, resume)
    return _solve(
        _inputs(puzzles, format), options, replace(outputs, timus=format == "timus"), batch
    )


@app.command(params=declared.hiding(declared.SNAKE, _foreign("snake")))
@_exiting
def snake(chain: Sequence[str], **given: Any) -> Status:
    """Solve a typed chain, such as 3,3,3,3,2,2,2,3,3,2,2,3,2,3,2,2,3.

    Leave it out to be shown how to count a toy's runs.
    """
    from cubeworks.reports.snake.prompt import typed_snake

    options, outputs = declared.solving(given)
    fields = {key: given[key] for key in ("box", "loop", "notation")}
    text = " ".join(chain).replace(declared.NO_OPTION, "") if chain else None
    return _solve([typed_snake(text, fields, terminal)], options, outputs)


@app.command(params=declared.hiding(declared.ROLL, _foreign("rolling")))
@_exiting
def roll(map: str | None, rule: Sequence[str], **given: Any) -> Status:
    """Solve a typed rolling cube."""
    from cubeworks.models.inputs.rolling.typed import typed_fields

    options, outputs = declared.solving(given)
    fields = {key: given[key] for key in ("die", "start", "goal", "board")}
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
    method: Method | None = None,
) -> Status:
    """The work of `solve`, `snake`, `roll` and the model scripts."""
    method, first = method or chosen_method(options.method), list(islice(entries, 2))
    count = 1 if len(first) == 1 else sum(1 for _ in entries)
    batch = batch or Batch(output=outputs.journalled)
    inputs = entries.paths if isinstance(entries, Inputs) else []
    model = method and method.file and method.file.path
    outputs.check([*inputs, model] if model else inputs, count)
    if options.trace and batch.workers.parallel:
        raise InputError("--trace can't be combined with --jobs or --scheduler")
    options, outputs = replace(options, many=count > MANY), replace(outputs, brief=count > MANY)
    printer = Printer(outputs, terminal)
    with watching() as monitor:
        monitor.trace = printer.trace
        monitor.export = partial(files.write, outputs.export) if outputs.export else None
        if count > 1:
            job = Job(options, method, outputs.report, outputs.form)
            return _solve_all(entries, count, job, batch, printer, monitor)
        result = solve_one(first[0], options, method, batch, monitor)
    printer.show(report := outputs.report(result))
    outputs.write_tables(lambda: [report], printer.kinds)
    outputs.write_pictures(result)
    return result.status


def _solve_all(
    entries: Iterable[Entry], count: int, job: Job, batch: Batch, printer: Printer, monitor: Monitor
) -> Status:
    with batch.journal(job.name(entries), count) as journal:
        if journal.finished:
            fill_in(journal, entries)
        with closing(solve_all(entries, job, journal, batch.workers, monitor)) as reports:
            for stored in reports:
                printer.show(Report(*stored))
                if printer.unheard and not journal.complete:
                    return Status.worst([*printer.statuses, Status.STOPPED])
        if not journal.complete:
            terminal.complain(INTERRUPTED + journal.how_to_resume())
            return Status.worst([*printer.statuses, Status.STOPPED])
        printer.outputs.write_tables(lambda: (Report(*v) for v in journal), printer.kinds)
    return Status.worst(printer.statuses)


@app.command(params=declared.CHECK)
@_exiting
def check(puzzle: str, answer: Sequence[str], time_limit: float | None, **given: bool) -> Status:
    """Check a route, a folding's directions, or a file of either.

    Exit status 1 means that the answer is illegal.
    """
    from cubeworks.models.inputs.answers import answer_text

    loaded, text = only_entry(puzzle, terminal.complain).puzzle(), answer_text(" ".join(answer))
    with watching() as monitor:
        verdict = judge(loaded, text, Options(time_limit=time_limit), monitor)
    known = {key: value for key, value in vars(verdict).items() if value is not None}
    terminal.say(
        json.dumps({"name": loaded.name, **known}) if given["json"] else verdict_text(verdict)
    )
    return Status.SOLVED if verdict.legal else Status.UNSOLVABLE


@app.command(params=declared.COMPARE)
@_exiting
def compare(
    puzzles: Sequence[str], methods: str | None, scaling: bool, resume: bool, **given: Any
) -> Status:
    """Run every fitting method, and say which is best on these puzzles."""
    from cubeworks.models.run.compare.contest import Contest
    from cubeworks.reports.compare.outputs import ComparisonFiles

    if given["time_limit"] is None:
        given["time_limit"] = 5.0 if scaling else 60.0
    options = Options(**{key: given[key] for key in ("time_limit", "seed", "count", "workers")})
    named = None if methods is None else declared.listed(methods)
    contest = Contest(options=options, methods=named, repeats=given["repeats"])
    if scaling and (puzzles or given["summary"] or resume):
        raise InputError("--scaling makes its own puzzles: name none, and no --summary or --resume")
    written = ComparisonFiles(*(given[key] for key in ("csv", "summary", "html", "out", "excel")))
    return _scale(contest, written) if scaling else _compare(puzzles, contest, written, resume)


def _compare(
    names: Sequence[str], contest: "Contest", written: "ComparisonFiles", resume: bool
) -> Status:
    from cubeworks.models.run.compare.contest import compare_all, entered
    from cubeworks.models.run.compare.ledger import Ledger
    from cubeworks.reports.compare.outputs import show

    inputs = _inputs(names)
    written.check([*inputs.paths, *contest.paths])
    puzzles, faults = entered(inputs, contest)
    for fault in faults:
        terminal.complain(fault)
    if not puzzles:
        return Status.INVALID
    with Ledger(written.journalled, resume) as ledger:
        with watching() as monitor:
            groups = compare_all(puzzles, contest, monitor, ledger)
        show(groups, contest, ledger.reused, terminal)
        if monitor.interrupt.is_set():
            raise Stopped(INTERRUPTED + ledger.how_to_resume())
        written.write(groups, contest)
        ledger.finish()
    failed = any(row.failed for rows in groups for row in rows)
    return Status.ERROR if failed else Status.INVALID if faults else Status.SOLVED


def _scale(contest: "Contest", written: "ComparisonFiles") -> Status:
    from cubeworks.models.run.compare.scaling import study
    from cubeworks.reports.compare.scaling import ScalingFiles

    report = ScalingFiles(written.csv, written.html, written.folder, written.excel)
    with watching() as monitor:
        found = study(contest, monitor)
    terminal.say(report.write(found, contest))
    return Status.ERROR if found.failed else Status.SOLVED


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

    shape, batch = objects.box(box), Batch(Workers(**where), Outputs(csv=csv).journalled, resume)
    tables.check_excel(excel, csv)
    files.check_outputs([csv, batch.output and partial_path(batch.output)])
    with watching() as monitor, take_census(shape, loop, batch, monitor) as found:
        terminal.say(census_report(shape, loop, found, csv, excel))
    return Status.SOLVED


@app.command(params=declared.DESIGN)
@_exiting
def design(box: str, loop: bool, time_limit: float, seed: int, out: Path, **wishes: Any) -> Status:
    """Make new chains to order.

    BOX is such as 4x4x4, or a puzzle file with a shape.
    """
    (shape, closed), options = objects.target(box), Options(time_limit=time_limit, seed=seed)
    from cubeworks.models.snake.design import chains
    from cubeworks.reports.snake.designs import write_designs

    order = chains.Order(shape=shape, loop=loop or closed, **wishes)
    files.make_folder(out)
    with watching() as monitor:
        designs, shortfall = chains.design(order, new_search(options, monitor))
    for words in write_designs(designs, order, options, out):
        terminal.say(words)
    if shortfall:
        raise Stopped(f"made {len(designs):,} of {counted(order.chains, 'chain')}: {shortfall}")
    return Status.SOLVED


def run_model(names: dict[str, Any]) -> NoReturn:
    """The command line of the model file that is running as a script, and defines these names."""
    try:
        method = script_method(names)
    except InputError as error:
        terminal.complain(str(error))
        sys.exit(Status.INVALID.exit_code)
    unused = ["method", "raw", "trace", *_foreign(method.kind)]
    unused += [] if "param" in method.options else ["param", "log", "workers", "seed"]

    @click.command(params=declared.hiding(declared.SCRIPT, unused), context_settings=_HELP)
    @_exiting
    def script(puzzles: Sequence[str], **given: Any) -> Status:
        """Solve puzzle files, or bundled puzzles, with the model in this file."""
        options, outputs = declared.solving(given)
        if options.method not in ("auto", method.name):
            raise InputError(
                f"this script runs {method.name}; for {options.method}, use `cubeworks solve`"
            )
        return _solve(_inputs(puzzles), options, outputs, method=method)

    main(script)


def run_script(name: str, entry: Callable[..., Any]) -> NoReturn:
    """How copies of the first release's scripts start."""
    names = sys._getframe(1).f_globals
    names.update(__method__=name, __entry__=entry)
    run_model(names)


def main(command: click.Command | None = None) -> NoReturn:
    # Start-up makes many objects and little garbage.
    gc.set_threshold(200_000)
    # On Windows, click expands *.toml only in what it reads from here itself.
    sys.argv[1:] = list(map(declared.shielded, sys.argv[1:])) or ["--help"]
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
    if any(thread.name == BACKGROUND_THREAD for thread in threading.enumerate()):
        os._exit(status)  # a compiler that Ctrl-C left behind would crash an orderly exit
    gc.freeze()  # spares the exit a last pass over everything that the solvers imported
    sys.exit(status)


if __name__ == "__main__":
    main()
