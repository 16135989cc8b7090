"""Runs something in a process of its own, which a modeller's code can neither outlive nor spoil."""

import ctypes
import faulthandler
import gc
import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import partial
from typing import TypeVar

import cloudpickle

from cubeworks.models.errors import Breakdown, Stopped
from cubeworks.models.run.batch.workers import processes
from cubeworks.models.search import Monitor, Search

T = TypeVar("T")

PR_SET_PDEATHSIG = 1
GRACE = 4
"""Seconds past the time limit, for a model's imports or for it to stop by itself."""


def apart(work: Callable[[Monitor], T], limit: float | None) -> T:
    """In a worker, which has no other work in hand. Raises `Breakdown` if the process dies.

    With a `limit`, the process is ended if its search stops looking at the clock, as it does in a
    loop at import or in native code. That raises `Stopped`.
    """
    started, task = time.perf_counter(), partial(_watched, work, limit)
    try:
        result = _forked(task) if sys.platform == "linux" else _spawned(task)
    except (BrokenExecutor, EOFError):
        if limit and time.perf_counter() - started > limit:
            stuck = "its code couldn't be stopped, so its process was ended"
            raise Stopped(f"the time limit of {limit:g} s ran out; {stuck}") from None
        raise Breakdown("its process died") from None
    if isinstance(result, Exception):
        raise result
    return result


def _forked(task: Callable[[], T]) -> T:
    """A fork starts with the libraries that its parent has loaded. Only on Linux is that safe."""
    (reading, writing), parent = os.pipe(), os.getpid()
    gc.freeze()
    if not (child := os.fork()):
        try:
            ctypes.pythonapi.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # to end with its parent
            with open(writing, "wb") as pipe:  # noqa: PTH123
                cloudpickle.dump(os.getppid() == parent and task(), pipe)
            sys.stderr.flush()
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with open(reading, "rb") as pipe:  # noqa: PTH123
            result: T = cloudpickle.load(pipe)
            return result
    finally:
        os.waitpid(child, 0)


def _spawned(task: Callable[[], T]) -> T:
    with processes(1) as pool:
        result: T = pool.submit(task).result()
        return result


def _watched(work: Callable[[Monitor], T], limit: float | None) -> T | Exception:
    """faulthandler's watchdog is a native thread, so it acts even while Python is held up."""
    nowhere, due = os.open(os.devnull, os.O_WRONLY), 0.0

    def wind(search: Search) -> None:
        nonlocal due
        if limit and limit < 1e6 and time.perf_counter() > due:
            left = max(limit - search.seconds, 0) + GRACE
            faulthandler.dump_traceback_later(left, file=nowhere, exit=True)
            due = time.perf_counter() + 0.5

    wind(Search())
    try:
        return work(Monitor(on_progress=wind))
    except Exception as error:
        return error
    finally:
        faulthandler.cancel_dump_traceback_later()
