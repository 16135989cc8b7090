"""Reasons why a board has no tour, whatever the die does."""

from collections import Counter

from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle

Links = dict[Cell, list[Cell]]


def obstacle(puzzle: RollingPuzzle) -> str | None:
    links = _links(puzzle.board)
    if len(links) == 1:
        return "the tour must roll back on to its start, and the board has no other cell"
    return _in_pieces(puzzle, links) or _checkerboard(puzzle, links) or _dead_ends(puzzle, links)


def _links(board: Board) -> Links:
    links: Links = {cell: [] for cell in board.open_cells()}
    for (x, y), near in links.items():
        beside = ((x + dx, y + dy) for dx, dy in MOVES.values())
        near += [cell for cell in beside if cell in links and not board.fenced((x, y), cell)]
    return links


def _in_pieces(puzzle: RollingPuzzle, links: Links) -> str | None:
    unseen, waiting = set(links) - {puzzle.start}, [puzzle.start]
    while waiting:
        found = unseen.intersection(links[waiting.pop()])
        unseen -= found
        waiting += found
    if not unseen:
        return None
    return f"the board is in pieces: no way leads from the start to {min(unseen)}"


def _checkerboard(puzzle: RollingPuzzle, links: Links) -> str | None:
    def dark(cell: Cell) -> bool:
        return (sum(cell) - sum(puzzle.start)) % 2 == 0

    cells = Counter(map(dark, links))
    if puzzle.start == puzzle.goal:
        spare, tour = 0, "a closed tour needs as many of each"
    elif dark(puzzle.end):
        spare, tour = 1, "a tour from dark to dark needs just one more dark than light"
    else:
        spare, tour = 0, "a tour from dark to light needs as many of each"
    if cells[True] - cells[False] == spare:
        return None
    return (
        f"colour the cells like a checkerboard, with the start dark: {cells[True]:,} are dark and "
        f"{cells[False]:,} light, but every roll changes colour, so {tour}"
    )


def _dead_ends(puzzle: RollingPuzzle, links: Links) -> str | None:
    closed = puzzle.start == puzzle.goal
    ends = set() if closed else {puzzle.start, puzzle.goal}
    dead = [cell for cell, near in links.items() if len(near) == 1 and cell not in ends]
    if not dead or len(links) == 2:
        return None
    room = "a closed tour has room for none" if closed else "only the start and the goal may be one"
    return f"too many dead ends: {dead[0]} has a single way in and out, and {room}"
