"""Times a method and measures its memory, each time in a process that has solved nothing before.

Only the operating system sees what CP-SAT and numba allocate, and a process that has solved
something would reuse that memory unseen. So one worker only loads libraries, and every run is a
fork of it.
"""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from cubeworks.models.crashes import describe
from cubeworks.models.errors import Breakdown, InputError, Stopped
from cubeworks.models.family import Method
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.memory import megabytes_added, memory_use
from cubeworks.models.run.methods import method_for, preload
from cubeworks.models.run.processes import Subprocess, run_in_subprocess
from cubeworks.models.run.solve import solve
from cubeworks.models.search import Monitor, Search


@dataclass(frozen=True)
class Measurement:
    result: Result
    """Of the first run, with the median seconds of all."""
    runs: int = 0
    peak_mb: float | None = None
    """The most that the first run added to the memory of the loaded method."""
    load_seconds: float | None = None
    """Importing the method and loading its kernels, unless the worker had them already."""


class Bench:
    """The worker. Leaving the context ends it, and whatever it is running."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._worker = monitor, Subprocess()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()

    def resolve(self, source: ModelSource, limit: float | None) -> ModelFile:
        """An outline of a modeller's file. If it crashes or hangs, so will its runs."""
        try:
            found: ModelFile = self._call(
                source.name, run_in_subprocess, lambda _: source.load().outline(), limit
            )
        except InputError:
            raise
        except Exception:
            return ModelFile(name=source.name, path=source.path, source=source, answers=print)
        return found

    def measure(
        self, puzzle: Puzzle, method: Method, options: Options, repeats: int
    ) -> Measurement:
        try:
            work = partial(_serve, puzzle, method, options, repeats)
            measured: Measurement = self._call(f"{method.name} on {puzzle.name}", work)
        except Stopped as stop:
            return Measurement(Result.of(puzzle, Status.STOPPED, str(stop)))
        except Exception as error:
            self.__exit__()
            reason = f"its process failed: {type(error).__name__}: {error}"
            return Measurement(Result.of(puzzle, Status.ERROR, reason.splitlines()[0]))
        return replace(measured, result=replace(measured.result, puzzle=puzzle))

    def _call(self, doing: str, function: Callable[..., Any], *arguments: Any) -> Any:
        waiting = Search(monitor=self._monitor, name=doing)
        return self._worker.call(lambda _: function(*arguments), waiting.check)


def _serve(puzzle: Puzzle, method: Method, options: Options, repeats: int) -> Measurement:
    started = time.perf_counter()
    with suppress(Exception):  # the run will say what is wrong
        preload(puzzle, method)
    load_seconds = time.perf_counter() - started
    work: Callable[[Monitor], Measurement] = partial(measure_here, puzzle, method, options, repeats)
    try:
        measured = run_in_subprocess(work, None if method.ours else options.time_limit)
    except Stopped as stop:
        stopped = Result.of(puzzle, Status.STOPPED, str(stop), seconds=options.time_limit)
        return Measurement(stopped, runs=1)
    except Breakdown as death:
        return Measurement(Result.of(puzzle, Status.ERROR, str(death)))
    return replace(measured, load_seconds=load_seconds)


def measure_here(
    puzzle: Puzzle, method: Method, options: Options, repeats: int, monitor: Monitor
) -> Measurement:
    try:
        if method.file and method.file.source:
            method = method_for(method.file.source.load(), puzzle)
        method.load(puzzle, Search())
        before = memory_use()
        results = [solve(puzzle, options, monitor, method)]
        peak_mb = megabytes_added(before)
        while len(results) < repeats and results[0].status.decided:
            results.append(solve(puzzle, options, monitor, method))
    except InputError as error:
        return Measurement(Result.of(puzzle, Status.INVALID, str(error)))
    except Exception as error:
        reason, traceback = describe(error)
        return Measurement(Result.of(puzzle, Status.ERROR, reason, traceback=traceback))
    seconds: Sequence[float] = [result.seconds or 0 for result in results]
    median = round(statistics.median(seconds), 6)
    first = replace(results[0], puzzle=None, seconds=median)
    if first.status.decided and median > (options.time_limit or math.inf):
        first = replace(first, status=Status.STOPPED, reason="it answered after the time limit")
    return Measurement(first, len(results), peak_mb)
