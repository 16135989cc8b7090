"""Keeps code that never looks at the clock, such as a modeller's, within a search's limits.

The code runs on its caller's thread, where a debugger and a profiler can see it. A second thread
looks at the clock and listens for Ctrl-C. When a call is overdue, that thread asks any solver in it
to stop, and signals the main thread, whose handler raises an exception in the code. Python runs
handlers only on the main thread, and only between its own instructions. So a call on another
thread, or in native code, goes on to its end, and its result is then thrown away.
"""

import _thread
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

TICK = 0.05
"""Seconds between two looks at the clock."""
SOLVER_GRACE = 2.0
"""Seconds for which a solver that was asked to stop is left to do so."""

if sys.platform == "win32":
    ALARM = signal.SIGBREAK
else:
    ALARM = signal.SIGURG  # which is harmless if it comes after its handler has gone


class _BrokenOff(BaseException):
    """Raised in an overdue call. An `except Exception` in a modeller's loop doesn't catch it."""


@dataclass
class _Call:
    grace_ends: float
    guard: Callable[[], object] | None
    stop: Callable[[], object] | None
    reason: Exception | None = None
    """Why it is overdue, once it is."""
    overdue_since: float = 0


class _OnThisThread(threading.local):
    def __init__(self) -> None:
        self.checks: list[Callable[[], None]] = []
        """That of each `watching` that is open, the innermost last."""
        self.calls: list[_Call] = []


_here = _OnThisThread()


def is_watching() -> bool:
    return bool(_here.checks)


@contextmanager
def watching(check: Callable[[], None], on_ctrl_c: Callable[[int], None]) -> Iterator[None]:
    """Within this, each `call` ends once `check` raises.

    `on_ctrl_c` hears the number of presses so far, even while the caller is in native code.
    """
    with ExitStack() as stack:
        ear, mouth = (stack.enter_context(end) for end in socket.socketpair())
        if on_main_thread := threading.current_thread() is threading.main_thread():
            mouth.setblocking(False)
            stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(mouth.fileno()))
            stack.callback(signal.signal, ALARM, signal.signal(ALARM, _break_off) or signal.SIG_DFL)
        watcher = _Watcher(check, on_ctrl_c, ear, on_main_thread)
        watcher.start()
        stack.callback(watcher.join)
        stack.callback(mouth.send, _Watcher.FINISH)
        _here.checks.append(check)
        stack.callback(_here.checks.pop)
        yield


def call(
    work: Callable[[], T],
    *,
    grace: float = 0,
    guard: Callable[[], object] | None = None,
    stop: Callable[[], object] | None = None,
) -> T:
    """The result of `work`, unless a limit is reached first. Then it raises what the check raised.

    Args:
        grace: seconds that the work may take even though a limit has been reached.
        guard: one more check, for this call alone.
        stop: asks the solver that the work runs to stop. It is called from another thread.
    """
    calls, this = _here.calls, _Call(time.perf_counter() + grace, guard, stop)
    depth = len(calls)
    try:
        try:
            calls.append(this)
            result = work()
        finally:
            del calls[depth:]
    except BaseException:
        del calls[depth:]  # again, as the alarm may have come in the middle of `finally`
        _raise_if_overdue(this)
        raise
    _raise_if_overdue(this)
    return result


def _raise_if_overdue(ended: _Call) -> None:
    """Whatever an interrupted call returned or raised proves nothing."""
    if ended.reason:
        raise ended.reason
    if is_watching() and time.perf_counter() >= ended.grace_ends:
        _here.checks[-1]()  # the watcher may not have looked yet


def _break_off(*_: object) -> None:
    if any(running.reason for running in _here.calls):
        raise _BrokenOff


class _Watcher(threading.Thread):
    FINISH = b"\0"
    """Python writes each signal's number to the socket, and none has this one."""

    def __init__(
        self,
        check: Callable[[], None],
        on_ctrl_c: Callable[[int], None],
        ear: socket.socket,
        may_signal: bool,
    ) -> None:
        super().__init__(name="cubeworks-watchdog", daemon=True)
        self._check, self._on_ctrl_c, self._ear = check, on_ctrl_c, ear
        self._may_signal = may_signal
        self._calls = _here.calls
        self._first = len(self._calls)
        """The calls before this one belong to a solve that has called ours."""

    def run(self) -> None:
        presses = 0
        while self.FINISH not in (heard := self._listen()):
            if signal.SIGINT in heard:
                presses += heard.count(signal.SIGINT)
                self._on_ctrl_c(presses)
            calls = self._calls[self._first :]
            for running in calls:
                self._judge(running)
            if ALARM not in heard and any(running.reason for running in calls):
                self._end(calls)

    def _listen(self) -> bytes:
        ready, _, _ = select.select([self._ear], [], [], TICK)
        return self._ear.recv(256) if ready else b""

    def _judge(self, running: _Call) -> None:
        now = time.perf_counter()
        if running.reason or now < running.grace_ends:
            return
        try:
            self._check()
            if running.guard:
                running.guard()
        except Exception as reason:
            running.reason, running.overdue_since = reason, now

    def _end(self, calls: list[_Call]) -> None:
        """This is done on every tick, as a solver that has yet to start forgets being stopped."""
        stops = [running.stop for running in calls if running.stop]
        for stop in stops:
            stop()
        overdue_for = time.perf_counter() - max(running.overdue_since for running in calls)
        if not self._may_signal or (stops and overdue_for < SOLVER_GRACE):
            return
        if sys.platform == "win32":
            _thread.interrupt_main(ALARM)
        else:  # a real signal also ends a sleep
            signal.pthread_kill(threading.main_thread().ident or 0, ALARM)
