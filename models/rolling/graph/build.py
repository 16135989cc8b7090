"""Calls a model file's `build_graph`, and checks what it gives."""

from dataclasses import replace

import networkx as nx

from cubeworks.models.errors import InputError
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling.capacity import GRAPH_STATES
from cubeworks.models.rolling.graph.nodes import cell_of, list_goals
from cubeworks.models.rolling.graph.weights import Graph
from cubeworks.models.rolling.plane.window import FIRST_MARGIN, Window
from cubeworks.models.rolling.puzzle import RollingPuzzle


def build_in_window(puzzle: RollingPuzzle, file: ModelFile, window: Window) -> Graph:
    """The file's graph, with `shortcut=True` on the edges that jump across a window's rim."""
    graph = file.build(puzzle if puzzle.board.finite else replace(puzzle, window=window))
    if not isinstance(graph, nx.DiGraph) or graph.is_multigraph():
        raise InputError("build_graph must return a networkx DiGraph")
    if not {"start", "goals"} <= set(graph.graph):
        raise InputError("build_graph must give its graph the attributes `start` and `goals`")
    list_goals(graph)
    for used in windows_of(graph, window):
        _mark_shortcuts(graph, used)
    return graph


def windows_of(graph: Graph, offered: Window) -> set[Window]:
    """The window that a builder was offered, and any other that its graph was built in."""
    carried = getattr(graph.graph.get("puzzle"), "window", None)
    found = (offered, carried, graph.graph.get("window"))
    return {window for window in found if isinstance(window, Window)}


def _mark_shortcuts(graph: Graph, window: Window) -> None:
    if not window.shortcuts:
        return
    for a, onward in graph.adjacency():
        if (cell := cell_of(a)) in window.edge:
            for b, edge in onward.items():
                if (cell, cell_of(b), edge.get("roll")) in window.shortcuts:
                    edge["shortcut"] = True


def build_for_program(
    puzzle: RollingPuzzle, file: ModelFile, margin: int | None, shortcuts: bool
) -> Graph:
    """For `cubeworks.build_graph`. Called by a model, it keeps to the window of its puzzle."""
    window = Window(puzzle, margin or FIRST_MARGIN, shortcuts=shortcuts)
    if window.size > GRAPH_STATES:
        raise InputError(f"a margin of {window.margin} makes the graph too big to hold")
    graph = build_in_window(puzzle, file, window)
    graph.graph.update(puzzle=puzzle, window=window)
    return graph
