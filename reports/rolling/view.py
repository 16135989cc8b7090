"""A rolling cube's result in words and in rows."""

from collections.abc import Iterator
from typing import Any

from cubeworks.models.result import Result
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.reports.captions import counted, outcome_lines, wrapped
from cubeworks.reports.rolling.frames import letters, path_of
from cubeworks.reports.rolling.rules import rolling_rules
from cubeworks.reports.rolling.text import route_lines

COLUMNS = ("name", "step", "roll", "repeat", "x", "y", "charged", "cost")
ROUTE_SHOWN = 240


def place(puzzle: RollingPuzzle) -> str:
    return str(puzzle.board)


def summary(puzzle: RollingPuzzle, result: Result) -> str:
    words = f"From {puzzle.start} to {puzzle.goal} on the {puzzle.board}."
    rolls = "" if result.rolls is None else f", in {counted(result.rolls, 'roll')}"
    if result.cost is not None:
        words += f" The cheapest route costs {result.cost:,}{rolls}."
    elif result.best_cost is not None:
        words += f" The best route found costs {result.best_cost:,}{rolls}; it isn't proved."
    return words


def rows(result: Result) -> Iterator[tuple[Any, ...]]:
    """Of a route that is proved best. Step 0 is the start, with no roll."""
    if (
        isinstance(result.puzzle, RollingPuzzle)
        and result.route is not None
        and result.cost is not None
    ):
        for number, step in enumerate(replay(result.puzzle, result.route).steps):
            yield (result.name, number, step.roll, step.repeat, *step.cell, step.charged, step.cost)


def text_lines(puzzle: RollingPuzzle, result: Result) -> list[str]:
    lines = wrapped(f"{result.name}: from {puzzle.start} to {puzzle.goal} on the {puzzle.board}")
    lines += wrapped(" ".join(rolling_rules(puzzle))) + outcome_lines(result)
    if result.route is None:
        return lines
    cost = (
        f"Cost {result.cost}"
        if result.best_cost is None
        else f"Not proved best: cost {result.best_cost}"
    )
    route = result.route or "the start already finishes the puzzle"
    if len(route) > ROUTE_SHOWN:
        route = f"{route[:ROUTE_SHOWN]}... (abridged; --json has it all)"
    lines += wrapped(f"{cost} in {counted(result.rolls or 0, 'roll')}: {route}")
    return [*lines, "", *route_lines(puzzle, result.route)]


def timus_text(result: Result) -> str:
    """The cost and then the squares, as the judge wants them."""
    assert isinstance(result.puzzle, RollingPuzzle) and result.route is not None
    cells = path_of(result.puzzle.start, letters(result.route))
    return " ".join([str(result.cost), *(f"{chr(ord('a') + x)}{y + 1}" for x, y in cells)])


def rejected_lines(_puzzle: RollingPuzzle, result: Result) -> list[str]:
    return [] if result.route is None else wrapped(f"Its route is {result.route or 'empty'}")
