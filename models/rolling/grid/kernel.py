"""The compiled half of `grid`: A* over flat arrays, and its queue.

**The key** of a state is (cost + estimate, detours). The estimate is the walking distance to the
target times the least that any roll costs. A detour is a roll away from the target, and adds two
rolls to the route, so this order is that of (cost, rolls). No roll lowers the key.

**No cost is stored with a state.** Whichever roll enters a state, the charge is the same, so the
key rises by one of two amounts: one for a roll towards the target, and a greater for a detour.
States leave the queue in order of key, so the first offer of each kind is the best of its kind,
and a detour never beats an earlier offer. One byte a state records the offers and the last roll.

**The queue** is a radix heap on the key's twelve bytes. An entry lies in the bucket named by the
highest byte in which it differs from the last key taken, and by its value of that byte. The lowest
bucket in use holds the least key, and is spread over lower ones when its turn comes. So an entry
moves at most eleven times, about once for small costs, and the 3,072 buckets serve any costs.
Each bucket is a stack of blocks from one pool.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.bits import leading_zeros, trailing_zeros
from cubeworks.models.native.jit import inline, kernel

Ints = NDArray[np.int64]
Bytes = NDArray[np.uint8]

ANY = -1
"""As a cell's number or a roll's label: it matches everything."""
SLOTS = 12
LETTERS = np.frombuffer(b"FRBL", np.uint8)

# A state's mark. The low bits say how it was settled: by roll 0 to 3, plus one, or as a source.
SETTLED, SOURCE, OFFERED, OFFERED_TOWARDS = 7, 5, 8, 16

# An entry is two words: the key's cost, and detours << 32 | cell << 8 | orientation << 3 | mark.
DETOUR_SHIFT, CELL_SHIFT, ORIENTATION_SHIFT = 32, 8, 3

BUCKETS, BLOCK = 12 * 256, 32
SIZE, FREE, LAST_COST, LAST_DETOURS, WORDS_IN_USE = range(5)
PAUSED, FULL, EMPTY, ARRIVED = range(4)


class Terrain(NamedTuple):
    """The puzzle as arrays. A cell is `y * width + x`, and rolls are in the order of `LETTERS`."""

    width: int
    exits: Bytes
    """For each cell, a bit for each roll that meets no edge, wall or fence."""
    kinds: NDArray[np.int32]
    """For each cell, its row in `numbers` and `weights`."""
    numbers: Ints
    weights: Ints
    after: Ints
    """For each orientation and roll, the next orientation."""
    legal: Ints
    """For each orientation, a bit for each roll that leaves the die in an allowed one."""
    labels: Ints
    """For each orientation and roll, the number that it may enter."""
    charges: Ints
    slots: Ints
    """For each orientation, its place among the 12 that share a cell."""


class Queue(NamedTuple):
    entries: Ints
    links: Ints
    """For a block in a bucket, the bucket's top before it; for a free block, the next one."""
    tops: Ints
    """For each bucket, the place after its last entry, or 0. Block 0 is never used."""
    in_use: Ints
    """A bit for each bucket that has entries."""
    counters: Ints


def new_queue() -> Queue:
    tops, in_use, counters = (np.zeros(size, np.int64) for size in (BUCKETS, BUCKETS // 64, 5))
    return enlarged(Queue(np.zeros(0, np.int64), np.zeros(1, np.int64), tops, in_use, counters))


def enlarged(queue: Queue) -> Queue:
    """The same queue with about twice the blocks."""
    old = len(queue.links)
    new = 2 * max(old, BUCKETS)
    entries = np.empty(2 * BLOCK * new, np.int64)
    entries[: len(queue.entries)] = queue.entries
    links = np.concatenate([queue.links, np.arange(old + 1, new + 1, dtype=np.int64)])
    links[-1], queue.counters[FREE] = queue.counters[FREE], old
    return queue._replace(entries=entries, links=links)


@inline
def _is_full(queue: Queue) -> bool:
    """Whether the pool could run out, were every bucket to have one block that is nearly empty."""
    return bool(queue.counters[SIZE] // BLOCK + BUCKETS + 4 >= len(queue.links))


@inline
def _put(queue: Queue, cost: int, rest: int) -> None:
    counters, detours = queue.counters, rest >> DETOUR_SHIFT
    if cost != counters[LAST_COST]:
        byte = (63 - leading_zeros(cost ^ counters[LAST_COST])) >> 3
        bucket = (byte + 4) << 8 | cost >> 8 * byte & 255
    else:
        byte = (63 - leading_zeros(detours ^ counters[LAST_DETOURS] | 1)) >> 3
        bucket = byte << 8 | detours >> 8 * byte & 255
    at = queue.tops[bucket]
    if at & BLOCK - 1 == 0:
        block = counters[FREE]
        counters[FREE], queue.links[block] = queue.links[block], at
        at = block * BLOCK
        queue.in_use[bucket >> 6] |= 1 << (bucket & 63)
        counters[WORDS_IN_USE] |= 1 << (bucket >> 6)
    queue.entries[2 * at], queue.entries[2 * at + 1] = cost, rest
    queue.tops[bucket] = at + 1
    counters[SIZE] += 1


@inline
def _take(queue: Queue, bucket: int) -> tuple[int, int]:
    counters, at = queue.counters, queue.tops[bucket] - 1
    queue.tops[bucket] = at
    if at & BLOCK - 1 == 0:
        block = at // BLOCK
        queue.tops[bucket] = queue.links[block]
        queue.links[block], counters[FREE] = counters[FREE], block
        if queue.tops[bucket] == 0:
            queue.in_use[bucket >> 6] ^= 1 << (bucket & 63)
            if queue.in_use[bucket >> 6] == 0:
                counters[WORDS_IN_USE] ^= 1 << (bucket >> 6)
    counters[SIZE] -= 1
    return queue.entries[2 * at], queue.entries[2 * at + 1]


@inline
def _lowest_bucket(queue: Queue) -> int:
    word = trailing_zeros(queue.counters[WORDS_IN_USE])
    bucket: int = word << 6 | trailing_zeros(queue.in_use[word])
    return bucket


@inline
def _take_least(queue: Queue) -> tuple[int, int]:
    bucket = _lowest_bucket(queue)
    if bucket >= 256:  # its keys may differ, so find the least, and spread them out from there
        top = queue.tops[bucket]
        cost, rest = queue.entries[2 * top - 2], queue.entries[2 * top - 1]
        while top:
            block = (top - 1) // BLOCK
            for at in range(block * BLOCK, top):
                other_cost, other_rest = queue.entries[2 * at], queue.entries[2 * at + 1]
                if other_cost < cost or (other_cost == cost and other_rest < rest):
                    cost, rest = other_cost, other_rest
            top = queue.links[block]
        queue.counters[LAST_COST], queue.counters[LAST_DETOURS] = cost, rest >> DETOUR_SHIFT
        while queue.tops[bucket]:
            cost, rest = _take(queue, bucket)
            _put(queue, cost, rest)
        bucket = _lowest_bucket(queue)
    return _take(queue, bucket)


@kernel
def add_source(queue: Queue, cost: int, detours: int, cell: int, orientation: int) -> None:
    state = cell << CELL_SHIFT | orientation << ORIENTATION_SHIFT
    _put(queue, cost, detours << DETOUR_SHIFT | state | SOURCE)


@kernel
def advance(
    terrain: Terrain,
    queue: Queue,
    marks: Bytes,
    target: int,
    cheapest_roll: int,
    first_costs: Ints,
    budget: int,
) -> tuple[int, int, int, int]:
    """Take entries from the queue, at most `budget`, until a state on the target is settled.

    Returns why it stopped, the states settled, and the last one's orientation and key cost.
    `first_costs`, unless empty, gets the key cost of each cell's first state in place of -1.
    """
    width = terrain.width
    target_y, target_x = divmod(target, width)
    settled = cost = 0
    for _ in range(budget):
        if queue.counters[SIZE] == 0:
            return EMPTY, settled, 0, cost
        if _is_full(queue):
            return FULL, settled, 0, cost
        cost, rest = _take_least(queue)
        cell = (rest & (1 << DETOUR_SHIFT) - 1) >> CELL_SHIFT
        orientation = rest >> ORIENTATION_SHIFT & 31
        state = cell * SLOTS + terrain.slots[orientation]
        if marks[state] & SETTLED:
            continue
        marks[state] = rest & SETTLED | OFFERED | OFFERED_TOWARDS
        settled += 1
        if len(first_costs) and first_costs[cell] < 0:
            first_costs[cell] = cost

        y = int(np.uint32(cell) // np.uint32(width))
        x = cell - y * width
        towards = (y < target_y) | (x < target_x) << 1 | (y > target_y) << 2 | (x > target_x) << 3
        steps = (width, 1, -width, -1)
        # Gather the rolls that are worth an offer without branching, as that can't be predicted.
        exits, fresh = terrain.exits[cell] & terrain.legal[orientation], 0
        for roll in range(4):
            can = exits >> roll & 1
            slot = terrain.slots[terrain.after[orientation, roll]]
            mark = marks[(cell + steps[roll] * can) * SLOTS + slot]
            fresh |= (can & (mark & OFFERED << (towards >> roll & 1) == 0)) << roll
        while fresh:
            roll = trailing_zeros(fresh)
            fresh &= fresh - 1
            onto, after = cell + steps[roll], terrain.after[orientation, roll]
            kind, label = terrain.kinds[onto], terrain.labels[orientation, roll]
            if label != ANY and terrain.numbers[kind] != ANY and terrain.numbers[kind] != label:
                continue
            nearer = towards >> roll & 1
            marks[onto * SLOTS + terrain.slots[after]] |= OFFERED | OFFERED << nearer
            rise = terrain.charges[after] * terrain.weights[kind] + (1 - 2 * nearer) * cheapest_roll
            detours = (rest >> DETOUR_SHIFT) + 1 - nearer
            entered = onto << CELL_SHIFT | after << ORIENTATION_SHIFT | roll + 1
            _put(queue, cost + rise, detours << DETOUR_SHIFT | entered)
        if cell == target:
            return ARRIVED, settled, orientation, cost
    return PAUSED, settled, 0, cost


@kernel
def read_back(
    terrain: Terrain, marks: Bytes, cell: int, orientation: int, letters: Bytes
) -> tuple[int, int, int]:
    """Fill `letters` with the rolls that led to a settled state, last first, while there is room.

    Returns their number, and the cell and orientation from which they started.
    """
    steps = (terrain.width, 1, -terrain.width, -1)
    for count in range(len(letters)):
        how = marks[cell * SLOTS + terrain.slots[orientation]] & SETTLED
        if how == SOURCE:
            return count, cell, orientation
        letters[count] = LETTERS[how - 1]
        undo = (how + 1) & 3
        cell, orientation = cell + steps[undo], terrain.after[orientation, undo]
    return len(letters), cell, orientation
