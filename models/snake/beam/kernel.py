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
from cubeworks.models.snake.beam.features import (
    COUNTED,
    FEATURES,
    ITSELF,
    NO_HEAD,
    TALLIES,
    Feature,
    Floats,
    Tallies,
    degrees,
    describe_cells,
    describe_classes,
    describe_head,
    describe_region,
    ring,
)

Ints = NDArray[np.int64]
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

DEAD = np.float32(-np.inf)

PARENT_SHIFT, CELL_SHIFT, CELL_MASK, DIRECTION_MASK = 12, 3, 511, 7
"""A move is one integer: state, cell and direction."""


@inline
def _has(sets: Sets, index: int, cell: int) -> Any:
    return (word(sets, index, cell >> 6) >> np.uint64(cell & 63)) & np.uint64(1)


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
        one, two, three, _, _, _, _ = degrees(x, y, z, strides)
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
        one, two, three, _, _, _, _ = degrees(fx, fy, fz, strides)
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
    own, nothing = load(colours, step.colour), ring(around, NO_HEAD, ITSELF)
    words = sets.strides[0] // 8
    for m in range(len(moves)):
        state, direction = moves[m] >> PARENT_SHIFT, moves[m] & DIRECTION_MASK
        origin = cell = (moves[m] >> CELL_SHIFT) & CELL_MASK
        axis = direction >> 1
        sums = new_tallies[m if keep else 0]
        for i in range(TALLIES):
            sums[i] = tallies[state, i] - step.drops * marks[origin + 1, i]
        first = laid = last = ring(around, origin, ITSELF)
        for _ in range(step.length):
            cell += strides[axis] * (1 - 2 * (direction & 1))
            last = ring(around, cell, ITSELF)
            laid |= last
            for i in range(TALLIES):
                sums[i] -= marks[cell + 1, i]
        sums[step.side] = NO_HEAD if step.tip == DONE else cell
        if step.origin != DONE:
            sums[1 - step.side] = origin
        elif step.closes:
            sums[1 - step.side] = NO_HEAD
        mover = ring(around, sums[step.mover], ITSELF)
        waiter = ring(around, sums[1 - step.mover], ITSELF)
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

        poor, held = describe_cells(free, (x, y, z), (fx, fy, fz), own, strides, scratch)
        exits = _across(heads, x, sx) | _across(heads, y, sy) | _across(heads, z, sz)
        describe_head(
            sums[step.mover], free, exits, poor, held, around, scratch, Feature.MOVER_EXITS.value
        )
        describe_head(
            sums[1 - step.mover],
            free,
            exits,
            poor,
            held,
            around,
            scratch,
            Feature.WAITER_EXITS.value,
        )
        row = features[min(m, len(features) - 1)]
        for i in range(COUNTED):
            row[i] = size(load(scratch, i))
        if (
            row[Feature.OWN_FORCED_STRAIGHT.value] > step.own_straights
            or row[Feature.OTHER_FORCED_STRAIGHT.value] > step.other_straights
        ):
            continue
        describe_region(sums, step, marks, row)
        describe_classes(sums, step, marks, row)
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
