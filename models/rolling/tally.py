"""Checking a method's routes, and counting and listing those that tie for the best."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Any

from cubeworks.models.errors import Illegal, Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import CHECKED_IN_A_COUNT, Outcome
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.search import Search

LISTED_ROLLS = 10_000_000
"""Without a `--limit`, routes are listed only if they have so many rolls between them."""
TRUSTED = "The file's own search yields only best routes, and in a count all of them."


def answers(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    """The method of a file that defines `answers`."""

    def each_once() -> Generator[Route, None, None]:
        seen = set()
        for answer in file.each_answer(puzzle):
            if (key := (route := route_of(answer, file), route.die)) not in seen:
                seen.add(key)
                yield route

    if (best := next(ties := each_once(), None)) is None:
        return Outcome()
    outcome = Outcome(answers=(best,), cost=best.rolls, assumed=(TRUSTED,))
    return counted(puzzle, outcome, ties, search, file) if search.options.exhaustive else outcome


def route_of(answer: Any, file: ModelFile) -> Route:
    """From the rolls that a model file gives, as text or as a list."""
    if isinstance(answer, Route):
        return answer
    rolls = "".join(map(str, answer)) if isinstance(answer, list | tuple) else answer
    if not (isinstance(rolls, str) and re.fullmatch("[FBLR]*", rolls)):
        raise file.misbehaving(f"a route is a string of F, B, L and R, not {answer!r:.60}")
    return Route.of(rolls)


def checked(
    puzzle: RollingPuzzle, route: Route, claimed: Any, file: ModelFile | None = None
) -> Any:
    """The route's cost. Raises `Illegal` if it breaks a rule.

    A model's own costs steer its route, but what that costs is the puzzle's to say, unless the
    file states a puzzle of its own. Any other claim must be true.
    """
    if file and file.check_answer:
        if problem := file.check(puzzle, route.spelt_out()):
            raise Illegal(problem, route)
        return route.rolls if claimed is None else claimed
    replayed = replay(puzzle, route, every_step=False)
    if replayed.fault:
        raise Illegal(replayed.fault, route)
    if not file and claimed not in (None, replayed.cost):
        spelt = f" {route}" if len(route) < 100 else ""
        raise Illegal(
            f"the route{spelt} really costs {replayed.cost}, not the {claimed} that is claimed"
        )
    return replayed.cost


def counted(
    puzzle: RollingPuzzle,
    solved: Outcome[Route],
    ties: Generator[Route, None, None],
    search: Search,
    file: ModelFile | None = None,
    number: int | None = None,
) -> Outcome[Route]:
    """The outcome with its count and its list.

    `ties` gives each best route once, and may stop. `number` is how many, if that is known already.
    """
    options, best = search.options, solved.answers[0]
    most = options.limit or LISTED_ROLLS // max(best.rolls, 1)

    def unlisted(count: int) -> Outcome[Route]:
        why = "they are too many to list; --limit N gives the first N" if options.all else None
        return replace(solved, count=count, details=solved.details | {"uncounted": why})

    if number is not None and not (options.limit or (options.all and number <= most)):
        return unlisted(number)
    count, routes, stopped = 0, [], None
    try:
        with closing(ties):
            for route in chain([best], (r for r in ties if (r, r.die) != (best, best.die))):
                if count == options.limit:
                    raise Stopped(f"there are more best routes than the limit of {count:,}")
                listed = options.all and count < most
                if listed or count < CHECKED_IN_A_COUNT or file:
                    checked(puzzle, route, solved.cost, file)
                count += 1
                routes += [route] if listed else []
                search.check()
    except Stopped as stop:
        stopped = str(stop)
    if len(routes) < count and not stopped:
        return unlisted(count)
    details = solved.details | {"routes": tuple(routes) or None}
    return replace(solved, count=count, stopped=stopped, details=details)
