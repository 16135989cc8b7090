"""Random chains, and the many ways in which people write one down."""

import re
from itertools import accumulate, groupby, pairwise
from textwrap import wrap

import cubeworks
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape

WRAPPERS = [
    "@",
    "[@]",
    "runs = [@]",
    "val s = List(@)",
    "“@”",
    "int snake[] = {@}; // my toy",
    "toy([@]).  % bought at a fair",
    "# 3x3x3\n@",
    "My snake cube\n@",
    "\ufeff@\u200e",
]


def random_chain(rng, box, folds, solve):
    """One that folds, or else one that `solve` proves not to, though its segments fit the box."""
    wanderer = Wanderer(shape := Shape.box(*box), False, rng)
    wanderer.shuffle()
    chain = wanderer.chain()
    while not folds and solve(SnakePuzzle(chain, shape)).status == "solved":
        at = rng.randrange(len(chain))
        slipped = chain[:at] + rng.choice("ST") + chain[at + 1 :]
        if "S" * (max(box) - 1) not in slipped:
            chain = slipped
    return chain


def chain_or_offer(fields):
    """The chain that is read, or if the text is refused as ambiguous, each that is offered."""
    try:
        return [cubeworks.load(fields).chain]
    except cubeworks.InputError as error:
        return re.findall(r"gives ([ST?]+)", str(error))


def staircase(chain):
    moves = [(1, 0)]
    for joint in chain:
        moves.append(moves[-1] if joint == "S" else moves[-1][::-1])
    return list(accumulate(moves, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))


def drawn(marks, ground=" "):
    width, height = (max(axis) + 1 for axis in zip(*marks, strict=True))
    lines = ("".join(marks.get((x, y), ground) for x in range(width)) for y in range(height))
    return "\n".join(line.rstrip() for line in lines)


def drawings(chain, rng):
    cells, mark = staircase(chain), rng.choice("Xo#*@█0")
    yield drawn(dict.fromkeys(cells, mark), rng.choice(" ."))
    yield drawn(dict.fromkeys(cells, rng.choice([f"{mark} ", "[]", mark * 2])), "  ")
    yield drawn({(y, x): mark for x, y in cells})
    lined, corded = {}, {(2 * x, 2 * y): "o" for x, y in cells}
    for k, (x, y) in enumerate(cells):
        u, v = cells[k - 1 if k else 1]
        line = "-" if v == y else "|"
        lined[x, y] = "+" if f"S{chain}S"[k] == "T" else line
        corded[x + u, y + v] = line
    yield from (drawn(lined), drawn(corded))


def moves(chain, rng, names):
    """A random layout, with the six directions called by these names, each beside its opposite."""
    ways = [rng.randrange(6)]
    for joint in chain:
        sideways = [way for way in range(6) if way // 2 != ways[-1] // 2]
        ways.append(ways[-1] if joint == "S" else rng.choice(sideways))
    return [names[way] for way in ways]


def joints(chain, rng):
    pairs = ["ST", "01", "10", "-L", "-.", "12", "SC", "FT", "ab", "=+", "IX", "#L"]
    straight, turn = rng.choice(pairs)
    inner = [straight if joint == "S" else turn for joint in chain]
    for end in ("", straight, turn, rng.choice("E*9")):
        yield [*end, *inner, *end]
    for end in (straight, turn):
        yield rng.choice([[end, *inner], [*inner, end]])


def lists(chain, rng):
    runs = [len(run) for run in chain.split("T")]
    yield from ([run + more for run in runs] for more in range(3))
    yield [runs[0] + 2, *(run + 1 for run in runs[1:])]
    yield [*(run + 1 for run in runs[:-1]), runs[-1] + 2]
    yield [len(list(row)) for _, row in groupby(y for _, y in staircase(chain))]
    for first in (0, 1):
        turns = [k for k, joint in enumerate(chain, first + 1) if joint == "T"]
        last = first + len(chain) + 1
        yield rng.choice([turns, turns, [first, *turns], [*turns, last], [first, *turns, last]])
    yield [way for i, run in enumerate(runs) for way in "UR"[i % 2] * (run + 1)]
    yield moves(chain, rng, "RLFBUD")
    yield moves(chain, rng, ["+x", "-x", "+y", "-y", "+z", "-z"])
    yield from joints(chain, rng)


def forms(chain, rng):
    yield from drawings(chain, rng)
    cells = [(x - 3, y, 7) for x, y in staircase(chain)]
    yield from (str(cells), str([cell[:2] for cell in cells]))
    yield "x y z\n" + "\n".join(" ".join(map(str, cell)) for cell in cells)
    yield str(
        moves(chain, rng, [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
    )
    corners = [0, *(k for k, joint in enumerate(chain, 1) if joint == "T"), len(chain) + 1]
    yield str([list(range(a, b + 1)) for a, b in pairwise(corners)])
    yield str([(a + 1, b + 1) for a, b in pairwise(corners)])
    for entries in joints(chain, rng):
        rows = ["{}\t{}", "{}. {}", "{},{}", "{}: {}", "{}.0 {}", '"{}";"{}"', "{1} {0}"]
        row, first = rng.choice(rows), rng.randrange(2)
        table = [row.format(*pair) for pair in enumerate(entries, first)]
        yield "\n".join(["piece\tbend"] * rng.randrange(2) + table)
    for entries in lists(chain, rng):
        single = all(len(str(entry)) == 1 for entry in entries)
        between = rng.choice([",", ", ", " ", "\n", *["", "\u200b"] * single])
        text = between.join(map(str, entries))
        lines = wrap(text, rng.randrange(6, 70), break_long_words=single, break_on_hyphens=False)
        lines = text.split() if between == "\n" else lines
        yield rng.choice(WRAPPERS).replace("@", rng.choice(["\n", "\n ", "\n    "]).join(lines))
