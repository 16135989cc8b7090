"""The beam's inner loops: list the moves, play them, prune, score, and merge equal states.

state  a partly folded chain. It is four sets (the free cells, and for each axis the edges that
       the cord may still use) and a row of tallies. An edge has the bit of its lower cell.
head   a placed cubelet whose neighbour on the cord isn't placed yet. There are at most two. A head
       has only the edges that its joint allows, so its direction needs no record.
step   the laying of one segment. All the states of a beam are at the same step.
move   one way to take a step: a state, the cell where the segment starts, and its direction.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import Sets, load, size, some, store, word
from cubeworks.models.native.jit import inline, kernel
from cubeworks.models.native.network import network

Ints = NDArray[np.int64]
Tallies = NDArray[np.int32]
Floats = NDArray[np.float32]
Keys = NDArray[np.uint64]

STEP = np.dtype(
    [
        (name, np.int64)
        for name in (
            "side",  # the head that moves: 0 goes up the chain, 1 goes down it
            "length",  # in links
            "drops",  # the segment starts from any free cell, and not from a head
            "closes",  # it ends on the other head
            "origin",  # what its first cubelet is afterwards: DONE, TURNING or EITHER
            "tip",  # the same for its last cubelet
            # The rest describes what is left after the step.
            "free",  # cubelets
            "mover",  # the side that moves next
            "mover_length",  # of the next segment from that side's head
            "waiter_length",  # and from the other head
            "colour",  # "own" below means this colour
            "own_ends",  # ends of the chain
            "other_ends",
            "own_straights",  # joints that are straight or may be
            "other_straights",
        )
    ]
)
DONE, TURNING, EITHER = range(3)

# Tallies: the cells of the two heads, then sums over the free cells.
POSITION, SQUARE, STRIPES, CHECKS, CHARGE, DIPOLE, TALLIES = 2, 5, 6, 9, 12, 13, 16
NO_HEAD = -1

# The sets that the table `around` has for each cell. Those of NO_HEAD come first, and are empty.
ITSELF, BESIDE, NEAR, NEARISH, AROUND = range(5)

COUNTED, FEATURES = 48, 63
"""The first features are the sizes of sets, and the others come from the tallies."""
DEAD = np.float32(-np.inf)

PARENT_SHIFT, CELL_SHIFT, CELL_MASK, DIRECTION_MASK = 12, 3, 511, 7
"""A move is one integer: state, cell and direction."""


@inline
def _has(sets: Sets, index: int, cell: int) -> Any:
    return (word(sets, index, cell >> 6) >> np.uint64(cell & 63)) & np.uint64(1)


@inline
def _around(around: Sets, cell: int, which: int) -> Any:
    return load(around, (cell + 1) * AROUND + which)


@inline
def _at_least(a: Any, b: Any, c: Any) -> Any:
    """The cells in at least one, two and three of the sets."""
    return a | b | c, (a & b) | (c & (a | b)), a & b & c


@inline
def _degrees(x: Any, y: Any, z: Any, strides: Any) -> Any:
    """The cells with at least 1, 2, 3, 4 and 5 of the edges; with 2 in line; with 2 such lines."""
    below_x, below_y, below_z = x << strides[0], y << strides[1], z << strides[2]
    axes1, axes2, axes3 = _at_least(x | below_x, y | below_y, z | below_z)
    lines1, lines2, _ = _at_least(x & below_x, y & below_y, z & below_z)
    three, four = axes3 | (axes2 & lines1), lines2 | (axes3 & lines1)
    return axes1, axes2 | lines1, three, four, axes3 & lines2, lines1, lines2


@inline
def _touching(cells: Any, stride: int) -> Any:
    """The edges along an axis with an end among the cells."""
    return cells | (cells >> stride)


@inline
def _across(cells: Any, edges: Any, stride: int) -> Any:
    """The cells that one of an axis's edges joins to these."""
    return ((cells & edges) << stride) | ((cells >> stride) & edges)


@inline
def _with_room(edges: Any, head: Any, length: int, stride: int) -> Any:
    """An axis's edges, without those of the head that have no line of `length` behind them."""
    up = down = edges
    for _ in range(length - 1):
        up, down = edges & (up >> stride), edges & (down << stride)
    return edges & ~((head & ~up) | ((head >> stride) & ~down))


@inline
def _closing(a: Any, b: Any, stride_a: int, stride_b: int) -> Any:
    """The edges along two axes that would make a square with three of these."""
    both_a, both_b = a & (a >> stride_b), b & (b >> stride_a)
    return _across(a, both_b, stride_b), _across(b, both_a, stride_a)


@inline
def _propagate(
    free: Any, heads: Any, x: Any, y: Any, z: Any, own: Any, step: Any, strides: Any
) -> Any:
    """Remove edges that no folding uses. Returns (alive, the edges left, the forced edges).

    The cord uses one edge at a head or an end of the chain, and two at any other free cell. So:

    - A cell with no edge is dead.
    - A free cell with one edge must take an end. Colours alternate along the chain, so the colour
      of each unplaced end is known, and there can't be more such cells than ends of their colour.
    - A cell with just the edges that it needs forces them. While an end of its colour has no
      cell yet, a cell with two edges may need only one, and forces nothing.
    - A cell with too many forced edges is dead, and one with enough of them loses the others.
    - What is left of the cord has no cycle, so three forced sides of a square remove the fourth.
    """
    sx, sy, sz = strides
    while True:
        one, two, three, _, _, _, _ = _degrees(x, y, z, strides)
        lone, inner = free & ~two, free
        dead = (free | heads) & ~one
        for cells, ends in ((own, step.own_ends), (~own, step.other_ends)):
            if ends == 0:
                dead |= lone & cells
            else:
                spare = ends - size(lone & cells)
                if spare < 0:
                    dead |= lone
                elif spare > 0:
                    inner &= ~cells
        tight = (inner & ~three) | lone | (heads & ~two)
        fx, fy, fz = x & _touching(tight, sx), y & _touching(tight, sy), z & _touching(tight, sz)
        one, two, three, _, _, _, _ = _degrees(fx, fy, fz, strides)
        if some(dead | three | (two & heads)):
            return False, x, y, z, fx, fy, fz
        full = two | (one & heads)
        xy, yx = _closing(fx, fy, sx, sy)
        xz, zx = _closing(fx, fz, sx, sz)
        yz, zy = _closing(fy, fz, sy, sz)
        lost_x = x & ((_touching(full, sx) & ~fx) | xy | xz)
        lost_y = y & ((_touching(full, sy) & ~fy) | yx | yz)
        lost_z = z & ((_touching(full, sz) & ~fz) | zx | zy)
        if not some(lost_x | lost_y | lost_z):
            return True, x, y, z, fx, fy, fz
        x, y, z = x ^ lost_x, y ^ lost_y, z ^ lost_z


@inline
def _connected(free: Any, reached: Any, x: Any, y: Any, z: Any, strides: Any) -> bool:
    """Whether edges lead from `reached` to every free cell, as the cord must."""
    while some(free & ~reached):
        before = reached
        reached |= _across(reached, x, strides[0])
        reached |= _across(reached, y, strides[1])
        reached |= _across(reached, z, strides[2])
        if not some(reached ^ before):
            return False
    return True


@inline
def _describe_cells(
    free: Any, edges: Any, forced: Any, own: Any, strides: Any, counted: Sets
) -> Any:
    """Sets whose sizes tell how easy the free cells are to fill. Returns two for the heads' use."""
    (x, y, z), (sx, sy, sz) = edges, strides
    _, two, three, four, five, line, lines = _degrees(x, y, z, strides)
    held, held_twice, _, _, _, held_straight, _ = _degrees(forced[0], forced[1], forced[2], strides)
    held &= free & ~held_twice
    narrow, poor = free & two & ~three, free & ~four
    # By the number and the arrangement of their edges, and by colour where that matters most.
    store(counted, 0, free & held_straight & own)
    store(counted, 1, free & held_straight & ~own)
    store(counted, 2, free & ~two)
    store(counted, 3, narrow & own)
    store(counted, 4, narrow & ~own)
    store(counted, 5, narrow & line)
    store(counted, 6, poor & own)
    store(counted, 7, poor & ~own)
    store(counted, 8, poor & line)
    store(counted, 9, free & ~five)
    store(counted, 10, free & ~five & lines)
    store(counted, 11, free & line & own)
    store(counted, 12, free & line & ~own)
    # With one forced edge.
    store(counted, 13, held & own)
    store(counted, 14, held & ~own)
    store(counted, 15, held & poor)
    store(counted, 16, held & line)
    # Squares and 2x2x2 blocks, which is where turns fit.
    xy = x & (x >> sy) & y & (y >> sx)
    xz = x & (x >> sz) & z & (z >> sx)
    yz = y & (y >> sz) & z & (z >> sy)
    blocks = xy & (xy >> sz) & xz & (xz >> sy)
    store(counted, 17, xy ^ xz ^ yz)
    store(counted, 18, _at_least(xy, xz, yz)[1])
    store(counted, 19, blocks)
    blocks |= blocks << sx
    blocks |= blocks << sy
    store(counted, 20, free & ~(blocks | (blocks << sz)))
    # Lines of three, four and five cells, which is where straight joints fit.
    x3, y3, z3 = x & (x >> sx), y & (y >> sy), z & (z >> sz)
    x4, y4, z4 = x & (x3 >> sx), y & (y3 >> sy), z & (z3 >> sz)
    store(counted, 21, x3 & y3 & z3)
    store(counted, 22, x4 ^ y4 ^ z4)
    store(counted, 23, _at_least(x4, y4, z4)[1])
    longest = (x & (x4 >> sx)) | (y & (y4 >> sy)) | (z & (z4 >> sz))
    store(counted, 24, longest & own)
    store(counted, 25, longest & ~own)
    # Cells where such lines end, and so where one long segment can turn into another.
    arms1, arms2, _ = _at_least(x3 | x3 << sx << sx, y3 | y3 << sy << sy, z3 | z3 << sz << sz)
    long_arms = x4 | y4 | z4 | x4 << sx << sx << sx | y4 << sy << sy << sy | z4 << sz << sz << sz
    store(counted, 26, free & ~arms1)
    store(counted, 27, arms2)
    store(counted, 28, arms2 & long_arms)
    # By the number of neighbours that have few edges, and so compete for the cell.
    up1, up2, up3 = _at_least((poor >> sx) & x, (poor >> sy) & y, (poor >> sz) & z)
    down1, down2, down3 = _at_least((poor & x) << sx, (poor & y) << sy, (poor & z) << sz)
    wanted1, wanted2 = up1 | down1, up2 | down2 | (up1 & down1)
    wanted3 = up3 | down3 | (up2 & down1) | (up1 & down2)
    store(counted, 29, wanted1)
    store(counted, 30, wanted1 & poor)
    store(counted, 31, wanted2)
    store(counted, 32, wanted2 & poor)
    store(counted, 33, wanted2 & held)
    store(counted, 34, wanted3)
    store(counted, 35, wanted3 & poor)
    return poor, held | held_twice


@inline
def _describe_head(
    head: int, free: Any, exits: Any, poor: Any, held: Any, around: Sets, counted: Sets, at: int
) -> None:
    """Six sets whose sizes tell how much room a head has, and what it must see to soon."""
    exits &= _around(around, head, BESIDE)
    near = _around(around, head, NEAR)
    store(counted, at, exits)
    store(counted, at + 1, exits & poor)
    store(counted, at + 2, near & free)
    store(counted, at + 3, near & poor)
    store(counted, at + 4, near & held)
    store(counted, at + 5, _around(around, head, NEARISH) & free)


@inline
def _describe_region(sums: Tallies, step: Any, marks: Tallies, features: Floats) -> None:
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
    features[COUNTED] = spread
    features[COUNTED + 1] = stripes * share
    features[COUNTED + 2] = np.sqrt(np.float32(stripes))
    features[COUNTED + 3] = dipole * share
    features[COUNTED + 4] = np.sqrt(np.float32(dipole))
    features[COUNTED + 5] = np.sqrt(np.float32(to_mover)) if mover != NO_HEAD else 0.0
    features[COUNTED + 6] = np.sqrt(np.float32(to_waiter)) if waiter != NO_HEAD else 0.0
    features[COUNTED + 7] = apart if mover != NO_HEAD and waiter != NO_HEAD else 0.0


@inline
def _describe_classes(sums: Tallies, step: Any, marks: Tallies, features: Floats) -> None:
    """How evenly the free cells of each colour fall into its four classes of x, y and z modulo 2.

    The cubelets on both sides of a straight joint are in one class, and those of a turn are not.
    """
    head = marks[sums[step.mover] + 1]
    at, its_class = COUNTED + 8, 0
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
    features[at] = its_class / 8


@inline
def _mix(key: Any, value: Any) -> Any:
    key = (key ^ value) * np.uint64(0x9E3779B97F4A7C15)
    return key ^ (key >> np.uint64(29))


@kernel
def list_moves(
    sets: Sets,
    tallies: Tallies,
    first: int,
    last: int,
    steps: NDArray[np.void],
    strides: tuple[int, int, int],
    allowed: NDArray[np.bool_],
    moves: Ints,
) -> int:
    """Write the moves of the states `first` to `last` for `steps[0]`, and return their number.

    `allowed[i, cell]` says whether the segment's cubelet `i` may take the cell.
    """
    step, cells, count = steps[0], allowed.shape[1], 0
    for state in range(first, last):
        head, other = tallies[state, step.side], tallies[state, 1 - step.side]
        for origin in range(0 if step.drops else head, cells if step.drops else head + 1):
            if step.drops and not (allowed[0, origin] and _has(sets, 4 * state, origin)):
                continue
            for direction in range(6):
                stride = strides[direction >> 1]
                cell, legal = origin, True
                for i in range(1, step.length + 1):
                    after = cell - stride if direction & 1 else cell + stride
                    legal &= after >= 0 and after < cells
                    after = min(max(after, 0), cells - 1)
                    legal &= _has(sets, 4 * state + 1 + (direction >> 1), min(cell, after)) != 0
                    if step.closes and i == step.length:
                        legal &= after == other
                    else:
                        legal &= allowed[i, after] & (after != other)
                    cell = after
                moves[count] = (state << PARENT_SHIFT) | (origin << CELL_SHIFT) | direction
                count += legal
    return count


@kernel
def play(
    sets: Sets,
    tallies: Tallies,
    moves: Ints,
    steps: NDArray[np.void],
    strides: tuple[int, int, int],
    colours: Sets,
    around: Sets,
    marks: Tallies,
    scratch: Sets,
    keep: bool,
    new_sets: Sets,
    new_tallies: Tallies,
    weights: Floats,
    features: Floats,
    scores: Floats,
    keys: Keys,
) -> None:
    """Play each move for `steps[0]`, and either keep the states that result or rate them.

    Keeping fills `new_sets` and `new_tallies`. Rating fills `scores` and `keys`, and as many rows
    of `features` as there are. Most moves are only rated, so their states never reach memory.

    Three rules prune here, besides those of `_propagate`:

    - A head loses the edges behind which its next segment has no room.
    - The two heads can't be joined while a cell is free.
    - Cells of one colour that are forced to be straight can't outnumber such joints.

    Being connected is slow to test, so only kept states are. One that fails is left no edges.
    """
    step = steps[0]
    sx, sy, sz = strides
    own, nothing = load(colours, step.colour), _around(around, NO_HEAD, ITSELF)
    words = sets.strides[0] // 8
    for m in range(len(moves)):
        state, direction = moves[m] >> PARENT_SHIFT, moves[m] & DIRECTION_MASK
        origin = cell = (moves[m] >> CELL_SHIFT) & CELL_MASK
        axis = direction >> 1
        sums = new_tallies[m if keep else 0]
        for i in range(TALLIES):
            sums[i] = tallies[state, i] - step.drops * marks[origin + 1, i]
        first = laid = last = _around(around, origin, ITSELF)
        for _ in range(step.length):
            cell += strides[axis] * (1 - 2 * (direction & 1))
            last = _around(around, cell, ITSELF)
            laid |= last
            for i in range(TALLIES):
                sums[i] -= marks[cell + 1, i]
        sums[step.side] = NO_HEAD if step.tip == DONE else cell
        if step.origin != DONE:
            sums[1 - step.side] = origin
        elif step.closes:
            sums[1 - step.side] = NO_HEAD
        mover = _around(around, sums[step.mover], ITSELF)
        waiter = _around(around, sums[1 - step.mover], ITSELF)
        heads = mover | waiter

        free, done = load(sets, 4 * state) & ~laid, laid & ~heads
        turning = first if step.origin == TURNING else nothing
        turning |= last if step.tip == TURNING else nothing
        for i in range(3):
            store(scratch, i, done)
        store(scratch, axis, done | turning)
        x = load(sets, 4 * state + 1) & ~_touching(load(scratch, 0), sx)
        y = load(sets, 4 * state + 2) & ~_touching(load(scratch, 1), sy)
        z = load(sets, 4 * state + 3) & ~_touching(load(scratch, 2), sz)
        if step.free:
            x &= ~(heads & (heads >> sx))
            y &= ~(heads & (heads >> sy))
            z &= ~(heads & (heads >> sz))
        for head, length in ((mover, step.mover_length), (waiter, step.waiter_length)):
            if length > 1:
                x = _with_room(x, head, length, sx)
                y = _with_room(y, head, length, sy)
                z = _with_room(z, head, length, sz)
        alive, x, y, z, fx, fy, fz = _propagate(free, heads, x, y, z, own, step, strides)

        if keep:
            # With both ends unplaced, the cord is left in two pieces, one from each head.
            whole = step.own_ends + step.other_ends < 2 and some(mover)
            if not _connected(free, mover if whole else heads, x, y, z, strides):
                x = y = z = nothing
            store(new_sets, 4 * m, free)
            store(new_sets, 4 * m + 1, x)
            store(new_sets, 4 * m + 2, y)
            store(new_sets, 4 * m + 3, z)
            continue
        scores[m] = DEAD
        if not alive:
            continue

        poor, held = _describe_cells(free, (x, y, z), (fx, fy, fz), own, strides, scratch)
        exits = _across(heads, x, sx) | _across(heads, y, sy) | _across(heads, z, sz)
        _describe_head(sums[step.mover], free, exits, poor, held, around, scratch, 36)
        _describe_head(sums[1 - step.mover], free, exits, poor, held, around, scratch, 42)
        row = features[min(m, len(features) - 1)]
        for i in range(COUNTED):
            row[i] = size(load(scratch, i))
        if row[0] > step.own_straights or row[1] > step.other_straights:
            continue
        _describe_region(sums, step, marks, row)
        _describe_classes(sums, step, marks, row)
        scores[m] = network(weights, row, FEATURES)

        store(scratch, 0, x)
        store(scratch, 1, y)
        store(scratch, 2, z)
        key = _mix(np.uint64(sums[0] + 2), np.uint64((sums[1] + 2) << 16))
        for i in range(3 * words):
            key = _mix(key, word(scratch, 0, i))
        keys[m] = key


@kernel
def first_of_each(keys: Keys, table: Keys, fresh: NDArray[np.bool_]) -> None:
    """Mark the keys that aren't in the hash table yet, and add them. Its size is a power of two.

    States with the same heads and edges have the same future, so one of them is enough.
    """
    mask = np.uint64(len(table) - 1)
    for i in range(len(keys)):
        key = keys[i] | np.uint64(1)
        slot = (key >> np.uint64(32)) & mask
        while table[slot] != 0 and table[slot] != key:
            slot = (slot + np.uint64(1)) & mask
        fresh[i] = table[slot] == 0
        table[slot] = key
