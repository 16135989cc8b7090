"""How much each snake method can hold. Nothing here imports a solver.

Each function gives the reason why its method can't take a puzzle, or `None`.
"""

from cubeworks.models.snake import layout
from cubeworks.models.snake.puzzle import SnakePuzzle

CPSAT_CUBELETS = 256
"""The model grows with the square of this, and CP-SAT doesn't keep to a memory limit of its own."""


def cpsat(puzzle: SnakePuzzle) -> str | None:
    if len(puzzle.shape) <= CPSAT_CUBELETS:
        return None
    return f"its model would need too much memory past {CPSAT_CUBELETS} cubelets"


def bit_sets(puzzle: SnakePuzzle) -> str | None:
    if layout.fits(puzzle.shape):
        return None
    return (
        f"it takes a bounding box of up to {layout.MAX_BITS} cells, "
        f"with at most {layout.MAX_STRIDE} in its smallest cross-section"
    )
