"""The snake cube with integer coordinates and `AllDifferent`.

It is the smallest model, and the one that most people write first. But bounds on a coordinate say
little about which cells are left, so it propagates weakly.

    python models/snake/formulations/integers.py classic
"""

from dataclasses import dataclass

from ortools.sat.python import cp_model

import cubeworks

DIRECTIONS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]


@dataclass(frozen=True)
class IntegerModel:
    puzzle: cubeworks.SnakePuzzle
    cp: cp_model.CpModel
    positions: list[list[cp_model.IntVar]]
    """The x, y and z of each cubelet."""
    heading: list[list[cp_model.IntVar]]
    """`heading[cubelet][direction]` is true if the cord leaves that cubelet in that direction."""


def build_model(puzzle: cubeworks.SnakePuzzle) -> IntegerModel:
    cp = cp_model.CpModel()
    spans = [(min(axis), max(axis)) for axis in zip(*puzzle.shape.cells, strict=True)]
    positions = [
        [cp.new_int_var(*span, f"{name}{cubelet}") for name, span in zip("xyz", spans, strict=True)]
        for cubelet in range(len(puzzle.joints))
    ]
    heading = [[cp.new_bool_var(f"{a} heads {way}") for way in DIRECTIONS] for a, _ in puzzle.links]
    model = IntegerModel(puzzle, cp, positions, heading)
    add_cell_assignment(model)
    add_adjacency(model)
    add_joints(model)
    add_pins(model)
    return model


def add_cell_assignment(model: IntegerModel) -> None:
    """Each cell has a number, and the cubelets' numbers all differ."""
    side = 1 + max(map(max, model.puzzle.shape.cells))
    cells = [(x * side + y) * side + z for x, y, z in model.puzzle.shape.cells]
    numbers = []
    for x, y, z in model.positions:
        numbers.append(model.cp.new_int_var_from_domain(cp_model.Domain.from_values(cells), ""))
        model.cp.add(numbers[-1] == (x * side + y) * side + z)
    model.cp.add_all_different(numbers)


def add_adjacency(model: IntegerModel) -> None:
    """The cord takes one step, in one direction."""
    for a, b in model.puzzle.links:
        model.cp.add_exactly_one(model.heading[a])
        for axis in range(3):
            step = cp_model.LinearExpr.weighted_sum(model.heading[a], [d[axis] for d in DIRECTIONS])
            model.cp.add(model.positions[b][axis] == model.positions[a][axis] + step)


def add_joints(model: IntegerModel) -> None:
    """A straight joint keeps the cord's direction, and a turn changes it."""
    for cubelet, joint in enumerate(model.puzzle.joints):
        if joint in "ST":
            for into, out in zip(model.heading[cubelet - 1], model.heading[cubelet], strict=True):
                model.cp.add(into == out if joint == "S" else into + out <= 1)


def add_pins(model: IntegerModel) -> None:
    for cubelet, cell in model.puzzle.pins:
        for coordinate, pinned in zip(model.positions[cubelet], cell, strict=True):
            model.cp.add(coordinate == pinned)


if __name__ == "__main__":
    cubeworks.main()
