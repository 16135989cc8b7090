"""Symmetry breaking for the snake's model. It loses foldings if a rule isn't symmetric."""

from typing import TYPE_CHECKING

from ortools.sat.python import cp_model

from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.shape import colour
from cubeworks.models.snake.symmetry import symmetries

if TYPE_CHECKING:
    from cubeworks.models.snake.cpsat.strengthenings import Strengthened


def add_symmetry_breaking(model: "Strengthened") -> None:
    """Of the turned and mirrored images of a folding, keep only the lexicographically least.

    For each symmetry, the first cubelet that it moves at all must move to a later cell. Cells are
    ranked by colour first: where a symmetry swaps the colours, that settles every cubelet's.
    """
    cells, order = model.puzzle.shape.cells, stiffest_order(model.puzzle)
    for symmetry in symmetries(model.puzzle)[1:]:
        image = {cell: cells[index] for cell, index in zip(cells, symmetry, strict=True)}
        fixed = [cell for cell in cells if image[cell] == cell]
        lowered = [c for c in cells if (colour(image[c]), image[c]) < (colour(c), c)]
        unmoved: list[cp_model.IntVar] = []
        for placed, cubelet in enumerate(order[: len(fixed) + 1]):
            at = model.at[cubelet]
            model.cp.add(sum(unmoved) + sum(at[cell] for cell in lowered) <= placed)
            unmoved += [at[cell] for cell in fixed]


def openings(model: "Strengthened", least: int) -> list[list[cp_model.IntVar]]:
    """The ways to place the first few cubelets that symmetry breaking might keep, as literals.

    They take as many cubelets as it needs to have the `least` number of ways. The least symmetric
    come first, as they leave the most to search.
    """
    puzzle, order = model.puzzle, stiffest_order(model.puzzle)
    cells, group = puzzle.shape.cells, symmetries(puzzle)
    ranks = [(colour(cell), cell) for cell in cells]
    linked = {*puzzle.links, *((b, a) for a, b in puzzle.links)}
    ways: list[dict[int, int]] = [{}]
    for cubelet in order:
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
    return [[model.at[cubelet][cells[cell]] for cubelet, cell in way.items()] for way in ways]
