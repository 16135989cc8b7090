"""A state graph as GraphML, which holds only numbers, flags and printable text."""

import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import networkx as nx


def graphml(graph: "nx.DiGraph[Any]") -> str:
    """Each state's fields become attributes of its node, beside any that a modeller added."""
    about = dict(graph.graph)
    start, goals, puzzle = about.pop("start"), set(about.pop("goals")), about.pop("puzzle", None)
    about.pop("starts", None)
    number = {state: index for index, state in enumerate(graph)}
    plain: nx.DiGraph[int] = nx.DiGraph()
    plain.graph.update(_plain({"name": puzzle and puzzle.name, **about}))
    for state, added in graph.nodes(data=True):
        fields = state._asdict() if hasattr(state, "_asdict") else {"state": state}
        ends = {"start": state == start, "goal": state in goals}
        plain.add_nodes_from([(number[state], _plain({**fields, **ends, **added}))])
    plain.add_edges_from((number[a], number[b], _plain(e)) for a, b, e in graph.edges(data=True))
    return "\n".join(nx.generate_graphml(plain)) + "\n"


def _plain(attributes: Mapping[Any, object]) -> dict[str, object]:
    return {_text(key): _value(value) for key, value in attributes.items() if value is not None}


def _value(value: object) -> object:
    if isinstance(value, Integral):
        return value if isinstance(value, bool) else int(value)
    return float(value) if isinstance(value, Real) else _text(value)


def _text(value: object) -> str:
    """With an escape for each character that XML forbids or would change."""
    return re.sub(r"[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]", _escape, str(value))


def _escape(found: re.Match[str]) -> str:
    return ascii(found[0])[1:-1]
