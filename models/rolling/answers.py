"""Runs a modeller's own search for routes, which is a model file with `answers`.

Beside `cost_of`, the search yields candidates in any order. Without it, it yields only best routes.
"""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple

from cubeworks.models.errors import ModelError, Stopped
from cubeworks.models.exact import costs_tie, plain_number
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling import baselines, capacity
from cubeworks.models.rolling.backtrack import search as tour_search
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import (
    RouteKey,
    add_count,
    check_route,
    key_of,
    name_route,
    route_of,
)
from cubeworks.models.search import Search

SECOND_OPINION = 8_000
"""The effort that one of our plain searches may spend on beating a file's first route."""
LOOK_AHEAD = 1_000
"""If it does, so many more of the file's routes are held against the first."""


class Candidate(NamedTuple):
    route: Route
    cost: Any


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    with closing(_checked_candidates(puzzle, search, file)) as candidates:
        if file.cost_of:
            return _keep_cheapest(puzzle, search, file, candidates)
        return _take_first(puzzle, search, file, candidates)


def _checked_candidates(
    puzzle: RollingPuzzle, search: Search, file: ModelFile
) -> Generator[Candidate, None, None]:
    with closing(file.each_answer(puzzle)) as answers:
        for answer in answers:
            route = route_of(answer, file)
            cost = check_route(puzzle, route, file=file, relaxed=search.options.relaxed).cost
            search.record_cost(cost)
            yield Candidate(route, cost)


def _keep_cheapest(
    puzzle: RollingPuzzle, search: Search, file: ModelFile, candidates: Iterator[Candidate]
) -> Outcome[Route]:
    """Only running out shows that none is cheaper, so a search that is stopped has no count."""
    best, stopped = None, None
    ties: dict[RouteKey, Route] = {}
    try:
        for candidate in candidates:
            if best is None or _is_cheaper(candidate, best):
                best, ties = candidate, {}
            elif _is_cheaper(best, candidate):
                continue
            elif candidate.route.rolls < best.route.rolls:
                best = candidate
            if search.options.exhaustive:
                ties[key_of(candidate.route)] = candidate.route
    except Stopped as stop:
        stopped = str(stop)
    if best is None:
        return Outcome(stopped=stopped)
    if stopped:
        return Outcome(answers=(best.route,), cost=best.cost, stopped=stopped)
    bound = plain_number(best.cost)
    solved = Outcome(answers=(best.route,), cost=best.cost, details={"bound": bound})
    if search.options.exhaustive:
        return add_count(puzzle, solved, (route for route in ties.values()), search, file)
    return solved


def _take_first(
    puzzle: RollingPuzzle, search: Search, file: ModelFile, candidates: Iterator[Candidate]
) -> Outcome[Route]:
    """The first route is the answer, unless the search goes on to refute it.

    Where ours finds a cheaper one, the file either has a rule of its own or is wrong. Its next
    routes tell which. Otherwise they are asked for only in a count, as they may take long to find.
    """
    if (first := next(candidates, None)) is None:
        return Outcome()
    looked_at = []
    if _we_find_cheaper(puzzle, search, file, first):
        try:
            for candidate in islice(candidates, LOOK_AHEAD):
                if _is_cheaper(candidate, first):
                    raise _unequal_costs(file, first, candidate)
                looked_at.append(candidate)
        except Stopped as stop:
            return Outcome(answers=(first.route,), cost=first.cost, stopped=str(stop))
    solved = Outcome(answers=(first.route,), cost=first.cost)
    if search.options.exhaustive:
        ties = _each_tie_once(file, first, chain(looked_at, candidates))
        return add_count(puzzle, solved, ties, search, file)
    return solved


def _we_find_cheaper(
    puzzle: RollingPuzzle, search: Search, file: ModelFile, first: Candidate
) -> bool:
    """Our searches know only our own rules. `compare` holds each answer against the best itself."""
    if file.check_answer or puzzle.missing or search.options.measured:
        return False
    too_big, solver = capacity.baseline, baselines.astar
    if puzzle.rules.tour:
        too_big, solver = capacity.tour_backtrack, tour_search.solve
    if too_big(puzzle):
        return False
    try:
        ours = solver(puzzle, search.side_search(SECOND_OPINION))
    except Stopped:
        return False
    return bool(ours.answers and ours.cost < first.cost)


def _each_tie_once(
    file: ModelFile, first: Candidate, others: Iterator[Candidate]
) -> Generator[Route, None, None]:
    seen = set()
    for candidate in others:
        if _is_cheaper(candidate, first) or _is_cheaper(first, candidate):
            raise _unequal_costs(file, first, candidate)
        if key_of(candidate.route) not in seen:
            seen.add(key_of(candidate.route))
            yield candidate.route


def _is_cheaper(one: Candidate, other: Candidate) -> bool:
    """Costs that differ only by the rounding of floats are equal."""
    rolls = max(one.route.rolls, other.route.rolls)
    return one.cost < other.cost and not costs_tie(one.cost, other.cost, terms=rolls)


def _unequal_costs(file: ModelFile, first: Candidate, later: Candidate) -> ModelError:
    return file.misbehaving(
        f"answers must yield only best routes, but {name_route(first.route)} costs {first.cost} "
        f"and {name_route(later.route)} costs {later.cost}; to have the cheapest kept, or to use "
        "costs of your own, define cost_of(puzzle, answer)"
    )
