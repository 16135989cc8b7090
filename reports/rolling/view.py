"""A rolling cube's result in words and in rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from cubeworks.models.result import Result
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.reports.captions import counted, outcome_lines, wrapped
from cubeworks.reports.rolling.rules import rolling_rules
from cubeworks.reports.rolling.text import route_lines

COLUMNS = ("name", "step", "roll", "repeat", "x", "y", "charged", "cost")
ROUTE_SHOWN = 240
ROUTES_SHOWN = 20


def place(puzzle: RollingPuzzle) -> str:
    return str(puzzle.board)


def summary(puzzle: RollingPuzzle, result: Result) -> str:
    words = f"From {puzzle.start} to {puzzle.goal} on the {puzzle.board}."
    rolls = "" if result.rolls is None else f", in {counted(result.rolls, 'roll')}"
    route = "tour" if puzzle.rules.tour else "route"
    if (cost := _proved_cost(result)) is not None:
        words += f" The cheapest {route} costs {cost:,}{rolls}."
    elif result.best_cost is not None:
        words += f" The best {route} found costs {result.best_cost:,}{rolls}; it isn't proved."
    return f"{words} {_standing(result)}".strip()


def _proved_cost(result: Result) -> int | None:
    """A count begins only once the cost is proved, so that holds though the count was stopped."""
    return result.best_cost if result.count_at_least else result.cost


def rows(result: Result) -> Iterator[tuple[Any, ...]]:
    """Of a route that is proved best. Step 0 is the start, with no roll."""
    if (
        isinstance(result.puzzle, RollingPuzzle)
        and result.route is not None
        and _proved_cost(result) is not None
    ):
        for number, step in enumerate(replay(result.puzzle, result.route).steps):
            yield (result.name, number, step.roll, step.repeat, *step.cell, step.charged, step.cost)


def text_lines(puzzle: RollingPuzzle, result: Result) -> list[str]:
    lines = wrapped(f"{result.name}: from {puzzle.start} to {puzzle.goal} on the {puzzle.board}")
    lines += wrapped(" ".join(rolling_rules(puzzle))) + outcome_lines(result)
    if result.route is None:
        return lines
    proved = _proved_cost(result)
    cost = f"Not proved best: cost {result.best_cost}" if proved is None else f"Cost {proved}"
    route = _abridged(result.route) or "the start already finishes the puzzle"
    lines += wrapped(f"{cost} in {counted(result.rolls or 0, 'roll')}: {route}")
    lines += wrapped(_standing(result)) + _listed(result.routes or ())
    return [*lines, "", *route_lines(puzzle, result.route)]


def _standing(result: Result) -> str:
    """How many routes are as good, or how much better one might be."""
    if result.count:
        whose = "This model" if result.own_rules else "The puzzle"
        count = f"{whose} has {counted(result.count, 'best route')}"
        return f"{count}, but {result.uncounted}." if result.uncounted else f"{count}."
    if result.count_at_least:
        return f"The count of best routes had reached {result.count_at_least:,}."
    if result.uncounted:
        return f"There is no count: {result.uncounted}."
    if result.bound is not None and result.objective is None:
        return f"No route costs less than {result.bound:,}."
    return ""


def _listed(routes: Sequence[Route]) -> list[str]:
    lines = []
    for number, route in enumerate(routes[:ROUTES_SHOWN], 1):
        die = f"die {','.join(map(str, route.die))}: " if route.die else ""
        lines += wrapped(f"{number}. {die}{_abridged(route) or 'no rolls'}", "  ")
    if len(routes) > ROUTES_SHOWN:
        lines.append(f"  ... and {len(routes) - ROUTES_SHOWN:,} more; --json has them all")
    return lines


def _abridged(route: str) -> str:
    if len(route) <= ROUTE_SHOWN:
        return route
    return f"{route[:ROUTE_SHOWN]}... (abridged; --json has it all)"


def timus_text(result: Result) -> str:
    """The cost and then the squares, as the judge wants them."""
    assert isinstance(result.puzzle, RollingPuzzle) and result.route is not None
    cells = result.route.cells(result.puzzle.start)
    return " ".join([str(result.cost), *(f"{chr(ord('a') + x)}{y + 1}" for x, y in cells)])


def rejected_lines(_puzzle: RollingPuzzle, result: Result) -> list[str]:
    return [] if result.route is None else wrapped(f"Its route is {result.route or 'empty'}")
