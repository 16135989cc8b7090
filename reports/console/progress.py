"""A progress line on standard error, if that is a terminal and the work takes a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from cubeworks.models.run.monitor import Monitor
from cubeworks.models.search import Search
from cubeworks.reports.captions import printable

PATIENCE = 0.7
"""Seconds before anything is shown."""


@contextmanager
def watching() -> Iterator[Monitor]:
    """A monitor that catches Ctrl-C and shows progress."""
    line = _Line()
    shown = sys.stderr.isatty()
    monitor = Monitor(on_progress=line.on_search, on_step=line.on_step) if shown else Monitor()
    try:
        with monitor.catching_ctrl_c():
            yield monitor
    finally:
        line.close()


class _Line:
    def __init__(self) -> None:
        self._due = time.perf_counter() + PATIENCE
        self._progress: Any = None
        self._steps: tuple[int, int | None] = (0, None)

    def on_search(self, search: Search) -> None:
        if time.perf_counter() > self._due:
            effort = f"{search.effort:,} {search.unit}" if search.effort else ""
            self._show(printable(f"{search.method}: {effort} {search.note}".replace("  ", " ")))

    def on_step(self, done: int, total: int) -> None:
        self._steps = (done, total)
        if time.perf_counter() > self._due:
            self._show("")

    def _show(self, doing: str) -> None:
        done, total = self._steps
        text = doing if total is None else f"{done:,} of {total:,} {doing}"
        with suppress(OSError):  # the work outlives a terminal that has hung up
            self._progress = self._progress or _start()
            self._progress.update(0, description=text, completed=done, total=total, refresh=True)
        self._due = time.perf_counter() + 0.15

    def close(self) -> None:
        if self._progress:
            with suppress(OSError):
                self._progress.stop()


def _start() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    progress = Progress(
        BarColumn(20),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=sys.stdout.isatty(),
    )
    progress.add_task("", total=None)
    progress.start()
    return progress
