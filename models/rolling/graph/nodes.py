"""A graph's nodes as plain values: those along a route for a result, and all of them as GraphML."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from numbers import Integral, Real
from typing import Any

import networkx as nx

from cubeworks.models.errors import InputError
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.graph.paths import BestPaths, Graph
from cubeworks.models.rolling.plane.window import State, Trail


def cell_of(node: Any) -> Cell:
    try:
        x, y = node.cell if hasattr(node, "cell") else (node.x, node.y)
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            f"each node needs a `cell`, as (x, y), and {node!r:.60} has none"
        ) from None
    return (x, y)


def fields_of(node: Any) -> dict[str, Any]:
    if hasattr(node, "_asdict"):
        return dict(node._asdict())
    if is_dataclass(node):
        return {name: getattr(node, name) for name in node.__dataclass_fields__}
    return dict(getattr(node, "__dict__", ()))


def along(trail: Trail, paths: BestPaths, drawn: bool) -> dict[str, Any]:
    """A result's `states` and, if the route can only be `drawn` from its nodes, its `trail`."""
    states = tuple(_json(fields_of(node)) for node in trail.states)
    told: dict[str, Any] = {"states": states} if states[0].keys() - State._fields else {}
    if drawn:
        told["trail"] = tuple(
            {"cell": _json(cell_of(node)), "cells": _covered(node)}
            | {"cost": paths.units.worth(paths.costs[node])}
            for node in trail.states
        )
    return told


def _covered(node: Any) -> list[list[int]]:
    cells = _json(getattr(node, "cells", [cell_of(node)]))
    rows = cells if isinstance(cells, list) else [None]
    if any(not isinstance(cell, list) or list(map(type, cell)) != [int, int] for cell in rows):
        raise InputError(f"a node's `cells` must be (x, y) pairs of integers, not {cells!r:.60}")
    return list(cells)


def _json(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _json(member) for key, member in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        members = list(map(_json, value))
        return sorted(members, key=str) if isinstance(value, set | frozenset) else members
    return None if value is None else _scalar(value)


def graphml(graph: Graph) -> str:
    """Each state's fields become attributes of its node, beside any that a modeller added."""
    about = dict(graph.graph)
    start, goals, puzzle = about.pop("start"), set(about.pop("goals")), about.pop("puzzle", None)
    about = {key: value for key, value in about.items() if key not in ("starts", "window")}
    number = {state: index for index, state in enumerate(graph)}
    nodes = _of_one_type(
        {
            **(fields_of(state) or {"state": state}),
            "start": state == start,
            "goal": state in goals,
            **added,
        }
        for state, added in graph.nodes(data=True)
    )
    edges = _of_one_type(edge for _, _, edge in graph.edges(data=True))
    plain: nx.DiGraph[int] = nx.DiGraph()
    plain.graph.update(*_of_one_type([{"name": puzzle and puzzle.name, **about}]))
    plain.add_nodes_from(enumerate(nodes))
    pairs = zip(graph.edges, edges, strict=True)
    plain.add_edges_from((number[a], number[b], edge) for (a, b), edge in pairs)
    return "\n".join(nx.generate_graphml(plain)) + "\n"


def _of_one_type(rows: Iterable[Mapping[Any, object]]) -> list[dict[str, Any]]:
    """An attribute with values of two types would get two keys, which other programs refuse."""
    plain = [{_text(k): _scalar(v) for k, v in row.items() if v is not None} for row in rows]
    types: dict[str, set[type]] = {}
    for key, kind in {(key, type(value)) for row in plain for key, value in row.items()}:
        types.setdefault(key, set()).add(kind)
    for key, kinds in types.items():
        widest = next(kind for kind in (str, float, int, bool) if kind in kinds)
        for row in plain if len(kinds) > 1 else ():
            row.update({key: widest(row[key])} if key in row else {})
    return plain


def _scalar(value: object) -> Any:
    if isinstance(value, Integral):
        return value if isinstance(value, bool) else int(value)
    return float(value) if isinstance(value, Real) else _text(value)


def _text(value: object) -> str:
    """With an escape for each character that XML forbids or would change."""
    forbidden = r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]"
    return re.sub(forbidden, lambda found: ascii(found[0])[1:-1], str(value))
