"""The bound on cost of `tour-backtrack`.

Give each cell a price. A tour pays every price once, so its cost is the sum of the prices, plus
what each landing costs beyond its cell's price. That second part is at least the cost of the
cheapest walk with as many rolls, which may repeat cells and so is easy to find. Any prices give a
true bound, and good ones make that walk nearly a tour. So the cells that it repeats are made dearer
to land on, and those that it misses cheaper, round after round. This is Lagrangian relaxation.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.rolling.backtrack.steps import PARTS, Bounds, Steps
from cubeworks.models.search import Search

NEVER = 2**60
ROUNDS_PER_CELL = 4
WORK = 200_000_000
"""The most entries of tables that all the rounds fill, which takes about a second."""

Ints = NDArray[np.int64]


def priced(steps: Steps, known: int, search: Search, on_bound: Callable[[int], None]) -> Bounds:
    """`known` is the cost of some tour. `on_bound` hears the bound rise as the prices improve."""
    walks, cells = _Walks(steps), len(steps.cells)
    rounds = min(ROUNDS_PER_CELL * cells, WORK // (cells * len(steps.all)))
    prices = best_prices = walks.mean_costs()
    best, stride = -NEVER, 1.0
    for _ in range(rounds):
        search.check()
        bound, missed = walks.cheapest(prices)
        if bound > best:
            best, best_prices = bound, prices
            on_bound(-(-bound // PARTS))
        else:
            stride *= 1 - 6 / (rounds + 6)
        if not missed.any() or bound > (known - 1) * PARTS:
            break
        change = missed * stride * (known * PARTS - bound) / (missed @ missed)
        prices = (prices + change).clip(-known * PARTS, known * PARTS).astype(np.int64)
    extra, rest = walks.table(best_prices)
    return Bounds(int(best_prices @ walks.due), extra.tolist(), [row.data for row in rest])


class _Walks:
    def __init__(self, steps: Steps) -> None:
        self.steps, nowhere = steps, len(steps.all)
        place = {cell: index for index, cell in enumerate(steps.cells, 1)}
        # Starting has place 0, and the start's own cell is due only if the tour returns to it.
        self.places = np.array([place[step.cell] if step.rolls else 0 for step in steps.all])
        self.due = np.ones(len(place) + 1, np.int64)
        self.due[place[steps.puzzle.start]] = steps.length == len(place)
        self.costs = np.array([step.cost * PARTS for step in steps.all], np.int64)
        self.after = np.array([(after + [nowhere] * 4)[:4] for after in steps.after]).T.copy()
        self.ends = np.array([0 if steps.finishes(step) else NEVER for step in steps.all])

    def mean_costs(self) -> Ints:
        totals = np.bincount(self.places, self.costs, len(self.due))
        steps = np.bincount(self.places, None, len(self.due))
        return np.array(totals / steps.clip(1), np.int64)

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
        missed = self.due - np.bincount(self.places[walk], minlength=len(prices))
        return int(prices @ self.due + extra[walk].sum()), missed
