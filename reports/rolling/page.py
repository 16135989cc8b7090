"""What the rolling cube's page is filled with. `data` goes to its script.

JavaScript's numbers are exact only up to 2**53, so coordinates, faces and costs go as strings.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from cubeworks.models.drawing import Drawings
from cubeworks.models.result import CHOICES
from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.frame import UNKNOWN, UNREACHABLE, Frame
from cubeworks.reports.marks import for_a_script
from cubeworks.reports.rolling.steps import Step
from cubeworks.reports.rolling.view import COLOURS, RollingView

MOST_STEPS = 10_000
"""For all the routes in the chooser. A longer route leaps from its first half to its last."""


def context(view: RollingView) -> dict[str, object]:
    puzzle, board, routes, heat = view.puzzle, view.puzzle.board, view.routes, view.result.heat
    first = view.drawn(routes[0] if routes else None)
    shown = routes[: max(1, min(CHOICES, MOST_STEPS // len(first)))]
    if drawings := view.result.drawings:
        shown = shown[: len(drawings)]
    walks = [first, *map(view.drawn, shown[1:])]
    frame = view.frame(walks)
    numbers = (n for y in frame.ys for n in board.rows[y][frame.xs.start : frame.xs.stop])
    answers = [
        {"name": f"Route {k + 1} of {len(routes):,}", "steps": _played(view, walk)}
        | {"route": view.format_route(shown[k]) if shown else ""}
        for k, walk in enumerate(walks)
    ]
    return {
        "capped": len(routes) > len(shown) and f"{len(shown)} of the {len(routes):,} routes",
        "key": view.key(frame),
        "data": {
            "sides": [side and str(side) for side in (board.width, board.height)],
            "numbers": _grid(frame, numbers if board.rows else (), {OPEN: "", WALL: "#"}),
            "costs": heat and view.span and _grid(*heat, {UNKNOWN: "", UNREACHABLE: "-"}),
            "span": _strings(view.span or (0, 0)),
            "colours": COLOURS,
            "fences": [[_strings(a), _strings(b)] for a, b in sorted(board.fences)],
            "stops": [[_strings(cell), mark] for cell, mark in view.stops.items()],
            "dice": [_strings(die) for die in puzzle.dice if view.has_die],
            "start": _strings(puzzle.start),
            "pieces": view.pieces,
            "drawings": _drawings((drawings or ())[: len(walks)]),
            "charged": puzzle.rules.charge,
            "tour": view.tour,
            "answers": answers,
        },
    }


def _drawings(drawings: Drawings) -> dict[str, Any]:
    record = for_a_script(drawings)
    for drawing in (drawing for series in record["answers"] for drawing in series):
        drawing.pop("caption", None)  # it is among the step's words
        for change in drawing.get("cells", ()):
            change[0] = _strings(change[0])
        for piece in drawing.get("pieces", ()):
            piece["cell"] = _strings(piece["cell"])
    return record


def _played(view: RollingView, steps: Sequence[Step]) -> list[list[object]]:
    """For each step: its words, its cells, the die's index, the cost, and whether it leaps."""
    if len(steps) > MOST_STEPS:
        head, tail = steps[: MOST_STEPS // 2], steps[-MOST_STEPS // 2 :]
        rolls = sum(len(step.roll) * step.repeat for step in steps[len(head) : 1 - len(tail)])
        steps = [*head, tail[0]._replace(roll="*", repeat=rolls), *tail[1:]]
    return [
        [
            words,
            list(map(_strings, step.cells)),
            step.die and view.puzzle.dice.index(step.die),
            "" if step.cost is None else f"{step.cost:,}",
            int(step.repeat > 1),
        ]
        for step, words in zip(steps, view.describe_steps(steps), strict=True)
    ]


def _strings(numbers: Iterable[int]) -> list[str]:
    return [str(number) for number in numbers]


def _grid(frame: Frame, numbers: Iterable[int], signs: dict[int, str]) -> dict[str, object]:
    """One string holds all of the cells, which is half the size of a list of them."""
    cells = ",".join(signs[number] if number < 0 else str(number) for number in numbers)
    return {"corner": _strings((frame.xs[0], frame.ys[0])), "size": frame.size, "cells": cells}
