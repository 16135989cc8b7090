"""The small graph that the die walks on once its place along the endless axes is forgotten.

node    an orientation; on a strip, together with the row or column
arc     a legal roll between two nodes, with its displacement and weight
weight  cost * unit + rolls, where `unit` exceeds the rolls of any best route
region  a connected set of nodes. Every roll can be undone, so it is strongly connected too
"""

from collections.abc import Collection, Iterator
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from cubeworks.models.rolling.die import MOVES, ROLL, Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle


class Arc(NamedTuple):
    roll: str
    head: int
    dx: int
    dy: int
    weight: int


Arcs = dict[int, list[Arc]]
"""The arcs that leave each node."""


class Graph:
    """Every node that the die can reach. The start is node 0."""

    def __init__(self, puzzle: RollingPuzzle) -> None:
        self._board = board = puzzle.board
        self.unit = _more_than_any_rolls(puzzle, len(ROLL) * (board.width or board.height or 1))
        places = [(self._fold(puzzle.start), 0)]
        self._nodes = {places[0]: 0}
        self.arcs: Arcs = {}
        for node, (cell, orientation) in enumerate(places):
            self.arcs[node] = []
            for roll, (dx, dy) in MOVES.items():
                if outcome := puzzle.roll(cell, orientation, roll):
                    onto, after, cost = outcome
                    place = (self._fold(onto), after)
                    if place not in self._nodes:
                        self._nodes[place] = len(places)
                        places.append(place)
                    weight = cost * self.unit + 1
                    self.arcs[node].append(Arc(roll, self._nodes[place], dx, dy, weight))

    def _fold(self, cell: Cell) -> Cell:
        return (cell[0] if self._board.width else 0, cell[1] if self._board.height else 0)

    def nodes_on(self, cell: Cell) -> dict[int, int]:
        """The node of each orientation on a cell, where there is one."""
        places = ((self._fold(cell), orientation) for orientation in range(len(ROLL)))
        return {place[1]: self._nodes[place] for place in places if place in self._nodes}


def _more_than_any_rolls(puzzle: RollingPuzzle, nodes: int) -> int:
    """A best leg is at most nodes² rolls that visit all of its nodes, plus simple cycles.

    No set of those cycles adds up to no displacement, or it could go. By Steinitz's lemma their
    running totals can be kept within 4 * nodes of a straight line, and no two totals are the same.
    """
    lengths = [abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(puzzle.stops)]
    return sum(length + 2 * nodes**2 for length in lengths) * nodes * (8 * nodes + 1) ** 2


class Lattice:
    """The whole-number combinations of (a, b) and (0, c)."""

    def __init__(self) -> None:
        self.a = self.b = self.c = 0

    def add(self, x: int, y: int) -> None:
        while x:  # Euclid's algorithm on the first coordinates
            times = self.a // x
            self.a, self.b, x, y = x, y, self.a - times * x, self.b - times * y
        self.c = gcd(self.c, y)
        if self.c:
            self.b %= self.c

    def __contains__(self, point: Cell) -> bool:
        x, y = point
        times = x // self.a if self.a else 0
        rest = y - times * self.b
        return x == times * self.a and (rest % self.c if self.c else rest) == 0


class Region:
    """The nodes that can be reached from `root` without entering one that is `closed`."""

    def __init__(self, arcs: Arcs, root: int, closed: Collection[int] = ()) -> None:
        self.arcs: Arcs = {}
        self.lattice = Lattice()
        """The displacements of the region's closed walks."""
        self._offsets = {root: (0, 0)}
        todo = [root]
        for node in todo:
            x, y = self._offsets[node]
            self.arcs[node] = [arc for arc in arcs[node] if arc.head not in closed]
            for arc in self.arcs[node]:
                if seen := self._offsets.get(arc.head):
                    self.lattice.add(x + arc.dx - seen[0], y + arc.dy - seen[1])
                else:
                    self._offsets[arc.head] = (x + arc.dx, y + arc.dy)
                    todo.append(arc.head)

    def joins(self, source: int, target: int, shift: Cell) -> bool:
        """Whether some walk in the region, from one of its nodes, has this end and displacement."""
        if target not in self._offsets:
            return False
        (x, y), (to_x, to_y) = self._offsets[source], self._offsets[target]
        return (shift[0] - to_x + x, shift[1] - to_y + y) in self.lattice

    def each_arc(self) -> Iterator[tuple[int, Arc]]:
        return ((tail, arc) for tail, arcs in self.arcs.items() for arc in arcs)
