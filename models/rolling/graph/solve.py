"""Builds a rolling cube's model file, and reads the best route out of its graph."""

import math
from decimal import Decimal
from functools import partial
from numbers import Integral, Real
from typing import Any, TypeAlias

import networkx as nx

from cubeworks.models.errors import InputError, Stopped, Unproved
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling.capacity import GRAPH_STATES
from cubeworks.models.rolling.die import MOVES
from cubeworks.models.rolling.graph.graphml import graphml
from cubeworks.models.rolling.graph.ways import BestWays
from cubeworks.models.rolling.model import cheapest_ways
from cubeworks.models.rolling.plane.graph import graph_in
from cubeworks.models.rolling.plane.window import Trail, Window, margins, settle, too_big
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Rolled
from cubeworks.models.rolling.starts import each_start
from cubeworks.models.rolling.ties import Ties, Uncounted
from cubeworks.models.search import Search

Graph: TypeAlias = "nx.DiGraph[Any]"

_RELEASED = {"shortest_trail": "0fb3e8e63e52973f"}
"""In the first release's script this took costs to be whole numbers, so ours stands in for it."""


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Rolled | Ties | Uncounted:
    if entry := file.released_entry:
        file.names["settle"] = partial(settle, own_rules=not file.stock)
        file.names.update(dict.fromkeys(file.unchanged(_RELEASED), partial(best_trail, file=file)))
        rolled = each_start(entry)(puzzle, search)
        return Uncounted(rolled, "a copy of the first release's script doesn't count")
    windows = _Windows(puzzle, search, file)
    best = settle(puzzle, windows.best_trail, own_rules=not file.stock)
    if not search.exhaustive:
        return best
    try:
        ways = windows.real_ways()
    except Stopped as stop:
        if search.over:
            raise Unproved(str(stop), best) from None
        return Uncounted(best, "to count every best route would take a wider window on the plane")
    return Ties(best, (trail.rolled(puzzle).route for trail in ways.trails()), ways.count())


class _Windows:
    """Builds and searches the graph of each window, and keeps what it found in the last."""

    ways: BestWays | None
    margin: int

    def __init__(self, puzzle: RollingPuzzle, search: Search, file: ModelFile) -> None:
        self.puzzle, self.search, self.file, self.fixed = puzzle, search, file, False

    def best_trail(self, window: Window) -> Trail | None:
        file, search = self.file, self.search
        if self.fixed:
            raise Stopped("the best path takes a shortcut on the rim; build with a wider margin")
        if window.size > GRAPH_STATES and not file.finished:
            raise too_big(GRAPH_STATES)
        graph = search.watch(lambda: graph_in(window, partial(_built, file)))
        search.effort += len(graph)
        self.ways, self.margin = best_ways(graph, search, file), window.margin
        self.fixed = file.finished or graph.graph.get("margin", window.margin) < window.margin
        return next(self.ways.trails()) if self.ways else None

    def real_ways(self) -> BestWays:
        """Every best route folds onto a best path. Once none of those takes a shortcut, they are
        the best routes, each once."""
        wider = margins(self.margin + 1)
        while self.ways and self.ways.count() != self.ways.count(shortcuts=False):
            self.best_trail(Window(self.puzzle, next(wider)))
        assert self.ways
        return self.ways


def _built(file: ModelFile, puzzle: RollingPuzzle) -> Graph:
    graph = file.build(puzzle)
    if not isinstance(graph, nx.DiGraph) or graph.is_multigraph():
        raise InputError("build_graph must return a networkx DiGraph")
    if not {"start", "goals"} <= set(graph.graph):
        raise InputError("build_graph must give its graph the attributes `start` and `goals`")
    return graph


def best_trail(graph: Graph, search: Search, file: ModelFile) -> Trail | None:
    ways = best_ways(graph, search, file)
    return next(ways.trails()) if ways else None


def best_ways(graph: Graph, search: Search, file: ModelFile) -> BestWays | None:
    size = {"nodes": len(graph), "edges": sum(len(out) for _, out in graph.adjacency())}
    search.stats = {**size, "build_seconds": round(search.seconds, 6)}
    search.objective = search.bound = None
    if search.export:
        search.export(search.prepare(lambda: graphml(graph)))
    if graph.graph["start"] not in graph:
        return None
    ways = file.names.get("cheapest_ways", cheapest_ways)
    came_from, costs = search.watch(lambda: ways(graph if file.stock else _exact(graph)))
    goals = [goal for goal in graph.graph["goals"] if goal in costs]
    if not goals:
        return None
    least = min(costs[goal] for goal in goals)
    search.objective = search.bound = int(least) if least == int(least) else float(least)
    cheapest = [goal for goal in goals if costs[goal] == least]
    return BestWays(graph, came_from, cheapest, search.objective)


def _exact(graph: Graph) -> Graph:
    """A modeller's graph, checked. Fractional costs are taken to twelve digits in a copy, so that
    rounding can't part two routes that tie. An infinite cost forbids its roll."""
    whole = True
    for a, b, edge in graph.edges(data=True):
        cost = edge.get("cost")
        sets_down = edge.get("roll") == "" and a == graph.graph["start"]
        if (
            not (edge.get("roll") in MOVES or sets_down)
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
