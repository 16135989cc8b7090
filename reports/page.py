"""One self-contained HTML page that shows a result."""

from cubeworks.models.result import Result
from cubeworks.reports import views
from cubeworks.reports.captions import advice
from cubeworks.reports.templates import render


def page(result: Result) -> str:
    view = views.view_of(result)
    particulars = {
        "Read from": result.file,
        "Threads": result.workers,
        "Nodes at each depth": " ".join(map(str, result.nodes_by_depth)),
        "Traceback": result.traceback,
    }
    work = [*view.work(), *view.applied()]
    work += [f"{name}: {value}" for name, value in particulars.items() if value]
    context = views.part(kind := view.puzzle.kind, "page").context(view)
    return render(f"{kind}/page.html", view=view, advice=advice(result), work=work, **context)
