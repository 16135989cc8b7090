"""Builds a rolling cube's model file, and reads the best route out of its graph."""

import math
from decimal import Decimal
from functools import partial
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, TypeAlias

import networkx as nx

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling.capacity import GRAPH_STATES
from cubeworks.models.rolling.die import MOVES
from cubeworks.models.rolling.graphml import graphml
from cubeworks.models.rolling.model import cheapest_ways
from cubeworks.models.rolling.plane.graph import graph_in
from cubeworks.models.rolling.plane.window import Trail, Window, settle, too_big
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Rolled
from cubeworks.models.search import Search

Graph: TypeAlias = "nx.DiGraph[Any]"

_RELEASED = {"shortest_trail": "0fb3e8e63e52973f"}
"""In the first release's script this took costs to be whole numbers, so ours stands in for it."""


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Rolled:
    if file.released_entry:
        file.names["settle"] = partial(settle, own_rules=not file.stock)
        file.names.update(dict.fromkeys(file.unchanged(_RELEASED), partial(best_trail, file=file)))
        rolled: Rolled = file.released_entry(puzzle, search)
        return rolled

    def in_window(window: Window) -> Trail | None:
        if window.size > GRAPH_STATES and not file.finished:
            raise too_big(GRAPH_STATES)
        graph = search.watch(lambda: graph_in(window, partial(_built, file)))
        search.effort += len(graph)
        trail = best_trail(graph, search, file)
        fixed = file.finished or graph.graph.get("margin", window.margin) < window.margin
        if trail and fixed and not (puzzle.board.finite or trail.real):
            raise Stopped("the best path takes a shortcut on the rim; build with a wider margin")
        return trail

    return settle(puzzle, in_window, own_rules=not file.stock)


def _built(file: ModelFile, puzzle: RollingPuzzle) -> Graph:
    graph = file.build(puzzle)
    if not isinstance(graph, nx.DiGraph) or graph.is_multigraph():
        raise InputError("build_graph must return a networkx DiGraph")
    if not {"start", "goals"} <= set(graph.graph):
        raise InputError("build_graph must give its graph the attributes `start` and `goals`")
    return graph


def best_trail(graph: Graph, search: Search, file: ModelFile) -> Trail | None:
    """The cheapest way from the start to any goal, with the fewest rolls among equals."""
    size = {"nodes": len(graph), "edges": sum(map(len, graph.adj.values()))}
    search.stats = {**size, "build_seconds": round(search.seconds, 6)}
    search.objective = search.bound = None
    if export := search.export:
        search.prepare(lambda: export(graphml(graph)))
    if graph.graph["start"] not in graph:
        return None
    ways = file.names.get("cheapest_ways", cheapest_ways)
    came_from, costs = search.watch(lambda: ways(graph if file.stock else _exact(graph)))
    goals = [goal for goal in graph.graph["goals"] if goal in costs]
    if not goals:
        return None
    least = min(costs[goal] for goal in goals)
    states = _fewest_rolls(graph, came_from, [goal for goal in goals if costs[goal] == least])
    search.objective = search.bound = int(least) if least == int(least) else float(least)
    rolls = "".join(graph.edges[pair]["roll"] for pair in pairwise(states))
    return Trail(states, rolls, search.objective)


def _fewest_rolls(graph: Graph, came_from: dict[Any, list[Any]], goals: list[Any]) -> list[Any]:
    """Breadth first, from the goals back along the cheapest ways."""
    onward, queue = dict.fromkeys(goals), list(goals)
    for state in queue:
        for before in came_from[state]:
            if before not in onward:
                onward[before] = state
                queue.append(before)
    states = [graph.graph["start"]]
    while (after := onward[states[-1]]) is not None:
        states.append(after)
    return states


def _exact(graph: Graph) -> Graph:
    """A modeller's graph, checked. Fractional costs are taken to twelve digits in a copy, so that
    rounding can't part two routes that tie. An infinite cost forbids its roll."""
    whole = True
    for a, b, edge in graph.edges(data=True):
        cost = edge.get("cost")
        if (
            edge.get("roll") not in MOVES
            or not isinstance(cost, int | Real | Decimal)
            or cost != cost
        ):
            raise InputError(
                f"the edge from {a} to {b} needs a `roll` of F, B, L or R and a `cost`"
            )
        if cost < 0:
            raise InputError(
                f"the edge from {a} to {b} has the negative cost {cost}, which Dijkstra's "
                "algorithm can't take; costs must be 0 or more"
            )
        whole = whole and type(cost) is int
    if whole:
        return graph
    exact = graph.copy()
    for a, b, edge in graph.edges(data=True):
        if (cost := edge["cost"]) == math.inf:
            exact.remove_edge(a, b)
        else:
            rounded = int(cost) if isinstance(cost, Integral) else Decimal(f"{float(cost):.12g}")
            exact.edges[a, b]["cost"] = rounded
    return exact
