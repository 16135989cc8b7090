"""A name that can't be written is refused before the work, and no draft is left behind."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models import saving

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs links or signals")


@posix
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("new/", "it names a folder"),
        ("new.png/.", "it names a folder"),
        ("loop.png", "Too many levels of symbolic links"),
        ("loop.png/in.png", "Too many levels of symbolic links"),
        ("蛇" * 300 + ".png", "File name too long"),
    ],
    ids=["slash", "dot", "loop", "in a loop", "long"],
)
def test_every_output_refuses_a_bad_name_before_the_work(cli, name, cause):
    Path("loop.png").symlink_to("loop.png")
    for command in (
        *(f"solve classic --{option}" for option in ("csv", "summary", "html", "plot", "export")),
        "solve classic dice --summary",
        "compare classic --csv",
        "compare classic --html",
        "compare classic --summary",
        "compare --scaling --csv",
        "census 2x2x2 --csv",
        *(["design 2x2x2 --out", "compare --scaling --out"] if "folder" not in cause else []),
    ):
        ran = cli(*command.split(), name)
        assert (ran.status, ran.out) == (2, "") and cause in ran.err, command
    with pytest.raises(cubeworks.InputError, match=cause):
        cubeworks.export(cubeworks.solve("tiny"), name)
    assert [path.name for path in Path().iterdir()] == ["loop.png"]


def test_the_files_of_a_study_are_checked_before_it_starts(cli):
    Path("study/README.md").mkdir(parents=True)
    assert "README.md: it is a folder" in cli("compare", "--scaling", "--out", "study").err


def test_the_longest_name_is_written(cli):
    name = "蛇" * 83 + ".csv"
    assert cli("solve", "classic", "--csv", name).status == 0
    assert [path.name for path in Path().iterdir()] == [name]


def test_a_file_that_excel_has_open_is_refused_before_the_work(cli, monkeypatch):
    def open_unless_held(path, *more, real=os.open, **named):
        if str(path) == "held.csv":
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *more, **named)

    Path("held.csv").write_text("old")
    monkeypatch.setattr(saving.os, "open", open_unless_held)
    ran = cli("solve", "classic", "--csv", "held.csv")
    assert (ran.status, ran.out) == (2, "") and "another program has it open" in ran.err


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_leaves_the_old_file_and_no_draft(tmp_path, name):
    (tmp_path / "out.csv").write_text("old")
    script = f"""
import pathlib, signal
from cubeworks.models.saving import replacing
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)
with replacing(pathlib.Path("out.csv")) as stream:
    stream.write("new")
    signal.raise_signal(signal.{name})
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert ran.returncode == -getattr(signal, name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old"}
