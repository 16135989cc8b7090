"""Times a method and measures its memory, in a fresh process of its own.

Only the operating system sees what CP-SAT and numba allocate, and a process that has solved
something before would reuse that memory unseen. The process is a plain subprocess, as
multiprocessing would run an unguarded calling script a second time.
"""

import os
import pickle
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import cloudpickle
import psutil

from cubeworks.models.errors import InputError
from cubeworks.models.options import Options
from cubeworks.models.result import Puzzle, Result, Status
from cubeworks.models.run.methods import Method
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import load, solve
from cubeworks.models.search import INTERRUPTED, Search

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
    with tempfile.TemporaryDirectory() as folder:
        job, answer = Path(folder, "job"), Path(folder, "answer")
        job.write_bytes(
            pickle.dumps(sys.path) + cloudpickle.dumps((puzzle, method, options, repeats))
        )
        command = [sys.executable, "-P", "-c", f"import {__name__} as m; m.serve()", folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            waiting = Search(method=method.name, note=puzzle.name, on_progress=monitor.on_progress)
            complaints: list[bytes] = []
            reader = threading.Thread(target=complaints.extend, args=(child.stderr,))
            reader.start()
            while reader.is_alive() and not monitor.interrupt.is_set():
                reader.join(0.05)
                waiting.check()
            child.kill()
            reader.join()
        if monitor.interrupt.is_set():
            return Measurement(_failed(puzzle, method, Status.STOPPED, INTERRUPTED))
        if not answer.exists():
            last = (
                complaints[-1].decode(errors="replace").strip() if complaints else "it was killed"
            )
            return Measurement(_failed(puzzle, method, Status.ERROR, f"its process died: {last}"))
        measured: Measurement = pickle.loads(answer.read_bytes())
    return replace(measured, result=replace(measured.result, puzzle=puzzle))


def serve() -> None:
    """The child's side. It leaves Ctrl-C to its parent, and ends when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=lambda: os.read(0, 1) or os._exit(1), daemon=True).start()
    folder = Path(sys.argv[1])
    with (folder / "job").open("rb") as job:
        sys.path[:] = pickle.load(job)
        puzzle, method, options, repeats = pickle.load(job)
    try:
        measured = _measure_here(puzzle, method, options, repeats)
    except InputError as error:
        measured = Measurement(_failed(puzzle, method, Status.INVALID, str(error)))
    (folder / "answer").write_bytes(pickle.dumps(measured))
    sys.stdout.flush()
    os._exit(0)


def _measure_here(puzzle: Puzzle, method: Method, options: Options, repeats: int) -> Measurement:
    started = time.perf_counter()
    load(method, puzzle, Search())
    load_seconds = time.perf_counter() - started
    with _PeakMemory() as memory:
        results = [solve(puzzle, options, method=method)]
    while len(results) < repeats and results[0].status in (Status.SOLVED, Status.UNSOLVABLE):
        results.append(solve(puzzle, options, method=method))
    seconds: Sequence[float] = [result.seconds or 0 for result in results]
    first = replace(results[0], puzzle=None, seconds=statistics.median(seconds))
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


def _failed(puzzle: Puzzle, method: Method, status: Status, reason: str) -> Result:
    return Result(
        name=puzzle.name, kind=puzzle.kind, method=method.name, status=status, reason=reason
    )
