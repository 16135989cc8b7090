"""The popular shortcut that keeps one cost per cell. It is WRONG, and is here to show why.

A cell's cost may come from one orientation while the die in the queue has another, so the cost
can be too low. And a dearer arrival that is dropped may stand better for what follows, so it can
be too high. On `dice` it claims 22 for a route that really costs 26. Only `compare` runs it.
"""

from collections import deque
from math import inf

from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.capacity import BASELINE_STATES
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.plane.window import too_big
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.search import Search


def solve(puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    costs = {puzzle.start: puzzle.start_cost}
    queue = deque([(puzzle.start, 0)])
    while queue:
        search.effort += 1
        if search.effort % 1024 == 0:
            search.check()
            if len(queue) + len(costs) > BASELINE_STATES:
                raise too_big(BASELINE_STATES)
        cell, orientation = queue.popleft()
        for roll in "FRBL":
            if outcome := puzzle.roll(cell, orientation, roll):
                target, after, charged = outcome
                if costs[cell] + charged <= costs.get(target, costs.get(puzzle.end, inf)):
                    costs[target] = costs[cell] + charged
                    queue.append((target, after))
    if puzzle.end not in costs:
        return Outcome(proof="the queue ran out before the goal")
    return Outcome(answers=(_read_back(puzzle, costs),), cost=costs[puzzle.end])


def _read_back(puzzle: RollingPuzzle, costs: dict[Cell, int]) -> Route:
    """From the goal through the cheapest neighbour, until the start or until it goes in circles."""
    (x, y), rolls, seen = puzzle.end, "", set()
    while (x, y) != puzzle.start and (x, y) not in seen:
        seen.add((x, y))
        # Arriving by F means looking backward, so this order is backward, left, forward, right.
        behind = {roll: (x - MOVES[roll][0], y - MOVES[roll][1]) for roll in "FRBL"}
        roll, (x, y) = min(behind.items(), key=lambda item: costs.get(item[1], inf))
        rolls = roll + rolls
    return Route.of(rolls)
