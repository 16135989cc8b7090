"""What `auto` tries on a tour. docs/tours.md has the cases that these choices rest on."""

from cubeworks.models.family import Wishes
from cubeworks.models.rolling.puzzle import RollingPuzzle

BINDING = 0.08
"""With labels on this share of the cells, the model wins."""
EXHAUSTED = 64
"""The search can finish a board of so many cells, with only cost to prune on."""


def wishes(puzzle: RollingPuzzle) -> Wishes:
    board, rules = puzzle.board, puzzle.rules
    numbers = [board.number(cell) for cell in board.open_cells()]
    labels = 0 if rules.numbers == "weight" else sum(number >= 0 for number in numbers)
    if labels >= BINDING * len(numbers) or rules.never_top.intersection(puzzle.die):
        # An easy one is over before CP-SAT could have been loaded.
        return [("tour-backtrack", 4_000 + 2 * len(numbers)), ("tour", None)]
    bare = len(numbers) == (board.width or 0) * (board.height or 0)
    if len(numbers) <= EXHAUSTED or (bare and not (labels or board.fences or puzzle.via)):
        return [("tour-backtrack", None)]
    # Among obstacles the search can be caught for good in a dead end that CP-SAT would learn from.
    return [("tour-backtrack", 300_000), ("tour", None)]
