"""Runs the command line, in this process where that will do and as a real one where it won't."""

import gc
import json
import subprocess
import sys
from typing import NamedTuple

import pytest
from click.testing import CliRunner

from cubeworks.cli import app
from support.processes import COMMAND


def pytest_collection_finish():
    """Spares the tests the collector's passes over all that has been imported for them."""
    gc.freeze()
    gc.set_threshold(100_000)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only

    @property
    def words(self):
        """The output without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        ran = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        return Ran(ran.exit_code, ran.stdout, ran.stderr)

    return run


@pytest.fixture
def process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, script=None, **settings):
        command = [*([sys.executable, script] if script else COMMAND), *map(str, arguments)]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=120, **settings)
        assert "Traceback" not in ran.stderr
        return Ran(ran.returncode, ran.stdout, ran.stderr)

    return run
