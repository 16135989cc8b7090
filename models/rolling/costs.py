"""The least cost at which the die can stand on each cell, in any orientation.

The start's charge is included. The goal, the `via` cells and `must_move` play no part. A cost is
either exact or unknown.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.rolling.baselines import settle_states
from cubeworks.models.rolling.board import WALL
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.frame import UNKNOWN, UNREACHABLE, Frame, Heat
from cubeworks.models.rolling.methods import METHODS
from cubeworks.models.rolling.plane.window import Window, margins
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.search import Search

PLAIN_CELLS = 2_500
"""Up to here a plain search is quicker than loading the compiled one."""
PLAIN_STATES = 150_000
WINDOWS = 4
MOST_ROWS = 2**22
MOST_TRACED = 20_000
"""The rolls in the longest route whose cells are looked at. The stops stand for a longer one."""
COSTED_ON_A_MAP = 24
"""How far around the start the heat map goes, on a map that is too large to be drawn whole."""


def heat_map(puzzle: RollingPuzzle, routes: Iterable[Route], search: Search) -> Heat:
    traced = (route.cells(puzzle.start) for route in routes if route.rolls <= MOST_TRACED)
    frame = Frame.showing(puzzle, (cell for cells in traced for cell in cells))
    if puzzle.board.rows and frame != frame.widened(puzzle):
        frame = Frame.around(puzzle, [puzzle.start], COSTED_ON_A_MAP)
    return Heat(frame, least_costs(puzzle, *frame, search))


def least_costs(puzzle: RollingPuzzle, xs: range, ys: range, search: Search) -> list[int]:
    """For a rectangle of cells, row by row: a cost, `UNREACHABLE` or `UNKNOWN`."""
    board, rules = puzzle.board, replace(puzzle.rules, must_move=False)
    puzzle = replace(puzzle, goal=puzzle.start, via=(), rules=rules, die_given=True, window=None)
    whole = (xs, ys) == (range(board.width or 0), range(board.height or 0))
    if whole and len(xs) * len(ys) > PLAIN_CELLS and not METHODS["grid"].refusal(puzzle):
        try:
            METHODS["grid"].load(puzzle, search)
            from cubeworks.models.rolling.grid.search import cheapest_costs

            return list(cheapest_costs(puzzle, search.side_search()).ravel().tolist())
        except Stopped:
            return [UNKNOWN] * (len(xs) * len(ys))
    cells = [(x, y) for y in ys for x in xs]
    known = {c: UNREACHABLE for c in cells if board.number(c) == WALL or not puzzle.starts}
    if not METHODS["dijkstra"].refusal(puzzle):
        for margin in islice(margins(), 1 if board.finite else WINDOWS):
            known |= _proved(puzzle, margin, set(cells) - set(known), search)
    return [known.get(cell, UNKNOWN) for cell in cells]


def cost_rows(
    puzzle: RollingPuzzle, margin: int, warn: Callable[[str], None]
) -> list[tuple[int, int, int | None]]:
    """x, y and the cost, which is `None` out of reach. A cell whose cost is unknown has no row.

    An endless side runs `margin` past the stops or, if they are far apart, past the start.
    """
    if puzzle.rules.tour:
        raise InputError("a tour has no cost for each cell: that depends on all the cells before")
    far = Frame.around(puzzle, puzzle.stops, 0).widened(puzzle).area > PLAIN_CELLS
    xs, ys = Frame.around(puzzle, [puzzle.start] if far else puzzle.stops, margin).widened(puzzle)
    if len(xs) * len(ys) > MOST_ROWS:
        raise InputError(f"{len(xs) * len(ys):,} cells are past the limit of {MOST_ROWS:,} costs")
    found = least_costs(puzzle, xs, ys, Search())
    if unknown := found.count(UNKNOWN):
        warn(f"{unknown:,} cells are left out, as their costs couldn't be proved")
    return [
        (x, y, None if cost == UNREACHABLE else cost)
        for (y, x), cost in zip(product(ys, xs), found, strict=True)
        if cost != UNKNOWN
    ]


def _proved(
    puzzle: RollingPuzzle, margin: int, wanted: set[Cell], search: Search
) -> dict[Cell, int]:
    """Shortcuts can only understate a cost, and doing without them can only overstate it."""
    low = _reached(Window(puzzle, margin, holding=wanted), wanted, search)
    if puzzle.board.finite:
        return low
    high = _reached(Window(puzzle, margin, holding=wanted, shortcuts=False), wanted, search)
    return {cell: cost for cell, cost in low.items() if high.get(cell) == cost}


def _reached(window: Window, wanted: set[Cell], search: Search) -> dict[Cell, int]:
    found: dict[Cell, int] = {}
    with suppress(Stopped):
        search.check()
        for state, cost, _ in settle_states(window, search.side_search(PLAIN_STATES)):
            if len(found) == len(wanted):
                break
            if state.cell in wanted:
                found.setdefault(state.cell, window.puzzle.start_cost + cost)
        return dict.fromkeys(wanted, UNREACHABLE) | found
    return found
