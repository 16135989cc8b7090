"""Times a method and measures its memory, each time in a process that has solved nothing before.

A process that has solved something would reuse that memory unseen. So one worker only loads
libraries, and starts a process of its own for every run.
"""

import math
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn, Self, TypeVar

from cubeworks.models.crashes import describe
from cubeworks.models.errors import Breakdown, InputError, Stopped
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.models.run import files_read
from cubeworks.models.run.compare.memory import PeakMemory
from cubeworks.models.run.methods import load_file, method_for, preload
from cubeworks.models.run.processes import Overran, Subprocess, run_in_subprocess
from cubeworks.models.run.solve import solve
from cubeworks.models.search import Monitor, Search

T = TypeVar("T")


@dataclass(frozen=True)
class Measurement:
    result: Result
    """Of the first run, with the median seconds of all."""
    runs: int = 0
    peak_mb: float | None = None
    """The most that the first run added to the memory of the loaded method."""
    load_seconds: float | None = None
    """Importing the method and loading its kernels, unless the worker had them already."""
    files: files_read.Files | None = None
    """What a modeller's file imported and read, if that is known."""


class Bench:
    """The worker. Leaving the context ends it, and whatever it is running."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._worker = monitor, Subprocess()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()

    def outline(self, source: ModelSource, options: Options) -> ModelFile:
        """Runs a modeller's file in another process, to learn which functions it has."""
        load = partial(_load_outline, source, options)
        try:
            return self._in_worker(
                source.name, partial(run_in_subprocess, load, options.time_limit)
            )
        except InputError:
            raise
        except Exception:  # it is entered for every puzzle, and its runs will say what is wrong
            return ModelFile(name=source.name, path=source.path, source=source, answers=_unknown)

    def measure(
        self, puzzle: Puzzle, method: Method, options: Options, repeats: int
    ) -> Measurement:
        work = partial(measure_in_subprocess, puzzle, method, options, repeats)
        try:
            measured = self._in_worker(f"{method.name} on {puzzle.name}", work)
        except Stopped as stop:
            return Measurement(Result.of(puzzle, Status.STOPPED, str(stop)))
        except Exception as error:
            reason = f"its process failed: {type(error).__name__}: {error}"
            return Measurement(Result.of(puzzle, Status.ERROR, reason.splitlines()[0]))
        return replace(measured, result=replace(measured.result, puzzle=puzzle))

    def _in_worker(self, doing: str, work: Callable[[], T]) -> T:
        waiting = Search(monitor=self._monitor, name=doing)
        return self._worker.call(lambda _: work(), waiting.check)


def _load_outline(source: ModelSource, options: Options, monitor: Monitor) -> ModelFile:
    file = load_file(source, options, monitor)
    assert isinstance(file, ModelFile)
    return file.outline()


def _unknown(_puzzle: Puzzle) -> NoReturn:
    raise AssertionError("a run loads its file afresh, so an outline is never called")


def measure_in_subprocess(
    puzzle: Puzzle, method: Method, options: Options, repeats: int
) -> Measurement:
    """In the worker: loads the method's libraries, and watches the process that measures it."""
    started = time.perf_counter()
    with suppress(Exception):  # the run will say what is wrong
        preload(puzzle, method)
    load_seconds = time.perf_counter() - started
    work = partial(measure_here, puzzle, method, options, repeats)
    try:
        measured = run_in_subprocess(work, None if method.ours else options.time_limit)
    except Overran as overran:
        stopped = Result.of(puzzle, Status.STOPPED, str(overran), seconds=options.time_limit)
        return Measurement(_with_costs(stopped, method, overran.improvements), runs=1)
    except Breakdown as death:
        return Measurement(Result.of(puzzle, Status.ERROR, str(death)))
    return replace(measured, load_seconds=load_seconds)


def measure_here(
    puzzle: Puzzle, method: Method, options: Options, repeats: int, monitor: Monitor
) -> Measurement:
    try:
        if not (method.file and method.file.source):
            return _repeat(puzzle, method, options, repeats, monitor)
        with files_read.recording(method.file.source.path) as files:
            file = load_file(method.file.source, options, monitor)
            assert file
            measured = _repeat(puzzle, method_for(file, puzzle), options, repeats, monitor)
        return replace(measured, files=files)
    except Stopped as stop:
        return Measurement(Result.of(puzzle, Status.STOPPED, str(stop)))
    except InputError as error:
        return Measurement(Result.of(puzzle, Status.INVALID, str(error)))
    except Exception as error:
        reason, traceback = describe(error)
        return Measurement(Result.of(puzzle, Status.ERROR, reason, traceback=traceback))


def _repeat(
    puzzle: Puzzle, method: Method, options: Options, repeats: int, monitor: Monitor
) -> Measurement:
    """Only a run that decides its puzzle is repeated."""
    method.load(puzzle, Search(monitor=monitor))
    with PeakMemory() as memory:
        results = [solve(puzzle, options, monitor, method)]
    while len(results) < repeats and results[0].status.decided:
        results.append(solve(puzzle, options, monitor, method))
    results_by_time = sorted(results, key=lambda result: result.seconds or 0)
    improvements = results_by_time[(len(results) - 1) // 2].improvements
    median = round(statistics.median(result.seconds or 0 for result in results), 6)
    result = replace(results[0], puzzle=None, seconds=median, improvements=improvements)
    if result.status.decided and median > (time_limit := options.time_limit or math.inf):
        late = Result.of(puzzle, Status.STOPPED, "it answered after the time limit", seconds=median)
        in_time = tuple(found for found in improvements if found[0] <= time_limit)
        work = {name: getattr(result, name) for name in ("stats", "applied", "effort", "workers")}
        result = _with_costs(replace(late, puzzle=None, **work), method, in_time)
    return Measurement(result, len(results), memory.added_mb)


def _with_costs(
    stopped: Result, method: Method, improvements: tuple[tuple[float, float], ...]
) -> Result:
    """A stopped result, of whose answers only the costs are known. A modeller's file without a
    `cost_of` may have been minimising anything."""
    if not improvements or (method.file and not method.file.cost_of):
        return stopped
    cost: Any = improvements[-1][1]
    best_cost = int(cost) if cost.is_integer() else cost
    return replace(stopped, best_cost=best_cost, improvements=improvements)
