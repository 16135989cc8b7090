"""Divides a model's solutions into shares, so that several threads can count them."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from cubeworks.models.snake.cpsat.grid import Grid
from cubeworks.models.snake.cpsat.symmetry_breaking import rank
from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Permutation

Opening = dict[int, int]
"""The first few cubelets that the search places, each with the index of its cell."""


def add_shares(
    cp: cp_model.CpModel, at: Grid, puzzle: SnakePuzzle, group: Sequence[Permutation], least: int
) -> list[list[cp_model.LiteralT]]:
    """The literals of each share. Every solution makes just one share true, whatever the rules.

    Each share but the last is one opening. The last is all that the others leave, so it also has
    any solution that begins in a way that the usual rules don't allow.
    """
    cells, elsewhere = puzzle.shape.cells, cp.new_bool_var("in the last share")
    shares: list[list[cp_model.LiteralT]] = []
    for opening in _openings(puzzle, group, least)[:-1]:
        literals = [at[cubelet][cells[cell]] for cubelet, cell in opening.items()]
        cp.add_bool_or(~literal for literal in literals).only_enforce_if(elsewhere)
        shares.append([*literals, ~elsewhere])
    return [*shares, [elsewhere]]


def _openings(puzzle: SnakePuzzle, group: Sequence[Permutation], least: int) -> list[Opening]:
    """The openings that symmetry breaking keeps, just long enough for there to be `least` of them.

    The least symmetric come first, as they leave the most to search.
    """
    ranks = [rank(cell) for cell in puzzle.shape.cells]

    def is_least_image(opening: Opening) -> bool:
        own = [ranks[cell] for cell in opening.values()]
        return all(own <= [ranks[g[cell]] for cell in opening.values()] for g in group)

    def count_symmetries(opening: Opening) -> int:
        return sum(all(g[cell] == cell for cell in opening.values()) for g in group)

    openings: list[Opening] = [{}]
    for cubelet in stiffest_order(puzzle):
        if not 0 < len(openings) < least:
            break
        longer = (
            {**opening, cubelet: cell}
            for opening in openings
            for cell in _next_cells(puzzle, opening, cubelet)
        )
        openings = list(filter(is_least_image, longer))
    return sorted(openings, key=count_symmetries)


def _next_cells(puzzle: SnakePuzzle, opening: Opening, cubelet: int) -> list[int]:
    """The free cells on which this cubelet would be beside one that it is joined to."""
    cells: Sequence[int] = range(len(puzzle.shape))
    for placed, cell in opening.items():
        if (placed, cubelet) in puzzle.links or (cubelet, placed) in puzzle.links:
            cells = puzzle.shape.neighbours[cell]
    return [cell for cell in cells if cell not in opening.values()]
