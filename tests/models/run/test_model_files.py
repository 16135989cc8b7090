"""A model file is solved as it is written, however it is run."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import cubeworks
from cubeworks.models.model_file import digest
from cubeworks.models.run.methods import METHODS
from cubeworks.models.search import Search
from cubeworks.models.snake.symmetry import Classes
from support.cases import ROOT
from support.models import SCRIPTS, edited
from support.snakes import placements, random_snake

ages = pytest.mark.parametrize("age", ["today", "released"])
CORNER = "model.cp.add(model.at[0][2, 2, 2] == 1)"
HEIGHT = "model.cp.maximize(sum(z * at for (x, y, z), at in model.at[0].items()))"
HARD = (
    "model.cp.maximize(sum((k * 7 + x * 5 + y * y * 3 + z * k * k) % 11 * at[x, y, z]"
    " for k, at in enumerate(model.at) for x, y, z in at))"
)
EDGES = "for _, _, edge in graph.edges(data=True): "


@pytest.fixture
def solved(cli):
    def solve(puzzle, method, *options, status=0):
        ran = cli("solve", puzzle, "--method", method, "--json", *options)
        assert ran.status == status, ran.err
        return ran.record

    return solve


@pytest.mark.parametrize("name", [m.name for m in METHODS.values() if m.file and m.file.digests])
def test_the_table_of_methods_knows_our_model_files(name):
    """If a change keeps the model to just the puzzle's rules, put its digest in the table."""
    assert digest(METHODS[name].file.text) in METHODS[name].file.digests


@pytest.mark.parametrize("name", [m.name for m in METHODS.values() if m.file])
def test_our_model_files_import_only_public_names(name):
    text = METHODS[name].file.text
    assert "from cubeworks" not in text
    assert set(re.findall(r"\bcubeworks\.(\w+)", text)) <= set(cubeworks.__all__)


@ages
def test_a_rule_and_an_objective_that_are_not_symmetric(solved, age):
    assert solved("classic", edited("snake", CORNER, age=age))["cells"][0] == [2, 2, 2]
    counted = solved("classic", "mine.py", "--count")
    assert (counted["method"], counted["count"], counted["cells"][0]) == ("mine", 1, [2, 2, 2])
    best = solved("classic", edited("snake", HEIGHT, age=age))
    assert (best["cells"][0][2], best["objective"], best["bound"]) == (2, 2, 2)


@ages
def test_the_same_as_a_script(cli, process, age):
    record = process("classic", "--json", script=edited("snake", CORNER, age=age)).record
    assert record["cells"][0] == [2, 2, 2]
    assert record["method"] == {"today": "mine", "released": "cpsat"}[age]
    script = edited("rolling", EDGES + "edge['cost'] *= 0.01", age=age)
    record = process("chessboard", "--json", script=script).record
    cost = cubeworks.solve("chessboard").cost
    assert (record["cost"], record["objective"]) == (cost, (cost - 5) / 100)


def test_the_script_edited_in_place(cli, tmp_path):
    package = tmp_path / "clone/cubeworks"
    for folder in ("data", "models", "reports"):
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("*.nb?"))
    for file in ROOT.glob("*.py"):
        shutil.copy(file, package)
    script = edited("snake", CORNER, name=package / "models/snake/model.py")
    program = "import cubeworks as c; print(list(c.solve('classic', 'cpsat').cells[0]))"
    settings = {"env": {**os.environ, "PYTHONPATH": str(package.parent)}, "text": True}
    record = json.loads(
        subprocess.check_output([sys.executable, script, "classic", "--json"], **settings)
    )
    assert (record["method"], record["cells"][0]) == ("cpsat", [2, 2, 2])
    assert subprocess.check_output([sys.executable, "-c", program], **settings) == "[2, 2, 2]\n"


@ages
def test_an_unedited_copy_keeps_all_that_makes_ours_fast(solved, age):
    Path("copy.py").write_bytes(SCRIPTS["snake", age].read_bytes().replace(b"\n", b"\r\n"))
    copy, ours = (solved("classic", method, "--count") for method in ("copy.py", "cpsat"))
    assert copy["stats"]["branches"] == ours["stats"]["branches"]


@ages
def test_a_limit_gives_the_best_so_far_and_its_bound(solved, age):
    Path("slots.txt").write_text("?" * 25)
    script = edited("snake", HARD, age=age)
    record = solved("slots.txt", script, "--param", "stop_after_first_solution=true", status=3)
    assert len(record["cells"]) == 27 and 0 < record["objective"] < record["bound"]


def test_the_time_limit_keeps_the_best_so_far_in_python(monkeypatch):
    model = cubeworks.build_model({"chain": "?" * 25})
    exec(HARD, {"model": model})
    # The time is up as soon as there is a solution, however slow the machine is.
    monkeypatch.setattr(Search, "seconds", property(lambda search: 99 * bool(search.objective)))
    result = cubeworks.solve(model, time_limit=1)
    assert (result.status, len(result.cells)) == ("stopped", 27) and "time limit" in result.reason
    assert result.objective < result.bound


@ages
def test_no_solution_is_the_models_and_gets_no_advice(cli, age):
    ran = cli("solve", "classic", "--method", edited("snake", "model.cp.add_bool_or([])", age=age))
    assert ran.status == 1 and "the model, as it is written, has no solution" in ran.words
    assert "recount" not in ran.out


@ages
def test_a_dropped_rule_shows_the_answer_and_names_the_rule(cli, age):
    script = edited("snake", without="add_turn_joints(model)", age=age)
    ran = cli("solve", "all-turns", "--method", script, "--json", "--html", "a.html")
    assert (ran.status, len(ran.record["cells"])) == (4, 27)
    assert "whose joint is a turn" in ran.record["reason"] and "layer 1" in ran.err
    assert cli("snake", "T" * 10, "--box", "2x2x3", "--method", script, "--count").status == 4


def test_cheap_proofs_assume_the_stock_rules(cli):
    Path("long.toml").write_text('chain = "SSTTTT"\nbox = 2')
    assert cli("solve", "long.toml", "--method", "cpsat").status == 1
    ran = cli(
        "solve", "long.toml", "--method", edited("snake", without="add_straight_joints(model)")
    )
    assert ran.status == 4 and "whose joint is straight" in ran.err


def test_a_cubelet_on_no_cell(cli):
    ran = cli("solve", "tiny", "--method", edited("snake", without="add_cell_assignment(model)"))
    assert ran.status == 4 and "cells, not on one" in ran.err


@pytest.mark.parametrize("seed", range(12))
def test_a_random_rule_or_objective_agrees_with_brute_force(cli, seed):
    rng = random.Random(seed)
    puzzle = random_snake(seed, [(2, 2, 2), (2, 2, 3), (1, 3, 4)])
    every, cells = list(placements(puzzle)), puzzle.shape.cells
    k, allowed = rng.randrange(len(cells)), rng.sample(cells, rng.randint(1, 3))
    rule = f"model.cp.add_bool_or([model.at[{k}][cell] for cell in {allowed}])"
    obeying = {tuple(folding) for folding in every if folding[k] in allowed}
    age = rng.choice(["today", "released"])
    listed = cubeworks.solve(puzzle, edited("snake", rule, age=age), all=True)
    paths = (tuple(map(puzzle.shape.index.get, folding)) for folding in obeying)
    assert listed.count == len(set(map(Classes(puzzle).canonical, paths)))
    assert set(listed.foldings) <= obeying

    worth = [{cell: rng.randint(-9, 9) for cell in cells} for _ in cells]
    goal = f"sum(w[c] * at[c] for w, at in zip({worth}, model.at) for c in at)"
    best = cubeworks.solve(puzzle, edited("snake", rule, f"model.cp.minimize({goal})", age=age))
    values = {folding: sum(map(dict.get, worth, folding)) for folding in obeying}
    assert best.objective == values.get(best.cells) == min(values.values(), default=None)


@ages
def test_changed_edge_costs(solved, age):
    record = solved(
        "chessboard",
        edited("rolling", EDGES + "edge['cost'] += 10 * (edge['roll'] == 'R')", age=age),
    )
    graph = cubeworks.build_graph("chessboard")
    exec(EDGES + "edge['cost'] += 10 * (edge['roll'] == 'R')", {"graph": graph})
    costs = nx.shortest_path_length(graph, graph.graph["start"], weight="cost")
    assert record["objective"] == min(costs[goal] for goal in graph.graph["goals"])
    assert record["cost"] == 5 + record["objective"] - 10 * record["route"].count("R")


@pytest.mark.parametrize("factor", [0.01, 1e-9, 1 / 3, 2.5])
def test_scaled_costs_keep_the_best_route_in_python(factor):
    graph, plain = cubeworks.build_graph("marsh"), cubeworks.solve("marsh")
    exec(EDGES + f"edge['cost'] *= {factor}", {"graph": graph})
    result = cubeworks.solve(graph)
    assert result.cost == plain.cost
    assert result.objective == pytest.approx((plain.cost - plain.puzzle.start_cost) * factor)


@ages
def test_negative_costs_are_refused(solved, age):
    script = edited("rolling", EDGES + "edge['cost'] -= 2", age=age)
    assert "negative cost -1" in solved("chessboard", script, status=2)["reason"]


def test_a_rule_on_the_plane_may_reach_past_the_first_window(solved):
    wall = "graph.remove_nodes_from([s for s in graph if s.x == 4 and -3 <= s.y <= 10])"
    assert solved("dice", edited("rolling", wall))["rolls"] >= 18


def test_a_route_that_breaks_a_rule_is_shown(solved):
    script = edited("rolling", "graph.graph['goals'] = [s for s in graph if s.cell == (1, 0)]")
    record = solved("chessboard", script, status=4)
    assert record["route"] == "R" and "not at the goal" in record["reason"]


@pytest.mark.parametrize("line", ["model.at[0][9, 9, 9]", "model.cp.add(", "cubeworks.load(1, 2)"])
def test_an_error_has_its_traceback_in_the_users_file(cli, line):
    ran = cli("solve", "classic", "--method", edited("snake", line))
    assert ran.status == 4 and 'mine.py", line ' in ran.err and "internal" not in ran.err
    assert "model_file.py" not in ran.err
    with pytest.raises((KeyError, SyntaxError, TypeError)):
        cubeworks.solve("classic", "mine.py")


def test_an_error_in_a_script(cli):
    script = edited("snake", "model.at[0][9, 9, 9]")
    ran = subprocess.run([sys.executable, script, "classic"], capture_output=True, text=True)
    assert ran.returncode == 4 and "model.at[0][9, 9, 9]" in ran.stderr
    assert "KeyError" in ran.stderr and "cli.py" not in ran.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "can't read the model file"),
        ("x = 1", "must define build_model(puzzle) or build_graph(puzzle)"),
        ("def build_model(puzzle): pass", "with `at` or `positions`"),
        ("def build_graph(puzzle): pass", "it is for rolling cubes"),
    ],
)
def test_a_file_that_is_no_model(solved, text, words):
    if text:
        Path("m.py").write_text(text)
    assert words in solved("classic", "m.py", status=2)["reason"]


def test_a_model_file_in_a_batch_and_a_comparison(cli):
    Path("My Models").mkdir()
    script = edited("snake", CORNER, name="My Models/Corner.py")
    ran = cli("solve", "classic", "cubra-red", "--method", script, "--jobs", 2, "--json")
    assert [(r["method"], r["cells"][0]) for r in ran.records] == [("Corner", [2, 2, 2])] * 2
    table = cubeworks.compare("classic", ["cpsat", Path(script)], repeats=1)
    assert table[["method", "status", "workers"]].to_numpy().tolist() == [
        ["cpsat", "solved", 1],
        ["Corner", "solved", 1],
    ]


def test_a_scripts_help_lists_what_applies_to_it(process):
    snake, rolling = (
        process("--help", script=SCRIPTS[k, "today"]).out for k in ("snake", "rolling")
    )
    assert all(option in snake for option in ("--param", "--explain", "--export", "--count"))
    assert "--export" in rolling and not re.search("--(param|log|explain|workers)", rolling)
    assert not re.search("--(method|raw|trace)", snake + rolling)
