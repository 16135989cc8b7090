"""The inner loops of `bitboard`: place a cubelet, and deduce what follows.

A folding is a set of edges between neighbouring cells: two at every cell, and one at the ends. For
each axis a node keeps the edges that are still possible and those that are forced, as the set of
their lower cells. The chain grows from an *anchor* cubelet along its first *leg* to one end, then
from the anchor along the second leg. Each placement forces an edge, and two rules prune:

DEGREES  A cell with no possible edge, or three forced ones, is a contradiction. One with a single
         possible edge must be an end. One with two that can't be an end needs both. One that has
         all the edges it needs loses the rest.
WALKS    Let the rest of a leg walk through the free cells, obeying its joints and pins and taking
         the forced edge of each cell that it enters, but free to cross itself. Every real folding
         is such a walk, so an edge that none uses is impossible, and so is an end where none
         finishes. `walks` finds them all at once.

Symmetry is always broken: a cubelet may not take a cell that a symmetry which fixes all the placed
cubelets maps to an earlier one. Of each class of foldings, exactly the least passes.

A node's *sprawl* is the number of pairs of neighbouring cells that aren't both free. A search may
put a ceiling on it at each depth. That does lose foldings, so such a search proves nothing.

The search is depth-first over batches of nodes. The nodes of a batch are at one depth, so the
rules run the same steps for all of them, several at a time in the lanes of a vector.
"""

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import (
    Sets,
    lane_count,
    load,
    load_lanes,
    others,
    size,
    some,
    spread,
    store,
    where,
)
from cubeworks.models.native.jit import inline, kernel
from cubeworks.models.snake.bitboard.axes import (
    Axes,
    Cells,
    across,
    each,
    first,
    join,
    less,
    lowered,
    meet,
    raised,
    touching,
    union,
)
from cubeworks.models.snake.bitboard.walks import STRAIGHT, TURN, sweep

Numbers = NDArray[np.int64]

DEGREES, WALKS, ALONE = 1, 2, 4
"""What is applied at a depth. ALONE is no rule, but has nodes settled as `released` needs."""
ALL_RULES = DEGREES | WALKS

# `facts`: numbers about the puzzle and the plan.
CUBELETS, IS_LOOP, IS_PINNED, FIRST_LEG, BATCH = range(5)

# A node: the sets that describe it. `nodes` holds each of them for a whole batch at each level.
PX, PY, PZ, FX, FY, FZ, END_A, END_B, FREE, ANCHOR, UNBROKEN, TIP, OPTIONS, FIELDS = range(14)

# `levels`: for each level, the nodes in its batch and the one being branched; then the parent of
# each, and then the sprawl of each.
COUNT, CURRENT, PARENTS = range(3)

# `places`: for each bit, its cell and the cells beside it; the symmetries that map it to an earlier
# cell, and those that fix it.
ITSELF, BESIDE, LOWERING, FIXING, PLACE = range(5)


@inline
def _bend(possible: Axes, edge: Axes, cell: Cells, joint: int, strides: Axes) -> Axes:
    """The possible edges, once a cubelet with this joint is on a cell of this edge."""
    along = meet(join(edge, raised(edge, strides)), each(cell))
    if joint == TURN:
        return less(possible, less(join(along, lowered(along, strides)), edge))
    if joint == STRAIGHT:
        sideways = across(along)
        return less(possible, join(sideways, lowered(sideways, strides)))
    return possible


@inline
def _degrees(edges: Axes, strides: Axes) -> tuple[Cells, Cells, Cells]:
    """The cells with at least one, two and three of these edges."""
    x1, y1, z1 = join(edges, raised(edges, strides))
    x2, y2, z2 = meet(edges, raised(edges, strides))
    one, two, three = x1 | y1, x2 | y2 | x1 & y1, x2 & y1 | x1 & y2
    return one | z1, two | z2 | one & z1, three | two & z1 | one & z2


@inline
def _apply_degrees(
    cells: Cells, possible: Axes, forced: Axes, a: Cells, b: Cells, strides: Axes, alone: int
) -> tuple[Cells, Axes, Axes, Cells, Cells]:
    """DEGREES, until nothing changes. `a` and `b` are the cells that may hold the two ends.

    The first set returned has a member in the lanes that hit a contradiction.
    """
    broken = union(less(forced, possible))
    while True:
        one_forced, two_forced, three_forced = _degrees(forced, strides)
        a, b = a & ~two_forced, b & ~two_forced
        known_ends = a & ~where(others(a)) | b & ~where(others(b))
        full = two_forced | known_ends & one_forced
        possible = less(possible, less(touching(full, strides), forced))
        one, two, three = _degrees(possible, strides)
        ends = cells & ~two
        only_a, only_b = ends & ~b, ends & ~a
        broken |= three_forced | cells & ~one | only_a & only_b
        broken |= others(only_a) | others(only_b) | others(others(ends))
        a, b = a & (only_a | ~where(only_a)), b & (only_b | ~where(only_b))
        needy = ends | cells & ~(three | a | b)
        new = meet(less(possible, forced), touching(needy, strides))
        # A cell that one end has just claimed leaves another to the other end.
        claimed = ends & ~a & ~only_b | ends & ~b & ~only_a
        if not some((union(new) if alone else union(new) | claimed) & ~where(broken)):
            return broken, possible, forced, a, b
        forced = join(forced, new)


@inline
def _load_axes(sets: Sets, at: int, gap: int) -> Axes:
    return load_lanes(sets, at), load_lanes(sets, at + gap), load_lanes(sets, at + 2 * gap)


@inline
def _settle(
    facts: Numbers,
    joints: Numbers,
    rules: int,
    homes: Sets,
    scratch: Sets,
    nodes: Sets,
    at: int,
    depth: int,
) -> None:
    """Completes one vector of nodes, each a copy of its parent with the chosen cell as OPTIONS.

    Afterwards OPTIONS holds the cells for the next cubelet, and none if there is no folding. At
    the last depth it is empty unless the node is a folding.
    """
    batch, first_leg, loop = facts[BATCH], facts[FIRST_LEG], facts[IS_LOOP]
    last, joint = facts[CUBELETS] - 1, joints[depth]
    strides = spread(homes, last + 3), spread(homes, last + 4), spread(homes, last + 5)
    cells = spread(homes, last + 2)
    possible = _load_axes(nodes, at + PX * batch, batch)
    forced = _load_axes(nodes, at + FX * batch, batch)
    a, b, free = _load_axes(nodes, at + END_A * batch, batch)
    head, cell = load_lanes(nodes, at + TIP * batch), load_lanes(nodes, at + OPTIONS * batch)
    anchor = load_lanes(nodes, at + ANCHOR * batch) if depth else cell
    head = anchor if depth == first_leg + 1 else head

    edge = meet(possible, meet(each(cell | head), lowered(each(cell | head), strides)))
    forced, free = join(forced, edge), free & ~cell
    possible = _bend(possible, edge, cell, joint, strides)
    if depth == 1:  # only now has the anchor a direction for its joint to act on
        possible = _bend(possible, edge, anchor, joints[0], strides)
    a &= cell if depth == first_leg else ~cell
    b &= cell if depth == last else ~cell

    tip = anchor if depth == first_leg else cell
    options, broken = free & spread(homes, depth + 1), cell ^ cell
    if depth == last:
        options = cell
    for again in range(2):
        if rules & DEGREES:
            found, possible, forced, a, b = _apply_degrees(
                cells, possible, forced, a, b, strides, rules & ALONE
            )
            broken |= found
        if again or not rules & WALKS or not some(cell & ~where(broken)):
            break
        usable = less(forced, touching(free, strides))
        for leg in range(0 if depth < first_leg else 1, 2):
            if leg == 0:
                depths, start, goal = (depth + 1, first_leg), cell, a
            else:
                depths = (max(depth, first_leg) + 1, last + loop)
                start, goal = cell if depth > first_leg else anchor, anchor if loop else b
            course = (joints, homes, depths, facts[IS_PINNED])
            used, starts, ends = sweep(
                course, start, goal, free, possible, forced, strides, scratch
            )
            usable, broken = join(usable, used), broken | ~where(starts)
            a, b = (ends, b) if leg == 0 else (a, b & ends)
            if depths[0] == depth + 1:
                options &= starts
        possible = meet(possible, usable)
    if not loop:
        broken |= ~(where(a) & where(b))
    if depth < last:
        up, down = meet(each(tip), possible), meet(lowered(each(tip), strides), possible)
        options &= union(join(raised(up, strides), down))

    for field, value in enumerate(possible + forced + (a, b, free, anchor)):
        store(nodes, at + field * batch, value)
    store(nodes, at + TIP * batch, cell)
    store(nodes, at + OPTIONS * batch, options & ~where(broken))


@inline
def _branch(
    places: Sets,
    nodes: Sets,
    levels: Numbers,
    sampling: NDArray[np.float64],
    depth: int,
    ceiling: int,
    most: int,
) -> int:
    """Fills the batch below a level with its next children, and returns how many there are.

    `sampling[depth]` is a spacing and a phase: only every so-manieth child is taken.
    """
    batch = (levels.shape[1] - PARENTS) // 2
    here, below = depth * FIELDS * batch, (depth + 1) * FIELDS * batch
    parent, born = levels[depth, CURRENT], 0
    spacing, phase = sampling[depth, 0], sampling[depth, 1]
    while parent < levels[depth, COUNT] and born < most:
        options = load(nodes, here + OPTIONS * batch + parent)
        if not some(options):
            parent += 1
            continue
        place = PLACE * first(options)
        cell, unbroken = load(places, place + ITSELF), load(nodes, here + UNBROKEN * batch + parent)
        store(nodes, here + OPTIONS * batch + parent, options ^ cell)
        beside = load(places, place + BESIDE) & load(nodes, here + FREE * batch + parent)
        sprawl = levels[depth, PARENTS + batch + parent] + size(beside)
        if sprawl > ceiling or some(unbroken & load(places, place + LOWERING)):
            continue
        phase += 1
        if phase < spacing:
            continue
        phase -= spacing
        for field in range(OPTIONS):
            store(nodes, below + field * batch + born, load(nodes, here + field * batch + parent))
        store(nodes, below + UNBROKEN * batch + born, unbroken & load(places, place + FIXING))
        store(nodes, below + OPTIONS * batch + born, cell)
        levels[depth + 1, PARENTS + born] = parent
        levels[depth + 1, PARENTS + batch + born] = sprawl
        born += 1
    levels[depth, CURRENT], sampling[depth, 1] = parent, phase
    levels[depth + 1, COUNT], levels[depth + 1, CURRENT] = born, 0
    return born


@kernel
def advance(
    facts: Numbers,
    joints: Numbers,
    rules: Numbers,
    ceilings: Numbers,
    homes: Sets,
    places: Sets,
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

    `joints`, `rules`, `ceilings` and `homes` have those of each depth. `homes` goes on with all the
    cells twice, and the three strides. With `thin`, each level is sampled down to one batch, and
    the spacing that this took is left in `sampling`.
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
        most = 1 if rules[depth] & ALONE else batch
        born = _branch(places, nodes, levels, sampling, depth, ceilings[depth], most)
        if not born:
            depth = -1 if thin else depth - 1
            continue
        budget -= born
        nodes_by_depth[depth] += born
        for node in range(0, born, lane_count(nodes)):
            _settle(facts, joints, rules[depth], homes, scratch, nodes, below + node, depth)
        if depth < last:
            depth += 1
            continue
        for node in range(born):
            if some(load(nodes, below + OPTIONS * batch + node)):
                ancestor = node
                for level in range(last + 1, 0, -1):
                    tip = load(nodes, (level * FIELDS + TIP) * batch + ancestor)
                    found[rows, level - 1] = first(tip)
                    ancestor = levels[level, PARENTS + ancestor]
                rows += 1
        if thin:
            depth = -1
    return depth, rows
