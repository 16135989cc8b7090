"""Random snake puzzles, and a brute force that shares nothing with the methods."""

import random
from itertools import permutations, product

from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape

CLASSIC = "STSTSTSTTTTSTSTTTSTTSTTTS"
KING = "STTSTTTSSTTSTTSTTSTTTTTTTTTSTSTTTTTTSTSSTTTTSSTTSTTTTTTTTTTSST"

SMALL_BOXES = [
    (2, 2, 2),
    (2, 2, 3),
    (3, 2, 2),
    (1, 3, 4),
    (2, 3, 3),
    (3, 1, 3),
    (2, 4, 2),
    (1, 1, 4),
]


def beside(cell):
    for axis, sign in product(range(3), (1, -1)):
        yield tuple(at + sign * (i == axis) for i, at in enumerate(cell))


def is_straight(a, b, c):
    return all(p + r == 2 * q for p, q, r in zip(a, b, c, strict=True))


def joints_of(cells, loop=False):
    walk = [cells[-1], *cells, cells[0]] if loop else cells
    return "".join("S" if is_straight(*walk[i : i + 3]) else "T" for i in range(len(walk) - 2))


def random_walk(rng, cells, loop):
    """The longest of several self-avoiding walks, closed if `loop`. It may not fill the cells."""
    best = []
    for _ in range(60):
        walk = [rng.choice(cells)]
        while free := [cell for cell in beside(walk[-1]) if cell in cells and cell not in walk]:
            walk.append(rng.choice(free))
        while loop and walk and (len(walk) < 4 or walk[0] not in beside(walk[-1])):
            walk.pop()
        best = max(best, walk, key=len)
    return best


def random_snake(seed, boxes=SMALL_BOXES):
    """A puzzle with a random mix of loop, slots, shape and pins. About a third don't fold."""
    rng = random.Random(seed)
    cells = list(product(*map(range, rng.choice(boxes))))
    if rng.random() < 0.3:
        cells = rng.sample(cells, len(cells) - rng.randint(1, 2))
    loop = rng.random() < 0.3
    walk = random_walk(rng, cells, loop)
    if len(walk) < 3:
        return random_snake(seed + 1_000_003, boxes)
    joints = list(joints_of(walk, loop))
    if rng.random() < 0.4:
        joints[rng.randrange(len(joints))] = rng.choice("ST")
        rng.shuffle(joints)
    if rng.random() < 0.35:
        joints = ["?" if rng.random() < 0.3 else joint for joint in joints]
    pinned = rng.sample(range(len(walk)), rng.choice([0, 0, 0, 1, 2]))
    pins = tuple((k, walk[k] if rng.random() < 0.8 else rng.choice(walk)) for k in pinned)
    return SnakePuzzle("".join(joints), Shape.of(walk), loop, pins, name=f"random-{seed}")


def random_spare_snake(seed, boxes=SMALL_BOXES):
    """Likewise, for a chain that leaves some cells empty. The shape may be in pieces."""
    rng = random.Random(seed)
    filling = random_snake(seed, boxes)
    box = product(*(range(side + rng.randint(0, 1)) for side in filling.shape.size))
    box = [tuple(a + b for a, b in zip(cell, filling.shape.corner, strict=True)) for cell in box]
    if rng.random() < 0.4:
        box = rng.sample(box, max(len(box) - rng.randint(1, 4), 1))
    chain = filling.chain if filling.loop else filling.chain[: rng.randint(0, 6)]
    cubelets = len(chain) if filling.loop else len(chain) + 2
    pins = tuple((k, cell) for k, cell in filling.pins if k < cubelets and cell in box)
    if not cubelets < len(box) <= 20 or cubelets > 10:
        return random_spare_snake(seed + 1_000_003, boxes)
    return SnakePuzzle(chain, Shape.of(box), filling.loop, pins, f"spare-{seed}", spare=True)


def placements(puzzle):
    """Every legal folding, symmetric images included."""
    cells, pins = set(puzzle.shape.cells), dict(puzzle.pins)

    def fits(joint, *three):
        return joint == "?" or (joint == "S") == is_straight(*three)

    def grow(walk):
        last = len(walk) - 1
        if pins.get(last, walk[-1]) != walk[-1]:
            return
        if last >= 2 and not fits(puzzle.joints[last - 1], *walk[-3:]):
            return
        if len(walk) < len(puzzle.joints):
            for cell in beside(walk[-1]):
                if cell in cells and cell not in walk:
                    yield from grow((*walk, cell))
        elif not puzzle.loop or (
            walk[0] in beside(walk[-1])
            and fits(puzzle.chain[-1], walk[-2], walk[-1], walk[0])
            and fits(puzzle.chain[0], walk[-1], walk[0], walk[1])
        ):
            yield walk

    return [folding for cell in cells for folding in grow((cell,))]


def brute_force(puzzle, solutions=None):
    """(count, distinct) of the puzzle's foldings, or of these solutions."""
    cells, group = puzzle.shape.cells, []
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        moved = [tuple(s * cell[a] for a, s in zip(axes, signs, strict=True)) for cell in cells]
        shift = [min(c[i] for c in cells) - min(m[i] for m in moved) for i in range(3)]
        images = [tuple(m[i] + shift[i] for i in range(3)) for m in moved]
        g = dict(zip(cells, images, strict=True))
        if set(images) == set(cells) and all(g[cell] == cell for _, cell in puzzle.pins):
            group.append(g)

    def least(folding):
        return min(tuple(g[cell] for cell in folding) for g in group)

    def readings(items):
        shifts = range(len(items) if puzzle.loop else 1)
        return [way[k:] + way[:k] for way in (items, items[::-1]) for k in shifts]

    def least_anywhere(folding):
        offsets = [[a - b for a, b in zip(cell, folding[0], strict=True)] for cell in folding]
        return min(
            tuple((a * at[i], b * at[j], c * at[k]) for at in offsets)
            for (i, j, k), (a, b, c) in product(permutations(range(3)), product((1, -1), repeat=3))
        )

    def look(folding):
        pairs = zip(readings(folding), readings(puzzle.joints), strict=True)
        standard = least if len(folding) == len(cells) else least_anywhere
        return min(standard(other) for other, joints in pairs if joints == puzzle.joints)

    classes = set(map(least, placements(puzzle) if solutions is None else solutions))
    return len(classes), len({look(folding) for folding in classes})
