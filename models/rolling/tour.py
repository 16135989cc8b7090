"""A rolling cube's tour as a CP-SAT model: the die must stand on every open cell just once.

The networkx graph of `model.py` already knows the walls, the labels and the die: it has only the
states that the die can reach, and the legal rolls between them. This model chooses a circuit
through the cells and one state on each, and ties the two together, with one function for each rule.
Copy this file, change it, and run the copy: it is solved just as it is written.

    python models/rolling/tour.py data/rolling/harris-closed.toml --count
"""

from dataclasses import dataclass
from typing import Any

import networkx as nx
from ortools.sat.python import cp_model

import cubeworks

Cell = tuple[int, int]
State = Any
"""A node of the graph. `puzzle.dice[state.orientation]` has the six sides of its die."""


@dataclass(frozen=True)
class TourModel:
    puzzle: cubeworks.RollingPuzzle
    graph: "nx.DiGraph[State]"
    cp: cp_model.CpModel
    starts: dict[State, cp_model.IntVar]
    """`starts[state]` is true if the die starts like that. Only `any_start` leaves a choice."""
    lands: dict[Cell, dict[State, cp_model.IntVar]]
    """`lands[cell][state]` is true if it lands like that. The start is here if it is the goal."""
    rolls: dict[tuple[Cell, Cell], cp_model.IntVar]
    """`rolls[here, there]` is true if it rolls from one cell to the other."""


def build_tour(puzzle: cubeworks.RollingPuzzle) -> TourModel:
    graph, cp = cubeworks.build_graph(puzzle), cp_model.CpModel()
    starts = {state: cp.new_bool_var(f"starts as {state}") for state in graph.graph["starts"]}
    lands: dict[Cell, dict[State, cp_model.IntVar]] = {
        cell: {}
        for cell in puzzle.board.open_cells()
        if cell != puzzle.start or cell == puzzle.goal
    }
    for _, state, edge in graph.edges(data=True):
        if edge["roll"] and state.cell in lands and state not in lands[state.cell]:
            lands[state.cell][state] = cp.new_bool_var(f"lands as {state}")
    rolls = {
        (here, there): cp.new_bool_var(f"rolls from {here} to {there}")
        for here in puzzle.board.open_cells()
        for _, there, _ in puzzle.exits(here)
        if there in lands and (here != puzzle.goal or here == puzzle.start)
    }
    model = TourModel(puzzle, graph, cp, starts, lands, rolls)
    add_one_state_each(model)
    add_circuit(model)
    add_rolling(model)
    add_finish(model)
    minimise_cost(model)
    return model


def add_one_state_each(model: TourModel) -> None:
    """The die starts in one way, and lands on each cell in one way."""
    for states in (model.starts, *model.lands.values()):
        model.cp.add_exactly_one(states.values())


def add_circuit(model: TourModel) -> None:
    """The rolls make one path through all the cells. An arc from its end to its start closes it."""
    start, goal = model.puzzle.start, model.puzzle.goal
    node = {cell: number for number, cell in enumerate(model.lands, 1)}
    arcs = [(0 if a == start else node[a], node[b], used) for (a, b), used in model.rolls.items()]
    model.cp.add_circuit([*arcs, (node[goal], 0, True)])


def add_rolling(model: TourModel) -> None:
    """The states at the two ends of a roll are joined by an edge of the graph.

    Saying it forwards would do. Backwards too, a label narrows down the cells before it.
    """
    graph = model.graph
    for (here, there), used in model.rolls.items():
        before = model.starts if here == model.puzzle.start else model.lands[here]
        after = model.lands[there]
        for one, other, edges in ((before, after, graph.succ), (after, before, graph.pred)):
            for state, chosen in one.items():
                joined = [other[end] for end in edges[state] if end in other]
                model.cp.add_bool_or([~used, ~chosen, *joined])


def add_finish(model: TourModel) -> None:
    """The last landing shows what the goal asks for, and comes after the `via` cells in order."""
    last = model.lands[model.puzzle.goal]
    model.cp.add_bool_or([last[state] for state in model.graph.graph["goals"] if state in last])


def minimise_cost(model: TourModel) -> None:
    """A roll's cost depends only on how it lands.

    Each cell's cheapest landing is paid anyway. Setting that apart gives the solver a first bound.
    """
    puzzle = model.puzzle
    total: cp_model.LinearExprT = 0
    for state, used in model.starts.items():
        total += puzzle.starts[state.orientation] * used
    for cell, states in model.lands.items():
        weight = puzzle.weight(puzzle.board.number(cell))
        cost = {state: puzzle.charges[state.orientation] * weight for state in states}
        least = min(cost.values(), default=0)
        total += least + sum((cost[state] - least) * used for state, used in states.items())
    model.cp.minimize(total)


if __name__ == "__main__":
    cubeworks.main()
