"""Grows a graph from its start, cheapest states first, until it holds every best route."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from cubeworks.models.errors import InputError
from cubeworks.models.exact import costs_tie, rounding_of
from cubeworks.models.rolling.puzzle import RollingPuzzle

if TYPE_CHECKING:
    import networkx as nx

State = TypeVar("State", bound=Hashable)
Rolls = Callable[[State], Iterable[tuple[str, State, Any]]]
"""Gives each roll at a state: its letter, the state at its other end, and its cost."""
Spent = tuple[Any, int]
"""The cost of a path, and its number of rolls."""


class Unexplored(NamedTuple):
    """Where a grown graph may lack rolls. It is kept so that a verdict can be proved from it."""

    ahead: list[Any]
    """The states whose rolls weren't followed."""
    behind: list[Any] | None
    """If it was grown from the goals too, the states whose rolls weren't followed backwards."""


def grow_graph(
    puzzle: RollingPuzzle,
    start: State,
    rolls_from: Rolls[State],
    goals: Iterable[State] | Callable[[State], bool],
    *,
    rolls_into: Rolls[State] | None = None,
) -> nx.DiGraph[State]:
    """A graph for `build_graph` to return, with as many states as it takes to hold the best routes.

    Args:
        start: the first state. Any hashable value will do, and a named tuple reads best.
        rolls_from: gives each roll from a state, as its letter, the next state and its cost.
        goals: the states that finish the puzzle, or a function that says whether a state does.
        rolls_into: likewise gives each roll into a state, with the state before it. The graph then
            grows from both ends until they meet, which takes far fewer states.
    """
    import networkx as nx

    if callable(goals) and rolls_into:
        raise InputError("to grow a graph from both ends, give its goals as a list of states")
    listed = {} if callable(goals) else dict.fromkeys(goals)
    is_goal = goals if callable(goals) else listed.__contains__
    graph: nx.DiGraph[State] = nx.DiGraph(puzzle=puzzle, start=start)
    graph.add_nodes_from([start, *listed])
    forwards = _Growth([start], rolls_from)
    if rolls_into:
        backwards = _Growth(listed, rolls_into)
        _grow_from_both_ends(graph, forwards, backwards)
        behind = backwards.unexplored(graph)
    else:
        _grow_from_start(graph, forwards, is_goal)
        behind = None
    graph.graph["goals"] = [state for state in graph if is_goal(state)]
    graph.graph["unexplored"] = Unexplored(forwards.unexplored(graph), behind)
    return graph


class _Growth:
    """Dijkstra's algorithm from one end, a step at a time."""

    def __init__(self, sources: Iterable[Any], rolls: Rolls[Any]) -> None:
        self._rolls = rolls
        self._explored: set[Any] = set()
        self.spent: dict[Any, Spent] = dict.fromkeys(sources, (0, 0))
        """On the best path so far to each state."""
        self._waiting: dict[Spent, list[Any]] = {(0, 0): list(self.spent)}
        self._queue: list[Spent] = [(0, 0)]
        """The keys of `_waiting`, as a heap."""

    @property
    def nearest(self) -> Spent | None:
        """No unexplored state is reached for less. It is `None` once all have been explored."""
        return self._queue[0] if self._queue else None

    @property
    def next_size(self) -> int:
        return len(self._waiting[self._queue[0]])

    def explore_nearest(self) -> Iterator[tuple[Any, str, Any, Any]]:
        """Follows the rolls of the nearest states. Yields each with its two ends and its cost."""
        cost_so_far, rolls_so_far = nearest = heappop(self._queue)
        for state in self._waiting.pop(nearest):
            if state in self._explored:
                continue
            self._explored.add(state)
            for roll, other, cost in self._rolls(state):
                if other != state and cost != math.inf:
                    self._reach(other, (cost_so_far + cost, rolls_so_far + 1))
                    yield state, roll, other, cost

    def _reach(self, state: Any, spent: Spent) -> None:
        if state not in self.spent or spent < self.spent[state]:
            self.spent[state] = spent
            if spent not in self._waiting:
                self._waiting[spent] = []
                heappush(self._queue, spent)
            self._waiting[spent].append(state)

    def unexplored(self, states: Iterable[Any]) -> list[Any]:
        return [state for state in states if state not in self._explored]


def _grow_from_start(
    graph: nx.DiGraph[Any], forwards: _Growth, is_goal: Callable[[Any], bool]
) -> None:
    best = (0, 0) if is_goal(graph.graph["start"]) else None
    while forwards.nearest and not _holds_best_routes(forwards.nearest, best):
        for before, roll, after, cost in forwards.explore_nearest():
            _add_roll(graph, before, roll, after, cost)
            if is_goal(after):
                best = _better(best, forwards.spent[after])


def _grow_from_both_ends(graph: nx.DiGraph[Any], forwards: _Growth, backwards: _Growth) -> None:
    best = backwards.spent.get(graph.graph["start"])
    while forwards.nearest and backwards.nearest:
        if _holds_best_routes(_add(forwards.nearest, backwards.nearest), best):
            return
        growth = forwards if forwards.next_size <= backwards.next_size else backwards
        for state, roll, other, cost in growth.explore_nearest():
            before, after = (state, other) if growth is forwards else (other, state)
            _add_roll(graph, before, roll, after, cost)
            if other in forwards.spent and other in backwards.spent:
                best = _better(best, _add(forwards.spent[other], backwards.spent[other]))


def _add_roll(graph: nx.DiGraph[Any], before: Any, roll: str, after: Any, cost: Any) -> None:
    known = graph.get_edge_data(before, after)
    if known is None:
        graph.add_edge(before, after, roll=roll, cost=cost)
    elif known != {"roll": roll, "cost": cost}:
        raise InputError(
            f"{before} leads to {after} both by {known['roll']} at {known['cost']} and by {roll} "
            f"at {cost}, but a graph holds one edge between two states"
        )


def _holds_best_routes(outside: Spent, best: Spent | None) -> bool:
    """Any route that isn't in the graph yet spends `outside`, and one more roll."""
    if best is None:
        return False
    (outside_cost, _), (best_cost, best_rolls) = outside, best
    if rounding_of(best_cost) and costs_tie(outside_cost, best_cost, terms=best_rolls + 2):
        return False  # floats this close are in no true order
    return outside >= best


def _add(a: Spent, b: Spent) -> Spent:
    return (a[0] + b[0], a[1] + b[1])


def _better(best: Spent | None, found: Spent) -> Spent:
    return found if best is None else min(best, found)
