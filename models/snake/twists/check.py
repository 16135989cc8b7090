"""Replays twists on the flat chain, ball by ball. It shares no logic with the planner."""

from collections.abc import Iterable, Sequence
from math import atan2, cos, hypot, pi, sin

from cubeworks.models.snake.check import congruent
from cubeworks.models.snake.shape import Cell, add, cross, dot, subtract


def twist_fault(
    flat: Sequence[Cell], twists: Iterable[tuple[int, int]], cells: Sequence[Cell]
) -> str | None:
    """The first thing wrong with a plan for the folding, in words, or `None` if it works."""
    if len(flat) != len(cells) or len(set(flat)) < len(flat):
        return f"the flat chain doesn't have {len(cells)} cubelets in cells of their own"
    if len({z for _, _, z in flat}) > 1:
        return "the flat chain isn't all at one z"
    if any(dot(move, move) != 1 for move in map(subtract, flat[1:], flat)):
        return "the flat chain is broken"
    chain = list(flat)
    for number, (cubelet, turn) in enumerate(twists, 1):
        if not 1 <= cubelet < len(chain) or turn not in (1, -1):
            return f"twist {number} isn't a quarter turn about a link of the chain"
        pivot = chain[cubelet - 1]
        axis = subtract(chain[cubelet], pivot) if turn == 1 else subtract(pivot, chain[cubelet])
        balls = [subtract(cell, pivot) for cell in chain]
        if clash := _clash(balls, cubelet, axis):
            return f"twist {number} swings cubelet {clash[0] + 1} into cubelet {clash[1] + 1}"
        chain[cubelet:] = [add(pivot, _quarter_turn(ball, axis)) for ball in balls[cubelet:]]
    return None if congruent(chain, cells) else "the twists end in another shape than the folding"


def _clash(balls: Sequence[Cell], held: int, axis: Cell) -> tuple[int, int] | None:
    """A moving ball and a still one that overlap. Balls a whole step apart along the axis can't."""
    across = (axis[1], axis[2], axis[0])
    onwards = cross(axis, across)
    still: dict[int, list[tuple[int, float, float]]] = {}
    for number, ball in enumerate(balls):
        x, y = dot(ball, across), dot(ball, onwards)
        layer = still.setdefault(dot(ball, axis), [])
        if number < held:
            layer.append((number, x, y))
            continue
        radius, start = hypot(x, y), atan2(y, x)
        for other, u, v in layer:
            towards = (atan2(v, u) - start + pi) % (2 * pi) - pi
            nearest = start + min(max(towards, 0), pi / 2)
            if hypot(radius * cos(nearest) - u, radius * sin(nearest) - v) < 1 - 1e-9:
                return number, other
    return None


def _quarter_turn(ball: Cell, axis: Cell) -> Cell:
    along = dot(ball, axis)
    return add((along * axis[0], along * axis[1], along * axis[2]), cross(axis, ball))
