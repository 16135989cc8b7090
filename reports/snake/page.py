"""What the snake's page is filled with. `data` goes to its script."""

from cubeworks.models.result import Result
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import subtract
from cubeworks.reports.snake.steps import flat_runs, holding, segments

MOST_FOLDINGS = 200
MOST_CUBELETS = 30_000
"""In all the chooser's foldings together, which keeps the page under 2 MB."""


def context(puzzle: SnakePuzzle, result: Result) -> dict[str, object]:
    shape = puzzle.shape
    foldings = result.foldings or ((result.cells,) if result.cells else ())
    shown = foldings[: max(1, min(MOST_FOLDINGS, MOST_CUBELETS // len(shape)))]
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
            "foldings": [_folding(puzzle, cells) for cells in shown],
        },
    }


def _folding(puzzle: SnakePuzzle, cells: Folding) -> dict[str, object]:
    steps = segments(puzzle, cells)
    return {
        "cells": [subtract(cell, puzzle.shape.corner) for cell in cells],
        "runs": [step.last - step.first for step in steps],
        "words": [step.words for step in steps],
        "holding": holding(puzzle, cells),
    }
