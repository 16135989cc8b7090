"""What the benchmarks share: clocks, whole processes, and Markdown tables."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

# scipy is installed only as a rival, and numba would take the time to import it.
_MAIN = "import sys; sys.modules['scipy'] = None; from cubeworks.cli import main; main()"
CUBEWORKS = [sys.executable, "-P", "-c", _MAIN]

MEASURED = ("work", "measured")


class Process(NamedTuple):
    seconds: float
    megabytes: float
    out: str


def process(command, folder=None, limit=None, cores=None):
    """A command's time by the clock, its peak memory as sampled, and its output.

    The time is infinite if it passed the limit.
    """
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out:
        started, peak = time.perf_counter(), 0
        streams = {"stdout": out, "stderr": subprocess.DEVNULL}
        running = psutil.Popen(list(map(str, command)), cwd=folder, **streams)
        if cores and hasattr(running, "cpu_affinity"):
            running.cpu_affinity(running.cpu_affinity()[:cores])
        while running.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, running.memory_info().rss)
            if limit and time.perf_counter() - started > limit:
                running.kill()
                running.wait()
                return Process(float("inf"), peak / 1e6, "")
            time.sleep(0.005)
        seconds = time.perf_counter() - started
        out.seek(0)
        return Process(seconds, peak / 1e6, out.read())


def command(*arguments, repeats=3, program=CUBEWORKS, **settings):
    """The median run of a `cubeworks` command."""
    runs = (process([*program, *arguments], **settings) for _ in range(repeats))
    return sorted(runs)[repeats // 2]


def measured(work, value, unit):
    return work, figure(value) + unit


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def show(title, header, lines):
    print(f"## {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for line in lines:
        print(f"| {' | '.join(line)} |", flush=True)
    print()
