"""How much each rolling method can hold. Nothing here imports a solver.

Each function gives the reason why its method can't take a puzzle, or `None`.
"""

from itertools import pairwise

from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.window import ORIENTATIONS_PER_CELL, Window

GRAPH_STATES = 800_000
"""networkx holds about 2 kB a state."""
BASELINE_STATES = 4_000_000
"""About 400 bytes a state."""
GRID_STATES = 200_000_000


def graph(puzzle: RollingPuzzle) -> str | None:
    return _too_many(Window(puzzle).size, GRAPH_STATES)


def baseline(puzzle: RollingPuzzle) -> str | None:
    """These hold only the states that they meet: about those between one stop and the next."""
    stops = [puzzle.start, *puzzle.via, puzzle.goal]
    cells = sum((abs(a[0] - b[0]) + 1) * (abs(a[1] - b[1]) + 1) for a, b in pairwise(stops))
    return _too_many(cells * ORIENTATIONS_PER_CELL, BASELINE_STATES)


def grid(puzzle: RollingPuzzle) -> str | None:
    return _too_many(Window(puzzle).size, GRID_STATES)


def flow(puzzle: RollingPuzzle) -> str | None:
    return None


def _too_many(states: int, limit: int) -> str | None:
    return f"it would need {states:,} states, and holds {limit:,}" if states > limit else None
