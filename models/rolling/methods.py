"""The table of rolling methods. A new method is one module and one row here."""

from cubeworks.models.family import Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling import capacity

# These get their rolls from the puzzle, so they all obey a rule that only takes rolls away.
_BOARDS = "board map fences moves via charge never_top goal_shows must_move any_start"

# fmt: off
METHODS = {method.name: method for method in (
    Method("graph", "rolling", ".rolling.graph.solve:solve", "states", "the networkx state graph",
           f"plane strip {_BOARDS}", capacity.graph, options="export",
           file=ModelFile("build_graph", "rolling.model")),
    Method("dijkstra", "rolling", ".rolling.baselines:dijkstra", "states", "the plain baseline",
           f"plane strip {_BOARDS}", capacity.baseline),
    Method("astar", "rolling", ".rolling.baselines:astar", "states",
           "the baseline, led towards the goal", f"plane strip {_BOARDS}", capacity.baseline),
    Method("grid", "rolling", ".rolling.grid.search:solve", "states",
           "the tuned search for big boards",
           "board map fences moves via charge never_top goal_shows must_move any_start",
           capacity.grid),
    Method("flow", "rolling", ".rolling.flow.search:solve", "states",
           "any distance on the plane or a strip",
           "plane strip via charge never_top goal_shows must_move any_start", capacity.flow),
    Method("tour", "rolling", ".rolling.cpsat:solve", "branches", "the CP-SAT model of tours",
           f"tour {_BOARDS}", capacity.tour, options="param log export seed",
           file=ModelFile("build_tour", "rolling.tour")),
    Method("tour-backtrack", "rolling", ".rolling.backtrack.search:solve", "nodes",
           "the depth-first baseline for tours", f"tour {_BOARDS}", capacity.tour_backtrack),
    Method("per-cell", "rolling", ".rolling.per_cell:solve", "states",
           "a wrong shortcut, only in compare", "plane strip board charge", capacity.baseline,
           exact=False),
)}
# fmt: on
