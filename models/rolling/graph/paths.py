"""The best paths through one state graph: the cheapest and, of those, the fewest rolls."""

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import Any, TypeAlias

import networkx as nx

from cubeworks.models.errors import InputError
from cubeworks.models.exact import Units, in_units
from cubeworks.models.rolling.die import MOVES
from cubeworks.models.rolling.plane.window import Trail

Graph: TypeAlias = "nx.DiGraph[Any]"


def cheapest_ways(graph: Graph) -> Any:
    """For a file that has only a builder."""
    return nx.dijkstra_predecessor_and_distance(graph, graph.graph["start"], weight="cost")


def in_whole_numbers(graph: Graph) -> tuple[Graph, Units]:
    """The graph, checked. If it has fractional costs, a copy has them as whole multiples of a unit,
    so that rounding can't part two routes that tie. An infinite cost forbids its roll."""
    whole, start = True, graph.graph["start"]
    for a, onward in graph.adjacency():
        for b, edge in onward.items():
            cost, roll = edge.get("cost", math.nan), edge.get("roll")
            if type(cost) is int and cost >= 0 and roll in MOVES:
                continue
            sound = isinstance(cost, Real | Decimal) and cost == cost
            if not (sound and (roll in MOVES or (roll == "" and a == start))):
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
        return graph, Units(Fraction(1), {}, exact=True)
    copy, costs = graph.copy(), nx.get_edge_attributes(graph, "cost")
    units = in_units(set(costs.values()) - {math.inf})
    copy.remove_edges_from(edge for edge, cost in costs.items() if cost == math.inf)
    nx.set_edge_attributes(copy, {edge: units.of[costs[edge]] for edge in copy.edges}, "cost")
    return copy, units


class BestPaths:
    """Breadth first, from the cheapest goals back along the cheapest ways. Counting the rolls is
    what keeps a loop that costs nothing out of them."""

    def __init__(self, graph: Graph, cheapest_ways: Callable[[Graph], Any]) -> None:
        self.graph, self.units = in_whole_numbers(graph)
        self.start = graph.graph["start"]
        self.costs: dict[Any, Any]
        came_from, self.costs = cheapest_ways(self.graph) if self.start in graph else ({}, {})
        goals = [goal for goal in graph.graph["goals"] if goal in self.costs]
        self.least: Any = min((self.costs[goal] for goal in goals), default=math.inf)
        """In units, as `costs` are."""
        self.onward: dict[Any, list[Any]] = {g: [] for g in goals if self.costs[g] == self.least}
        """For each state, the nearest the goals first, the states by which a best path goes on."""
        rolls, queue = dict.fromkeys(self.onward, 0), list(self.onward)
        for state in queue:
            for before in came_from[state]:
                if before not in rolls:
                    rolls[before], self.onward[before] = rolls[state] + 1, []
                    queue.append(before)
                if rolls[before] == rolls[state] + 1:
                    self.onward[before].append(state)

    def __bool__(self) -> bool:
        return bool(self.onward)

    def count(self, allowed: Callable[[Any, Any], bool] = lambda a, b: True) -> int:
        """Of the best paths that take only the edges allowed."""
        paths: dict[Any, int] = {}
        for state, onward in self.onward.items():
            paths[state] = sum(paths[to] for to in onward if allowed(state, to)) if onward else 1
        return paths[self.start]

    def trails(self) -> Iterator[Trail]:
        """In alphabetical order."""
        path: list[Any] = []
        stack = [(0, self.start)]
        while stack:
            depth, state = stack.pop()
            path[depth:] = [state]
            edges = self.graph.adj[state]
            last_first = sorted(self.onward[state], key=lambda to: edges[to]["roll"], reverse=True)
            stack += [(depth + 1, after) for after in last_first]
            if not self.onward[state]:
                rolls = "".join(self.graph.adj[a][b]["roll"] for a, b in pairwise(path))
                # With `any_start`, the first edge only sets the die down.
                yield Trail(path[len(path) - len(rolls) - 1 :], rolls, self.units.worth(self.least))
