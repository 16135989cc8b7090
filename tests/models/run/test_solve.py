"""The runner: limits, refusals, rejected answers, and the table of methods."""

import re
from dataclasses import replace

import pytest

import cubeworks
from cubeworks.models.options import Options
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.solve import solve
from cubeworks.models.search import Monitor
from cubeworks.models.snake.tally import FileTally, Tally
from support import liars
from support.cases import ROOT, rows
from support.dice import EXAMPLE, best_routes
from support.liars import lying
from support.tours import plain

DIE = {"die": [1, 6, 5, 2, 3, 4], "start": [0, 0], "goal": [1, 1]}
BOARD = {"width": 3, "height": 3}
ENDLESS = {
    "cpsat": {"chain": "?" * 62},
    "backtrack": {"chain": "?" * 62},
    "bitboard": {"chain": "?" * 62},
    "beam": {"chain": rows("snake/6x6x6.csv")[1]["chain"]},
    **{name: {**DIE, "goal": [200, 200]} for name in ("graph", "dijkstra", "astar")},
    "grid": {**DIE, "goal": [2999, 2999], "board": {"width": 3000, "height": 3000}},
    "flow": {**DIE, "via": [[n % 3, n % 5] for n in range(1000)]},
    **dict.fromkeys(["tour", "tour-backtrack"], plain(12).to_dict()),
}
WITH_FEATURE = {
    "loop": {"chain": "TTTTTTTT", "loop": True},
    "slots": {"chain": "T?T?TT"},
    "shape": {"chain": "TTT", "shape": ["XX\nXX", "X.\n.."]},
    "pins": {"chain": "TTTTTT", "pins": {2: [1, 1, 1]}},
    "count": {"chain": "TTTTTT"},
    "plane": DIE,
    "strip": {**DIE, "board": {"height": 2}},
    "board": {**DIE, "board": BOARD},
    "map": {**DIE, "board": {"map": ". 2\n. #\n"}, "goal": [1, 1]},
    "fences": {**DIE, "board": {**BOARD, "fences": [[[0, 0], [0, 1]]]}},
    "via": {**DIE, "via": [[2, 0]]},
    "charge": {**DIE, "rules": {"charge": "top"}},
    "never_top": {**DIE, "rules": {"never_top": [6]}},
    "goal_shows": {**DIE, "rules": {"goal_shows": {"top": 2}}},
    "must_move": {**DIE, "goal": [0, 0], "rules": {"must_move": True}},
    "moves": {**DIE, "board": BOARD, "rules": {"moves": "FRB"}},
    "any_start": {**DIE, "rules": {"any_start": True}},
    "tour": {**DIE, "board": BOARD, "rules": {"tour": True}},
}


def kind(feature):
    return cubeworks.load(WITH_FEATURE[feature]).kind


def documented():
    """The (feature, method, yes or no) of the table in the docs."""
    methods = []
    for line in (ROOT / "docs/methods.md").read_text(encoding="utf-8").splitlines():
        cells = [cell.strip(" `") for cell in line.strip("|").split("|")]
        if cells[0] == "rule":
            methods = cells[1:]
        elif set(cells[1:]) <= {"yes", "no"} and len(cells) > 1:
            yield from ((cells[0], *pair) for pair in zip(methods, cells[1:], strict=True))


def test_the_table_of_rules_against_methods_is_true():
    exact = [method for method in METHODS.values() if method.exact and not method.named_only]
    exact.append(METHODS["cpsat-route"])
    table = {(f, m.name): "yes" for m in exact for f in WITH_FEATURE if kind(f) == m.kind}
    table["count", "beam"] = "no"
    for feature, method, takes in documented():  # all take a rule that the table leaves out
        assert (feature, method) in table
        table[feature, method] = takes
    for (feature, method), takes in table.items():
        fields, count = WITH_FEATURE[feature], feature == "count"
        if method in ("grid", "cpsat-route") and feature not in ("plane", "strip"):
            fields = {"board": BOARD, **fields}
        if method.startswith("tour") and takes == "yes":
            toured = {"board": BOARD, **fields, "rules": {**fields.get("rules", {}), "tour": True}}
            assert cubeworks.solve(toured, method).cost == best_routes(cubeworks.load(toured))[0]
        elif takes == "yes":
            result, best = (cubeworks.solve(fields, m, count=count) for m in (method, "auto"))
            assert (result.status, result.cost, result.count) == ("solved", best.cost, best.count)
        else:
            with pytest.raises(cubeworks.InputError, match=r"doesn't handle .*; use \w+"):
                cubeworks.solve(fields, method, count=count)


@pytest.mark.parametrize("method", ENDLESS)
def test_every_method_stops_at_the_time_limit(method):
    counting = method in ("cpsat", "backtrack", "bitboard")
    result = cubeworks.solve(ENDLESS[method], method, time_limit=0.05, count=counting)
    assert (result.status, result.count, result.cost) == ("stopped", None, None)
    assert "time limit" in result.reason
    assert (result.count_at_least is not None) == counting


@pytest.mark.parametrize("method", ["cpsat", "backtrack", "bitboard"])
def test_an_interrupted_count_keeps_what_it_found(method, monkeypatch):
    tally_class = FileTally if method == "cpsat" else Tally

    def interrupt_after(tally, path, add=tally_class.add):
        add(tally, path)
        monitor.interrupt.set()

    monitor = Monitor()
    monkeypatch.setattr(tally_class, "add", interrupt_after)
    result = solve(cubeworks.load({"chain": "?" * 25}), Options(method=method, all=True), monitor)
    assert (result.status, result.count, result.distinct) == ("stopped", None, None)
    assert 0 < result.count_at_least == len(result.foldings) < 103_346


def test_a_limit_on_foldings():
    cut, whole = (cubeworks.solve("tiny", all=True, limit=limit) for limit in (2, 3))
    assert (cut.status, cut.count, cut.count_at_least, len(cut.foldings)) == ("stopped", None, 2, 2)
    assert (whole.status, whole.count) == ("solved", 3)


def test_beam_proves_nothing():
    assert cubeworks.solve("all-turns", "beam").status == "stopped"


def test_a_wrong_answer_is_an_error_and_is_not_shown():
    wrong = [
        (cubeworks.load("classic"), lying("backtrack", liars.scrambled)),
        (EXAMPLE, lying("astar", liars.too_cheap)),
        (EXAMPLE, lying("astar", liars.too_short)),
    ]
    for puzzle, method in wrong:
        result = solve(puzzle, Options(), method=method)
        assert (result.status, result.cells, result.route) == ("error", None, None)


def test_an_unproved_route_has_a_best_cost_and_no_cost():
    method = lying("flow", liars.unsure)
    record = solve(EXAMPLE, Options(), method=method).to_dict()
    assert (record["status"], record["best_cost"], "cost" in record) == ("stopped", 26, False)


@pytest.mark.parametrize(
    ("fields", "method", "words"),
    [
        ({**DIE, "goal": [10**6, 10**6]}, "graph", "states, and holds 800,000; use flow"),
        ({**DIE, "board": {"width": 999, "height": 999}}, "graph", "use dijkstra or astar or grid"),
        ({"chain": "T" * 341}, "cpsat", "too much memory"),
        ({"chain": "T" * 998}, "bitboard", "use backtrack"),
        (DIE, "cpsat", "it is for snake cubes"),
        (DIE, "per-cell", "only in compare"),
        (DIE, "dijsktra", "did you mean 'dijkstra'?"),
    ],
)
def test_refusals(fields, method, words):
    with pytest.raises(cubeworks.InputError, match=re.escape(words)):
        cubeworks.solve(fields, method)


def test_auto_reaches_the_only_method_that_takes_a_rule(monkeypatch):
    for name in ("backtrack", "bitboard", "beam"):
        monkeypatch.setitem(METHODS, name, replace(METHODS[name], takes=frozenset()))
    assert cubeworks.solve(WITH_FEATURE["pins"]).method == "cpsat"
