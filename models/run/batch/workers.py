"""Where a batch runs: local processes or a Dask cluster, each behind the `Executor` interface."""

import os
import signal
import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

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
        return _cluster(self.scheduler) if self.scheduler else _processes(self.jobs)


@contextmanager
def _processes(jobs: int) -> Iterator[Pool]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, _start_worker, (lifeline,))
    try:
        yield Pool(executor, jobs)
    finally:
        held.close()
        executor.shutdown(cancel_futures=True)
        lifeline.close()


def _start_worker(lifeline: Any) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent lets go or is killed."""

    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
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
