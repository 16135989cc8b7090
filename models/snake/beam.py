"""Finds one folding of a snake that is too big to exhaust, by beam search.

The beam lays the chain a segment at a time, and keeps only the partial foldings that score best.
When it dies out, it starts again wider and in another order. It never proves anything.

    beam_order   the orders in which the segments can be laid
    beam_plan    a puzzle and an order as tables
    beam_kernel  moves, pruning, and the measures of a state
    beam_score   the fitted models that rate states and orders
    beam_sweep   one pass along the chain
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.search import Search
from cubeworks.models.snake import beam_order, beam_score, layout
from cubeworks.models.snake.beam_plan import Plan, colourings, plan
from cubeworks.models.snake.beam_sweep import Mapper, Sweep
from cubeworks.models.snake.puzzle import TURN, Path, SnakePuzzle

FIRST_WIDTH, GROWTH = 200, 1.3
WIDEST = 600_000
"""The most states in a beam, which keeps the process within 2 GB whatever the shape."""
MOST_ORDERS = 24
"""How many orders are drawn for a wide beam to choose from. A narrow one isn't worth as many."""


def warm_up(puzzle: SnakePuzzle) -> None:
    """Compile or load the kernels for the puzzle's size of set, by taking one step."""
    _refuse_too_big(puzzle)
    turns = SnakePuzzle(TURN * (len(puzzle.shape) - 2), puzzle.shape)
    order = beam_order.draw(turns, np.random.default_rng(0))
    sweep = Sweep(plan(turns, order, 0), beam_score.fitted(), Search())
    sweep.advance(sweep.options())


def foldings(puzzle: SnakePuzzle, search: Search) -> Iterator[Path]:
    """Yield one folding. Raises `Stopped` on giving up, and when asked for another."""
    _refuse_too_big(puzzle)
    pool = ThreadPoolExecutor(search.workers)
    try:
        path = _find(puzzle, search, pool.map if search.workers > 1 else map)
    finally:
        pool.shutdown(cancel_futures=True)
    yield path
    raise Stopped("the beam finds one folding, and can't list or count them all")


def _refuse_too_big(puzzle: SnakePuzzle) -> None:
    if not layout.fits(puzzle.shape):
        raise Unsupported(f"the {puzzle.shape} is too big for the beam")


def _find(puzzle: SnakePuzzle, search: Search, mapper: Mapper) -> Path:
    """Every choice follows from the seed and the attempt's number, and none from the clock."""
    rng = np.random.default_rng(search.seed % 2**64)
    colours = colourings(puzzle) if beam_order.segments(puzzle) else []
    for attempt in count():
        if not colours:
            raise Stopped("the beam found no folding, and a wider one would do no better")
        if (width := round(FIRST_WIDTH * GROWTH**attempt)) > WIDEST:
            break
        search.note = f"beam {attempt + 1}, up to {width:,} states wide"
        colour = colours[attempt % len(colours)]
        choices = min(1 + width // FIRST_WIDTH, MOST_ORDERS)
        chosen = max(_plans(puzzle, colour, choices, rng, search), key=_promise)
        sweep = Sweep(chosen, beam_score.fitted(), search, mapper)
        while not sweep.finished and len(options := sweep.options()):
            sweep.advance(sweep.select(options, width, rng))
        if sweep.finished:
            return sweep.path()
        if sweep.kept_all:
            colours.remove(colour)
    raise Stopped("the widest beam that memory allows found no folding")


def _plans(
    puzzle: SnakePuzzle, colour: int, number: int, rng: np.random.Generator, search: Search
) -> Iterator[Plan]:
    for _ in range(number):
        search.check()
        yield plan(puzzle, beam_order.draw(puzzle, rng), colour)


def _promise(candidate: Plan) -> float:
    return beam_score.promise(beam_score.fitted(), candidate)
