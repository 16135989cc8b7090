"""Finds one folding of a snake that is too big to exhaust, by beam search.

The beam lays the chain a segment at a time, and keeps only the partial foldings that score best.
When it dies out, it starts again wider or in another order. It never proves anything.

    order     the orders in which the segments can be laid
    schedule  which order comes next, and how wide
    recipe    a puzzle and an order as tables
    sweep     one pass along the chain
    kernel    moves and pruning
    features  the measures of a state
    score     the fitted models that rate states and orders
"""

import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import NamedTuple

import numpy as np

from cubeworks.models.errors import Stopped
from cubeworks.models.native.bits import words_for
from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake import layout
from cubeworks.models.snake.beam import order as beam_order
from cubeworks.models.snake.beam import score as beam_score
from cubeworks.models.snake.beam.recipe import recipe_for
from cubeworks.models.snake.beam.schedule import Schedule, Trial
from cubeworks.models.snake.beam.sweep import Sweep
from cubeworks.models.snake.puzzle import TURN, Path, SnakePuzzle
from cubeworks.models.snake.tally import tallied

STATES_AT_ONCE = 1_300_000
"""In the beams of all threads together. At under 1 kB each, that keeps the process within 2 GB."""


class _Swept(NamedTuple):
    path: Path | None
    kept: list[int]
    """The states at each step."""
    kept_all: bool


class _Running(NamedTuple):
    trial: Trial
    search: Search
    outcome: Future[_Swept]


def variant(puzzle: SnakePuzzle) -> int:
    """The kernels are compiled once for each width of set."""
    return words_for(layout.layout_of(puzzle.shape).bits)


def warm_up(puzzle: SnakePuzzle) -> None:
    """Compile or load the kernels for the puzzle's size of set, by taking one step."""
    turns = SnakePuzzle(TURN * (len(puzzle.shape) - 2), puzzle.shape)
    order = beam_order.draw(turns, np.random.default_rng(0))
    sweep = Sweep(recipe_for(turns, order, 0), beam_score.fitted(), Search())
    sweep.advance(sweep.options())


def solve(puzzle: SnakePuzzle, search: Search) -> Outcome[Path]:
    return tallied(foldings, puzzle, search)


def foldings(puzzle: SnakePuzzle, search: Search) -> Generator[Path, None, None]:
    """Yield one folding. Raises `Stopped` on giving up, and when asked for another."""
    yield _find(puzzle, search)
    raise Stopped("the beam finds one folding, and can't list or count them all")


def _find(puzzle: SnakePuzzle, search: Search) -> Path:
    schedule = Schedule(puzzle, np.random.default_rng(search.options.seed % 2**64), search)
    colours, by_depth = set(schedule.colours), np.zeros(len(puzzle.joints), np.int64)
    with closing(_in_order(iter(schedule), search)) as outcomes:
        for trial, (path, kept, kept_all) in outcomes:
            by_depth[-1 - trial.recipe.steps["free"][: len(kept)]] += np.array(kept, np.int64)
            search.nodes_by_depth = by_depth.tolist()
            if path:
                return path
            if kept_all:
                colours.discard(trial.colour)
            if not colours:
                break
    if colours:
        raise Stopped("the widest beams that memory allows found no folding")
    raise Stopped("the beam found no folding, and a wider one would do no better")


def _in_order(
    trials: Iterator[Trial], search: Search
) -> Generator[tuple[Trial, _Swept], None, None]:
    """Runs trials on threads. They are handed back in turn, so timing can't change the answer."""
    queue: deque[_Running] = deque()
    following, spent, leave = next(trials, None), search.effort, threading.Event()
    search.threads = search.options.threads
    with ThreadPoolExecutor(search.options.threads) as pool:
        try:
            while queue or following:
                busy = [running for running in queue if not running.outcome.done()]
                if queue and not any(running is queue[0] for running in busy):
                    trial, own, outcome = queue.popleft()
                    search.effort = spent = spent + own.effort
                    yield trial, outcome.result()
                elif following and _has_room(following, busy, search.options.threads):
                    own = Search(monitor=Monitor(leave))
                    queue.append(_Running(following, own, pool.submit(_run, following, own)))
                    following = next(trials, None)
                else:
                    wait([running.outcome for running in busy], 0.05, FIRST_COMPLETED)
                    search.effort = spent + queue[0].search.effort
                    search.note = f"in a beam up to {queue[0].trial.width:,} states wide"
                search.check()
        finally:
            leave.set()


def _has_room(trial: Trial, busy: list[_Running], workers: int) -> bool:
    states = trial.width + sum(running.trial.width for running in busy)
    return not busy or (len(busy) < workers and states <= STATES_AT_ONCE)


def _run(trial: Trial, search: Search) -> _Swept:
    sweep = Sweep(trial.recipe, beam_score.fitted(), search)
    rng = np.random.default_rng(trial.seed)
    while not sweep.finished and len(options := sweep.options()):
        sweep.advance(sweep.select(options, trial.width, rng))
    return _Swept(sweep.path() if sweep.finished else None, sweep.kept, sweep.kept_all)
