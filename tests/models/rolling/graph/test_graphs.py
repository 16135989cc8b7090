"""The state graph as a modeller gets it: on the plane, and as GraphML."""

import enum
from collections import namedtuple
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import cubeworks
from cubeworks.models.rolling.die import MOVES
from support.cases import CASES
from support.dice import EXAMPLE


def least_costs(graph):
    found = {}
    for state, cost in nx.shortest_path_length(graph, graph.graph["start"], weight="cost").items():
        found.setdefault(state.cell, cost + EXAMPLE.start_cost)
    return found


def test_shortcuts_are_marked_and_can_be_left_out():
    folded, real = (cubeworks.build_graph("dice", shortcuts=flag) for flag in (True, False))
    for a, b, edge in folded.edges(data=True):
        assert edge.get("shortcut", False) == ((b.x - a.x, b.y - a.y) != MOVES[edge["roll"]])
    assert set(real.edges) == {(a, b) for a, b, jumps in folded.edges(data="shortcut") if not jumps}
    wide = least_costs(cubeworks.build_graph("dice", margin=6, shortcuts=False))
    assert all(cost >= wide[cell] for cell, cost in least_costs(real).items())
    assert any(cost < wide[cell] for cell, cost in least_costs(folded).items())


@pytest.mark.parametrize("name", ["a\x00b\x1b\r\n", "<&>\"'", "Würfel \uffff", ""])
def test_graphml_reads_back_with_what_a_modeller_added(tmp_path, name):
    graph = cubeworks.build_graph(replace(cubeworks.load("chessboard"), name=name))
    graph.graph["note"] = name
    nx.set_node_attributes(graph, {state: state.cell for state in graph}, "place")
    nx.set_node_attributes(graph, np.int64(3), "visits")
    nx.set_edge_attributes(graph, 0.5, "toll")
    cubeworks.export(graph, tmp_path / "a.graphml")
    read = nx.read_graphml(tmp_path / "a.graphml")
    assert read.graph["note"][:1] == name[:1]
    assert (read.nodes["0"]["place"], read.nodes["0"]["visits"]) == ("(0, 0)", 3)
    assert {toll for _, _, toll in read.edges(data="toll")} == {0.5}


def test_graphml_has_one_key_for_an_attribute_of_mixed_types(tmp_path):
    graph = cubeworks.build_graph("chessboard")
    next(iter(graph.edges.values()))["cost"] = 0.5
    cubeworks.export(graph, tmp_path / "a.graphml")
    assert (tmp_path / "a.graphml").read_text().count('attr.name="cost"') == 1


def test_graphml_has_a_decimal_as_a_number(tmp_path):
    graph = cubeworks.build_graph("chessboard")
    nx.set_edge_attributes(graph, Decimal("0.5"), "cost")
    cubeworks.export(graph, tmp_path / "a.graphml")
    assert {cost for _, _, cost in nx.read_graphml(tmp_path / "a.graphml").edges(data="cost")} == {
        0.5
    }


def test_a_node_may_hold_a_flag():
    Side, Marked = enum.Flag("Side", "TOP BOTTOM"), namedtuple("Marked", "x y orientation side")
    graph = cubeworks.build_graph("chessboard")
    marked = {state: Marked(*state[:3], Side.TOP) for state in graph}
    graph = nx.relabel_nodes(graph, marked)
    graph.graph.update(
        start=marked[graph.graph["start"]], goals=map(marked.get, graph.graph["goals"])
    )
    assert cubeworks.solve(graph).to_dict()["states"][0]["side"] == "Side.TOP"


def test_goals_may_be_a_generator(tmp_path):
    lazy = CASES / "verdicts/lazy_goals.py"
    assert cubeworks.solve("chessboard", lazy, export=tmp_path / "a.graphml").status == "solved"
    graph = cubeworks.build_graph("chessboard")
    graph.graph["goals"] = iter(graph.graph["goals"])
    cubeworks.export(graph, tmp_path / "b.graphml")
    assert cubeworks.solve(graph).cost == cubeworks.solve(graph).cost == 53


def test_one_goal_in_place_of_a_list_is_refused():
    graph = cubeworks.build_graph("chessboard")
    graph.graph["goals"] = graph.graph["goals"][0]
    with pytest.raises(cubeworks.InputError, match="must be a list of nodes"):
        cubeworks.solve(graph)


def test_paths_with_the_same_rolls_are_one_route():
    """A coupon takes 1 off any one roll, so each route is 14 paths."""
    plain = cubeworks.build_graph("chessboard")
    graph = nx.DiGraph(**plain.graph)
    for a, b, edge in plain.edges(data=True):
        graph.add_edge(a, b, **edge)
        graph.add_edge(a, b._replace(leg=1), roll=edge["roll"], cost=edge["cost"] - 1)
        graph.add_edge(a._replace(leg=1), b._replace(leg=1), **edge)
    graph.graph["goals"] = [goal._replace(leg=1) for goal in plain.graph["goals"]]
    assert cubeworks.solve(graph, count=True).count == 870
    assert cubeworks.solve(graph, all=True).routes == cubeworks.solve(plain, all=True).routes


@pytest.mark.parametrize("side", [4, 9])
def test_a_count_finds_a_lost_rule_that_the_first_route_obeys(side):
    fields = {"die": [1] * 6, "start": [0, 0], "goal": [side - 1, side - 1]}
    board = {"width": side, "height": side}
    graph = cubeworks.build_graph(fields | {"board": board})
    fenced = fields | {"board": board | {"fences": [[[2, 1], [3, 1]]]}}
    graph.graph["puzzle"] = cubeworks.load(fenced)
    assert cubeworks.solve(graph).status == "solved"
    result = cubeworks.solve(graph, count=True)
    assert result.status == "error" and "crosses a fence" in result.reason


def test_a_search_that_keeps_one_way_into_each_state_gives_no_count(cli):
    Path("one.py").write_text(
        "import cubeworks, networkx as nx\n"
        "def build_graph(puzzle): return cubeworks.build_graph(puzzle)\n"
        "def cheapest_ways(graph):\n"
        "    costs, paths = nx.single_source_dijkstra(graph, graph.graph['start'], weight='cost')\n"
        "    return {state: path[-2:-1] for state, path in paths.items()}, costs\n"
    )
    assert cli("solve", "chessboard", "--method", "one.py", "--json").record["cost"] == 53
    ran = cli("solve", "chessboard", "--method", "one.py", "--count")
    assert ran.status == 4 and "cheapest_ways must give every state" in ran.err
