"""The tuned search for big boards. `kernel` has the inner loop, and says why it is exact.

The legs are searched one after another, each from the best route to every orientation at the end
of the last. So `via` cells cost time, but no more memory for states.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.errors import Unsupported
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling import capacity
from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.die import MOVES, ROLL, Cell, Die
from cubeworks.models.rolling.grid import kernel
from cubeworks.models.rolling.plane.reach import Reach, same_parity
from cubeworks.models.rolling.plane.window import NO_ROUTE
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.starts import each_start
from cubeworks.models.search import Search

SLICE = 200_000
"""Queue entries, or cells of a map, between two looks at the clock."""
_ROLLS = kernel.LETTERS.tobytes().decode()


class _Partial(NamedTuple):
    """A route so far: its totals, its latest rolls, and the route that they continue."""

    cost: int
    rolls: int
    letters: str = ""
    before: "_Partial | None" = None

    def route(self) -> Route:
        pieces, part = [self.letters], self
        while part.before:
            part = part.before
            pieces.append(part.letters)
        return Route.of("".join(reversed(pieces)))


_Sources = dict[tuple[Cell, int], _Partial]
"""The best route to each state, a cell and an orientation, from which a leg may begin."""


@each_start
def solve(puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    terrain = _terrain(puzzle, search)
    cheapest_roll = min(puzzle.charges) * int(terrain.weights.min())
    sources, reach = _first_sources(puzzle), Reach(puzzle)
    for number, cell in enumerate(puzzle.via, 1):
        search.note = f"leg {number} of {len(puzzle.via) + 1}"
        leg = _Leg(terrain, sources, cell, cheapest_roll)
        possible, sources = len(reach.orientations(cell)), {}
        for orientation, cost in leg.arrivals(search):
            sources[cell, orientation] = leg.route_to(orientation, cost)
            if len(sources) == possible:
                break
    search.note = "the last leg" if puzzle.via else "searching the board"
    leg = _Leg(terrain, sources, puzzle.end, cheapest_roll)
    for orientation, cost in leg.arrivals(search):
        if puzzle.finishing[orientation]:
            return Outcome(answers=(leg.route_to(orientation, cost).route(),), cost=cost)
    return Outcome(proof=NO_ROUTE)


def cheapest_costs(puzzle: RollingPuzzle, search: Search) -> NDArray[np.int64]:
    """The least cost at which the die can stand on each cell, as `[y, x]`; -1 where it can't.

    The start's charge is included. The goal, the `via` cells and `must_move` play no part.
    """
    terrain = _terrain(puzzle, search)
    least = np.full(len(terrain.kinds), -1, np.int64)
    # One search holds the 12 orientations that can share a cell, and `any_start` may need both 12.
    for half in (same_parity((0, 0), (colour, 0)) for colour in (0, 1)):
        starts = {(puzzle.start, o): _Partial(c, 0) for o, c in puzzle.starts.items() if o in half}
        if starts:
            costs = np.full_like(least, -1)
            for _ in _Leg(terrain, starts, puzzle.start, 0).arrivals(search, costs):
                pass
            least = np.where((least < 0) | ((costs >= 0) & (costs < least)), costs, least)
    return least.reshape(-1, terrain.width)


def warm_up(puzzle: RollingPuzzle) -> None:
    """Compile the kernels, or load them from the cache. The same ones serve every puzzle."""
    solve(RollingPuzzle(Die(*range(6)), (0, 0), (1, 0), board=Board(2, 1)), Search())


def _first_sources(puzzle: RollingPuzzle) -> _Sources:
    return {
        (cell, orientation): _Partial(cost, len(rolls), rolls)
        for rolls, cell, orientation, cost in (puzzle.openings() if puzzle.allowed[0] else ())
    }


class _Leg:
    """One search, from some states to a cell. The sources are all equally far from that cell."""

    def __init__(
        self, terrain: kernel.Terrain, sources: _Sources, target: Cell, cheapest_roll: int
    ) -> None:
        self.terrain, self.cheapest_roll = terrain, cheapest_roll
        self.target = target[1] * terrain.width + target[0]
        self.marks = np.zeros(len(terrain.kinds) * kernel.SLOTS, np.uint8)
        self.queue = kernel.new_queue()
        self.sources: dict[tuple[int, int], _Partial] = {}
        fewest = min((route.rolls for route in sources.values()), default=0)
        for ((x, y), orientation), route in sources.items():
            cell = y * terrain.width + x
            estimate = cheapest_roll * (abs(x - target[0]) + abs(y - target[1]))
            detours = (route.rolls - fewest) // 2
            kernel.add_source(self.queue, route.cost + estimate, detours, cell, orientation)
            self.sources[cell, orientation] = route

    def arrivals(
        self, search: Search, first_costs: NDArray[np.int64] | None = None
    ) -> Iterator[tuple[int, int]]:
        """Each orientation that the die can have on the target, with its cost, best first."""
        costs = np.empty(0, np.int64) if first_costs is None else first_costs
        status = kernel.PAUSED
        while status != kernel.EMPTY:
            search.check()
            status, settled, orientation, cost = kernel.advance(
                self.terrain, self.queue, self.marks, self.target, self.cheapest_roll, costs, SLICE
            )
            search.effort += settled
            if status == kernel.FULL:
                self.queue = kernel.enlarged(self.queue)
            elif status == kernel.ARRIVED:
                yield orientation, cost

    def route_to(self, orientation: int, cost: int) -> _Partial:
        cell, backwards, room = self.target, "", np.empty(1 << 16, np.uint8)
        count = len(room)
        while count == len(room):
            count, cell, orientation = kernel.read_back(
                self.terrain, self.marks, cell, orientation, room
            )
            backwards += room[:count].tobytes().decode()
        before = self.sources[cell, orientation]
        return _Partial(cost, before.rolls + len(backwards), backwards[::-1], before)


def _terrain(puzzle: RollingPuzzle, search: Search) -> kernel.Terrain:
    if reason := capacity.grid(puzzle):
        raise Unsupported(f"grid can't take this puzzle: {reason}")
    numbers, kinds = _kinds(puzzle.board, search)
    after = [[ROLL[orientation][roll] for roll in _ROLLS] for orientation in range(len(ROLL))]
    moves = [roll for roll, letter in enumerate(_ROLLS) if letter in puzzle.rules.moves]
    legal = [sum(puzzle.allowed[row[roll]] << roll for roll in moves) for row in after]
    labels = [
        [kernel.ANY if (label := puzzle.label(before, to)) is None else label for to in row]
        for before, row in enumerate(after)
    ]
    slots = np.empty(len(ROLL), np.int64)
    for colour in (0, 1):
        slots[sorted(same_parity((0, 0), (colour, 0)))] = range(kernel.SLOTS)
    return kernel.Terrain(
        width=kinds.shape[1],
        exits=_exits(puzzle.board, kinds >= 0).ravel(),
        kinds=kinds.ravel(),
        numbers=np.array([kernel.ANY if n == OPEN else n for n in numbers], np.int64),
        weights=np.array([puzzle.weight(number) for number in numbers], np.int64),
        after=np.array(after, np.int64),
        legal=np.array(legal, np.int64),
        labels=np.array(labels, np.int64),
        charges=np.array(puzzle.charges, np.int64),
        slots=slots,
    )


def _kinds(board: Board, search: Search) -> tuple[list[int], NDArray[np.int32]]:
    """The different numbers on the board, and each cell's place among them; -1 for a wall."""
    kinds = np.zeros((board.height or 0, board.width or 0), np.int32)
    if not board.rows:
        return [OPEN], kinds
    places = _Places({WALL: -1})
    band = max(1, SLICE // kinds.shape[1])
    for y in range(0, len(kinds), band):
        search.check()
        found = map(places.__getitem__, chain.from_iterable(board.rows[y : y + band]))
        kinds[y : y + band] = np.fromiter(found, np.int32).reshape(-1, kinds.shape[1])
    return list(places)[1:], kinds


class _Places(dict[int, int]):
    """Gives each new key the next place. The first key, the wall, takes up none."""

    def __missing__(self, number: int) -> int:
        return self.setdefault(number, len(self) - 1)


def _exits(board: Board, is_open: NDArray[np.bool_]) -> NDArray[np.uint8]:
    height, width = is_open.shape
    framed = np.pad(is_open, 1).view(np.uint8)
    exits = np.zeros(is_open.shape, np.uint8)
    bits = {MOVES[roll]: 1 << index for index, roll in enumerate(_ROLLS)}
    for (dx, dy), bit in bits.items():
        exits |= framed[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] * np.uint8(bit)
    for pair in board.fences:
        for (x, y), (to_x, to_y) in (pair, pair[::-1]):
            exits[y, x] &= 15 ^ bits[to_x - x, to_y - y]
    return exits
