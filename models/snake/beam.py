"""Finds one folding of a snake that is too big to exhaust, by beam search.

The beam lays the chain a segment at a time, and keeps only the partial foldings that score best.
When it dies out, it starts again wider, and in another order. It never proves anything.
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

FIRST_WIDTH, WIDEST, GROWTH = 300, 500_000, 1.3
NOISE = 0.3


def warm_up(puzzle: SnakePuzzle) -> None:
    """Compile or load the kernels for the puzzle's size of set."""
    if layout.fits(puzzle.shape) and len(puzzle.shape) > 1:
        turns = SnakePuzzle(TURN * (len(puzzle.shape) - 2), puzzle.shape)
        course = plan(turns, beam_order.draw(turns, np.random.default_rng(0)), 0)
        nets = beam_score.networks(beam_score.fitted(), beam_score.contexts(course))
        sweep = Sweep(course, nets, Search())
        sweep.advance(sweep.options())


def foldings(puzzle: SnakePuzzle, search: Search) -> Iterator[Path]:
    """Yield one folding, and raise `Stopped` in place of any other, or on giving up."""
    if not layout.fits(puzzle.shape):
        raise Unsupported(f"the {puzzle.shape} is too big for the beam")
    with ThreadPoolExecutor(search.workers) as pool:
        path = _find(puzzle, search, pool.map if search.workers > 1 else map)
    yield path
    raise Stopped("the beam finds one folding, and can't list or count them all")


def _find(puzzle: SnakePuzzle, search: Search, mapper: Mapper) -> Path:
    rng = np.random.default_rng(search.seed % 2**64)
    colours = colourings(puzzle) if beam_order.segments(puzzle) else []
    for attempt in count():
        width = round(FIRST_WIDTH * GROWTH**attempt)
        if not colours or width > WIDEST:
            break
        colour = colours[attempt % len(colours)]
        search.note = f"beam {attempt + 1}, {width:,} wide"
        course = plan(puzzle, beam_order.draw(puzzle, rng), colour)
        sweep, whole = _run(course, width, rng, search, mapper)
        if sweep.finished:
            return sweep.path()
        if whole:
            colours.remove(colour)
    raise Stopped("the beam found no folding, which doesn't prove that there is none")


def _run(
    course: Plan, width: int, rng: np.random.Generator, search: Search, mapper: Mapper
) -> tuple[Sweep, bool]:
    nets = beam_score.networks(beam_score.fitted(), beam_score.contexts(course))
    sweep, whole = Sweep(course, nets, search, mapper), True
    while not sweep.finished and len(options := sweep.options()):
        room = width // 32 if course.steps["drops"][len(sweep.trail) + 1 :][:1].any() else width
        if len(options) > room:
            scores = options.scores + NOISE * rng.gumbel(size=len(options))
            options = options[np.flatnonzero(scores >= np.partition(scores, -room)[-room])]
            whole = False
        sweep.advance(options)
    return sweep, whole
