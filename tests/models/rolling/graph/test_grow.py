"""`grow_graph`, against the whole graph."""

import random

import networkx as nx
import pytest

import cubeworks
from support.dice import random_maze


def grown(whole, way):
    def rolls(edges):
        return lambda state: [(e["roll"], other, e["cost"]) for other, e in edges[state].items()]

    puzzle, start, goals = (whole.graph[key] for key in ("puzzle", "start", "goals"))
    if way == "both ends":
        return cubeworks.grow_graph(
            puzzle, start, rolls(whole.succ), goals, rolls_into=rolls(whole.pred)
        )
    return cubeworks.grow_graph(
        puzzle, start, rolls(whole.succ), goals if way == "list" else goals.__contains__
    )


@pytest.mark.parametrize("way", ["list", "function", "both ends"])
@pytest.mark.parametrize("factor", [1, 0.1])
def test_a_grown_graph_has_every_best_route(way, factor):
    for seed in range(60):
        whole = cubeworks.build_graph(random_maze(seed))
        if whole.graph["start"] in whole:
            for _, _, edge in whole.edges(data=True):
                edge["cost"] *= factor
            part, known = (cubeworks.solve(g, all=True) for g in (grown(whole, way), whole))
            assert (part.status, part.routes) == (known.status, known.routes), seed


@pytest.mark.parametrize("way", ["function", "both ends"])
def test_a_grown_graph_that_is_changed_afterwards_is_right_or_stopped(way):
    statuses = set()
    for seed in range(80):
        rng, whole = random.Random(seed), cubeworks.build_graph(random_maze(seed))
        if whole.graph["start"] not in whole:
            continue
        part = grown(whole, way)
        for a, b in rng.sample(list(part.edges), len(part.edges) // 4):
            whole[a][b]["cost"] = part[a][b]["cost"] = rng.choice([0, 5, float("inf")])
        result, known = (cubeworks.solve(graph, count=True) for graph in (part, whole))
        statuses.add(result.status)
        if result.status != "stopped":
            assert (result.objective, result.count) == (known.objective, known.count), seed
    assert statuses == {"solved", "unsolvable", "stopped"}


def test_both_ends_take_fewer_states():
    whole = cubeworks.build_graph("dice", margin=8, shortcuts=False)
    assert len(grown(whole, "both ends")) < len(grown(whole, "list")) < len(whole)


def test_two_rolls_between_the_same_states_are_refused():
    with pytest.raises(cubeworks.InputError, match="both by F at 1 and by B at 1"):
        cubeworks.grow_graph(cubeworks.load("dice"), 0, lambda _: [("F", 1, 1), ("B", 1, 1)], [1])


def test_a_grown_graph_is_exported(tmp_path):
    graph = grown(cubeworks.build_graph("chessboard"), "both ends")
    cubeworks.export(graph, tmp_path / "a.graphml")
    read = nx.read_graphml(tmp_path / "a.graphml")
    assert len(read) == len(graph) and "unexplored" not in read.graph
