"""A comparison over a set of puzzles: its summary, its page, and going on with it."""

import csv
import json
import shutil
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks.models.run.compare import measure
from cubeworks.models.run.methods import resolved
from cubeworks.models.search import Monitor
from support.processes import COMMAND, wait_until

MINE = """
import cubeworks

def build_graph(puzzle):
    graph = cubeworks.build_graph(puzzle)
    graph.remove_nodes_from([node for node in graph if node.cell == (2, 2)])
    return graph
"""
COMPARE = ["compare", "set", "--repeats", "1", "--time-limit", "20", "--csv", "raw.csv"]


def table(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def add_puzzle(name, goal):
    fields = {"name": "Same", "die": "1,6,5,2,3,4", "start": "0,0", "goal": goal, "board": "4x4"}
    Path("set").mkdir(exist_ok=True)
    Path("set", f"{name}.json").write_text(json.dumps(fields))


@pytest.fixture
def runs(cli, monkeypatch):
    """A folder of two puzzles and a model file. Each run is made in this process, and listed."""
    add_puzzle("a", "0,1")
    add_puzzle("b", "2,2")
    Path("mine.py").write_text(MINE)
    made = []

    def here(bench, puzzle, method, options, repeats):
        made.append(f"{Path(puzzle.file or '').stem} {method.name}")
        return measure.measure_here(puzzle, method, options, repeats, Monitor())

    monkeypatch.setattr(measure.Bench, "measure", here)
    monkeypatch.setattr(measure.Bench, "resolve", lambda _, method, limit: resolved(method))
    return made


def test_killed_and_resumed_it_repeats_no_run_and_its_par2_follows_from_the_rows(cli, runs):
    command = [*COMPARE, "--methods", "astar,dijkstra,mine.py", "--summary", "s.csv"]
    partial = Path("s.csv.partial")
    with subprocess.Popen([*COMMAND, *command]) as first:
        wait_until(lambda: partial.exists() and partial.read_text().count("\n") > 3)
        first.kill()
    kept = [json.loads(line)["result"]["result"] for line in partial.read_text().splitlines()[1:]]
    assert "add --resume" in cli(*command).err
    ran = cli(*command, "--resume")
    assert ran.status == 0 and not partial.exists()
    assert runs == ["b astar", "b dijkstra", "b mine"][len(kept) - 3 :] != []
    rows = table("raw.csv")
    assert [float(row["seconds"]) for row in rows[: len(kept)]] == [k["seconds"] for k in kept]

    assert [rows[-1][key] for key in ("status", "agrees")] == ["unsolvable", "False"]
    scores = {}
    for row in rows:
        score = float(row["seconds"]) if row["agrees"] == "True" else 40
        scores.setdefault(row["method"], []).append(score)
    scores["virtual best"] = list(map(min, *scores.values()))
    summary = {row["method"]: row for row in table("s.csv")}
    assert ",".join(summary["mine"]) == "kind,method,puzzles,decided,wrong,fastest,par2"
    assert {method: float(row["par2"]) for method, row in summary.items()} == pytest.approx(
        {method: statistics.mean(found) for method, found in scores.items()}
    )
    assert [summary["mine"][key] for key in ("puzzles", "decided", "wrong")] == ["2", "1", "1"]
    assert ran.out.startswith("2 rolling cubes") and "Same (set/b.json)" in ran.out.replace(
        "\\", "/"
    )
    again = cubeworks.summarise(pd.read_csv("raw.csv"))
    pd.testing.assert_frame_equal(again, pd.read_csv("s.csv"))


def test_a_finished_comparison_is_extended(cli, runs):
    def new_runs(*more):
        runs.clear()
        assert cli(*COMPARE, "--resume", *more).status == 0
        return runs

    assert new_runs("--methods", "mine.py") == ["a mine", "b mine"]
    assert new_runs("--methods", "astar,mine.py") == ["a astar", "b astar"]
    add_puzzle("0", "1,1")
    assert new_runs("--methods", "astar,mine.py") == ["0 astar", "0 mine"]
    before = pd.read_csv("raw.csv")
    assert new_runs("--methods", "astar,mine.py", "--summary", "s.csv") == []
    pd.testing.assert_frame_equal(pd.read_csv("raw.csv"), before)
    Path("mine.py").write_text(MINE.replace("(2, 2)", "(3, 3)"))
    assert new_runs("--methods", "astar,mine.py") == ["0 mine", "a mine", "b mine"]
    add_puzzle("a", "0,2")
    assert new_runs("--methods", "astar") == ["a astar"]
    assert len(new_runs("--methods", "astar", "--seed", 1)) == 3
    runs.clear()
    assert cli(*COMPARE, "--methods", "astar").status == 0 and len(runs) == 3


def test_ctrl_c_keeps_the_finished_runs_and_the_earlier_table(cli, runs, monkeypatch):
    def interrupted(bench, puzzle, method, options, repeats):
        if len(runs) == 3:
            bench._monitor.interrupt.set()
            return measure.Measurement(cubeworks.Result.of(puzzle, cubeworks.Status.STOPPED))
        return here(bench, puzzle, method, options, repeats)

    here, command = measure.Bench.measure, [*COMPARE, "--methods", "astar,dijkstra"]
    Path("raw.csv").write_text("earlier")
    with monkeypatch.context() as patched:
        patched.setattr(measure.Bench, "measure", interrupted)
        ran = cli(*command)
    assert (ran.status, Path("raw.csv").read_text()) == (3, "earlier")
    assert "dijkstra" in ran.out and "--resume does the rest" in ran.err
    assert cli(*command, "--resume").status == 0
    assert runs == ["a astar", "a dijkstra", "b astar", "b dijkstra"]


def test_an_answer_after_the_limit_is_undecided(cli, runs, monkeypatch):
    solve = measure.solve
    monkeypatch.setattr(measure, "solve", lambda *a, **k: replace(solve(*a, **k), seconds=21))
    ran = cli(*COMPARE, "--methods", "astar", "--summary", "s.csv")
    assert {row["status"] for row in table("raw.csv")} == {"stopped"}
    assert table("s.csv")[0]["par2"] == "40.0" and "No method decided" in ran.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--resume", "--resume needs"),
        ("--excel", "goes with --csv"),
        ("--methods mine.py --csv mine.py", "it is an input"),
        ("--csv old.csv --resume", "leave out --resume"),
        ("--csv bad.csv --resume", "can't read the runs"),
    ],
)
def test_refusals(cli, runs, options, cause):
    for name in ("old.csv", "bad.csv.runs"):
        Path(name).write_text("old")
    ran = cli("compare", "set", *options.split())
    assert (ran.status, runs) == (2, []) and cause in ran.err


def test_the_summary_ranks_and_counts():
    rows = [
        (1, "slow", "solved", True, 3),
        (1, "quick", "solved", True, 1),
        (1, "lucky", "wrong", False, 0.1),
        (1, "picky", "solved", True, 1),
        (2, "slow", "unsolvable", True, 5),
        (2, "quick", "stopped", None, 10),
        (2, "lucky", "invalid", None, None),
    ]
    raw = pd.DataFrame(rows, columns=["puzzle", "method", "status", "agrees", "seconds"])
    summary = cubeworks.summarise(raw.assign(kind="snake", name="a", file=None, time_limit=10))
    assert summary.drop(columns="kind").to_numpy().tolist() == [
        ["slow", 2, 2, 0, 1, 4],
        ["quick", 2, 1, 0, 1, 10.5],
        ["lucky", 2, 0, 1, 0, 20],
        ["picky", 1, 1, 0, 1, 1],
        ["virtual best", 2, 2, 0, 2, 3],
    ]
    with pytest.raises(cubeworks.InputError, match="no column 'kind'"):
        cubeworks.summarise(raw)


def test_python_takes_a_folder_and_a_frame(runs):
    Path("t.csv").write_text("chain\nTTTTTT\nTTTTTT\n")
    shutil.copy("t.csv", "set")
    found = cubeworks.compare(["set", pd.read_csv("t.csv")], "astar,backtrack", repeats=1)
    summary = cubeworks.summarise(found)
    assert list(summary["puzzles"]) == list(summary["decided"]) == [2, 2, 4, 4]
    assert cubeworks.summarise(found[:0]).empty


def test_the_page_fits_a_phone_and_marks_the_fastest(cli, runs, open_html):
    add_puzzle("b", "3,3")
    options = "--methods graph,astar,per-cell --html c.html --out notes"
    assert cli(*COMPARE, *options.split()).status == 0
    tab = open_html(Path("c.html").read_text(encoding="utf-8"), phone=True)
    summary, times = tab.locator("details").nth(0), tab.locator("details").nth(1)
    captions = [words.split(" ")[0] for words in summary.locator("figcaption").all_inner_texts()]
    assert captions == ["Cactus", "Performance", "Model"]
    assert "forgets how the die stands" in summary.inner_text()
    assert (times.locator(".fastest").count(), times.locator(".wrong").count()) == (2, 1)
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert summary.locator(".scrolls").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert "(rolling-cactus.png)" in Path("notes/README.md").read_text(encoding="utf-8")
    assert Path("notes/rolling-cactus.png").exists()
