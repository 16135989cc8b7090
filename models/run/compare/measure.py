"""Times a method and measures its memory, in a fresh process of its own.

Only the operating system sees what CP-SAT and numba allocate, and a process that has solved
something before would reuse that memory unseen.
"""

import math
import statistics
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import Puzzle
from cubeworks.models.family import Method
from cubeworks.models.model_file import describe
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.workers import processes
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve
from cubeworks.models.search import Search

MB = 2**20


@dataclass(frozen=True)
class Measurement:
    result: Result
    """Of the first run, with the median seconds of all."""
    runs: int = 0
    peak_mb: float | None = None
    """The most that the first run added to the resident memory of the loaded method."""
    load_seconds: float | None = None
    """Importing the method, and loading or compiling its kernels."""


def measure(
    puzzle: Puzzle, method: Method, options: Options, repeats: int, monitor: Monitor
) -> Measurement:
    waiting = Search(method=method.name, note=puzzle.name, interrupt=monitor.interrupt)
    waiting.on_progress = monitor.on_progress
    with processes(1) as pool:
        running = pool.submit(_guarded, puzzle, method, options, repeats)
        try:
            measured: Measurement = waiting.watch(running.result)
        except Stopped as stop:
            return Measurement(Result.of(puzzle, Status.STOPPED, str(stop)))
        except Exception as error:
            reason = f"its process failed: {type(error).__name__}: {error}"
            return Measurement(Result.of(puzzle, Status.ERROR, reason.splitlines()[0]))
    return replace(measured, result=replace(measured.result, puzzle=puzzle))


def _guarded(puzzle: Puzzle, method: Method, options: Options, repeats: int) -> Measurement:
    try:
        return _measure_here(puzzle, method, options, repeats)
    except InputError as error:
        return Measurement(Result.of(puzzle, Status.INVALID, str(error)))
    except Exception as error:
        reason, traceback = describe(error)
        return Measurement(replace(Result.of(puzzle, Status.ERROR, reason), traceback=traceback))


def _measure_here(puzzle: Puzzle, method: Method, options: Options, repeats: int) -> Measurement:
    started = time.perf_counter()
    method.load(puzzle, Search())
    load_seconds = time.perf_counter() - started
    with _PeakMemory() as memory:
        results = [solve(puzzle, options, method=method)]
    while len(results) < repeats and results[0].status.decided:
        results.append(solve(puzzle, options, method=method))
    seconds: Sequence[float] = [result.seconds or 0 for result in results]
    median = round(statistics.median(seconds), 6)
    first = replace(results[0], puzzle=None, seconds=median)
    if first.status.decided and median > (options.time_limit or math.inf):
        first = replace(first, status=Status.STOPPED, reason="it answered after the time limit")
    return Measurement(first, len(results), memory.added / MB, load_seconds)


class _PeakMemory:
    """Samples the resident size. Linux also keeps an exact high-water mark, which is then used."""

    def __enter__(self) -> "_PeakMemory":
        self._process, self._done = psutil.Process(), threading.Event()
        self._sampler = threading.Thread(target=self._sample, daemon=True)
        self._exact = False
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # resets the mark
            self._exact = True
        self._before = self._peak = self._process.memory_info().rss
        if not self._exact:
            self._sampler.start()
        return self

    def _sample(self) -> None:
        while not self._done.wait(0.005):
            self._peak = max(self._peak, self._process.memory_info().rss)

    def __exit__(self, *_: object) -> None:
        self._done.set()
        peak = max(self._peak, self._process.memory_info().rss)
        if self._exact:
            status = Path("/proc/self/status").read_text()
            peak = max(peak, 1024 * int(status.partition("VmHWM:")[2].split()[0]))
        self.added: int = peak - self._before
