"""Any formulation of the snake, seen as a Boolean for each cubelet and cell."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.shape import Cell

Grid = list[dict[Cell, cp_model.IntVar]]
"""`at[cubelet][cell]`."""


def require_a_model(model: Any, puzzle: SnakePuzzle) -> None:
    """Raises `InputError` unless it has the attributes that every formulation needs."""
    cubelets = getattr(model, "at", None) or getattr(model, "positions", ())
    if not hasattr(model, "cp") or len(cubelets) != len(puzzle.joints):
        raise InputError(
            "a snake's model is an object with `cp`, and with `at` or `positions` "
            f"for each of the {len(puzzle.joints)} cubelets"
        )


def read_answer(model: Any, value: Callable[[Any], int]) -> list[Cell]:
    """The cell of each cubelet in a solution, for a file with no `read_answer` of its own."""
    if not getattr(model, "at", None):
        return [(value(x), value(y), value(z)) for x, y, z in model.positions]
    cells = []
    for cubelet, at in enumerate(model.at, 1):
        if len(taken := [cell for cell, there in at.items() if value(there)]) != 1:
            raise Illegal(f"cubelet {cubelet} is on {len(taken)} cells, not on one")
        cells += taken
    return cells


def grid_of(model: Any, puzzle: SnakePuzzle, cp: cp_model.CpModel) -> Grid:
    """The model's own Booleans where it has them. The rest are added to `cp`, and tied to its sums
    or its positions."""
    cells, at = puzzle.shape.cells, getattr(model, "at", None)
    if not at:
        grid = [
            {cell: cp.new_bool_var(f"cubelet {cubelet} at {cell}") for cell in cells}
            for cubelet in range(len(puzzle.joints))
        ]
        for cubelet, position in zip(grid, model.positions, strict=True):
            cp.add_exactly_one(cubelet.values())
            for axis, coordinate in enumerate(position):
                for cell, there in cubelet.items():
                    cp.add(coordinate == cell[axis]).only_enforce_if(there)
        return grid
    taken: set[int] = set()

    def boolean(there: Any) -> cp_model.IntVar:
        """The model's own variable, unless it is a sum or already stands for another cell."""
        if not (isinstance(there, cp_model.IntVar) and there.is_boolean) or there.index in taken:
            cp.add((own := cp.new_bool_var("")) == there)
            return own
        taken.add(there.index)
        return there

    return [{cell: boolean(cubelet.get(cell, 0)) for cell in cells} for cubelet in at]


def choose_among(cp: cp_model.CpModel, at: Grid, paths: Sequence[Path]) -> list[cp_model.IntVar]:
    """The first cubelets, or all, must lie as one of these paths does. That is decided first.

    Returns a Boolean for each path, which is true for the one that is chosen.
    """
    chosen = [cp.new_bool_var("") for _ in paths]
    cp.add_exactly_one(chosen)
    for cubelet, cells in zip(at, zip(*paths, strict=True), strict=False):
        agreeing: list[list[int]] = [[] for _ in cubelet]
        for choice, cell in zip(chosen, cells, strict=True):
            agreeing[cell].append(choice.index)
        # The cubelet is on a cell just if a path that agrees is chosen. `--sieve` adds so many of
        # these constraints that they are written straight into the proto.
        for there, choices in zip(cubelet.values(), agreeing, strict=True):
            cp.proto.constraints.add().exactly_one.literals.extend([~there.index, *choices])
    _decide_first(cp, chosen)
    return chosen


def _decide_first(cp: cp_model.CpModel, booleans: list[cp_model.IntVar]) -> None:
    """Puts a decision strategy for these Booleans ahead of those that the model has."""
    later = cp_model.CpModel().proto
    later.search_strategy.extend(list(cp.proto.search_strategy))
    cp.proto.search_strategy.clear()
    cp.add_decision_strategy(booleans, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    cp.proto.merge_from(later)


def forbid(cp: cp_model.CpModel, at: Grid, paths: Iterable[Path]) -> None:
    """Rules out each of these foldings."""
    rows = [list(cubelet.values()) for cubelet in at]
    for path in paths:
        cp.add_bool_or(~row[cell] for row, cell in zip(rows, path, strict=True))
