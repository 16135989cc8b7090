"""The command line. Each command is one call down, then printing and the exit status.

Solvers, pandas and matplotlib are imported by the commands that use them, so that help and
complaints about bad input come at once.
"""

import copy
import functools
import gc
import inspect
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass, fields, replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, get_args

import typer
from typer import Argument, Option

from cubeworks.models.errors import Breakdown, InputError, Stopped, Unsolvable, unwritable
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Method
from cubeworks.models.inputs import objects, values
from cubeworks.models.inputs.files import FORMATS, Entry, Inputs, only_entry
from cubeworks.models.inputs.rolling.typed import typed_fields
from cubeworks.models.inputs.snake.fields import read_box
from cubeworks.models.inputs.snake.notations import NOTATIONS
from cubeworks.models.model_file import describe
from cubeworks.models.options import Options, as_params
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import partial_path
from cubeworks.models.run.batch.puzzles import MANY, Job, solve_all, solve_one
from cubeworks.models.run.batch.tasks import Batch
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.run.methods import chosen_method
from cubeworks.models.run.model_files import script_method
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import new_search
from cubeworks.models.search import BACKGROUND_THREAD, INTERRUPTED
from cubeworks.reports import files, tables
from cubeworks.reports.captions import counted
from cubeworks.reports.console.printer import Printer
from cubeworks.reports.console.progress import watching
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.outputs import Outputs, Report, fill_in

if TYPE_CHECKING:
    from cubeworks.models.run.compare.contest import Contest
    from cubeworks.reports.compare.outputs import ComparisonFiles

Command = Callable[..., Status]

NO_OPTION = "\u2060"
"""Keeps a word from passing for an option. Unlike a space, it doesn't shift a drawing."""


def _app(help: str | None = None) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    return typer.Typer(
        help=help,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings=settings,
    )


app = _app(
    "Solve snake cubes and rolling cubes exactly. Try: cubeworks solve classic dice\n\n"
    "Exit status: 0 solved, 1 unsolvable, 2 bad input, 3 stopped, 4 our own failure."
)
terminal = Terminal()

Puzzles = Annotated[
    list[str] | None,
    Argument(metavar="PUZZLE...", help="Files, folders, bundled names, or - for standard input."),
]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="Not counting compiling.")]
Seed = Annotated[int, Option(help="The same seed gives the same answer.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object to a line.")]
Loop = Annotated[bool, Option("--loop", help="The last cubelet is joined to the first.")]
Count = Annotated[bool, Option("--count", help="Count the foldings, or the best routes.")]
Threads = Annotated[int | None, Option("--workers", help="Solver threads.")]
Params = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="Any CP-SAT parameter. It may be repeated.")
]
Jobs = Annotated[int, Option(help="Work in this many processes.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Resume = Annotated[bool, Option("--resume", help="Do only what FILE.partial lacks.")]
Excel = Annotated[bool, Option("--excel", help="Write CSV for a double click in Excel.")]


def _file(help: str) -> Any:
    def output(name: str) -> Path:
        try:
            return files.named(name)
        except InputError as error:
            raise typer.BadParameter(str(error)) from None

    return Option(metavar="FILE", help=help, parser=output)


@dataclass(frozen=True)
class Shared:
    """The options of `solve`, `snake`, `roll` and the model scripts."""

    method: Annotated[
        str, Option(help="auto, one that `cubeworks list` shows, or a model file.")
    ] = "auto"
    time_limit: TimeLimit = None
    seed: Seed = 0
    all: Annotated[bool, Option("--all", help="Every folding, or every best route.")] = False
    limit: Annotated[int | None, Option(help="With --all: stop after this many.")] = None
    count: Count = False
    raw: Annotated[bool, Option("--raw", help="backtrack: foldings with symmetric twins.")] = False
    trace: Annotated[bool, Option("--trace", help="backtrack: print the search tree.")] = False
    twists: Annotated[bool, Option("--twists", help="Snakes: an order that never jams.")] = False
    folded: Annotated[str | None, Option(metavar="MOVES", help="Snakes: made so far.")] = None
    workers: Threads = None
    param: Params = None
    log: Annotated[bool, Option("--log", help="Show CP-SAT's log on standard error.")] = False
    export: Annotated[Path | None, _file("Write the model, as a text proto or GraphML.")] = None
    explain: Annotated[bool, Option("--explain", help="Say why a chain can't be folded.")] = False
    json: Json = False
    csv: Annotated[Path | None, _file("Write the solutions as CSV.")] = None
    summary: Annotated[Path | None, _file("Write a CSV row for each puzzle.")] = None
    excel: Excel = False
    html: Annotated[Path | None, _file("Write the interactive page.")] = None
    plot: Annotated[Path | None, _file("Write a picture, as .png or .svg.")] = None

    def split(self) -> tuple[Options, Outputs]:
        def part(record: Any) -> Any:
            return record(
                **{f.name: vars(self)[f.name] for f in fields(record) if f.name in vars(self)}
            )

        options = replace(part(Options), params=as_params(self.param), export=bool(self.export))
        return options, part(Outputs)


def command(
    to: typer.Typer, name: str, hidden: Collection[str] = ()
) -> Callable[[Command], Command]:
    """Declares a command. A parameter called `shared` stands for all the options of `Shared`.

    Its help leaves out the `hidden` ones, which mean nothing to it.
    """

    def listed(parameter: inspect.Parameter) -> inspect.Parameter:
        if parameter.name in hidden:
            kind, option = get_args(parameter.annotation)
            option = copy.copy(option)
            option.hidden = True
            parameter = parameter.replace(annotation=Annotated[kind, option])
        return parameter.replace(kind=parameter.KEYWORD_ONLY)

    def declare(function: Command) -> Command:
        own = dict(inspect.signature(function).parameters)
        shared = inspect.signature(Shared).parameters if own.pop("shared", None) else {}

        @functools.wraps(function)
        def run(**given: Any) -> NoReturn:
            as_json = given.get("json") or given.get("as_json")
            if shared:
                given["shared"] = Shared(**{option: given.pop(option) for option in shared})
            raise typer.Exit(_guarded(lambda: function(**given), bool(as_json)).exit_code)

        every = list(map(listed, (*own.values(), *shared.values())))
        run.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
        to.command(name)(run)
        return function

    return declare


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


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        terminal.say(f"cubeworks {version('cubeworks')}")
        raise typer.Exit(terminal.settle(Status.SOLVED).exit_code)


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def _inputs(names: list[str] | None, format: str = "auto") -> Inputs:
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
        monitor.export = functools.partial(files.write, outputs.export) if outputs.export else None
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


def _foreign(kind: str) -> list[str]:
    """The options of the other families."""
    return [name for other in FAMILIES.values() if other.kind != kind for name in other.options]


@command(app, "solve")
def solve(
    shared: Shared,
    puzzles: Puzzles = None,
    format: Annotated[str, Option(help=f"Of the input: {', '.join(FORMATS)}.")] = "auto",
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    resume: Resume = False,
) -> Status:
    """Solve puzzle files, folders of them, or bundled puzzles."""
    options, outputs = shared.split()
    format = values.choice(format, FORMATS)
    batch = Batch(Workers(jobs, scheduler), outputs.journalled, resume)
    outputs = replace(outputs, timus=format == "timus")
    return _solve(_inputs(puzzles, format), options, outputs, batch)


@command(app, "snake")
def snake(
    shared: Shared,
    chain: Annotated[list[str] | None, Argument(help="Leave it out to be shown how.")] = None,
    box: Annotated[str | None, Option(help="Such as 4x4x4. Default: the cube that fits.")] = None,
    loop: Loop = False,
    notation: Annotated[str | None, Option(help=", ".join(NOTATIONS))] = None,
) -> Status:
    """Solve a typed chain, such as 3,3,3,3,2,2,2,3,3,2,2,3,2,3,2,2,3."""
    options, outputs = shared.split()
    given: dict[str, object] = {"box": box, "loop": loop, "notation": notation}
    if chain and chain != ["-"]:
        entry = Entry("snake", "", {**given, "chain": " ".join(chain).replace(NO_OPTION, "")})
    elif not chain and sys.stdin and sys.stdin.isatty():
        from cubeworks.reports.console.prompt import ask_for_snake

        entry = ask_for_snake(given, terminal)
    else:
        from cubeworks.models.inputs.source import Source

        entry = Entry("snake", "", {**given, "chain": Source.standard_input().read()})
    return _solve([entry], options, outputs)


@command(app, "roll", hidden=_foreign("rolling"))
def roll(
    shared: Shared,
    die: Annotated[
        str, Option(help="The front, back, bottom, top, left and right faces, or top=1,front=2.")
    ],
    start: Annotated[str | None, Option(help="A cell, such as 2,2 or c3. Default: S.")] = None,
    goal: Annotated[str | None, Option(help="A cell, such as -31,4. Default: G.")] = None,
    board: Annotated[str | None, Option(help="Such as 8x8. Default: the plane.")] = None,
    map: Annotated[str | None, Option(help="A file, or the rows as in S.#/..G.")] = None,
    rule: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Such as never_top=6. Repeat it.")
    ] = None,
) -> Status:
    """Solve a typed rolling cube."""
    options, outputs = shared.split()
    given = {"die": die, "start": start, "goal": goal, "board": board}
    entry = Entry("roll", "", typed_fields(given, map, rule or []))
    return _solve([entry], options, outputs)


@command(app, "check")
def check(
    puzzle: Annotated[str, Argument(help="A file, or a bundled name.")],
    answer: Annotated[list[str], Argument(help="A route, a folding's directions, or a file.")],
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> Status:
    """Check an answer. Exit status 1 means that it is illegal."""
    from cubeworks.models.inputs.answers import answer_text
    from cubeworks.models.run.solve import judge
    from cubeworks.reports.console.text import verdict_text

    loaded, text = only_entry(puzzle, terminal.complain).puzzle(), answer_text(" ".join(answer))
    with watching() as monitor:
        verdict = judge(loaded, text, Options(time_limit=time_limit), monitor)
    known = {key: value for key, value in vars(verdict).items() if value is not None}
    terminal.say(json.dumps({"name": loaded.name, **known}) if as_json else verdict_text(verdict))
    return Status.SOLVED if verdict.legal else Status.UNSOLVABLE


def _listed(methods: str) -> list[str]:
    """Parted by commas or spaces, though the path of a model file may have spaces of its own."""
    parts = [part.strip() for part in methods.split(",")]
    return [name for part in parts for name in ([part] if os.path.isfile(part) else part.split())]  # noqa: PTH113


@command(app, "compare")
def compare(
    puzzles: Puzzles = None,
    methods: Annotated[str | None, Option(metavar="A,B", help="Default: all that fit.")] = None,
    repeats: Annotated[int, Option(help="Runs behind each median.")] = 3,
    count: Count = False,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="For each run. Default: 60; 5 with --scaling.")
    ] = None,
    seed: Seed = 0,
    workers: Threads = None,
    csv: Annotated[Path | None, _file("Write a CSV row for each puzzle and method.")] = None,
    summary: Annotated[Path | None, _file("Write a CSV row for each method.")] = None,
    excel: Excel = False,
    html: Annotated[Path | None, _file("Write the tables with charts.")] = None,
    resume: Annotated[bool, Option("--resume", help="Do only the runs not made yet.")] = False,
    scaling: Annotated[bool, Option("--scaling", help="Use puzzles of growing size.")] = False,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write a Markdown page and its charts here.")
    ] = None,
) -> Status:
    """Run every fitting method, and say which is best on these puzzles."""
    from cubeworks.models.run.compare.contest import Contest
    from cubeworks.reports.compare.outputs import ComparisonFiles

    if time_limit is None:
        time_limit = 5.0 if scaling else 60.0
    contest = Contest(
        options=Options(time_limit=time_limit, seed=seed, count=count, workers=workers),
        methods=None if methods is None else _listed(methods),
        repeats=repeats,
    )
    if scaling and (puzzles or summary or resume):
        raise InputError("--scaling makes its own puzzles: name none, and no --summary or --resume")
    written = ComparisonFiles(csv, summary, html, out, excel)
    return _scale(contest, written) if scaling else _compare(puzzles, contest, written, resume)


def _compare(
    names: list[str] | None, contest: "Contest", written: "ComparisonFiles", resume: bool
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


@command(app, "list")
def list_() -> Status:
    """List the bundled puzzles and the methods."""
    from cubeworks.reports.console.listing import listing

    terminal.say(listing())
    return Status.SOLVED


@command(app, "census")
def census(
    box: Annotated[str, Argument(help="Such as 3x3x3.")],
    loop: Loop = False,
    csv: Annotated[Path | None, _file("Write a row for each chain.")] = None,
    excel: Excel = False,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    resume: Resume = False,
) -> Status:
    """List every chain that folds into a box."""
    from cubeworks.models.run.batch.every_chain import take_census
    from cubeworks.reports.snake.catalogue import census_report

    shape, outputs = read_box(box), Outputs(csv=csv)
    batch = Batch(Workers(jobs, scheduler), outputs.journalled, resume)
    tables.check_excel(excel, csv)
    files.check_outputs([csv, batch.output and partial_path(batch.output)])
    with watching() as monitor, take_census(shape, loop, batch, monitor) as found:
        terminal.say(census_report(shape, loop, found, csv, excel))
    return Status.SOLVED


@command(app, "design")
def design(
    box: Annotated[str, Argument(help="Such as 4x4x4, or a puzzle file with a shape.")],
    foldings: Annotated[int | None, Option(help="Exactly this many; 1 is unique.")] = None,
    straights: Annotated[int | None, Option(help="Exactly this many straight joints.")] = None,
    loop: Loop = False,
    chains: Annotated[int, Option(help="How many to make.")] = 1,
    hardest: Annotated[bool, Option("--hardest", help="Climb until the time limit.")] = False,
    time_limit: TimeLimit = 60,
    seed: Seed = 0,
    out: Annotated[Path, Option(metavar="FOLDER", help="For the puzzle files.")] = Path("designs"),
) -> Status:
    """Make new chains to order."""
    shape, closed = objects.target(box)
    options = Options(time_limit=time_limit, seed=seed)
    from cubeworks.models.snake.design.chains import Order
    from cubeworks.models.snake.design.chains import design as make
    from cubeworks.reports.snake.designs import write_designs

    order = Order(
        shape=shape,
        loop=loop or closed,
        foldings=foldings,
        straights=straights,
        chains=chains,
        hardest=hardest,
    )
    files.make_folder(out)
    with watching() as monitor:
        designs, shortfall = make(order, new_search(options, monitor))
    for words in write_designs(designs, order, options, out):
        terminal.say(words)
    if shortfall:
        raise Stopped(f"made {len(designs):,} of {counted(chains, 'chain')}: {shortfall}")
    return Status.SOLVED


def run_model(names: dict[str, Any]) -> NoReturn:
    """The command line of the model file that is running as a script, and defines these names."""
    try:
        method = script_method(names)
    except InputError as error:
        terminal.complain(str(error))
        sys.exit(Status.INVALID.exit_code)
    script, obeyed = _app(), method.options.split()
    unused = [name for name in ("param", "log", "export") if name not in obeyed]
    unused += [] if "param" in obeyed else ["workers", "seed"]

    @command(script, method.name, ["method", "raw", "trace", *unused, *_foreign(method.kind)])
    def solve_with_model(shared: Shared, puzzles: Puzzles = None) -> Status:
        """Solve puzzles with the model in this file."""
        options, outputs = shared.split()
        if options.method not in ("auto", method.name):
            raise InputError(
                f"this script runs {method.name}; for {options.method}, use `cubeworks solve`"
            )
        return _solve(_inputs(puzzles), options, outputs, method=method)

    _run(script)


def run_script(name: str, entry: Callable[..., Any]) -> NoReturn:
    """How copies of the first release's scripts start."""
    names = sys._getframe(1).f_globals
    names.update(__method__=name, __entry__=entry)
    run_model(names)


def main() -> NoReturn:
    _run(app)


def _is_no_option(word: str) -> bool:
    """A chain may start with a dash, and so may a route through negative cells."""
    letters = set(re.findall("[a-z]", word))
    return (
        word.startswith("-")
        and len(word) > 5
        and len(letters) < 3
        and not re.fullmatch(r"-\d+\.?\d*", word)
    )


def _run(application: typer.Typer) -> NoReturn:
    # Start-up makes many objects and little garbage.
    gc.set_threshold(200_000)
    words = [NO_OPTION * _is_no_option(word) + word for word in sys.argv[1:]]
    sys.argv[1:] = words or ["--help"]  # on Windows, typer expands *.toml only from here
    try:
        application()
    except SystemExit as leaving:
        # typer exits with 1 if nobody reads its help.
        unread = isinstance(leaving.__context__, BrokenPipeError)
        status = leaving.code if isinstance(leaving.code, int) and not unread else 0
    except OSError as error:  # from typer's own help or complaint
        terminal.complain(str(unwritable("the help", error)))
        status = Status.INVALID.exit_code
    terminal.flush()
    if any(thread.name == BACKGROUND_THREAD for thread in threading.enumerate()):
        os._exit(status)  # a compiler that Ctrl-C left behind would crash an orderly exit
    gc.freeze()  # spares the exit a last pass over everything that the solvers imported
    sys.exit(status)


if __name__ == "__main__":
    main()
