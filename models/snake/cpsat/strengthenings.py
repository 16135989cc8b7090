"""Redundant constraints that help CP-SAT with a snake. They follow from the stock rules, so a model
that keeps those loses no folding by them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.snake.cpsat.symmetry_breaking import add_symmetry_breaking
from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, SnakePuzzle
from cubeworks.models.snake.shape import Cell, add, subtract


@dataclass(frozen=True)
class Strengthened:
    """A snake's model, with the variables that the strengthenings add."""

    puzzle: SnakePuzzle
    cp: cp_model.CpModel
    at: list[dict[Cell, cp_model.IntVar]]
    parameters: dict[str, object] = field(default_factory=dict)
    """The CP-SAT parameters that it asks for."""
    joined: dict[tuple[Cell, Cell], cp_model.IntVar] = field(default_factory=dict)
    """Whether the cord runs between two cells."""
    straight: dict[Cell, cp_model.IntVar] = field(default_factory=dict)
    """Whether it runs straight through a cell."""


def strengthen(
    model: Any, names: Collection[str] | None = None, symmetry_breaking: bool = False
) -> Strengthened:
    """Adds those that are named, or all, to a model with `puzzle`, `cp` and `at`."""
    for name in set(names or ()) - set(STRENGTHENINGS):
        raise InputError(
            f"there is no strengthening '{name}'; {did_you_mean(name, STRENGTHENINGS)}"
        )
    if not all(hasattr(model, part) for part in ("puzzle", "cp", "at")):
        raise InputError("only a snake's model with `puzzle`, `cp` and `at` can be strengthened")
    stronger = Strengthened(
        model.puzzle, model.cp, model.at, dict(getattr(model, "parameters", {}))
    )
    if symmetry_breaking:
        add_symmetry_breaking(stronger)
    for name, add_to in STRENGTHENINGS.items():
        if names is None or name in names:
            add_to(stronger)
    return stronger


def add_cell_degrees(model: Strengthened) -> None:
    """The cord passes through two faces of every cell, and through one at an end.

    This lets the solver see a dead end before any cubelet comes near it.
    """
    puzzle, at, joined = model.puzzle, model.at, model.joined
    for cell in puzzle.shape.cells:
        for other in model.puzzle.shape.beside[cell]:
            if cell < other:
                joined[cell, other] = joined[other, cell] = model.cp.new_bool_var(
                    f"{cell} joins {other}"
                )
    for cell in puzzle.shape.cells:
        ends = [] if puzzle.loop else [at[0][cell], at[-1][cell]]
        model.cp.add(
            sum(joined[cell, other] for other in model.puzzle.shape.beside[cell]) + sum(ends) == 2
        )
    for cubelet, here in enumerate(at):
        linked = [at[a + b - cubelet] for a, b in puzzle.links if cubelet in (a, b)]
        for (cell, other), is_joined in joined.items():
            model.cp.add_bool_or([~here[cell], ~is_joined, *(there[other] for there in linked)])


def add_straight_cells(model: Strengthened) -> None:
    """The cord runs straight through a cell just where its cubelet's joint does.

    What the solver learns about a cell then holds whichever cubelet takes it.
    """
    if not model.joined:
        add_cell_degrees(model)
    with_joint = list(zip(model.at, model.puzzle.joints, strict=True))
    for cell in model.puzzle.shape.cells:
        straight = model.straight[cell] = model.cp.new_bool_var(f"straight through {cell}")
        model.cp.add(straight >= sum(at[cell] for at, joint in with_joint if joint == STRAIGHT))
        model.cp.add(
            straight <= sum(at[cell] for at, joint in with_joint if joint in (STRAIGHT, SLOT))
        )
        for other in model.puzzle.shape.beside[cell]:
            way_in = model.joined[cell, other]
            way_out = model.joined.get((cell, add(cell, subtract(cell, other))))
            if way_out is None:
                model.cp.add_bool_or([~straight, ~way_in])
            else:
                model.cp.add_bool_or([~straight, ~way_in, way_out])
                model.cp.add_bool_or([straight, ~way_in, ~way_out])


def add_search_strategy(model: Strengthened) -> None:
    """Place the cubelets in chain order, starting where the chain is stiffest."""
    order = [at for k in stiffest_order(model.puzzle) for at in model.at[k].values()]
    model.cp.add_decision_strategy(order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)


STRENGTHENINGS: dict[str, Callable[[Strengthened], None]] = {
    "degrees": add_cell_degrees,
    "straights": add_straight_cells,
    "strategy": add_search_strategy,
}
