"""What the snake's page is filled with. `data` goes to its script."""

from cubeworks.models.result import Result
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import subtract
from cubeworks.models.snake.twists.linkage import segments_of
from cubeworks.models.snake.twists.plan import Outcome, outcomes
from cubeworks.reports.snake.steps import flat_runs, holding, segments
from cubeworks.reports.snake.twists import BALLS, guide

MOST_FOLDINGS = 200
MOST_CUBELETS = 30_000
"""In all the chooser's foldings together, which keeps the page under 2 MB."""
IN_CHAIN_ORDER = (
    "So these steps follow the chain, and the faint tail may pass through the folded part, "
    "which a real one can't."
)


def context(puzzle: SnakePuzzle, result: Result) -> dict[str, object]:
    shape = puzzle.shape
    foldings = result.foldings or ((result.cells,) if result.cells else ())
    shown = foldings[: max(1, min(MOST_FOLDINGS, MOST_CUBELETS // len(shape)))]
    plans = outcomes(puzzle, result, shown)
    return {
        "shown": len(shown),
        "found": len(foldings),
        "loop": puzzle.loop,
        "pinned": sorted(cubelet + 1 for cubelet, _ in puzzle.pins),
        "suggestions": result.suggestions or (),
        "data": {
            "size": shape.size,
            "shape": [subtract(cell, shape.corner) for cell in shape.cells],
            "loop": puzzle.loop,
            "pins": [cubelet for cubelet, _ in puzzle.pins],
            "runs": flat_runs(puzzle, None),
            "foldings": [_folding(puzzle, *pair) for pair in zip(shown, plans, strict=True)],
        },
    }


def _folding(puzzle: SnakePuzzle, cells: Folding, plan: Outcome) -> dict[str, object]:
    if isinstance(plan, str):
        start = f"Lay the chain flat. {holding(puzzle, cells)}"
        caveat = f"No twists: {plan}. {IN_CHAIN_ORDER}"
        steps = [
            step._replace(words=f"cubelets {step.first + 1}-{step.last + 1}, {step.words}")
            for step in segments(puzzle, cells)
        ]
    else:
        start, steps = guide(puzzle, cells, plan)
        caveat = f"Nothing passes through anything. {BALLS}"
    ways, runs = segments_of(cells)
    return {
        "cells": [subtract(cell, puzzle.shape.corner) for cell in cells],
        "runs": runs,
        "frame": ways[:2],
        "planned": not isinstance(plan, str),
        "start": start,
        "caveat": caveat,
        "steps": steps,
    }
