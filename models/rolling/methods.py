"""The table of rolling methods. A new method is one module and one row here.

A method is a function `(puzzle, search)` that returns a `Rolled`, or raises `Unsolvable` as its
proof that there is no route, or `Stopped` to give up. One that counts returns `Ties`.
"""

from cubeworks.models.family import Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling import capacity

_RULES = "via charge never_top goal_shows must_move any_start"
_TOURS = f"board map fences moves tour {_RULES}"
_ANY_BOARD = "plane strip board map fences moves"
_GRAPH = ModelFile("build_graph", "rolling.model", ("0e706c5ed6b5b6c9", "42f0cd32c1255b5f"))

# fmt: off
METHODS = {method.name: method for method in (
    Method("graph", "rolling", "graph.solve:solve", "states", "the networkx state graph",
           f"{_ANY_BOARD} {_RULES}", capacity.graph, options="export", file=_GRAPH),
    Method("dijkstra", "rolling", "baselines:dijkstra", "states", "the plain baseline",
           f"{_ANY_BOARD} {_RULES}", capacity.baseline),
    Method("astar", "rolling", "baselines:astar", "states", "the baseline, led towards the goal",
           f"{_ANY_BOARD} {_RULES}", capacity.baseline),
    Method("grid", "rolling", "grid.search:solve", "states", "the tuned search for big boards",
           f"board map fences moves {_RULES}", capacity.grid),
    Method("flow", "rolling", "flow.search:solve", "states", "any distance on the plane or a strip",
           f"plane strip {_RULES}", capacity.flow),
    Method("tour", "rolling", "tours.cpsat:solve", "branches", "the CP-SAT model of tours",
           _TOURS, capacity.tour, options="param log export",
           file=ModelFile("build_tour", "rolling.tour", ("08c58546db8a1c65",), builds_on=_GRAPH)),
    Method("tour-backtrack", "rolling", "tours.backtrack:solve", "nodes",
           "the depth-first baseline for tours", _TOURS, capacity.tour_backtrack),
    Method("per-cell", "rolling", "per_cell:solve", "states", "a wrong shortcut, only in compare",
           "plane strip board charge", capacity.baseline, exact=False),
)}
# fmt: on
