"""The row of `bitboard` in the table of methods. It stands apart, as `--sieve` needs it too."""

from cubeworks.models.method import Engine, Method
from cubeworks.models.snake import layout
from cubeworks.models.snake.puzzle import SnakePuzzle


def _import_engine() -> Engine:
    from cubeworks.models.snake.bitboard import search

    return Engine(search.solve, warm_up=search.warm_up, variant=search.variant)


def _capacity(puzzle: SnakePuzzle) -> str | None:
    if layout.fits(puzzle.shape):
        return None
    return (
        f"it takes a bounding box of up to {layout.MAX_BITS} cells, "
        f"with at most {layout.MAX_STRIDE} in its smallest cross-section"
    )


BITBOARD = Method(
    name="bitboard",
    kind="snake",
    summary="the tuned exhaustive search",
    import_engine=_import_engine,
    unit="nodes",
    takes=frozenset({"loop", "slots", "shape", "pins"}),
    capacity=_capacity,
    options=frozenset({"seed"}),
)
