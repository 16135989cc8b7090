"""Runs a rolling cube's model file: builds its graph and, on an endless board, ever wider ones."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise, starmap
from typing import Any

import networkx as nx
import psutil

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.exact import ROUNDED
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.rolling.capacity import GRAPH_BYTES, GRAPH_STATES
from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.graph.nodes import along, cell_of, graphml
from cubeworks.models.rolling.graph.paths import BestPaths, Graph, cheapest_ways
from cubeworks.models.rolling.plane.window import (
    FIRST_MARGIN,
    NO_ROUTE,
    OWN_MARGIN,
    UNIFORM,
    Window,
    margins,
    too_big,
)
from cubeworks.models.rolling.puzzle import Exit, RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import counted
from cubeworks.models.saving import GRAPHML, write_model
from cubeworks.models.search import Search


@dataclass(frozen=True, eq=False, kw_only=True)
class Windowed(RollingPuzzle):
    """The puzzle for a builder that takes no margin. Its own `exits` keep to the window."""

    window: Window = field(repr=False)

    def exits(self, cell: Cell) -> Sequence[Exit]:
        return self.window.exits(cell)


def built(puzzle: RollingPuzzle, file: ModelFile, margin: int) -> Graph:
    """The file's graph, with `shortcut=True` on the edges that jump across its window's rim."""
    assert file.build_graph
    if "margin" in inspect.signature(file.build_graph).parameters:
        graph, window = file.build(puzzle, margin=margin), None
    else:
        same = {part.name: getattr(puzzle, part.name) for part in fields(RollingPuzzle)}
        window = Window(puzzle, margin)
        graph = file.build(puzzle if puzzle.board.finite else Windowed(**same, window=window))
    if not isinstance(graph, nx.DiGraph) or graph.is_multigraph():
        raise InputError("build_graph must return a networkx DiGraph")
    if not {"start", "goals"} <= set(graph.graph):
        raise InputError("build_graph must give its graph the attributes `start` and `goals`")
    if window and window.used:
        graph.graph.update(window=window, puzzle=puzzle)
    if (window := graph.graph.get("window")) and window.shortcuts:
        for a, b, edge in graph.edges(data=True):
            if (cell_of(a), cell_of(b), edge.get("roll")) in window.shortcuts:
                edge["shortcut"] = True
    return graph


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    """Every route folds onto a path, so a best path that takes no shortcut is a best route. That
    takes the rim to be like all that lies beyond it, which only our own rules are known to be."""
    solved = None
    try:
        for margin in margins(FIRST_MARGIN if file.ours else OWN_MARGIN):
            view = _View(puzzle, search, file, margin)
            if view.paths and view.begins_really:
                solved = view.outcome()
                if not search.options.exhaustive:
                    return solved
                if view.paths.count() == view.paths.count(view.is_real):
                    routes = (trail.route(puzzle) for trail in view.paths.trails())
                    return counted(puzzle, solved, routes, search, file, view.paths.count())
            elif not view.paths and (file.ours or not view.unsure):
                return Outcome(proof=NO_ROUTE, details=view.details)
            elif file.finished and view.goals_removed:
                return Outcome(details=view.details)
            view.require_room()
    except Stopped as stop:
        if not solved:
            raise
        if search.over:
            return replace(solved, stopped=str(stop), count=1)
    assert solved
    why = "to count every best route would take a wider window on the plane"
    return replace(solved, details=solved.details | {"uncounted": why})


class _View:
    """The graph of one window, and its best paths."""

    def __init__(self, puzzle: RollingPuzzle, search: Search, file: ModelFile, margin: int) -> None:
        self._puzzle, self._file, self._margin = puzzle, file, margin
        graph = search.watch(lambda: built(puzzle, file, margin), _within_memory())
        search.effort += len(graph)
        size = {"nodes": len(graph), "edges": sum(len(out) for _, out in graph.adjacency())}
        self.details: dict[str, Any] = {"stats": size | {"build_seconds": round(search.seconds, 6)}}
        if path := search.options.export:
            write_model(path, search.prepare(lambda: graphml(graph)), GRAPHML)
        self.window: Window | None = None if puzzle.board.finite else graph.graph.get("window")
        self.goals_removed = graph.graph["goals"] and not any(
            map(graph.has_node, graph.graph["goals"])
        )
        finder = file.cheapest_ways or cheapest_ways
        self.paths = search.watch(lambda: BestPaths(graph, finder))

    @property
    def begins_really(self) -> bool:
        """Whether the first of the best paths takes no shortcut."""
        return all(starmap(self.is_real, pairwise(next(self.paths.trails()).states)))

    @property
    def unsure(self) -> bool:
        """Whether the rim is reached so cheaply that what lies beyond it could matter."""
        window, paths = self.window, self.paths
        cheap = (state for state, cost in paths.costs.items() if cost <= paths.least)
        return bool(window and any(window.on_the_rim(cell_of(state)) for state in cheap))

    def is_real(self, a: Any, b: Any) -> bool:
        return not self.paths.graph.adj[a][b].get("shortcut")

    def outcome(self) -> Outcome[Route]:
        trail, file = next(self.paths.trails()), self._file
        assumed = [] if self.paths.units.exact else [ROUNDED]
        if self.window and not file.ours and self.unsure:
            assumed.append(UNIFORM.format(self.window.margin))
        details = {"objective": trail.cost, "bound": trail.cost}
        return Outcome(
            answers=(trail.route(self._puzzle),),
            cost=trail.cost + (0 if file.check_answer else self._puzzle.start_cost),
            details=self.details
            | details
            | along(trail, self.paths, drawn=bool(file.check_answer)),
            assumed=tuple(assumed),
        )

    def require_room(self) -> None:
        """Raises `Stopped` unless a wider window can be tried."""
        assert self.window
        fault = "takes a shortcut on the rim" if self.paths else "may lie outside the window"
        if self._file.finished or self.window.margin < self._margin:
            raise Stopped(f"the best path {fault}; build with a wider margin")
        wider = Window(self._puzzle, next(margins(self._margin + 1)))
        if wider.size * len(self.paths.graph) > GRAPH_STATES * self.window.size:
            raise too_big(GRAPH_STATES)


def _within_memory() -> Callable[[], None]:
    """Nobody can tell beforehand how big a modeller's graph will be, or that it ends."""
    process = psutil.Process()
    most = process.memory_info().rss + GRAPH_BYTES

    def guard() -> None:
        if process.memory_info().rss > most:
            raise Stopped(f"the model's graph outgrew the limit of {GRAPH_BYTES >> 30} GB")

    return guard


def for_a_program(puzzle: RollingPuzzle, file: ModelFile, margin: int | None, jumps: bool) -> Graph:
    """Within a model file the margin is, by default, the one that is being tried."""
    margin = margin or (puzzle.window.margin if isinstance(puzzle, Windowed) else FIRST_MARGIN)
    if Window(puzzle, margin).size > GRAPH_STATES:
        raise InputError(f"a margin of {margin} makes the graph too big to hold")
    graph = built(puzzle, file, margin)
    if not jumps:
        graph.remove_edges_from(nx.get_edge_attributes(graph, "shortcut"))
    return graph
