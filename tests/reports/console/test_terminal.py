"""A stream that can't be written never gives a traceback, nor the exit status of a verdict."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cubeworks import cli as commands
from cubeworks.reports.console import progress
from cubeworks.reports.console.terminal import Terminal
from support.processes import COMMAND


class Failing(io.StringIO):
    def __init__(self, number):
        super().__init__()
        self.number = number

    def write(self, text):
        if super().write(text):
            raise OSError(self.number, os.strerror(self.number))


@pytest.fixture
def main(tmp_path, monkeypatch):
    """Runs a command with some streams failing, and gives its exit status and standard error."""
    monkeypatch.chdir(tmp_path)
    for name in ("set_threshold", "freeze"):
        monkeypatch.setattr(commands.gc, name, lambda *_: None)
    monkeypatch.setattr(commands.os, "_exit", sys.exit)

    def run(words, **failing):
        with monkeypatch.context() as patched, pytest.raises(SystemExit) as leaving:
            patched.setattr(sys, "argv", ["cubeworks", *words.split()])
            patched.setattr(sys, "stdout", io.StringIO())
            patched.setattr(sys, "stderr", err := io.StringIO())
            for name, number in failing.items():
                patched.setattr(sys, name, number and Failing(number))
            patched.setattr(commands, "terminal", Terminal())
            commands.main()
        return leaving.value.code, err.getvalue()

    return run


@pytest.mark.parametrize(
    "words",
    [
        "solve classic --json",
        "solve all-turns dice",
        "solve classic --trace",
        "check dice FRFFR",
        "census 2x2x2",
        "list",
        "--version",
        "--help",
        "solve --help",
    ],
)
def test_a_full_standard_output(main, words):
    status, err = main(words, stdout=errno.ENOSPC)
    assert status == 2
    assert err.startswith("cubeworks: can't write") and err.endswith("No space left on device\n")
    assert main(words, stdout=errno.ENOSPC, stderr=errno.ENOSPC)[0] == 2


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EPIPE])
@pytest.mark.parametrize("words", ["solve nothing", "solve --nonsense", "nonsense"])
def test_a_failed_standard_error(main, words, number):
    assert main(words, stderr=number)[0] == 2


def test_a_log_that_nobody_reads_does_not_end_the_search(main):
    assert main("solve tiny --method cpsat --log", stderr=errno.EPIPE)[0] == 0


def test_the_files_are_still_written(main):
    assert main("solve tiny classic --summary s.csv", stdout=errno.ENOSPC)[0] == 2
    assert Path("s.csv").read_text().count(",solved,") == 2


@pytest.mark.parametrize("words", ["--help", "--version", "solve classic"])
def test_a_reader_that_has_gone_is_no_failure(main, words):
    assert main(words, stdout=errno.EPIPE) == main(words, stdout=None) == (0, "")


def test_windows_has_its_own_word_for_a_closed_pipe(main, monkeypatch):
    main("list")  # so that nothing is imported as if on Windows
    monkeypatch.setattr(sys, "platform", "win32")
    assert main("list", stdout=errno.EINVAL) == (0, "")


def test_click_reads_the_arguments_itself_as_windows_needs(main, monkeypatch):
    monkeypatch.setattr(commands, "app", lambda **_: len(sys.argv))
    assert main("solve *.toml")[0] == 3


def test_progress_on_a_terminal_that_has_hung_up(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", hung := Failing(errno.EIO))
    monkeypatch.setenv("TERM", "xterm")
    hung.isatty = lambda: True
    with progress.watching() as monitor:
        monitor.on_step(1, 2)
    assert hung.getvalue()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")
@pytest.mark.parametrize("words", ["check dice FRFFR --json", "--help"])
def test_python_has_nothing_to_add_on_the_way_out(words):
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr.count(b"\n")) == (2, 1)
