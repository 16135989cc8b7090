"""Tidies a free sequence of swings: joins those at one hinge, and sorts them along the chain."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import nsmallest
from itertools import combinations

from cubeworks.models.errors import Stopped
from cubeworks.models.snake.twists.linkage import Linkage, Pose, Swing

WAYS_ROUND = ((0,), (1,), (2, -2), (-1,))
"""The shortest swings that change an angle by 0, 1, 2 and 3."""
WIDTH, HINGES_TRIED, SPLIT = 6, 3, 2
STRAIGHTENING = ((), (-1,), (2, -2, 1, -1), (1,))


def folding_order(
    linkage: Linkage, folded: Pose, opened: Pose, opening: Sequence[Swing]
) -> list[Swing]:
    """The swings of an opening, undone. A pass each way lets a pair meet at either one's place."""
    swings = _undone(opening)
    with suppress(Stopped):  # an untidy plan is still a plan
        swings = _undone(_sorted(linkage, folded, opening, from_far_end=True))
        while (tidier := _sorted(linkage, opened, swings)) != swings:
            swings = tidier
    return swings


def polished(linkage: Linkage, folded: Pose, swings: list[Swing]) -> list[Swing]:
    """The swings from flat, or others that are fewer or closer to chain order."""
    with suppress(Stopped):
        if swings != sorted(swings) and (opening := _orderly_opening(linkage, folded)):
            other = folding_order(linkage, folded, linkage.flat, opening)
            return min(swings, other, key=_untidiness)
    return swings


def _untidiness(swings: Sequence[Swing]) -> tuple[int, int]:
    twists = sum(abs(swing.quarters) for swing in swings)
    return twists, sum(a.hinge > b.hinge for a, b in combinations(swings, 2))


def _undone(swings: Sequence[Swing]) -> list[Swing]:
    return [swing.undone for swing in reversed(swings)]


def _sorted(
    linkage: Linkage, pose: Pose, swings: Sequence[Swing], from_far_end: bool = False
) -> list[Swing]:
    """Takes next the nearest hinge that can go next, which is at worst the one that was to."""
    made, rest = [], list(swings)
    while rest:
        hinges = sorted({swing.hinge for swing in rest}, reverse=from_far_end)
        first, *rest = next(
            way for hinge in hinges for way in _brought_forward(linkage, pose, rest, hinge)
        )
        if first.quarters:
            made.append(first)
            pose = first.after(pose)
    return made


def _brought_forward(
    linkage: Linkage, pose: Pose, swings: list[Swing], hinge: int
) -> Iterator[list[Swing]]:
    """Free sequences that begin with the hinge's swings joined into one: all, or the first few."""
    for place in reversed([place for place, swing in enumerate(swings) if swing.hinge == hinge]):
        passed = swings[: place + 1]
        joined = Swing(hinge, sum(swing.quarters for swing in passed if swing.hinge == hinge))
        others = [swing for swing in passed if swing.hinge != hinge]
        if head := _made_free(linkage, pose, [joined, *others]):
            yield head + swings[place + 1 :]


def _made_free(linkage: Linkage, pose: Pose, swings: list[Swing]) -> list[Swing] | None:
    """The swings with each half turn going whichever way is free, if all can be."""
    made = []
    for hinge, quarters in swings:
        ways = (Swing(hinge, way) for way in WAYS_ROUND[quarters % 4])
        swing = next((way for way in ways if not way.quarters or linkage.free(pose, way)), None)
        if swing is None:
            return None
        made.append(swing)
        pose = swing.after(pose)
    return made


def _orderly_opening(linkage: Linkage, folded: Pose) -> list[Swing] | None:
    """Looks for an opening with no spare twist that keeps closer to chain order, by a narrow beam.

    Opening in order takes the furthest bent hinge each time. So a twist costs the bent hinges
    beyond it, and a half turn made in two parts costs a little more.
    """
    least = sum(min(angle, 4 - angle) for angle in folded)
    by_twists_left: list[dict[Pose, tuple[int, list[Swing]]]] = [{} for _ in range(least)]
    by_twists_left.append({folded: (0, [])})
    for left in range(least, 0, -1):
        ways = by_twists_left[left]
        for pose in nsmallest(WIDTH, ways, key=ways.__getitem__):
            cost, swings = ways[pose]
            for price, swing in _furthest_free(linkage, pose):
                level = by_twists_left[left - abs(swing.quarters)]
                way = (cost + price, [*swings, swing])
                level[swing.after(pose)] = min(way, level.get(swing.after(pose), way))
    return by_twists_left[0].get(linkage.flat, (0, None))[1]


def _furthest_free(linkage: Linkage, pose: Pose) -> Iterator[tuple[int, Swing]]:
    bent = (hinge for hinge in reversed(range(len(pose))) if pose[hinge])
    tried = 0
    for beyond, hinge in enumerate(bent):
        swings = (Swing(hinge, quarters) for quarters in STRAIGHTENING[pose[hinge]])
        free = [swing for swing in swings if linkage.free(pose, swing)]
        for swing in free:
            yield beyond * abs(swing.quarters) + SPLIT * bool(swing.after(pose)[hinge]), swing
        if (tried := tried + bool(free)) == HINGES_TRIED:
            return
