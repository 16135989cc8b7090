"""A modeller's graph on an endless board is proved, or stopped."""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.graph import solve as graphs
from support.cases import CASES
from support.dice import EXAMPLE, STEPS, random_endless
from support.models import edited

NEAR = replace(EXAMPLE, start=(0, 0), goal=(2, 0))


def with_costs(cost_of_roll):
    """A builder whose rolls cost what the function says for the new cell and our own charge."""

    def build(puzzle):
        graph = cubeworks.build_graph(puzzle)
        for _, state, edge in graph.edges(data=True):
            edge["cost"] = cost_of_roll(state.cell, edge["cost"])
        return graph

    return build


def brute_force(puzzle, cost_of_roll, most):
    """The least (cost, rolls) up to `most`, and its routes, by rolling with no window at all.
    No roll may be free."""
    walks, arrivals, rolls = {(puzzle.start, puzzle.die, 0): 1}, {}, 0
    cheapest = {}
    while walks:
        longer = {}
        for (cell, die, cost), number in walks.items():
            if cost > cheapest.setdefault((cell, die), cost):
                continue
            cheapest[cell, die] = cost
            if cell == puzzle.goal:
                arrivals[cost, rolls] = arrivals.get((cost, rolls), 0) + number
            for roll, (dx, dy) in STEPS.items():
                to, after = (cell[0] + dx, cell[1] + dy), die.rolled(roll)
                total = cost + cost_of_roll(to, after.bottom)
                if total <= most and puzzle.board.contains(to):
                    longer[to, after, total] = longer.get((to, after, total), 0) + number
        walks, rolls = longer, rolls + 1
    return min(arrivals.items())


@pytest.mark.parametrize("seed", range(16))
def test_random_costs_that_depend_on_the_cell(seed):
    """The ground near the start is dear, so many best routes leave the first window."""
    rng = random.Random(seed)
    wall, gap = rng.randint(1, 2), rng.randint(2, 7)

    @cache
    def weight(cell):
        if cell[0] == wall and abs(cell[1]) < gap:
            return 100
        return random.Random(f"{seed} {cell}").choice([1, 1, 2])

    def cost_of_roll(cell, face):
        return weight(cell) * (1 + face // 4)

    board = rng.choice([Board(), Board(), Board(width=5)])
    puzzle = replace(NEAR, goal=(3, rng.randint(-1, 1)), board=board)
    result = cubeworks.solve(puzzle, with_costs(cost_of_roll), count=True)
    assert (result.status, result.assumed) == ("solved", None)
    found = ((result.objective, result.rolls), result.count)
    assert found == brute_force(puzzle, cost_of_roll, result.objective)


@pytest.mark.parametrize("seed", range(30))
def test_widening_agrees_with_the_rim(seed, monkeypatch):
    monkeypatch.setattr(graphs, "GRAPH_STATES", 8_000)
    puzzle = random_endless(seed, reach=2)
    theirs = cubeworks.solve(puzzle, cubeworks.build_graph, count=True)
    monkeypatch.undo()
    ours = cubeworks.solve(puzzle, "graph", count=True)
    if theirs.status != "stopped":
        assert (theirs.cost, theirs.rolls, theirs.count) == (ours.cost, ours.rolls, ours.count)
    elif ours.cost is not None:
        assert theirs.bound <= ours.objective <= theirs.objective


def test_a_free_road_that_has_no_end_leaves_the_best_route_and_a_bound(monkeypatch):
    monkeypatch.setattr(graphs, "GRAPH_STATES", 40_000)
    verdicts = CASES / "verdicts"
    result = cubeworks.solve(verdicts / "road.toml", verdicts / "road.py", count=True)
    assert (result.status, result.cost, result.count) == ("stopped", None, None)
    assert result.bound < 171 <= result.objective and "give the puzzle a board" in result.reason
    assert cubeworks.check(result.puzzle, result.route).cost == result.best_cost


def test_a_free_road_that_ends_is_taken_and_proved():
    far = replace(NEAR, goal=(10, 0))
    road = with_costs(lambda cell, _: 0 if cell[1] == 5 and 0 <= cell[0] <= 10 else 1)
    result = cubeworks.solve(far, road, count=True)
    assert (result.status, result.objective, result.count) == ("solved", 9, 1)
    assert result.route == "F" * 5 + "R" * 10 + "B" * 5


def test_where_every_roll_is_free_the_fewest_rolls_are_proved():
    result = cubeworks.solve(replace(NEAR, goal=(6, 6)), with_costs(lambda *_: 0), count=True)
    assert (result.status, result.rolls, result.count) == ("solved", 12, 924)


def test_a_wall_past_the_window_is_no_proof(cli, monkeypatch):
    wall = "graph.remove_nodes_from([s for s in graph if s.x == 1 and abs(s.y) <= 9])"
    script = edited("rolling", wall)
    result = cubeworks.solve(NEAR, script)
    assert (result.status, result.assumed) == ("solved", None) and result.rolls >= 22
    monkeypatch.setattr(graphs, "GRAPH_STATES", 1_000)
    result = cubeworks.solve(NEAR, script)
    assert (result.status, result.route) == ("stopped", None)


def test_a_die_that_is_walled_in_has_no_route():
    walled = with_costs(lambda cell, cost: cost if max(map(abs, cell)) < 6 else float("inf"))
    assert cubeworks.solve(replace(NEAR, goal=(7, 0)), walled).status == "unsolvable"


def test_a_window_of_the_models_own_is_widened_too():
    def build(puzzle):
        widths.append(cubeworks.Window(puzzle, 4).margin)
        return cubeworks.build_graph(puzzle, margin=4)

    widths, far = [], replace(NEAR, goal=(6, 6))
    assert cubeworks.solve(far, build).cost == cubeworks.solve(far).cost
    assert len(widths) > 1 and set(widths) == {4}


@pytest.mark.parametrize("shortcuts", [True, False])
def test_a_builder_that_ignores_its_window_proves_nothing_beyond_it(shortcuts):
    far = replace(NEAR, goal=(6, 6))
    result = cubeworks.solve(far, lambda _: cubeworks.build_graph(far, shortcuts=shortcuts))
    assert result.status == "stopped" and "can't be widened" in result.reason
    assert cubeworks.solve(far, cache(cubeworks.build_graph)).status == "stopped"


def test_a_finished_graph_is_solved_as_it_stands():
    graph = cubeworks.build_graph(replace(NEAR, goal=(6, 6)), shortcuts=False)
    result = cubeworks.solve(graph, count=True)
    assert (result.status, result.assumed, result.stats["nodes"]) == ("solved", None, len(graph))
    graph.remove_nodes_from([state for state in graph if state.x == 3])
    assert cubeworks.solve(graph).status == "unsolvable"


def test_a_model_may_solve_its_own_puzzle_as_it_builds():
    def build(puzzle):
        costs.extend(cubeworks.solve(puzzle, method).cost for method in ("astar", "graph"))
        return cubeworks.build_graph(puzzle)

    costs = []
    assert cubeworks.solve("dice", build).cost == 25 and set(costs) == {25}


def test_a_model_is_limited_by_the_graph_that_it_builds(cli, monkeypatch):
    vast, script = replace(NEAR, goal=(10, 0), board=Board(5000, 5000)), Path(edited("rolling"))
    text = script.read_text(encoding="utf-8")
    corridor = text.replace(
        "if puzzle.may_land(", "if roll == 'R' and state.x < 10 and puzzle.may_land("
    )
    Path("corridor.py").write_text(corridor, encoding="utf-8")
    assert cubeworks.solve(vast, "corridor.py").stats["nodes"] == 11
    monkeypatch.setattr(graphs, "GRAPH_BYTES", 2**22)
    assert "outgrew" in cubeworks.solve(vast, script).reason
