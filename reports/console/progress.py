"""A progress line on standard error, if that is a terminal and the work takes a while."""

import os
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
    notice = threading.Timer(2, _say_how_to_end_it)
    notice.daemon = True

    def on_ctrl_c(presses: int) -> None:
        """A model in native code may not hear the first Ctrl-C for hours, so a second ends it."""
        if presses > 1:
            os._exit(Status.STOPPED.exit_code)
        if notice.ident is None:
            notice.start()

    monitor = Monitor(on_node=on_node, on_ctrl_c=on_ctrl_c)
    if sys.stderr.isatty():
        monitor = replace(monitor, on_progress=line.on_search, on_step=line.on_step)
    try:
        with monitor.catching_ctrl_c():
            yield monitor
    finally:
        notice.cancel()
        line.close()


def _say_how_to_end_it() -> None:
    with suppress(OSError, ValueError):
        print("cubeworks: the model hasn't stopped yet; Ctrl-C again ends it", file=sys.stderr)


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
