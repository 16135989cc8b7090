"""The line between running work and whoever waits for it: Ctrl-C in, progress out."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cubeworks.models.search import Search


@dataclass
class Monitor:
    interrupt: threading.Event = field(default_factory=threading.Event)
    on_progress: Callable[[Search], None] | None = None
    """Hears how one search is going."""
    on_step: Callable[[int, int], None] = lambda done, total: None
    """Hears how many of a batch's tasks are done."""
    export: Callable[[str], None] | None = None
    """Takes a model as text, if the options ask for that."""
    trace: Callable[[int], None] | None = None
    """Hears the depth of each node of `backtrack`, if the options ask for that."""

    @contextmanager
    def catching_ctrl_c(self) -> Iterator["Monitor"]:
        """Turns Ctrl-C into a request to stop, so that what has been found is still reported."""
        if threading.current_thread() is not threading.main_thread():
            yield self
            return
        before = signal.signal(signal.SIGINT, lambda *_: self.interrupt.set())
        try:
            yield self
        finally:
            signal.signal(signal.SIGINT, before)
