"""A modeller's own model or graph, as a method that the runner and `compare` can take."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.families import FAMILIES, Puzzle
from cubeworks.models.family import Method
from cubeworks.models.run.methods import METHODS
from cubeworks.models.search import Search

Build = Callable[[Any], Any]
"""Makes a `SnakeModel` or a graph for a puzzle."""

_MODELS = {kind: METHODS[family.model] for kind, family in FAMILIES.items()}


def variant(label: str, build: Build, puzzle: Puzzle) -> Method:
    base = _MODELS[puzzle.kind]
    solve = partial(_solve, build)
    return Method(label, base.kind, solve, base.unit, takes=base.takes, extends=base)


def puzzle_of(model: Any) -> Puzzle:
    """The puzzle that a `SnakeModel` or a graph was built for."""
    puzzle = getattr(model, "puzzle", None) or getattr(model, "graph", {}).get("puzzle")
    if not isinstance(puzzle, Puzzle):
        raise InputError(
            f"a {type(model).__name__} is not a puzzle, a snake model or a state graph"
        )
    return puzzle


def model_method(model: Any) -> Method:
    puzzle = puzzle_of(model)
    return variant(_MODELS[puzzle.kind].name, lambda _: model, puzzle)


def exported(model: Any) -> str:
    """A `SnakeModel` as a CP-SAT text proto, or a graph as GraphML."""
    if puzzle_of(model).kind == "snake":
        return str(model.cp.proto)
    from cubeworks.models.rolling.model import graphml

    return graphml(model)


def _solve(build: Build, puzzle: Puzzle, search: Search) -> Any:
    model = search.watch(lambda: build(puzzle))
    if puzzle_of(model) != puzzle:
        raise InputError("the variant built a model of another puzzle")
    if puzzle.kind == "snake":
        from cubeworks.models.snake.model import solve_model

        return solve_model(model, search)
    from cubeworks.models.rolling.model import solve_graph

    return solve_graph(model, search)
