"""A route for the terminal: the die's net, the steps and the board, in plain ASCII."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from textwrap import wrap

from cubeworks.models.drawing import Drawing
from cubeworks.models.result import Result
from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.die import MOVES, Cell, Die
from cubeworks.models.rolling.frame import Frame
from cubeworks.reports.captions import WIDTH, named, printable, wrapped
from cubeworks.reports.rolling.steps import ROLLED_OUT, Step, shown_cells, steps_of
from cubeworks.reports.rolling.view import REPEATS, RollingView, described, where

ROUTES_SHOWN, MOST_ROWS = 20, 30
MOST_STEPS, HEAD, TAIL = 100, 20, 10
"""A route with more steps shows only its head and its tail."""
ARROWS = {"R": ">", "L": "<", "F": "^", "B": "v"}
SIGNS = (
    "S start",
    "G goal",
    "V via",
    "o route",
    "* rolled both ways",
    "# wall",
    "| fence",
    "--- fence",
)


def blocks(view: RollingView) -> Iterator[list[str]]:
    if not (routes := view.routes):
        return
    if view.result.routes:
        yield list(_listed_routes(view))
    else:
        yield wrapped(f"Route: {view.format_route(routes[0])}")
    steps = view.drawn(routes[0]) if view.series(0) else steps_of(view.result, routes[0])
    if die := steps[0].die:
        chosen = ", as chosen" if view.puzzle.rules.any_start else ""
        yield [f"The die at the start{chosen}, unfolded:"]
        yield _net_lines(die)
    if steps[-1].cell or steps[-1].drawing:
        yield ["Each step is (x, y)[cost so far] -> next roll. F is +y, B -y, R +x and L -x."]
        if view.pieces > 1:
            yield ["The cell is that of the piece which has just rolled."]
        yield [line for words in _step_words(steps) for line in wrapped(words) or [""]]
        if routes[0].rolls <= ROLLED_OUT:
            yield from _boards(view, view.drawn(routes[0]))
        yield [line for _, sentence in view.key_to_marks() for line in wrapped(sentence, "  ")]


def judge_text(view: RollingView) -> str:
    """The cost and then the squares, as the Timus judge wants them."""
    cells = (step.cell for step in view.drawn(view.routes[0]) if step.cell)
    return " ".join([str(view.result.cost), *(f"{chr(ord('a') + x)}{y + 1}" for x, y in cells)])


def rejected_lines(result: Result) -> list[str]:
    """The answer of a modeller's model, where it breaks a rule."""
    return [] if result.route is None else wrapped(f"Its route is {result.route or 'empty'}")


def _listed_routes(view: RollingView) -> Iterator[str]:
    for number, route in enumerate(view.routes[:ROUTES_SHOWN], 1):
        yield from wrapped(f"{number}. {view.format_route(route)}", "  ")
    if (more := len(view.routes) - ROUTES_SHOWN) > 0:
        yield f"  ... and {more:,} more; --json has them all"


def _net_lines(die: Die) -> list[str]:
    digits = len(str(max(die)))
    front, back, bottom, top, left, right = (f"[{face:>{digits}}]" for face in die)
    blank = " " * len(top)
    lines = [f"  {blank}{top}{blank}   top", f"  {blank}{back}{blank}   back"]
    lines += [f"  {left}{bottom}{right}   left, bottom, right", f"  {blank}{front}{blank}   front"]
    return [part for line in lines for part in wrap(line, WIDTH)]


def _step_words(steps: Sequence[Step]) -> list[str]:
    def words(number: int) -> str:
        step, then = steps[number], "DONE!" if number == last else f"-> {steps[number + 1].written}"
        place = where(step) if step.cell else ""
        cost = "" if step.cost is None else f"[{step.cost}]"
        looks = named(step.state) if step.state else described(step)
        return f"{place}{cost} {then}   {looks}".strip()

    numbers, last = range(len(steps)), len(steps) - 1
    if last > MOST_STEPS:
        gap = f"... abridged: {len(steps) - HEAD - TAIL:,} steps are left out; --csv has them all"
        return [*map(words, numbers[:HEAD]), gap, *map(words, numbers[-TAIL:])]
    lines = list(map(words, numbers))
    if any(step.repeat > 1 for step in steps):
        lines += ["", f"The steps are abridged. {REPEATS}"]
    return lines


def _boards(view: RollingView, steps: Sequence[Step]) -> Iterator[list[str]]:
    """The route on the board. Where the board changes, it is shown at the start and at the end."""
    first, last = (step.drawing or Drawing() for step in (steps[0], steps[-1]))
    if view.pieces > 1 or first.cells != last.cells:
        yield from _board_blocks(view, steps, first, " at the start")
        yield from _board_blocks(view, steps, last, " at the end")
    else:
        yield from _board_blocks(view, steps, first, "")


def _board_blocks(
    view: RollingView, steps: Sequence[Step], drawing: Drawing, when: str
) -> list[list[str]]:
    """The whole board if it fits, or else the part around the route, or else nothing."""
    puzzle, route = view.puzzle, steps if view.pieces < 2 else ()
    covered, shown = {cell for step in route for cell in step.cells}, shown_cells(steps)
    close, closest = (Frame.around(puzzle, [*puzzle.stops, *shown], margin) for margin in (1, 0))
    for frame in (whole := close.widened(puzzle), close, closest):
        if frame.size[0] > WIDTH or frame.size[1] > MOST_ROWS:
            continue
        signs = {cell: _mark(view, cell, cell in covered) for cell in frame.cells()}
        links = _links(view, frame, route)
        marks = _with_labels(signs, drawing, view.pieces > 1)
        if max(map(len, grid := _grid(frame, marks, links))) <= WIDTH:
            left = (sign for cell, sign in signs.items() if marks[cell].startswith(sign))
            drawn = "".join([*left, *links.values()])
            key = ", ".join(words for words in SIGNS if words.split()[0] in drawn)
            key = f"{key}." if key else ""
            if puzzle.board.largest >= 0 and view.has_die:
                key += f" Numbers are {'weights' if view.weighted else 'labels'}."
            part = "The" if puzzle.board.finite and frame == whole else "Part of the"
            return [[f"{part} {puzzle.board}{when}:"], grid, wrapped(key)]
    if any(drawing.marks()):
        return [[f"The board{when} is too large to print with its marks; --html shows it."]]
    return []


def _mark(view: RollingView, cell: Cell, covered: bool) -> str:
    number, stop = view.puzzle.board.number(cell), view.stops.get(cell)
    if number == OPEN:
        return stop or ("o" if covered else ".")
    return "#" if number == WALL else f"{stop}:{number}" if stop else str(number)


def _with_labels(signs: dict[Cell, str], drawing: Drawing, with_pieces: bool) -> dict[Cell, str]:
    """Our signs, with each cell's label in square brackets and each piece's faces in round ones."""
    labels = {cell: f"[{mark.label}]" for cell, mark in drawing.cells.items()}
    for piece in drawing.pieces if with_pieces else ():
        faces = ", ".join(f"{side} {mark.label}" for side, mark in piece.faces.items())
        labels.update({cell: f"({faces}){labels.get(cell, '')}" for cell in piece.cells})
    labelled = {
        cell: signs[cell].strip(".o") + printable(label)
        for cell, label in labels.items()
        if cell in signs
    }
    return signs | labelled


def _links(view: RollingView, frame: Frame, steps: Sequence[Step]) -> dict[tuple[Cell, Cell], str]:
    """What lies between two neighbouring cells, the lesser first: a fence or an arrow."""
    fences = (pair for pair in view.puzzle.board.fences if all(map(frame.holds, pair)))
    links = {(min(a, b), max(a, b)): "|" if a[1] == b[1] else "---" for a, b in fences}
    for before, step in pairwise(steps):
        (dx, dy), arrow = MOVES[step.roll], ARROWS[step.roll]
        for a, b in (((x, y), (x + dx, y + dy)) for x, y in before.cells):
            if b not in before.cells:
                pair = (min(a, b), max(a, b))
                links[pair] = arrow if links.get(pair, arrow) == arrow else "*"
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
