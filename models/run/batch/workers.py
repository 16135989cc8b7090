"""Where a batch runs: local processes or a Dask cluster, each behind the `Executor` interface."""

import os
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from cubeworks.models.errors import InputError

_interrupts: defaultdict[str, threading.Event] = defaultdict(threading.Event)


def interrupt_for(run: str) -> threading.Event:
    """In a worker: what tells the tasks of one run to stop."""
    return _interrupts[run]


class Pool(NamedTuple):
    executor: Executor
    slots: int
    run: str = ""


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= 1024:
            raise InputError(f"--jobs must be from 1 to 1024, not {self.jobs}")

    @property
    def parallel(self) -> bool:
        return self.jobs > 1 or self.scheduler is not None

    def open(self) -> AbstractContextManager[Pool]:
        """Leaving the context stops whatever is still running."""
        return _cluster(self.scheduler) if self.scheduler else processes(self.jobs)


@contextmanager
def processes(jobs: int) -> Iterator[Pool]:
    """Fresh processes. Unlike multiprocessing's, they don't run the calling script again."""
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield Pool(executor, jobs)
    finally:
        executor.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends if the parent is killed."""
    import psutil

    def end_with_parent() -> None:
        with suppress(psutil.Error):
            watched = psutil.Process(parent)
            while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install cubeworks with [cluster]") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        slots = max(1, sum(client.nthreads().values()))
        try:
            yield Pool(client.get_executor(pure=False), slots, client.id)
        finally:
            with suppress(OSError):  # Dask can't cancel a task that has started
                client.run(_interrupt, client.id, on_error="ignore")


def _interrupt(run: str) -> None:
    interrupt_for(run).set()
