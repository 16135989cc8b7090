import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.rolling import baselines, capacity
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.flow import search as flow
from cubeworks.models.rolling.flow import walks as flow_walks
from cubeworks.models.rolling.grid import search as grid
from cubeworks.models.rolling.plane import reach
from cubeworks.models.rolling.puzzle import RollingPuzzle, Rules
from cubeworks.models.search import Search
from support.cases import rows
from support.dice import EXAMPLE, random_endless, random_rules

SCALES = [[0, 1], [0, 10**12], [1, 10**6, 10**12], [10**11], [1, 10, 100], [0, 3, 30]]
DIRECTIONS = [(1, 0), (0, -1), (1, 1), (-1, 1), (2, 1), (1, -2)]


def outcome(method, puzzle, search=None):
    """The checked (cost, rolls), or `None` where there is no route."""
    found = method(puzzle, search or Search())
    if found.stopped:
        raise Stopped(found.stopped)
    if not found.answers:
        return None
    (route,), cost = found.answers, found.cost
    replayed = replay(puzzle, route)
    assert (replayed.fault, replayed.cost) == (None, cost)
    return cost, route.rolls


def awkward(seed, distance):
    """Very unequal or nearly equal faces, and stops close to the directions that loops take."""
    rng = random.Random(seed)
    scales, side = rng.choice(SCALES), rng.randint(1, 7)
    die = Die(
        *(rng.choice(scales) * rng.choice([1, 1, 2]) + rng.choice([0, 0, 1]) for _ in "123456")
    )
    board = rng.choice([Board(), Board(), Board(), Board(height=side), Board(width=side)])

    def cell():
        along = rng.randint(-distance, distance)
        x, y = (along * step + rng.randint(-3, 3) for step in rng.choice(DIRECTIONS))
        return (x % board.width if board.width else x, y % board.height if board.height else y)

    via = tuple(cell() for _ in range(rng.choice([0, 0, 0, 1])))
    rules = rng.choice([Rules(), random_rules(rng, die)])
    return RollingPuzzle(die, (0, 0), cell(), via, board, rules)


def boxed(puzzle, margin):
    """The puzzle on a finite board, with room to spare along each endless axis."""
    stops = [puzzle.start, *puzzle.via, puzzle.goal]
    axes, sides = [], []
    for side, along in zip(
        (puzzle.board.width, puzzle.board.height), zip(*stops, strict=True), strict=True
    ):
        axes.append(along if side else [at - min(along) + margin for at in along])
        sides.append(side or max(axes[-1]) + margin + 1)
    start, *via, goal = zip(*axes, strict=True)
    return replace(puzzle, start=start, via=tuple(via), goal=goal, board=Board(*sides))


def on_the_plane(faces, goal, **rules):
    return RollingPuzzle(Die(*faces), (0, 0), goal, rules=Rules(**rules))


@pytest.mark.parametrize("row", rows("rolling/plane.csv"), ids=lambda row: ",".join(row.values()))
def test_known_costs(row):
    *faces, x, y, cost = map(int, row.values())
    assert outcome(flow.solve, on_the_plane(faces, (x, y)))[0] == cost


def test_agrees_with_dijkstra_on_random_rules():
    for seed in range(60):
        puzzle = random_endless(seed, reach=3)
        assert outcome(flow.solve, puzzle) == outcome(baselines.dijkstra, puzzle), seed


@pytest.mark.parametrize("distance", [0, 4, 30])
def test_agrees_with_grid_on_awkward_puzzles(distance):
    for seed in range(1000 * distance, 1000 * distance + 70):
        puzzle = awkward(seed, distance)
        assert outcome(flow.solve, puzzle) == outcome(grid.solve, boxed(puzzle, 14)), seed


def test_far_routes_are_legal_short_to_write_and_found_wherever_they_exist():
    for seed in range(100):
        puzzle = awkward(seed, 10**12)
        if reach.obstacle(puzzle):
            assert outcome(flow.solve, puzzle) is None, seed
            continue
        found = flow.solve(puzzle, Search(effort_limit=50_000))
        (route,), cost = found.answers, found.stopped or found.cost
        replayed = replay(puzzle, route)
        assert (replayed.fault, replayed.cost) == (None, cost), seed
        assert len(route.groups) <= 5 * (len(puzzle.via) + 1), seed


def test_must_move_with_the_goal_on_the_start():
    for seed in range(20):
        puzzle = random_endless(seed)
        rules = replace(puzzle.rules, must_move=True)
        puzzle = replace(puzzle, goal=puzzle.start, via=(), rules=rules)
        assert outcome(flow.solve, puzzle) == outcome(baselines.dijkstra, puzzle), seed


def test_a_cheaper_loop_is_used_only_once_it_pays_to_reach_it():
    """Rolling straight on costs 102 a lap. Another band costs 101, but takes a detour."""
    straight = set()
    for x in (4, 40, 200, 400, 1200):
        puzzle = on_the_plane((50, 50, 1, 1, 49, 50), (0, x))
        best = outcome(flow.solve, puzzle)
        assert best == outcome(grid.solve, boxed(puzzle, 8))
        straight.add(best[1] == x)
    assert straight == {True, False}


def test_a_goal_next_to_an_axis_repeats_what_grid_finds_nearer():
    faces = (1, 1, 1000, 1000, 1, 7)
    cost, rolls = outcome(grid.solve, boxed(on_the_plane(faces, (100, 3)), 10))
    laps = (10**9 - 100) // 4
    far = on_the_plane(faces, (10**9, 3))
    assert outcome(flow.solve, far) == (cost + 10 * laps, rolls + 4 * laps)


def test_effort_does_not_grow_with_the_distance():
    efforts = set()
    for scale in (10**3, 10**9, 10**30):
        search = Search()
        assert outcome(flow.solve, on_the_plane(EXAMPLE.die, (12 * scale, 4 * scale + 1)), search)
        efforts.add(search.effort)
    assert len(efforts) == 1


def test_effort_is_linear_in_the_via_cells():
    efforts = []
    for rounds in (5, 50):
        via, search = ((10**9, 7), (-5, 10**6)) * rounds, Search()
        assert outcome(flow.solve, replace(EXAMPLE, via=via), search)
        efforts.append(search.effort)
    assert efforts[1] < 12 * efforts[0]


def test_a_wide_strip():
    puzzle = RollingPuzzle(Die(0, 9, 1, 0, 0, 9), (0, 22), (1, 3), board=Board(height=24))
    assert outcome(flow.solve, puzzle) == outcome(grid.solve, boxed(puzzle, 30))


def test_stopping_at_any_point_claims_no_more_than_it_has():
    puzzle = on_the_plane((50, 1, 50, 50, 50, 2), (10**9, 0))
    whole, held = Search(), []
    best = flow.solve(puzzle, whole)
    for limit in range(0, whole.effort - 256, 256):
        try:
            found = flow.solve(puzzle, Search(effort_limit=limit))
        except Stopped:
            found = None
        held.append(bool(found))
        if found:
            replayed = replay(puzzle, found.answers[0])
            assert found.stopped and replayed.fault is None
            assert replayed.cost == found.cost >= best.cost
    assert not held[0]
    assert held[-1]


def test_stops_when_a_search_outgrows_its_memory(monkeypatch):
    monkeypatch.setattr(flow_walks, "FLOW_STATES", 10)
    with pytest.raises(Stopped, match="limit of 10 states"):
        flow.solve(replace(EXAMPLE, board=Board(height=30)), Search())


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        (Board(8, 8), "plane or an endless strip"),
        (Board(fences=frozenset({((0, 0), (0, 1))})), "no fences"),
        (Board(width=capacity.FLOW_STRIP + 1), "cells across"),
    ],
)
def test_refuses_what_it_cannot_hold(board, reason):
    with pytest.raises(Unsupported, match=reason):
        flow.solve(replace(EXAMPLE, board=board), Search())


def test_loads_no_solver_library():
    code = "import sys, cubeworks.models.rolling.flow; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"numpy", "numba", "ortools", "networkx"} & set(loaded.stdout.split())


@pytest.mark.parametrize(
    ("faces", "rates"),
    [
        ((1, 6, 5, 2, 3, 4), ["7/2"] * 6),
        ((1, 1, 1000, 1000, 1, 7), ["5/2"] * 6),
        ((0, 9, 0, 4, 0, 25), ["13/4", "29/12", "2", "29/12", "13/4", "2"]),
    ],
)
def test_the_cost_per_cell_of_a_long_route(faces, rates):
    directions = [(1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 1)]
    for (x, y), rate in zip(directions, rates, strict=True):
        near, far = (
            outcome(flow.solve, on_the_plane(faces, (x * n, y * n)))[0]
            for n in (12 * 10**6, 24 * 10**6)
        )
        assert Fraction(far - near, 12 * 10**6 * (abs(x) + abs(y))) == Fraction(rate)
