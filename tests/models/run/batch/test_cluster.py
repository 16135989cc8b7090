"""A Dask cluster on loopback, and each way in which one lets a run down."""

import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from cubeworks.models.errors import Breakdown, Stopped
from cubeworks.models.run.batch import cluster as ours
from cubeworks.models.run.batch.journal import Journal, first_line
from cubeworks.models.run.batch.tasks import Batch, run_batch
from cubeworks.models.search import Monitor
from support.batches import COUNT, PARTIAL, finished, table
from support.cases import rows
from support.processes import start, wait_until
from support.tasks import square_or_die, square_or_wait

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
TWO = ("solve", "classic", "dice", "--summary", "out.csv", "--scheduler")


@pytest.fixture(scope="module")
def address():
    """Of a cluster with real processes, which are replaced when they die."""
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def small():
    """A cluster within this process, which costs next to nothing."""
    settings = {"processes": False, "protocol": "tcp", "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **settings, **LOOPBACK) as it:
        yield it


def test_a_deadly_task_is_tried_three_times(address, tmp_path):
    tasks, journal = [1, 2, tmp_path / "tries", 4, 5], Journal(None, first_line([]), 5)
    workers = Batch(scheduler=address)
    list(run_batch(tasks, square_or_die, lambda _, why: why, journal, workers, Monitor()))
    assert list(journal) == [1, 4, "its worker kept dying", 16, 25]
    assert (tmp_path / "tries").read_text() == "xxx"


def test_a_worker_that_dies_costs_nothing(address, unbroken):
    running = start(*COUNT, "--scheduler", address)
    wait_until(lambda: finished() >= 2)
    children = psutil.Process().children()
    next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
    assert (running.communicate(timeout=90)[1], running.returncode) == ("", 0)
    assert table() == unbroken


def test_a_split_count_and_a_census(address, cli):
    Path("hard.txt").write_text(rows("snake/4x4x4.csv")[6]["chain"])
    counted = cli("solve", "hard.txt", "--count", "--json", "--scheduler", address)
    assert counted.record["count"] == 148
    assert "11,487 chains" in cli("census", "3", "--scheduler", address).out


def test_no_worker(small, cli, monkeypatch):
    monkeypatch.setattr(ours, "SILENCE_LIMIT", 1)
    small.scale(0)
    wait_until(lambda: not small.scheduler.workers)
    ran = cli(*TWO, small.scheduler_address)
    assert ran.status == 4 and "has had no worker for 1 s" in ran.err
    assert not list(Path().iterdir())


def test_a_worker_with_another_version(small, cli, monkeypatch):
    monkeypatch.setattr(ours, "source_digest", lambda: threading.current_thread().name)
    ran = cli(*TWO, small.scheduler_address)
    assert (ran.status, ran.out) == (4, "")
    assert f"at {small.workers[0].address} has another version of Cubeworks" in ran.err


def test_a_worker_that_cannot_import_us(small, monkeypatch):
    with ours.cluster(small.scheduler_address, threading.Event()) as pool:
        monkeypatch.setitem(sys.modules, ours.__name__, None)
        with pytest.raises(Breakdown, match="can't import this version of Cubeworks"):
            pool.submit(abs, -1).result(timeout=30)
        monkeypatch.undo()


def test_a_lost_scheduler_leaves_what_was_finished(small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tasks, workers = [2, None, 3], Batch(scheduler=small.scheduler_address)
    lost = pytest.raises(Breakdown, match=r"lost the Dask scheduler(?s:.*)2 of 3 .* --resume")
    with lost, Journal(Path("out.csv"), first_line([]), 3) as journal:
        for _ in run_batch(tasks, square_or_wait, None, journal, workers, Monitor()):
            if journal.finished == 2:
                for comm in list(small.scheduler.client_comms.values()):
                    small.loop.add_callback(comm.abort)
    assert PARTIAL.exists() and finished() == 2


def test_ctrl_c_does_not_wait_for_a_scheduler_to_answer(monkeypatch):
    monkeypatch.setattr(ours, "_connect", lambda _: time.sleep(1))
    (interrupt := threading.Event()).set()
    with pytest.raises(Stopped), ours.cluster("unused", interrupt):
        pass
