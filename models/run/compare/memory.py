"""How much memory a piece of work adds to its process, as the operating system sees it.

Only the system sees what CP-SAT and numba allocate. It also keeps each process's peak, so that a
short-lived allocation isn't missed. The code of libraries is left out where the system tells it
from data, since a fork maps that code in again as it goes.
"""

import sys
import threading
from typing import Self

import psutil

MB = 2**20
INTERVAL = 0.01
"""Seconds between samples. They tell how much of a peak was code at the time."""


class PeakMemory:
    """Once the context is left, `added_mb` is the most that was held over what was held before."""

    def __enter__(self) -> Self:
        self._process, self._done = psutil.Process(), threading.Event()
        self._earlier_peak = self._peak()
        self._before = self._most = self._data_held()
        self._sampler = threading.Thread(target=self._sample, daemon=True)
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._sampler.join()
        self.added_mb: float = (max(self._most, self._data_held()) - self._before) / MB

    def _sample(self) -> None:
        while not self._done.wait(INTERVAL):
            self._most = max(self._most, self._data_held())

    def _data_held(self) -> int:
        """Bytes that are resident now, or were at a new peak, less the code of libraries."""
        info, peak = self._process.memory_info(), self._peak()
        resident = max(info.rss, peak) if peak > self._earlier_peak else info.rss
        return resident - int(getattr(info, "shared", 0))

    def _peak(self) -> int:
        """The most bytes that have been resident so far."""
        if sys.platform == "win32":
            return int(self._process.memory_info().peak_wset)
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
