"""A folding for the terminal: the flat chain, the steps and the layers, in plain ASCII."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import wrap

from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, Folding, SnakePuzzle
from cubeworks.models.snake.shape import subtract
from cubeworks.models.snake.twists.linkage import Linkage, Twist
from cubeworks.reports.captions import counted
from cubeworks.reports.snake.steps import BLOCKED, Instruction, flat_chain, holding, segments
from cubeworks.reports.snake.twists import BALLS, guide

WIDTH = 80
INDENT = "  "
GAP = "    "
FIRST_END = "first end > "
JOINT_NAMES = {STRAIGHT: "straight", TURN: "a turn", SLOT: "a slot"}


def folding_lines(
    puzzle: SnakePuzzle, cells: Folding, twists: Sequence[Twist] | None = None, hint: bool = True
) -> list[str]:
    """All that somebody with the toy in their hands needs. The `hint` points to `--twists`."""
    return [
        *(
            _step_lines(puzzle, cells, hint)
            if twists is None
            else _twist_lines(puzzle, cells, twists)
        ),
        "",
        "The layers from above, with row 1 (the front) on the last line:",
        "",
        *layer_lines(puzzle, cells),
    ]


def layer_lines(puzzle: SnakePuzzle, cells: Folding) -> list[str]:
    """The cubelet numbers in each layer, side by side where they fit. A dot is a gap."""
    blocks = _layer_blocks(puzzle, cells)
    width = max(len(line) for block in blocks for line in block)
    abreast = max(1, (WIDTH - len(INDENT) + len(GAP)) // (width + len(GAP)))
    lines: list[str] = []
    for start in range(0, len(blocks), abreast):
        for parts in zip(*blocks[start : start + abreast], strict=True):
            lines.append((INDENT + GAP.join(part.ljust(width) for part in parts)).rstrip())
        lines.append("")
    return lines[:-1]


def _layer_blocks(puzzle: SnakePuzzle, cells: Folding) -> list[list[str]]:
    """A titled grid for each layer, or several where a layer is wider than the terminal."""
    columns, rows, layers = puzzle.shape.size
    digits = len(str(len(cells)))
    numbers = {subtract(cell, puzzle.shape.corner): str(k + 1) for k, cell in enumerate(cells)}
    most = (WIDTH - len(INDENT) + 1) // (digits + 1)
    blocks = []
    for z in range(layers):
        side = "" if layers == 1 else {0: " (bottom)", layers - 1: " (top)"}.get(z, "")
        for left in range(0, columns, most):
            xs = range(left, min(left + most, columns))
            part = f", columns {xs[0] + 1}-{xs[-1] + 1}" if columns > most else ""
            grid = [
                " ".join(numbers.get((x, y, z), ".").rjust(digits) for x in xs)
                for y in reversed(range(rows))
            ]
            blocks.append([f"layer {z + 1}{side}{part}", *grid])
    return blocks


def _step_lines(puzzle: SnakePuzzle, cells: Folding, hint: bool) -> list[str]:
    steps = segments(puzzle, cells)
    table = _table(
        "cubelets", "step", [f"{step.first + 1}-{step.last + 1}" for step in steps], steps
    )
    if puzzle.loop:
        table.append(f"{'':>{table[0].index('step')}}The link back to cubelet 1 closes the loop.")
    if blocked := sum(step.mark == BLOCKED for step in steps):
        jams = f"With its tail kept flat, a real toy jams at {counted(blocked, 'step')}."
        table += ["", *wrap(jams + " For an order that never jams, add --twists." * hint, WIDTH)]
    return [
        *wrap(_chain_heading(puzzle), WIDTH),
        "",
        *chain_lines(flat_chain(puzzle, cells)),
        "",
        *wrap(holding(puzzle, cells), WIDTH),
        "",
        *table,
    ]


def _twist_lines(puzzle: SnakePuzzle, cells: Folding, twists: Sequence[Twist]) -> list[str]:
    start, steps = guide(puzzle, cells, twists)
    linkage, _ = Linkage.of(cells)
    return [
        *wrap(
            f"Planned: {counted(len(twists), 'twist')} from flat, each a quarter turn. {BALLS}",
            WIDTH,
        ),
        "",
        "The chain laid flat as a staircase, with its cubelets numbered:",
        "",
        *chain_lines([(x, -y) for x, y, _ in linkage.cells(linkage.flat)]),
        "",
        *wrap(f"{start} Directions are as you see them.", WIDTH),
        "",
        *_table("step", "cubelets", [str(k + 1) for k in range(len(steps))], steps),
    ]


def _table(left: str, right: str, labels: Sequence[str], steps: list[Instruction]) -> list[str]:
    width = max(len(left), *map(len, labels))
    lines = [f"{left:>{width}}  {right}"]
    for label, step in zip(labels, steps, strict=True):
        words = f"{label:>{width}}  {step.words}" + (f" [{step.mark}]" if step.mark else "")
        lines += wrap(words, WIDTH, subsequent_indent=" " * (width + 4), break_on_hyphens=False)
    return lines


def _chain_heading(puzzle: SnakePuzzle) -> str:
    words = "The chain laid flat, with its cubelets numbered"
    if puzzle.loop:
        first, last = JOINT_NAMES[puzzle.joints[0]], JOINT_NAMES[puzzle.joints[-1]]
        words += (
            f", as if the loop were cut between cubelet {len(puzzle.joints)} ({last})"
            f" and cubelet 1 ({first})"
        )
    if SLOT in puzzle.chain:
        words += ". Each slot is set as this folding needs it"
    return words + ":"


def chain_lines(spots: list[tuple[int, int]], labels: Sequence[str] = ()) -> list[str]:
    """The band of the flat chain, cut into strips that fit the terminal."""
    labels = labels or [str(cubelet + 1) for cubelet in range(len(spots))]
    pitch = max(map(len, labels)) + 2
    lines: list[str] = []
    start, margin = 0, INDENT + FIRST_END
    while start < len(spots):
        beyond = spots[start][0] + (WIDTH - len(margin)) // pitch
        stop = next((k for k in range(start, len(spots)) if spots[k][0] >= beyond), len(spots))
        lines += [*_strip(spots, range(start, stop), margin, labels), ""]
        start, margin = stop, INDENT + "--"
    return lines[:-1]


def _strip(
    spots: list[tuple[int, int]], cubelets: range, margin: str, labels: Sequence[str]
) -> list[str]:
    """Some of the chain. `margin` leads up to the first cubelet, and dashes on from the last."""
    digits = max(map(len, labels))
    left, top = spots[cubelets[0]][0], max(spots[k][1] for k in cubelets)
    bottom = min(spots[k][1] for k in cubelets)
    canvas = [[" "] * WIDTH for _ in range(2 * (top - bottom) + 1)]

    def write(row: int, end: int, text: str) -> None:
        canvas[row][end - len(text) : end] = text

    def anchor(cubelet: int) -> tuple[int, int]:
        x, y = spots[cubelet]
        return 2 * (top - y), len(margin) + (x - left) * (digits + 2) + digits

    row, end = anchor(cubelets[0])
    write(row, end, margin + ("-" if cubelets[0] else " ") * digits)
    for a, b in pairwise(cubelets):
        (row_a, _), (row, end) = anchor(a), anchor(b)
        write((row_a + row) // 2, end, "-" * (digits + 2) if row_a == row else "|")
    if cubelets[-1] < len(spots) - 1:
        write(row, end + 2, "--")
    for cubelet in cubelets:
        write(*anchor(cubelet), labels[cubelet])
    return ["".join(line).rstrip() for line in canvas]
