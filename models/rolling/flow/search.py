"""Goals at any distance on the plane or a strip, in exact integers and without a solver library.

Forget the position, and a route is a walk on a small graph of orientations whose displacements add
up to the goal's. A long one is a short walk plus many laps of one or two cycles, the *loops*.
`prices` finds the best loops for the goal's direction, and `walks` the best route that touches them
all. Every other route avoids a loop, so it lies in a smaller graph, where the same is done again
unless a bound rules it out. That catches a die whose best loops lie behind a dear face.

Each branch deletes a loop's four nodes or more, so on the plane the tree is at most six deep. The
distance enters only as a number to multiply and divide, so the work doesn't grow with it.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling import capacity
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.flow.prices import Prices
from cubeworks.models.rolling.flow.walks import Network, Walks, Way
from cubeworks.models.rolling.plane.cycles import Graph, Region
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.starts import each_start
from cubeworks.models.search import Search


class _Partial(NamedTuple):
    """A route so far: its weight, its latest rolls, and the route that they continue."""

    weight: int
    groups: list[tuple[str, int]]
    before: "_Partial | None" = None

    def outcome(self, unit: int, stopped: str | None = None) -> Outcome[Route]:
        legs, part = [self.groups], self
        while part.before:
            part = part.before
            legs.append(part.groups)
        route = Route.of(group for leg in reversed(legs) for group in leg)
        return Outcome(answers=(route,), cost=self.weight // unit, stopped=stopped)


@each_start
def solve(puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    if reason := capacity.flow(puzzle):
        raise Unsupported(f"flow can't take this puzzle: {reason}")
    if not puzzle.allowed[0]:
        return Outcome(proof="the die starts in an orientation that is never allowed")
    graph = Graph(puzzle)
    best: _Partial | None = None
    try:
        for route in _whole_routes(puzzle, graph, search):
            if best is None or route.weight < best.weight:
                best = route
    except Stopped as stop:
        if best is None:
            raise
        return best.outcome(graph.unit, str(stop))
    if best is None:
        return Outcome(proof=f"on the {puzzle.board}, no sequence of rolls finishes the puzzle")
    return best.outcome(graph.unit)


def _whole_routes(puzzle: RollingPuzzle, graph: Graph, search: Search) -> Iterator[_Partial]:
    """Legal routes as they are found, the best among them.

    Of the routes to a `via` cell, only the best for each orientation is carried on.
    """
    atlas = _Atlas(graph, search)
    stops = [*puzzle.via, puzzle.end]
    for rolls, here, orientation, cost in puzzle.openings():
        opening = _Partial(cost * graph.unit + len(rolls), [(rolls, 1)])
        routes = {graph.nodes_on(here)[orientation]: opening}
        for number, stop in enumerate(stops, 1):
            search.note = f"leg {number} of {len(stops)}" if puzzle.via else "proving the route"
            last = number == len(stops)
            nodes = graph.nodes_on(stop)
            targets = [nodes[o] for o in nodes if puzzle.finishing[o] or not last]
            leg = _Leg(atlas, (stop[0] - here[0], stop[1] - here[1]), any_target=last)
            sources = {node: route.weight for node, route in routes.items()}
            arrived = {}
            for target, way in leg.improvements(atlas.whole, sources, targets):
                arrived[target] = _Partial(way.weight, way.groups, routes[way.source])
                if last:
                    yield arrived[target]
            here, routes = stop, arrived


class _Atlas:
    """The regions and prices worked out so far. They depend on no distance, so legs share them."""

    def __init__(self, graph: Graph, search: Search) -> None:
        self.unit, self.search = graph.unit, search
        self.whole = Region(graph.arcs, 0)
        self._networks: dict[Region, list[Network]] = {}
        self._parts: dict[tuple[Network, int], list[Region]] = {}

    def network(self, region: Region, shift: Cell) -> Network:
        """The region with prices that are optimal for this displacement."""
        known = self._networks.setdefault(region, [])
        for network in known:
            if min(network.basis.laps(*shift)) >= 0:
                return network
        known.append(Network(Prices(region, shift, self.unit, self.search)))
        return known[-1]

    def parts_avoiding(self, network: Network, loop: int, nodes: Collection[int]) -> list[Region]:
        """What is left of a region without one loop's nodes: at least the parts with these."""
        parts, closed = self._parts.setdefault((network, loop), []), network.prices.loops[loop]
        for node in nodes:
            if node not in closed and not any(node in part.arcs for part in parts):
                parts.append(Region(network.prices.region.arcs, node, closed))
        return parts


class _Leg:
    """Branch and bound for the best way to each target, or with `any_target` to the best one."""

    def __init__(self, atlas: _Atlas, shift: Cell, *, any_target: bool) -> None:
        self.atlas, self.shift, self.any_target = atlas, shift, any_target
        self._best: dict[int, int] = {}

    def improvements(
        self, region: Region, sources: dict[int, int], targets: list[int]
    ) -> Iterator[tuple[int, Way]]:
        """Ways within a region that beat the best so far, each with its target."""
        waiting = [node for node in sources if node in region.arcs]
        while waiting:  # sources that can roll into one another can reach the same targets
            first = waiting[0]
            alike = {node: sources[node] for node in waiting if region.joins(first, node, (0, 0))}
            waiting = [node for node in waiting if node not in alike]
            if within := [node for node in targets if region.joins(first, node, self.shift)]:
                yield from self._branch(region, alike, within)

    def _branch(
        self, region: Region, sources: dict[int, int], targets: list[int]
    ) -> Iterator[tuple[int, Way]]:
        """A way either touches every loop, or avoids one of them."""
        network = self.atlas.network(region, self.shift)
        walks = Walks(network, sources, self.shift, self.atlas.search)
        for target in sorted(targets, key=lambda target: walks.bound(target) or 0):
            for way in walks.improvements(target, self._to_beat(target)):
                self._best[target] = way.weight
                yield target, way
        for loop in range(len(network.basis.cycles)):
            bounds = {target: walks.bound(target, avoiding=1 << loop) for target in targets}
            if hopeful := [target for target in targets if self._may_beat(target, bounds[target])]:
                for part in self.atlas.parts_avoiding(network, loop, sources):
                    yield from self.improvements(part, sources, hopeful)

    def _to_beat(self, target: int) -> int | None:
        return min(self._best.values(), default=None) if self.any_target else self._best.get(target)

    def _may_beat(self, target: int, bound: int | None) -> bool:
        to_beat = self._to_beat(target)
        return bound is not None and (to_beat is None or bound < to_beat)
