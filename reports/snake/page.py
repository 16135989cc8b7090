"""What the snake's page is filled with. `data` goes to its script."""

from itertools import islice

from cubeworks.models.result import CHOICES
from cubeworks.models.snake.puzzle import SLOT, Folding
from cubeworks.models.snake.shape import Shape, subtract
from cubeworks.models.snake.twists.linkage import segments_of
from cubeworks.reports.snake.steps import keep_still
from cubeworks.reports.snake.view import SnakeView, Still

MOST_CUBELETS = 20_000
"""In all the chooser's foldings together, which keeps the page under 2 MB."""


def context(view: SnakeView) -> dict[str, object]:
    puzzle, foldings, flat = view.puzzle, view.foldings, view.flat(None)
    shape, shown = puzzle.shape, max(1, min(CHOICES, MOST_CUBELETS // len(puzzle.shape)))
    stills = [view.in_hand] if view.in_hand else []
    stills += [flat] * bool(flat.marked or not (stills or foldings))
    answers = [_folding(view, number, cells) for number, cells in enumerate(foldings[:shown], 1)]
    return {
        "capped": len(foldings) > shown and f"{shown} of the {len(foldings):,} foldings",
        "raw": list(islice(view.raw(), CHOICES + 1)),
        "data": {
            "size": shape.size,
            "shape": [subtract(cell, shape.corner) for cell in shape.cells],
            "loop": puzzle.loop,
            "placed": puzzle.placed,
            "pins": list(dict(puzzle.pins)),
            "answers": [*map(_still, stills), *answers],
        },
    }


def _still(still: Still) -> dict[str, object]:
    corner = Shape.of(still.cells).corner
    lying = [subtract(cell, corner) for cell in still.cells]
    name = still.title.split(":")[0].split(",")[0]
    start = f"{still.title}."
    return {"name": name, "start": start, "lying": lying, "marked": still.marked, "cut": still.cut}


def _folding(view: SnakeView, number: int, cells: Folding) -> dict[str, object]:
    guide = view.guide(cells)
    lying = view.flat(cells) if guide.steps else Still("The folding", cells)
    start = guide.start or guide.caveat
    if guide.steps and view.puzzle.placed < 2 and (view.puzzle.loop or SLOT in view.puzzle.chain):
        start = f"{lying.title}. {keep_still(view.puzzle, cells)}"
    return _still(lying) | {
        "name": f"Folding {number} of {len(view.foldings):,}",
        "caveat": guide.caveat,
        "laid": f"{lying.title}.",
        "start": start,
        "planned": guide.planned,
        "cells": [subtract(cell, view.puzzle.shape.corner) for cell in cells],
        "frame": segments_of(cells)[0][:2],
        "steps": [step._replace(words=step.marked) for step in guide.steps],
    }
