"""The steps without a plan, which set the hinges in chain order with the tail flat, and may jam."""

from collections.abc import Iterator

from cubeworks.models.snake.twists.linkage import Linkage, Pose, Swing

WAYS_ROUND = ((0,), (1, -3), (2, -2), (-1, 3))
"""For each angle, the quarter turns that make it from the staircase, the short way first."""


def swivels(linkage: Linkage, folded: Pose, tested: bool) -> Iterator[tuple[int, bool]]:
    """For each hinge, its way round, which is a free one if there is any, and whether it jams."""
    for hinge, angle in enumerate(folded):
        pose, ways = linkage.begun(folded, hinge), WAYS_ROUND[angle]
        free = [way for way in ways if not tested or _free(linkage, pose, hinge, way)]
        yield (free or ways)[0], not free


def _free(linkage: Linkage, pose: Pose, hinge: int, quarters: int) -> bool:
    turn = 1 if quarters > 0 else -1
    passed = (Swing(hinge, made).after(pose) for made in range(0, quarters, turn))
    return all(linkage.free(before, Swing(hinge, turn)) for before in passed)
