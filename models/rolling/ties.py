"""Counting and listing the best routes, for `--count` and `--all`."""

from collections.abc import Callable, Generator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.rolling.route import Rolled, Route
from cubeworks.models.search import Search

CHECKED = 1_000
"""A count of our own checks so many of the routes that it doesn't list."""
LISTED_ROLLS = 10_000_000
"""Without a `--limit`, routes are listed only if they have so many rolls between them."""


class Ties(NamedTuple):
    """What a method that counts hands over: a best route, and all that are as good."""

    best: Rolled
    routes: Generator[Route, None, None]
    """Each once, the best among them. They are looked for as they are read, which may stop."""
    number: int | None = None
    """How many, if that is known without reading them."""


class Uncounted(NamedTuple):
    """A best route from a method that set out to count, and why it couldn't."""

    best: Rolled
    reason: str


def counted(
    solved: Result,
    ties: Ties,
    options: Options,
    search: Search,
    check: Callable[[Route], object],
) -> Result:
    """The result with its count and its list. `check` raises if a route isn't as claimed."""
    best = ties.best.route
    most = options.limit or LISTED_ROLLS // max(best.rolls, 1)

    def bare(count: int) -> Result:
        why = "they are too many to list; --limit N gives the first N" if options.all else None
        return replace(solved, count=count, uncounted=why)

    if ties.number is not None and not (options.limit or (options.all and ties.number <= most)):
        return bare(ties.number)
    others = (route for route in ties.routes if (route, route.die) != (best, best.die))
    count, routes = 0, []
    try:
        for route in chain([best], others):
            if count == options.limit:
                raise Stopped(f"there are more best routes than the limit of {count:,}")
            listed = options.all and count < most
            if listed or count < CHECKED or solved.own_rules:
                check(route)
            count += 1
            routes += [route] if listed else []
            search.check()
    except Stopped as stop:
        stopped = replace(solved, status=Status.STOPPED, reason=str(stop), count_at_least=count)
        return replace(stopped, cost=None, best_cost=solved.cost, routes=tuple(routes) or None)
    finally:
        ties.routes.close()
    if len(routes) < count:
        return bare(count)
    return replace(solved, count=count, routes=tuple(routes))
