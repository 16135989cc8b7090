"""`cubeworks.strengthen` and `cubeworks.build_model`, which lend a program parts of our script."""

import warnings
from collections.abc import Collection
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.snake import model as script
from cubeworks.models.snake.cpsat.grid import choose_among, grid_of, require_a_model
from cubeworks.models.snake.cpsat.snake_model import STRENGTHENINGS, SnakeModel, as_snake_model
from cubeworks.models.snake.cpsat.symmetry_breaking import break_symmetries
from cubeworks.models.snake.folded import placements
from cubeworks.models.snake.puzzle import STRAIGHT, TURN, SnakePuzzle
from cubeworks.models.snake.shape import Cell
from cubeworks.models.snake.symmetry import symmetries


def build_model(
    puzzle: SnakePuzzle, names: Collection[str] | None, symmetry_breaking: bool
) -> SnakeModel:
    """The script's model, with the puzzle's folded part, so that any solver can be given it."""
    model = script.build_model(puzzle, _with_prerequisites(names))
    if symmetry_breaking:
        _break_every_symmetry(model)
    if puzzle.folded:
        choose_among(model.cp, model.at, list(placements(puzzle)))
    return model


def strengthen(
    formulation: Any, names: Collection[str] | None, symmetry_breaking: bool
) -> SnakeModel:
    """Adds the strengthenings that are named, or all, unless the model has them already."""
    model = _snake_model_of(formulation)
    missing = _with_prerequisites(names, model.strengthenings) - set(model.strengthenings)
    if "degrees" in missing:
        model.empty = model.empty or _empty_cells(model)
        script.add_cell_degrees(model)
        model.restated += ["no overlap", "adjacency"]
    if "straights" in missing:
        script.add_straight_cells(model)
        for cubelet, joint in zip(model.at, model.puzzle.joints, strict=True):
            if joint in (STRAIGHT, TURN):
                script.add_joint_to_cells(model, cubelet, joint)
        model.restated += ["straight joints", "turn joints"]
    if "strategy" in missing:
        script.add_search_order(model)
    if symmetry_breaking and not model.assumed_symmetries:
        _break_every_symmetry(model)
    return model


def _with_prerequisites(names: Collection[str] | None, present: Collection[str] = ()) -> set[str]:
    """The strengthenings that these names ask for. Raises `InputError` for an unknown name."""
    if names is None:
        return set(STRENGTHENINGS)
    wanted = {names} if isinstance(names, str) else set(names)
    if unknown := sorted(wanted - set(STRENGTHENINGS)):
        advice = did_you_mean(unknown[0], STRENGTHENINGS)
        raise InputError(f"there is no strengthening '{unknown[0]}'; {advice}")
    if "straights" in wanted and "degrees" not in {*wanted, *present}:
        message = "'straights' is stated in terms of 'degrees', so that is added too"
        warnings.warn(message, stacklevel=4)
        wanted.add("degrees")
    return wanted


def _snake_model_of(formulation: Any) -> SnakeModel:
    """A `SnakeModel` that shares the formulation's `cp`.

    A builder may go on to return its own object, so that keeps this one as `strengthened`.
    """
    puzzle = getattr(formulation, "puzzle", None)
    if not isinstance(puzzle, SnakePuzzle):
        raise InputError("only a snake's model that has its `puzzle` can be strengthened")
    require_a_model(formulation, puzzle)
    model = as_snake_model(formulation)
    if model is None:
        model = SnakeModel(puzzle, formulation.cp, grid_of(formulation, puzzle, formulation.cp))
        if hasattr(formulation, "__dict__"):  # a frozen dataclass has one, and a tuple hasn't
            vars(formulation)["strengthened"] = model
    model.parameters = dict(getattr(formulation, "parameters", script.SETTINGS))
    model.values = getattr(formulation, "values", {})
    return model


def _empty_cells(model: SnakeModel) -> dict[Cell, cp_model.LinearExpr | int]:
    """For a formulation that has no variables for them."""
    cells = model.puzzle.shape.cells
    if model.puzzle.fills_shape:
        return dict.fromkeys(cells, 0)
    return {cell: 1 - sum(cubelet[cell] for cubelet in model.at) for cell in cells}


def _break_every_symmetry(model: SnakeModel) -> None:
    """Takes the user's word that the model has all the symmetries of its puzzle."""
    group = symmetries(model.puzzle)
    if settings := set(placements(model.puzzle)):
        # A mirror image of a folded part can't be made of the same wood.
        one = min(settings)
        group = tuple(g for g in group if tuple(g[cell] for cell in one) in settings)
    break_symmetries(model.cp, model.at, model.puzzle, group)
    model.assumed_symmetries = len(group)
