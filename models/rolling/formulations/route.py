"""The rolling cube's cheapest route as a flow in CP-SAT.

The graph of `cubeworks.build_graph` has the states that the die can reach, and the legal rolls
between them. This model sends one unit of flow along its edges, from the start to a goal.
Dijkstra's algorithm does that far sooner, but here a rule about the whole route takes only a line.

Cubeworks's own copy of this script is what the method `cpsat-route` runs. To experiment, change a
copy:

    cubeworks new cpsat-route route.py
    python route.py chessboard
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ortools.sat.python import cp_model

import cubeworks

KIND = "rolling"

State = Any  # a node of the graph; `puzzle.dice[state.orientation]` has the six sides of its die


@dataclass
class FlowModel:
    puzzle: cubeworks.RollingPuzzle
    graph: Any = field(repr=False)
    cp: cp_model.CpModel = field(repr=False)
    takes: dict[tuple[State, State], cp_model.IntVar] = field(repr=False)
    """`takes[before, after]` is true if the route takes that edge."""
    ends: dict[State, cp_model.IntVar] = field(repr=False)
    """`ends[goal]` is true if the route ends in that state."""
    tie_break: cp_model.LinearExprT = field(repr=False)
    """Of the cheapest routes, the best are those for which this is least."""
    parameters: dict[str, Any]
    values: dict[str, Any] = field(default_factory=dict)
    """Any expressions of yours that the result should report, by name."""


def build_route(puzzle: cubeworks.RollingPuzzle) -> FlowModel:
    if puzzle.rules.tour:
        raise cubeworks.InputError("this model has no rule for a tour; see `cubeworks new tour`")
    graph, cp = cubeworks.build_graph(puzzle), cp_model.CpModel()
    takes = {(a, b): cp.new_bool_var(f"goes from {a} to {b}") for a, b in graph.edges}
    ends = {goal: cp.new_bool_var(f"ends as {goal}") for goal in graph.graph["goals"]}
    length = sum(takes.values())
    model = FlowModel(puzzle, graph, cp, takes, ends, length, dict(SETTINGS))
    add_flow(model)
    forbid_loops(model)
    minimise_cost(model)
    return model


def add_flow(model: FlowModel) -> None:
    """The route leaves each state that it enters, unless it ends there. It enters none twice."""
    graph = model.graph
    for state in graph:
        begins = 1 if state == graph.graph["start"] else 0
        entered = begins + sum(model.takes[edge] for edge in graph.in_edges(state))
        left = sum(model.takes[edge] for edge in graph.out_edges(state))
        model.cp.add(entered == left + model.ends.get(state, 0))
        model.cp.add(entered <= 1)
    model.cp.add_exactly_one(model.ends.values())


def forbid_loops(model: FlowModel) -> None:
    """Flow could also go round a loop apart from the route, and so cheat a rule that you add.

    An extra node, 0, joins the route's end to its start. The edges taken must then be one circuit,
    which leaves a state out by an arc to itself.
    """
    start = model.graph.graph["start"]
    number = {state: k for k, state in enumerate(model.graph, 1)}
    if start not in number:  # the rules forbid the die to start, so there is no route anyway
        return
    arcs: list[Any] = [(0, number[start], True)]
    arcs += [(number[a], number[b], taken) for (a, b), taken in model.takes.items()]
    arcs += [(number[goal], 0, ends) for goal, ends in model.ends.items()]
    arcs += [(k, k, model.cp.new_bool_var(f"skips {state}")) for state, k in number.items()]
    model.cp.add_circuit(arcs)


def minimise_cost(model: FlowModel) -> None:
    """The route pays for its start, and for each edge that it takes."""
    payments = [model.graph.edges[edge]["cost"] * taken for edge, taken in model.takes.items()]
    model.cp.minimize(model.puzzle.start_cost + sum(payments))


SETTINGS = {
    "add_lp_constraints_lazily": False,  # the whole relaxation of a flow has an integer optimum
    "root_lp_iterations": 1_000_000,  # ... so it pays to solve that before any branching
    "cp_model_presolve": False,  # the graph has left out the impossible states already
    "cp_model_probing_level": 0,  # trying each Boolean in advance fixes too few to pay
    "symmetry_level": 0,  # the die and the start leave hardly any symmetry to find
}


def read_answer(model: FlowModel, value: Callable[[cp_model.IntVar], int]) -> str:
    """Follows the flow from the start, given the value of each variable in a solution."""
    graph = model.graph
    state, rolls, first_orientation = graph.graph["start"], "", 0
    while not (state in model.ends and value(model.ends[state])):
        after = next(after for after in graph[state] if value(model.takes[state, after]))
        if roll := graph.edges[state, after]["roll"]:
            rolls += roll
        else:  # under `any_start`, the first edge only sets the die down
            first_orientation = after.orientation
        state = after
    return model.puzzle.route(rolls, first_orientation)


if __name__ == "__main__":
    cubeworks.main()
