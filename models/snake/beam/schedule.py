"""Which order the beam tries next, and how wide.

The foldings that one order finds grow only as about the square root of its width, while unlike
orders mostly find different ones. So the work is shared among many orders, each with a width that
follows its promise. Every choice comes from the seed, and none from the clock.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.search import Search
from cubeworks.models.snake.beam import order as beam_order
from cubeworks.models.snake.beam import score as beam_score
from cubeworks.models.snake.beam.recipe import Recipe, colourings, recipe_for
from cubeworks.models.snake.puzzle import SnakePuzzle

FIRST_WIDTH, GROWTH = 500, 4
WIDEST = 600_000
TRUST = 0.6
"""An order's share of the work is exp(`TRUST` times its promise).

Most chains fold a little sooner with 1, but stiff ones are those that run out of time."""
ALIKE = 0.1
"""Two orders count as one if, on average, a cubelet's turn differs by this share of the chain."""
WIDTH_PER_DRAW, MOST_DRAWS = 700, 60
"""Wider beams are worth drawing more orders for."""


class Trial(NamedTuple):
    recipe: Recipe
    colour: int
    """Of the first cubelet."""
    width: int
    seed: int


@dataclass
class _Entry:
    """The most promising of a group of like orders."""

    recipe: Recipe
    colour: int
    promise: float
    turns: NDArray[np.float64]
    """How much of the chain is placed before each cubelet."""
    width: int
    """Of the group's next beam."""


class Schedule:
    def __init__(self, puzzle: SnakePuzzle, rng: np.random.Generator, search: Search) -> None:
        self._puzzle, self._rng, self._search = puzzle, rng, search
        self._entries: list[_Entry] = []
        self.colours = colourings(puzzle) if beam_order.segments(puzzle) else []
        """Those that the first cubelet can have."""

    def __iter__(self) -> Iterator[Trial]:
        """Until every order has had its widest beam."""
        width = FIRST_WIDTH
        while self.colours:
            for _ in range(min(3 + width // WIDTH_PER_DRAW, MOST_DRAWS)):
                self._draw()
            waiting = [e for e in self._entries if e.width <= WIDEST]
            if not waiting:
                return
            entry = max(waiting, key=lambda e: TRUST * e.promise - math.log(e.width))
            width, entry.width = entry.width, entry.width * GROWTH
            yield Trial(entry.recipe, entry.colour, width, int(self._rng.integers(2**63)))

    def _draw(self) -> None:
        self._search.check()
        colour = int(self._rng.choice(self.colours))
        drawn = recipe_for(self._puzzle, beam_order.draw(self._puzzle, self._rng), colour)
        size = len(self._puzzle.joints)
        turns = -np.diff(drawn.steps["free"], prepend=size) @ drawn.unplaced / size
        promise = beam_score.promise(beam_score.fitted(), drawn)
        alike = [
            entry
            for entry in self._entries
            if entry.colour == colour and abs(entry.turns - turns).mean() < ALIKE
        ]
        if any(entry.promise >= promise for entry in alike):
            return
        width = max((entry.width for entry in alike), default=FIRST_WIDTH)
        self._entries = [entry for entry in self._entries if not any(entry is e for e in alike)]
        self._entries.append(_Entry(drawn, colour, promise, turns, width))
