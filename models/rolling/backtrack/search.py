"""The hand-written baseline for tours: a depth-first search, with the free cells held as bits.

It drops a partial tour for three reasons:

dead cell  a free cell, other than the goal, has fewer than two neighbours to come and go by
split      the last roll has cut the free cells in two
cost       the bound on what it must cost is above the best tour so far

It begins with a plain bound, and with no thought of cost in choosing a roll. If that finds a tour
but doesn't soon prove the best, it starts again with the bound of `bounds.py`.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from math import inf
from typing import NamedTuple

from cubeworks.models.errors import Stopped
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.backtrack.steps import PARTS, Bounds, Steps
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import add_count
from cubeworks.models.search import Search

PLAIN_NODES = 8_000
"""Finding prices takes longer than this, so an easy search does without them."""
PRICED_ENTRIES = 2_500_000
"""The most cells times steps for which prices are found. Their table takes 40 bytes for each."""
PRICED_COST = 2**38
"""Up to here, the sums in that table fit 64 bits."""


class _Tour(NamedTuple):
    route: Route
    cost: int


def solve(puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    steps = Steps(puzzle, search)
    tree = _Tree(steps, steps.plain_bounds(), search, by_cost=False)
    tours = tree.tours()
    if (first := next(tours, None)) is None:
        return Outcome(proof="every way of rolling was tried, and none is a tour")
    found, floors = [first], [0]

    def improve(cheaper: Iterator[_Tour]) -> None:
        for tour in chain([found[-1]], cheaper):
            found.append(tour)
            search.record_cost(tour.cost)
            search.note = f"best so far {tour.cost:,}"

    try:
        try:
            tree.patience = search.effort + PLAIN_NODES if _can_price(steps) else inf
            improve(tours)
        except _Impatient:
            tree = _priced_tree(puzzle, found[-1].cost, search, floors.append)
            improve(tree.tours(found[-1].cost - 1))
    except Stopped as stop:
        route, cost = found[-1]
        bound = min(max(tree.least, *floors), cost)
        return Outcome(answers=(route,), cost=cost, stopped=str(stop), details={"bound": bound})
    tree.patience, (route, cost) = inf, found[-1]
    solved = Outcome(answers=(route,), cost=cost)
    ties = (tour.route for tour in tree.tours(cost, ties=True))
    return add_count(puzzle, solved, ties, search) if search.options.exhaustive else solved


class _Impatient(Exception):
    """The plain bound has had its turn."""


def _can_price(steps: Steps) -> bool:
    dearest = max(step.cost for step in steps.all) * (steps.length + 1)
    return steps.length * len(steps.all) <= PRICED_ENTRIES and dearest <= PRICED_COST


def _priced_tree(
    puzzle: RollingPuzzle, known: int, search: Search, on_bound: Callable[[int], None]
) -> "_Tree":
    from cubeworks.models.rolling.backtrack.bounds import priced

    steps = Steps(puzzle, search, loopless=True)
    return _Tree(steps, priced(steps, known, search, on_bound), search, by_cost=True)


class _Tree:
    """It tries the cheapest step first if `by_cost`, or else the one with the fewest ways on."""

    def __init__(self, steps: Steps, bounds: Bounds, search: Search, *, by_cost: bool) -> None:
        self.steps, self.bounds, self.search, self.by_cost = steps, bounds, search, by_cost
        self.grid, self.patience = _Grid(steps), inf
        # A node is its bound, its last step, the free cells, what is spent and the rolls left.
        self.roots = []
        free = self.grid.landings
        for start in steps.starts:
            spent = bounds.base + bounds.extra[start]
            self.roots.append((spent + bounds.rest[-1][start], start, free, spent, steps.length))
        self.least = -(-min((root[0] for root in self.roots), default=0) // PARTS)
        """No tour costs less, of those that the search hasn't yet met."""

    def tours(self, most: float = inf, *, ties: bool = False) -> Iterator[_Tour]:
        """Those that cost at most so much. Without `ties`, each is cheaper than the last."""
        after, (_, extra, rest) = self.steps.after, self.bounds
        grid, bits, search = self.grid, self.grid.bits, self.search
        path, limit = [0] * (self.steps.length + 1), most * PARTS
        stack = sorted(self.roots, reverse=True)
        while stack:
            bound, step, free, spent, left = node = stack.pop()
            if bound > limit:
                continue
            path[left] = step
            if not left:
                yield _Tour(self._route(path), spent // PARTS)
                limit = limit if ties else spent - PARTS
                continue
            search.effort += 1
            if search.effort % 1024 == 0:
                self.least = -(-min([node, *stack])[0] // PARTS)
                search.check()
                if search.effort > self.patience:
                    raise _Impatient
            if grid.hopeless(bits[step], free):
                continue
            nodes = [
                (bound, to, free ^ bits[to], spent + extra[to], left - 1)
                for to in after[step]
                if free & bits[to] and (bound := spent + extra[to] + rest[left - 1][to]) <= limit
            ]
            nodes.sort(key=None if self.by_cost else self._ways_on, reverse=True)
            stack += nodes

    def _ways_on(self, node: tuple[int, int, int, int, int]) -> tuple[int, int]:
        """Between equals, the cell further from the goal, so as not to leave any behind."""
        _, step, free, _, _ = node
        (x, y), goal = self.steps.all[step].cell, self.steps.puzzle.end
        ways = (self.grid.beside(self.grid.bits[step]) & free).bit_count()
        return ways, -abs(x - goal[0]) - abs(y - goal[1])

    def _route(self, path: list[int]) -> Route:
        taken = [self.steps.all[step] for step in reversed(path)]
        rolls = "".join(step.rolls[-1:] for step in taken)
        return self.steps.puzzle.route(rolls, taken[0].orientation)


class _Grid:
    """Sets of cells as integers, a bit for each cell."""

    def __init__(self, steps: Steps) -> None:
        puzzle = steps.puzzle
        self.width = width = puzzle.board.width or 0
        bit: dict[Cell, int] = {(x, y): 1 << y * width + x for x, y in steps.cells}
        self.bits = [bit[step.cell] for step in steps.all]
        self.goal = bit[puzzle.end]
        self.landings = sum(bit.values()) - bit[puzzle.start] | self.goal
        pairs = {
            (step.cell, steps.all[to].cell)
            for step, after in zip(steps.all, steps.after, strict=True)
            for to in after
        }
        # The cells with some roll to or from the one on their right, and the one above them.
        self.right = sum({bit[min(a, b)] for a, b in pairs if a[1] == b[1]})
        self.up = sum({bit[min(a, b)] for a, b in pairs if a[0] == b[0]})

    def beside(self, cells: int) -> int:
        right, up, width = self.right, self.up, self.width
        return (
            cells >> 1 & right | (cells & right) << 1 | cells >> width & up | (cells & up) << width
        )

    def hopeless(self, head: int, free: int) -> bool:
        """Whether there is a dead cell or a split, with the die on `head`."""
        if head == self.goal:  # a closed tour, before its first roll
            return False
        right, up, width, usable = self.right, self.up, self.width, free | head
        east, west = usable >> 1 & right, (usable & right) << 1
        north, south = usable >> width & up, (usable & up) << width
        two_ways = east & west | north & south | (east | west) & (north | south)
        if free & ~(two_ways | self.goal):
            return True
        inner = free & ~self.goal
        near = self.beside(head) & inner
        reached, before = near & -near, 0
        while near & ~reached and reached != before:
            reached, before = reached | self.beside(reached) & inner, reached
        return bool(near & ~reached)
