"""The table of snake methods. A new method is one module, and a row here with its import.

A search is written as a generator of paths, one for each class of foldings, and `tally.tallied`
makes a method of it. Running out is its proof that there are no more, and raising `Stopped` is how
it gives up.
"""

from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from cubeworks.models.method import Engine, Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.snake import backtrack, tally
from cubeworks.models.snake.bitboard.method import BITBOARD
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


def _running(script: ModuleType) -> Engine:
    from cubeworks.models.snake.cpsat.solve import solve

    return Engine(solve, ModelFile.of_our_script(script))


def _import_model() -> Engine:
    from cubeworks.models.snake import model

    return _running(model)


def _import_integers() -> Engine:
    from cubeworks.models.snake.formulations import integers

    return _running(integers)


def _import_segments() -> Engine:
    from cubeworks.models.snake.formulations import segments

    return _running(segments)


def _import_circuit() -> Engine:
    from cubeworks.models.snake.formulations import circuit

    return _running(circuit)


def _import_beam() -> Engine:
    from cubeworks.models.snake.beam import search

    return Engine(search.solve, warm_up=search.warm_up, variant=search.variant)


def _model(name: str, script: str, import_engine: Callable[[], Engine], summary: str) -> Method:
    return Method(
        name=name,
        kind="snake",
        summary=summary,
        import_engine=import_engine,
        unit="branches",
        takes=frozenset({"loop", "slots", "shape", "pins", "spare"}),
        capacity=_model_size,
        options=frozenset({"param", "log", "export", "sieve", "relaxed", "seed"}),
        named_only=name != "cpsat",
        builder="build_model",
        script=Path(__file__).parent / script,
    )


# Each row lists its own rules, so that a new rule is refused until that method has learnt it.
_ROWS = (
    _model("cpsat", "model.py", _import_model, "the CP-SAT model"),
    _model(
        "cpsat-integers",
        "formulations/integers.py",
        _import_integers,
        "the same with coordinates and AllDifferent",
    ),
    _model(
        "cpsat-segments",
        "formulations/segments.py",
        _import_segments,
        "the same as an exact cover by segments",
    ),
    _model(
        "cpsat-circuit",
        "formulations/circuit.py",
        _import_circuit,
        "the same as a circuit through the cells",
    ),
    Method(
        name="backtrack",
        kind="snake",
        summary="the plain depth-first baseline",
        import_engine=lambda: Engine(backtrack.solve),
        unit="nodes",
        takes=frozenset({"loop", "slots", "shape", "pins", "spare"}),
    ),
    BITBOARD,
    Method(
        name="beam",
        kind="snake",
        summary="one folding of a big box, unproved",
        import_engine=_import_beam,
        unit="states",
        takes=frozenset({"loop", "slots", "shape", "pins"}),
        capacity=BITBOARD.capacity,
        exhaustive=False,
        options=frozenset({"seed"}),
    ),
)
METHODS = {method.name: method for method in _ROWS}

RUNNERS = {
    "build_model": METHODS["cpsat"],
    "answers": Method(
        name="answers",
        kind="snake",
        import_engine=lambda: Engine(tally.answers),
        unit="steps",
        takes=None,
        options=frozenset({"relaxed"}),
        builder="answers",
    ),
}
"""What runs each function of a modeller's file."""
