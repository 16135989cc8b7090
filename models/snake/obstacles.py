"""Cheap proofs that a snake can't be folded, tried before any search."""

import re
from functools import lru_cache
from itertools import combinations, pairwise

from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape, colour, subtract


def obstacle(puzzle: SnakePuzzle) -> str | None:
    """Why there is no folding, in words, or `None` if it takes a search to tell."""
    if puzzle.fills_shape:
        unfit_shape = _unfillable_shape(puzzle.shape, puzzle.loop)
    else:
        unfit_shape = _cramped_shape(puzzle.shape, len(puzzle.joints))
    return _unclosed_loop(puzzle) or unfit_shape or _long_segment(puzzle) or _pins(puzzle)


def longest_segment(chain: str, loop: bool) -> tuple[int, int]:
    """The length of the longest run that must be straight, and its first cubelet from 0."""
    runs = re.finditer("S+", chain + chain if loop else chain)
    run = max(runs, key=lambda run: len(run[0]), default=None)
    if run is None:
        return 2, 0
    return min(len(run[0]), len(chain)) + 2, (run.start() - 1) % len(chain) if loop else run.start()


def majority_colour(shape: Shape) -> int | None:
    """The colour with more cells, which both ends of a chain that fills it must have."""
    odd = sum(map(colour, shape.cells))
    return None if 2 * odd == len(shape) else int(2 * odd > len(shape))


def _unclosed_loop(puzzle: SnakePuzzle) -> str | None:
    if puzzle.loop and len(puzzle.joints) % 2:
        return (
            f"a loop of odd length ({len(puzzle.joints)} cubelets) can't close, "
            "because every step changes colour on a checkerboard"
        )
    return None


@lru_cache(maxsize=64)
def _unfillable_shape(shape: Shape, loop: bool) -> str | None:
    """Why no chain can visit every cell."""
    if (pieces := len(_pieces(shape))) > 1:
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


@lru_cache(maxsize=64)
def _cramped_shape(shape: Shape, cubelets: int) -> str | None:
    """Why there is no room for a chain of this length, though it may leave cells empty."""
    if (largest := max(_pieces(shape))) < cubelets:
        return (
            f"the shape is in separate pieces, and the largest has only {largest} cells "
            f"for the chain's {cubelets} cubelets"
        )
    odd = sum(map(colour, shape.cells))
    if (scarcer := min(odd, len(shape) - odd)) < cubelets // 2:
        return (
            f"coloured as a checkerboard the shape has only {scarcer} of one colour, "
            f"but the chain alternates between the colours and needs {cubelets // 2} of each"
        )
    return None


def _pieces(shape: Shape) -> list[int]:
    """The number of cells in each connected piece of the shape."""
    unseen, sizes = set(range(len(shape))), []
    while unseen:
        waiting, size = [unseen.pop()], 0
        while waiting:
            neighbours = unseen.intersection(shape.neighbours[waiting.pop()])
            unseen -= neighbours
            waiting += neighbours
            size += 1
        sizes.append(size)
    return sizes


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
        links = min(b - a, len(puzzle.joints) - (b - a)) if puzzle.loop else b - a
        if distance > links:
            return f"cubelets {a + 1} and {b + 1} are pinned further apart than the chain reaches"
        if (links - distance) % 2:
            return f"the pins of cubelets {a + 1} and {b + 1} break the checkerboard colouring"
    if pins and puzzle.fills_shape and (ends := majority_colour(puzzle.shape)) is not None:
        cubelet, cell = pins[0]
        if colour(cell) != (ends + cubelet) % 2:
            return f"cubelet {cubelet + 1} is pinned to the wrong colour of the checkerboard"
    return None
