"""Random rolling puzzles, and a brute force that shares nothing with the methods."""

import random
from dataclasses import replace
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

    if rules.any_start:
        fixed = (
            replace(puzzle, die=die, rules=replace(rules, any_start=False)) for die in puzzle.dice
        )
        return min(filter(None, (brute_force(one, within) for one in set(fixed))), default=None)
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
                or roll not in rules.moves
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


def random_rules_mix(seed, *, tour, largest=4):
    """A maze with `moves` and `any_start` mixed in. Most tours are made to have an answer."""
    puzzle, rng = random_maze(seed, largest), random.Random(f"more {seed}")
    moves = rng.sample("FRBL", rng.choice([4, 4, 4, 3, 3, 3 if tour else 2]))
    rules = replace(puzzle.rules, tour=tour, any_start=rng.random() < 0.4, moves=frozenset(moves))
    puzzle = replace(puzzle, rules=rules)
    if not tour or rng.random() < 0.15:
        return puzzle
    loose = Rules(tour=True, moves=rules.moves)
    for _ in range(6):
        start, goal = rng.choices(list(puzzle.board.open_cells()), k=2)
        ends = replace(puzzle, start=start, goal=rng.choice([goal, goal, start]))
        if tour := next(every_route(replace(ends, via=(), rules=loose)), None):
            return ends if rng.random() < 0.2 else _allowing(ends, tour[2], rng)
    return puzzle


def _allowing(puzzle, rolls, rng):
    """The puzzle with its labels, stops and faces changed so that these rolls finish it."""
    rules, rows = puzzle.rules, [list(row) for row in puzzle.board.rows]
    path, dice = [puzzle.start], [rng.choice(puzzle.dice) if rules.any_start else puzzle.die]
    for roll in rolls:
        x, y = (along + step for along, step in zip(path[-1], STEPS[roll], strict=True))
        path, dice = [*path, (x, y)], [*dice, dice[-1].rolled(roll)]
        if rows and rows[y][x] >= 0 and rules.numbers != "weight":
            side, when = rules.numbers.split("-")
            rows[y][x] = getattr(dice[-2 if when == "before" else -1], side)
    shows = tuple((side, getattr(dice[-1], side)) for side, _ in rules.goal_shows)
    rules = replace(rules, goal_shows=shows, never_top=rules.never_top - {d.top for d in dice})
    via = tuple(path[at] for at in sorted(rng.choices(range(len(path)), k=len(puzzle.via))))
    board = replace(puzzle.board, rows=tuple(map(tuple, rows)))
    return replace(puzzle, via=via, board=board, rules=rules)


def every_route(puzzle, longest=None):
    """(cost, starting die, rolls) of each tour, or else of each route up to so long."""
    board, rules = puzzle.board, puzzle.rules
    turned = {puzzle.die.turned(orientation) for orientation in range(24)}
    if rules.tour:
        cells = product(range(board.width), range(board.height))
        longest = sum(board.number(cell) != WALL for cell in cells) - (puzzle.start != puzzle.goal)

    def charge(cell, die):
        number = board.number(cell)
        weight = number if number >= 0 and rules.numbers == "weight" else 1
        return weight * {"bottom": die.bottom, "top": die.top, "rolls": 1}[rules.charge]

    def onwards(cell, die, via, landed, rolls, cost):
        while via and via[0] == cell:
            via = via[1:]
        shows = all(getattr(die, side) == face for side, face in rules.goal_shows)
        enough = len(rolls) == longest if rules.tour else rolls or not rules.must_move
        if cell == puzzle.goal and not via and shows and enough:
            yield cost, rolls
        if rules.tour and rolls and cell == puzzle.goal:
            return
        left = longest - len(rolls) - 1
        for roll in sorted(rules.moves):
            to, after = (cell[0] + STEPS[roll][0], cell[1] + STEPS[roll][1]), die.rolled(roll)
            number = board.number(to)
            shown = {"top-before": die.top, "top-after": after.top, "bottom-after": after.bottom}
            if not (
                number == WALL
                or abs(to[0] - puzzle.goal[0]) + abs(to[1] - puzzle.goal[1]) > left
                or (rules.tour and to in landed)
                or tuple(sorted((cell, to))) in board.fences
                or after.top in rules.never_top
                or (number >= 0 and shown.get(rules.numbers, number) != number)
            ):
                yield from onwards(
                    to, after, via, landed | {to}, rolls + roll, cost + charge(to, after)
                )

    landed = {puzzle.start} - {puzzle.goal}
    for die in sorted(turned) if rules.any_start else [puzzle.die]:
        if die.top not in rules.never_top:
            first = charge(puzzle.start, die) * (rules.charge_start and rules.charge != "rolls")
            for cost, rolls in onwards(puzzle.start, die, puzzle.via, landed, "", first):
                yield cost, die, rolls


def best_routes(puzzle, longest=None):
    """The least cost of `every_route`, and each (die, rolls) with the fewest rolls at it."""
    routes = list(every_route(puzzle, longest))
    best = min(((cost, len(rolls)) for cost, _, rolls in routes), default=(None, None))
    return best[0], {(die, rolls) for cost, die, rolls in routes if (cost, len(rolls)) == best}
