"""Finds every walk that the rest of a leg could take, in one sweep out and one back.

A *position* counts links from the head. At any position all the walks are on one colour, so the
sweeps work on halves of sets. Which half that is may differ from lane to lane.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import Sets, halves, spread, stash, stashed, where, whole
from cubeworks.models.native.jit import inline
from cubeworks.models.snake.bitboard.axes import (
    Axes,
    Cells,
    each,
    join,
    less,
    lowered,
    meet,
    raised,
    union,
)

Half = Any
Course = tuple[NDArray[np.int64], Sets, tuple[int, int], int]
"""Each depth's joint and homes, a leg's first and last depth, and whether any is pinned."""

TURN, STRAIGHT, SLOT, END = range(4)

# The rows of `scratch`, three at a time, for the head's colour and then for the other: the shift of
# a step up; the cells whose edge above can be part of a turn, and whose edge below can; those that
# can turn in the plane across the axis; those that can be passed straight along it; and those whose
# edge above or below some walk uses. The trail of the sweep out follows.
SHIFTS, ABOVE, BELOW, PLANES, LINES, USED_ABOVE, USED_BELOW, COLOUR = range(0, 24, 3)
TRAIL = 2 * COLOUR


@inline
def sweep(
    course: Course,
    head: Cells,
    goal: Cells,
    free: Cells,
    possible: Axes,
    forced: Axes,
    strides: Axes,
    scratch: Sets,
) -> tuple[Axes, Cells, Cells]:
    """The edges that walks from `head` to a cell of `goal` use, and where they start and end."""
    joints, homes, (start, stop), pinned = course
    length, odd = stop - start + 1, where(halves(head)[1])
    possible_below, forced_below = raised(possible, strides), raised(forced, strides)
    x, y, z = held = join(forced, forced_below)
    loose = ~(free & union(held))
    above, below = meet(possible, each(free)), meet(possible_below, each(free))
    _put_whole(scratch, SHIFTS, strides, odd)
    _put_whole(scratch, ABOVE, less(above, forced_below), odd)
    _put_whole(scratch, BELOW, less(below, forced), odd)
    _put_whole(scratch, PLANES, (loose | y | z, loose | x | z, loose | x | y), odd)
    _put_whole(scratch, LINES, meet(meet(above, below), join(held, each(loose))), odd)
    _put_whole(scratch, USED_ABOVE, each(head ^ head), odd)
    _put_whole(scratch, USED_BELOW, each(head ^ head), odd)

    up, down = _within(possible, head, odd), _within(possible_below, head, odd)
    for position in range(length):
        _put(scratch, TRAIL + 6 * position, up)
        _put(scratch, TRAIL + 6 * position + 3, down)
        from_below, from_above = _move(scratch, position, up, down)
        up, down = _pass(scratch, position + 1, joints[start + position], from_below, from_above)
        if pinned:
            room = each(_swapped(spread(homes, start + position), odd)[(position + 1) & 1])
            up, down = meet(up, room), meet(down, room)

    # Turn round: what rose into the goal now falls from it.
    last = ~odd if length & 1 else odd
    up = meet(from_above, _within(join(forced, each(loose)), goal, last))
    down = meet(from_below, _within(join(forced_below, each(loose)), goal, last))
    ends = union(join(up, down))
    for position in range(length - 1, -1, -1):
        from_below, from_above = _move(scratch, position + 1, up, down)
        from_above = meet(from_above, _got(scratch, TRAIL + 6 * position, odd))
        from_below = meet(from_below, _got(scratch, TRAIL + 6 * position + 3, odd))
        here = (position & 1) * COLOUR
        _put(scratch, USED_ABOVE + here, join(from_above, _got(scratch, USED_ABOVE + here, odd)))
        _put(scratch, USED_BELOW + here, join(from_below, _got(scratch, USED_BELOW + here, odd)))
        up, down = _pass(scratch, position, joints[start + position - 1], from_below, from_above)
    starts = union(join(*_move(scratch, 0, from_above, from_below)))

    used = lowered(_got_whole(scratch, USED_BELOW, odd), strides)
    used = join(used, _got_whole(scratch, USED_ABOVE, odd))
    return used, whole(starts & odd, starts & ~odd), whole(ends & ~last, ends & last)


@inline
def _move(scratch: Sets, position: int, up: Axes, down: Axes) -> tuple[Axes, Axes]:
    """From the cells that walks leave up and down, those that they enter from below and above."""
    here = (position & 1) * COLOUR
    a, b = _got(scratch, SHIFTS + here, up[0]), _got(scratch, SHIFTS + COLOUR - here, up[0])
    from_below = up[0] << a[0], up[1] << a[1], up[2] << a[2]
    return from_below, (down[0] >> b[0], down[1] >> b[1], down[2] >> b[2])


@inline
def _pass(
    scratch: Sets, position: int, joint: int, from_below: Axes, from_above: Axes
) -> tuple[Axes, Axes]:
    """From the cells that walks have entered, those that they can leave up and down."""
    here, like = (position & 1) * COLOUR, from_below[0]
    lines = _got(scratch, LINES + here, like)
    if joint == STRAIGHT:
        return meet(from_below, lines), meet(from_above, lines)
    above, below = _got(scratch, ABOVE + here, like), _got(scratch, BELOW + here, like)
    yz, xz, xy = _got(scratch, PLANES + here, like)
    x, y, z = join(meet(from_below, below), meet(from_above, above))
    leaving = (y & xy | z & xz, x & xy | z & yz, x & xz | y & yz)
    up, down = meet(leaving, above), meet(leaving, below)
    if joint == TURN:
        return up, down
    return join(up, meet(from_below, lines)), join(down, meet(from_above, lines))


@inline
def _swapped(cells: Cells, lanes: Half) -> tuple[Half, Half]:
    """The even half and the odd half or, in these lanes, the odd and the even."""
    even, odd = halves(cells)
    change = (even ^ odd) & lanes
    return even ^ change, odd ^ change


@inline
def _within(sets: Axes, cells: Cells, odd: Half) -> Axes:
    """What the sets have of these cells: of the odd ones in some lanes, and else of the even."""
    x, y, z = meet(sets, each(cells))
    return _swapped(x, odd)[0], _swapped(y, odd)[0], _swapped(z, odd)[0]


@inline
def _put(scratch: Sets, row: int, sets: Axes) -> None:
    stash(scratch, row, sets[0])
    stash(scratch, row + 1, sets[1])
    stash(scratch, row + 2, sets[2])


@inline
def _got(scratch: Sets, row: int, like: Half) -> Axes:
    x, y = stashed(scratch, row, like), stashed(scratch, row + 1, like)
    return x, y, stashed(scratch, row + 2, like)


@inline
def _put_whole(scratch: Sets, row: int, sets: Axes, odd: Half) -> None:
    x, y, z = _swapped(sets[0], odd), _swapped(sets[1], odd), _swapped(sets[2], odd)
    _put(scratch, row, (x[0], y[0], z[0]))
    _put(scratch, row + COLOUR, (x[1], y[1], z[1]))


@inline
def _got_whole(scratch: Sets, row: int, odd: Half) -> Axes:
    a, b = _got(scratch, row, odd), _got(scratch, row + COLOUR, odd)
    x, y, z = whole(a[0], b[0]), whole(a[1], b[1]), whole(a[2], b[2])
    return whole(*_swapped(x, odd)), whole(*_swapped(y, odd)), whole(*_swapped(z, odd))
