"""Decides whether the goal can be reached on the plane or a strip, where a search wouldn't end.

Forget the position along the endless axes, and the die walks on a small graph. Every roll can be
undone, so the displacements of that graph's cycles form a lattice. If one walk reaches a node with
displacement `d`, the die can be at that node with just the displacements `d` + lattice.

Edges, walls, labels and fences only take rolls away, so what the plane rules out is ruled out on
every board.
"""

from math import gcd

from cubeworks.models.rolling.die import MOVES, ROLL, Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle

WIDEST_STRIP = 200
"""A wider strip is judged as the plane is."""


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


class Reach:
    """The orientations in which the die can stand on each cell, obstacles aside."""

    def __init__(self, puzzle: RollingPuzzle) -> None:
        board = puzzle.board
        sides = (None, None) if board.finite else (board.width, board.height)
        self._sides = [side if side and side <= WIDEST_STRIP else None for side in sides]
        self._cycles = Lattice()
        self._first_seen = {self._node(puzzle.start, 0): puzzle.start}
        self.can_move = False
        todo = [(puzzle.start, 0)]
        for (x, y), orientation in todo:
            for roll, (dx, dy) in MOVES.items():
                cell, after = (x + dx, y + dy), ROLL[orientation][roll]
                if not (puzzle.allowed[after] and self._inside(cell)):
                    continue
                self.can_move = True
                if seen := self._first_seen.get(node := self._node(cell, after)):
                    self._cycles.add(cell[0] - seen[0], cell[1] - seen[1])
                else:
                    self._first_seen[node] = cell
                    todo.append((cell, after))

    def _inside(self, cell: Cell) -> bool:
        return all(not side or 0 <= at < side for at, side in zip(cell, self._sides, strict=True))

    def _node(self, cell: Cell, orientation: int) -> tuple[int, int, int]:
        return (cell[0] if self._sides[0] else 0, cell[1] if self._sides[1] else 0, orientation)

    def orientations(self, cell: Cell) -> list[int]:
        return [
            orientation
            for orientation in range(len(ROLL))
            if (seen := self._first_seen.get(self._node(cell, orientation)))
            and (cell[0] - seen[0], cell[1] - seen[1]) in self._cycles
        ]


def obstacle(puzzle: RollingPuzzle) -> str | None:
    """Why the puzzle has no route, if that can be told without a search.

    On the plane, and on a strip up to `WIDEST_STRIP`, `None` means that it has one, fences aside.
    """
    rules = puzzle.rules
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
    for cell in (*puzzle.via, puzzle.goal):
        if not reach.orientations(cell):
            return f"{context}, no sequence of rolls reaches {cell}"
    if any(puzzle.finishing[orientation] for orientation in reach.orientations(puzzle.goal)):
        return None
    if not any(puzzle.finishing[o] for o in same_parity(puzzle.start, puzzle.goal)):
        return (
            f"parity: only 12 of the 24 orientations can occur on {puzzle.goal}, "
            f"and none of them shows {shows}"
        )
    return f"{context}, the die can reach {puzzle.goal}, but never showing {shows}"


def same_parity(start: Cell, cell: Cell) -> set[int]:
    """The 12 orientations that a die from `start` can have on a cell, whatever the rules."""
    found = {0}
    for _ in range(6 + (sum(cell) - sum(start)) % 2):
        found = {after for orientation in found for after in ROLL[orientation].values()}
    return found
