"""The table of snake methods. A new method is one module and one row here.

A method is a generator `(puzzle, search)` of paths, one for each class of foldings. Running out is
its proof that there are no more, and raising `Stopped` is how it gives up.
"""

from dataclasses import replace

from cubeworks.models.family import Method
from cubeworks.models.model_file import ModelFile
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
_CPSAT = Method(
    "cpsat", "snake", "cpsat.solve:foldings", "branches", "the CP-SAT model", _RULES, _model_size,
    file=ModelFile("build_model", "snake.model", ("aab74ed17518b77b", "0e690b363f1a6d17")),
    options="param log export",
)


def _formulation(name: str, summary: str) -> Method:
    file = ModelFile("build_model", f"snake.formulations.{name}")
    return replace(_CPSAT, name=f"cpsat-{name}", summary=summary, file=file, named_only=True)


METHODS = {method.name: method for method in (
    _CPSAT,
    _formulation("integers", "the same with coordinates and AllDifferent"),
    _formulation("segments", "the same as an exact cover by segments"),
    _formulation("circuit", "the same as a circuit through the cells"),
    Method("backtrack", "snake", "backtrack:foldings", "nodes", "the plain depth-first baseline",
           _RULES),
    Method("bitboard", "snake", "bitboard.search:foldings", "nodes", "the tuned exhaustive search",
           _RULES, _bit_sets),
    Method("beam", "snake", "beam.search:foldings", "states", "one folding of a big box, unproved",
           _RULES, _bit_sets, exhaustive=False),
)}
# fmt: on
