"""Batches: order, workers, Ctrl-C, killed runs and workers, and resuming."""

import os
import signal
import sys
import zlib
from pathlib import Path

import psutil
import pytest

from cubeworks.models.run.batch.journal import Journal, first_line
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.search import Monitor
from support.batches import COUNT, PARTIAL, finished, table
from support.cases import rows
from support.processes import start, wait_until
from support.tasks import square_or_die

posix = pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")


@posix
@pytest.mark.parametrize(("how", "jobs"), [("SIGKILL", 2), ("SIGINT", 1), ("SIGINT", 2)])
def test_a_broken_run_resumes_to_the_same_rows(cli, unbroken, how, jobs):
    Path("out.csv").write_text("earlier")
    running = start(*COUNT, "--jobs", jobs)
    wait_until(lambda: finished() >= 3)
    workers = psutil.Process(running.pid).children()
    (os.killpg if how == "SIGINT" else os.kill)(running.pid, getattr(signal, how))
    _, err = running.communicate(timeout=60)
    if how == "SIGKILL":
        assert err == ""
    else:
        assert (running.returncode, err.count("\n")) == (3, 1) and "--resume" in err
    wait_until(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    assert Path("out.csv").read_text() == "earlier"

    # Mark a finished record, to see that it isn't done again, and leave half of another.
    first, marked, *rest = PARTIAL.read_text().splitlines(keepends=True)
    body = marked.replace('"method":"bitboard"', '"method":"kept"').rpartition(',"crc"')[0]
    marked = body + ',"crc":' + str(zlib.crc32(body.encode() + b"}\n")) + "}\n"
    PARTIAL.write_text("".join([first, marked, *rest]) + '{"task":27,"resu')
    assert "add --resume" in cli(*COUNT).err
    assert "other inputs or options" in cli(*COUNT, "--resume", "--seed", 1).err
    original = Path("chains.csv").read_text()
    Path("chains.csv").write_text(original[:-1])
    assert cli(*COUNT, "--resume").status == 2
    Path("chains.csv").write_text(original)

    assert cli(*COUNT, "--resume").status == 0
    assert [row["method"] for row in table()].count("kept") == 1
    assert [{**row, "method": "bitboard"} for row in table()] == unbroken
    assert not PARTIAL.exists()


def test_a_killed_worker_is_replaced(unbroken):
    running = start(*COUNT, "--jobs", 2)
    wait_until(lambda: finished() >= 2)
    children = psutil.Process(running.pid).children()
    next(child for child in children if "LokyProcess" in " ".join(child.cmdline())).kill()
    running.communicate(timeout=90)
    assert running.returncode == 0
    assert table() == unbroken


def test_only_a_task_that_keeps_killing_its_worker_is_given_up(tmp_path, capfd):
    tasks, journal = [1, 2, tmp_path / "tries", 4, 5], Journal(None, first_line([]), 5)
    list(run_batch(tasks, square_or_die, lambda _, why: why, journal, Batch(2), Monitor()))
    assert list(journal) == [1, 4, "its worker kept dying", 16, 25]
    assert (tmp_path / "tries").read_text() == "xxx"
    assert capfd.readouterr() == ("", "")


def test_one_count_is_split_over_the_workers(cli):
    Path("hard.txt").write_text(rows("snake/4x4x4.csv")[6]["chain"])
    whole, split = (cli("solve", "hard.txt", "--count", "--json", "--jobs", n).record for n in "12")
    assert split["count"] == 148
    assert {**split, "seconds": 0} == {**whole, "seconds": 0}
