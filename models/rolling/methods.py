"""The table of rolling methods. A new method is one module, and a row here with its import."""

from dataclasses import replace
from pathlib import Path

from cubeworks.models.method import Engine, Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.rolling import baselines, capacity


def _import_graph() -> Engine:
    from cubeworks.models.rolling import model
    from cubeworks.models.rolling.graph.solve import solve

    return Engine(solve, ModelFile.of_our_script(model))


def _import_tour() -> Engine:
    from cubeworks.models.rolling import cpsat, tour

    _import_graph()  # which the script builds on
    return Engine(cpsat.solve, ModelFile.of_our_script(tour))


def _import_cpsat_route() -> Engine:
    from cubeworks.models.rolling import cpsat
    from cubeworks.models.rolling.formulations import route

    _import_graph()  # which the script builds on
    return Engine(cpsat.solve, ModelFile.of_our_script(route))


def _import_answers() -> Engine:
    from cubeworks.models.rolling import answers

    return Engine(answers.solve)


def _import_grid() -> Engine:
    from cubeworks.models.rolling.grid import search

    return Engine(search.solve, warm_up=search.warm_up)


def _import_flow() -> Engine:
    from cubeworks.models.rolling.flow import search

    return Engine(search.solve)


def _import_tour_backtrack() -> Engine:
    from cubeworks.models.rolling.backtrack import search

    return Engine(search.solve)


def _import_per_cell() -> Engine:
    from cubeworks.models.rolling import per_cell

    return Engine(per_cell.solve)


_OF_THE_DIE = frozenset({"via", "charge", "never_top", "goal_shows", "must_move", "any_start"})
_ON_A_BOARD = _OF_THE_DIE | {"board", "map", "fences", "moves"}
_ANYWHERE = _ON_A_BOARD | {"plane", "strip"}

_ROWS = (
    Method(
        name="graph",
        kind="rolling",
        summary="the networkx state graph",
        import_engine=_import_graph,
        unit="states",
        takes=_ANYWHERE,
        capacity=capacity.graph,
        options=frozenset({"export", "relaxed"}),
        builder="build_graph",
        script=Path(__file__).with_name("model.py"),
    ),
    Method(
        name="cpsat-route",
        kind="rolling",
        summary="the same graph as a flow in CP-SAT",
        import_engine=_import_cpsat_route,
        unit="branches",
        takes=_ON_A_BOARD,
        capacity=capacity.route_model,
        options=frozenset({"param", "log", "export", "relaxed", "seed"}),
        named_only=True,
        builder="build_route",
        script=Path(__file__).parent / "formulations" / "route.py",
    ),
    Method(
        name="dijkstra",
        kind="rolling",
        summary="the plain baseline",
        import_engine=lambda: Engine(baselines.dijkstra),
        unit="states",
        takes=_ANYWHERE,
        capacity=capacity.baseline,
    ),
    Method(
        name="astar",
        kind="rolling",
        summary="the baseline, led towards the goal",
        import_engine=lambda: Engine(baselines.astar),
        unit="states",
        takes=_ANYWHERE,
        capacity=capacity.baseline,
    ),
    Method(
        name="grid",
        kind="rolling",
        summary="the tuned search for big boards",
        import_engine=_import_grid,
        unit="states",
        takes=_ON_A_BOARD,
        capacity=capacity.grid,
    ),
    Method(
        name="flow",
        kind="rolling",
        summary="any distance on the plane or a strip",
        import_engine=_import_flow,
        unit="states",
        takes=_OF_THE_DIE | {"plane", "strip"},
        capacity=capacity.flow,
    ),
    Method(
        name="tour",
        kind="rolling",
        summary="the CP-SAT model of tours",
        import_engine=_import_tour,
        unit="branches",
        takes=_ON_A_BOARD | {"tour"},
        capacity=capacity.tour,
        options=frozenset({"param", "log", "export", "relaxed", "seed"}),
        builder="build_tour",
        script=Path(__file__).with_name("tour.py"),
    ),
    Method(
        name="tour-backtrack",
        kind="rolling",
        summary="the depth-first baseline for tours",
        import_engine=_import_tour_backtrack,
        unit="nodes",
        takes=_ON_A_BOARD | {"tour"},
        capacity=capacity.tour_backtrack,
    ),
    Method(
        name="per-cell",
        kind="rolling",
        summary="a wrong shortcut, only in compare",
        import_engine=_import_per_cell,
        unit="states",
        takes=frozenset({"plane", "strip", "board", "charge"}),
        capacity=capacity.baseline,
        exact=False,
    ),
)
METHODS = {method.name: method for method in _ROWS}

RUNNERS = {
    "build_graph": METHODS["graph"],
    "build_tour": METHODS["tour"],
    "build_route": replace(METHODS["cpsat-route"], takes=_ON_A_BOARD | {"tour"}, named_only=False),
    "answers": Method(
        name="answers",
        kind="rolling",
        import_engine=_import_answers,
        unit="steps",
        takes=None,
        options=frozenset({"relaxed"}),
        builder="answers",
    ),
}
"""What runs each function of a modeller's file."""
