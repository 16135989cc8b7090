"""Random rolling puzzles, and a brute force that shares nothing with the methods."""

import random
from itertools import product

from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.die import SIDES, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle, Rules

EXAMPLE = RollingPuzzle(Die(1, 6, 5, 2, 3, 4), (2, 2), (5, 5), name="dice")
STEPS = {"F": (0, 1), "B": (0, -1), "R": (1, 0), "L": (-1, 0)}


def random_die(rng):
    if rng.random() < 0.3:
        return Die(*rng.sample(range(1, 7), 6))
    faces = rng.choice([range(10), [0, 0, 1, 9], [0, 1, 2, 50, 1000]])
    return Die(*rng.choices(faces, k=6))


def random_rules(rng, die, numbers="weight"):
    shown = die.turned(rng.randrange(24))
    sides = rng.sample(SIDES, rng.choice([0, 0, 1, 2]))
    return Rules(
        charge=rng.choice(["bottom", "bottom", "top", "rolls"]),
        charge_start=rng.random() < 0.7,
        numbers=numbers,
        never_top=frozenset(rng.sample(die, rng.choice([0, 0, 0, 1, 1, 2]))),
        goal_shows=tuple((side, getattr(shown, side)) for side in sides),
        must_move=rng.random() < 0.3,
    )


def random_maze(seed, largest=5):
    """A finite board with a random mix of every rule."""
    rng = random.Random(seed)
    die = random_die(rng)
    width, height = rng.randint(1, largest), rng.randint(2, largest)
    cells = list(product(range(width), range(height)))
    start, goal, *via = rng.choices(cells, k=rng.choice([2, 2, 3, 4]))
    numbers = rng.choice(["weight", "weight", "top-before", "top-after", "bottom-after"])

    def mark(cell):
        if rng.random() < 0.1 and cell not in (start, goal, *via):
            return WALL
        return rng.choice(range(6) if numbers == "weight" else die) if rng.random() < 0.3 else OPEN

    rows = tuple(tuple(mark((x, y)) for x in range(width)) for y in range(height))
    pairs = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in cells]
    fences = frozenset(rng.choices(pairs, k=rng.choice([0, 0, 2])))
    board = Board(width, height, rows if rng.random() < 0.7 else (), fences)
    rules = random_rules(rng, die, numbers)
    return RollingPuzzle(die, start, goal, tuple(via), board, rules, name=f"maze-{seed}")


def random_endless(seed, reach=4):
    """The plane or a strip, with a random mix of the rules that need no map."""
    rng = random.Random(seed)
    die, side = random_die(rng), rng.randint(1, 4)
    board = rng.choice([Board(), Board(), Board(), Board(height=side), Board(width=side)])
    cells = [c for c in product(range(-reach, reach + 1), repeat=2) if board.contains(c)]
    start, goal, *via = rng.choices(cells, k=rng.choice([2, 2, 2, 3]))
    rules = random_rules(rng, die)
    return RollingPuzzle(die, start, goal, tuple(via), board, rules, name=f"endless-{seed}")


def brute_force(puzzle, within=None):
    """The least (cost, rolls), or `None`, by relaxing every state until nothing changes.

    `within` bounds the coordinates on an endless board.
    """
    board, rules = puzzle.board, puzzle.rules

    def charge(cell, die):
        number = board.number(cell)
        weight = number if number >= 0 and rules.numbers == "weight" else 1
        return weight * {"bottom": die.bottom, "top": die.top, "rolls": 1}[rules.charge]

    def still_to_visit(via, cell):
        return still_to_visit(via[1:], cell) if via and via[0] == cell else via

    if puzzle.die.top in rules.never_top:
        return None
    counted = rules.charge_start and rules.charge != "rolls"
    first = (puzzle.start, puzzle.die, still_to_visit(puzzle.via, puzzle.start), False)
    best = {first: (charge(puzzle.start, puzzle.die) * counted, 0)}
    changed = {first}
    while changed:
        states, changed = changed, set()
        for state, (roll, (dx, dy)) in product(states, STEPS.items()):
            cell, die, via, _ = state
            to, after = (cell[0] + dx, cell[1] + dy), die.rolled(roll)
            number = board.number(to)
            shown = {"top-before": die.top, "top-after": after.top, "bottom-after": after.bottom}
            if (
                number == WALL
                or (within and max(map(abs, to)) > within)
                or tuple(sorted((cell, to))) in board.fences
                or after.top in rules.never_top
                or (number >= 0 and shown.get(rules.numbers, number) != number)
            ):
                continue
            reached = (to, after, still_to_visit(via, to), True)
            value = (best[state][0] + charge(to, after), best[state][1] + 1)
            if reached not in best or value < best[reached]:
                best[reached] = value
                changed.add(reached)
    endings = [
        value
        for (cell, die, via, moved), value in best.items()
        if cell == puzzle.goal and not via and (moved or not rules.must_move)
        if all(getattr(die, side) == face for side, face in rules.goal_shows)
    ]
    return min(endings, default=None)
