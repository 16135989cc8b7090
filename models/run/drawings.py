"""Adds to a result what its model file says of its rules, and of how its answers look."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from cubeworks.models.drawing import Drawing
from cubeworks.models.errors import Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.result import CHOICES, Result
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle

SECONDS = 5
"""For all of a result's drawings. They come after the time limit, so a stopped run has them too."""
LONGEST_ROUTE, MOST_STATES = 1_000, 10_000
"""The most rolls in a route that is drawn, and in all of those that are drawn together."""


def prose_of(docstring: str) -> tuple[str, ...]:
    """A docstring's paragraphs, less those that are indented commands or a doctest."""
    paragraphs = re.split(r"\n\s*\n", inspect.cleandoc(docstring))
    prose = (text for text in paragraphs if not re.match(r"\s+(?![\s*-]|\d+\.)|>>>", text))
    items = (item for text in prose for item in re.split(r"\n\s*(?=[-*] |\d+\. )", text))
    return tuple(" ".join(item.split()) for item in items if item)


def with_drawings(result: Result, file: ModelFile, relaxed: bool) -> Result:
    """If the time runs out, the answers that are drawn by then keep their drawings.

    A function may count on a legal answer. So its failing on an empty one, which shows the puzzle
    alone, or on a `relaxed` one, only leaves that undrawn.
    """
    empty = result.cells is None and result.route is None
    drawings = []
    with suppress(Exception if empty or relaxed else Stopped):
        for series in _each_series(result, file):
            drawings.append(series)
    return replace(result, drawings=tuple(drawings) or None)


def _each_series(result: Result, file: ModelFile) -> Iterator[tuple[Drawing, ...]]:
    if isinstance(puzzle := result.puzzle, SnakePuzzle):
        for folding in (result.foldings or [result.cells or ()])[:CHOICES]:
            yield (_draw_folding(puzzle, folding, file),)
    elif isinstance(puzzle, RollingPuzzle):
        states = 0
        for route in (result.routes or [result.route or Route.of("")])[:CHOICES]:
            states += route.rolls + 1
            if route.rolls > LONGEST_ROUTE or states > MOST_STATES:
                return
            yield _draw_route(puzzle, str(route.expanded()), file)


def _draw_folding(puzzle: SnakePuzzle, folding: Folding, file: ModelFile) -> Drawing:
    assert file.draw_answer
    drawing = file.call(file.draw_answer, puzzle, folding)
    if not isinstance(drawing, Drawing):
        raise file.misbehaving(f"draw_answer must return a cubeworks.Drawing, not {drawing!r:.60}")
    if fault := _fault_for_a_snake(drawing, puzzle):
        raise file.misbehaving(f"draw_answer {fault}")
    return drawing


def _fault_for_a_snake(drawing: Drawing, puzzle: SnakePuzzle) -> str | None:
    length = len(puzzle.joints)
    if drawing.pieces:
        return "gave pieces, which are for a rolling cube"
    if len(drawing.cubelets) not in (0, length):
        return f"gave {len(drawing.cubelets)} cubelets, but the chain has {length}"
    for pair in drawing.pairs:
        if min(pair) < 0 or max(pair) >= length:
            return f"gave the pair {pair}, but the cubelets are counted from 0 to {length - 1}"
    for cell in drawing.cells:
        if cell not in puzzle.shape.index:
            return f"marked {cell}, which is no cell of the {puzzle.shape}"
    return None


def _draw_route(puzzle: RollingPuzzle, rolls: str, file: ModelFile) -> tuple[Drawing, ...]:
    wanted = len(rolls) + 1
    must = "draw_answer must yield a cubeworks.Drawing for the start, and one after each roll"

    def draw() -> tuple[Drawing, ...]:
        assert file.draw_answer
        given = file.draw_answer(puzzle, rolls)
        if not isinstance(given, Iterable):
            raise file.misbehaving(f"{must}, not return {given!r:.60}")
        return tuple(islice(given, wanted + 1))

    series = file.call(draw)
    for drawing in series:
        if not isinstance(drawing, Drawing):
            raise file.misbehaving(f"{must}, not {drawing!r:.60}")
    if len(series) != wanted:
        given = "more" if len(series) > wanted else len(series)
        raise file.misbehaving(f"{must}. That is {wanted} here, but it gave {given}")
    if fault := _fault_for_a_board(series, puzzle):
        raise file.misbehaving(f"draw_answer {fault}")
    return series


def _fault_for_a_board(series: Sequence[Drawing], puzzle: RollingPuzzle) -> str | None:
    for drawing in series:
        if drawing.cubelets or drawing.pairs:
            return "gave cubelets or pairs, which are for a snake"
        for cell in drawing.cells:
            if len(cell) != 2 or not puzzle.board.contains(cell):
                return f"marked {cell}, which is no cell of the {puzzle.board}"
    return None
