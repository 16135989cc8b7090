"""All the best paths through a state graph: the cheapest and, of those, the fewest rolls."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from cubeworks.models.rolling.plane.window import Trail


class BestWays:
    """Breadth first, from the cheapest goals back along the cheapest ways. Counting the rolls is
    what keeps a loop that costs nothing out of them."""

    def __init__(
        self, graph: Any, came_from: Mapping[Any, Sequence[Any]], goals: list[Any], cost: Any
    ) -> None:
        self.graph, self.start, self.cost = graph, graph.graph["start"], cost
        self.onward: dict[Any, list[Any]] = {goal: [] for goal in goals}
        """For each state, the nearest the goals first, the states by which a best path goes on."""
        rolls, queue = dict.fromkeys(goals, 0), list(self.onward)
        for state in queue:
            for before in came_from[state]:
                if before not in rolls:
                    rolls[before], self.onward[before] = rolls[state] + 1, []
                    queue.append(before)
                if rolls[before] == rolls[state] + 1:
                    self.onward[before].append(state)

    def count(self, *, shortcuts: bool = True) -> int:
        """Of the best paths, with or without those that take a shortcut on a window's rim."""
        paths: dict[Any, int] = {}
        for state, onward in self.onward.items():
            edges = self.graph.adj[state]
            taken = (after for after in onward if shortcuts or not edges[after].get("shortcut"))
            paths[state] = sum(map(paths.__getitem__, taken)) if onward else 1
        return paths[self.start]

    def trails(self) -> Iterator[Trail]:
        """In alphabetical order."""
        path: list[Any] = []
        stack = [(0, self.start)]
        while stack:
            depth, state = stack.pop()
            path[depth:] = [state]
            edges = self.graph.adj[state]
            last_first = sorted(self.onward[state], key=lambda to: edges[to]["roll"], reverse=True)
            stack += [(depth + 1, after) for after in last_first]
            if not self.onward[state]:
                rolls = "".join(self.graph.adj[a][b]["roll"] for a, b in pairwise(path))
                # With `any_start`, the first edge only sets the die down.
                yield Trail(path[len(path) - len(rolls) - 1 :], rolls, self.cost)
