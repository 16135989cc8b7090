"""For `--sieve`: one of our searches lists the puzzle's foldings, for a model to choose among."""

from collections.abc import Generator
from contextlib import closing
from itertools import islice

from cubeworks.models.search import Search
from cubeworks.models.snake import backtrack, folded
from cubeworks.models.snake.bitboard.method import BITBOARD
from cubeworks.models.snake.puzzle import Path, SnakePuzzle

FIRST_BATCH, LARGEST_BATCH = 8, 128
LISTABLE = 64
"""The cells in a shape whose foldings can usually all be listed."""


def batches(puzzle: SnakePuzzle, search: Search, whole: bool) -> Generator[list[Path], None, None]:
    """One image of each folding, in ever larger batches. `whole` says that all will be needed.

    In a bigger shape the list may never end, so its likeliest part comes first, and the first
    foldings are offered as soon as they are found.
    """
    listable = len(puzzle.shape) <= LISTABLE
    listing = search.side_search(count=listable and whole)
    size = FIRST_BATCH if listable else 1
    with closing(folded.foldings(_lister(puzzle, listing), puzzle, listing)) as paths:
        while batch := list(islice(paths, size)):
            yield batch
            size = min(size * (4 if size >= FIRST_BATCH else 2), LARGEST_BATCH)


def _lister(puzzle: SnakePuzzle, search: Search) -> folded.Solver:
    """`bitboard`, or `backtrack` for a puzzle that it refuses."""
    if BITBOARD.refusal(puzzle):
        return backtrack.foldings
    BITBOARD.load(puzzle, search)  # imports and compiles it with the clock stopped
    from cubeworks.models.snake.bitboard.search import foldings

    return foldings
