"""One attempt at a puzzle: the options that it obeys, its own clock, and the work that it does."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cubeworks.models import watchdog
from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options

T = TypeVar("T")

INTERRUPTED = "interrupted by Ctrl-C"
PREPARING_THREAD = "cubeworks-preparing"

_listening: list[threading.Event] = []
"""Those that Ctrl-C sets. There are several while a modeller's code runs a solve of its own."""


@dataclass(frozen=True)
class Monitor:
    """The line between running work and whoever waits for it: Ctrl-C in, progress out."""

    interrupt: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[["Search"], None] = lambda search: None
    on_step: Callable[[int, int], None] = lambda done, total: None
    """Hears how many of a batch's tasks are done."""
    on_node: Callable[[int], None] = lambda depth: None
    """Hears the depth of each node of `backtrack`, under `--trace`."""
    on_ctrl_c: Callable[[int], None] = lambda presses: None
    """Hears, on another thread, of each Ctrl-C that comes while a model is running."""

    @contextmanager
    def catching_ctrl_c(self) -> Iterator["Monitor"]:
        """Turns Ctrl-C into a request to stop, so that what has been found is still reported."""
        if threading.current_thread() is not threading.main_thread():
            yield self
            return
        _listening.append(self.interrupt)
        before = signal.signal(signal.SIGINT, _interrupt_all)
        try:
            yield self
        finally:
            signal.signal(signal.SIGINT, before)
            _listening.pop()


def _interrupt_all(*_: object) -> None:
    for interrupt in _listening:
        interrupt.set()


class Search:
    """A method adds to `effort`, and calls `check` at least every tenth of a second.

    A search that runs `within` another also ends when the other's time is up.
    """

    def __init__(
        self,
        options: Options | None = None,
        monitor: Monitor | None = None,
        *,
        name: str = "",
        unit: str = "steps",
        effort_limit: int | None = None,
        within: "Search | None" = None,
    ) -> None:
        self.options, self.monitor = options or Options(), monitor or Monitor()
        self.name, self.unit, self.effort_limit = name, unit, effort_limit
        self._clocks: list[Search] = [*(within._clocks if within else ()), self]
        self._started = time.perf_counter()
        self.effort = 0
        """Nodes, states or branches, whichever the method counts."""
        self.nodes_by_depth: list[int] = []
        """For a snake, the nodes that had 1, 2, 3, ... cubelets placed."""
        self.improvements: list[tuple[float, float]] = []
        """The seconds at which each better answer was found, and its cost."""
        self.threads = 1
        """The most that the method really kept busy."""
        self.note = ""
        """A few words on how far the method has come, for the progress line."""
        self._extent = ""

    def attempt(self, name: str, unit: str, effort_limit: int | None = None) -> "Search":
        """A search for the same thing, by one method or of one share."""
        return Search(
            self.options, self.monitor, name=name, unit=unit, effort_limit=effort_limit, within=self
        )

    def side_search(self, effort_limit: int | None = None, **asked: Any) -> "Search":
        """A search for something else. Of the options, it inherits only how to use the machine."""
        kept = ("seed", "workers", "spare_cores", "sieve")
        options = Options(**{name: getattr(self.options, name) for name in kept} | asked)
        return Search(options, self.monitor, name=self.name, effort_limit=effort_limit, within=self)

    @property
    def seconds(self) -> float:
        """Solving time so far, without what `prepare` took."""
        return time.perf_counter() - self._started

    @property
    def interrupted(self) -> bool:
        return self.monitor.interrupt.is_set()

    @property
    def over(self) -> bool:
        """Whether the time is up, or Ctrl-C has come."""
        return self.interrupted or self._passed_limit() is not None

    def check(self) -> None:
        """Show progress, and raise `Stopped` at a limit or after Ctrl-C."""
        self._attend()
        if limit := self._passed_limit():
            raise Stopped(f"the time limit of {limit:g} s ran out{self._extent}")
        if self.effort_limit is not None and self.effort >= self.effort_limit:
            raise Stopped(f"gave up after {self.effort:,} {self.unit}")

    def record_cost(self, cost: float) -> None:
        """Notes that an answer of this cost has been found, if it is the cheapest so far."""
        if not self.improvements or cost < self.improvements[-1][1]:
            self.improvements.append((round(self.seconds, 6), float(cost)))

    def cover(self, share: float, resumed: float = 0) -> None:
        """Notes how far an exhaustive search has come, of which some may have been `resumed`."""
        if len(self._clocks) > 2:  # it is a small piece of the work, and its share says nothing
            return
        done = "under 0.1%" if share < 0.001 else f"about {min(100 * share, 99):.2g}%"
        self._extent, self.note = f", with {done} of the search done", f"{done} done"
        if share > resumed:
            left = self.seconds * (1 - share) / (share - resumed)
            self.note += f", about {_duration(left)} to go"

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Within this, calls into a model file end at this search's limits."""

        def hear_ctrl_c(presses: int) -> None:
            _interrupt_all()  # Python's handler has to wait if the main thread is in native code
            self.monitor.on_ctrl_c(presses)

        try:
            with watchdog.watching(self.check, hear_ctrl_c):
                yield
        except KeyboardInterrupt:  # from a library that took Ctrl-C for itself
            self.monitor.interrupt.set()
            raise Stopped(INTERRUPTED) from None

    def watch(self, work: Callable[[], T], guard: Callable[[], object] | None = None) -> T:
        """Does something that never looks at the clock. `guard` may raise to break it off."""
        if watchdog.is_watching():
            return watchdog.call(work, guard=guard)
        with self.watching():
            return watchdog.call(work, guard=guard)

    def prepare(self, work: Callable[[], T]) -> T:
        """Imports or compiles something of ours, with the clock stopped.

        Breaking that off would spoil the library for the rest of the process. So it has a thread
        of its own, which Ctrl-C leaves to finish.
        """
        paused, note = time.perf_counter(), self.note
        self.note = "loading the solver (its first use compiles it)"
        try:
            outcome = _start_thread(work)
            while not wait([outcome], timeout=watchdog.TICK).done:
                self._attend()
            return outcome.result()
        finally:
            self.note, pause = note, time.perf_counter() - paused
            for clock in self._clocks:
                clock._started += pause

    def _passed_limit(self) -> float | None:
        for clock in self._clocks:
            if (limit := clock.options.time_limit) and clock.seconds >= limit:
                return limit
        return None

    def _attend(self) -> None:
        if self.monitor.interrupt.is_set():
            raise Stopped(INTERRUPTED + self._extent)
        self.monitor.on_progress(self)


def _duration(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("min", 60)):
        if (count := seconds / length) >= 2:
            return f"{count:,.0f} {unit}" if count < 1e6 else f"{count:.0e} {unit}"
    return f"{seconds:.0f} s"


def _start_thread(work: Callable[[], T]) -> Future[T]:
    """An executor's thread would hold up the end of the process."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name=PREPARING_THREAD, daemon=True).start()
    return outcome
