"""A folding for the terminal: the flat chain, the steps and the layers, in plain ASCII."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import wrap

from cubeworks.models.result import Result
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.shape import Cell, subtract
from cubeworks.reports.captions import WIDTH, printable, wrapped
from cubeworks.reports.snake.view import SnakeView, Still

FOLDINGS_SHOWN = 20
INDENT, GAP, FIRST_END = "  ", "    ", "  first end > "
LAYERS = "The layers from above, with row 1 (the front) on the last line:"


def blocks(view: SnakeView) -> Iterator[list[str]]:
    result, foldings = view.result, view.foldings
    if held := view.in_hand:
        yield wrapped(f"{held.title}. {LAYERS}")
        yield from layer_blocks(held)
    if (flat := view.flat(None, staircase=False)).marked:
        joints, pins = view.blamed_joints, view.blamed_pins
        key = "A * marks a joint, and an @ a pin" if pins else "A * marks a joint"
        yield wrapped(f"{flat.title}. {key}:")
        marks = ["*" if k in joints else "" for k in range(len(flat.cells))]
        for k in pins:
            marks[k] += "@"
        yield from _chain_blocks(flat.cells, marks)
    if raw := list(view.raw()):
        yield wrapped(raw[0]) + raw[1:]
    elif result.foldings or result.flat or (result.count, result.count_at_least) == (None, None):
        for number, cells in enumerate(foldings[:FOLDINGS_SHOWN], 1):
            if len(foldings) > 1:
                yield [f"Folding {number}"]
            if number == 1:
                yield from _step_blocks(view, cells)
            yield from layer_blocks(view.folded(cells))
            yield wrapped(" ".join(view.describe_drawing(cells)))
        if (more := len(foldings) - FOLDINGS_SHOWN) > 0:
            yield [f"... and {more:,} more; --json and --csv give them all."]
        if not foldings:
            yield wrapped(" ".join(view.describe_drawing(None)))
        yield _key_lines(view)


def rejected_lines(result: Result) -> list[str]:
    """The answer of a modeller's model, where it breaks a rule."""
    if result.cells is None or not isinstance(result.puzzle, SnakePuzzle):
        return []
    cells = " ".join(f"{k}:({x},{y},{z})" for k, (x, y, z) in enumerate(result.cells, 1))
    fits = len(set(result.cells) & set(result.puzzle.shape.cells)) == len(result.cells)
    layers = (line for block in layer_blocks(Still("", result.cells)) for line in ("", *block))
    return [*wrapped(f"Its cubelets are at {cells}"), *(layers if fits else ())]


def _key_lines(view: SnakeView) -> list[str]:
    signs = list(view.signs(view.foldings[0])) if view.foldings else []
    if view.foldings and not view.puzzle.fills_shape:
        signs.append("A dot is an empty cell.")
    meanings = (line for _, sentence in view.key_to_marks() for line in wrapped(sentence, INDENT))
    return [*wrapped(" ".join(signs)), *meanings]


def _step_blocks(view: SnakeView, cells: Folding) -> Iterator[list[str]]:
    guide = view.guide(cells)
    yield wrapped(guide.caveat)
    if guide.steps:
        flat = view.flat(cells, staircase=guide.planned)
        yield wrapped(f"{flat.title}:")
        yield from _chain_blocks(flat.cells, [""] * len(cells))
        yield wrapped(guide.start)
        numbered = (f"{k:>4}  {step.marked}" for k, step in enumerate(guide.steps, 1))
        yield [line for words in numbered for line in wrap(words, WIDTH, subsequent_indent=" " * 8)]
    yield [LAYERS]


def _labels(still: Still) -> dict[Cell, str]:
    """What is written in each cell, with no space in it, so that `check` can read it back."""
    labels = dict.fromkeys(still.room, ".")
    for cubelet, number in still.numbers.items():
        star, own = "*" if cubelet in still.marked else "", still.mark(cubelet)
        labels[still.cells[cubelet]] = f"{star}{number}:{own.label}" if own else f"{star}{number}"
    for cell, mark in still.drawing.cells.items():
        labels[cell] += f"[{mark.label}]"
    return {cell: "_".join(printable(label).split()) for cell, label in labels.items()}


def layer_blocks(still: Still) -> Iterator[list[str]]:
    """The cubelet numbers in each layer, side by side where they fit. A layer that is wider than
    the terminal is cut. A dot is an empty cell or, where there is none, a gap in the shape."""
    shape, gap = still.extent, " " if still.empty else "."
    (columns, rows, layers), grids = shape.size, []
    labels = {subtract(cell, shape.corner): label for cell, label in _labels(still).items()}
    digits = max(map(len, labels.values()))
    most = max(1, (WIDTH - len(INDENT) + 1) // (digits + 1))
    for z in range(layers):
        side = "" if layers == 1 else {0: " (bottom)", layers - 1: " (top)"}.get(z, "")
        for xs in (range(left, min(left + most, columns)) for left in range(0, columns, most)):
            part = f", columns {xs[0] + 1}-{xs[-1] + 1}" if columns > most else ""
            grid = [
                " ".join(labels.get((x, y, z), gap).rjust(digits) for x in xs) for y in range(rows)
            ]
            grids.append([f"layer {z + 1}{side}{part}", *reversed(grid)])
    width = max(len(line) for grid in grids for line in grid)
    abreast = max(1, (WIDTH - len(INDENT) + len(GAP)) // (width + len(GAP)))
    for start in range(0, len(grids), abreast):
        lines = zip(*grids[start : start + abreast], strict=True)
        yield [(INDENT + GAP.join(part.ljust(width) for part in line)).rstrip() for line in lines]


def _chain_blocks(cells: Folding, marks: Sequence[str]) -> Iterator[list[str]]:
    """The flat chain, cut into strips that fit the terminal. Dashes lead from one to the next."""
    labels = [f"{number}{mark}" for number, mark in enumerate(marks, 1)]
    pitch = max(map(len, labels)) + 2
    columns = (WIDTH - len(FIRST_END)) // pitch
    for strip, members in groupby(range(len(cells)), lambda k: cells[k][0] // columns):
        cubelets = list(members)
        top, bottom = (pick(cells[k][1] for k in cubelets) for pick in (min, max))
        canvas = [[" "] * (WIDTH + 1) for _ in range(2 * (bottom - top) + 1)]
        for k in cubelets:
            (x, y, _), before = cells[k], cells[max(k - 1, 0)]
            row = 2 * (y - top)
            end = (pitch + 2 if strip else len(FIRST_END) + pitch - 2) + x % columns * pitch
            if rise := y - before[1]:
                canvas[row - rise][end - 1] = "|"
            text = labels[k].rjust(pitch, "-") if x > before[0] else labels[k]
            text = text if k else FIRST_END + text.rjust(pitch - 2)
            canvas[row][end - len(text) : end] = text
        canvas[row][end : end + 2] = "--" if cubelets[-1] < len(cells) - 1 else "  "
        yield ["".join(line).rstrip() for line in canvas]
