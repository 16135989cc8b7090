"""A progress line on standard error, if that is a terminal and the work takes a while."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from cubeworks.models.result import Status
from cubeworks.models.search import Monitor, Search
from cubeworks.reports.captions import printable, spent

PATIENCE = 0.7
"""Seconds before anything is shown."""


@contextmanager
def watching(on_node: Callable[[int], None] = Monitor.on_node) -> Iterator[Monitor]:
    """A monitor that catches Ctrl-C and shows progress."""
    line = _Line()
    monitor = Monitor(on_node=on_node)
    if sys.stderr.isatty():
        monitor = replace(monitor, on_progress=line.on_search, on_step=line.on_step)
    try:
        with monitor.catching_ctrl_c():
            yield monitor
    finally:
        line.close()


def let_a_second_ctrl_c_end_it(monitor: Monitor, complain: Callable[[str], None]) -> None:
    """For a modeller's code, which may never look at the first."""

    def first(*_: object) -> None:
        monitor.interrupt.set()
        once(lambda *_: os._exit(Status.STOPPED.exit_code))
        words = "the model's own code can't be stopped where it is; Ctrl-C again ends it"
        (notice := threading.Timer(2, complain, [words])).daemon = True
        notice.start()

    def once(handler: Callable[..., None]) -> None:
        """Native code may keep Python from running any handler. So where the C library can do it,
        the signal goes back to its default, which is to end the process, as soon as it comes."""
        signal.signal(signal.SIGINT, handler)
        with suppress(AttributeError, OSError, TypeError):
            pythons = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(
                ("PyOS_getsig", ctypes.pythonapi)
            )
            ctypes.CDLL(None).sysv_signal(signal.SIGINT, ctypes.c_void_p(pythons(signal.SIGINT)))

    import ctypes

    if threading.current_thread() is threading.main_thread():
        once(first)


class _Line:
    def __init__(self) -> None:
        self._due = time.perf_counter() + PATIENCE
        self._progress: Any = None
        self._shared = sys.stdout.isatty()
        self._steps: tuple[int, int | None] = (0, None)

    def on_search(self, search: Search) -> None:
        if time.perf_counter() > self._due:
            effort = spent(search.effort, search.unit) if search.effort else ""
            self._show(printable(f"{search.name}: {effort} {search.note}".replace("  ", " ")))

    def on_step(self, done: int, total: int) -> None:
        self._steps = (done, total)
        if time.perf_counter() > self._due:
            self._show("")

    def _show(self, doing: str) -> None:
        done, total = self._steps
        text = doing if total is None else f"{done:,} of {total:,} {doing}"
        with suppress(OSError):  # the work outlives a terminal that has hung up
            self._progress = self._progress or _start(self._shared)
            self._progress.update(0, description=text, completed=done, total=total, refresh=True)
        self._due = time.perf_counter() + 0.15

    def close(self) -> None:
        if self._progress:
            with suppress(OSError):
                self._progress.stop()


def _start(shared: bool) -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    progress = Progress(
        BarColumn(20),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=shared,
    )
    progress.add_task("", total=None)
    progress.start()
    return progress
