"""Decides whether the goal can be reached on the plane or a strip, where a search wouldn't end.

Forget the position, and the die walks on a graph of the orientations that the rules allow. Every
roll can be undone, so the displacements of that graph's cycles form a lattice. If some walk reaches
an orientation with displacement d, the die can stand that way on just the cells d + lattice.

Edges, walls, labels, fences and any rule that isn't named here only take rolls away, so what is
ruled out without them is ruled out with them.
"""

from dataclasses import replace

from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.die import ROLL, Cell
from cubeworks.models.rolling.plane.cycles import Graph, Region
from cubeworks.models.rolling.puzzle import RollingPuzzle, Rules

WIDEST_STRIP = 200
"""A wider strip is judged as the plane is."""


class Reach:
    """The orientations in which the die can stand on each cell, obstacles aside."""

    def __init__(self, puzzle: RollingPuzzle) -> None:
        board = puzzle.board
        sides = (None, None) if board.finite else (board.width, board.height)
        width, height = (side if side and side <= WIDEST_STRIP else None for side in sides)
        rules = Rules(never_top=puzzle.rules.never_top)
        self._graph = Graph(replace(puzzle, board=Board(width, height), rules=rules))
        self._region, self._start = Region(self._graph.arcs, 0), puzzle.start
        self.can_move = bool(self._graph.arcs[0])

    def orientations(self, cell: Cell) -> list[int]:
        shift = (cell[0] - self._start[0], cell[1] - self._start[1])
        nodes = self._graph.nodes_on(cell).items()
        return [orientation for orientation, node in nodes if self._region.joins(0, node, shift)]


def obstacle(puzzle: RollingPuzzle) -> str | None:
    """Why the puzzle has no route, if that can be told without a search.

    On the plane, and on a strip up to `WIDEST_STRIP`, `None` means that it has one, fences aside.
    """
    known = ("never_top", "goal_shows", "must_move", "any_start")
    rules = Rules(**{name: getattr(puzzle.rules, name) for name in known})
    puzzle = puzzle if rules == puzzle.rules else replace(puzzle, rules=rules)
    if rules.any_start:
        return _from_every_start(puzzle)
    shows = " and ".join(f"{side} = {face}" for side, face in rules.goal_shows)
    if not puzzle.allowed[0]:
        return f"the die starts with {puzzle.die.top} on top, which is never allowed"
    if not any(puzzle.finishing):
        return f"however this die stands, it doesn't show {shows}"
    reach = Reach(puzzle)
    limits = [] if puzzle.board.finite else [f"on the {puzzle.board}"]
    if rules.never_top:
        limits.append(f"with {' or '.join(map(str, sorted(rules.never_top)))} never on top")
    context = " ".join(limits) or "on any board"
    if rules.must_move and not reach.can_move:
        return f"the die must move, but {context} it has no legal roll"
    for cell in (*puzzle.via, puzzle.end):
        if not reach.orientations(cell):
            return f"{context}, no sequence of rolls reaches {cell}"
    if any(puzzle.finishing[orientation] for orientation in reach.orientations(puzzle.end)):
        return None
    if not any(puzzle.finishing[o] for o in same_parity(puzzle.start, puzzle.end)):
        return (
            f"parity: only 12 of the 24 orientations can occur on {puzzle.end}, "
            f"and none of them shows {shows}"
        )
    return f"{context}, the die can reach {puzzle.end}, but never showing {shows}"


def _from_every_start(puzzle: RollingPuzzle) -> str | None:
    dice = [puzzle.dice[orientation] for orientation in puzzle.starts]
    if not dice:
        return "however the die starts, it has a number on top that is never allowed"
    if not all(obstacle(puzzle.starting(die)) for die in dice):
        return None
    faces = ",".join(map(str, dice[0]))
    return f"no start leads to the goal; with the die {faces}: {obstacle(puzzle.starting(dice[0]))}"


def same_parity(start: Cell, cell: Cell) -> set[int]:
    """The 12 orientations that a die from `start` can have on a cell, whatever the rules."""
    found = {0}
    for _ in range(6 + (sum(cell) - sum(start)) % 2):
        found = {after for orientation in found for after in ROLL[orientation].values()}
    return found
