"""Checking a method's routes, and counting and listing those that tie for the best."""

import re
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from cubeworks.models.errors import Illegal, Stopped
from cubeworks.models.exact import costs_tie
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import CHECKED_IN_A_COUNT, Outcome
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.search import Search

LISTED_ROLLS = 10_000_000
"""Without a `--limit`, routes are listed only if they have at most so many rolls between them."""
TOO_MANY = "they are too many to list; --limit N gives the first N"

RouteKey = tuple[Route, Die | None]
"""A route with its die at the start. Routes alone are equal as text, however their dice start."""


class Checked(NamedTuple):
    cost: Any
    broken_rule: str | None


def key_of(route: Route) -> RouteKey:
    return (route, route.die)


def route_of(answer: Any, file: ModelFile) -> Route:
    """The route for the rolls that a model file gives, as text or as a list."""
    if isinstance(answer, Route):
        return answer
    rolls = "".join(map(str, answer)) if isinstance(answer, list | tuple) else answer
    if not (isinstance(rolls, str) and re.fullmatch("[FBLR]*", rolls)):
        raise file.misbehaving(f"a route is a string of F, B, L and R, not {answer!r:.60}")
    return Route.of(rolls)


def check_route(
    puzzle: RollingPuzzle,
    route: Route,
    claimed: Any = None,
    file: ModelFile | None = None,
    relaxed: bool = False,
) -> Checked:
    """Checks a route and finds its cost. Unless `relaxed`, a broken rule raises `Illegal`.

    `claimed` is what the method says that the route costs, and for one of our searches that must
    be true. A model may steer by costs of its own, so its route costs the first of these:

    - what the file's `cost_of` says, which the claim must match;
    - under the file's `check_answer`, the claim, or else the number of rolls;
    - the puzzle's own charges.
    """
    if file and file.check_answer:
        broken_rule = file.check(puzzle, route.expanded())
        cost = route.rolls if claimed is None else claimed
    else:
        replayed = replay(puzzle, route, every_step=False, relaxed=relaxed)
        broken_rule, cost = replayed.fault, replayed.cost
    if broken_rule and not relaxed:
        raise Illegal(broken_rule, route)
    if file is None:
        require_true_claim(route, claimed, cost)
    elif file.cost_of:
        cost = file.cost(puzzle, route.expanded())
        if claimed is not None and not costs_tie(claimed, cost, terms=route.rolls):
            raise file.misbehaving(
                f"{name_route(route)} costs {claimed} in the model, but its cost_of is {cost}"
            )
    return Checked(cost, broken_rule)


def require_true_claim(route: Route, claimed: Any, cost: Any) -> None:
    """Raises `Illegal` if the route is claimed to have another cost."""
    if claimed is not None and not costs_tie(claimed, cost, terms=route.rolls):
        raise Illegal(f"{name_route(route)} really costs {cost}, not the {claimed} that is claimed")


def name_route(route: Route) -> str:
    """The route in a message, where only a short one is written out."""
    return f"the route {route}" if 0 < len(route) < 100 else "the route"


def add_count(
    puzzle: RollingPuzzle,
    solved: Outcome[Route],
    ties: Generator[Route, None, None],
    search: Search,
    file: ModelFile | None = None,
    number: int | None = None,
) -> Outcome[Route]:
    """Adds the count of the best routes to an outcome and, for `--all`, their list.

    `ties` gives each best route once, and may raise `Stopped`. `number` is how many there are, if
    the method knows that without going through them.
    """
    options, best = search.options, solved.answers[0]
    most_listed = options.limit or LISTED_ROLLS // max(best.rolls, 1)
    if number is not None and not options.all:
        return replace(solved, count=number)
    if number is not None and number > most_listed and not options.limit:
        return replace(solved, count=number, details=solved.details | {"uncounted": TOO_MANY})

    count, listed, stopped = 0, [], None
    others = (route for route in ties if key_of(route) != key_of(best))
    try:
        with closing(ties):
            for route in chain([best], others):
                if count == options.limit:
                    raise Stopped(f"there are more best routes than the limit of {count:,}")
                is_listed = options.all and count < most_listed
                if is_listed or file or count < CHECKED_IN_A_COUNT:
                    check_route(puzzle, route, solved.cost, file, options.relaxed)
                if is_listed:
                    listed.append(route)
                count += 1
                search.check()
    except Stopped as stop:
        stopped = str(stop)
    if options.all and len(listed) < count and not stopped:
        return replace(solved, count=count, details=solved.details | {"uncounted": TOO_MANY})
    details = solved.details | {"routes": tuple(listed) or None}
    return replace(solved, count=count, stopped=stopped, details=details)
