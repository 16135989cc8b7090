"""One self-contained HTML page that shows a result."""

from cubeworks.models.result import Result
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.reports.captions import printable, summary, verdict
from cubeworks.reports.rolling.page import rolling_context
from cubeworks.reports.snake.page import snake_context
from cubeworks.reports.templates import render


def page(result: Result) -> str:
    """Without an answer the page shows the puzzle and the reason."""
    heading = {
        "name": printable(result.name),
        "summary": summary(result),
        "verdict": verdict(result),
        "status": result.status.value,
    }
    if isinstance(result.puzzle, SnakePuzzle):
        return render("snake.html", **heading, **snake_context(result.puzzle, result))
    if isinstance(result.puzzle, RollingPuzzle):
        return render("rolling.html", **heading, **rolling_context(result.puzzle, result))
    return render("answer.html", **heading)
