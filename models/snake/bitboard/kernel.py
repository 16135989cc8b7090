"""The inner loops of `bitboard`: place a cubelet, and deduce what follows.

A folding is a set of edges between neighbouring cells: two at every cell, and one at the ends. For
each axis a node keeps the edges that are still possible and those that are forced, as the set of
their lower cells. The chain grows from an *anchor* cubelet along its first *leg* to one end, then
from the anchor along the second leg. Each placement forces an edge, and two rules prune:

DEGREES  A cell with no possible edge, or three forced ones, is a contradiction. One with a single
         possible edge must be an end. One with two that can't be an end needs both. One that has
         all the edges it needs loses the rest.
WALKS    Let the rest of a leg walk through the free cells, obeying its joints and pins and taking
         the forced edge of each cell that it enters, but free to cross itself. One sweep out and
         one back find all such walks at once. Every real folding is one of them, so an edge that
         none uses is impossible, and so is an end where none finishes.

Symmetry is always broken: a cubelet may not take a cell that a symmetry which fixes all the placed
cubelets maps to an earlier one. Of each class of foldings, exactly the least passes.

The search is depth-first over batches of nodes. The nodes of a batch are at one depth, so the
rules run the same steps for all of them, several at a time in the lanes of a vector.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import (
    Sets,
    lane_count,
    load,
    load_lanes,
    lowest,
    others,
    size,
    some,
    spread,
    store,
    where,
)
from cubeworks.models.native.jit import inline, kernel

Cells = Any
Axes = tuple[Cells, Cells, Cells]
Strides = tuple[int, int, int]
Numbers = NDArray[np.int64]

DEGREES, WALKS = 1, 2
ALL_RULES = DEGREES | WALKS

TURN, STRAIGHT, SLOT, END = range(4)

# `facts`: numbers about the puzzle and the plan. The joint at each depth follows them.
CUBELETS, IS_LOOP, RULES, STRIDE_Y, STRIDE_Z, FIRST_LEG, BATCH, JOINTS = range(8)

# A node: the sets that describe it. `nodes` holds each of them for a whole batch at each level.
PX, PY, PZ, FX, FY, FZ, END_A, END_B, FREE, ANCHOR, UNBROKEN, TIP, OPTIONS, FIELDS = range(14)

# `levels`: for each level, the nodes in its batch and the one being branched; then their parents.
COUNT, CURRENT, PARENTS = range(3)


@inline
def _touching(cells: Cells, strides: Strides) -> Axes:
    """The edges along each axis that would touch these cells."""
    return cells | cells >> 1, cells | cells >> strides[1], cells | cells >> strides[2]


@inline
def _meet(a: Axes, b: Axes) -> Axes:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2]


@inline
def _join(a: Axes, b: Axes) -> Axes:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2]


@inline
def _less(a: Axes, b: Axes) -> Axes:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2]


@inline
def _union(a: Axes) -> Cells:
    return a[0] | a[1] | a[2]


@inline
def _each(cells: Cells) -> Axes:
    return cells, cells, cells


@inline
def _up(a: Axes, strides: Strides) -> Axes:
    """From edges to their upper cells."""
    return a[0] << 1, a[1] << strides[1], a[2] << strides[2]


@inline
def _down(a: Axes, strides: Strides) -> Axes:
    """From cells to the edges below them."""
    return a[0] >> 1, a[1] >> strides[1], a[2] >> strides[2]


@inline
def _across(a: Axes) -> Axes:
    """For each axis, the sets of the other two together."""
    return a[1] | a[2], a[0] | a[2], a[0] | a[1]


@inline
def _bend(possible: Axes, edge: Axes, cell: Cells, joint: int, strides: Strides) -> Axes:
    """The possible edges, once a cubelet with this joint is on a cell of this edge."""
    along = _meet(_join(edge, _up(edge, strides)), _each(cell))
    if joint == TURN:
        return _less(possible, _less(_join(along, _down(along, strides)), edge))
    if joint == STRAIGHT:
        across = _across(along)
        return _less(possible, _join(across, _down(across, strides)))
    return possible


@inline
def _degrees(edges: Axes, strides: Strides) -> tuple[Cells, Cells, Cells]:
    """The cells with at least one, two and three of these edges."""
    x1, y1, z1 = _join(edges, _up(edges, strides))
    x2, y2, z2 = _meet(edges, _up(edges, strides))
    one, two, three = x1 | y1, x2 | y2 | x1 & y1, x2 & y1 | x1 & y2
    return one | z1, two | z2 | one & z1, three | two & z1 | one & z2


@inline
def _apply_degrees(
    cells: Cells, possible: Axes, forced: Axes, a: Cells, b: Cells, strides: Strides
) -> tuple[Cells, Axes, Axes, Cells, Cells]:
    """DEGREES, until nothing changes. `a` and `b` are the cells that may hold the two ends.

    The first set returned has a member in the lanes that hit a contradiction.
    """
    broken = _union(_less(forced, possible))
    while True:
        one_forced, two_forced, three_forced = _degrees(forced, strides)
        a, b = a & ~two_forced, b & ~two_forced
        known_ends = a & ~where(others(a)) | b & ~where(others(b))
        full = two_forced | known_ends & one_forced
        possible = _less(possible, _less(_touching(full, strides), forced))
        one, two, three = _degrees(possible, strides)
        ends = cells & ~two
        only_a, only_b = ends & ~b, ends & ~a
        broken |= three_forced | cells & ~one | only_a & only_b
        broken |= others(only_a) | others(only_b) | others(others(ends))
        a, b = a & (only_a | ~where(only_a)), b & (only_b | ~where(only_b))
        needy = ends | cells & ~(three | a | b)
        new = _meet(_less(possible, forced), _touching(needy, strides))
        if not some(_union(new) & ~where(broken)):
            return broken, possible, forced, a, b
        forced = _join(forced, new)


@inline
def _onward(
    rising: Axes,
    falling: Axes,
    joint: int,
    room: Cells,
    possible: Axes,
    forced: Axes,
    loose: Cells,
    strides: Strides,
) -> tuple[Axes, Axes]:
    """From the edges that walks have just taken up and down each axis, those they can take next.

    They pass a joint on a cell of `room`. A walk must leave by the cell's forced edge, unless it
    came in by that edge or the cell is `loose`, which is to say that it has none.
    """
    below, above = _meet(_up(rising, strides), _each(room)), _meet(falling, _each(room))
    below_freely = _meet(below, _join(_each(loose), _up(forced, strides)))
    above_freely = _meet(above, _join(_each(loose), forced))
    if joint != STRAIGHT:
        turning, freely = _across(_join(below, above)), _across(_join(below_freely, above_freely))
        if joint == TURN:
            below, above, below_freely, above_freely = turning, turning, freely, freely
        else:
            below, below_freely = _join(below, turning), _join(below_freely, freely)
            above, above_freely = _join(above, turning), _join(above_freely, freely)
    return (
        _join(_meet(below_freely, possible), _meet(below, forced)),
        _join(_meet(_down(above_freely, strides), possible), _meet(_down(above, strides), forced)),
    )


@inline
def _apply_walks(
    facts: Numbers,
    homes: Sets,
    scratch: Sets,
    depths: tuple[int, int],
    head: Cells,
    goal: Cells,
    free: Cells,
    possible: Axes,
    forced: Axes,
    strides: Strides,
) -> tuple[Axes, Cells, Cells]:
    """WALKS for the cubelets at a range of depths, both included, from `head` to a cell of `goal`.

    Returns the edges that some walk uses, the cells where one starts, and those where one ends.
    """
    start, stop = depths
    lanes = lane_count(scratch)
    loose = ~(free & _union(_join(forced, _up(forced, strides))))
    rising, falling = _meet(_each(head), possible), _meet(_down(_each(head), strides), possible)
    for depth in range(start, stop):
        for axis, edges in enumerate(rising + falling):
            store(scratch, (6 * depth + axis) * lanes, edges)
        room, joint = free & spread(homes, depth), facts[JOINTS + depth]
        rising, falling = _onward(rising, falling, joint, room, possible, forced, loose, strides)

    # Turn round: what rose into the goal now falls from it.
    last_up = _meet(_down(_each(goal), strides), _join(_down(_each(loose), strides), forced))
    last_down = _meet(_each(goal), _join(_each(loose), forced))
    rising, falling = _meet(falling, last_down), _meet(rising, last_up)
    ends = _union(_join(rising, _up(falling, strides)))
    used = _join(rising, falling)
    for depth in range(stop - 1, start - 1, -1):
        room, joint = free & spread(homes, depth), facts[JOINTS + depth]
        rising, falling = _onward(rising, falling, joint, room, possible, forced, loose, strides)
        falling = _meet(falling, _load_axes(scratch, 6 * depth * lanes, lanes))
        rising = _meet(rising, _load_axes(scratch, (6 * depth + 3) * lanes, lanes))
        used = _join(used, _join(rising, falling))
    return used, _union(_join(rising, _up(falling, strides))), ends


@inline
def _load_axes(sets: Sets, at: int, gap: int) -> Axes:
    return load_lanes(sets, at), load_lanes(sets, at + gap), load_lanes(sets, at + 2 * gap)


@inline
def _settle(facts: Numbers, homes: Sets, scratch: Sets, nodes: Sets, at: int, depth: int) -> None:
    """Completes one vector of nodes, each a copy of its parent with the chosen cell as OPTIONS.

    Afterwards OPTIONS holds the cells for the next cubelet, and none if there is no folding. At
    the last depth it is empty unless the node is a folding.
    """
    batch, first_leg, loop = facts[BATCH], facts[FIRST_LEG], facts[IS_LOOP]
    last, joint = facts[CUBELETS] - 1, facts[JOINTS + depth]
    strides = (1, facts[STRIDE_Y], facts[STRIDE_Z])
    cells = spread(homes, last + 2)
    possible = _load_axes(nodes, at + PX * batch, batch)
    forced = _load_axes(nodes, at + FX * batch, batch)
    a, b, free = _load_axes(nodes, at + END_A * batch, batch)
    head, cell = load_lanes(nodes, at + TIP * batch), load_lanes(nodes, at + OPTIONS * batch)
    anchor = load_lanes(nodes, at + ANCHOR * batch) if depth else cell
    head = anchor if depth == first_leg + 1 else head

    edge = _meet(possible, _meet(_each(cell | head), _down(_each(cell | head), strides)))
    forced, free = _join(forced, edge), free & ~cell
    possible = _bend(possible, edge, cell, joint, strides)
    if depth == 1:  # only now has the anchor a direction for its joint to act on
        possible = _bend(possible, edge, anchor, facts[JOINTS], strides)
    a &= cell if depth == first_leg else ~cell
    b &= cell if depth == last else ~cell

    tip = anchor if depth == first_leg else cell
    options, broken = free & spread(homes, depth + 1), cell ^ cell
    if depth == last:
        options = cell
    # Within a segment there is no choice, so the rules wait for its end. The check at the last
    # depth is never skipped, as it is what closes a loop.
    rules = DEGREES if depth == last else 0 if joint == STRAIGHT else facts[RULES]
    for sweep in range(2):
        if rules & DEGREES:
            found, possible, forced, a, b = _apply_degrees(cells, possible, forced, a, b, strides)
            broken |= found
        if sweep or not rules & WALKS or not some(cell & ~where(broken)):
            break
        usable = _less(forced, _touching(free, strides))
        for leg in range(0 if depth < first_leg else 1, 2):
            if leg == 0:
                depths, start, goal = (depth + 1, first_leg), cell, a
            else:
                depths = (max(depth, first_leg) + 1, last + loop)
                start, goal = cell if depth > first_leg else anchor, anchor if loop else b
            used, starts, ends = _apply_walks(
                facts, homes, scratch, depths, start, goal, free, possible, forced, strides
            )
            usable, broken = _join(usable, used), broken | ~where(starts)
            a, b = (ends, b) if leg == 0 else (a, b & ends)
            if depths[0] == depth + 1:
                options &= starts
        possible = _meet(possible, usable)
    if not loop:
        broken |= ~(where(a) & where(b))
    if depth < last:
        up, down = _meet(_each(tip), possible), _meet(_down(_each(tip), strides), possible)
        options &= _union(_join(_up(up, strides), down))

    for field, value in enumerate(possible + forced + (a, b, free, anchor)):
        store(nodes, at + field * batch, value)
    store(nodes, at + TIP * batch, cell)
    store(nodes, at + OPTIONS * batch, options & ~where(broken))


@inline
def _branch(
    symmetries: Sets, nodes: Sets, levels: Numbers, sampling: NDArray[np.float64], depth: int
) -> int:
    """Fills the batch below a level with its next children, and returns how many there are.

    `sampling[depth]` is a spacing and a phase: only every so-manieth child is taken.
    """
    batch = levels.shape[1] - PARENTS
    here, below = depth * FIELDS * batch, (depth + 1) * FIELDS * batch
    parent, born = levels[depth, CURRENT], 0
    spacing, phase = sampling[depth, 0], sampling[depth, 1]
    while parent < levels[depth, COUNT] and born < batch:
        options = load(nodes, here + OPTIONS * batch + parent)
        if not some(options):
            parent += 1
            continue
        store(nodes, here + OPTIONS * batch + parent, others(options))
        unbroken, bit = load(nodes, here + UNBROKEN * batch + parent), lowest(options)
        if some(unbroken & load(symmetries, 2 * bit)):
            continue
        phase += 1
        if phase < spacing:
            continue
        phase -= spacing
        for field in range(OPTIONS):
            store(nodes, below + field * batch + born, load(nodes, here + field * batch + parent))
        store(nodes, below + UNBROKEN * batch + born, unbroken & load(symmetries, 2 * bit + 1))
        store(nodes, below + OPTIONS * batch + born, options ^ others(options))
        levels[depth + 1, PARENTS + born] = parent
        born += 1
    levels[depth, CURRENT], sampling[depth, 1] = parent, phase
    levels[depth + 1, COUNT], levels[depth + 1, CURRENT] = born, 0
    return born


@kernel
def advance(
    facts: Numbers,
    homes: Sets,
    symmetries: Sets,
    scratch: Sets,
    nodes: Sets,
    levels: Numbers,
    sampling: NDArray[np.float64],
    thin: bool,
    depth: int,
    budget: int,
    nodes_by_depth: Numbers,
    found: NDArray[np.int16],
) -> tuple[int, int]:
    """Goes on with the search from a depth, for about `budget` nodes or until `found` is full.

    Returns the depth to go on from, which is negative at the end, and how many rows of `found`
    hold a folding, as the bit taken at each depth.

    `homes` has the cells allowed at each depth, one spare, and then all cells. `symmetries` has,
    for each bit, those that map it to an earlier cell and those that fix it. With `thin`, each
    level is sampled down to one batch, and the spacing that this took is left in `sampling`.
    """
    batch, last, rows = facts[BATCH], facts[CUBELETS] - 1, 0
    while depth >= 0 and budget > 0 and rows + batch <= len(found):
        here, below = depth * FIELDS * batch, (depth + 1) * FIELDS * batch
        if thin and levels[depth, CURRENT] == 0:
            children = 0
            for node in range(levels[depth, COUNT]):
                children += size(load(nodes, here + OPTIONS * batch + node))
            sampling[depth, 0] = max(1.0, children / (batch - 0.5))
            sampling[depth, 1] *= sampling[depth, 0]
        born = _branch(symmetries, nodes, levels, sampling, depth)
        if not born:
            depth = -1 if thin else depth - 1
            continue
        budget -= born
        nodes_by_depth[depth] += born
        for node in range(0, born, lane_count(nodes)):
            _settle(facts, homes, scratch, nodes, below + node, depth)
        if depth < last:
            depth += 1
            continue
        for node in range(born):
            if some(load(nodes, below + OPTIONS * batch + node)):
                ancestor = node
                for level in range(last + 1, 0, -1):
                    tip = load(nodes, (level * FIELDS + TIP) * batch + ancestor)
                    found[rows, level - 1] = lowest(tip)
                    ancestor = levels[level, PARENTS + ancestor]
                rows += 1
        if thin:
            depth = -1
    return depth, rows
