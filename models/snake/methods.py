"""The table of snake methods. A new method is one module and one row here.

A search is written as a generator of paths, one for each class of foldings, and `tally.tallied`
makes a method of it. Running out is its proof that there are no more, and raising `Stopped` is how
it gives up.
"""

from cubeworks.models.family import Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.snake import layout
from cubeworks.models.snake.puzzle import SnakePuzzle

CPSAT_CUBELETS = 256
"""The longest chain that may fill its shape. The model has a Boolean for each cubelet and cell, and
CP-SAT doesn't keep to a memory limit of its own."""


def _model_size(puzzle: SnakePuzzle) -> str | None:
    most_booleans = CPSAT_CUBELETS**2
    if len(puzzle.joints) * len(puzzle.shape) <= most_booleans:
        return None
    if puzzle.fills_shape:
        return f"its model would need too much memory past {CPSAT_CUBELETS} cubelets"
    return f"its model would need too much memory past {most_booleans:,} pairs of cubelet and cell"


def _bit_sets(puzzle: SnakePuzzle) -> str | None:
    if layout.fits(puzzle.shape):
        return None
    return (
        f"it takes a bounding box of up to {layout.MAX_BITS} cells, "
        f"with at most {layout.MAX_STRIDE} in its smallest cross-section"
    )


def _model(name: str, module: str, summary: str, takes: str) -> Method:
    return Method(
        *(name, "snake", ".snake.cpsat.solve:solve", "branches", summary, takes, _model_size),
        file=ModelFile("build_model", f"snake.{module}"),
        options="param log export sieve seed",
        named_only=module != "model",
    )


# Each row lists its own rules, so that a new rule is refused until that method has learnt it.
# fmt: off
METHODS = {method.name: method for method in (
    _model("cpsat", "model", "the CP-SAT model", "loop slots shape pins spare"),
    _model("cpsat-integers", "formulations.integers", "the same with coordinates and AllDifferent",
           "loop slots shape pins spare"),
    _model("cpsat-segments", "formulations.segments", "the same as an exact cover by segments",
           "loop slots shape pins spare"),
    _model("cpsat-circuit", "formulations.circuit", "the same as a circuit through the cells",
           "loop slots shape pins spare"),
    Method("backtrack", "snake", ".snake.backtrack:solve", "nodes",
           "the plain depth-first baseline", "loop slots shape pins spare"),
    Method("bitboard", "snake", ".snake.bitboard.search:solve", "nodes",
           "the tuned exhaustive search", "loop slots shape pins", _bit_sets, options="seed"),
    Method("beam", "snake", ".snake.beam.search:solve", "states",
           "one folding of a big box, unproved", "loop slots shape pins", _bit_sets,
           exhaustive=False, options="seed"),
)}
# fmt: on
