"""The usual steps, which set the hinges in chain order with the tail flat, and where they jam."""

from collections.abc import Iterator
from typing import NamedTuple

from cubeworks.models.snake.twists.linkage import Linkage, Pose, Swing

SWINGS: tuple[tuple[tuple[int, ...], ...], ...] = (
    ((),),
    ((1,), (-2, -1)),
    ((2,), (-2,)),
    ((-1,), (2, 1)),
)
"""For each angle, the swings that make it from the staircase: the short way and the other."""


class Swivel(NamedTuple):
    quarters: int
    """The way round that is free, if one is."""
    blocked: bool


def swivels(linkage: Linkage, folded: Pose, tested: bool) -> Iterator[Swivel]:
    """One for each hinge."""
    for hinge, angle in enumerate(folded):
        pose, ways = linkage.begun(folded, hinge), SWINGS[angle]
        free = next((way for way in ways if not tested or _free(linkage, pose, hinge, way)), None)
        yield Swivel(sum(free or ways[0]), free is None)


def _free(linkage: Linkage, pose: Pose, hinge: int, way: tuple[int, ...]) -> bool:
    for quarters in way:
        if not linkage.free(pose, swing := Swing(hinge, quarters)):
            return False
        pose = swing.after(pose)
    return True
