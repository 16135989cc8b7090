"""How much memory a piece of work adds to its process, as the operating system sees it.

Only the system sees what CP-SAT and numba allocate. It also keeps each process's peak, so that a
short-lived allocation isn't missed.
"""

import sys
from typing import NamedTuple

import psutil

MB = 2**20


class MemoryUse(NamedTuple):
    """In bytes."""

    resident: int
    from_files: int
    """The part that is the code of libraries, where the system tells. A fork maps that in again as
    it goes, which mustn't pass for memory that the work needed."""
    peak: int
    """The most that has been resident so far."""


def memory_use() -> MemoryUse:
    info = psutil.Process().memory_info()
    if sys.platform == "win32":
        peak = info.peak_wset
    else:
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return MemoryUse(info.rss, getattr(info, "shared", 0), peak)


def megabytes_added(before: MemoryUse) -> float:
    """The most that the process has held since `before`, over what it held then."""
    after = memory_use()
    most = max(after.peak, after.resident) if after.peak > before.peak else after.resident
    added = (most - after.from_files) - (before.resident - before.from_files)
    return max(added, 0) / MB
