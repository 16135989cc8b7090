"""The state graph as a modeller gets it: on the plane, and as GraphML."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import cubeworks
from cubeworks.models.rolling.die import MOVES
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
