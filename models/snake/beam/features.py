"""What the beam measures in a state, as the inputs of its score. After a change, run `fit`.

narrow, poor, hemmed  a free cell with two edges, at most three, and at most four
held                  a cell with a forced edge
own, other            the step's colour, and the other one
mover, waiter         the head that moves next, and the other one
"""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import Sets, load, store
from cubeworks.models.native.jit import inline

Tallies = NDArray[np.int32]
Floats = NDArray[np.float32]

Feature = IntEnum(
    "Feature",
    """
    OWN_FORCED_STRAIGHT OTHER_FORCED_STRAIGHT LONE OWN_NARROW OTHER_NARROW NARROW_IN_LINE
    OWN_POOR OTHER_POOR POOR_IN_LINE HEMMED HEMMED_IN_LINES OWN_IN_LINE OTHER_IN_LINE
    OWN_HELD OTHER_HELD HELD_POOR HELD_IN_LINE
    ODD_SQUARES CROSSING_SQUARES BLOCKS OUTSIDE_BLOCKS
    THREES_EVERY_WAY ODD_FOURS CROSSING_FOURS OWN_FIVES OTHER_FIVES
    ARMLESS TWO_ARMS TWO_ARMS_ONE_LONG
    WANTED WANTED_POOR WANTED_TWICE WANTED_TWICE_POOR WANTED_TWICE_HELD WANTED_THRICE
    WANTED_THRICE_POOR
    MOVER_EXITS MOVER_POOR_EXITS MOVER_NEAR MOVER_NEAR_POOR MOVER_NEAR_HELD MOVER_NEARISH
    WAITER_EXITS WAITER_POOR_EXITS WAITER_NEAR WAITER_NEAR_POOR WAITER_NEAR_HELD WAITER_NEARISH
    SPREAD STRIPES_SQUARED STRIPES DIPOLE_SQUARED DIPOLE MOVER_OFF_CENTRE WAITER_OFF_CENTRE
    HEADS_APART
    OWN_UNEVENNESS OWN_FULLEST OWN_EMPTIEST OTHER_UNEVENNESS OTHER_FULLEST OTHER_EMPTIEST
    MOVER_CLASS
    """,
    start=0,
)
COUNTED, FEATURES = Feature.SPREAD.value, len(Feature)
"""The first features are the sizes of sets, and the others come from the tallies."""

# Tallies: the cells of the two heads, then sums over the free cells.
POSITION, SQUARE, STRIPES, CHECKS, CHARGE, DIPOLE, TALLIES = 2, 5, 6, 9, 12, 13, 16
NO_HEAD = -1

# The sets that the table `around` has for each cell. Those of NO_HEAD come first, and are empty.
ITSELF, BESIDE, NEAR, NEARISH, AROUND = range(5)


@inline
def ring(around: Sets, cell: int, which: int) -> Any:
    return load(around, (cell + 1) * AROUND + which)


@inline
def _at_least(a: Any, b: Any, c: Any) -> Any:
    """The cells in at least one, two and three of the sets."""
    return a | b | c, (a & b) | (c & (a | b)), a & b & c


@inline
def degrees(x: Any, y: Any, z: Any, strides: Any) -> Any:
    """The cells with at least 1, 2, 3, 4 and 5 of the edges; with 2 in line; with 2 such lines."""
    below_x, below_y, below_z = x << strides[0], y << strides[1], z << strides[2]
    axes1, axes2, axes3 = _at_least(x | below_x, y | below_y, z | below_z)
    lines1, lines2, _ = _at_least(x & below_x, y & below_y, z & below_z)
    three, four = axes3 | (axes2 & lines1), lines2 | (axes3 & lines1)
    return axes1, axes2 | lines1, three, four, axes3 & lines2, lines1, lines2


@inline
def describe_cells(
    free: Any, edges: Any, forced: Any, own: Any, strides: Any, counted: Sets
) -> Any:
    """Sets whose sizes tell how easy the free cells are to fill. Returns two for the heads' use."""
    (x, y, z), (sx, sy, sz) = edges, strides
    _, two, three, four, five, line, lines = degrees(x, y, z, strides)
    held, held_twice, _, _, _, held_straight, _ = degrees(forced[0], forced[1], forced[2], strides)
    held &= free & ~held_twice
    narrow, poor = free & two & ~three, free & ~four
    # By the number and the arrangement of their edges, and by colour where that matters most.
    store(counted, Feature.OWN_FORCED_STRAIGHT, free & held_straight & own)
    store(counted, Feature.OTHER_FORCED_STRAIGHT, free & held_straight & ~own)
    store(counted, Feature.LONE, free & ~two)
    store(counted, Feature.OWN_NARROW, narrow & own)
    store(counted, Feature.OTHER_NARROW, narrow & ~own)
    store(counted, Feature.NARROW_IN_LINE, narrow & line)
    store(counted, Feature.OWN_POOR, poor & own)
    store(counted, Feature.OTHER_POOR, poor & ~own)
    store(counted, Feature.POOR_IN_LINE, poor & line)
    store(counted, Feature.HEMMED, free & ~five)
    store(counted, Feature.HEMMED_IN_LINES, free & ~five & lines)
    store(counted, Feature.OWN_IN_LINE, free & line & own)
    store(counted, Feature.OTHER_IN_LINE, free & line & ~own)
    # With one forced edge.
    store(counted, Feature.OWN_HELD, held & own)
    store(counted, Feature.OTHER_HELD, held & ~own)
    store(counted, Feature.HELD_POOR, held & poor)
    store(counted, Feature.HELD_IN_LINE, held & line)
    # Squares and 2x2x2 blocks, which is where turns fit.
    xy = x & (x >> sy) & y & (y >> sx)
    xz = x & (x >> sz) & z & (z >> sx)
    yz = y & (y >> sz) & z & (z >> sy)
    blocks = xy & (xy >> sz) & xz & (xz >> sy)
    store(counted, Feature.ODD_SQUARES, xy ^ xz ^ yz)
    store(counted, Feature.CROSSING_SQUARES, _at_least(xy, xz, yz)[1])
    store(counted, Feature.BLOCKS, blocks)
    blocks |= blocks << sx
    blocks |= blocks << sy
    store(counted, Feature.OUTSIDE_BLOCKS, free & ~(blocks | (blocks << sz)))
    # Lines of three, four and five cells, which is where straight joints fit.
    x3, y3, z3 = x & (x >> sx), y & (y >> sy), z & (z >> sz)
    x4, y4, z4 = x & (x3 >> sx), y & (y3 >> sy), z & (z3 >> sz)
    store(counted, Feature.THREES_EVERY_WAY, x3 & y3 & z3)
    store(counted, Feature.ODD_FOURS, x4 ^ y4 ^ z4)
    store(counted, Feature.CROSSING_FOURS, _at_least(x4, y4, z4)[1])
    longest = (x & (x4 >> sx)) | (y & (y4 >> sy)) | (z & (z4 >> sz))
    store(counted, Feature.OWN_FIVES, longest & own)
    store(counted, Feature.OTHER_FIVES, longest & ~own)
    # Cells where such lines end, and so where one long segment can turn into another.
    arms1, arms2, _ = _at_least(x3 | x3 << sx << sx, y3 | y3 << sy << sy, z3 | z3 << sz << sz)
    long_arms = x4 | y4 | z4 | x4 << sx << sx << sx | y4 << sy << sy << sy | z4 << sz << sz << sz
    store(counted, Feature.ARMLESS, free & ~arms1)
    store(counted, Feature.TWO_ARMS, arms2)
    store(counted, Feature.TWO_ARMS_ONE_LONG, arms2 & long_arms)
    # By the number of neighbours that have few edges, and so compete for the cell.
    up1, up2, up3 = _at_least((poor >> sx) & x, (poor >> sy) & y, (poor >> sz) & z)
    down1, down2, down3 = _at_least((poor & x) << sx, (poor & y) << sy, (poor & z) << sz)
    wanted1, wanted2 = up1 | down1, up2 | down2 | (up1 & down1)
    wanted3 = up3 | down3 | (up2 & down1) | (up1 & down2)
    store(counted, Feature.WANTED, wanted1)
    store(counted, Feature.WANTED_POOR, wanted1 & poor)
    store(counted, Feature.WANTED_TWICE, wanted2)
    store(counted, Feature.WANTED_TWICE_POOR, wanted2 & poor)
    store(counted, Feature.WANTED_TWICE_HELD, wanted2 & held)
    store(counted, Feature.WANTED_THRICE, wanted3)
    store(counted, Feature.WANTED_THRICE_POOR, wanted3 & poor)
    return poor, held | held_twice


@inline
def describe_head(
    head: int, free: Any, exits: Any, poor: Any, held: Any, around: Sets, counted: Sets, at: int
) -> None:
    """How much room a head has, and what it must see to soon: the six features from `at` on."""
    exits &= ring(around, head, BESIDE)
    near = ring(around, head, NEAR)
    store(counted, at, exits)
    store(counted, at + 1, exits & poor)
    store(counted, at + 2, near & free)
    store(counted, at + 3, near & poor)
    store(counted, at + 4, near & held)
    store(counted, at + 5, ring(around, head, NEARISH) & free)


@inline
def describe_region(sums: Tallies, step: Any, marks: Tallies, features: Floats) -> None:
    """What no count of small patterns shows: how compact and how balanced the free cells are."""
    share = 1.0 / max(step.free, 1)
    mover, waiter = sums[step.mover], sums[1 - step.mover]
    a, b = marks[mover + 1], marks[waiter + 1]
    spread = sums[SQUARE] * share
    stripes = dipole = to_mover = to_waiter = apart = 0.0
    for axis in range(3):
        centre = sums[POSITION + axis] * share
        from_a, from_b = a[POSITION + axis] - centre, b[POSITION + axis] - centre
        spread -= centre * centre
        stripes += sums[STRIPES + axis] * sums[STRIPES + axis]
        # Colours are charges, and a head is half a cell.
        moment = sums[DIPOLE + axis] - sums[CHARGE] * centre
        moment += 0.5 * (a[CHARGE] * from_a + b[CHARGE] * from_b)
        dipole += moment * moment
        to_mover += from_a * from_a
        to_waiter += from_b * from_b
        apart += abs(from_a - from_b)
    features[Feature.SPREAD.value] = spread
    features[Feature.STRIPES_SQUARED.value] = stripes * share
    features[Feature.STRIPES.value] = np.sqrt(np.float32(stripes))
    features[Feature.DIPOLE_SQUARED.value] = dipole * share
    features[Feature.DIPOLE.value] = np.sqrt(np.float32(dipole))
    features[Feature.MOVER_OFF_CENTRE.value] = (
        np.sqrt(np.float32(to_mover)) if mover != NO_HEAD else 0.0
    )
    features[Feature.WAITER_OFF_CENTRE.value] = (
        np.sqrt(np.float32(to_waiter)) if waiter != NO_HEAD else 0.0
    )
    features[Feature.HEADS_APART.value] = apart if mover != NO_HEAD and waiter != NO_HEAD else 0.0


@inline
def describe_classes(sums: Tallies, step: Any, marks: Tallies, features: Floats) -> None:
    """How evenly the free cells of each colour fall into its four classes of x, y and z modulo 2.

    The cubelets on both sides of a straight joint are in one class, and those of a turn are not.
    """
    head = marks[sums[step.mover] + 1]
    at, its_class = Feature.OWN_UNEVENNESS.value, 0
    for sign in (1 - 2 * step.colour, 2 * step.colour - 1):
        a = sums[STRIPES] + sign * sums[CHECKS]
        b = sums[STRIPES + 1] + sign * sums[CHECKS + 1]
        c = sign * sums[STRIPES + 2] + sums[CHECKS + 2]
        features[at] = (a * a + b * b + c * c) / (step.free + 4)
        features[at + 1] = max(a + abs(b + c), abs(b - c) - a) / 8
        features[at + 2] = min(a - abs(b + c), -abs(b - c) - a) / 8
        at += 3
    for i in range(STRIPES, CHARGE):
        its_class += head[i] * sums[i]
    features[Feature.MOVER_CLASS.value] = its_class / 8
