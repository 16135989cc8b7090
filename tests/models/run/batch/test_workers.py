"""Local workers say nothing of their own, and never outlive their run."""

import errno
import os
import signal
import sys
import time

import psutil
import pytest
from loky.backend.process import LokyProcess

from support.processes import start, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")

SLOW = ("king", "giant", "--count")
COMMANDS = [
    ("solve", *SLOW, "--method", "backtrack", "--jobs", 2),
    ("compare", *SLOW, "--methods", "backtrack"),
]


def once_a_worker_exists(running):
    """All its children, at the moment when the first worker's Python begins."""

    def children():
        found = psutil.Process(running.pid).children()
        return any("LokyProcess" in " ".join(child.cmdline()) for child in found) and found

    return wait_until(children)


def gone(children):
    return wait_until(lambda: not any(c.is_running() and c.status() != "zombie" for c in children))


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_at_any_moment_of_a_workers_start_is_not_heard_there(command):
    running = start(*command)
    children = once_a_worker_exists(running)
    for _ in range(100):
        for child in children:
            child.send_signal(signal.SIGINT)
        time.sleep(0.005)
    os.killpg(running.pid, signal.SIGINT)
    out, err = running.communicate(timeout=60)
    assert (running.returncode, err) == (3, "cubeworks: interrupted by Ctrl-C\n")
    assert "Traceback" not in out and gone(children)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_killed_run_leaves_no_worker_and_no_warning(command):
    running = start(*command)
    children = once_a_worker_exists(running)
    time.sleep(0.2)
    running.terminate()
    assert running.communicate(timeout=60)[1] == ""
    assert gone(children)


def test_workers_that_cannot_start(cli, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EAGAIN, "Resource temporarily unavailable")

    monkeypatch.setattr(LokyProcess, "start", refuse)
    ran = cli("solve", "classic", "dice", "--jobs", 2)
    assert ran.status == 4
    assert ran.err.startswith("cubeworks: can't start a worker process: Resource")
