"""The plain hand-written searches: Dijkstra's algorithm and A*, over the graph model's states."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import pairwise

from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.capacity import BASELINE_STATES
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.plane.window import State, Trail, Window, settle, too_big
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.search import Search

CameBy = dict[State, tuple[State, str]]
Estimate = Callable[[State], tuple[int, int]]
"""A lower bound on the (cost, rolls) still to come."""


def dijkstra(puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    return settle(puzzle, lambda window: _best_first(window, lambda _: (0, 0), search))


def astar(puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    estimate = _walking_distance(puzzle)
    return settle(puzzle, lambda window: _best_first(window, estimate, search))


def _walking_distance(puzzle: RollingPuzzle) -> Estimate:
    """The rolls to the goal by way of the `via` cells, each at the least that a roll can cost.

    It bounds the real routes through a state, and those are the only ones that the proof of a
    window needs: a trail that is found first is no worse than any of them.
    """
    numbers = set().union(*puzzle.board.rows) - {WALL}
    cheapest = min(puzzle.charges) * min(map(puzzle.weight, numbers), default=1)
    stops = [*puzzle.via, puzzle.end]
    beyond = [0]
    for a, b in pairwise(reversed(stops)):
        beyond.insert(0, beyond[0] + _distance(a, b))

    def estimate(state: State) -> tuple[int, int]:
        rolls = _distance(state.cell, stops[state.leg]) + beyond[state.leg]
        return cheapest * rolls, rolls

    return estimate


def _distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def settle_states(
    window: Window, search: Search, estimate: Estimate = lambda _: (0, 0)
) -> Iterator[tuple[State, int, CameBy]]:
    """Each state with its least cost, in order of (cost, rolls), so that fewer rolls win a tie."""
    puzzle = window.puzzle
    starts = ((window.start._replace(orientation=o), cost) for o, cost in puzzle.starts.items())
    best = {start: (cost - puzzle.start_cost, 0) for start, cost in starts}
    came_by: CameBy = {}
    queue = sorted(
        (cost + estimate(s)[0], estimate(s)[1], cost, 0, s) for s, (cost, _) in best.items()
    )
    while queue:
        _, _, cost, rolls, state = heappop(queue)
        if (cost, rolls) > best[state]:
            continue
        yield state, cost, came_by
        search.effort += 1
        if search.effort % 1024 == 0:
            search.check()
            if len(best) > BASELINE_STATES:
                raise too_big(BASELINE_STATES)
        for roll, after, charged in window.moves(state):
            reached = (cost + charged, rolls + 1)
            if after not in best or reached < best[after]:
                best[after], came_by[after] = reached, (state, roll)
                more_cost, more_rolls = estimate(after)
                heappush(queue, (reached[0] + more_cost, reached[1] + more_rolls, *reached, after))


def _best_first(window: Window, estimate: Estimate, search: Search) -> Trail | None:
    for state, cost, came_by in settle_states(window, search, estimate):
        if window.finished(state):
            return _read_back(came_by, state, cost)
    return None


def _read_back(came_by: CameBy, state: State, cost: int) -> Trail:
    states, rolls = [state], []
    while states[-1] in came_by:
        before, roll = came_by[states[-1]]
        states.append(before)
        rolls.append(roll)
    return Trail(states[::-1], "".join(reversed(rolls)), cost)
