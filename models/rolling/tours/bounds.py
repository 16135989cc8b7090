"""A lower bound on what the rest of a tour will cost.

Give each cell a price. A tour pays every price once, so its cost is the sum of the prices, plus
what each landing costs beyond its cell's price. That second part is at least the cost of the
cheapest walk with as many rolls, which may repeat cells and so is easy to find. Any prices give a
true bound. Good ones make the cheapest walk nearly a tour: so cells that it repeats are made
dearer to land on, and cells that it misses cheaper. (This is Lagrangian relaxation.)
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.rolling.tours.steps import Steps
from cubeworks.models.search import Search

PARTS = 256
"""Prices are whole numbers of parts of a unit of cost, so that the bound is exact."""
NEVER = 2**60
ROUNDS_PER_CELL = 4

Ints = NDArray[np.int64]


class Bounds(NamedTuple):
    """All in `PARTS`."""

    prices: int
    """Their sum."""
    extra: list[int]
    """For each step, its cost beyond its cell's price."""
    rest: Sequence[Sequence[int]]
    """`rest[rolls][step]` is the least `extra` of so many more rolls that finish the puzzle."""


def priced(steps: Steps, known: int, search: Search) -> Bounds:
    """`known` is the cost of some tour."""
    walks = _Walks(steps)
    prices = best_prices = np.zeros(len(steps.cells) + 1)
    best, stride = -NEVER, 1.0
    for _ in range(ROUNDS_PER_CELL * len(steps.cells)):
        search.check()
        bound, missed = walks.cheapest(prices.astype(np.int64))
        if bound > best:
            best, best_prices = bound, prices
        else:
            stride *= 1 - 1.5 / len(steps.cells)
        if not missed.any() or bound > (known - 1) * PARTS:
            break
        prices = prices + missed * stride * (known * PARTS - bound) / (missed @ missed)
    whole = best_prices.astype(np.int64)
    extra, rest = walks.table(whole)
    return Bounds(int(whole.sum()), extra.tolist(), [row.data for row in rest])


class _Walks:
    def __init__(self, steps: Steps) -> None:
        self.steps, nowhere = steps, len(steps.all)
        place = {cell: index for index, cell in enumerate(steps.cells)}
        # Starting is priced as one more cell, and the start's own cell only if the tour returns.
        self.places = np.array([place[step.cell] if step.roll else -1 for step in steps.all])
        self.due = np.ones(len(place) + 1, np.int64)
        self.due[place[steps.puzzle.start]] = steps.length == len(place)
        self.costs = np.array([step.cost * PARTS for step in steps.all])
        self.after = np.array([(after + [nowhere] * 4)[:4] for after in steps.after]).T.copy()
        self.ends = np.array([0 if steps.finishes(step) else NEVER for step in steps.all])

    def table(self, prices: Ints) -> tuple[Ints, Ints]:
        extra = self.costs - prices[self.places]
        rest = np.empty((self.steps.length + 1, len(extra)), np.int64)
        rest[0], onwards = self.ends, np.full(len(extra) + 1, NEVER)
        for rolls in range(self.steps.length):
            np.add(extra, rest[rolls], out=onwards[:-1])
            onwards.take(self.after).min(axis=0, out=rest[rolls + 1])
        return extra, rest

    def cheapest(self, prices: Ints) -> tuple[int, Ints]:
        """The bound that these prices give, and how many visits its walk owes to each cell."""
        extra, rest = self.table(prices)
        walk, choices = [], list(self.steps.starts)
        for row in rest[::-1]:
            walk.append(min(choices, key=lambda step: extra[step] + row[step]))
            choices = self.steps.after[walk[-1]]
        missed = self.due - np.bincount(self.places[walk] % len(prices), minlength=len(prices))
        return int(prices.sum() + extra[walk].sum()), missed
