"""Boards to tour."""

import random
from itertools import pairwise

import cubeworks

DIE = [1, 6, 5, 2, 3, 4]
LETTERS = {(0, 1): "F", (0, -1): "B", (1, 0): "R", (-1, 0): "L"}


def plain(side, closed=False, **rules):
    """From one corner to the next, or back to itself."""
    goal, board = [0 if closed else side - 1, 0], {"width": side, "height": side}
    fields = {"die": DIE, "start": [0, 0], "goal": goal, "board": board}
    return cubeworks.load({**fields, "rules": {"tour": True, **rules}})


def random_path(side, rng):
    """Through every cell of a square, by backbite moves."""
    path = [(x if y % 2 else side - 1 - x, y) for y in range(side) for x in range(side)]
    for _ in range(10 * side**3):
        if rng.random() < 0.5:
            path.reverse()
        dx, dy = rng.choice(list(LETTERS))
        bitten = (path[-1][0] + dx, path[-1][1] + dy)
        if all(0 <= along < side for along in bitten):
            at = path.index(bitten) + 1
            path[at:] = reversed(path[at:])
    return path


def labelled(side, seed, share=1.0, charge="rolls"):
    """A share of the cells show the top face that a random tour has on them."""
    rng, die = random.Random(seed), plain(2).die
    path = random_path(side, rng)
    marks = {path[0]: str(die.top)}
    for (x, y), cell in pairwise(path):
        die = die.rolled(LETTERS[cell[0] - x, cell[1] - y])
        marks[cell] = str(die.top) if rng.random() < share else "."
    rows = [" ".join(marks[x, y] for x in range(side)) for y in reversed(range(side))]
    rules = {"tour": True, "charge": charge, "numbers": "top-after"}
    fields = {"die": DIE, "start": path[0], "goal": path[-1], "board": {"map": "\n".join(rows)}}
    return cubeworks.load({**fields, "rules": rules})
