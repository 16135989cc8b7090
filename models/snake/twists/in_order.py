"""Looks for an opening with no spare twist that keeps closer to chain order, by a narrow beam.

Opening in order takes the furthest bent hinge each time. So a twist costs the bent hinges beyond
it, and a half turn made in two parts costs a little more.
"""

from collections.abc import Iterator
from heapq import nsmallest

from cubeworks.models.search import Search
from cubeworks.models.snake.twists.linkage import Linkage, Pose, Swing

WIDTH, HINGES_TRIED, SPLIT = 6, 3, 2
STRAIGHTENING = ((), (-1,), (2, -2, 1, -1), (1,))


def orderly_opening(linkage: Linkage, folded: Pose, search: Search) -> list[Swing] | None:
    least = sum(min(angle, 4 - angle) for angle in folded)
    by_twists_left: list[dict[Pose, tuple[int, list[Swing]]]] = [{} for _ in range(least)]
    by_twists_left.append({folded: (0, [])})
    for left in range(least, 0, -1):
        ways = by_twists_left[left]
        for pose in nsmallest(WIDTH, ways, key=ways.__getitem__):
            cost, swings = ways[pose]
            search.check()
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
