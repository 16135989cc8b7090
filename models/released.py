"""All that serves copies of the first release's two model scripts.

Each of those has a function that both builds and solves, and it is run as it stands. It calls on
inner parts of that release, so for the length of a run their names are bound to stand-ins here.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling import route
from cubeworks.models.rolling.plane import window
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.starts import each_start
from cubeworks.models.search import Search
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.symmetry import symmetries
from cubeworks.models.snake.tally import Tally

_ENTRIES = {"cpsat": ("foldings", "solve_model"), "graph": ("solve", "shortest_trail")}
"""The method that each script was, with the function that it ran and one that marks it out."""


def install() -> None:
    """Puts back the names that the rolling script imports."""
    old = ModuleType("cubeworks.models.rolling.window")
    vars(old).update(vars(window), __name__=old.__name__)
    sys.modules[old.__name__] = old
    vars(route)["Rolled"] = lambda rolls, cost: Outcome(answers=(rolls,), cost=cost)


def run_script(name: str, entry: Callable[..., Any]) -> None:
    """How such a copy starts."""
    names = sys._getframe(1).f_globals
    names[_ENTRIES[name][0]] = entry
    sys.modules["cubeworks.cli"].run_model(names, name)


def entry_for(names: dict[str, Any]) -> str | None:
    """The function that runs a file with these names, if it is such a copy."""
    for method, (entry, mark) in _ENTRIES.items():
        if names.get("Search") is Search and entry in names and mark in names:
            return f".released:{method}"
    return None


@contextmanager
def _bound(names: dict[str, Any], **instead: Any) -> Iterator[None]:
    before = {name: names.get(name) for name in instead}
    names.update(instead)
    try:
        yield
    finally:
        names.update(before)


def cpsat(puzzle: SnakePuzzle, search: Search, file: ModelFile) -> Outcome[Path]:
    """The script broke every symmetry unasked, which is wrong once a rule isn't symmetric. So it
    is shown none, and its model is then solved as any other, with today's settings."""
    from cubeworks.models.snake.cpsat.solve import Solving
    from cubeworks.models.snake.cpsat.strengthenings import SnakeModel

    names, built, solving = file.names, list[Any](), list[Solving]()
    settings = import_module("cubeworks.models.snake.model").SETTINGS
    build, tally = names["build_model"], Tally(puzzle, search, file)

    def recording(*given: Any, **named: Any) -> Any:
        built.append(build(*given, **named))
        return built[-1]

    def solutions(cp: Any, decode: Any, _search: Search) -> Iterator[Path]:
        added = list(names.get("STRENGTHENINGS", ()))
        cp.strengthened = SnakeModel(puzzle, cp, built[-1].at, settings, strengthenings=added)
        names["read_answer"] = lambda _, value: puzzle.folding(decode(value))
        solving.append(Solving(cp.strengthened, puzzle, search, file, tally))
        return solving[-1].foldings()

    solver = SimpleNamespace(solutions=solutions)
    with _bound(names, build_model=recording, cpsat=solver, symmetries=lambda p: symmetries(p)[:1]):
        outcome = tally.outcome(path for path in names["foldings"](puzzle, search))
    return solving[-1].told(outcome) if solving else outcome


def graph(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[route.Route]:
    """The script's search takes costs to be whole numbers, so it is given them as such."""
    from cubeworks.models.rolling.graph.paths import in_whole_numbers

    names, details = file.names, {"uncounted": "a copy of the first release's script doesn't count"}
    find = names["shortest_trail"]

    def shortest_trail(graph: Any, search: Search) -> window.Trail | None:
        whole, units = in_whole_numbers(graph)
        trail: window.Trail | None = find(whole, search)
        return trail and trail._replace(cost=units.worth(trail.cost))

    def settle(puzzle: RollingPuzzle, best_trail: Any) -> Outcome[route.Route]:
        for margin in window.margins(window.OWN_MARGIN):  # until the script finds one too big
            trail = best_trail(window.Window(puzzle, margin))
            if puzzle.board.finite or (trail and trail.real):
                break
        assumed = () if puzzle.board.finite else (window.UNIFORM.format(margin),)
        told = dict.fromkeys(["objective", "bound"], trail and trail.cost)
        told |= details if search.options.exhaustive and trail else {}
        return replace(window.outcome_of(trail, puzzle), details=told, assumed=assumed)

    with _bound(names, shortest_trail=shortest_trail, settle=settle):
        return each_start(names["solve"])(puzzle, search)
