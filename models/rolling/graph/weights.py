"""A graph's costs as whole numbers, so that they are added without rounding.

A float stands for any number within its own rounding. So each cost has a `least` and a `most`
value, and two paths tie if their ranges overlap. For any other number the two are the same.
"""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

import networkx as nx

from cubeworks.models.errors import InputError
from cubeworks.models.exact import as_number, common_unit, exactly, roundings_of
from cubeworks.models.rolling.die import MOVES

Graph: TypeAlias = "nx.DiGraph[Any]"


class Weights:
    """Raises `InputError` for an edge that lacks a sound roll or cost."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        """The model's own if its costs are all `int`, or else a copy with its costs in units."""
        self.unit = Fraction(1)
        self.has_rounding = False
        """If so, each edge has its `least` and its `most`."""
        if not _check_edges(graph):
            self._convert_to_units()

    def _convert_to_units(self) -> None:
        self.graph = graph = self.graph.copy()
        costs: dict[Any, Any] = nx.get_edge_attributes(graph, "cost")
        forbidden = [pair for pair, cost in costs.items() if cost == math.inf]
        graph.remove_edges_from(forbidden)
        # Numbers of two types may be equal, and yet not be rounded alike.
        kinds = list({(type(cost), cost) for cost in costs.values() if cost != math.inf})
        values = [exactly(cost) for _, cost in kinds]
        roundings = roundings_of([cost for _, cost in kinds])
        self.unit, self.has_rounding = common_unit(values + roundings), any(roundings)
        in_units = {}
        for kind, value, rounding in zip(kinds, values, roundings, strict=True):
            least = max(int((value - rounding) / self.unit), 0)
            most = int((value + rounding) / self.unit)
            in_units[kind] = {"cost": least, "least": least, "most": most}
        for _, _, edge in graph.edges(data=True):
            edge.update(in_units[type(edge["cost"]), edge["cost"]])

    def use_as_cost(self, attribute: str) -> None:
        """Makes each edge's `cost` its `least` or its `most`."""
        for _, _, edge in self.graph.edges(data=True):
            edge["cost"] = edge[attribute]

    def as_cost(self, least: int, most: int) -> float:
        """A path's length in the model's own terms, without the digits that are only rounding."""
        middle, half_range = Fraction(least + most, 2), Fraction(most - least, 2)
        return as_number(middle * self.unit, half_range / 2 * self.unit)


def _check_edges(graph: Graph) -> bool:
    """Returns whether every cost is an `int`."""
    all_whole, start = True, graph.graph["start"]
    for a, onward in graph.adjacency():
        for b, edge in onward.items():
            cost, roll = edge.get("cost", math.nan), edge.get("roll")
            if type(cost) is int and cost >= 0 and roll in MOVES:
                continue
            is_number = isinstance(cost, Real | Decimal) and cost == cost  # NaN equals nothing
            sets_die_down = roll == "" and a == start
            if not (is_number and (roll in MOVES or sets_die_down)):
                raise InputError(
                    f"the edge from {a} to {b} needs a `roll` of F, B, L or R and a `cost`"
                )
            if cost < 0:
                raise InputError(
                    f"the edge from {a} to {b} has the negative cost {cost}, which Dijkstra's "
                    "algorithm can't take; costs must be 0 or more"
                )
            all_whole = all_whole and type(cost) is int
    return all_whole
