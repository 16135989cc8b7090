"""What the snake's page is filled with. `data` goes to its script."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from cubeworks.models.drawing import Drawing
from cubeworks.models.result import CHOICES
from cubeworks.models.snake.puzzle import Folding
from cubeworks.models.snake.shape import Shape, subtract
from cubeworks.models.snake.twists.linkage import plannable, segments_of
from cubeworks.reports.captions import printable
from cubeworks.reports.marks import for_a_script
from cubeworks.reports.snake.steps import keep_still
from cubeworks.reports.snake.view import SnakeView, Still

MOST_CUBELETS = 20_000
"""In all the chooser's foldings together, which keeps the page under 2 MB."""


def context(view: SnakeView) -> dict[str, object]:
    puzzle, foldings, flat = view.puzzle, view.foldings, view.flat(None)
    shape, shown = puzzle.shape, max(1, min(CHOICES, MOST_CUBELETS // len(puzzle.joints)))
    stills = [view.in_hand] if view.in_hand else []
    if flat.marked or not (stills or foldings):
        stills.append(flat)
    answers = [_folding(view, number, cells) for number, cells in enumerate(foldings[:shown], 1)]
    drawings = [still.drawing for still in stills]
    drawings += [_from_corner(view.drawing(cells), shape) for cells in foldings[:shown]]
    return {
        "capped": len(foldings) > shown and f"{shown} of the {len(foldings):,} foldings",
        "raw": list(islice(view.raw(), CHOICES + 1)),
        "signs": list(_signs(view)),
        "data": {
            "size": shape.size,
            "shape": [subtract(cell, shape.corner) for cell in shape.cells],
            "loop": puzzle.loop,
            "placed": puzzle.placed,
            "pins": list(dict(puzzle.pins)),
            "neutral": view.neutral,
            "drawings": for_a_script(tuple((drawing,) for drawing in drawings)),
            "answers": [*map(_still, stills), *answers],
        },
    }


def _signs(view: SnakeView) -> Iterator[str]:
    if not view.foldings:
        yield from view.describe_drawing(None)
        return
    yield from view.signs(view.foldings[0])
    if view.drawing(view.foldings[0]).pairs:
        yield "A dotted line joins each pair."
    if not view.puzzle.fills_shape:
        yield "A dot is an empty cell."


def _from_corner(drawing: Drawing, shape: Shape) -> Drawing:
    """The script counts cells from the shape's corner."""
    cells = {subtract(cell, shape.corner): mark for cell, mark in drawing.cells.items()}
    return replace(drawing, cells=cells, caption="")


def _still(still: Still) -> dict[str, object]:
    corner = Shape.of(still.cells).corner
    lying = [subtract(cell, corner) for cell in still.cells]
    name = still.title.split(":")[0].split(",")[0]
    start = f"{still.title}."
    return {"name": name, "start": start, "lying": lying, "marked": still.marked, "cut": still.cut}


def _folding(view: SnakeView, number: int, cells: Folding) -> dict[str, object]:
    guide, puzzle = view.guide(cells), view.puzzle
    lying = view.flat(cells) if guide.steps else view.folded(cells)
    start = guide.start or printable(view.drawing(cells).caption) or "The folded chain."
    if guide.caveat and not guide.steps:
        start += f" {guide.caveat}"
    if guide.steps and puzzle.placed < 2 and not plannable(puzzle):
        start = f"{lying.title}. {keep_still(puzzle, cells)}"
    return _still(lying) | {
        "name": f"Folding {number} of {len(view.foldings):,}",
        "caveat": guide.caveat,
        "description": printable(" ".join(view.describe_drawing(cells))),
        "laid": f"{lying.title}.",
        "start": start,
        "planned": guide.planned,
        "cells": [subtract(cell, puzzle.shape.corner) for cell in cells],
        "frame": segments_of(cells)[0][:2] if guide.steps else [],
        "steps": [step._replace(words=step.marked) for step in guide.steps],
    }
