"""Whether a better route could lie beyond a graph that lacks some of its model's rolls.

The graph's *frontier* is the nodes from which a roll may be missing: those on a window's edge, and
those that `grow_graph` didn't follow up. Any route that isn't in the graph leaves it from one of
them. No cost is negative, so that route costs at least as much as the cheapest path to the
frontier, and has more rolls. This holds whatever the model's rules are out there.
"""

from cubeworks.models.rolling.graph.grow import Unexplored
from cubeworks.models.rolling.graph.paths import (
    Distances,
    Length,
    distances_to_goals,
    find_best_paths,
)
from cubeworks.models.rolling.graph.weights import Weights


def bound_on_unexplored(
    unexplored: Unexplored, weights: Weights, distances: Distances
) -> Length | None:
    """What a route must spend in the graph if it also takes a roll that `grow_graph` left out.
    It is `None` if there can be no such route."""
    leaving = find_best_paths(distances, unexplored.ahead)
    if leaving is None:
        return None
    if unexplored.behind is None:
        return leaving.length
    # The graph was grown from the goals too, so the route must come back into it.
    returning = find_best_paths(distances_to_goals(weights), unexplored.behind)
    if returning is None:
        return None
    return Length(*map(sum, zip(leaving.length, returning.length, strict=True)))


def could_match(bound: Length, best: Length | None) -> bool:
    """Whether a route that spends `bound`, and then rolls again, could be as good as `best`."""
    if best is None or bound.most < best.least:
        return True
    costs_tie = bound.least <= best.most
    return costs_tie and bound.edges < best.edges
