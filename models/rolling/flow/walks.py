"""The best walk that touches every loop of a basis, and leaves whole laps of them to be run.

Laps have no slack, so such a walk and its laps weigh the displacement's price plus the walk's
slack. If laps could be negative too, only the displacement *modulo the loops* would matter. That
is a shortest path among few states, and gives a lower bound that any goal well between the loops
meets. For the other goals, an A* search guided by those bounds keeps count of the laps that are
left. Counts that reach a ceiling stay there, which keeps it finite and can only lower its bound.

A walk whose true counts are 0 or more is a real route that weighs just the bound, so it is the
best. Otherwise the search runs again with higher ceilings, and that ends. A negative lap is legal
when run backwards, so after one round there is a route to beat, and only finitely many walks with
exact counts are lighter. Once both counts are at their ceilings, the rest of the walk is a shortest
path modulo the loops, whose length is bounded, so it can't bring a high count below 0.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import count
from typing import NamedTuple

from cubeworks.models.errors import Stopped
from cubeworks.models.rolling.capacity import FLOW_STATES
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.flow.prices import Prices
from cubeworks.models.search import Search

STEP = 1 << 32
"""A key is slack * STEP + rolls: of two walks with equal slack, the shorter comes first."""
_UNDO = str.maketrans("FBLR", "BFRL")


class Way(NamedTuple):
    """A legal way from a source to a target. Its weight includes the source's."""

    weight: int
    source: int
    groups: list[tuple[str, int]]


class _Step(NamedTuple):
    """An arc, as seen from one of its ends."""

    other_end: int
    a: int
    b: int
    """The laps of each loop that its displacement is worth, times the scale."""
    key: int
    weight: int
    roll: str


_Counts = tuple[int, int]
"""Laps of each loop, times the scale."""
_State = tuple[int, int, int, int]
"""A node; the counts from the source to it, modulo the scale; and loops touched on the way."""
_DONE = (-1, 0, 0, 0)
_Table = dict[tuple[int, int, int], list[tuple[int, int]]]
"""For a node and its counts: each set of loops touched with its least total, the lowest first."""
_Trail = tuple[int, str, "_Trail"] | tuple[int, None, None]
"""The end of a walk: a node, the roll from it, and the rest."""


class Network:
    """A region's arcs in terms of its prices. A set of loops is a number with a bit for each."""

    def __init__(self, prices: Prices) -> None:
        self.prices, self.basis = prices, prices.basis
        self.every_loop = (1 << len(prices.loops)) - 1
        self.loops_at = {
            node: sum((node in loop) << bit for bit, loop in enumerate(prices.loops))
            for node in prices.region.arcs
        }
        self.leaving: dict[int, list[_Step]] = {node: [] for node in self.loops_at}
        self.entering: dict[int, list[_Step]] = {node: [] for node in self.loops_at}
        for tail, arc in prices.region.each_arc():
            key = prices.slack(tail, arc) * STEP + 1
            step = _Step(arc.head, *self.basis.laps(arc.dx, arc.dy), key, arc.weight, arc.roll)
            self.leaving[tail].append(step)
            self.entering[arc.head].append(step._replace(other_end=tail))


class Walks:
    """The walks in one region that have a displacement, from sources that each have a weight."""

    def __init__(
        self, network: Network, sources: dict[int, int], shift: Cell, search: Search
    ) -> None:
        self.network, self.sources, self.search = network, sources, search
        self.scale, self.laps = network.basis.scale, network.basis.laps(*shift)
        price, potentials = network.basis.price(*shift), network.prices.potentials
        self._first_keys = {
            node: (self.scale * weight + price - potentials[node]) * STEP
            for node, weight in sources.items()
        }
        self._keys = self._table(self._first_keys, by_weight=False)

    def bound(self, target: int, *, avoiding: int = 0) -> int | None:
        """No way to the target that avoids these loops weighs less. `None` if there is no way."""
        keys = self._keys.get((target, self.laps[0] % self.scale, self.laps[1] % self.scale), [])
        for met, key in keys:
            if not met & avoiding:
                return (key // STEP + self.network.prices.potentials[target]) // self.scale
        return None

    def improvements(self, target: int, to_beat: int | None) -> Iterator[Way]:
        """Lighter and lighter ways. In the end none that touches every loop is lighter still."""
        ceilings = [0, 0]
        while trail := self._least_slack(target, (ceilings[0], ceilings[1]), to_beat):
            way, laps = self._with_laps(trail)
            if to_beat is None or way.weight < to_beat:
                to_beat = way.weight
                yield way
            if min(laps) >= 0:
                return
            for loop, wanted in enumerate(self.laps):
                if laps[loop] < 0:
                    margin = max(2 * (ceilings[loop] - wanted), (1 - laps[loop]) * self.scale)
                    ceilings[loop] = wanted + margin

    def _table(self, first: dict[int, int], *, by_weight: bool) -> _Table:
        """Dijkstra's algorithm from the sources, with the displacement taken modulo the loops."""
        scale, leaving, loops_at = self.scale, self.network.leaving, self.network.loops_at
        table: _Table = {}
        best = {(node, 0, 0, loops_at[node]): total for node, total in first.items()}
        queue = [(total, state) for state, total in best.items()]
        heapify(queue)
        while queue:
            total, state = heappop(queue)
            if total > best[state]:
                continue
            self._count(len(best))
            node, a, b, met = state
            table.setdefault((node, a, b), []).append((met, total))
            for head, da, db, key, weight, _ in leaving[node]:
                state = (head, (a + da) % scale, (b + db) % scale, met | loops_at[head])
                reached = total + (weight if by_weight else key)
                if state not in best or reached < best[state]:
                    best[state] = reached
                    heappush(queue, (reached, state))
        return table

    @cached_property
    def _weights(self) -> _Table:
        return self._table(self.sources, by_weight=True)

    def _least_slack(self, target: int, ceilings: _Counts, to_beat: int | None) -> _Trail | None:
        """A* back from the target, for a walk that leaves no count of laps negative.

        A walk is dropped if one with no more slack got to the same state with counts no lower; if
        its slack shows that it can't beat `to_beat`; or if its own weight shows that. The last
        test is only for exact counts, as only then do the walks that it displaced weigh as much.
        """
        network, scale, (top_a, top_b) = self.network, self.scale, ceilings
        too_much = None
        if to_beat is not None:
            too_much = (scale * to_beat - network.prices.potentials[target]) * STEP
        queue: list[tuple[int, int, int, _State, _Counts, int, _Trail]] = []
        highest: dict[_State, list[_Counts]] = {}
        order, one_loop = count(), network.every_loop == 1

        def offer(key: int, state: _State, left: _Counts, weight: int, trail: _Trail) -> None:
            if _outdone(left, highest.get(state, ())):
                return
            rest = _least(self._keys, state)
            if rest is None or (too_much is not None and key + rest >= too_much):
                return
            if to_beat is not None and left[0] < top_a and (one_loop or left[1] < top_b):
                lightest = _least(self._weights, state)
                if lightest is None or weight + lightest >= to_beat:
                    return
            heappush(queue, (key + rest, rest, next(order), state, left, weight, trail))

        (a, b), unmet = self.laps, network.every_loop & ~network.loops_at[target]
        left = (min(a, top_a), min(b, top_b))
        offer(0, (target, a % scale, b % scale, unmet), left, 0, (target, None, None))
        while queue:
            total, rest, _, state, left, weight, trail = heappop(queue)
            if state == _DONE:
                return trail
            if _outdone(left, earlier := highest.get(state, ())):
                continue
            highest[state] = [left, *(other for other in earlier if not _outdone(other, [left]))]
            self._count(len(queue) + len(highest))
            key, (node, a, b, unmet), (left_a, left_b) = total - rest, state, left
            if node in self.sources and not (a or b or unmet) and min(left) >= 0:
                total = key + self._first_keys[node]
                if too_much is None or total < too_much:
                    heappush(queue, (total, 0, next(order), _DONE, left, weight, trail))
            for tail, da, db, more_key, more_weight, roll in network.entering[node]:
                state = (tail, (a - da) % scale, (b - db) % scale, unmet & ~network.loops_at[tail])
                left = (
                    top_a if left_a == top_a else min(left_a - da, top_a),
                    top_b if left_b == top_b else min(left_b - db, top_b),
                )
                offer(key + more_key, state, left, weight + more_weight, (tail, roll, trail))
        return None

    def _with_laps(self, trail: _Trail) -> tuple[Way, list[int]]:
        """The walk with its laps put in, and their numbers. Negative laps are run backwards."""
        nodes, rolls = [trail[0]], ""
        (a, b), weight = self.laps, self.sources[trail[0]]
        while trail[1] is not None:
            step = next(step for step in self.network.leaving[trail[0]] if step.roll == trail[1])
            a, b, weight, rolls = a - step.a, b - step.b, weight + step.weight, rolls + step.roll
            nodes.append(step.other_end)
            trail = trail[2]
        laps = [a // self.scale, b // self.scale]
        runs = []
        loops = zip(laps, self.network.basis.cycles, self.network.prices.loops, strict=False)
        for times, cycle, loop in loops:
            at = next(at for at, node in enumerate(nodes) if node in loop)
            lap = loop[nodes[at]] if times > 0 else loop[nodes[at]][::-1].translate(_UNDO)
            period = (lap + lap).index(lap, 1)
            runs.append((at, lap[:period], abs(times) * len(lap) // period))
            weight += abs(times) * cycle.weight
        groups, done = [], 0
        for at, lap, times in sorted(runs):
            groups += [(rolls[done:at], 1), (lap, times)]
            done = at
        return Way(weight, nodes[0], [*groups, (rolls[done:], 1)]), laps

    def _count(self, held: int) -> None:
        self.search.effort += 1
        if self.search.effort % 256 == 0:
            self.search.check()
            if held > FLOW_STATES:
                raise Stopped(
                    f"no route was proved best within the limit of {FLOW_STATES:,} states"
                )


def _least(table: _Table, state: _State) -> int | None:
    """The least total of the walks to a state that touch its loops, and perhaps others."""
    for met, total in table.get(state[:3], ()):
        if met & state[3] == state[3]:
            return total
    return None


def _outdone(counts: _Counts, others: Iterable[_Counts]) -> bool:
    for a, b in others:  # noqa: SIM110 (`any` takes longer in this inner loop)
        if counts[0] <= a and counts[1] <= b:
            return True
    return False
