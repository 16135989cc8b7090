"""The journal on a full disk, and under two runs at once."""

import errno
import json
import sys
from pathlib import Path

import pandas as pd
import portalocker
import pytest

from cubeworks.models import saving
from cubeworks.models.run.batch.journal import Journal, first_line
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.shares import SplitCount
from support.batches import PARTIAL, finished, table
from support.cases import ROOT

FOUR = ("solve", "tiny", "classic", "dice", "all-turns", "--summary", "out.csv")


def on_disk():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files")
@pytest.mark.parametrize(("room", "kept"), [(20, 0), (4000, 1)])
def test_a_full_disk_names_the_file_and_loses_nothing(cli, process, monkeypatch, room, kept):
    import resource

    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # which the limit would cut short
    ran = process(*FOUR, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert ran.status == 2
    assert ran.err.startswith("cubeworks: can't write out.csv.partial: File too large")
    assert finished() >= kept and ("--resume" in ran.err) == bool(kept) == PARTIAL.exists()
    assert cli(*FOUR, "--resume").status == 1
    assert (len(table()), on_disk()) == (4, ["out.csv"])


@pytest.mark.parametrize("command", [FOUR, ("census", "2x2x3", "--csv", "out.csv")])
def test_a_disk_that_fills_at_the_last_moment(cli, monkeypatch, command):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(saving.os, "fsync", full)
        ran = cli(*command)
    assert (ran.status, on_disk()) == (2, [PARTIAL.name])
    assert "can't write out.csv: No space left on device;" in ran.err and "--resume" in ran.err
    assert (cli(*command, "--resume").err, on_disk()) == ("", ["out.csv"])


@pytest.mark.parametrize("done", [0, 1])
def test_a_second_run_leaves_a_live_journal_alone(cli, done):
    with Journal(Path("out.csv"), first_line([]), 2) as first:
        for task in range(done):
            first.append(task, task)
        for resume in ([], ["--resume"]):
            ran = cli(*FOUR, *resume)
            assert ran.status == 2 and "another run is still writing out.csv.partial" in ran.err
        assert on_disk() == [PARTIAL.name]
        for task in range(done, 2):
            first.append(task, task)
        assert list(first) == [0, 1]
    assert on_disk() == []


def test_a_file_system_without_locks_still_serves(cli, monkeypatch):
    def no_locks(*_):
        raise portalocker.LockException(OSError(errno.ENOLCK, "No locks available"))

    monkeypatch.setattr(portalocker, "lock", no_locks)
    assert (cli(*FOUR).status, on_disk()) == (1, ["out.csv"])


@pytest.mark.parametrize(
    ("old", "new"), [('"count":3', '"count":4'), ('"status"', '"stadus"'), ('"crc"', '"crd"')]
)
def test_a_damaged_record_is_done_again(cli, monkeypatch, old, new):
    with monkeypatch.context() as patched:
        patched.setattr(saving.os, "fsync", lambda _: 1 / 0)
        cli("solve", "tiny", "classic", "--count", "--summary", "out.csv")
    kept = json.loads(PARTIAL.read_text().splitlines()[2])["result"][0]
    PARTIAL.write_text(PARTIAL.read_text().replace(old, new, 1))
    assert (
        cli("solve", "tiny", "classic", "--count", "--summary", "out.csv", "--resume").status == 0
    )
    assert [row["count"] for row in table()] == ["3", "1"]
    assert pd.read_csv("out.csv")["seconds"][1] == kept["seconds"]


@pytest.mark.parametrize("limit", [1e-9, 0.05])
def test_a_split_count_that_was_stopped_before_its_first_part_resumes(cli, monkeypatch, limit):
    count = (
        "solve",
        ROOT / "tests/released/hard.toml",
        "--count",
        "--summary",
        "out.csv",
        "--resume",
    )
    with monkeypatch.context() as patched:
        patched.setattr(SplitCount, "work", lambda *_: 1 / 0)
        patched.setattr(Search, "seconds", property(lambda search: "%" in search.note or 1e-6))
        assert cli(*count, "--time-limit", limit).status == 3
    assert (cli(*count).status, table()[0]["count"]) == (0, "66")
