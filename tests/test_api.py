"""The Python interface, and what modellers can do with it."""

import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from ortools.sat.python import cp_model

import cubeworks
from cubeworks.models.snake.cpsat.snake_model import STRENGTHENINGS
from support.cases import ROOT
from support.snakes import brute_force, random_snake


def test_a_rule_that_is_not_symmetric_still_finds_its_folding():
    for corner in [(0, 0, 0), (2, 0, 2), (2, 2, 2)]:
        model = cubeworks.build_model("classic")
        model.cp.add(model.at[0][corner] == 1)
        result = cubeworks.solve(model, workers=2, seed=3)
        assert (result.method, result.cells[0]) == ("cpsat", corner)


def test_an_objective_gives_the_best_folding_and_not_the_first():
    puzzle = cubeworks.load({"chain": "?" * 10, "box": "2x2x3"})
    model = cubeworks.build_model(puzzle)
    model.cp.maximize(sum(k * z * at[x, y, z] for k, at in enumerate(model.at) for x, y, z in at))
    assert [z for _, _, z in cubeworks.solve(model).cells] == [0] * 4 + [1] * 4 + [2] * 4
    with pytest.raises(cubeworks.InputError, match="objective"):
        cubeworks.solve(model, count=True)


@pytest.mark.parametrize("workers", [2, 5])
@pytest.mark.parametrize("parts", [[], None])
def test_several_workers_find_and_prove(workers, parts):
    for chain, status in (("TTTTTTTTTT", "solved"), ("STSTSTSTST", "unsolvable")):
        model = cubeworks.build_model({"chain": chain, "box": "2x2x3"}, strengthenings=parts)
        assert cubeworks.solve(model, workers=workers).status == status


def test_a_rule_can_leave_nothing():
    model = cubeworks.build_model("classic")
    model.cp.add(model.at[0][1, 1, 1] == 1)
    assert cubeworks.solve(model).status == "unsolvable"


@pytest.mark.parametrize("parts", [[], ["degrees"], ["strategy"], list(STRENGTHENINGS)], ids=str)
@pytest.mark.parametrize("symmetry_breaking", [False, True])
def test_no_optional_part_changes_a_count(parts, symmetry_breaking):
    for puzzle in (random_snake(seed, [(2, 2, 2), (2, 2, 3), (1, 3, 4)]) for seed in range(12)):
        model = cubeworks.build_model(
            puzzle, symmetry_breaking=symmetry_breaking, strengthenings=parts
        )
        assert cubeworks.solve(model, count=True).count == brute_force(puzzle)[0]


@pytest.mark.parametrize(("symmetry_breaking", "solutions"), [(False, 48), (True, 1)])
def test_symmetry_breaking_is_exact(symmetry_breaking, solutions):
    class Counter(cp_model.CpSolverSolutionCallback):
        count = 0

        def on_solution_callback(self):
            self.count += 1

    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.solve(cubeworks.build_model("classic", symmetry_breaking=symmetry_breaking).cp, counter)
    assert counter.count == solutions


def test_an_invalid_model_is_never_unsolvable():
    model = cubeworks.build_model("tiny")
    model.cp.add(model.cp.new_int_var(0, 2**62, "huge") * 4 >= 1)
    with pytest.raises(RuntimeError, match="rejected the model"):
        cubeworks.solve(model)


def test_a_changed_graph():
    graph = cubeworks.build_graph("dice", margin=4)
    graph.remove_nodes_from([state for state in graph if state.cell in {(3, 3), (4, 4)}])
    result = cubeworks.solve(graph)
    walls = "\n".join("".join(".#"[x == y in (7, 8)] for x in range(14)) for y in range(13, -1, -1))
    fields = {"die": [1, 6, 5, 2, 3, 4], "start": [6, 6], "goal": [9, 9], "board": {"map": walls}}
    assert result.cost == cubeworks.solve(fields).cost
    graph.remove_nodes_from(graph.graph["goals"])
    assert cubeworks.solve(graph).status == "unsolvable"


def test_exports(tmp_path):
    model, graph = cubeworks.build_model("tiny"), cubeworks.build_graph("chessboard")
    cubeworks.export(model, tmp_path / "model.txt")
    cubeworks.export(graph, tmp_path / "graph.graphml")
    again = cp_model.CpModel()
    assert again.proto.parse_text_format((tmp_path / "model.txt").read_text())
    assert len(again.proto.constraints) == len(model.cp.proto.constraints)
    read = nx.read_graphml(tmp_path / "graph.graphml")
    start = next(node for node, is_start in read.nodes(data="start") if is_start)
    costs = nx.shortest_path_length(read, start, weight="cost")
    cheapest = min(costs[node] for node, is_goal in read.nodes(data="goal") if is_goal)
    assert cheapest + 5 == cubeworks.solve("chessboard").cost


def test_a_result_is_exported_by_the_suffix(tmp_path):
    result = cubeworks.solve("dice")
    for name, mark in {
        "a.csv": b"dice,6,R,1,5,5,4,25",
        "a.HTML": b"<canvas",
        "a.svg": b"<svg",
    }.items():
        cubeworks.export(result, tmp_path / name)
        assert mark in (tmp_path / name).read_bytes()
    with pytest.raises(cubeworks.InputError, match=r"\.csv, \.html"):
        cubeworks.export(result, tmp_path / "a.doc")


def test_a_notebook_shows_the_picture():
    assert cubeworks.solve("tiny")._repr_png_().startswith(b"\x89PNG")


def test_every_public_name_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [
        name for name in cubeworks.__all__ if not re.search(rf"`{name}`|def {name}\(", manual)
    ] == []


def test_check_takes_an_answer_in_any_form(tmp_path):
    verdict = cubeworks.check("dice", "RRFFFR")
    assert (verdict.legal, verdict.cost, verdict.rolls, verdict.optimum) == (True, 26, 6, 25)
    assert not cubeworks.check("dice", "FRFFR")
    with pytest.raises(cubeworks.InputError, match="None is not a route"):
        cubeworks.check("dice", None)
    for name in ("dice", "tiny"):
        result = cubeworks.solve(name)
        cubeworks.export(result, tmp_path / "a.csv")
        table = result.to_frame()
        cells = table.filter(["x", "y", "z"]).to_numpy()
        forms = [result, result.to_dict(), table, cells, tmp_path / "a.csv"]
        assert all(cubeworks.check(name, form) for form in [*forms, result.route or result.cells])


@pytest.mark.parametrize("name", ["dice", "marsh", "corridor"])
def test_costs_are_those_of_solving_to_each_cell(name):
    puzzle, table = cubeworks.load(name), cubeworks.costs(name, margin=1)
    assert list(table) == ["x", "y", "cost"]
    for x, y, cost in table.dropna().sample(6, random_state=1).itertuples(index=False):
        rules = replace(puzzle.rules, must_move=False, goal_shows=())
        there = replace(puzzle, goal=(x, y), via=(), rules=rules)
        assert cubeworks.solve(there, "astar").cost == cost


def test_costs_out_of_reach_and_past_the_limit():
    fields = {"die": "1,6,5,2,3,4", "start": "0,0", "goal": "2,0"}
    walled = cubeworks.costs({**fields, "board": {"map": ". # ."}})
    assert (walled["cost"][0], list(walled["cost"].isna())) == (5, [False, True, True])
    assert len(cubeworks.costs("horizon", margin=1)) == 9
    for puzzle, cause in (({**fields, "board": "9999x9999"}, "past the limit"), ("tiny", "snake")):
        with pytest.raises(cubeworks.InputError, match=cause):
            cubeworks.costs(puzzle)


def test_an_order_that_nothing_meets():
    assert cubeworks.census(3, loop=True).empty
    with pytest.warns(UserWarning, match="made 0 of 1"):
        assert cubeworks.design("3x3x3", loop=True) == []
    (made,) = cubeworks.design(cubeworks.load("stairs"), seed=np.int64(2))
    assert made.shape == cubeworks.load("stairs").shape
