"""A result in words, for the terminal."""

import textwrap

from cubeworks.models.inputs.snake.notations import segments_of
from cubeworks.models.result import Result, Status
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.verdict import Verdict
from cubeworks.models.snake.backtrack import naive_space
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.reports.captions import counted, printable, rolling_rules
from cubeworks.reports.rolling.frames import letters, path_of
from cubeworks.reports.rolling.text import route_lines
from cubeworks.reports.snake.text import folding_lines, layer_lines

WIDTH = 79
FOLDINGS_SHOWN = 20
ROUTE_SHOWN = 240


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_on_hyphens=False,
    )


def full_text(result: Result) -> str:
    puzzle = result.puzzle
    if isinstance(puzzle, SnakePuzzle):
        lines = _snake_lines(result, puzzle)
    else:
        assert isinstance(puzzle, RollingPuzzle)
        lines = _rolling_lines(result, puzzle)
    return "\n".join(lines)


def brief_text(result: Result) -> str:
    """One line, for a long batch."""
    if result.status != Status.SOLVED:
        outcome = f"{result.status}: {result.reason}"
    elif result.cost is not None:
        outcome = f"cost {result.cost} in {counted(result.rolls or 0, 'roll')}"
    else:
        outcome = "folds" if result.count is None else counted(result.count, "folding")
    chain = f" {result.chain}" if result.chain else ""
    return printable(f"{result.name}{chain}: {outcome} ({result.method})")


def timus_text(result: Result) -> str:
    """The cost and then the squares, as the judge wants them."""
    assert isinstance(result.puzzle, RollingPuzzle)
    cells = path_of(result.puzzle.start, letters(Route.parse(result.route or "")))
    return " ".join([str(result.cost), *(f"{chr(ord('a') + x)}{y + 1}" for x, y in cells)])


def verdict_text(verdict: Verdict) -> str:
    if not verdict.legal:
        return printable(f"Illegal: {verdict.reason}.")
    if verdict.cost is None:
        return "Legal: the chain fills the shape."
    legal = f"Legal: the route costs {verdict.cost} in {counted(verdict.rolls or 0, 'roll')}."
    if verdict.optimum is None:
        return printable(f"{legal} The optimum isn't known: {verdict.reason}.")
    above = verdict.cost - verdict.optimum
    return f"{legal} The optimum is {verdict.optimum}, " + (
        f"{above} less." if above else "so it is optimal."
    )


def suggestion_lines(result: Result) -> list[str]:
    if not result.suggestions:
        return []
    if result.status in (Status.SOLVED, Status.STOPPED):
        heading = "This chain is one slip away from a toy on sale. If that is your toy, recount:"
    else:
        heading = "One slip would explain it. These chains do fold; recount at the place named:"
    lines = [heading]
    for number, suggestion in enumerate(result.suggestions, 1):
        toy = f". This gives {suggestion.toy}" if suggestion.toy else ""
        lines += [
            *wrapped(f"{number}. At {suggestion.slip}{toy}.", "  "),
            f"     {suggestion.chain}",
        ]
    return lines


def _outcome(result: Result) -> list[str]:
    method = METHODS.get(result.method or "")
    if not result.effort and result.status == Status.UNSOLVABLE:
        return wrapped(f"Unsolvable: {result.reason}.")
    effort = f"{result.effort:,} {method.unit if method else 'steps'}"
    if result.method == "backtrack" and isinstance(result.puzzle, SnakePuzzle):
        turns, slots = naive_space(result.puzzle)
        effort += f" visited, of a naive 4^{turns}" + (f" x 5^{slots}" if slots else "")
        effort += f" = {4**turns * 5**slots:,}" if turns + slots <= 20 else ""
    how = f"by {result.method} in {result.seconds:.3f} s ({effort})"
    if result.status == Status.SOLVED:
        return wrapped(f"Solved {how}.")
    if result.status == Status.UNSOLVABLE:
        return wrapped(f"Unsolvable: {result.reason}. Proved {how}.")
    return wrapped(f"Stopped: {result.reason}. Searched {how}.")


def _snake_lines(result: Result, puzzle: SnakePuzzle) -> list[str]:
    what = "loop" if puzzle.loop else "chain"
    lines = wrapped(
        f"{result.name}: a {what} of {len(puzzle.shape)} cubelets for the {puzzle.shape}"
    )
    lines += wrapped(f"Read as {puzzle.notation}. Its joints (S straight, T turn) are:")
    lines += wrapped(puzzle.chain, "  ")
    if not puzzle.loop and SLOT not in puzzle.chain:
        lines += wrapped("Segments: " + " ".join(map(str, segments_of(puzzle.chain))))
    lines += _outcome(result) + _counts(result, puzzle)
    if suggestions := suggestion_lines(result):
        lines += ["", *suggestions]
    if result.raw is not None:
        fixed = "with only the start and first direction fixed, as a direction for each segment"
        lines += ["", *wrapped(f"{counted(len(result.raw), 'folding')} {fixed}:")]
        lines += [" ".join(f"({x},{y},{z})" for x, y, z in raw) for raw in result.raw]
    elif result.foldings and len(result.foldings) > 1:
        for number, folding in enumerate(result.foldings[:FOLDINGS_SHOWN], 1):
            shown = folding_lines if number == 1 else layer_lines
            lines += ["", f"Folding {number}", *shown(puzzle, folding)]
        if (more := len(result.foldings) - FOLDINGS_SHOWN) > 0:
            lines += ["", f"... and {more:,} more; --json and --csv give them all."]
    elif result.cells and (
        result.foldings or (result.count, result.count_at_least) == (None, None)
    ):
        lines += ["", *folding_lines(puzzle, result.cells)]
    return lines


def _counts(result: Result, puzzle: SnakePuzzle) -> list[str]:
    if result.count:
        number = counted(result.count, "folding")
    elif result.count_at_least is not None:
        number = f"Incomplete: at least {counted(result.count_at_least, 'folding')}"
    else:
        return []
    target = "box" if puzzle.shape.is_box else "shape"
    pins = " that keep the pins in place" if puzzle.pins else ""
    numbered = "as given" if puzzle.loop else "from the chain's first end"
    words = (
        f"{number}, counted up to the rotations and mirror images of the {target}{pins}, "
        f"with the cubelets numbered {numbered}."
    )
    if result.distinct not in (None, result.count):
        words += f" Renumbering leaves {result.distinct:,} distinct."
    return wrapped(words)


def _rolling_lines(result: Result, puzzle: RollingPuzzle) -> list[str]:
    lines = wrapped(f"{result.name}: from {puzzle.start} to {puzzle.goal} on the {puzzle.board}")
    lines += wrapped(" ".join(rolling_rules(puzzle))) + _outcome(result)
    if result.route is None:
        return lines
    cost = (
        f"Cost {result.cost}"
        if result.best_cost is None
        else f"Not proved best: cost {result.best_cost}"
    )
    route = result.route or "the start already finishes the puzzle"
    if len(route) > ROUTE_SHOWN:
        route = f"{route[:ROUTE_SHOWN]}... (abridged; --json has it all)"
    lines += wrapped(f"{cost} in {counted(result.rolls or 0, 'roll')}: {route}")
    return [*lines, "", *route_lines(puzzle, Route.parse(result.route))]
