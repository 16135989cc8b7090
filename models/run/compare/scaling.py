"""Puzzles of growing size, and what each method spends on them."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from cubeworks.models.errors import Stopped
from cubeworks.models.inputs.files import load
from cubeworks.models.options import Options
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Status
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.run.compare.contest import Contest
from cubeworks.models.run.compare.measure import Bench
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.solve import solve
from cubeworks.models.search import INTERRUPTED, Monitor
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape

PER_CELL_REACH = 5
"""`per-cell` is tried on every goal that is within this many cells of the start."""

Record = dict[str, Any]


@dataclass(frozen=True)
class Series:
    """Puzzles of one sort, in growing sizes."""

    name: str
    size_name: str
    sizes: Sequence[Any]
    make: Callable[[Any, int], tuple[int, Puzzle]]
    """From an entry of `sizes` and a seed, to the size as a number and a puzzle."""


def _dice_puzzle() -> RollingPuzzle:
    puzzle = load("dice")
    assert isinstance(puzzle, RollingPuzzle)
    return puzzle


def _random_snake(box: tuple[int, int, int], seed: int) -> tuple[int, Puzzle]:
    shape = Shape.box(*box)
    wanderer = Wanderer(shape, False, random.Random(seed))
    wanderer.shuffle()
    return len(shape), SnakePuzzle(wanderer.chain(), shape, name=str(shape))


def _plain_board(side: int, _seed: int) -> tuple[int, Puzzle]:
    board = Board(side, side)
    return side**2, RollingPuzzle(
        _dice_puzzle().die, (0, 0), (side - 1,) * 2, board=board, name=str(board)
    )


def _far_goal(distance: int, _seed: int) -> tuple[int, Puzzle]:
    goal = (distance - 2 * distance // 5, 2 * distance // 5)
    return distance, RollingPuzzle(_dice_puzzle().die, (0, 0), goal, name=f"to {goal}")


_BOXES = ["222", "223", "233", "234", "333", "334", "344", "444", "445", "455", "555"]
SERIES = (
    Series("snake", "cubelets", [tuple(map(int, box)) for box in _BOXES], _random_snake),
    Series("board", "cells", [4, 8, 16, 32, 64, 128, 256, 512, 1024], _plain_board),
    Series("plane", "distance", [5, 10, 20, 40, 80, 160, 10**3, 10**5, 10**7, 10**9], _far_goal),
)


class Study(NamedTuple):
    growth: list[tuple[Series, list[Record]]]
    trees: dict[str, tuple[int, ...]]
    per_cell: list[Record]

    @property
    def failed(self) -> bool:
        return any(row["status"] == Status.ERROR for _, rows in self.growth for row in rows)


def study(contest: Contest, monitor: Monitor, every: Sequence[Series] = SERIES) -> Study:
    """Everything that the scaling report shows. Raises `Stopped` after Ctrl-C."""
    measured = [(series, list(growth(series, contest, monitor))) for series in every]
    grown = [(series, records) for series, records in measured if records]
    found = Study(grown, classic_trees(monitor), list(per_cell_errors(monitor)))
    if monitor.interrupt.is_set():
        raise Stopped(INTERRUPTED)
    return found


def growth(series: Series, contest: Contest, monitor: Monitor) -> Iterator[Record]:
    """A record for each size and method. A method drops out once it stops or refuses."""
    with Bench(monitor) as bench:
        contest.outline_files(bench)
    # With a worker for each method, its first run shows what loading it takes.
    with ExitStack() as workers:
        benches = defaultdict[str, Bench](lambda: workers.enter_context(Bench(monitor)))
        yield from _measure_sizes(series, contest, monitor, benches)


def _measure_sizes(
    series: Series, contest: Contest, monitor: Monitor, benches: Mapping[str, Bench]
) -> Iterator[Record]:
    dropped_out: set[str] = set()
    load_seconds: dict[str, float] = {}
    for entry in series.sizes:
        size, puzzle = series.make(entry, contest.options.seed)
        for method in contest.entrants(puzzle):
            if method.name in dropped_out or method.refusal(puzzle, contest.options.count):
                continue
            options = contest.options_for(method, contest.options.seed)
            measured = benches[method.name].measure(puzzle, method, options, contest.repeats)
            if monitor.interrupt.is_set():
                return
            result = measured.result
            if result.status != Status.SOLVED:
                dropped_out.add(method.name)
            yield {
                "series": series.name,
                "puzzle": puzzle.name,
                "size": size,
                "method": method.name,
                "status": result.status.value,
                "seconds": result.seconds,
                "load_seconds": load_seconds.setdefault(method.name, measured.load_seconds or 0),
                "peak_mb": measured.peak_mb,
                "effort": result.effort,
                "effort_unit": method.unit,
            }


def classic_trees(monitor: Monitor) -> dict[str, tuple[int, ...]]:
    """The nodes at each depth as the searches go through the classic chain's whole tree."""
    runs = (Options(method=m, count=m != "beam") for m in ("backtrack", "bitboard", "beam"))
    return {run.method: solve(load("classic"), run, monitor).nodes_by_depth for run in runs}


def per_cell_errors(monitor: Monitor) -> Iterator[Record]:
    """What the per-cell shortcut claims for each goal near the start, beside the optimum."""
    example, offsets = _dice_puzzle(), range(-PER_CELL_REACH, PER_CELL_REACH + 1)
    for goal in ((x, y) for y in offsets for x in offsets):
        puzzle = replace(example, start=(0, 0), goal=goal)
        claimed = solve(puzzle, Options(), monitor, METHODS["per-cell"]).cost
        optimum = solve(puzzle, Options(), monitor, METHODS["astar"]).cost
        if claimed is None or optimum is None:
            return
        verdict = "too low" if claimed < optimum else "too high" if claimed > optimum else "right"
        yield {
            "x": goal[0],
            "y": goal[1],
            "claimed": claimed,
            "optimum": optimum,
            "verdict": verdict,
        }
