"""Gives `any_start` to a method that knows only one start, by running it from each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cubeworks.models.errors import Stopped
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.plane.reach import obstacle
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.search import Search

Solve = Callable[[RollingPuzzle, Search], Outcome[Route]]


def each_start(solve: Solve) -> Solve:
    return partial(_from_each_start, solve)


def _from_each_start(solve: Solve, puzzle: RollingPuzzle, search: Search) -> Outcome[Route]:
    if not puzzle.rules.any_start:
        return solve(puzzle, search)
    found, stopped = [], None
    for die in (puzzle.dice[orientation] for orientation in puzzle.starts):
        # On the plane, a search for a goal that can't be reached wouldn't end.
        if not stopped and not obstacle(fixed := puzzle.starting(die)):
            try:
                outcome = solve(fixed, search)
            except Stopped as stop:
                outcome = Outcome(stopped=str(stop))
            found += [replace(outcome, answers=(r.starting(die),)) for r in outcome.answers]
            stopped = outcome.stopped
    none = Outcome[Route](proof="however the die starts, no route finishes the puzzle")
    best = min(found, key=lambda one: (one.cost, one.answers[0].rolls), default=none)
    return replace(best, stopped=stopped)
