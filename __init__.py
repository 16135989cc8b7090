"""Cubeworks: exact models of the snake cube and the rolling cube.

The names in `__all__` are the public interface; docs/python.md describes them. Solver libraries are
imported when they are first needed.
"""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import FAMILIES, Puzzle
from cubeworks.models.inputs import objects, values
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options, as_params
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.run import model_files as _variants
from cubeworks.models.run.methods import METHODS, chosen_method, refuse
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve as _solve
from cubeworks.models.snake.puzzle import SnakePuzzle

if TYPE_CHECKING:
    import pandas as pd

    from cubeworks.models.rolling.graph.solve import Graph
    from cubeworks.models.snake.cpsat.strengthenings import Strengthened as SnakeModel

__all__ = [
    "InputError",
    "Result",
    "RollingPuzzle",
    "SnakePuzzle",
    "Status",
    "build_graph",
    "build_model",
    "build_tour",
    "census",
    "check",
    "compare",
    "costs",
    "design",
    "export",
    "load",
    "load_all",
    "main",
    "read_results",
    "solve",
    "strengthen",
    "summarise",
]

_Named = str | os.PathLike[str] | Mapping[str, object] | Iterable[Any]


def load(source: Puzzle | _Named) -> Puzzle:
    """A puzzle from a path, a bundled puzzle's name, a mapping of a file's fields, a row of a
    DataFrame, or a bare chain."""
    return objects.load(source, warnings.warn)


def load_all(source: Puzzle | _Named) -> list[Puzzle]:
    """The puzzles of a file, a folder, a DataFrame, what `load` takes, or a list of these."""
    return [entry.puzzle() for entry in objects.entries(source, warnings.warn)]


def solve(
    puzzle: Puzzle | _Named | SnakeModel | Graph,
    method: str | os.PathLike[str] = "auto",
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
    export: str | os.PathLike[str] | None = None,
    explain: bool = False,
) -> Result:
    """Solve a puzzle, or a model or graph that you have changed, and check the answer.

    Ctrl-C gives a stopped result with what had been found.
    """
    options = Options(
        method=os.fspath(method),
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
        export=export is not None,
        explain=explain,
    )
    if objects.is_source(puzzle):
        loaded, own = objects.load(puzzle, warnings.warn), None
    else:
        loaded, own = _variants.puzzle_of(puzzle), _variants.model_method(puzzle)
        chosen_method(options.method)
        if options.method not in ("auto", own.name):
            raise InputError(f"this model is solved by {own.name}, not by {options.method}")
        if explain:
            raise InputError("explain builds the model again and again, so it needs a model file")
    with Monitor().catching_ctrl_c() as monitor:
        if export is not None:
            from cubeworks.reports.files import check_outputs, write

            check_outputs([Path(export)])
            monitor.export = partial(write, Path(export))
        return _solve(loaded, options, monitor, own)


def compare(
    puzzles: Iterable[Puzzle | _Named] | Puzzle | _Named,
    methods: Sequence[str] | None = None,
    *,
    variants: Mapping[str, Callable[[Any], Any]] | None = None,
    repeats: int = 3,
    count: bool = False,
    time_limit: float | None = 60,
    seed: int = 0,
    workers: int | None = None,
) -> pd.DataFrame:
    """A row for each puzzle and method. `variants` are labelled functions that build a model."""
    from cubeworks.models.run.compare.contest import Contest, compare_all
    from cubeworks.models.run.compare.ledger import Ledger
    from cubeworks.reports.compare.table import comparison_table

    options = Options(time_limit=time_limit, seed=seed, workers=workers, count=count)
    names = (
        methods.split(",")
        if isinstance(methods, str)
        else methods and list(map(os.fspath, methods))
    )
    contest = Contest(options=options, methods=names, variants=variants or {}, repeats=repeats)
    loaded = load_all(puzzles)
    with Monitor().catching_ctrl_c() as monitor, Ledger() as ledger:
        return comparison_table(compare_all(loaded, contest, monitor, ledger), contest)


def summarise(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each family and method, from what `compare` gave or wrote, or any part of that."""
    from cubeworks.reports.compare.summary import summary_table

    return summary_table(table)


def check(puzzle: Puzzle | _Named, answer: object, *, time_limit: float | None = None) -> Verdict:
    """Checks a route or a folding: its text, its cells, a file, a `Result` or a result's frame."""
    from cubeworks.models.run.solve import judge

    with Monitor().catching_ctrl_c() as monitor:
        loaded, text = load(puzzle), objects.answer(answer)
        try:
            return judge(loaded, text, Options(time_limit=time_limit), monitor)
        except Stopped as stop:
            ending = KeyboardInterrupt if monitor.interrupt.is_set() else TimeoutError
            raise ending(str(stop)) from None


def costs(puzzle: Puzzle | _Named, *, margin: int = 7) -> pd.DataFrame:
    """The least cost of standing on each cell: of a board, or within `margin` of the stops."""
    from cubeworks.models.rolling.costs import cost_rows
    from cubeworks.reports.frames import frame

    if not isinstance(rolling := load(puzzle), RollingPuzzle):
        raise InputError(f"only a rolling cube has costs, and {rolling.name} is a snake")
    return frame(("x", "y", "cost"), cost_rows(rolling, values.natural(margin), warnings.warn))


def census(box: object, *, loop: bool = False, jobs: int = 1) -> pd.DataFrame:
    """Every chain that folds into a box, as the rows of `census --csv`."""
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
    """New chains for a box, or for a puzzle's shape. It warns if it made fewer than `chains`."""
    from cubeworks.models.run.solve import new_search
    from cubeworks.models.snake.design.chains import Order, designed_puzzles

    shape, closed = objects.target(box)
    wishes = {"foldings": foldings, "straights": straights}
    order = Order(shape=shape, loop=loop or closed, chains=chains, hardest=hardest, **wishes)
    with Monitor().catching_ctrl_c() as monitor:
        search = new_search(Options(time_limit=time_limit, seed=seed), monitor)
        return designed_puzzles(order, search, warnings.warn)


def read_results(path: str | os.PathLike[str]) -> list[Result]:
    """The results in a file of `--json` output, each with its puzzle."""
    from cubeworks.models.inputs import results

    return results.read_results(os.fspath(path))


def build_model(
    puzzle: Puzzle | _Named,
    *,
    symmetry_breaking: bool = False,
    strengthenings: Collection[str] | None = None,
) -> Any:
    """A snake's unsolved CP-SAT model. `strengthenings` names those to add: by default all, unless
    our model file has been edited. Given a tour, it is `build_tour`."""
    if "tour" in (puzzle := load(puzzle)).features:
        if symmetry_breaking or strengthenings:
            raise InputError("symmetry breaking and the strengthenings are for snakes")
        return build_tour(puzzle)
    snake = _for_model("cpsat", puzzle)
    if getattr(snake, "folded", ()):
        raise InputError("a folded part takes a model for each way of setting it down; use pins")
    model = _file("cpsat").build(snake)
    if _file("cpsat").stock or symmetry_breaking or strengthenings:
        default = None if _file("cpsat").stock else ()
        chosen = default if strengthenings is None else strengthenings
        return strengthen(model, symmetry_breaking=symmetry_breaking, strengthenings=chosen)
    return model


def strengthen(
    model: Any, *, symmetry_breaking: bool = False, strengthenings: Collection[str] | None = None
) -> Any:
    """A snake's model with the strengthenings named, or all. They assume the stock rules, and
    symmetry breaking also that every rule is symmetric."""
    from cubeworks.models.snake.cpsat import strengthenings as ours

    return ours.strengthen(model, strengthenings, symmetry_breaking)


def build_graph(
    puzzle: Puzzle | _Named, *, margin: int | None = None, shortcuts: bool = True
) -> Graph:
    """A rolling cube's state graph. An endless board is folded `margin` cells past the stops."""
    from cubeworks.models.rolling.plane.graph import window_graph

    puzzle = load(puzzle)
    rolling = _for_model("tour" if "tour" in puzzle.features else "graph", puzzle)
    assert isinstance(rolling, RollingPuzzle)
    margin = None if margin is None else values.positive(margin)
    graph: Graph = window_graph(rolling, _file("graph").build, margin, shortcuts)
    return graph


def build_tour(puzzle: Puzzle | _Named) -> Any:
    """A tour's unsolved CP-SAT model."""
    return _file("tour").build(_for_model("tour", puzzle))


def main() -> None:
    """At the foot of a model file, makes it a script with the usual options."""
    names = sys._getframe(1).f_globals
    if names["__name__"] == "__main__":
        from cubeworks.cli import run_model

        run_model(names)


def export(what: SnakeModel | Graph | Result, path: str | os.PathLike[str]) -> None:
    """Write a snake model as a CP-SAT text proto, a state graph as GraphML, or a result as the
    .csv, .html, .png or .svg file that the path names."""
    from cubeworks.reports.files import named, write
    from cubeworks.reports.outputs import write_result

    if isinstance(what, Result):
        write_result(what, named(path))
    else:
        write(named(path), FAMILIES[_variants.puzzle_of(what).kind].exported(what))


def _for_model(method: str, given: Puzzle | _Named) -> Puzzle:
    puzzle = load(given)
    if reason := METHODS[method].refusal(puzzle):
        raise refuse(METHODS[method], reason, puzzle, exhaustive=False)
    return puzzle


def _file(method: str) -> ModelFile:
    file = METHODS[method].file
    assert file is not None
    return file
