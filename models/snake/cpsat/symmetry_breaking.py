"""Finds the shape's symmetries that a snake's model has, and keeps one image of each solution."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from cubeworks.models.cpsat.symmetries import NotUnderstood, Symmetries
from cubeworks.models.snake.cpsat.grid import Grid
from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Cell, Permutation, colour
from cubeworks.models.snake.symmetry import symmetries


def verified_group(cp: cp_model.CpModel, at: Grid, puzzle: SnakePuzzle) -> list[Permutation]:
    """The puzzle's symmetries that map the model onto itself, the identity first.

    A product of two symmetries is one too, and a symmetry times a failure fails. So few are tested.
    """
    identity, *others = symmetries(puzzle)
    try:
        test = Symmetries(cp, [there.index for cubelet in at for there in cubelet.values()])
    except NotUnderstood:
        return [identity]
    group = {identity}
    generators: list[Permutation] = []
    failed: set[Permutation] = set()
    for g in others:
        if g in group or g in failed:
            continue
        if test.holds([cubelet * len(g) + cell for cubelet in range(len(at)) for cell in g]):
            generators.append(g)
            while products := {_product(h, k) for h in group for k in generators} - group:
                group |= products
        else:
            failed.update(_product(g, h) for h in group)
    return [g for g in (identity, *others) if g in group]


def _product(g: Permutation, h: Permutation) -> Permutation:
    return tuple(map(g.__getitem__, h))


def rank(cell: Cell) -> tuple[int, Cell]:
    """Cells are ordered by colour first: where a symmetry swaps the colours, that settles the
    colour of every cubelet."""
    return colour(cell), cell


def break_symmetries(
    cp: cp_model.CpModel, at: Grid, puzzle: SnakePuzzle, group: Sequence[Permutation]
) -> None:
    """Of the images of a folding under this group, keep only the lexicographically least.

    For each symmetry, the first cubelet that it moves at all must move to a cell of higher rank.
    """
    cells, order = puzzle.shape.cells, stiffest_order(puzzle)
    for symmetry in group[1:]:
        image = {cell: cells[index] for cell, index in zip(cells, symmetry, strict=True)}
        fixed = [cell for cell in cells if image[cell] == cell]
        lowered = [cell for cell in cells if rank(image[cell]) < rank(cell)]
        unmoved: list[cp_model.IntVar] = []
        for placed, cubelet in enumerate(order[: len(fixed) + 1]):
            # If all those placed before it are on fixed cells, this one mustn't be lowered.
            cp.add(cp_model.LinearExpr.sum(unmoved + [at[cubelet][c] for c in lowered]) <= placed)
            unmoved += [at[cubelet][cell] for cell in fixed]
