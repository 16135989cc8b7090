"""The best paths through one state graph: the cheapest and, of those, the fewest rolls."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from cubeworks.models.errors import ModelError
from cubeworks.models.rolling.graph.weights import Graph, Weights

Node = Any


class Length(NamedTuple):
    """A path's cost in units, at its least and at its most, and its number of edges."""

    least: int
    most: int
    edges: int


def cheapest_ways(graph: Graph) -> Any:
    """For a file that has only a builder."""
    return nx.dijkstra_predecessor_and_distance(graph, graph.graph["start"], weight="cost")


@dataclass(frozen=True)
class Distances:
    """What it costs to reach each node from the nearest of the `sources`, in units."""

    graph: Graph
    sources: Collection[Node]
    least: dict[Node, int]
    most: dict[Node, int]
    came_from: dict[Node, list[Node]] | None = None
    """What `predecessors` gives, if that is known already."""

    def predecessors(self, node: Node) -> Iterable[Node]:
        """The nodes from which a cheapest path enters this one."""
        if self.came_from is not None:
            return self.came_from[node]
        return self._predecessors_by_cost(node)

    def lacks_a_tie(self, node: Node) -> bool:
        """Whether a model's `cheapest_ways` has kept only some of the ways into a node."""
        return set(self.predecessors(node)) < set(self._predecessors_by_cost(node))

    def _predecessors_by_cost(self, node: Node) -> list[Node]:
        return [
            before
            for before, edge in self.graph.pred[node].items()
            if before in self.least
            and self.least[before] + edge.get("least", edge["cost"]) <= self.most[node]
        ]


def distances_from_start(weights: Weights, find_ways: Callable[[Graph], Any]) -> Distances:
    """`find_ways` is the model's `cheapest_ways`."""
    graph, start = weights.graph, weights.graph.graph["start"]
    if start not in graph:
        return Distances(graph, [], {}, {})
    came_from, least = find_ways(graph)
    if not weights.has_rounding:
        return Distances(graph, [start], least, least, came_from)
    # Dijkstra's algorithm keeps only exact ties, so its predecessors are of no use here.
    weights.use_as_cost("most")
    _, most = find_ways(graph)
    return Distances(graph, [start], least, most)


def distances_to_goals(weights: Weights) -> Distances:
    """The same with every edge turned round."""
    graph = weights.graph.reverse(copy=False)
    goals = [goal for goal in weights.graph.graph["goals"] if goal in graph]

    def measure(attribute: str) -> Any:
        return nx.multi_source_dijkstra_path_length(graph, goals, weight=attribute) if goals else {}

    if weights.has_rounding:
        return Distances(graph, goals, measure("least"), measure("most"))
    costs = measure("cost")
    return Distances(graph, goals, costs, costs)


@dataclass(frozen=True)
class BestPaths:
    graph: Graph
    length: Length
    onward: dict[Node, list[Node]]
    """For each node, the nodes by which a best path goes on. Those nearest the end come first."""

    def without_shortcuts(self) -> "BestPaths | None":
        """Those that never jump across a window's rim, if there are any."""
        onward: dict[Node, list[Node]] = {}
        for node, successors in self.onward.items():
            edges = self.graph.adj[node]
            real = [to for to in successors if to in onward and not edges[to].get("shortcut")]
            if real or not successors:
                onward[node] = real
        if self.graph.graph["start"] not in onward:
            return None
        return BestPaths(self.graph, self.length, onward)

    # A node may have two edges with the same roll, as when the model has a choice of how to pay.
    # Paths with the same rolls are one route, so a route is followed as a group of nodes.

    def count_routes(self) -> int:
        routes = Counter({(self.graph.graph["start"],): 1})
        for _ in range(self.length.edges):
            longer = Counter[tuple[Node, ...]]()
            for group, number in routes.items():
                for next_group in self._next_groups(group):
                    longer[next_group] += number
            routes = longer
        return routes.total()

    def each_route(self) -> Iterator[list[Node]]:
        """The nodes of one path for each route, in the alphabetical order of their rolls."""
        groups: list[tuple[Node, ...]] = []
        stack = [(0, (self.graph.graph["start"],))]
        while stack:
            depth, group = stack.pop()
            groups[depth:] = [group]
            if depth == self.length.edges:
                yield self._path_through(groups)
            stack += [(depth + 1, after) for after in reversed(self._next_groups(group))]

    def each_covering_path(self) -> Iterator[list[Node]]:
        """Some of the paths, which between them take every edge that any of the paths takes."""
        start = self.graph.graph["start"]
        way_to, queue, taken = {start: [start]}, deque([start]), set[tuple[Node, Node]]()
        while queue:
            node = queue.popleft()
            for after in self.onward[node]:
                if after not in way_to:
                    way_to[after] = [*way_to[node], after]
                    queue.append(after)
                if (node, after) not in taken:
                    path = [*way_to[node], after]
                    while successors := self.onward[path[-1]]:
                        fresh = (to for to in successors if (path[-1], to) not in taken)
                        path.append(next(fresh, successors[0]))
                    taken.update(pairwise(path))
                    yield path

    def _next_groups(self, group: tuple[Node, ...]) -> list[tuple[Node, ...]]:
        """For each roll in turn, the nodes to which it leads from these."""
        by_roll: dict[str, dict[Node, None]] = {}
        for node in group:
            for after in self.onward[node]:
                by_roll.setdefault(self.graph.adj[node][after]["roll"], {})[after] = None
        starts = [(node,) for node in by_roll.pop("", ())]  # each start begins its own routes
        return starts + [tuple(by_roll[roll]) for roll in sorted(by_roll)]

    def _path_through(self, groups: list[tuple[Node, ...]]) -> list[Node]:
        path = [groups[-1][0]]
        for group in reversed(groups[:-1]):
            path.append(next(node for node in group if path[-1] in self.onward[node]))
        return path[::-1]


def find_best_paths(distances: Distances, targets: Iterable[Node]) -> BestPaths | None:
    """The best paths to any of the targets, or `None` if none can be reached.

    It works back from the cheapest targets, breadth first, along the cheapest ways. Counting the
    edges is what keeps a loop that costs nothing out of the paths.
    """
    reached = [target for target in targets if target in distances.least]
    if not reached:
        return None
    least = min(distances.least[target] for target in reached)
    most = min(distances.most[target] for target in reached)
    onward: dict[Node, list[Node]] = {t: [] for t in reached if distances.least[t] <= most}
    edges_left, queue = dict.fromkeys(onward, 0), deque(onward)
    while queue:
        node = queue.popleft()
        for before in distances.predecessors(node):
            if before not in onward:
                edges_left[before], onward[before] = edges_left[node] + 1, []
                queue.append(before)
            if edges_left[before] == edges_left[node] + 1:
                onward[before].append(node)
    lengths = [edges_left[source] for source in distances.sources if source in edges_left]
    if not lengths:
        raise ModelError("the ways that cheapest_ways gives don't lead back to the start")
    return BestPaths(distances.graph, Length(least, most, min(lengths)), onward)
