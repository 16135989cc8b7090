"""Cubeworks: exact models of the snake cube and the rolling cube.

The names in `__all__` are the public interface; docs/python.md describes them. Solver libraries are
imported when they are first needed.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import Puzzle
from cubeworks.models.inputs import objects, values
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.rolling.plane.window import FIRST_MARGIN
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.run import model_files as _variants
from cubeworks.models.run.methods import METHODS, chosen_method, refuse
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve as _solve
from cubeworks.models.snake.puzzle import SnakePuzzle

if TYPE_CHECKING:
    import pandas as pd

    from cubeworks.models.rolling.model import Graph
    from cubeworks.models.snake.model import SnakeModel

__all__ = [
    "InputError",
    "Result",
    "Status",
    "build_graph",
    "build_model",
    "compare",
    "export",
    "load",
    "load_all",
    "solve",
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
    method: str = "auto",
    *,
    time_limit: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    count: bool = False,
    all: bool = False,
    limit: int | None = None,
    twists: bool = False,
    folded: str | None = None,
) -> Result:
    """Solve a puzzle, or a model or graph that you have changed, and check the answer.

    Ctrl-C gives a stopped result with what had been found.
    """
    options = Options(
        method=method,
        time_limit=time_limit,
        seed=seed,
        workers=workers,
        count=count,
        all=all,
        limit=limit,
        twists=twists,
        folded=folded,
    )
    if objects.is_source(puzzle):
        loaded, own = objects.load(puzzle, warnings.warn), None
    else:
        loaded, own = _variants.puzzle_of(puzzle), _variants.model_method(puzzle)
        chosen_method(options.method)
        if options.method not in ("auto", own.name):
            raise InputError(f"this model is solved by {own.name}, not by {options.method}")
    with Monitor().catching_ctrl_c() as monitor:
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
    from cubeworks.models.run.compare.contest import Contest, compare_one
    from cubeworks.reports.compare.table import comparison_table

    options = Options(time_limit=time_limit, seed=seed, workers=workers, count=count)
    names = methods.split(",") if isinstance(methods, str) else methods
    contest = Contest(options=options, methods=names, variants=variants or {}, repeats=repeats)
    loaded = load_all(puzzles)
    with Monitor().catching_ctrl_c() as monitor:
        rows = [row for puzzle in loaded for row in compare_one(puzzle, contest, monitor)]
    return comparison_table(rows, contest)


def build_model(
    puzzle: Puzzle | _Named,
    *,
    symmetry_breaking: bool = False,
    strengthenings: Collection[str] | None = None,
) -> SnakeModel:
    """A snake's unsolved CP-SAT model. `strengthenings` names those to add; by default, all."""
    snake = _for_model("cpsat", puzzle)
    assert isinstance(snake, SnakePuzzle)
    from cubeworks.models.snake import model

    chosen = model.STRENGTHENINGS if strengthenings is None else strengthenings
    return model.build_model(snake, symmetry_breaking=symmetry_breaking, strengthenings=chosen)


def build_graph(puzzle: Puzzle | _Named, *, margin: int = FIRST_MARGIN) -> Graph:
    """A rolling cube's state graph. An endless board is folded `margin` cells past the stops."""
    rolling = _for_model("graph", puzzle)
    assert isinstance(rolling, RollingPuzzle)
    from cubeworks.models.rolling import model

    if values.positive(margin) % 2:
        raise InputError(f"the margin must be even, to keep the parity of cells, not {margin}")
    try:
        return model.build_graph(rolling, margin=margin)
    except Stopped:
        raise InputError(f"a margin of {margin} makes the graph too big to hold") from None


def export(what: SnakeModel | Graph | Result, path: str | os.PathLike[str]) -> None:
    """Write a snake model as a CP-SAT text proto, a state graph as GraphML, or a result as the
    .csv, .html, .png or .svg file that the path names."""
    from cubeworks.reports.files import write
    from cubeworks.reports.outputs import write_result

    if isinstance(what, Result):
        write_result(what, Path(path))
    else:
        write(Path(path), _variants.exported(what))


def _for_model(method: str, given: Puzzle | _Named) -> Puzzle:
    puzzle = load(given)
    if reason := METHODS[method].refusal(puzzle):
        raise refuse(METHODS[method], reason, puzzle, exhaustive=False)
    return puzzle
