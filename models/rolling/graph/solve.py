"""Runs a rolling cube's model file: builds its graph and, on an endless board, ever wider ones."""

import gc
from collections.abc import Callable
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

import psutil

from cubeworks.models.errors import Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import CHECKED_IN_A_COUNT, Outcome
from cubeworks.models.result import CHOICES
from cubeworks.models.rolling.capacity import GRAPH_BYTES, GRAPH_STATES
from cubeworks.models.rolling.graph.build import build_in_window, windows_of
from cubeworks.models.rolling.graph.frontier import bound_on_unexplored, could_match
from cubeworks.models.rolling.graph.nodes import cell_of, cells_of, graphml, own_states, trail_entry
from cubeworks.models.rolling.graph.paths import (
    BestPaths,
    Length,
    Node,
    cheapest_ways,
    distances_from_start,
    find_best_paths,
)
from cubeworks.models.rolling.graph.weights import Weights
from cubeworks.models.rolling.plane.window import NO_ROUTE, Window, margins, too_big
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.rolling.tally import add_count, check_route
from cubeworks.models.saving import GRAPHML, write_model
from cubeworks.models.search import Search

LEAST_GROWTH, MOST_GROWTH = 1.25, 6
"""How many times as far from the start a modeller's next window reaches."""


def solve(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    puzzle = replace(puzzle, window=None) if puzzle.window else puzzle
    if file.finished or puzzle.board.finite:
        return _solve_one_graph(puzzle, search, file)
    if file.ours:
        return _solve_with_rim(puzzle, search, file)
    return _solve_by_widening(puzzle, search, file)


def _solve_one_graph(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    """For a finite board, or for a finished graph, which is solved as it stands."""
    attempt = _Attempt(puzzle, search, file, Window(puzzle))
    return attempt.unproved_as_grown() or attempt.proved_outcome()


def _solve_with_rim(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    """Our own rules are the same all over an endless board, so a rim can stand for the rest of it.
    Every route then folds onto a path, and a best path that takes no shortcut is a best route."""
    solved = None
    try:
        for margin, wider_margin in pairwise(margins()):
            attempt = _Attempt(puzzle, search, file, Window(puzzle, margin))
            if attempt.real or not attempt.best:
                solved = attempt.proved_outcome()
                if not search.options.exhaustive or attempt.has_every_best_route():
                    return solved
            if not attempt.has_room_for(Window(puzzle, wider_margin)):
                raise too_big(GRAPH_STATES)
            del attempt
            _free_last_graph()
    except Stopped as stop:
        if not solved:
            raise
        if search.over:
            return replace(solved, stopped=str(stop), count=1)
    assert solved
    return solved


def _solve_by_widening(puzzle: RollingPuzzle, search: Search, file: ModelFile) -> Outcome[Route]:
    """A modeller's rules may be anything further out. So the window is simply cut off, and it is
    widened until reaching its edge costs as much as the best route."""
    window, best_so_far = Window(puzzle, shortcuts=False), None
    try:
        while True:
            attempt = _Attempt(puzzle, search, file, window)
            if unproved := attempt.unproved_as_grown():
                return unproved
            way_out = attempt.cheapest_way_out()
            if not (way_out and could_match(way_out.length, attempt.best_length)):
                return attempt.proved_outcome()
            best_so_far = attempt.unproved_outcome(way_out.length)
            window = _wider_window(attempt, way_out)
            del attempt, way_out
            _free_last_graph()
    except Stopped as stop:
        if best_so_far is None:
            raise
        advice = "a cheaper route may lie" if best_so_far.answers else "a route may lie"
        advice += " further out, so give the puzzle a board to have it proved"
        return replace(best_so_far, stopped=f"{stop}; {advice}")


def _wider_window(attempt: "_Attempt", way_out: BestPaths) -> Window:
    """Takes costs to go on rising with the distance as they have, and aims a little further than
    that asks. Raises `Stopped` if there is no room for a window that is much wider."""
    window, best = attempt.window, attempt.best_length
    if not window.edge:
        raise Stopped("build_graph doesn't use the window of its puzzle, so it can't be widened")
    exit_node = next(iter(way_out.onward))
    reach = max(window.distance_from_start(cell_of(exit_node)), window.radius)
    radius = 2 * reach
    if best and way_out.length.most:
        radius = min(reach * best.most // way_out.length.most + 3, MOST_GROWTH * reach)
    least_radius = int(LEAST_GROWTH * reach) + 1
    radius = max(radius, least_radius)
    while radius >= least_radius:
        wider = Window(attempt.puzzle, shortcuts=False, radius=radius)
        if attempt.has_room_for(wider):
            return wider
        radius = radius * 19 // 20
    raise too_big(GRAPH_STATES)


class _Attempt:
    """The graph that a file builds in one window, and its best paths."""

    def __init__(
        self, puzzle: RollingPuzzle, search: Search, file: ModelFile, window: Window
    ) -> None:
        self.puzzle, self.window, self._search, self._file = puzzle, window, search, file
        graph = search.watch(lambda: build_in_window(puzzle, file, window), _memory_guard())
        search.effort += len(graph)
        self._stats = {
            "nodes": len(graph),
            "edges": sum(len(onward) for _, onward in graph.adjacency()),
            "build_seconds": round(search.seconds, 6),
        }
        if path := search.options.export:
            write_model(path, search.prepare(lambda: graphml(graph)), GRAPHML)
        find_ways = file.cheapest_ways or cheapest_ways
        self._graph = graph
        self._weights = search.watch(lambda: Weights(graph))
        self._distances = search.watch(lambda: distances_from_start(self._weights, find_ways))
        self.best = search.watch(lambda: find_best_paths(self._distances, graph.graph["goals"]))
        self.best_length = self.best.length if self.best else None
        self.real = self.best.without_shortcuts() if self.best else None
        """Those of the best paths that take no shortcut."""

    def has_every_best_route(self) -> bool:
        """Whether no route is among the best only by way of a shortcut."""
        if not (self.best and self.real):
            return not self.best
        if self.best.onward == self.real.onward:
            return True
        return self._search.watch(self.best.count_routes) == self.real.count_routes()

    def has_room_for(self, wider: Window) -> bool:
        return len(self._graph) * wider.area <= GRAPH_STATES * self.window.area

    def cheapest_way_out(self) -> BestPaths | None:
        """The best paths to the window's edge, if that can be reached."""
        edge = set().union(*(window.edge for window in windows_of(self._graph, self.window)))
        if not edge:
            return None
        on_edge = (node for node in self._distances.least if not edge.isdisjoint(cells_of(node)))
        return self._search.watch(lambda: find_best_paths(self._distances, on_edge))

    def unproved_as_grown(self) -> Outcome[Route] | None:
        """If `grow_graph` made the graph, later changes may call for states that it left out."""
        if not (unexplored := self._graph.graph.get("unexplored")):
            return None
        bound = self._search.watch(
            lambda: bound_on_unexplored(unexplored, self._weights, self._distances)
        )
        if not (bound and could_match(bound, self.best_length)):
            return None
        reason = (
            "the graph was changed after grow_graph had stopped growing it, so the best route may "
            "lie outside it; make that change in the function that gives the rolls"
        )
        return replace(self.unproved_outcome(bound), stopped=reason)

    def unproved_outcome(self, bound: Length) -> Outcome[Route]:
        """The best route so far, if there is one, and the least that a route could cost."""
        outcome = self._outcome()
        least = self._weights.as_cost(bound.least, bound.most)
        return replace(outcome, details=outcome.details | {"bound": least})

    def proved_outcome(self) -> Outcome[Route]:
        """The best route with any count that was asked for, or the proof that there is none."""
        outcome = self._outcome()
        if not self.best:
            return replace(outcome, proof=NO_ROUTE)
        if not self.real:
            raise Stopped("the best path takes a shortcut on the rim; build with a wider margin")
        if not self._search.options.exhaustive:
            return outcome
        try:
            return self._with_count(outcome, self.real)
        except Stopped as stop:
            return replace(outcome, stopped=str(stop), count=1)

    def _with_count(self, outcome: Outcome[Route], paths: BestPaths) -> Outcome[Route]:
        if not self.has_every_best_route():
            why = "to count every best route would take a wider window on the plane"
            return replace(outcome, details=outcome.details | {"uncounted": why})
        number = self._search.watch(paths.count_routes)
        if not self._file.ours:
            self._check_for_a_count(paths, number, outcome.cost)
        routes = (self._route(path) for path in paths.each_route())
        outcome = add_count(self.puzzle, outcome, routes, self._search, self._file, number)
        if self._file.check_answer and (listed := outcome.details.get("routes")):
            others = islice(paths.each_route(), 1, min(len(listed), CHOICES))
            trails = tuple(self._trail(path) for path in others)
            return replace(outcome, details=outcome.details | {"other_trails": trails or None})
        return outcome

    def _check_for_a_count(self, paths: BestPaths, number: int, cost: float) -> None:
        """A modeller's graph may have lost a rule that its first route happens to obey. Of too
        many routes to check them all, some are checked that take every roll between them."""
        if any(map(self._distances.lacks_a_tie, paths.onward)):
            raise self._file.misbehaving(
                "for a count, cheapest_ways must give every state from which a cheapest path enters"
            )
        few, relaxed = number <= CHECKED_IN_A_COUNT, self._search.options.relaxed
        for path in paths.each_route() if few else paths.each_covering_path():
            check_route(self.puzzle, self._route(path), cost, self._file, relaxed)
            self._search.check()

    def _outcome(self) -> Outcome[Route]:
        details: dict[str, Any] = {"stats": self._stats}
        if not self.real:
            return Outcome(details=details)
        path = next(self.real.each_route())
        cost = self._weights.as_cost(self.real.length.least, self.real.length.most)
        details.update(objective=cost, bound=cost, states=own_states(self._on_board(path)))
        if self._file.check_answer:
            details["trail"] = self._trail(path)
        elif not self._file.cost_of:
            cost += self.puzzle.start_cost
        return Outcome(answers=(self._route(path),), cost=cost, details=details)

    def _on_board(self, path: list[Node]) -> list[Node]:
        """The path without its first node, if the edge from that only sets the die down."""
        if len(path) > 1 and self._graph.adj[path[0]][path[1]]["roll"] == "":
            return path[1:]
        return path

    def _route(self, path: list[Node]) -> Route:
        nodes = self._on_board(path)
        rolls = "".join(self._graph.adj[a][b]["roll"] for a, b in pairwise(nodes))
        return self.puzzle.route(rolls, getattr(nodes[0], "orientation", 0))

    def _trail(self, path: list[Node]) -> tuple[dict[str, Any], ...]:
        least, most = self._distances.least, self._distances.most
        return tuple(
            trail_entry(node, self._weights.as_cost(least[node], most[node]))
            for node in self._on_board(path)
        )


def _free_last_graph() -> None:
    """A graph's views refer back to it, and the collector is paused during a solve."""
    gc.collect(generation=0)


def _memory_guard() -> Callable[[], None]:
    """Nobody can tell beforehand how big a modeller's graph will be, or that it ends."""
    process = psutil.Process()
    most = process.memory_info().rss + GRAPH_BYTES

    def guard() -> None:
        if process.memory_info().rss > most:
            raise Stopped(f"the model's graph outgrew the limit of {GRAPH_BYTES >> 30} GB")

    return guard
