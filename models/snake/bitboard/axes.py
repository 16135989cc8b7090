"""The sets that `bitboard` works on, mostly three at a time: one for each axis.

An edge has the bit of its lower cell. The even bits of the layout lie in the lower half of a set
and the odd ones in the upper, so each half is one colour of the checkerboard. A step swaps the
halves and shifts each, and a *stride* holds the two shifts of a step up.
"""

from typing import Any

from cubeworks.models.native.bits import halves, lowest, whole
from cubeworks.models.native.jit import inline

Cells = Any
Axes = tuple[Cells, Cells, Cells]


@inline
def touching(cells: Cells, strides: Axes) -> Axes:
    """The edges along each axis that would touch these cells."""
    return join(each(cells), lowered(each(cells), strides))


@inline
def meet(a: Axes, b: Axes) -> Axes:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2]


@inline
def join(a: Axes, b: Axes) -> Axes:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2]


@inline
def less(a: Axes, b: Axes) -> Axes:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2]


@inline
def union(a: Axes) -> Cells:
    return a[0] | a[1] | a[2]


@inline
def each(cells: Cells) -> Axes:
    return cells, cells, cells


@inline
def _raise(cells: Cells, stride: Cells) -> Cells:
    (even, odd), (short, long) = halves(cells), halves(stride)
    return whole(odd << long, even << short)


@inline
def _lower(cells: Cells, stride: Cells) -> Cells:
    (even, odd), (short, long) = halves(cells), halves(stride)
    return whole(odd >> short, even >> long)


@inline
def raised(a: Axes, strides: Axes) -> Axes:
    """From edges to their upper cells."""
    return _raise(a[0], strides[0]), _raise(a[1], strides[1]), _raise(a[2], strides[2])


@inline
def lowered(a: Axes, strides: Axes) -> Axes:
    """From cells to the edges below them."""
    return _lower(a[0], strides[0]), _lower(a[1], strides[1]), _lower(a[2], strides[2])


@inline
def across(a: Axes) -> Axes:
    """For each axis, the sets of the other two together."""
    return a[1] | a[2], a[0] | a[2], a[0] | a[1]


@inline
def first(cells: Cells) -> int:
    """The lowest bit of the layout in a single set."""
    even, odd = halves(cells)
    return int(min(2 * lowest(even), 2 * lowest(odd) + 1))
