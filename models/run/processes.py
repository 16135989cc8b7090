"""Work in another process, which can always be ended, along with every process that it started.

There are two levels. A *worker* is a fresh Python that serves many calls, and keeps the libraries
that it has loaded. Work that may hang, crash or change those libraries, such as a modeller's model,
gets a process of its own, which the worker starts with `run_in_subprocess` and then watches.
"""

import gc
import math
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

import cloudpickle
import psutil

from cubeworks.models.errors import Breakdown, Stopped
from cubeworks.models.search import Monitor, Search

T = TypeVar("T")

GRACE = 4
"""Seconds past the time limit, for a model's imports or for it to stop by itself."""
POLL = 0.05
"""Seconds between one look at a process and the next."""
HEARTBEAT = 0.5
"""Seconds between the reports of a search that is keeping to its time limit."""


class ProcessDied(Breakdown):
    """The process crashed or was killed before it could answer."""


class Overran(Stopped):
    """The work ran on past its time limit, so its process was ended."""

    improvements: tuple[tuple[float, float], ...] = ()
    """The seconds and the cost of each better answer that it had found."""


class _Heartbeat(NamedTuple):
    seconds_left: float | None
    """By the clock of the search that is running, if that has a limit."""
    improvements: tuple[tuple[float, float], ...]


class _Reply(NamedTuple):
    value: Any = None
    error: Exception | None = None


class Subprocess:
    """A process that serves one call at a time. A call starts it if it isn't running.

    What it prints goes to standard error. It leaves Ctrl-C to its parent, and ends when its parent
    does. Work is sent with cloudpickle, so it may be a closure or a function from a notebook.
    """

    def __init__(self, may_fork: bool = False) -> None:
        self._may_fork = may_fork
        self._process: Any = None

    def call(
        self,
        work: Callable[[Monitor], T],
        check: Callable[[], object] = lambda: None,
        time_limit: float | None = None,
    ) -> T:
        """Returns what the work returns, or raises what it raises, or raises `ProcessDied`.

        `check` is called while we wait, and may raise to break the work off. With a `time_limit`,
        work that no longer looks at its clock is broken off too, which raises `Overran`.
        """
        request = cloudpickle.dumps(work)
        try:
            if self._process is None:
                self._start()
            reply = self._exchange(request, check, time_limit or math.inf)
        except BaseException:
            self.close()
            raise
        if reply.error:
            raise reply.error
        value: T = reply.value
        return value

    def close(self) -> None:
        """Ends the process, and all that it started."""
        if self._process is not None:
            _kill_process_tree(self._process.pid)
            self._process.join()
            self._connection.close()
            self._process = None

    def _start(self) -> None:
        try:
            context = _fork_context() if self._may_fork and can_fork() else _fresh_context()
            self._connection, other_end = context.Pipe()
            process = context.Process(target=_serve, args=(other_end, os.getpid()))
            with other_end, _ctrl_c_blocked():
                process.start()
                self._process = process
        except OSError as error:
            raise Breakdown(f"can't start a worker process: {error.strerror}") from None

    def _exchange(self, request: bytes, check: Callable[[], object], time_limit: float) -> _Reply:
        """Sends the request, and waits for the reply.

        A search stops its clock to load a library, and the work may have several searches. So each
        heartbeat sets the deadline anew.
        """
        with suppress(OSError):  # if the process has died, `_receive` says so
            self._connection.send_bytes(request)
        deadline, latest = time.monotonic() + time_limit + GRACE, _Heartbeat(None, ())
        while time.monotonic() < deadline:
            message = self._receive()
            if isinstance(message, _Reply):
                return message
            if message:
                latest = message
                left = time_limit if latest.seconds_left is None else latest.seconds_left
                deadline = time.monotonic() + left + GRACE if time_limit < math.inf else math.inf
            check()
        overran = Overran(
            f"the time limit of {time_limit:g} s ran out; "
            "its code couldn't be stopped, so its process was ended"
        )
        overran.improvements = latest.improvements
        raise overran

    def _receive(self) -> _Reply | _Heartbeat | None:
        """The next message, or `None` if there is none yet."""
        with suppress(EOFError, OSError):
            if self._connection.poll(POLL):
                message: _Reply | _Heartbeat = pickle.loads(self._connection.recv_bytes())
                return message
            if self._process.is_alive():  # a child of its own may be holding the pipe open
                return None
        raise ProcessDied("its process died")


def run_in_subprocess(work: Callable[[Monitor], T], time_limit: float | None) -> T:
    """Does the work in a process of its own, as `Subprocess.call` does.

    Call this only in a worker. The new process is a fork where that is possible, so that it starts
    with the worker's libraries, and a user's own program may have threads that a fork would break.
    """
    with closing(Subprocess(may_fork=True)) as process:
        return process.call(work, time_limit=time_limit)


def can_fork() -> bool:
    """Python's first choice is to spawn on the systems where a fork is missing or unsafe."""
    return multiprocessing.get_all_start_methods()[0] != "spawn"


def _fork_context() -> Any:
    gc.freeze()  # or the fork's first collection would copy every object that it inherits
    return multiprocessing.get_context("fork")


def _fresh_context() -> Any:
    """Unlike the fresh processes of multiprocessing, loky's don't run the caller's script again."""
    from multiprocessing import resource_tracker as pythons_tracker

    from loky.backend import get_context, resource_tracker

    # loky would start these along with the first process, and starting one unblocks Ctrl-C.
    resource_tracker.ensure_running()
    if os.name == "posix":
        pythons_tracker.ensure_running()
    return get_context("loky")


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A new process inherits the block, so Ctrl-C can't interrupt it while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _kill_process_tree(pid: int) -> None:
    """Kills the descendants of a process, and then the process itself.

    A process whose parent has ended is nobody's descendant, but it stays in its parent's group. So
    where the system has process groups, each group that one of them leads is killed too.
    """
    tree: list[psutil.Process] = []
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        tree = [*root.children(recursive=True), root]
    for process in tree:
        _kill_group(process.pid)
        with suppress(psutil.Error):
            process.kill()
    _kill_group(pid)  # which outlives a leader that has crashed


def _kill_group(leader: int) -> None:
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


# The rest runs in the new process.


def _serve(connection: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "setsid"):
        os.setsid()  # to lead a group, and to live to end it if the parent's group is killed
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    with suppress(OSError):  # the streams may be closed
        os.dup2(2, 1)
    sys.stdout = sys.stderr
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            connection.send_bytes(_answer(connection.recv_bytes(), connection))
    _kill_process_tree(os.getpid())


def _end_with(parent: int) -> None:
    with suppress(psutil.Error):
        watched = psutil.Process(parent)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(2 * POLL)
    _kill_process_tree(os.getpid())


def _answer(request: bytes, connection: Connection) -> bytes:
    """Does the work that was asked for, and returns the pickled reply."""
    try:
        work = pickle.loads(request)
        reply: bytes = cloudpickle.dumps(_Reply(work(_monitor_with_heartbeat(connection))))
    except Exception as error:
        reply = cloudpickle.dumps(_Reply(error=error))
    with suppress(OSError, ValueError, AttributeError):  # the stream may be closed or missing
        sys.stderr.flush()
    return reply


def _monitor_with_heartbeat(connection: Connection) -> Monitor:
    """It reports at once when there is a better answer or another time limit."""
    due, reported = 0.0, None

    def report(search: Search) -> None:
        nonlocal due, reported
        limit = search.options.time_limit
        news = (limit, len(search.improvements))
        if not search.over and (time.monotonic() > due or news != reported):
            due, reported = time.monotonic() + HEARTBEAT, news
            connection.send(
                _Heartbeat(limit and limit - search.seconds, tuple(search.improvements))
            )

    return Monitor(on_progress=report)
