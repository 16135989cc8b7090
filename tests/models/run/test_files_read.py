"""No table mixes results from before and after an edit to a file that a model reads."""

import json
import shutil
import zlib
from pathlib import Path

import pandas as pd
import pytest

from cubeworks.models import saving

TOLL = """
import functools, subprocess, sys
from pathlib import Path
import cubeworks
{top}

def build_graph(puzzle):
    {inside}
    graph = cubeworks.build_graph(puzzle)
    for _, _, edge in graph.edges(data=True):
        edge["cost"] = toll
    return graph
"""
READ = "int(Path(__file__).with_name('toll.txt').read_text())"
SOLVER = "[sys.executable, '-c', 'import sys; print(open(sys.argv[1]).read())', 'toll.txt']"
WAYS = {
    "import": ("import prices", "toll = prices.TOLL"),
    "late import": ("", "from prices import TOLL as toll"),
    "data at import": (f"toll = {READ}", "pass"),
    "data read once": (f"read = functools.cache(lambda: {READ})", "toll = read()"),
    "another program": ("", f"toll = int(subprocess.check_output({SOLVER}))"),
}
BATCH = ("solve", "a.toml", "b.toml", "--method", "toll.py", "--summary", "out.csv")
COMPARE = ("compare", "a.toml", "--methods", "toll.py", "--repeats", 1, "--csv", "out.csv")


def set_toll(toll):
    Path("prices.py").write_text(f"TOLL = {toll}")
    Path("toll.txt").write_text(str(toll))


def write_files(top, inside):
    for name in "ab":
        puzzle = 'die = [1, 6, 5, 2, 3, 4]\nstart = [0, 0]\ngoal = [0, 1]\nboard = "1x2"'
        Path(f"{name}.toml").write_text(puzzle)
    Path("toll.py").write_text(TOLL.format(top=top, inside=inside))
    set_toll(100)


def stop_after_the_first_puzzle(cli, monkeypatch, *more):
    with monkeypatch.context() as patched:
        patched.setattr(saving.os, "fsync", lambda _: 1 / 0)
        cli(*BATCH, *more)
    journal = Path("out.csv.partial")
    header, *lines = journal.read_text().splitlines(keepends=True)
    journal.write_text(header + next(line for line in lines if line.startswith('{"task":0')))


def objectives():
    return list(pd.read_csv("out.csv")["objective"])


@pytest.mark.parametrize(("way", "jobs"), [*((way, 1) for way in WAYS), ("late import", 2)])
def test_a_batch_is_resumed_only_with_the_files_that_it_began_with(cli, monkeypatch, way, jobs):
    write_files(*WAYS[way])
    stop_after_the_first_puzzle(cli, monkeypatch, "--jobs", jobs)
    first = json.loads(Path("out.csv.partial").read_text().splitlines()[1])["result"]["report"][0]
    set_toll(200)
    refused = cli(*BATCH, "--resume")
    edited = "prices.py" if way.endswith("import") and "data" not in way else "toll.txt"
    assert (refused.status, refused.out) == (2, "")
    assert f"toll.py reads {edited}, which has changed" in refused.err
    set_toll(100)
    assert cli(*BATCH, "--resume").status == 0
    assert objectives() == [100, 100] and pd.read_csv("out.csv")["seconds"][0] == first["seconds"]


def test_a_copy_of_the_folder_is_held_to_its_own_files(cli, monkeypatch, tmp_path):
    (tmp_path / "first").mkdir()
    monkeypatch.chdir("first")
    write_files(*WAYS["import"])
    stop_after_the_first_puzzle(cli, monkeypatch)
    monkeypatch.chdir(shutil.copytree(tmp_path / "first", tmp_path / "second"))
    set_toll(200)
    assert cli(*BATCH, "--resume").status == 2


def test_what_a_model_writes_for_itself_is_no_input(cli, monkeypatch):
    scratch = "Path('in.txt').write_text(puzzle.name); Path('in.txt').read_text(); toll = 100"
    write_files("import psutil; psutil.virtual_memory()", scratch)
    stop_after_the_first_puzzle(cli, monkeypatch)
    assert cli(*BATCH, "--resume").status == 0


def test_rows_of_an_earlier_release_are_done_again_if_the_model_reads_a_file(cli, monkeypatch):
    write_files(*WAYS["late import"])
    stop_after_the_first_puzzle(cli, monkeypatch)
    header, line = Path("out.csv.partial").read_text().splitlines()
    record = {"task": 0, "result": json.loads(line)["result"]["report"]}
    record["crc"] = zlib.crc32(json.dumps(record, separators=(",", ":")).encode() + b"\n")
    Path("out.csv.partial").write_text(f"{header}\n{json.dumps(record)}\n", newline="")
    set_toll(200)
    assert (cli(*BATCH, "--resume").status, objectives()) == (0, [200, 200])


@pytest.mark.parametrize("way", ["late import", "data at import"])
def test_a_comparison_runs_a_model_again_after_an_edit(cli, way):
    write_files(*WAYS[way])
    cli(*COMPARE)
    assert "Taken from before: 1 run" in cli(*COMPARE, "--resume").words
    set_toll(200)
    assert "Taken from before" not in cli(*COMPARE, "--resume").words
    assert objectives() == [200]


def test_an_edit_between_two_runs_of_one_command_ends_it(cli):
    edit = "import os; os.system('echo TOLL = 200 > prices.py')"
    write_files("import prices", f"toll = prices.TOLL; {edit}")
    ran = cli(*COMPARE, "--seeds", 2)
    assert ran.status == 2 and "prices.py was changed while a model was using it" in ran.err
    assert not Path("out.csv").exists()
