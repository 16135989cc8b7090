"""Cheap proofs that a snake can't be folded, tried before any search."""

import re
from functools import lru_cache
from itertools import combinations, pairwise

from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape, colour, subtract


def obstacle(puzzle: SnakePuzzle) -> str | None:
    """Why there is no folding, in words, or `None` if it takes a search to tell."""
    return _shape_obstacle(puzzle.shape, puzzle.loop) or _long_segment(puzzle) or _pins(puzzle)


def longest_segment(chain: str, loop: bool) -> tuple[int, int]:
    """The length of the longest run that must be straight, and its first cubelet from 0."""
    runs = re.finditer("S+", chain + chain if loop else chain)
    run = max(runs, key=lambda run: len(run[0]), default=None)
    if run is None:
        return 2, 0
    return min(len(run[0]), len(chain)) + 2, (run.start() - 1) % len(chain) if loop else run.start()


def majority_colour(shape: Shape) -> int | None:
    """The colour with more cells, which both ends of an open chain must then have."""
    odd = sum(map(colour, shape.cells))
    return None if 2 * odd == len(shape) else int(2 * odd > len(shape))


@lru_cache(maxsize=64)
def _shape_obstacle(shape: Shape, loop: bool) -> str | None:
    if loop and len(shape) % 2:
        return (
            f"a loop of odd length ({len(shape)} cubelets) can't close, "
            "because every step changes colour on a checkerboard"
        )
    if (pieces := _pieces(shape)) > 1:
        return f"the shape is in {pieces} separate pieces, and a chain can fill only one"
    odd = sum(map(colour, shape.cells))
    if abs(len(shape) - 2 * odd) > 1:
        return (
            f"coloured as a checkerboard the shape has {len(shape) - odd} cells of one colour "
            f"and {odd} of the other, but a chain alternates between them"
        )
    dead_ends = sum(len(beside) == 1 for beside in shape.neighbours)
    if dead_ends > (0 if loop else 2):
        ends = "a loop has no end" if loop else "a chain has only two ends"
        return f"{dead_ends} of the shape's cells have a single neighbour, but {ends} to put there"
    return None


def _pieces(shape: Shape) -> int:
    unseen, pieces = set(range(len(shape))), 0
    while unseen:
        pieces += 1
        piece = [unseen.pop()]
        for cell in piece:
            piece += unseen.intersection(shape.neighbours[cell])
            unseen.difference_update(shape.neighbours[cell])
    return pieces


def _long_segment(puzzle: SnakePuzzle) -> str | None:
    length, first = longest_segment(puzzle.chain, puzzle.loop)
    if length <= puzzle.shape.longest_line:
        return None
    return (
        f"the segment that starts at cubelet {first + 1} is {length} cubelets long, "
        f"but the longest line in the {puzzle.shape} has {puzzle.shape.longest_line} cells"
    )


def _pins(puzzle: SnakePuzzle) -> str | None:
    pins = sorted(puzzle.pins)
    if len({cell for _, cell in pins}) < len(pins):
        a, b = next((a, b) for (a, p), (b, q) in combinations(pins, 2) if p == q)
        return f"cubelets {a + 1} and {b + 1} are pinned to the same cell"
    for (a, p), (b, q) in pairwise(pins):
        distance = sum(map(abs, subtract(p, q)))
        links = min(b - a, len(puzzle.shape) - (b - a)) if puzzle.loop else b - a
        if distance > links:
            return f"cubelets {a + 1} and {b + 1} are pinned further apart than the chain reaches"
        if (links - distance) % 2:
            return f"the pins of cubelets {a + 1} and {b + 1} break the checkerboard colouring"
    if pins and (ends := majority_colour(puzzle.shape)) is not None:
        cubelet, cell = pins[0]
        if colour(cell) != (ends + cubelet) % 2:
            return f"cubelet {cubelet + 1} is pinned to the wrong colour of the checkerboard"
    return None
