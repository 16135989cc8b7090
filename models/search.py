"""One run of a method: its settings, its clock, and the effort that it has spent."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import TypeVar

from cubeworks.models.errors import Stopped

T = TypeVar("T")

INTERRUPTED = "interrupted by Ctrl-C"
BACKGROUND_THREAD = "cubeworks-background"


@dataclass(kw_only=True)
class Search:
    """A method adds to `effort` and calls `check` at least every tenth of a second."""

    time_limit: float | None = None
    seed: int = 0
    workers: int = 1
    """The most threads that the method may keep busy."""
    may_race: bool = False
    """Whether the answer may depend on which thread finishes first."""
    exhaustive: bool = False
    """Whether more than the first folding is wanted."""
    whole: bool = False
    """Whether one search is all of the work, so that its share done is worth telling."""
    effort_limit: int | None = None
    interrupt: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[["Search"], None] | None = None
    params: dict[str, object] = field(default_factory=dict)
    """For CP-SAT, by name."""
    log: bool = False
    export: Callable[[str], None] | None = None
    """Takes the model as text, before it is solved. Call it from the method's own thread: in a
    background one, a signal would leave half a file behind."""
    trace: Callable[[int], None] | None = None
    """Hears the depth of each node, from a method that can tell."""

    method: str = ""
    unit: str = "steps"
    effort: int = 0
    """Nodes, states or branches, whichever the method counts."""
    nodes_by_depth: list[int] = field(default_factory=list)
    """Snake searches: the nodes that had 1, 2, 3, ... cubelets placed."""
    note: str = ""
    """A few words on how far the method has come, for the progress line."""
    threads: int = 1
    """The most that the method really kept busy."""
    stats: dict[str, float] = field(default_factory=dict)
    objective: float | None = None
    bound: float | None = None
    """These three are a model's: its size and its solver's work, and the value of its answer."""
    covered: float | None = None
    """The share of an exhaustive search that is behind it, if the method can tell."""
    _started: float = field(default_factory=time.perf_counter, init=False)

    @property
    def seconds(self) -> float:
        """Solving time so far, without what `prepare` took."""
        return time.perf_counter() - self._started

    @property
    def over(self) -> bool:
        """Whether the time is up, or Ctrl-C has come."""
        out_of_time = self.time_limit is not None and self.seconds >= self.time_limit
        return out_of_time or self.interrupt.is_set()

    def check(self) -> None:
        """Show progress, and raise `Stopped` at a limit or after Ctrl-C."""
        self._attend()
        if self.time_limit is not None and self.seconds >= self.time_limit:
            raise Stopped(f"the time limit of {self.time_limit:g} s ran out{self._extent()}")
        if self.effort_limit is not None and self.effort >= self.effort_limit:
            raise Stopped(f"gave up after {self.effort:,} {self.unit}")

    def cover(self, share: float, resumed: float = 0) -> None:
        """Notes how far an exhaustive search has come, of which some may have been `resumed`."""
        self.covered, self.note = share, f"{_percentage(share)} done"
        if share > resumed:
            self.note += (
                f", about {_duration(self.seconds * (1 - share) / (share - resumed))} to go"
            )

    def trial(self, effort: int) -> "Search":
        """For a question on the side. It has this much effort, and the time that is left."""
        left = None if self.time_limit is None else self.time_limit - self.seconds
        return Search(time_limit=left, effort_limit=effort, interrupt=self.interrupt)

    def left(self) -> float | None:
        """The seconds until the time limit, if there is one. Raises `Stopped` if it has passed."""
        spent = self.seconds
        self.check()
        return self.time_limit and self.time_limit - spent

    def suggest(self, params: Mapping[str, object]) -> None:
        """Parameters that give way to those already chosen."""
        self.params = {**params, **self.params}

    def watch(self, work: Callable[[], T]) -> T:
        """Do something that can't look at the clock itself. Stopping breaks it off."""
        return _in_background(work, self.check, break_off=True)

    def prepare(self, work: Callable[[], T]) -> T:
        """Import or compile something with the clock stopped. Ctrl-C leaves it behind."""
        paused, note = time.perf_counter(), self.note
        self.note = "loading the solver (its first use compiles it)"
        try:
            return _in_background(work, self._attend)
        finally:
            self._started += time.perf_counter() - paused
            self.note = note

    def _extent(self) -> str:
        return (
            "" if self.covered is None else f", with {_percentage(self.covered)} of the search done"
        )

    def _attend(self) -> None:
        if self.interrupt.is_set():
            raise Stopped(INTERRUPTED + self._extent())
        if self.on_progress:
            self.on_progress(self)


def _percentage(share: float) -> str:
    return "under 0.1%" if share < 0.001 else f"about {min(100 * share, 99):.2g}%"


def _duration(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3_600), ("min", 60)):
        if (count := seconds / length) >= 2:
            return f"{count:,.0f} {unit}" if count < 1e6 else f"{count:.0e} {unit}"
    return f"{seconds:.0f} s"


def _in_background(work: Callable[[], T], check: Callable[[], None], break_off: bool = False) -> T:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name=BACKGROUND_THREAD, daemon=True)
    thread.start()
    try:
        while not wait([outcome], timeout=0.05).done:
            check()
    finally:
        if break_off and not outcome.done():  # or it would slow whatever is solved next
            from ctypes import c_ulong, py_object, pythonapi

            pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(SystemExit))
    return outcome.result()
