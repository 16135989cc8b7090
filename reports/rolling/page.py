"""What the rolling cube's page is filled with. `data` goes to its script.

JavaScript's numbers are exact only up to 2**53, so coordinates, faces and costs go as strings.
"""

from collections.abc import Iterable, Sequence

from cubeworks.models.result import Result
from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.check import Step
from cubeworks.models.rolling.costs import UNKNOWN, UNREACHABLE
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.reports.rolling.frames import drawn_steps, stops, written
from cubeworks.reports.rolling.heat import COLOURS, heat_map
from cubeworks.reports.rolling.rules import rolling_rules

MOST_ROLLED_OUT = 1_000
"""In a route with more rolls, the die leaps over the middle of each repeated group."""
MOST_STEPS = 10_000
"""In a route with more steps, the die leaps from the first half of them to the last."""
MOST_LETTERS = 200


def context(puzzle: RollingPuzzle, result: Result) -> dict[str, object]:
    board, route = puzzle.board, result.route or Route(())
    steps = drawn_steps(puzzle, route, MOST_ROLLED_OUT)
    heat = heat_map(puzzle, [step.cell for step in steps])
    frame, span = heat.frame, heat.span
    played = _played(puzzle, steps)
    return {
        "answered": result.route is not None,
        "route": route if len(route) <= MOST_LETTERS else route[:MOST_LETTERS] + "… (abridged)",
        "repeated": next((group for group in route.groups if group[1] > 1), None),
        "abridged": len(steps) > MOST_STEPS or any(step.repeat > 1 for step in steps),
        "rules": rolling_rules(puzzle),
        "tour": puzzle.rules.tour,
        "span": span,
        "colours": COLOURS,
        "left_out": heat.note,
        "partial": (frame.width, frame.height) != (board.width, board.height)
        or UNKNOWN in heat.costs,
        "data": {
            "sides": [side and str(side) for side in (board.width, board.height)],
            "corner": _strings((frame.xs[0], frame.ys[0])),
            "size": (frame.width, frame.height),
            "numbers": _row(frame.numbers(board), {OPEN: "", WALL: "#"}),
            "costs": _row(heat.costs, {UNKNOWN: "", UNREACHABLE: "-"}),
            "span": _strings(span or (0, 0)),
            "colours": COLOURS,
            "fences": [[_strings(a), _strings(b)] for a, b in sorted(board.fences)],
            "stops": [[_strings(cell), mark] for cell, mark in stops(puzzle).items()],
            "dice": [_strings(die) for die in puzzle.dice],
            "charged": puzzle.rules.charge,
            "steps": played,
        },
    }


def _played(puzzle: RollingPuzzle, steps: Sequence[Step]) -> list[list[object]]:
    """For each step: its rolls, x, y, the die's index in `dice`, the cost so far, the weight."""
    if len(steps) > MOST_STEPS:
        half = MOST_STEPS // 2
        left_out = steps[half:-half]
        rolls = sum(len(step.roll) * step.repeat for step in left_out)
        leap = left_out[-1]._replace(roll=f"{rolls:,} more", repeat=1)
        steps = [*steps[:half], leap, *steps[-half:]]
    return [
        [
            written(step.roll, step.repeat),
            *_strings(step.cell),
            puzzle.dice.index(step.die),
            str(step.cost),
            _weight(puzzle, step),
        ]
        for step in steps
    ]


def _weight(puzzle: RollingPuzzle, step: Step) -> str:
    """What the charge of a single roll or of the start was multiplied by, if anything."""
    number = puzzle.board.number(step.cell)
    charged = len(step.roll) * step.repeat == 1 if step.roll else step.charged > 0
    return str(number) if charged and puzzle.rules.numbers == "weight" and number != OPEN else ""


def _strings(numbers: Iterable[int]) -> list[str]:
    return [str(number) for number in numbers]


def _row(numbers: Iterable[int], signs: dict[int, str]) -> str:
    """One string for all of a board's cells, which is half the size of a list of them."""
    return ",".join(signs[number] if number < 0 else str(number) for number in numbers)
