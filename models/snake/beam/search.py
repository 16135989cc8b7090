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

import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import NamedTuple

import numpy as np

from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.native.bits import words_for
from cubeworks.models.search import Search
from cubeworks.models.snake import layout
from cubeworks.models.snake.beam import order as beam_order
from cubeworks.models.snake.beam import score as beam_score
from cubeworks.models.snake.beam.recipe import plan
from cubeworks.models.snake.beam.schedule import Attempt, Schedule
from cubeworks.models.snake.beam.sweep import Sweep
from cubeworks.models.snake.puzzle import TURN, Path, SnakePuzzle

STATES_AT_ONCE = 1_300_000
"""In the beams of all threads together. At under 1 kB each, that keeps the process within 2 GB."""


class _Outcome(NamedTuple):
    path: Path | None
    kept: list[int]
    """The states at each step."""
    kept_all: bool


class _Running(NamedTuple):
    attempt: Attempt
    search: Search
    outcome: Future[_Outcome]


def variant(puzzle: SnakePuzzle) -> int:
    """The kernels are compiled once for each width of set."""
    return words_for(layout.layout_of(puzzle.shape).bits)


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
    yield _find(puzzle, search)
    raise Stopped("the beam finds one folding, and can't list or count them all")


def _refuse_too_big(puzzle: SnakePuzzle) -> None:
    if not layout.fits(puzzle.shape):
        raise Unsupported(f"the {puzzle.shape} is too big for the beam")


def _find(puzzle: SnakePuzzle, search: Search) -> Path:
    schedule = Schedule(puzzle, np.random.default_rng(search.seed % 2**64), search)
    colours, by_depth = set(schedule.colours), np.zeros(len(puzzle.joints), np.int64)
    with closing(_in_order(iter(schedule), search)) as outcomes:
        for attempt, (path, kept, kept_all) in outcomes:
            by_depth[-1 - attempt.plan.steps["free"][: len(kept)]] += np.array(kept, np.int64)
            search.nodes_by_depth = by_depth.tolist()
            if path:
                return path
            if kept_all:
                colours.discard(attempt.colour)
            if not colours:
                break
    if colours:
        raise Stopped("the widest beams that memory allows found no folding")
    raise Stopped("the beam found no folding, and a wider one would do no better")


def _in_order(
    attempts: Iterator[Attempt], search: Search
) -> Generator[tuple[Attempt, _Outcome], None, None]:
    """Runs attempts on threads. They are handed back in turn, so timing can't change the answer."""
    queue: deque[_Running] = deque()
    following, spent, leave = next(attempts, None), search.effort, threading.Event()
    with ThreadPoolExecutor(search.workers) as pool:
        try:
            while queue or following:
                busy = [running for running in queue if not running.outcome.done()]
                if queue and not any(running is queue[0] for running in busy):
                    attempt, own, outcome = queue.popleft()
                    search.effort = spent = spent + own.effort
                    yield attempt, outcome.result()
                elif following and _has_room(following, busy, search.workers):
                    own = Search(interrupt=leave)
                    queue.append(_Running(following, own, pool.submit(_run, following, own)))
                    following = next(attempts, None)
                else:
                    wait([running.outcome for running in busy], 0.05, FIRST_COMPLETED)
                    search.effort = spent + queue[0].search.effort
                    search.note = f"in a beam up to {queue[0].attempt.width:,} states wide"
                search.check()
        finally:
            leave.set()


def _has_room(attempt: Attempt, busy: list[_Running], workers: int) -> bool:
    states = attempt.width + sum(running.attempt.width for running in busy)
    return not busy or (len(busy) < workers and states <= STATES_AT_ONCE)


def _run(attempt: Attempt, search: Search) -> _Outcome:
    sweep = Sweep(attempt.plan, beam_score.fitted(), search)
    rng = np.random.default_rng(attempt.seed)
    while not sweep.finished and len(options := sweep.options()):
        sweep.advance(sweep.select(options, attempt.width, rng))
    return _Outcome(sweep.path() if sweep.finished else None, sweep.kept, sweep.kept_all)
