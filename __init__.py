"""Cubeworks: exact models of the snake cube and the rolling cube.

The names in `__all__` are the public interface; docs/python.md describes them. Solver libraries are
imported when they are first needed.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, cast

from cubeworks.models import overwriting, saving, script
from cubeworks.models.drawing import Drawing, Mark, Piece
from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import FAMILIES
from cubeworks.models.inputs import objects, results, values
from cubeworks.models.options import Medium, Options, as_params
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.rolling.graph.grow import grow_graph
from cubeworks.models.rolling.plane.window import Window
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.tour_model import TourModel
from cubeworks.models.run import methods as _methods
from cubeworks.models.run import solve as _runner
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake.cpsat.snake_model import SnakeModel
from cubeworks.models.snake.puzzle import SnakePuzzle

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure
    from ortools.sat.python.cp_model import CpSolver, CpSolverSolutionCallback

    from cubeworks.models.rolling.graph.weights import Graph

    class _Loaded(SnakePuzzle, RollingPuzzle):
        """Only its file says which kind a puzzle is, so a type checker must allow either."""


__all__ = [
    "Drawing",
    "InputError",
    "Mark",
    "Piece",
    "Result",
    "RollingPuzzle",
    "SnakeModel",
    "SnakePuzzle",
    "Status",
    "Stopped",
    "TourModel",
    "Verdict",
    "Watch",
    "Window",
    "broken_rule",
    "build_graph",
    "build_model",
    "build_tour",
    "census",
    "check",
    "compare",
    "costs",
    "design",
    "export",
    "grow_graph",
    "load",
    "load_all",
    "main",
    "plot",
    "read_results",
    "solve",
    "strengthen",
    "summarise",
]

Watch = Callable[["CpSolver"], "CpSolverSolutionCallback"]
"""What a model file's `call_solver` hands its solver to."""
_Path = str | os.PathLike[str]
_Source = Puzzle | _Path | Mapping[str, object] | Iterable[Any]


def __dir__() -> list[str]:
    return __all__


def load(source: _Source) -> _Loaded:
    """A puzzle from a path, a bundled puzzle's name, a mapping of a file's fields, a row of a
    DataFrame, or a bare chain. Wherever a puzzle is wanted, any of these will do."""
    return cast("_Loaded", objects.load(source, warnings.warn))


def load_all(source: _Source) -> list[_Loaded]:
    """The puzzles of a file, a folder, a DataFrame, what `load` takes, or a list of these."""
    return [load(entry.puzzle()) for entry in objects.entries(source, warnings.warn)]


def solve(
    puzzle: _Source | SnakeModel | TourModel | Graph,
    method: _Path | Callable[[Any], Any] = "auto",
    *,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    count: bool = False,
    all: bool = False,
    limit: int | None = None,
    twists: bool = False,
    folded: str | None = None,
    params: Mapping[str, object] | None = None,
    log: bool = False,
    export: _Path | None = None,
    explain: bool = False,
    sieve: bool = False,
    relaxed: bool = False,
) -> Result:
    """Solve a puzzle and check the answer. Ctrl-C gives a stopped result with what had been found.

    Args:
        puzzle: anything that `load` takes, or a model or graph that you have built.
        method: a method's name, the path of a model file, or a function that builds a model.
        time_limit: seconds of solving, after which the status is `stopped`.
        seed: the same puzzle and seed give the same answer.
        workers: solver threads. By default, as many as help without making the answer vary.
        count: count the foldings, or the best routes.
        all: list them too.
        limit: with `all`, stop after this many.
        twists: for a snake, plan an order of twists that never jams.
        folded: for a snake, the moves already made, such as "RFU".
        params: CP-SAT parameters by name, which override the model's own.
        log: print CP-SAT's log on standard error.
        export: write the model, as it is solved, to this file.
        explain: if a snake can't be folded, find the joints that are to blame.
        sieve: let a snake's model choose among the puzzle's own foldings.
        relaxed: report and count a model's solutions even if they break the puzzle's rules.
    """
    build, own = method if callable(method) else None, None
    options = Options(
        method="auto" if callable(method) else os.fspath(method),
        time_limit=time_limit,
        seed=seed,
        workers=workers,
        count=count,
        all=all,
        limit=limit,
        twists=twists,
        folded=folded,
        params=as_params(params),
        log=log,
        export=None if export is None else saving.named(export),
        explain=explain,
        sieve=sieve,
        relaxed=relaxed,
    )
    if objects.is_source(puzzle):
        loaded = objects.load(puzzle, warnings.warn)
        own = build and _methods.builder_as_file(getattr(build, "__name__", "model"), build, loaded)
    else:
        loaded = _methods.puzzle_of(puzzle)
        name = _methods.standard_model(loaded).name
        own = _methods.builder_as_file(name, lambda _: puzzle, loaded, finished=True)
        _methods.chosen_method(options.method)
        if build or options.method not in ("auto", own.name):
            raise InputError(f"this model is solved by {own.name}, not by {method}")
        if explain:
            raise InputError("explain builds the model again and again, so it needs a builder")
    overwriting.check_named(options.export, overwriting.MODEL)
    with Monitor().catching_ctrl_c() as monitor:
        return _runner.solve(loaded, options, monitor, own)


def compare(
    puzzles: _Source,
    methods: str | Sequence[_Path] | None = None,
    *,
    variants: Mapping[str, Callable[[Any], Any]] | None = None,
    repeats: int = 3,
    count: bool = False,
    time_limit: float | None = 60,
    seed: int = 0,
    seeds: int = 1,
    workers: int | None = None,
    params: Mapping[str, object] | None = None,
) -> pd.DataFrame:
    """Run methods side by side, and give a row for each puzzle, seed and method.

    Args:
        puzzles: anything that `load_all` takes.
        methods: names, and paths of model files. By default, all of ours that fit.
        variants: more methods, each a label and a function that builds a model of a puzzle.
        repeats: the runs behind each median time.
        seeds: how many seeds to run, from `seed` on.
        count, time_limit, seed, workers, params: as for `solve`, for each run.
    """
    from cubeworks.models.run.compare.comparison import Comparison
    from cubeworks.models.run.compare.contest import Contest
    from cubeworks.models.run.compare.measure import Bench
    from cubeworks.models.run.compare.runs import kept_runs
    from cubeworks.reports.compare.table import comparison_table

    asked = as_params(params)
    options = Options(time_limit=time_limit, seed=seed, workers=workers, count=count, params=asked)
    names = methods.split(",") if isinstance(methods, str) else methods
    paths = None if names is None else [os.fspath(name) for name in names]
    contest = Contest(
        options=options, methods=paths, variants=variants or {}, repeats=repeats, seeds=seeds
    )
    loaded = load_all(puzzles)
    with Monitor().catching_ctrl_c() as monitor, Bench(monitor) as bench, kept_runs() as journal:
        contest.outline_files(bench)
        return comparison_table(Comparison(contest, bench, journal, monitor).run(loaded))


def summarise(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind and method, from what `compare` gave or wrote, or any part of that."""
    from cubeworks.reports.compare.summary import summary_table

    return summary_table(table)


def plot(
    runs: pd.DataFrame, chart: Literal["cactus", "profile", "size", "cost"] = "cactus"
) -> Figure:
    """A chart of what `compare` gave or wrote, with a panel for each kind of puzzle. The chart
    of `cost` against time has a panel for each puzzle and seed."""
    from cubeworks.reports.compare.charts import chart_of

    return chart_of(runs, chart)


def check(
    puzzle: _Source, answer: object, *, method: _Path = "auto", time_limit: float | None = None
) -> Verdict:
    """Check a route or a folding: its text, its cells, a file, a `Result` or a result's frame.

    `method` may be a model file whose own `check_answer` is to judge it. If the time runs out or
    Ctrl-C comes before there is a verdict, it raises `TimeoutError` or `KeyboardInterrupt`.
    """
    options = Options(method=os.fspath(method), time_limit=time_limit)
    loaded = objects.load(puzzle, warnings.warn)
    with Monitor().catching_ctrl_c() as monitor:
        try:
            return _runner.judge(loaded, objects.answer(answer), options, monitor)
        except Stopped as stop:
            ending = KeyboardInterrupt if monitor.interrupt.is_set() else TimeoutError
            raise ending(str(stop)) from None


def broken_rule(puzzle: _Source, answer: Sequence[Any]) -> str | None:
    """Our own checker: the first rule that a folding's cells or a route's rolls break, in words."""
    loaded = load(puzzle)
    return FAMILIES[loaded.kind].broken_rule(loaded, answer)


def costs(puzzle: _Source, *, margin: int = 7) -> pd.DataFrame:
    """The least cost of standing on each cell: of a board, or within `margin` of the stops."""
    from cubeworks.models.rolling.costs import cost_rows
    from cubeworks.reports.frames import frame

    if not isinstance(rolling := objects.load(puzzle, warnings.warn), RollingPuzzle):
        raise InputError(f"only a rolling cube has costs, and {rolling.name} is a snake")
    _methods.require_no_data(rolling)
    return frame(("x", "y", "cost"), cost_rows(rolling, values.natural(margin), warnings.warn))


def census(box: object, *, loop: bool = False, jobs: int = 1) -> pd.DataFrame:
    """Every chain that folds into a box, such as "3x3x3", worked out in `jobs` processes."""
    from cubeworks.models.run.batch.every_chain import whole_census
    from cubeworks.reports.frames import frame
    from cubeworks.reports.snake.catalogue import COLUMNS, census_rows

    shape = objects.box(box)
    return frame(COLUMNS, census_rows(shape, loop, whole_census(shape, loop, jobs)))


def design(
    box: object,
    *,
    foldings: int | None = None,
    straights: int | None = None,
    loop: bool = False,
    chains: int = 1,
    hardest: bool = False,
    time_limit: float | None = 60,
    seed: int = 0,
) -> list[SnakePuzzle]:
    """New chains for a box, or for a puzzle's shape. It warns if it made fewer than `chains`.

    `foldings` and `straights` ask for exactly so many foldings, which may be 0, and straight
    joints. `hardest` looks for ever harder chains until the time limit.
    """
    from cubeworks.models.snake.design.chains import Order, designed_puzzles

    shape, closed = objects.target(box)
    wanted = {"foldings": foldings, "straights": straights}
    order = Order(shape=shape, loop=loop or closed, chains=chains, hardest=hardest, **wanted)
    with Monitor().catching_ctrl_c() as monitor:
        search = Search(Options(time_limit=time_limit, seed=seed), monitor)
        return designed_puzzles(order, search, warnings.warn)


def read_results(path: _Path) -> list[Result]:
    """The results in a file of `--json` output, each with its puzzle."""
    return results.read_results(os.fspath(path))


def build_model(
    puzzle: _Source,
    *,
    symmetry_breaking: bool = False,
    strengthenings: Collection[str] | None = None,
) -> SnakeModel:
    """A snake's unsolved CP-SAT model, with the options of `strengthen`."""
    from cubeworks.models.snake.cpsat import strengthenings as ours

    snake = load(puzzle)
    _methods.script_for("cpsat", snake)  # refuses a puzzle that the script can't take
    return ours.build_model(snake, strengthenings, symmetry_breaking)


def strengthen(
    model: Any, *, symmetry_breaking: bool = False, strengthenings: Collection[str] | None = None
) -> SnakeModel:
    """Add redundant constraints to any snake's model that has its `puzzle`, in place.

    `strengthenings` names some of "degrees", "straights" and "strategy"; the default is all. The
    first two restate the puzzle's rules, so those hold even if the model leaves one out.
    `symmetry_breaking` assumes that every rule is symmetric, and is seldom needed, as `solve` finds
    a model's symmetries by itself.
    """
    from cubeworks.models.snake.cpsat import strengthenings as ours

    return ours.strengthen(model, strengthenings, symmetry_breaking)


def build_graph(puzzle: _Source, *, margin: int | None = None, shortcuts: bool = True) -> Graph:
    """A rolling cube's state graph. An endless board is folded `margin` cells past the stops, and
    without `shortcuts` it is simply cut off. In a model file, it follows the puzzle's window."""
    from cubeworks.models.rolling.graph.build import build_for_program

    rolling, margin = load(puzzle), None if margin is None else values.positive(margin)
    _methods.script_for("tour" if "tour" in rolling.features else "graph", rolling)
    return build_for_program(rolling, _methods.script_for("graph"), margin, shortcuts)


def build_tour(puzzle: _Source) -> TourModel:
    """A tour's unsolved CP-SAT model."""
    model: TourModel = _methods.script_for("tour", tour := load(puzzle)).build(tour)
    return model


def main() -> None:
    """At the foot of a model file, makes it a script with the usual options. It does nothing while
    the file is being imported, or loaded as a method."""
    if script.is_being_imported():
        return
    from cubeworks.reports.console.terminal import printing_to_stderr

    with printing_to_stderr(flush_first=False):  # what the script has printed may still be waiting
        from cubeworks.cli import run_script
    run_script()


def export(what: SnakeModel | TourModel | Graph | Result, path: _Path) -> None:
    """Write a model as a CP-SAT text proto, a state graph as GraphML, or a result as the .csv,
    .html, .png or .svg file that the path names."""
    from cubeworks.reports.outputs import MEDIA, write_result

    file = saving.named(path)
    if isinstance(what, Result):
        write_result(_illustrated(what, MEDIA.get(file.suffix.lower())), file)
        return
    overwriting.check_named(file, overwriting.MODEL)
    if _methods.puzzle_of(what) and hasattr(what, "cp"):
        saving.write_model(file, str(what.cp.proto), saving.PROTO)
    else:
        from cubeworks.models.rolling.graph.nodes import graphml

        saving.write_model(file, graphml(cast("Graph", what)), saving.GRAPHML)


def _illustrated(result: Result, medium: Medium | None) -> Result:
    return _runner.illustrated(result, Search(Options(shown=medium)))


def _picture(what: Result | Puzzle) -> bytes:
    """How a notebook shows a result, or a puzzle, which is drawn as a result with no answer."""
    from cubeworks.reports.plot import picture

    if isinstance(what, Result):
        return picture(_illustrated(what, "picture"), "png")
    return picture(Result.of(what, Status.STOPPED), "png")


def _frame(result: Result) -> pd.DataFrame:
    """The work of `Result.to_frame`."""
    from cubeworks.reports.frames import solution_frame

    return solution_frame(result)
