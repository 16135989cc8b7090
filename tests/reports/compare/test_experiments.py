"""A comparison over a set of puzzles: its summary, its page, and going on with it."""

import csv
import json
import re
import shutil
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks.models.run.compare import measure
from cubeworks.models.run.methods import METHODS
from cubeworks.models.search import Monitor
from cubeworks.reports.compare import text
from cubeworks.reports.compare.summary import scored
from support import liars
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
        measured = measure.measure_here(puzzle, method, options, repeats, Monitor())
        return replace(measured, result=replace(measured.result, puzzle=puzzle))

    monkeypatch.setattr(measure.Bench, "measure", here)
    monkeypatch.setattr(
        measure.Bench, "outline", lambda _, source, options: source.load().outline()
    )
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
    assert (
        ",".join(summary["mine"])
        == "kind,method,puzzles,decided,wrong,fastest,par2,cheapest,cost_rank"
    )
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
    Path("old.csv").write_text("old")
    Path("bad.csv.runs").write_text('[["' + "0" * 64 + '-1", {"result"')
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
    assert summary.loc[:, "method":"par2"].to_numpy().tolist() == [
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


def test_each_seed_is_an_instance_and_joined_tables_add_up(cli, runs):
    ran = cli(*COMPARE, "--methods", "astar,dijkstra", "--seeds", 3, "--seed", 4)
    rows = pd.read_csv("raw.csv")
    assert list(rows["seed"][:6]) == [4, 4, 5, 5, 6, 6] and not rows["seeded"].any()
    assert (
        "2 rolling cubes with 3 seeds" in ran.out and "raw.csv.runs holds these runs" in ran.words
    )
    assert (
        "seeds 4 to 6" in ran.words and "A seed makes no difference to astar, dijkstra" in ran.words
    )
    assert list(cubeworks.summarise(rows)["puzzles"]) == [6] * 3
    assert list(cubeworks.summarise(pd.concat([rows, rows]))["puzzles"]) == [12] * 3


def test_a_best_is_named_only_over_shared_puzzles():
    rows = [(1, "a", 1), (1, "b", 2), (2, "a", 90), (3, "c", 0.1)]
    raw = pd.DataFrame(rows, columns=["puzzle", "method", "seconds"])
    raw = raw.assign(name=raw["puzzle"].map(" xyz".__getitem__), kind="snake", file=None)
    raw = raw.assign(status="solved", agrees=True, time_limit=100)
    assert text.conclusions(scored(raw[:3])) == [
        "Best by PAR2: a, which decided 1 of 1. "
        "That is over the puzzles that all the methods share (x), where its PAR2 is 1.0000."
    ]
    assert "none is named the best" in text.conclusions(scored(raw))[0]


def test_a_count_and_a_models_own_objective_are_shown(cli, runs):
    Path("toll.py").write_text(
        MINE.replace(
            "graph.remove_nodes_from(", "[e.update(cost=7) for e in graph.edges.values()], ("
        )
    )
    ran = cli(
        "compare",
        "dice",
        "--count",
        "--methods",
        "graph,astar,toll.py",
        "--repeats",
        1,
        "--csv",
        "raw.csv",
    )
    assert re.search(r"cost +count .*objective", ran.out) and re.search(r"toll .* 42 ", ran.out)
    assert [row["counted"] for row in table("raw.csv")] == ["5", "", "20"]
    assert list(
        cubeworks.summarise(pd.read_csv("raw.csv")).set_index("method")["decided"][
            ["graph", "astar"]
        ]
    ) == [1, 0]


def test_only_a_search_gets_the_cheap_proofs_and_each_row_says_what_was_applied(runs):
    methods, odd = ["cpsat", "cpsat-circuit", "backtrack"], {"chain": "SSTTTT", "box": 2}
    found = cubeworks.compare([odd, "tiny"], methods, repeats=1, params={"linearization_level": 1})
    assert list(found["variables"][:3].notna()) == [True, True, False] and found["effort"][2] == 0
    applied = [json.loads(one) for one in found["applied"][3:5]]
    assert [one["parameters"]["linearization_level"] for one in applied] == [1, 1]
    assert [len(one["strengthenings"]) for one in applied] == [3, 0] and found["status"][
        5
    ] == "solved"


def test_a_broken_formulation_of_ours_is_our_failure(cli, runs, monkeypatch):
    broken = liars.lying("cpsat-circuit", liars.none)
    monkeypatch.setitem(METHODS, "cpsat-circuit", broken)
    ran = cli("compare", "tiny", "--methods", "cpsat-circuit")
    assert ran.status == 4 and "finds the puzzle solved" in ran.words


@pytest.mark.parametrize("chart", ["cactus", "profile", "size"])
def test_a_chart_can_be_read_without_colour_and_saved_as_a_pdf(runs, chart):
    found = cubeworks.compare(["set", "tiny"], ["graph", "astar", "flow", "cpsat"], repeats=1)
    figure = cubeworks.plot(found, chart)
    figure.savefig("chart.pdf")
    assert Path("chart.pdf").read_bytes().startswith(b"%PDF") and len(figure.axes) == 2
    rolling = figure.axes[0]
    low, high = rolling.get_xlim()
    assert sum(low <= tick <= high for tick in rolling.get_xticks()) >= 2
    key = rolling.get_legend()
    assert len({line.get_marker() for line in key.get_lines()}) == len(key.get_lines())
    assert not any("flow" in label.get_text() for label in key.get_texts())


def test_an_ambiguous_chain_is_refused_and_the_others_are_compared(cli, runs):
    Path("toy.toml").write_text('chain = "2,3,4,5,7,8,9,10"\nbox = "2x2x3"')
    ran = cli("compare", "toy.toml", "tiny", "--methods", "backtrack", "--repeats", 1)
    assert (ran.status, runs) == (2, ["tiny backtrack"]) and "--notation turns-from-0" in ran.err
