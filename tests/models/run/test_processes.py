"""A model in a process of its own: its time limit, its output and the processes that it starts."""

import os
import re
import signal
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import cubeworks
from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options
from cubeworks.models.run import processes
from cubeworks.models.search import Search
from support.processes import start, wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs process groups")

STARTS_SOLVERS = """
import os, re, subprocess, sys
from pathlib import Path
import cubeworks

SOLVER = "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', {!r}]).pid)"
SLEEP = "import os, time; os.close(1); time.sleep(100)"

def answers(puzzle):
    child = subprocess.Popen([sys.executable, "-c", SLEEP], start_new_session=%s).pid
    orphan = int(subprocess.check_output([sys.executable, "-c", SOLVER.format(SLEEP)]))
    Path("pids").write_text(f"{os.getpid()} {child} {orphan} ")
    %s
    yield cubeworks.solve(puzzle).cells
"""
STUCK = "re.match('(a*)*b', 'a' * 99)"  # in native code, and holding the interpreter's lock
COMPARE = ("compare", "tiny", "--methods", "mine.py", "--repeats", 1)
JOBS = ("solve", "tiny", "--method", "mine.py", "--jobs", 2)


def begin(command, then, own_session=True):
    """Runs the command until its model has started two solvers. Returns it, and all three pids."""
    Path("mine.py").write_text(STARTS_SOLVERS % (own_session, then))
    running = start(*command)
    wait_until(lambda: Path("pids").exists() and Path("pids").read_text().endswith(" "))
    return running, list(map(int, Path("pids").read_text().split()))


def have_ended(pids):
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@posix
@pytest.mark.parametrize(
    ("command", "then", "status"), [(COMPARE, "pass", 0), (JOBS, "os._exit(1)", 4)]
)
def test_a_run_that_ends_takes_its_solvers_along(cli, command, then, status):
    running, pids = begin(command, then, own_session=status == 0)
    running.communicate(timeout=60)
    assert running.returncode == status and wait_until(lambda: have_ended(pids), 5)


@posix
@pytest.mark.parametrize(
    ("command", "send", "name"),
    [(COMPARE, "kill", "SIGKILL"), (COMPARE, "killpg", "SIGINT"), (JOBS, "killpg", "SIGKILL")],
)
def test_so_does_a_command_that_is_ended_while_its_model_is_stuck(cli, command, send, name):
    running, pids = begin(command, STUCK)
    getattr(os, send)(running.pid, getattr(signal, name))
    assert "Traceback" not in running.communicate(timeout=60)[1]
    assert wait_until(lambda: have_ended(pids), 5)


def in_a_worker(work, time_limit, forks):
    def watch(_monitor):
        processes.GRACE = 0.2 if forks else 3
        if not forks:
            processes.can_fork = lambda: False
        return processes.run_in_subprocess(work, time_limit)

    with closing(processes.Subprocess()) as worker:
        return worker.call(watch)


@pytest.mark.parametrize("forks", {False, processes.can_fork()})
def test_stuck_work_is_ended_and_keeps_the_costs_that_it_had_found(forks, capfd):
    def work(monitor):
        print("in Python")
        os.write(1, b"natively")
        search = Search(Options(time_limit=0.1), monitor)
        for cost in (9, 7):
            search.record_cost(cost)
            search.check()
        re.match("(a*)*b", "a" * 99)

    with pytest.raises(processes.Overran, match=r"limit of 0\.1 s ran out") as raised:
        in_a_worker(work, 0.1, forks)
    assert [cost for _, cost in raised.value.improvements] == [9, 7]
    assert capfd.readouterr() == ("", "in Python\nnatively")


def test_work_that_swallows_its_stop_is_ended_too():
    def work(monitor):
        search = Search(Options(time_limit=0.1), monitor)
        while True:
            with suppress(Stopped):
                search.check()

    with pytest.raises(processes.Overran):
        in_a_worker(work, 0.1, processes.can_fork())


def test_a_script_with_no_guard_runs_once_and_may_compare_a_closure(process):
    Path("study.py").write_text(
        "import cubeworks\n"
        "print('begun')\n"
        "def variant(names):\n"
        "    return lambda p: print('built') or cubeworks.build_model(p, strengthenings=names)\n"
        "runs = cubeworks.compare('tiny', [], variants={'bare': variant([])}, repeats=1)\n"
        "print(*runs['status'])\n"
    )
    assert process(script="study.py") == (0, "begun\nsolved\n", "built\n")


def test_memory_is_what_the_run_added_at_its_peak():
    def hungry(puzzle):
        bytearray(b"x") * 80_000_000
        return cubeworks.build_model(puzzle)

    variants = {"hungry": hungry, "again": hungry}
    runs = cubeworks.compare("tiny", ["backtrack", "bitboard"], variants=variants, repeats=1)
    plain, compiled, *hungry_ones = runs["peak_mb"]
    assert max(plain, compiled) < 10 and all(60 < peak < 100 for peak in hungry_ones)
