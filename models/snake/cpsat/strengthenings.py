"""Redundant constraints that help CP-SAT with a snake. They follow from the puzzle's rules, so a
model that keeps those loses no folding by them."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.snake.cpsat.grid import Grid, grid_of, require_a_model
from cubeworks.models.snake.cpsat.symmetry_breaking import break_symmetries
from cubeworks.models.snake.folded import placements
from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Permutation, add, subtract
from cubeworks.models.snake.symmetry import symmetries

_sum = cp_model.LinearExpr.sum


@dataclass(repr=False)
class SnakeModel:
    """A snake's unsolved model. Add rules of your own to `cp`, in terms of `at`."""

    puzzle: SnakePuzzle
    cp: cp_model.CpModel
    at: Grid
    """`at[cubelet][cell]` is true if that cubelet, counted from 0, is on that cell."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The CP-SAT parameters that it is solved with."""
    values: dict[str, Any] = field(default_factory=dict)
    """Expressions that the result should report, by name."""
    strengthenings: list[str] = field(default_factory=list)
    """Those that it has."""
    joined: dict[tuple[Cell, Cell], cp_model.IntVar] = field(default_factory=dict)
    """With `degrees`, whether the cord runs between two cells."""
    straight: dict[Cell, cp_model.IntVar] = field(default_factory=dict)
    """With `straights`, whether it runs straight through a cell."""
    broken: list[Permutation] = field(default_factory=list)
    """The symmetries that were broken on request, and so without a test."""

    def __repr__(self) -> str:
        size = f"{len(self.cp.proto.variables):,} variables"
        return f"<SnakeModel of {self.puzzle.name}: {size}, strengthenings {self.strengthenings}>"


def strengthened(cp: cp_model.CpModel) -> SnakeModel | None:
    """What has been added to a model. It is noted on `cp`, which any wrapper of the model keeps."""
    return getattr(cp, "strengthened", None)


def strengthen(model: Any, names: Collection[str] | None, symmetry_breaking: bool) -> SnakeModel:
    """Adds those that are named, or all, unless the model has them already."""
    names = set(STRENGTHENINGS if names is None else [names] if isinstance(names, str) else names)
    for name in names - set(STRENGTHENINGS):
        raise InputError(
            f"there is no strengthening '{name}'; {did_you_mean(name, STRENGTHENINGS)}"
        )
    if not isinstance(puzzle := getattr(model, "puzzle", None), SnakePuzzle):
        raise InputError("only a snake's model that has its `puzzle` can be strengthened")
    require_a_model(model, puzzle)
    if not (stronger := strengthened(model.cp)):
        stronger = SnakeModel(puzzle, model.cp, grid_of(model, puzzle, model.cp))
        model.cp.strengthened = stronger
    stronger.parameters = dict(getattr(model, "parameters", {}))
    stronger.values = getattr(model, "values", {})
    if "straights" in names and "degrees" not in {*names, *stronger.strengthenings}:
        warnings.warn(
            "'straights' is stated in terms of 'degrees', so that is added too", stacklevel=3
        )
        names.add("degrees")
    for name, add_to in STRENGTHENINGS.items():
        if name in names and name not in stronger.strengthenings:
            add_to(stronger)
            stronger.strengthenings.append(name)
    if symmetry_breaking and not stronger.broken:
        # A mirror image of a folded part can't be made of the same wood.
        ways = set(placements(puzzle))
        way = min(ways, default=())
        stronger.broken = [
            g for g in symmetries(puzzle) if not way or tuple(g[cell] for cell in way) in ways
        ]
        break_symmetries(model.cp, stronger.at, puzzle, stronger.broken)
    return stronger


def add_cell_degrees(model: SnakeModel) -> None:
    """The cord passes through two faces of every cell, and through one at an end.

    This lets the solver see a dead end before any cubelet comes near it.
    """
    puzzle, cp, at, joined = model.puzzle, model.cp, model.at, model.joined
    for cell, neighbours in puzzle.shape.beside.items():
        for other in neighbours:
            if cell < other:
                joined[cell, other] = joined[other, cell] = cp.new_bool_var(f"{cell} joins {other}")
    for cell, neighbours in puzzle.shape.beside.items():
        ends = [] if puzzle.loop else [at[0][cell], at[-1][cell]]
        cp.add(_sum([joined[cell, other] for other in neighbours] + ends) == 2)
    for cubelet, here in enumerate(at):
        linked = [at[a + b - cubelet] for a, b in puzzle.links if cubelet in (a, b)]
        for (cell, other), is_joined in joined.items():
            cp.add_bool_or([~here[cell], ~is_joined, *(there[other] for there in linked)])


def add_straight_cells(model: SnakeModel) -> None:
    """The cord runs straight through a cell just where its cubelet's joint does.

    What the solver learns about a cell then holds whichever cubelet takes it.
    """
    cp, with_joint = model.cp, list(zip(model.at, model.puzzle.joints, strict=True))
    for cell, neighbours in model.puzzle.shape.beside.items():
        straight = model.straight[cell] = cp.new_bool_var(f"straight through {cell}")
        cp.add(straight >= _sum([at[cell] for at, j in with_joint if j == STRAIGHT]))
        cp.add(straight <= _sum([at[cell] for at, j in with_joint if j in (STRAIGHT, SLOT)]))
        for other in neighbours:
            way_in = model.joined[cell, other]
            way_out = model.joined.get((cell, add(cell, subtract(cell, other))))
            if way_out is None:
                cp.add_bool_or([~straight, ~way_in])
            else:
                cp.add_bool_or([~straight, ~way_in, way_out])
                cp.add_bool_or([straight, ~way_in, ~way_out])


def add_search_strategy(model: SnakeModel) -> None:
    """Place the cubelets in chain order, starting where the chain is stiffest."""
    order = [at for k in stiffest_order(model.puzzle) for at in model.at[k].values()]
    model.cp.add_decision_strategy(order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)


STRENGTHENINGS: dict[str, Callable[[SnakeModel], None]] = {
    "degrees": add_cell_degrees,
    "straights": add_straight_cells,
    "strategy": add_search_strategy,
}
