"""One self-contained HTML page that shows a result."""

from cubeworks.models.result import Result
from cubeworks.reports import views
from cubeworks.reports.captions import printable, verdict
from cubeworks.reports.templates import render


def page(result: Result) -> str:
    """Without an answer the page shows the puzzle and the reason."""
    heading = {
        "name": printable(result.name),
        "summary": views.summary(result),
        "verdict": verdict(result),
        "status": result.status.value,
    }
    if (puzzle := result.puzzle) is None:
        return render("answer.html", **heading)
    return render(f"{puzzle.kind}/page.html", **heading, **views.page_context(puzzle, result))
