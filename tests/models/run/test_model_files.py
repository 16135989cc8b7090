"""A model file is solved as it is written, however it is run."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from ortools.sat.python import cp_model

import cubeworks
from cubeworks.models.cpsat.call import SolverCall
from cubeworks.models.run.methods import METHODS
from cubeworks.models.search import Search
from support.cases import ROOT
from support.models import SCRIPTS, edited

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


@pytest.mark.parametrize("name", [m.name for m in METHODS.values() if m.script])
def test_our_model_files_import_only_public_names(name):
    text = METHODS[name].script.read_text(encoding="utf-8")
    assert "from cubeworks" not in text
    assert set(re.findall(r"\bcubeworks\.(\w+)", text)) <= set(cubeworks.__all__)


def test_a_rule_and_an_objective_that_are_not_symmetric(solved):
    assert solved("classic", edited("snake", CORNER))["cells"][0] == [2, 2, 2]
    counted = solved("classic", "mine.py", "--count")
    assert (counted["method"], counted["count"], counted["cells"][0]) == ("mine", 1, [2, 2, 2])
    best = solved("classic", edited("snake", HEIGHT))
    assert (best["cells"][0][2], best["objective"], best["bound"]) == (2, 2, 2)


def test_the_same_as_a_script(cli, process):
    record = process("classic", "--json", script=edited("snake", CORNER)).record
    assert record["cells"][0] == [2, 2, 2]
    assert record["method"] == "mine"
    script = edited("rolling", EDGES + "edge['cost'] *= 0.01")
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
    assert (record["method"], record["cells"][0]) == ("model", [2, 2, 2])
    assert subprocess.check_output([sys.executable, "-c", program], **settings) == "[2, 2, 2]\n"


def test_nothing_depends_on_a_files_text(solved):
    text = SCRIPTS["snake"].read_text(encoding="utf-8")
    Path("copy.py").write_text(text, encoding="utf-8")
    text = text.replace("    add_pins(model)", "    add_pins(model)  # joined my note")
    text = text.replace("runs straight through", "goes through").replace(
        "Each cubelet", "Every one"
    )
    Path("mine.py").write_text(text.replace("add_adjacency", "add_links"), newline="\r\n")
    methods = ["copy.py", "mine.py", "cpsat"]
    copy, *others = (solved("cubra-red", method, "--count") for method in methods)
    for other in (copy, *others):
        other["stats"].pop("build_seconds")
        assert (other["count"], other["applied"]["symmetries"]) == (10, 48)
        assert (other["stats"], other["applied"]) == (copy["stats"], copy["applied"])


def rewritten(old, new, kind="snake"):
    text = SCRIPTS[kind].read_text(encoding="utf-8")
    assert text.count(old) == 1
    Path("mine.py").write_text(text.replace(old, new), encoding="utf-8")
    return "mine.py"


SOLVE = "    return solver.solve(cp, watch(solver))"


def test_the_lines_that_call_the_solver_and_read_its_answer_are_the_ones_that_run(solved):
    limit = rewritten(SOLVE, f"    solver.parameters.max_number_of_conflicts = 1\n{SOLVE}")
    record = solved("all-turns", limit, status=3)
    assert record["applied"]["parameters"]["max_number_of_conflicts"] == 1
    assert record["applied"]["parameters"]["search_branching"] == "FIXED_SEARCH"
    backwards = rewritten(
        "for cubelet in model.at for cell,", "for cubelet in model.at[::-1] for cell,"
    )
    assert "whose joint" in solved("classic", backwards, status=4)["reason"]


@pytest.mark.parametrize(
    ("lines", "status", "words"),
    [
        ("    return solver.solve(cp)", 4, "must return solver.solve(cp, watch(solver))"),
        ("    watch(solver)\n    return solver.solve(cp)", 4, "must return solver.solve"),
        (f"    cp.add_bool_or([])\n{SOLVE}", 4, "changed the model"),
        (f"    solver.parameters.num_workers = 4\n{SOLVE}", 2, "would miss solutions"),
    ],
)
def test_no_edit_of_the_call_gives_a_false_count(solved, lines, status, words):
    assert words in solved("tiny", rewritten(SOLVE, lines), "--count", status=status)["reason"]


def test_a_models_own_parameters_serve_in_a_solver_of_ones_own():
    model, solver = cubeworks.build_model("classic"), cp_model.CpSolver()
    for name, value in model.parameters.items():
        setattr(solver.parameters, name, value)
    assert solver.solve(model.cp) == cp_model.OPTIMAL and len(repr(model)) < 200
    assert model.parameters.keys() == cubeworks.solve(model).applied["parameters"].keys()


def test_a_strengthening_that_needs_another_says_so():
    with pytest.warns(UserWarning, match="'straights' is stated in terms of 'degrees'"):
        model = cubeworks.build_model("tiny", strengthenings=["straights"])
    assert cubeworks.solve(model).applied["strengthenings"] == ["degrees", "straights"]


def test_a_limit_gives_the_best_so_far_and_its_bound(solved):
    Path("slots.txt").write_text("?" * 25)
    script = edited("snake", HARD)
    record = solved("slots.txt", script, "--param", "stop_after_first_solution=true", status=3)
    assert len(record["cells"]) == 27 and 0 < record["objective"] < record["bound"]


def test_the_time_limit_keeps_the_best_so_far_in_python(monkeypatch):
    model = cubeworks.build_model({"chain": "?" * 25})
    exec(HARD, {"model": model})
    # The time is up as soon as there is a solution, however slow the machine is.
    found, hear = [], SolverCall.on_solution_callback
    monkeypatch.setattr(SolverCall, "on_solution_callback", lambda c: hear(c) or found.append(1))
    monkeypatch.setattr(Search, "seconds", property(lambda _: 99 * bool(found)))
    result = cubeworks.solve(model, time_limit=1)
    assert (result.status, len(result.cells)) == ("stopped", 27) and "time limit" in result.reason
    assert result.objective < result.bound


def test_no_solution_is_the_models_and_gets_no_advice(cli):
    ran = cli("solve", "classic", "--method", edited("snake", "model.cp.add_bool_or([])"))
    assert ran.status == 1 and "the model, as it is written, has no solution" in ran.words
    assert "the puzzle itself has one" in ran.words and "recount" not in ran.out


def test_a_dropped_rule_shows_the_answer_and_names_the_rule(cli):
    script = edited("snake", without="add_turn_joints(model)")
    ran = cli("solve", "all-turns", "--method", script, "--json", "--html", "a.html")
    assert (ran.status, len(ran.record["cells"])) == (4, 27)
    assert "whose joint is a turn" in ran.record["reason"] and "layer 1" in ran.err
    assert cli("snake", "T" * 10, "--box", "2x2x3", "--method", script, "--count").status == 4


def test_a_cheap_proof_is_about_the_puzzle(cli, solved, monkeypatch):
    Path("long.toml").write_text('chain = "SSTTTT"\nbox = 2')
    loose = edited("snake", without="add_straight_joints(model)")
    assert "whose joint is straight" in solved("long.toml", loose, status=4)["reason"]
    reason = solved("long.toml", "cpsat", status=1)["reason"]
    assert "nor has the puzzle itself: the segment that starts" in reason
    monkeypatch.setattr("cubeworks.models.run.solve.SOON", 1e-9)
    reason = solved("long.toml", loose, status=1)["reason"]
    assert reason.startswith("the puzzle itself has no answer: the segment that starts")


def test_a_slip_is_looked_for_in_the_puzzle_whoever_solves_it(cli):
    ran = cli("snake", "33332223322323232", "--method", edited("snake"), "--json")
    assert ran.status == 1 and ran.record["suggestions"][0]["toy"] == "Classic"


def test_a_cubelet_on_no_cell(cli):
    ran = cli(
        "solve",
        "tiny",
        "--method",
        edited("snake", without=["add_cell_assignment(model)", "add_no_overlap(model)"]),
    )
    assert ran.status == 4 and "cells, not on one" in ran.err


def test_changed_edge_costs(solved):
    record = solved(
        "chessboard",
        edited("rolling", EDGES + "edge['cost'] += 10 * (edge['roll'] == 'R')"),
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


def test_negative_costs_are_refused(solved):
    script = edited("rolling", EDGES + "edge['cost'] -= 2")
    assert "negative cost -1" in solved("chessboard", script, status=2)["reason"]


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
        ("x = 1", "must define one of build_model, build_tour"),
        ("def build_model(puzzle): pass", "with `at` or `positions`"),
        ("def build_graph(puzzle): pass", "it defines none of build_model, answers"),
        ("KIND = 'rolling'\ndef answers(puzzle): pass", "it is for rolling cubes"),
        ("KIND = 'die'\ndef answers(puzzle): pass", 'KIND must be "snake" or "rolling"'),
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
    snake, rolling = (process("--help", script=SCRIPTS[k]).out for k in ("snake", "rolling"))
    assert all(option in snake for option in ("--param", "--explain", "--export", "--count"))
    assert "--export" in rolling and not re.search("--(param|log|explain|workers)", rolling)
    assert not re.search("--(method|raw|trace)", snake + rolling)
