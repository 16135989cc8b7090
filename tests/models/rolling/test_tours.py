"""Both methods for tours against known answers, brute force and each other."""

from dataclasses import replace
from functools import cache

import pytest

import cubeworks
from cubeworks.models.rolling import family, obstacles
from cubeworks.models.rolling.backtrack import search as backtrack
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.tour import SETTINGS
from cubeworks.models.search import Search
from support.cases import CASES, rows
from support.dice import best_routes, random_rules_mix
from support.tours import DIE, labelled, plain

METHODS = ["tour", "tour-backtrack"]
SEEDS = range(64)
BY_AUTO_ONLY = {"cheapest-7x7.toml", "cheapest-6x6.toml", "all-6x6.toml"}
"""These take seconds. The benchmark runs them by each method."""


def listed(result):
    assert result.status.decided, result.reason
    assert result.count == len(result.routes)
    return result.cost, {(route.die or result.puzzle.die, route) for route in result.routes}


def drawn(board, start, goal, die=DIE, **rules):
    fields = {"die": die, "start": start, "goal": goal, "board": board}
    return cubeworks.load({**fields, "rules": {"tour": True, **rules}})


@pytest.mark.parametrize("row", rows("rolling/tours.csv"), ids=lambda row: row["file"])
def test_known_answers(row):
    puzzle = cubeworks.load(CASES / "rolling/tours" / row["file"])
    methods = METHODS if puzzle.rules.tour else ["graph"]
    for method in ["auto"] if row["file"] in BY_AUTO_ONLY else ["auto", *methods]:
        result = cubeworks.solve(puzzle, method, count=True)
        found = [result.status if result.cost is None else result.cost, result.rolls or ""]
        assert list(map(str, [*found, result.count])) == list(row.values())[1:], method
    for method in [] if puzzle.rules.tour else ["dijkstra", "astar", "grid"]:
        uncounted = cubeworks.solve(puzzle, method)
        assert (uncounted.cost, uncounted.rolls) == (result.cost, result.rolls), method


@cache
def mix(seed):
    puzzle = random_rules_mix(seed, tour=True)
    return puzzle, best_routes(puzzle)


@pytest.mark.parametrize("seed", SEEDS)
def test_methods_agree_with_brute_force(seed, monkeypatch):
    puzzle, expected = mix(seed)
    assert not (expected[1] and obstacles.obstacle(puzzle))
    monkeypatch.setattr(obstacles, "obstacle", lambda _: None)
    for method in METHODS:
        assert listed(cubeworks.solve(puzzle, method, all=True)) == expected, method
    cost, routes = expected
    if routes:  # boards this small never come to prices by themselves
        tree = backtrack._priced_tree(puzzle, cost + seed % 7 + 1, Search(), print)
        found = [(route.die or puzzle.die, route) for route, _ in tree.tours(cost, ties=True)]
        assert tree.least <= cost and sorted(found) == sorted(routes)


def test_the_random_tours_have_every_rule_and_answers():
    solved = [puzzle for puzzle, (_, routes) in map(mix, SEEDS) if routes]
    takes = "map fences via charge never_top goal_shows must_move moves any_start"
    assert len(SEEDS) / 4 < len(solved) < len(SEEDS)
    assert {feature for puzzle in solved for feature in puzzle.features} >= set(takes.split())


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (drawn("4x4", [0, 0], [3, 3]), "8 are dark and 8 light"),
        (drawn("3x3", [0, 0], [0, 0]), "a closed tour needs as many of each"),
        (drawn("3x3", [1, 0], [0, 0]), "4 are dark and 5 light"),
        (
            drawn({"map": ". . # ."}, [0, 0], [1, 0]),
            "in pieces: no way leads from the start",
        ),
        (drawn({"map": "# . # #\n. . . .\n# # . #"}, [0, 1], [3, 1]), "too many dead ends"),
        (drawn("1x1", [0, 0], [0, 0]), "no other cell"),
    ],
)
def test_cheap_proofs(puzzle, words):
    result = cubeworks.solve(puzzle, count=True)
    assert (result.status, result.effort, result.count) == ("unsolvable", 0, 0)
    assert words in result.reason


@pytest.mark.parametrize("method", METHODS)
def test_the_smallest_closed_tours(method):
    assert cubeworks.solve(drawn("2x1", [0, 0], [0, 0]), method, all=True).routes == ("RL",)
    square = drawn("2x2", [0, 0], [0, 0], charge="rolls")
    assert set(cubeworks.solve(square, method, all=True).routes) == {"FRBL", "RFLB"}


def test_auto_gives_labels_to_the_model_and_costs_to_the_search():
    assert cubeworks.solve(labelled(10, 0, share=0.2)).method == "tour"
    assert cubeworks.solve(plain(5)).method == "tour-backtrack"
    assert cubeworks.solve(plain(16, charge="rolls")).cost == 255


def test_a_stopped_search_has_its_best_tour_and_a_true_bound():
    found = backtrack.solve(plain(7), Search(effort_limit=12_000))
    (route,), cost = found.answers, found.cost
    assert (replay(plain(7), route).fault, replay(plain(7), route).cost) == (None, cost)
    assert found.stopped and 120 < found.details["bound"] <= 142 <= cost


def test_a_stopped_model_has_its_best_tour_and_a_true_bound():
    result = cubeworks.solve(plain(7), "tour", params={"max_number_of_conflicts": 1000})
    assert (result.status, result.cost, result.rolls) == ("stopped", None, 48)
    assert result.bound <= 142 <= result.best_cost == result.objective


def test_a_tour_found_before_a_handover_is_kept(monkeypatch):
    monkeypatch.setattr(
        family, "_order_for_a_tour", lambda _: [("tour-backtrack", 1000), ("tour", None)]
    )
    monkeypatch.setitem(SETTINGS, "max_number_of_conflicts", 0)
    result = cubeworks.solve(plain(7))
    assert (result.status, result.method, result.rolls) == ("stopped", "tour-backtrack", 48)


@pytest.mark.parametrize("method", METHODS)
def test_a_limit_on_the_list(method):
    result = cubeworks.solve(plain(6, charge="rolls"), method, all=True, limit=3)
    assert (result.status, result.count, result.count_at_least) == ("stopped", None, 3)
    assert (len(set(result.routes)), result.best_cost) == (3, 35)
    assert cubeworks.solve(plain(4, charge="rolls"), method, all=True, limit=8).count == 8


def test_costs_past_what_cp_sat_holds():
    big = 10**12 - 1
    puzzle = drawn({"map": f"{big} {big}\n1 {big}"}, [0, 0], [1, 0], die=[big, 1, 2, 3, big, 7])
    assert listed(cubeworks.solve(puzzle, all=True)) == best_routes(puzzle)
    with pytest.raises(cubeworks.InputError, match=r"too large.*use tour-backtrack"):
        cubeworks.solve(puzzle, "tour")


def test_refusals():
    for rules in ({"tour": True}, {"moves": "FR"}):
        with pytest.raises(cubeworks.InputError, match="needs a finite board"):
            drawn({"height": 3}, [0, 0], [1, 0], **{"tour": False, **rules})
    with pytest.raises(cubeworks.InputError, match="limit of 100,000 cells"):
        drawn("1000000x1000000", [0, 0], [1, 0])
    with pytest.raises(cubeworks.InputError, match="handle tours; use tour or tour-backtrack"):
        cubeworks.solve(plain(4), "graph")
    with pytest.raises(cubeworks.InputError, match="it is for tours; use graph"):
        cubeworks.solve("chessboard", "tour")


@pytest.mark.parametrize(
    ("route", "words"),
    [
        ("RR", "never lands on (0, 1) and 5 more"),
        ("FBRR", "roll 2 (B from (0, 1)) comes to (0, 0) a second time"),
        ("(FRBL)1000000000000", "roll 4 (L from (1, 0)) comes to (0, 0) a second time"),
        ("FFRRBLBRL", "second time"),
    ],
)
def test_check_names_the_broken_rule(route, words):
    assert words in cubeworks.check(plain(3), route).reason


def test_check_takes_tours():
    verdict = cubeworks.check(plain(3), "FFRRBLBR")
    assert verdict.legal and verdict.optimum == best_routes(plain(3))[0] <= verdict.cost
    closed = replace(plain(2), goal=(0, 0))
    assert cubeworks.check(closed, "FRBL").legal
    assert "never lands on" in cubeworks.check(closed, "FB").reason
    assert cubeworks.check(drawn("9x1", [0, 0], [8, 0]), "(R)8").legal
    assert cubeworks.check(drawn("300x1", [0, 0], [299, 0]), "(R)299").legal
