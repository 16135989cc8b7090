"""The table of snake methods. A new method is one module and one row here.

A method is a generator `(puzzle, search)` of paths, one for each class of foldings. Running out is
its proof that there are no more, and raising `Stopped` is how it gives up.
"""

from cubeworks.models.family import Method
from cubeworks.models.snake import layout
from cubeworks.models.snake.puzzle import SnakePuzzle

CPSAT_CUBELETS = 256
"""The model grows with the square of this, and CP-SAT doesn't keep to a memory limit of its own."""


def _model_size(puzzle: SnakePuzzle) -> str | None:
    if len(puzzle.shape) <= CPSAT_CUBELETS:
        return None
    return f"its model would need too much memory past {CPSAT_CUBELETS} cubelets"


def _bit_sets(puzzle: SnakePuzzle) -> str | None:
    if layout.fits(puzzle.shape):
        return None
    return (
        f"it takes a bounding box of up to {layout.MAX_BITS} cells, "
        f"with at most {layout.MAX_STRIDE} in its smallest cross-section"
    )


_RULES = "loop slots shape pins"

# fmt: off
METHODS = {method.name: method for method in (
    Method("cpsat", "snake", "model:foldings", "branches", "the CP-SAT model", _RULES, _model_size),
    Method("backtrack", "snake", "backtrack:foldings", "nodes", "the plain depth-first baseline",
           _RULES),
    Method("bitboard", "snake", "bitboard.search:foldings", "nodes", "the tuned exhaustive search",
           _RULES, _bit_sets),
    Method("beam", "snake", "beam.search:foldings", "states", "one folding of a big box, unproved",
           _RULES, _bit_sets, exhaustive=False),
)}
# fmt: on
