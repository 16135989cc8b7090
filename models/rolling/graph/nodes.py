"""A graph's nodes as plain values: those along a route for a result, and all of them as GraphML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import networkx as nx

from cubeworks.models.errors import InputError
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.graph.weights import Graph
from cubeworks.models.rolling.plane.window import State

_NOT_EXPORTED = {"start", "starts", "goals", "puzzle", "window", "unexplored"}
"""Of a graph's own attributes, those that hold nodes or objects of ours."""


def list_goals(graph: Graph) -> list[Any]:
    """The graph's goals, which it keeps as a list from now on: a generator can be read but once."""
    goals = graph.graph["goals"]
    if not isinstance(goals, Iterable) or hasattr(goals, "_fields") or goals in graph:
        raise InputError(f"the graph's `goals` must be a list of nodes, not {goals!r:.60}")
    graph.graph["goals"] = listed = list(goals)
    return listed


def has_cell(node: Any) -> bool:
    """A state of many pieces, such as a tray of cubes, is on no one cell."""
    return hasattr(node, "cell") or (hasattr(node, "x") and hasattr(node, "y"))


def cell_of(node: Any) -> Cell:
    try:
        x, y = node.cell if hasattr(node, "cell") else (node.x, node.y)
    except (AttributeError, TypeError, ValueError):
        raise InputError(f"the node {node!r:.60} needs a `cell`, as (x, y)") from None
    return (x, y)


def cells_of(node: Any) -> list[Cell]:
    """Its own cell, and any others that the piece covers."""
    return [cell_of(node), *_covered_cells(node)]


def _covered_cells(node: Any) -> list[Cell]:
    cells = getattr(node, "cells", ())
    try:
        pairs = [(x, y) for x, y in cells]
    except (TypeError, ValueError):
        pairs = None
    if pairs is None or not all(isinstance(at, Integral) for pair in pairs for at in pair):
        raise InputError(f"a node's `cells` must be (x, y) pairs of integers, not {cells!r:.60}")
    return pairs


def fields_of(node: Any) -> dict[str, Any]:
    if hasattr(node, "_asdict"):
        return dict(node._asdict())
    if is_dataclass(node):
        return {name: getattr(node, name) for name in node.__dataclass_fields__}
    return dict(getattr(node, "__dict__", ()))


def own_states(nodes: Sequence[Any]) -> tuple[dict[str, Any], ...] | None:
    """A result's `states`: the fields of each node, if the model has any that ours lacks."""
    if fields_of(nodes[0]).keys() <= set(State._fields):
        return None
    return tuple(_as_json(fields_of(node)) for node in nodes)


def trail_entry(node: Any, cost: float) -> dict[str, Any]:
    """For a result's `trail`: where the piece is at a node, and the cost so far."""
    cell, cells = cell_of(node) if has_cell(node) else None, _covered_cells(node)
    if cell and not cells:
        cells = [cell]
    return {"cell": _as_json(cell), "cells": _as_json(cells), "cost": cost}


def _as_json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_json(member) for key, member in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_as_json, value), key=str)
    if isinstance(value, tuple | list | range | bytes):
        return list(map(_as_json, value))
    return None if value is None else _as_scalar(value)


def graphml(graph: Graph) -> str:
    """Each state's fields become attributes of its node, beside any that a modeller added."""
    start, goals, puzzle = graph.graph["start"], set(list_goals(graph)), graph.graph.get("puzzle")
    about = {"name": puzzle.name if puzzle else None}
    about |= {key: value for key, value in graph.graph.items() if key not in _NOT_EXPORTED}
    nodes = []
    for state, added in graph.nodes(data=True):
        fields = fields_of(state) or {"state": state}
        nodes.append({**fields, "start": state == start, "goal": state in goals, **added})
    edges = _with_one_type_each(edge for _, _, edge in graph.edges(data=True))
    number = {state: index for index, state in enumerate(graph)}

    plain: nx.DiGraph[int] = nx.DiGraph()
    plain.graph.update(*_with_one_type_each([about]))
    plain.add_nodes_from(enumerate(_with_one_type_each(nodes)))
    pairs = zip(graph.edges, edges, strict=True)
    plain.add_edges_from((number[a], number[b], edge) for (a, b), edge in pairs)
    return "\n".join(nx.generate_graphml(plain)) + "\n"


def _with_one_type_each(attributes: Iterable[Mapping[Any, object]]) -> list[dict[str, Any]]:
    """An attribute with values of two types would get two keys, which other programs refuse."""
    rows = [
        {_as_text(name): _as_scalar(value) for name, value in row.items() if value is not None}
        for row in attributes
    ]
    types = defaultdict[str, set[type]](set)
    for row in rows:
        for name, value in row.items():
            types[name].add(type(value))
    widest = {
        name: next(kind for kind in (str, float, int, bool) if kind in kinds)
        for name, kinds in types.items()
    }
    return [{name: widest[name](value) for name, value in row.items()} for row in rows]


def _as_scalar(value: object) -> Any:
    if isinstance(value, bool):
        return value
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isinstance(value, Real | Decimal) else _as_text(value)


def _as_text(value: object) -> str:
    """With an escape for each character that XML forbids or would change."""
    forbidden = r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]"
    return re.sub(forbidden, lambda found: ascii(found[0])[1:-1], str(value))
