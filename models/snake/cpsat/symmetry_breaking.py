"""Finds the shape's symmetries that a snake's model has, and keeps one image of each solution."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from cubeworks.models.cpsat.symmetries import NotUnderstood, Symmetries
from cubeworks.models.snake.cpsat.grid import Grid
from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Permutation, colour


def verified_group(cp: cp_model.CpModel, at: Grid, puzzle: SnakePuzzle) -> list[Permutation]:
    """Those that map the model onto itself, the identity first.

    A product of two symmetries is one too, and a symmetry times a failure fails. So few are tested.
    """
    identity, *others = puzzle.shape.symmetries
    try:
        test = Symmetries(cp, [there.index for cubelet in at for there in cubelet.values()])
    except NotUnderstood:
        return [identity]
    size, group, generators, failed = len(identity), [identity], [], set[Permutation]()
    for g in others:
        if g in group or g in failed:
            continue
        if not test.holds([first + cell for first in range(0, size * size, size) for cell in g]):
            failed.update(_product(g, h) for h in group)
            continue
        generators.append(g)
        for h in group:
            group += {_product(h, k) for k in generators}.difference(group)
    return [g for g in (identity, *others) if g in group]


def _product(g: Permutation, h: Permutation) -> Permutation:
    return tuple(map(g.__getitem__, h))


def break_symmetries(
    cp: cp_model.CpModel, at: Grid, puzzle: SnakePuzzle, group: Sequence[Permutation]
) -> None:
    """Of the images of a folding under this group, keep only the lexicographically least.

    For each symmetry, the first cubelet that it moves at all must move to a later cell. Cells are
    ranked by colour first: where a symmetry swaps the colours, that settles every cubelet's.
    """
    cells, order = puzzle.shape.cells, stiffest_order(puzzle)
    for symmetry in group[1:]:
        image = {cell: cells[index] for cell, index in zip(cells, symmetry, strict=True)}
        fixed = [cell for cell in cells if image[cell] == cell]
        lowered = [c for c in cells if (colour(image[c]), image[c]) < (colour(c), c)]
        unmoved: list[cp_model.IntVar] = []
        for placed, cubelet in enumerate(order[: len(fixed) + 1]):
            cp.add(cp_model.LinearExpr.sum(unmoved + [at[cubelet][c] for c in lowered]) <= placed)
            unmoved += [at[cubelet][cell] for cell in fixed]


def openings(
    at: Grid, puzzle: SnakePuzzle, group: Sequence[Permutation], least: int
) -> list[list[cp_model.IntVar]]:
    """Shares of a count: the ways to place the first few cubelets that `break_symmetries` might
    keep, as literals. They take it that joined cubelets are on neighbouring cells.

    They take as many cubelets as it needs to have the `least` number of ways. The least symmetric
    come first, as they leave the most to search.
    """
    cells = puzzle.shape.cells
    ranks = [(colour(cell), cell) for cell in cells]
    linked = {*puzzle.links, *((b, a) for a, b in puzzle.links)}
    ways: list[dict[int, int]] = [{}]
    for cubelet in stiffest_order(puzzle):
        if len(ways) >= least:
            break
        anchor = next((other for other in ways[0] if (other, cubelet) in linked), None)
        longer = (
            {**way, cubelet: cell}
            for way in ways
            for cell in (
                range(len(cells)) if anchor is None else puzzle.shape.neighbours[way[anchor]]
            )
            if cell not in way.values()
        )
        ways = [
            way
            for way in longer
            if all(
                [ranks[g[c]] for c in way.values()] >= [ranks[c] for c in way.values()]
                for g in group
            )
        ] or ways
    ways.sort(key=lambda way: sum(all(g[c] == c for c in way.values()) for g in group))
    return [[at[cubelet][cells[cell]] for cubelet, cell in way.items()] for way in ways]
