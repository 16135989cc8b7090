"""Chooses the view and the terminal's text for a result's kind of puzzle.

`page.py` and `plot.py` make that choice for themselves, so that the terminal never waits for their
libraries.
"""

from collections.abc import Iterator

from cubeworks.models.result import Result
from cubeworks.reports.rolling import text as rolling_text
from cubeworks.reports.rolling.view import RollingView
from cubeworks.reports.snake import text as snake_text
from cubeworks.reports.snake.view import SnakeView

VIEWS: dict[str, type[SnakeView | RollingView]] = {"snake": SnakeView, "rolling": RollingView}


def view_of(result: Result) -> SnakeView | RollingView:
    assert result.puzzle
    return VIEWS[result.puzzle.kind](result)


def answer_blocks(view: SnakeView | RollingView) -> Iterator[list[str]]:
    """The answer for the terminal, as blocks of lines."""
    return snake_text.blocks(view) if isinstance(view, SnakeView) else rolling_text.blocks(view)


def rejected_lines(result: Result) -> list[str]:
    """The answer of a modeller's model, where it breaks a rule."""
    if result.kind == "snake":
        return snake_text.rejected_lines(result)
    return rolling_text.rejected_lines(result)


def judge_text(result: Result) -> str:
    """A route as the Timus judge wants it."""
    return rolling_text.judge_text(RollingView(result))
