"""A snake's result in words and in rows."""

from collections.abc import Iterator
from typing import Any

from cubeworks.models.inputs.snake.notations import segments_of
from cubeworks.models.result import Result, Status
from cubeworks.models.snake.backtrack import naive_space
from cubeworks.models.snake.puzzle import SLOT, Folding, SnakePuzzle
from cubeworks.models.snake.shape import lettered
from cubeworks.models.snake.twists.linkage import plannable
from cubeworks.reports.captions import counted, outcome_lines, suggestion_lines, wrapped
from cubeworks.reports.snake.conflict import conflict_lines
from cubeworks.reports.snake.text import folding_lines, layer_lines
from cubeworks.reports.snake.twists import BALLS

COLUMNS = ("name", "folding", "cubelet", "x", "y", "z")
FOLDINGS_SHOWN = 20


def place(puzzle: SnakePuzzle) -> str:
    return str(puzzle.shape)


def summary(puzzle: SnakePuzzle, result: Result) -> str:
    chain = "loop" if puzzle.loop else "chain"
    words = f"A {chain} of {counted(len(puzzle.shape), 'cubelet')} for the {puzzle.shape}."
    if result.count is not None:
        words += f" {counted(result.count, 'folding')}, up to the symmetries of the shape."
    elif result.count_at_least:
        words += f" At least {counted(result.count_at_least, 'folding')}."
    return words


def rows(result: Result) -> Iterator[tuple[Any, ...]]:
    foldings = result.foldings or ([result.cells] if result.cells else [])
    for number, folding in enumerate(foldings, 1):
        for cubelet, cell in enumerate(folding, 1):
            yield (result.name, number, cubelet, *cell)


def text_lines(puzzle: SnakePuzzle, result: Result) -> list[str]:
    what = "loop" if puzzle.loop else "chain"
    lines = wrapped(
        f"{result.name}: a {what} of {len(puzzle.shape)} cubelets for the {puzzle.shape}"
    )
    lines += wrapped(f"Read as {puzzle.notation}. Its joints (S straight, T turn) are:")
    lines += wrapped(puzzle.chain, "  ")
    if not puzzle.loop and SLOT not in puzzle.chain:
        lines += wrapped("Segments: " + " ".join(map(str, segments_of(puzzle.chain))))
    lines += outcome_lines(result, _naive(result, puzzle)) + _counts(result, puzzle)
    lines += _on_the_toy(result, puzzle)
    if suggestions := suggestion_lines(result):
        lines += ["", *suggestions]
    if result.conflict is not None:
        lines += ["", *conflict_lines(puzzle, result)]
    if result.raw is not None:
        fixed = "with only the start and first direction fixed, as a direction for each segment"
        lines += ["", *wrapped(f"{counted(len(result.raw), 'folding')} {fixed}:")]
        lines += [" ".join(f"({x},{y},{z})" for x, y, z in raw) for raw in result.raw]
    elif result.foldings and len(result.foldings) > 1:
        for number, folding in enumerate(result.foldings[:FOLDINGS_SHOWN], 1):
            shown = _first(result, puzzle, folding) if number == 1 else layer_lines(puzzle, folding)
            lines += ["", f"Folding {number}", *shown]
        if (more := len(result.foldings) - FOLDINGS_SHOWN) > 0:
            lines += ["", f"... and {more:,} more; --json and --csv give them all."]
    elif result.cells and (
        result.foldings or result.flat or (result.count, result.count_at_least) == (None, None)
    ):
        lines += ["", *_first(result, puzzle, result.cells)]
    return lines


def _first(result: Result, puzzle: SnakePuzzle, cells: Folding) -> list[str]:
    return folding_lines(puzzle, cells, result.twists, hint=not result.reason)


def _on_the_toy(result: Result, puzzle: SnakePuzzle) -> list[str]:
    """How to go on after undoing, or why there is no plan of twists."""
    if result.keep:
        kept = lettered(puzzle.folded[: result.keep - 1])
        return wrapped(
            f"Cubelets 1-{result.keep} can stay. For the steps from there, use --folded {kept}"
        )
    if result.status == Status.SOLVED and result.reason:
        return wrapped(f"No twists: {result.reason}." + f" {BALLS}" * plannable(puzzle))
    return []


def rejected_lines(puzzle: SnakePuzzle, result: Result) -> list[str]:
    if result.cells is None:
        return []
    cells = " ".join(f"{k}:({x},{y},{z})" for k, (x, y, z) in enumerate(result.cells, 1))
    lines = wrapped(f"Its cubelets are at {cells}")
    if sorted(result.cells) == list(puzzle.shape.cells):
        lines += ["", *layer_lines(puzzle, result.cells)]
    return lines


def _naive(result: Result, puzzle: SnakePuzzle) -> str:
    if result.method != "backtrack":
        return ""
    turns, slots = naive_space(puzzle)
    words = f" visited, of a naive 4^{turns}" + (f" x 5^{slots}" if slots else "")
    return words + (f" = {4**turns * 5**slots:,}" if turns + slots <= 20 else "")


def _counts(result: Result, puzzle: SnakePuzzle) -> list[str]:
    if result.count:
        number = counted(result.count, "folding")
    elif result.count_at_least is not None:
        number = f"Incomplete: at least {counted(result.count_at_least, 'folding')}"
    else:
        return []
    target = "box" if puzzle.shape.is_box else "shape"
    pins = " that keep the pins in place" if puzzle.pins else ""
    number += " from the folded part on" if puzzle.folded else ""
    numbered = "as given" if puzzle.loop else "from the chain's first end"
    words = (
        f"{number}, counted up to the rotations and mirror images of the {target}{pins}, "
        f"with the cubelets numbered {numbered}."
    )
    if result.own_rules:
        words += " A folding counts if any of its images is a solution of the model."
    if result.distinct not in (None, result.count):
        words += f" Renumbering leaves {result.distinct:,} distinct."
    return wrapped(words)
