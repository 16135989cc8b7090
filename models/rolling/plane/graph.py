"""Lets a model that is written for finite boards take the plane or a strip, through a window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.rolling.capacity import GRAPH_STATES
from cubeworks.models.rolling.die import MOVES, Cell
from cubeworks.models.rolling.plane.window import FIRST_MARGIN, Window
from cubeworks.models.rolling.puzzle import Exit, RollingPuzzle


@dataclass(frozen=True, eq=False, kw_only=True)
class Windowed(RollingPuzzle):
    """The same puzzle, but a roll at the window's rim lands within the window."""

    window: Window = field(repr=False)

    def exits(self, cell: Cell) -> Sequence[Exit]:
        return self.window.exits(cell)


def graph_in(window: Window, build: Callable[[RollingPuzzle], Any]) -> Any:
    """The graph that `build` makes of the window, with `shortcut=True` on the rim's shortcuts."""
    puzzle = window.puzzle
    if puzzle.board.finite:
        return build(puzzle)
    same = {part.name: getattr(puzzle, part.name) for part in fields(RollingPuzzle)}
    graph = build(Windowed(**same, window=window))
    if not isinstance(puzzle, Windowed):
        graph.graph["puzzle"] = puzzle
    for a, b, edge in graph.edges(data=True):
        if abs(b.x - a.x) + abs(b.y - a.y) > 1 or MOVES.get(edge.get("roll")) == (
            a.x - b.x,
            a.y - b.y,
        ):
            edge["shortcut"] = True
    return graph


def window_graph(
    puzzle: RollingPuzzle,
    build: Callable[[RollingPuzzle], Any],
    margin: int | None,
    shortcuts: bool,
) -> Any:
    """For a modeller. Within a model file the margin is, by default, the one being tried."""
    margin = margin or (puzzle.window.margin if isinstance(puzzle, Windowed) else FIRST_MARGIN)
    if margin % 2:
        raise InputError(f"the margin must be even, to keep the parity of cells, not {margin}")
    window = Window(puzzle, margin, shortcuts=shortcuts)
    if window.size > GRAPH_STATES:
        raise InputError(f"a margin of {margin} makes the graph too big to hold")
    graph = graph_in(window, build)
    if not puzzle.board.finite:
        graph.graph["margin"] = margin
    return graph
