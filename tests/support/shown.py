"""Results to show, some made by hand to be of any size or oddity, and the words that are shown."""

import html
import json
import random
import re
from dataclasses import replace
from functools import cache
from unittest import mock

import cubeworks
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.rolling.baselines import astar
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.route import Route
from cubeworks.models.run.solve import illustrated
from cubeworks.models.search import Search
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.reports.console.text import full_text
from cubeworks.reports.page import page
from support.cases import ROOT
from support.dice import EXAMPLE
from support.snakes import joints_of, random_walk

MOVES = {"R": (1, 0, 0), "L": (-1, 0, 0), "F": (0, 1, 0), "B": (0, -1, 0), "U": (0, 0, 1)}
MOVES["D"] = (0, 0, -1)
ODD_NAMES = ["<script>alert(1)</script>", "</script><!--", r"$\frac{x$ and $x$", "a\x00\x1b[2J\nb"]
EXAMPLES = ROOT / "models/examples"
solved = cache(cubeworks.solve)


def example(name, **options):
    return solved(EXAMPLES / f"{name}.toml", EXAMPLES / f"{name}.py", **options)


@cache
def small_tray():
    data = {"begin": ["NW", "WD", "D."], "end": ["D?", ".?", "?W"]}
    puzzle = {"start": [1, 0], "board": {"width": 2, "height": 3}, "data": data}
    return cubeworks.solve(puzzle, EXAMPLES / "tray.py")


def shown(result, medium="page"):
    """As the runner completes it."""
    return illustrated(result, Search(Options(shown=medium)))


def page_of(result):
    return page(shown(result))


def page_data(markup):
    return json.loads(re.search('type="application/json">(.*?)</script>', markup)[1])


def page_words(markup):
    """What the page says outright, and what its script has to say."""
    body = re.sub(r"<(script|style).*?</\1>|<[^>]*>", " ", markup, flags=re.S)
    scripted = json.dumps(page_data(markup)["answers"], ensure_ascii=False).replace('\\"', '"')
    return " ".join(f"{html.unescape(body)} {scripted}".split())


def text_words(result):
    return " ".join(full_text(shown(result, "text")).split())


def figure_of(result):
    """The picture, without the time that it takes to render it."""
    from matplotlib.figure import Figure

    from cubeworks.reports.plot import picture

    with mock.patch.object(Figure, "savefig", autospec=True) as save:
        picture(shown(result, "picture"), "png")
    return save.call_args.args[0]


def picture_words(result):
    from matplotlib.text import Text

    return " ".join(" ".join(one.get_text() for one in figure_of(result).findobj(Text)).split())


def everywhere(result):
    """The words in the terminal, on the page and in the picture."""
    return text_words(result), page_words(page_of(result)), picture_words(result)


def folded(cells, loop=False, name="snake", **fields):
    """The result of the puzzle that these cells fold."""
    puzzle = SnakePuzzle(joints_of(cells, loop), Shape.of(cells), loop, name=name)
    return Result(name=name, status=Status.SOLVED, puzzle=puzzle, cells=tuple(cells), **fields)


def classic():
    cells = [(0, 0, 0)]
    for letter in "RRFFLLUURDRBBLLUFDDRUUBRFF":
        cells.append(tuple(a + b for a, b in zip(cells[-1], MOVES[letter], strict=True)))
    return folded(cells, name="Classic")


def ploughed(a, b, c):
    """A folding of any box that runs to and fro, layer after layer."""
    layer = [(x, y) for y in range(b) for x in range(a)[:: -1 if y % 2 else 1]]
    return folded([(x, y, z) for z in range(c) for x, y in layer[:: -1 if z % 2 else 1]])


@cache
def random_foldings():
    """Solved puzzles with a mix of loops, slots, shapes and pins."""
    results = []
    for seed in range(16):
        rng = random.Random(seed)
        box = Shape.box(*rng.choice([(2, 2, 3), (3, 3, 2), (3, 1, 3), (2, 4, 2)]))
        result = folded(random_walk(rng, box.cells[seed % 2 :], loop := seed % 3 == 0), loop)
        chain = result.puzzle.chain
        if seed % 4 == 1:
            chain = "".join(rng.choice([joint, "?"]) for joint in chain)
        pins = ((2, result.cells[2]),) if seed % 5 == 2 else ()
        results.append(replace(result, puzzle=replace(result.puzzle, chain=chain, pins=pins)))
    return results


def unsolved(puzzle, reason="no way was found", status=Status.UNSOLVABLE):
    return Result(name=puzzle.name, status=status, puzzle=puzzle, reason=reason)


def routed(puzzle, text):
    """The result of taking this route, with the goal moved to where it ends."""
    route = Route.parse(text)
    end = replay(puzzle, route).steps[-1]
    return Result(
        name=puzzle.name,
        status=Status.SOLVED,
        puzzle=replace(puzzle, goal=end.cell),
        route=route,
        rolls=route.rolls,
        cost=end.cost,
    )


def rolled(puzzle):
    found = astar(puzzle, Search())
    return routed(puzzle, str(found.answers[0])) if found.answers else unsolved(puzzle, found.proof)


def far():
    """The goal is 10**20 cells away, and neither it nor the cost is exact as a float."""
    return routed(EXAMPLE, f"FR(FFRR){5 * 10**19 + 1}F")
