"""The table of methods. A new method is one module and one row here.

A snake method is a generator `(puzzle, search)` of paths, one for each class of foldings; running
out is its proof that there are no more. A rolling method returns a `Rolled`, or raises
`Unsolvable`. Either may raise `Stopped`, and its module may have a `warm_up(puzzle)` that compiles.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from cubeworks.models.errors import InputError, Unsupported, did_you_mean
from cubeworks.models.result import Puzzle
from cubeworks.models.rolling import capacity as rolling
from cubeworks.models.snake import capacity as snake

FEATURES = {
    "snake": {
        "loop": "a closed loop",
        "slots": "slotted cubelets",
        "shape": "a shape other than a box",
        "pins": "pins",
        "count": "counting or listing all foldings",
    },
    "rolling": {
        "plane": "the unbounded plane",
        "strip": "an endless strip",
        "board": "a finite board",
        "map": "a map",
        "fences": "fences",
        "via": "via cells",
        "charge": "another charge",
        "never_top": "never_top",
        "goal_shows": "goal_shows",
        "must_move": "must_move",
    },
}
"""What a puzzle may ask of a method, with the words for it in a message."""


@dataclass(frozen=True)
class Method:
    name: str
    kind: str
    entry: str | Callable[..., Any]
    """The function, or its `module:name` in the package of its kind, imported on first use."""
    unit: str
    """What its effort counts."""
    summary: str = ""
    takes: str = ""
    """The features that it obeys. A feature not listed is refused, never ignored."""
    capacity: Callable[[Any], str | None] = lambda _: None
    exact: bool = True
    extends: "Method | None" = None
    """For a modeller's variant, the model that it changes. It may have rules of its own."""

    def refusal(self, puzzle: Puzzle, exhaustive: bool = False) -> str | None:
        """Why it can't take the puzzle, if it can't."""
        if puzzle.kind != self.kind:
            return f"it is for {self.kind} cubes"
        asked = puzzle.features | ({"count"} if exhaustive and self.kind == "snake" else set())
        if lacking := sorted(asked - set(self.takes.split())):
            return f"it doesn't handle {' or '.join(FEATURES[self.kind][f] for f in lacking)}"
        return self.capacity(puzzle)

    def load(self, puzzle: Puzzle) -> Callable[..., Any]:
        """Imports and compiles what the method needs for this puzzle."""
        if callable(self.entry):
            return self.entry
        module_name, function = self.entry.split(":")
        module = import_module(f"cubeworks.models.{self.kind}.{module_name}")
        if hasattr(module, "warm_up"):
            module.warm_up(puzzle)
        loaded: Callable[..., Any] = getattr(module, function)
        return loaded


_SNAKE_RULES = "loop slots shape pins"
_DIE_RULES = "via charge never_top goal_shows must_move"
_ANY_BOARD = "plane strip board map fences"

# fmt: off
METHODS = {method.name: method for method in (
    Method("cpsat", "snake", "model:foldings", "branches", "the CP-SAT model",
           f"{_SNAKE_RULES} count", snake.cpsat),
    Method("backtrack", "snake", "backtrack:foldings", "nodes", "the plain depth-first baseline",
           f"{_SNAKE_RULES} count"),
    Method("bitboard", "snake", "bitboard.search:foldings", "nodes", "the tuned exhaustive search",
           f"{_SNAKE_RULES} count", snake.bit_sets),
    Method("beam", "snake", "beam.search:foldings", "states", "one folding of a big box, unproved",
           _SNAKE_RULES, snake.bit_sets),
    Method("graph", "rolling", "model:solve", "states", "the networkx state graph",
           f"{_ANY_BOARD} {_DIE_RULES}", rolling.graph),
    Method("dijkstra", "rolling", "baselines:dijkstra", "states", "the plain baseline",
           f"{_ANY_BOARD} {_DIE_RULES}", rolling.baseline),
    Method("astar", "rolling", "baselines:astar", "states", "the baseline, led towards the goal",
           f"{_ANY_BOARD} {_DIE_RULES}", rolling.baseline),
    Method("grid", "rolling", "grid.search:solve", "states", "the tuned search for big boards",
           f"board map fences {_DIE_RULES}", rolling.grid),
    Method("flow", "rolling", "flow.search:solve", "states", "any distance on the plane or a strip",
           f"plane strip {_DIE_RULES}", rolling.flow),
    Method("per-cell", "rolling", "per_cell:solve", "states", "a wrong shortcut, only in compare",
           "plane strip board charge", rolling.baseline, exact=False),
)}
# fmt: on


def method_named(name: str) -> Method:
    if (method := METHODS.get(name.strip().lower())) is None:
        raise InputError(f"there is no method {name[:50]!r}; {did_you_mean(name, [*METHODS])}")
    return method


def able_methods(puzzle: Puzzle, exhaustive: bool = False) -> list[Method]:
    """The exact methods that can take the puzzle."""
    return [m for m in METHODS.values() if m.exact and not m.refusal(puzzle, exhaustive)]


def refuse(method: Method, reason: str, puzzle: Puzzle, exhaustive: bool) -> Unsupported:
    able = [other.name for other in able_methods(puzzle, exhaustive) if other.name != method.name]
    instead = f"use {' or '.join(able)}" if able else "no other method can either"
    return Unsupported(f"{method.name} can't take this puzzle: {reason}; {instead}")
