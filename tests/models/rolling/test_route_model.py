"""`build_route`, and the formulation `cpsat-route`."""

import json
from pathlib import Path

import pytest

import cubeworks
from support.cases import CASES, ROOT, rows
from support.dice import every_route, random_rules_mix
from support.tours import plain

SCRIPT = ROOT / "models/rolling/formulations/route.py"
SMALL = {"die": [1, 6, 5, 2, 3, 4], "start": [0, 0], "goal": [2, 2], "board": [3, 3]}

# Any four rolls, of which two are R and two are F. It has no objective.
STAIRS = """
from types import SimpleNamespace
from ortools.sat.python import cp_model

def build_route(puzzle):
    cp = cp_model.CpModel()
    right = [cp.new_bool_var("") for _ in range(4)]
    cp.add(sum(right) == 2)
    model = SimpleNamespace(cp=cp, right=right)
    # more
    return model

def read_answer(model, value):
    return ["FR"[value(one)] for one in model.right]
"""
LATENESS = "sum(k * one for k, one in enumerate(right))"
COST_OF = "def cost_of(puzzle, rolls): return sum(k for k, r in enumerate(rolls) if r == 'R')"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stairs(more="", after=""):
    Path("stairs.py").write_text(STAIRS.replace("# more", more) + after, encoding="utf-8")
    return "stairs.py"


@pytest.mark.parametrize("row", rows("rolling/rules.csv"), ids=lambda row: row["file"])
def test_known_costs_and_rolls(row):
    puzzle = CASES / "rolling/rules" / row["file"]
    ours, graph = (cubeworks.solve(puzzle, method) for method in ("cpsat-route", "graph"))
    assert (ours.status, ours.cost, ours.rolls) == (graph.status, graph.cost, graph.rolls)
    assert ours.cost == ours.objective and not ours.own_rules


@pytest.mark.parametrize("seed", range(25))
def test_it_has_the_best_routes_of_the_graph(seed):
    puzzle = random_rules_mix(seed, tour=False, largest=3)
    ours, graph = (cubeworks.solve(puzzle, method, all=True) for method in ("cpsat-route", "graph"))
    assert (ours.status, ours.cost, ours.rolls) == (graph.status, graph.cost, graph.rolls)
    assert {(r, r.die) for r in ours.routes} == {(r, r.die) for r in graph.routes}


def test_of_routes_that_cost_nothing_the_shortest_are_best():
    result = cubeworks.solve(SMALL | {"die": [0] * 6}, "cpsat-route", count=True)
    assert (result.cost, result.rolls, result.count) == (0, 4, 6)


@pytest.mark.parametrize("goal", [[2, 2], [0, 0]])
def test_no_loop_apart_from_the_route_can_meet_an_added_rule(goal):
    call = "    minimise_cost(model)\n"
    text = SCRIPT.read_text(encoding="utf-8").replace(call, f"{call}    cp.add(length >= 12)\n")
    Path("long.py").write_text(text, encoding="utf-8")
    result = cubeworks.solve(SMALL | {"goal": goal}, "long.py")
    assert result.rolls >= 12 and result.cost == result.objective


def test_parameters_the_log_and_the_export(cli):
    Path("small.json").write_text(json.dumps(SMALL))
    options = ("--param", "random_seed=3", "--log", "--export", "flow.txt", "--json")
    ran = cli("solve", "small.json", "--method", "cpsat-route", *options)
    assert ran.record["applied"]["parameters"]["random_seed"] == 3 and "CP-SAT" in ran.err
    assert Path("flow.txt").read_text().count("variables {") == ran.record["stats"]["variables"]
    assert "cpsat-route" in cli("list").out and "route.py" in cli("new", "cpsat-route").out


def test_an_endless_board_and_a_tour_are_refused():
    for method in ("cpsat-route", stairs()):
        with pytest.raises(cubeworks.InputError, match="the unbounded plane; use graph"):
            cubeworks.solve("dice", method)
    with pytest.raises(cubeworks.InputError, match="needs a finite board"):
        cubeworks.solve("dice", stairs(after="def check_answer(puzzle, rolls): return None"))
    for method in ("cpsat-route", SCRIPT):
        with pytest.raises(cubeworks.InputError, match="tour"):
            cubeworks.solve(plain(4), method)


def test_a_model_needs_only_cp_and_read_answer():
    result = cubeworks.solve(SMALL, stairs("model.values = {'first': right[0]}"), all=True)
    assert (result.count, len(set(result.routes)), result.stats["variables"]) == (6, 6, 4)
    assert result.values == {"first": int(result.route[0] == "R")}
    with pytest.raises(RuntimeError, match=r"read_answer\(model, value\) must give the rolls"):
        cubeworks.solve(SMALL, stairs(after="del read_answer"))


@pytest.mark.parametrize("read", ["value(one)", "value(2 * one) // 2", "1 - value(~one)"])
def test_free_helpers_dont_multiply_a_count(read):
    mine = Path(stairs("[cp.new_int_var(0, 99, '') for _ in range(20)]"))
    mine.write_text(mine.read_text().replace("value(one)", read))
    assert cubeworks.solve(SMALL, mine, count=True, time_limit=30).count == 6


def test_it_can_state_a_tour():
    square = plain(2)  # its one tour is FRB
    reading = "def read_answer(model, value): return 'FRB'"
    result = cubeworks.solve(square, stairs(after=reading), count=True)
    assert (result.cost, result.count) == (min(every_route(square))[0], 1)


def test_with_no_objective_its_route_isnt_called_best(cli):
    Path("small.json").write_text(json.dumps(SMALL))
    words = cli("solve", "small.json", "--method", stairs(), "--count").words
    assert "Its route costs" in words and "has 6 routes" in words and "best" not in words
    checked = stairs(after="def check_answer(puzzle, rolls): return None")
    verdict = cubeworks.check(SMALL, "RRFF", method=checked)
    assert (verdict.optimum, verdict.reason) == (None, "stairs has no objective")


def test_cost_of_is_the_cost():
    mine = stairs(f"cp.minimize({LATENESS})", COST_OF)
    result = cubeworks.solve(SMALL, mine, count=True)
    assert (result.route, result.cost, result.count) == ("RRFF", 1, 1)
    verdict = cubeworks.check(SMALL, "FFRR", method=mine)
    assert (verdict.cost, verdict.optimum) == (5, 1)


@pytest.mark.parametrize(
    ("objective", "words"),
    [
        ("", "must minimize that cost"),
        (f"cp.maximize({LATENESS})", "must minimize that cost"),
        (f"cp.minimize(1 + {LATENESS})", "RRFF costs 2 in the model, but its cost_of is 1"),
    ],
)
def test_a_model_must_minimise_cost_of(objective, words):
    with pytest.raises(RuntimeError, match=f"^stairs.py: .*{words}"):
        cubeworks.solve(SMALL, stairs(objective, COST_OF))


def test_a_stopped_models_slack_is_no_error():
    slack = (
        f"slack = cp.new_int_var(0, 9, ''); cp.add_hint(slack, 9); cp.minimize(slack + {LATENESS})"
    )
    first = {"stop_after_first_solution": True, "cp_model_presolve": False}
    result = cubeworks.solve(SMALL, stairs(slack, COST_OF), params=first)
    assert result.status == "stopped" and result.best_cost == result.objective - 9
