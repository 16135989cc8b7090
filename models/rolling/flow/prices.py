"""The linear relaxation: the lightest mix of a region's cycles that adds up to a displacement.

Its basis is at most two cycles, the *loops*. Its dual puts a price on displacement and a potential
on each node, so that no arc weighs less than it is worth. What it weighs more is its *slack*, and
the loops have none. Fractions are kept as whole multiples of 1 / `scale`.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.plane.cycles import Arc, Arcs, Region
from cubeworks.models.search import Search


class Cycle(NamedTuple):
    dx: int
    dy: int
    weight: int


class Basis:
    """Cycles, as many as the dimensions in which the region's cycles can carry the die."""

    def __init__(self, cycles: Sequence[Cycle]) -> None:
        self.cycles = cycles
        self.scale, self._rows = 1, ((0, 0), (0, 0))
        match cycles:
            case [u, v]:  # anticlockwise
                self.scale, self._rows = u.dx * v.dy - u.dy * v.dx, ((v.dy, -v.dx), (-u.dy, u.dx))
            case [u] if u.dx:
                self.scale, self._rows = abs(u.dx), ((_sign(u.dx), 0), (0, 0))
            case [u]:
                self.scale, self._rows = abs(u.dy), ((0, _sign(u.dy)), (0, 0))
        self._per_x, self._per_y = self.price(1, 0), self.price(0, 1)

    def laps(self, dx: int, dy: int) -> tuple[int, int]:
        """The laps of each cycle that make a displacement, times `scale`; 0 for a missing cycle."""
        (a, b), (c, d) = self._rows
        return a * dx + b * dy, c * dx + d * dy

    def price(self, dx: int, dy: int) -> int:
        """The weight of those laps, times `scale`."""
        laps = zip(self.laps(dx, dy), self.cycles, strict=False)
        return sum(count * cycle.weight for count, cycle in laps)

    def excess(self, arc: Arc) -> int:
        """What an arc weighs more than the price of its displacement, times `scale`."""
        return self.scale * arc.weight - self._per_x * arc.dx - self._per_y * arc.dy


class Prices:
    """An optimal basis for a displacement, and so for every other between its loops."""

    def __init__(self, region: Region, shift: Cell, unit: int, search: Search) -> None:
        """The simplex method, where Bellman and Ford find the cycle that enters the basis."""
        self.region, self._unit, self._search = region, unit, search
        # Tilted too little to pass any simple cycle's direction, and off all: so no pivot stalls.
        size = len(region.arcs) + 1
        aim = (shift[0] * size**2 + 1, shift[1] * size**2 + size)
        self.basis = _artificial_basis(region, aim)
        while isinstance(found := _potentials(region, self.basis, search), Cycle):
            cycles = list(self.basis.cycles)
            clockwise = found.dx * aim[1] > found.dy * aim[0]
            cycles[0 if clockwise else -1] = found
            self.basis = Basis(cycles)
        self.potentials = found

    def slack(self, tail: int, arc: Arc) -> int:
        return self.basis.excess(arc) + self.potentials[tail] - self.potentials[arc.head]

    @cached_property
    def loops(self) -> list[dict[int, str]]:
        """For each cycle of the basis, the nodes at which it or its like can be run, and how.

        Its like is any closed walk without slack that has its displacement, and so its weight.
        """
        tight = {
            tail: [arc for arc in arcs if not self.slack(tail, arc)]
            for tail, arcs in self.region.arcs.items()
        }
        tight = _without_dead_ends(tight, self._search)
        return [self._loops_like(cycle, tight) for cycle in self.basis.cycles]

    def _loops_like(self, cycle: Cycle, tight: Arcs) -> dict[int, str]:
        loops: dict[int, str] = {}
        for home in tight:
            if home in loops:
                continue
            walks = {(home, 0, 0): ""}
            for _ in range(cycle.weight % self._unit):
                self._search.check()
                walks = {
                    (arc.head, x + arc.dx, y + arc.dy): rolls + arc.roll
                    for (node, x, y), rolls in walks.items()
                    for arc in tight[node]
                }
            node, rolls = home, walks.get((home, cycle.dx, cycle.dy), "")
            for at, roll in enumerate(rolls):
                loops.setdefault(node, rolls[at:] + rolls[:at])
                node = next(arc.head for arc in tight[node] if arc.roll == roll)
        return loops


def _sign(number: int) -> int:
    return 1 if number > 0 else -1


def _artificial_basis(region: Region, aim: Cell) -> Basis:
    """Made-up cycles around `aim`, so heavy that real ones are sure to replace them."""
    lattice, size = region.lattice, len(region.arcs)
    heavy = 8 * size**3 * max((arc.weight for _, arc in region.each_arc()), default=0)
    x, y = _sign(aim[0]), _sign(aim[1])
    if lattice.a and lattice.c:
        return Basis([Cycle(x, 0, heavy), Cycle(0, y, heavy)][:: x * y])
    if lattice.a:
        return Basis([Cycle(x * abs(lattice.a), x * _sign(lattice.a) * lattice.b, heavy)])
    return Basis([Cycle(0, y * lattice.c, heavy)] if lattice.c else [])


def _potentials(region: Region, basis: Basis, search: Search) -> dict[int, int] | Cycle:
    """Potentials that leave no slack negative, or else a cycle that weighs less than its price."""
    potentials = dict.fromkeys(region.arcs, 0)
    came_by: dict[int, tuple[int, Arc]] = {}
    changed = list(region.arcs)
    while changed:
        search.check()
        lowered = {}
        for tail in changed:
            for arc in region.arcs[tail]:
                value = potentials[tail] + basis.excess(arc)
                if value < potentials[arc.head]:
                    potentials[arc.head] = value
                    came_by[arc.head] = lowered[arc.head] = (tail, arc)
        changed = list(lowered)
        if cycle := _cycle_in(came_by, changed):
            return cycle
    return potentials


def _cycle_in(came_by: dict[int, tuple[int, Arc]], starts: list[int]) -> Cycle | None:
    met_from: dict[int, int] = {}
    for start in starts:
        node = start
        while node in came_by and node not in met_from:
            met_from[node] = start
            node = came_by[node][0]
        if met_from.get(node) == start:
            arcs: list[Arc] = []
            while not arcs or node != arcs[0].head:
                node, arc = came_by[node]
                arcs.append(arc)
            return Cycle(*map(sum, zip(*((a.dx, a.dy, a.weight) for a in arcs), strict=True)))
    return None


def _without_dead_ends(arcs: Arcs, search: Search) -> Arcs:
    """Drops nodes with no way in or no way out, until there are none. Every cycle stays."""
    while True:
        search.check()
        kept = {arc.head for leaving in arcs.values() for arc in leaving if arcs[arc.head]}
        if len(kept) == len(arcs):
            return arcs
        arcs = {tail: [arc for arc in arcs[tail] if arc.head in kept] for tail in sorted(kept)}
