"""`answers`, `cost_of`, `check` and `--relaxed`, for a modeller's rolling cube."""

import csv
import json
from itertools import permutations
from pathlib import Path

import pytest

import cubeworks
from support.cases import ROOT
from support.dice import every_route
from support.tours import plain

STAIRS = sorted({"".join(rolls) for rolls in permutations("RRRFFF")})
"""The routes of `dice` that roll only right and forward."""
CHARGES = {rolls: cubeworks.check("dice", rolls, method="astar").cost for rolls in STAIRS}
BEST = [rolls for rolls in STAIRS if CHARGES[rolls] == 25]
BOARD = {"die": [1, 6, 5, 2, 3, 4], "start": [0, 0], "goal": [2, 2], "board": [3, 3]}

TOLL = """
import cubeworks

def build_graph(puzzle):
    graph = cubeworks.build_graph(puzzle)
    for _, state, edge in graph.edges(data=True):
        if state.x == 3 and state.y >= 2:
            edge["cost"] += 100
    return graph
"""
TENTH_FOR_R = """
import cubeworks

def build_graph(puzzle):
    graph = cubeworks.build_graph(puzzle)
    for _, _, edge in graph.edges(data=True):
        edge["cost"] = 0.1 if edge["roll"] == "R" else 1
    return graph

def cost_of(puzzle, rolls):
    return sum(0.1 if roll == "R" else 1 for roll in rolls)
"""
TURNS = "def cost_of(puzzle, rolls): return sum(a != b for a, b in zip(rolls, rolls[1:]))"
ANYTHING = "def check_answer(puzzle, rolls): return None"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.json").write_text(json.dumps(BOARD))


def model(*lines):
    Path("mine.py").write_text("\n".join(lines), encoding="utf-8")
    return "mine.py"


def search(routes, *lines, then="pass"):
    body = f"def answers(puzzle):\n    yield from {routes}\n    {then}"
    return model("import cubeworks", body, *lines)


@pytest.mark.parametrize("options", [(), ("--all",), ("--count",), ("--all", "--limit", 1)])
def test_a_search_that_refutes_its_first_route_is_in_error(cli, options):
    ran = cli("solve", "dice", "--method", search(STAIRS), *options, "--json")
    assert ran.status == 4 and "only best routes" in ran.record["reason"]
    assert "cost" not in ran.record and "define cost_of" in ran.record["reason"]


def test_so_is_one_of_tours():
    tours = [rolls for _, _, rolls in sorted(every_route(plain(4)), reverse=True)]
    with pytest.raises(RuntimeError, match="only best routes"):
        cubeworks.solve(plain(4), search(tours))


@pytest.mark.parametrize("routes", [["RRL", "R"], ["R", "RRL"]])
def test_a_count_under_a_checker_is_of_routes_with_equal_rolls(routes):
    with pytest.raises(RuntimeError, match="only best routes"):
        cubeworks.solve("dice", search(routes, ANYTHING), count=True)


def test_a_search_for_the_best_routes_is_asked_for_no_more_than_is_needed():
    result = cubeworks.solve("dice", search(BEST[:1], then="raise ValueError"))
    assert (result.status, result.cost, result.assumed) == ("solved", 25, None)
    assert cubeworks.solve("dice", search(BEST * 2), count=True).count == len(BEST) == 5


def test_a_first_route_isnt_called_best(cli):
    words = cli("solve", "dice", "--method", search(STAIRS[:1])).words
    assert "Its route costs 27 by the puzzle's own charges" in words and "best" not in words


def test_beside_cost_of_the_cheapest_is_kept_and_its_ties_are_counted():
    mine = search(["RFRFRF", "RFFRRF", "FFFRRR", "RFRFRF", "RRRFFF", "FFFRRR"], TURNS)
    result = cubeworks.solve("dice", mine, all=True)
    assert (result.status, result.cost, result.routes) == ("solved", 1, ("FFFRRR", "RRRFFF"))
    assert [cost for _, cost in result.improvements] == [5, 3, 1]


@pytest.mark.parametrize("then", ["raise cubeworks.Stopped('tired')", "while True: pass"])
def test_a_search_that_doesnt_run_out_is_stopped_with_its_best(then):
    mine = search(["RFRFRF", "RFFRRF", "FRFRFR"], TURNS, then=then)
    result = cubeworks.solve("dice", mine, count=True, time_limit=0.5)
    assert (result.status, result.best_cost, result.route) == ("stopped", 3, "RFFRRF")
    assert result.cost is result.count is result.count_at_least is None


@pytest.mark.parametrize("number", ["Fraction(5, 2)", "Decimal('2.5')", "float32(2.5)"])
def test_any_type_of_cost_reaches_the_json_and_is_checked_again(cli, number):
    imports = (
        "from fractions import Fraction; from decimal import Decimal; from numpy import float32"
    )
    mine = search(BEST, imports, f"def cost_of(puzzle, rolls): return {number}")
    ran = cli("solve", "dice", "--method", mine, "--json")
    Path("answer.json").write_text(ran.out)
    verdict = cli("check", "dice", "answer.json", "--method", mine, "--json").record
    assert ran.record["cost"] == verdict["cost"] == verdict["optimum"] == 2.5


def test_a_graphs_cost_of_is_the_cost_in_every_output(cli):
    mine = model(TENTH_FOR_R)
    result = cubeworks.solve(BOARD, mine, count=True)
    assert (result.cost, result.count) == (2.2, 6)
    ran = cli("solve", "board.json", "--method", mine, "--csv", "r.csv", "--html", "r.html")
    assert "Its best route costs 2.2, in 4 rolls" in ran.words and "charges" not in ran.words
    costs = [row["cost"] for row in csv.DictReader(Path("r.csv").read_text().splitlines())]
    assert costs == ["", "", "", "", "2.2"] and "paying" not in Path("r.html").read_text("utf-8")
    assert "it is optimal" in cli("check", "board.json", "r.csv", "--method", mine).words


def test_a_path_whose_length_isnt_its_cost_of_is_the_files_error():
    with pytest.raises(RuntimeError, match=r"costs 2.2 in the model, but its cost_of is 1"):
        cubeworks.solve(BOARD, model(TENTH_FOR_R, "def cost_of(puzzle, rolls): return 1"))


def test_a_tours_cost_of():
    script = (ROOT / "models/rolling/tour.py").read_text(encoding="utf-8")
    rights = "model.cp.minimize(sum(used for (a, b), used in model.rolls.items() if b[0] > a[0]))"
    cost_of = "def cost_of(puzzle, rolls): return rolls.count('R')"
    least = min(rolls.count("R") for _, _, rolls in every_route(plain(4)))
    edited = script.replace("    minimise_cost(model)\n", f"    {rights}\n")
    assert cubeworks.solve(plain(4), model(edited, cost_of)).cost == least
    with pytest.raises(RuntimeError, match="in the model, but its cost_of is"):
        cubeworks.solve(plain(4), model(script, cost_of))


@pytest.mark.parametrize("text", [TOLL, f"def answers(puzzle): yield {STAIRS[0]!r}"])
def test_check_gives_the_optimum_in_the_routes_own_costs(cli, text):
    ran = cli("check", "dice", "FRFFRR", "--method", model(text))
    assert "costs 25 in 6 rolls. The optimum is 25, so it is optimal." in ran.words


def test_check_cant_judge_data_by_a_file_with_no_rules_of_its_own():
    with pytest.raises(cubeworks.InputError, match="mine has no check_answer or cost_of"):
        cubeworks.check(BOARD | {"data": {"toll": 1}}, "RRFF", method=model(TOLL))


def test_a_best_that_the_checked_answer_beats_is_no_optimum():
    verdict = cubeworks.check("dice", "RRRFFF", method=search(["RFRFRF"], TURNS))
    assert (verdict.cost, verdict.optimum) == (1, None) and "beats the best" in verdict.reason


@pytest.mark.parametrize("rules", [TURNS, ANYTHING])
def test_check_takes_no_claimed_cost_on_trust(rules):
    Path("answer.json").write_text('{"route": "RRRFFF", "cost": 0}')
    verdict = cubeworks.check("dice", "answer.json", method=search(BEST, rules))
    assert not verdict and "not the 0 that is claimed" in verdict.reason


def test_relaxed_counts_a_graph_without_a_rule():
    lax = """
import dataclasses, cubeworks

def build_graph(puzzle):
    rules = dataclasses.replace(puzzle.rules, never_top=frozenset())
    graph = cubeworks.build_graph(dataclasses.replace(puzzle, rules=rules))
    graph.graph["puzzle"] = puzzle
    return graph
"""
    strict = BOARD | {"rules": {"never_top": [1, 3, 4, 6]}}
    assert cubeworks.solve(strict, model(lax)).status == "error"
    result = cubeworks.solve(strict, "mine.py", relaxed=True, count=True)
    free = cubeworks.solve(BOARD, count=True)
    assert (result.cost, result.count) == (free.cost, free.count)
    assert "which is never allowed" in result.broken_rule


def test_relaxed_counts_the_tours_of_a_model_without_a_rule():
    script = (ROOT / "models/rolling/tour.py").read_text(encoding="utf-8")
    mine = model(script.replace("    add_finish(model)\n", ""))
    puzzle = plain(4, charge="rolls", goal_shows={"top": 2, "front": 1})
    result = cubeworks.solve(puzzle, mine, relaxed=True, all=True)
    assert set(result.routes) == {rolls for _, _, rolls in every_route(plain(4))}
    assert result.cost == 15 and result.broken_rule.startswith("at the goal the")


@pytest.mark.parametrize("routes", [["LRRRFF", "RRFFFB"], ["RRFFLR", "LRRRFF"]])
def test_relaxed_shows_routes_that_leave_the_board(cli, routes):
    mine, outputs = search(routes, TURNS.replace("sum", "0 * sum")), ("--html", "r.html")
    ran = cli("solve", "board.json", "--method", mine, "--relaxed", "--all", *outputs)
    assert ran.status == 0 and "has 2 best routes" in ran.words
    assert ("leaves the board" in ran.words) == (routes[0] == "LRRRFF")
