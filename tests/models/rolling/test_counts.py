"""`moves`, `any_start`, and the count and list of the best routes, against brute force."""

import json
import time
from dataclasses import replace
from math import comb

import pytest

import cubeworks
from cubeworks.models.rolling import costs
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.graph import solve as graphs
from cubeworks.models.rolling.puzzle import Rules
from cubeworks.models.search import Search
from support.dice import EXAMPLE, best_routes, brute_force, random_endless, random_rules_mix

LONGEST = 8
"""The brute force lists routes of up to so many rolls."""
FREE = replace(EXAMPLE, rules=Rules(any_start=True))


def agree(puzzle, expected, methods):
    for method in methods:
        result = cubeworks.solve(puzzle, method)
        assert result.status.decided, result.reason
        assert (result.cost, result.rolls) == (expected or (None, None)), method
    result = cubeworks.solve(puzzle, all=True)
    assert result.count == len(result.routes)
    if not expected or expected[1] <= LONGEST:
        found = {(route.die or puzzle.die, route) for route in result.routes}
        assert (len(found), found) == (result.count, best_routes(puzzle, result.rolls or 0)[1])


@pytest.mark.parametrize("seed", range(40))
def test_mazes(seed):
    puzzle = random_rules_mix(seed, tour=False)
    agree(puzzle, brute_force(puzzle), ["dijkstra", "astar", "grid"])


@pytest.mark.parametrize("seed", range(9))
def test_endless_boards(seed):
    puzzle = random_endless(seed, reach=2)
    puzzle = replace(puzzle, rules=replace(puzzle.rules, any_start=seed % 3 == 0))
    best = cubeworks.solve(puzzle, "flow")
    agree(puzzle, best.route is not None and (best.cost, best.rolls), ["astar"])


def test_the_example_has_five(cli):
    assert len(set(cli("solve", "dice", "--all", "--json").record["routes"])) == 5
    words = cli("solve", "dice", "--all").words
    assert "has 5 best routes" in words and "5. " in words
    ran = cli("solve", "dice", "--all", "--limit", 2, "--json", "--csv", "one.csv")
    assert (ran.status, ran.record["count_at_least"], len(ran.record["routes"])) == (3, 2, 2)


TEN_ROLLS_AND_HOME = """
from collections import namedtuple
import networkx as nx

State = namedtuple("State", "x y orientation rolls")

def build_graph(puzzle):
    states = [State(*puzzle.start, 0, 0)]
    graph = nx.DiGraph(start=states[0])
    for state in states:
        for roll, cell, _ in puzzle.exits(state[:2]) if state.rolls < 10 else ():
            after = State(*cell, puzzle.turns[state.orientation][roll], state.rolls + 1)
            states += [] if after in graph else [after]
            graph.add_edge(state, after, roll=roll, cost=0)
    graph.graph["goals"] = [s for s in states if s[:2] == puzzle.goal and s.rolls == 10]
    return graph
"""


def test_a_count_on_the_plane_widens_its_window(tmp_path):
    """Some of these walks go five cells out, which is past the first window."""
    (tmp_path / "walks.py").write_text(TEN_ROLLS_AND_HOME)
    home = replace(EXAMPLE, goal=EXAMPLE.start)
    assert cubeworks.solve(home, tmp_path / "walks.py", count=True).count == comb(10, 5) ** 2


def test_rolls_that_cost_nothing_and_a_vast_count(cli):
    roll = ("roll", "--die", "0,0,0,0,0,0", "--start", "0,0", "--goal", "34,34", "--board", 35)
    ran = cli(*roll, "--all", "--json", "--summary", "summary.csv")
    assert (ran.status, ran.record["count"]) == (0, comb(68, 34))
    assert "routes" not in ran.record


def test_without_a_count_the_puzzle_is_solved_and_the_text_says_why(cli, monkeypatch):
    ran = cli("solve", "horizon", "--count")
    assert ran.status == 0 and "no count: only graph counts routes, and it would need" in ran.words
    ran = cli("solve", "dice", "--all", "--method", "astar")
    assert ran.status == 0 and "no count: astar finds one best route" in ran.words
    monkeypatch.setattr(graphs, "GRAPH_BYTES", -(2**30))
    monkeypatch.setattr(graphs, "build_in_window", lambda *_: time.sleep(60))
    ran = cli("solve", "dice", "--count", "--json")
    assert (ran.status, ran.record["cost"], ran.record.get("count")) == (0, 25, None)


def test_methods_that_dont_count_agree_with_those_that_do():
    table = cubeworks.compare("chessboard", ["astar", "dijkstra", "graph"], repeats=1, count=True)
    assert table["agrees"].all()


def test_the_chosen_die_is_shown_checked_and_read_back(cli, tmp_path):
    fields = {"name": "free", **FREE.to_dict()}
    (tmp_path / "free.json").write_text(json.dumps(fields))
    ran = cli("solve", "free.json", "--all", "--json")
    record, die = ran.record, Die(**ran.record["die"])
    assert record["cost"] == cubeworks.solve(replace(EXAMPLE, die=die)).cost < 25
    assert len(record["dice"]) == len(record["routes"]) == record["count"]
    assert f"[{die.left}][{die.bottom}][{die.right}]" in cli("solve", "free.json", "--all").out
    (tmp_path / "out.json").write_text(ran.out)
    (result,) = cubeworks.read_results("out.json")
    assert (result.to_dict(), result.route.die) == (record, die)
    assert "optimal" in cli("check", "free.json", "out.json").out
    assert "optimal" in cli("check", "free.json", record["route"]).out
    mirrored = json.dumps({**record, "die": die.mirrored("left", "right")._asdict()})
    assert "can't start as" in cli("check", "free.json", mirrored).out


def test_a_far_goal_from_any_start():
    far = replace(FREE, goal=(10**6, 5))
    each = [cubeworks.solve(far.starting(die)).cost for die in far.dice]
    assert cubeworks.solve(far).cost == min(each) < max(each)


@pytest.mark.parametrize("typed", ["FR", "r f", "N,E", ["F", "R"], "forward, right", "FRF"])
def test_moves_as_people_write_them(typed):
    puzzle = cubeworks.load({**EXAMPLE.to_dict(), "board": "8x8", "rules": {"moves": typed}})
    assert puzzle.rules.moves == {"F", "R"}
    assert cubeworks.load(puzzle.to_dict()).rules == puzzle.rules
    assert "not one of the allowed moves" in cubeworks.check(puzzle, "FFFFRRRB").reason


@pytest.mark.parametrize("typed", ["", "FX", [], 4, True, "F2"])
def test_bad_moves(typed):
    with pytest.raises(cubeworks.InputError, match="moves: "):
        cubeworks.load({**EXAMPLE.to_dict(), "board": "8x8", "rules": {"moves": typed}})


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("plain_cells", [0, costs.PLAIN_CELLS])
def test_the_heat_map_obeys_the_rules(seed, plain_cells, monkeypatch):
    monkeypatch.setattr(costs, "PLAIN_CELLS", plain_cells)
    puzzle = random_rules_mix(seed, tour=False, largest=3)
    free = replace(puzzle, via=(), rules=replace(puzzle.rules, goal_shows=(), must_move=False))
    xs, ys = range(puzzle.board.width), range(puzzle.board.height)
    found = costs.least_costs(puzzle, xs, ys, Search())
    for x, y in puzzle.board.open_cells():
        best = brute_force(replace(free, goal=(x, y)))
        assert found[y * len(xs) + x] == (best[0] if best else costs.UNREACHABLE)


@pytest.mark.parametrize("limit", [("--time-limit", 30), ("--all", "--limit", 2)])
def test_a_count_that_runs_out_still_gives_the_best_route_and_its_cost(cli, monkeypatch, limit):
    def endless(*_):
        monkeypatch.setattr(Search, "seconds", 99)
        time.sleep(60)

    if "--time-limit" in limit:
        monkeypatch.setattr(graphs, "build_in_window", endless)
    record = cli("solve", "dice", "--count", "--json", *limit).record
    assert (record["status"], record["cost"], record["best_cost"]) == ("stopped", 25, 25)
    assert cubeworks.check("dice", record["route"]).cost == 25 and record["count_at_least"] >= 1
