"""One run of a method: its settings, its clock, and the effort that it has spent."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TypeVar

from cubeworks.models.errors import Stopped

T = TypeVar("T")

INTERRUPTED = "interrupted by Ctrl-C"
PREPARING_THREAD = "cubeworks-prepare"


@dataclass(kw_only=True)
class Search:
    """A method adds to `effort` and calls `check` at least every tenth of a second."""

    time_limit: float | None = None
    seed: int = 0
    workers: int = 1
    """The most threads that the method may keep busy."""
    exhaustive: bool = False
    """Whether more than the first folding is wanted."""
    effort_limit: int | None = None
    interrupt: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[["Search"], None] | None = None

    effort: int = 0
    """Nodes, states or branches, whichever the method counts."""
    nodes_by_depth: list[int] = field(default_factory=list)
    """Snake searches: the nodes that had 1, 2, 3, ... cubelets placed."""
    note: str = ""
    """A few words on how far the method has come, for the progress line."""
    _started: float = field(default_factory=time.perf_counter, init=False)

    @property
    def seconds(self) -> float:
        """Solving time so far, without what `prepare` took."""
        return time.perf_counter() - self._started

    def check(self) -> None:
        """Show progress, and raise `Stopped` at a limit or after Ctrl-C."""
        if self.interrupt.is_set():
            raise Stopped(INTERRUPTED)
        if self.time_limit is not None and self.seconds >= self.time_limit:
            raise Stopped(f"the time limit of {self.time_limit:g} s ran out")
        if self.effort_limit is not None and self.effort >= self.effort_limit:
            raise Stopped(f"gave up after {self.effort:,} steps")
        if self.on_progress:
            self.on_progress(self)

    def prepare(self, work: Callable[[], T]) -> T:
        """Import or compile something with the clock stopped.

        The compiler can't be interrupted, so it runs in a thread that Ctrl-C leaves behind.
        """
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        paused, note = time.perf_counter(), self.note
        self.note = "loading the solver (its first use compiles it)"
        threading.Thread(target=run, name=PREPARING_THREAD, daemon=True).start()
        try:
            while not wait([outcome], timeout=0.1).done:
                if self.interrupt.is_set():
                    raise Stopped(INTERRUPTED)
                if self.on_progress:
                    self.on_progress(self)
            return outcome.result()
        finally:
            self._started += time.perf_counter() - paused
            self.note = note
