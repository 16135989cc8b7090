"""The snake cube as a circuit through the cells.

`add_circuit` makes the cord one tour of the shape. An open chain is closed through an extra node
outside it, and a spare cell is left out of the tour by an arc to itself. The cells are then
numbered along the tour, and each bends as its number's joint does.

    python models/snake/formulations/circuit.py classic
"""

from dataclasses import dataclass
from typing import ClassVar

from ortools.sat.python import cp_model

import cubeworks

Cell = tuple[int, int, int]


@dataclass(frozen=True)
class CircuitModel:
    puzzle: cubeworks.SnakePuzzle
    cp: cp_model.CpModel
    arcs: dict[tuple[Cell, Cell], cp_model.IntVar]
    """Whether the cord goes from one cell to the other."""
    number: dict[Cell, cp_model.IntVar]
    """The cubelet on each cell. An empty cell has the number after the last cubelet's."""
    at: list[dict[Cell, cp_model.IntVar]]
    """The same numbers, with a Boolean for each cubelet."""
    empty: dict[Cell, cp_model.IntVar]
    parameters: ClassVar = {"linearization_level": 0}
    """With no objective to bound, CP-SAT's linear relaxation only costs time."""


def build_model(puzzle: cubeworks.SnakePuzzle) -> CircuitModel:
    cp, beside, size = cp_model.CpModel(), puzzle.shape.beside, len(puzzle.joints)
    arcs = {(a, b): cp.new_bool_var(f"{a} to {b}") for a in beside for b in beside[a]}
    highest = size if puzzle.spare else size - 1
    number = {cell: cp.new_int_var(0, highest, f"cubelet on {cell}") for cell in beside}
    at = [{cell: cp.new_bool_var(f"{k} on {cell}") for cell in beside} for k in range(size)]
    empty = {cell: cp.new_bool_var(f"{cell} is empty") for cell in beside}
    for cell in beside:
        cp.add_map_domain(number[cell], [*(cubelet[cell] for cubelet in at), empty[cell]])
    model = CircuitModel(puzzle, cp, arcs, number, at, empty)
    add_circuit(model)
    add_numbering(model)
    add_joints(model)
    add_pins(model)
    return model


def add_circuit(model: CircuitModel) -> None:
    """The cord visits every cell that isn't empty, once."""
    node = {cell: index for index, cell in enumerate(model.puzzle.shape.cells)}
    arcs = [(node[a], node[b], arc) for (a, b), arc in model.arcs.items()]
    if not model.puzzle.loop:
        outside = len(node)
        arcs += [(outside, node[cell], first) for cell, first in model.at[0].items()]
        arcs += [(node[cell], outside, last) for cell, last in model.at[-1].items()]
    arcs += [(node[cell], node[cell], empty) for cell, empty in model.empty.items()]
    model.cp.add_circuit(arcs)


def add_numbering(model: CircuitModel) -> None:
    """The numbers rise by one along the cord, except where a loop comes back to its first."""
    model.cp.add_exactly_one(model.at[0].values())
    model.cp.add_exactly_one(model.at[-1].values())
    for (a, b), arc in model.arcs.items():
        rises = model.cp.add(model.number[b] == model.number[a] + 1)
        rises.only_enforce_if(arc, ~model.at[0][b])


def add_joints(model: CircuitModel) -> None:
    """A cell is straight if the cord goes on as it came in, and its cubelet's joint must agree."""
    straight = {cell: model.cp.new_bool_var(f"straight on {cell}") for cell in model.number}
    for behind, cell, ahead in model.puzzle.shape.lines:
        goes_on = model.arcs.get((cell, ahead), 0)
        model.cp.add(straight[cell] == goes_on).only_enforce_if(model.arcs[behind, cell])
    for cell, empty in model.empty.items():
        model.cp.add_implication(empty, ~straight[cell])
    for cubelet, joint in zip(model.at, model.puzzle.joints, strict=True):
        for cell, there in cubelet.items():
            if joint != "?":
                model.cp.add_implication(there, straight[cell] if joint == "S" else ~straight[cell])


def add_pins(model: CircuitModel) -> None:
    for cubelet, cell in model.puzzle.pins:
        model.cp.add(model.number[cell] == cubelet)


if __name__ == "__main__":
    cubeworks.main()
