"""A route for the terminal: the die's net, the steps and the board, in plain ASCII."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import wrap

from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.check import Step, replay
from cubeworks.models.rolling.die import Cell, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.reports.rolling.frames import Frame, frames, stops, written

WIDTH = 80
MOST_STEPS = 100
"""A route with more steps shows only its `HEAD` and `TAIL`."""
HEAD, TAIL = 20, 10
MOST_ROWS = 30
MOST_DRAWN = 2000
"""The most rolls that are drawn on a board."""
ARROWS = {(1, 0): ">", (-1, 0): "<", (0, 1): "^", (0, -1): "v"}
BOTH_WAYS = "*"


def route_lines(puzzle: RollingPuzzle, route: Route) -> list[str]:
    steps = replay(puzzle, route).steps
    lines = [
        f"The die at the start{', as chosen' * puzzle.rules.any_start}, unfolded:",
        "",
        *_net_lines(steps[0].die),
        "",
        "Each step is (x, y)[cost so far] -> next roll. F is +y, B -y, R +x and L -x.",
        "",
        *_step_lines(steps),
    ]
    if board := _board_lines(puzzle, route):
        lines += ["", *board]
    # Only numbers of dozens of digits make a line too long.
    return [line[at : at + WIDTH] for line in lines for at in range(0, len(line) or 1, WIDTH)]


def _net_lines(die: Die) -> list[str]:
    digits = len(str(max(die)))
    front, back, bottom, top, left, right = (f"[{face:>{digits}}]" for face in die)
    blank = " " * len(top)
    return [
        f"  {blank}{top}{blank}   top",
        f"  {blank}{back}{blank}   back",
        f"  {left}{bottom}{right}   left, bottom, right",
        f"  {blank}{front}{blank}   front",
    ]


def _step_lines(steps: Sequence[Step]) -> list[str]:
    def line(number: int) -> str:
        here = f"{steps[number].cell}[{steps[number].cost}]"
        if number == len(steps) - 1:
            return f"{here} DONE!"
        return f"{here} -> {written(steps[number + 1].roll, steps[number + 1].repeat)}"

    numbers = range(len(steps))
    if len(steps) > MOST_STEPS + 1:
        gap = f"... abridged: {len(steps) - HEAD - TAIL:,} steps are left out; --csv has them all"
        return [*map(line, numbers[:HEAD]), gap, *map(line, numbers[-TAIL:])]
    lines = [line(number) for number in numbers]
    if any(step.repeat > 1 for step in steps):
        lines += ["", "The steps are abridged: (rolls)N stands for those rolls, N times over."]
    return lines


def _board_lines(puzzle: RollingPuzzle, route: Route) -> list[str]:
    """The whole board if it fits, or else the part around the route, or else nothing."""
    if route.rolls > MOST_DRAWN:
        return []
    path = route.cells(puzzle.start)
    whole, close = frames(puzzle, path, margin=1)
    for frame in (whole, close, frames(puzzle, path, margin=0)[1]):
        if frame.height > MOST_ROWS or frame.width > WIDTH:
            continue
        marks, links = _marks(puzzle, frame, path), _links(puzzle, frame, path)
        grid = _grid(frame, marks, links)
        if max(map(len, grid)) <= WIDTH:
            part = "The" if puzzle.board.finite and frame == whole else "Part of the"
            key = _key(puzzle, "".join([*marks.values(), *links.values()]))
            return [f"{part} {puzzle.board}:", "", *grid, "", *wrap(key, WIDTH)]
    return []


def _marks(puzzle: RollingPuzzle, frame: Frame, path: list[Cell]) -> dict[Cell, str]:
    named, visited = stops(puzzle), set(path)
    marks = {}
    for cell in frame.cells():
        number = puzzle.board.number(cell)
        if number == WALL:
            marks[cell] = "#"
        elif number == OPEN:
            marks[cell] = named.get(cell, "o" if cell in visited else ".")
        else:
            marks[cell] = f"{named[cell]}:{number}" if cell in named else str(number)
    return marks


def _links(puzzle: RollingPuzzle, frame: Frame, path: list[Cell]) -> dict[tuple[Cell, Cell], str]:
    """What lies between two neighbouring cells, the lesser first: a fence or an arrow."""
    links = {
        (min(a, b), max(a, b)): "|" if a[1] == b[1] else "---"
        for a, b in puzzle.board.fences
        if frame.holds(a) and frame.holds(b)
    }
    for a, b in pairwise(path):
        arrow, pair = ARROWS[b[0] - a[0], b[1] - a[1]], (min(a, b), max(a, b))
        links[pair] = arrow if links.get(pair, arrow) == arrow else BOTH_WAYS
    return links


def _grid(frame: Frame, marks: dict[Cell, str], links: dict[tuple[Cell, Cell], str]) -> list[str]:
    """A line for each row and one between rows, with the coordinates at the left and below."""
    widths = {
        x: max(3, len(str(x)), *(len(marks[x, y]) for y in frame.ys)) | 1 for x in frame.xs
    }  # odd, so that arrows sit under the middle of a mark
    margin = max(len(str(y)) for y in frame.ys) + 2

    def line(label: object, parts: list[str]) -> str:
        return f"{label:>{margin}}  {''.join(parts)}".rstrip()

    lines = []
    for y in reversed(frame.ys):
        row = [
            marks[x, y].center(width) + links.get(((x, y), (x + 1, y)), " ")
            for x, width in widths.items()
        ]
        below = [
            links.get(((x, y - 1), (x, y)), "").center(width) + " " for x, width in widths.items()
        ]
        lines += [line(y, row), line("", below)]
    return [*lines, line("", [str(x).center(width) + " " for x, width in widths.items()])]


def _key(puzzle: RollingPuzzle, drawn: str) -> str:
    """Explains the signs that are in the drawing."""
    signs = {
        "S": "S start",
        "G": "G goal",
        "V": "V via",
        "o": "o route",
        BOTH_WAYS: "* rolled both ways",
        "#": "# wall",
        "|": "| fence",
        "---": "--- fence",
    }
    key = ", ".join(words for sign, words in signs.items() if sign in drawn) + "."
    if any(number >= 0 for row in puzzle.board.rows for number in row):
        key += f" Numbers are {'weights' if puzzle.rules.numbers == 'weight' else 'labels'}."
    return key
