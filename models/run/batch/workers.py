"""A `Pool` is what a batch runs on. The one here is made of this machine's processes."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import LifoQueue
from typing import Any, NamedTuple

from cubeworks.models.search import Monitor, Search

_interrupts: defaultdict[str, threading.Event] = defaultdict(threading.Event)


def interrupt_for(run: str) -> threading.Event:
    """In a worker: the event that tells the tasks of one run to stop."""
    return _interrupts[run]


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    """As an `Executor`'s. A call is made just once: `BrokenExecutor` says that its worker died."""
    slots: Callable[[], int]
    """How many calls can run at once. Raises `Breakdown` if none ever will."""
    run: str = ""
    """What tells this run from others that use the same workers."""


@contextmanager
def local_pool(jobs: int) -> Iterator[Pool]:
    """Up to `jobs` workers, each started when it is first needed, and waited for by a thread."""
    from cubeworks.models.run.processes import ProcessDied, Subprocess

    workers, leaving = [Subprocess() for _ in range(jobs)], threading.Event()
    idle: LifoQueue[Subprocess] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def call(function: Callable[..., Any], *arguments: Any) -> Any:
        worker, waiting = idle.get(), Search(monitor=Monitor(leaving))
        try:
            return worker.call(lambda _: function(*arguments), waiting.check)
        except ProcessDied:
            raise BrokenExecutor from None
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(jobs)
    try:
        yield Pool(lambda *what: threads.submit(call, *what), lambda: jobs)
    finally:
        leaving.set()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()
