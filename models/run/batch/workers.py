"""Local processes as a `Pool`, which is what a batch runs on."""

import os
import signal
import sys
import threading
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from cubeworks.models.errors import Breakdown
from cubeworks.models.search import Monitor, Search

_interrupts: defaultdict[str, threading.Event] = defaultdict(threading.Event)


def interrupt_for(run: str) -> threading.Event:
    """In a worker: what tells the tasks of one run to stop."""
    return _interrupts[run]


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    """As an `Executor`'s. A call is made just once: `BrokenExecutor` says that its worker died."""
    slots: Callable[[], int]
    """How many calls can run at once. Raises `Breakdown` if none ever will."""
    run: str = ""

    def wait_for(self, monitor: Monitor, *call: Any, doing: str = "") -> Any:
        """The result of one call. Raises `Stopped` at Ctrl-C."""
        return Search(monitor=monitor, name=doing).watch(self.submit(*call).result)


@contextmanager
def processes(jobs: int) -> Iterator[Pool]:
    """Fresh processes. Unlike multiprocessing's, they don't run the calling script again."""
    from loky import ProcessPoolExecutor

    def submit(*call: Any) -> Future[Any]:
        with _starting(jobs):  # loky starts its workers when it is given something to do
            future: Future[Any] = executor.submit(*call)
        return future

    # loky replaces a worker that has grown, and holds Windows to 61 of them. Neither is news.
    warnings.filterwarnings("ignore", module="loky")
    with _starting(jobs):
        _start_trackers()
        executor = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield Pool(submit, lambda: jobs)
    finally:
        executor.shutdown(kill_workers=True)


def _start_trackers() -> None:
    """These tidy up after a killed run, and would announce it. Starting one unblocks Ctrl-C, so
    it mustn't be left until a worker starts."""
    from multiprocessing import resource_tracker as pythons

    from loky.backend import resource_tracker as lokys

    sys.warnoptions.append("ignore:resource_tracker")  # a tracker inherits these
    try:
        lokys.ensure_running()
        if os.name == "posix":
            pythons.ensure_running()
    finally:
        sys.warnoptions.pop()


@contextmanager
def _starting(jobs: int) -> Iterator[None]:
    """Holds Ctrl-C back. New processes and threads inherit that, so a worker never hears it."""
    mask = getattr(signal, "pthread_sigmask", None)
    before = mask and mask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    except OSError as error:
        raise Breakdown(f"can't start worker processes ({jobs}): {error.strerror}") from None
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and ends if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import psutil

    def end_with_parent() -> None:
        with suppress(psutil.Error):
            watched = psutil.Process(parent)
            while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        os._exit(0)

    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # or loky prints a traceback at each crash
    threading.Thread(target=end_with_parent, daemon=True).start()
