"""How much each rolling method can hold. Nothing here imports a solver.

Each function gives the reason why its method can't take a puzzle, or `None`.
"""

from itertools import pairwise

from cubeworks.models.rolling.plane.window import ORIENTATIONS_PER_CELL, Window
from cubeworks.models.rolling.puzzle import RollingPuzzle

GRAPH_STATES = 800_000
"""networkx holds about 2 kB a state."""
GRAPH_BYTES = 2 * 2**30
"""For a modeller's graph, whose states can't be told beforehand."""
BASELINE_STATES = 4_000_000
"""About 400 bytes a state."""
GRID_STATES = 200_000_000
"""About 2 bytes a state, and 16 for each that waits in the queue. A cell's index has 24 bits."""
GRID_COST = 2**61
"""A key adds a route, a roll and an estimate, each below this, and has 63 bits."""
FLOW_STATES = 2_000_000
"""In any one of its searches, at up to about 1 kB a state."""
FLOW_STRIP = 200
"""The graph has 24 nodes for each row of a strip."""
TOUR_STATES = 200_000
"""The model has a variable and eight clauses for each."""
ROUTE_STATES = 100_000
"""The flow has a variable for each of a state's four rolls, and its relaxation is held whole."""
CPSAT_COST = 2**53
"""CP-SAT holds the constant of an objective as a float."""


def graph(puzzle: RollingPuzzle) -> str | None:
    return _too_many(Window(puzzle).size, GRAPH_STATES)


def baseline(puzzle: RollingPuzzle) -> str | None:
    """These hold only the states that they meet."""
    return _too_many(states_between(puzzle), BASELINE_STATES)


def states_between(puzzle: RollingPuzzle) -> int:
    """The states in the rectangles between one stop and the next, which a search mostly meets."""
    legs = pairwise(puzzle.stops)
    cells = sum((abs(a[0] - b[0]) + 1) * (abs(a[1] - b[1]) + 1) for a, b in legs)
    return cells * ORIENTATIONS_PER_CELL


def grid(puzzle: RollingPuzzle) -> str | None:
    """It holds one leg at a time, and a best leg enters no state twice."""
    board = puzzle.board
    if board.width is None or board.height is None:
        return f"it needs a finite board, not the {board}"
    cells = board.width * board.height
    if reason := _too_many(cells * ORIENTATIONS_PER_CELL, GRID_STATES):
        return reason
    number = board.largest
    # Each face is charged in as many of a cell's 12 orientations as of the other 12.
    dearest_cell = max(puzzle.weight(number), 1) * max(sum(puzzle.charges) // 2, 1)
    if max(dearest_cell * cells * (len(puzzle.via) + 1), number, *puzzle.die) >= GRID_COST:
        return "its costs could overflow 64-bit integers"
    return None


def flow(puzzle: RollingPuzzle) -> str | None:
    """Its integers have no limit, and neither have its distances."""
    board = puzzle.board
    if board.finite or board.fences:
        return "it needs the plane or an endless strip, with no fences"
    if (across := board.width or board.height or 0) > FLOW_STRIP:
        return f"the strip is {across:,} cells across, and it takes up to {FLOW_STRIP}"
    return None


def tour_backtrack(puzzle: RollingPuzzle) -> str | None:
    if not puzzle.rules.tour:
        return "it is for tours"
    reason = _too_many(Window(puzzle).size, TOUR_STATES)
    return reason and f"{reason}, which is {TOUR_STATES // ORIENTATIONS_PER_CELL:,} cells at most"


def tour(puzzle: RollingPuzzle) -> str | None:
    if reason := tour_backtrack(puzzle):
        return reason
    cells = [puzzle.start, *puzzle.board.open_cells()]
    if (
        max(puzzle.charges) * sum(puzzle.weight(puzzle.board.number(c)) for c in cells)
        >= CPSAT_COST
    ):
        return "its costs are too large for CP-SAT to hold exactly"
    return None


def route_model(puzzle: RollingPuzzle) -> str | None:
    states = Window(puzzle).size
    if reason := _too_many(states, ROUTE_STATES):
        return reason
    dearest_roll = max(puzzle.charges) * max(puzzle.weight(puzzle.board.largest), 1)
    if dearest_roll * (4 * states + 1) >= CPSAT_COST:
        return "its costs are too large for CP-SAT to hold exactly"
    return None


def _too_many(states: int, limit: int) -> str | None:
    return f"it would need {states:,} states, and holds {limit:,}" if states > limit else None
