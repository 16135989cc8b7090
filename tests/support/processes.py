"""Real processes, for the tests of signals, pipes and workers."""

import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "cubeworks.cli"]


def start(*arguments):
    """In a process group of its own, as a terminal would run it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found
