"""One self-contained HTML page that shows a result."""

from cubeworks.models.result import Result
from cubeworks.reports.captions import advice
from cubeworks.reports.families import view_of
from cubeworks.reports.rolling import page as rolling
from cubeworks.reports.snake import page as snake
from cubeworks.reports.snake.view import SnakeView
from cubeworks.reports.templates import render

MOST_IMPROVEMENTS = 20


def page(result: Result) -> str:
    view = view_of(result)
    particulars = {
        "Read from": result.file,
        "Threads": result.workers,
        "Nodes at each depth": " ".join(map(str, result.nodes_by_depth)),
        "Best cost so far": ", ".join(
            f"{cost:,.15g} at {seconds:.3f} s"
            for seconds, cost in result.improvements[-MOST_IMPROVEMENTS:]
        ),
        "Traceback": result.traceback,
    }
    work = [*view.work(), *view.applied()]
    work += [f"{name}: {value}" for name, value in particulars.items() if value]
    context = snake.context(view) if isinstance(view, SnakeView) else rolling.context(view)
    template = f"{view.puzzle.kind}/page.html"
    return render(template, view=view, advice=advice(result), work=work, **context)
