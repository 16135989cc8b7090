"""Finds one folding of a snake that is too big to exhaust, by beam search.

The beam lays the chain a segment at a time, and keeps only the partial foldings that score best.
When it dies out, it starts again wider or in another order. It never proves anything.

    beam_order     the orders in which the segments can be laid
    beam_schedule  which order comes next, and how wide
    beam_plan      a puzzle and an order as tables
    beam_kernel    moves, pruning, and the measures of a state
    beam_score     the fitted models that rate states and orders
    beam_sweep     one pass along the chain
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.search import Search
from cubeworks.models.snake import beam_order, beam_score, layout
from cubeworks.models.snake.beam_plan import plan
from cubeworks.models.snake.beam_schedule import Schedule
from cubeworks.models.snake.beam_sweep import Mapper, Sweep
from cubeworks.models.snake.puzzle import TURN, Path, SnakePuzzle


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
    rng = np.random.default_rng(search.seed % 2**64)
    schedule, size = Schedule(puzzle, rng, search), len(puzzle.joints)
    by_depth = np.zeros(size, np.int64)
    for attempt, (chosen, colour, width) in enumerate(schedule, 1):
        search.note = f"beam {attempt}, up to {width:,} states wide"
        sweep = Sweep(chosen, beam_score.fitted(), search, mapper)
        while not sweep.finished and len(options := sweep.options()):
            sweep.advance(sweep.select(options, width, rng))
        by_depth[size - 1 - chosen.steps["free"][: len(sweep.kept)]] += np.array(sweep.kept, int)
        search.nodes_by_depth = by_depth.tolist()
        if sweep.finished:
            return sweep.path()
        if sweep.kept_all:
            schedule.colours.remove(colour)
    if schedule.colours:
        raise Stopped("the widest beams that memory allows found no folding")
    raise Stopped("the beam found no folding, and a wider one would do no better")
