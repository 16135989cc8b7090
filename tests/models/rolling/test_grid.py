import random
from dataclasses import replace
from itertools import product

import pytest

from cubeworks.models.errors import Stopped, Unsupported
from cubeworks.models.rolling import baselines, capacity
from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.grid import kernel as grid_kernel
from cubeworks.models.rolling.grid import search as grid
from cubeworks.models.rolling.puzzle import RollingPuzzle, Rules
from cubeworks.models.search import Search
from support.dice import EXAMPLE, brute_force, random_die, random_maze


def outcome(method, puzzle):
    """The checked (cost, rolls), or `None` where there is no route."""
    found = method(puzzle, Search())
    if found.stopped:
        raise Stopped(found.stopped)
    if not found.answers:
        return None
    (route,), cost = found.answers, found.cost
    replayed = replay(puzzle, route)
    assert (replayed.fault, replayed.cost) == (None, cost)
    return cost, route.rolls


def weighted(seed, side, weights):
    rng = random.Random(seed)
    rows = tuple(tuple(rng.choices(weights, k=side)) for _ in range(side))
    return RollingPuzzle(random_die(rng), (0, 0), (side - 1, side - 2), (), Board(side, side, rows))


@pytest.mark.parametrize("batch", range(4))
def test_agrees_with_dijkstra_on_random_rules(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        puzzle = random_maze(seed, largest=7)
        assert outcome(grid.solve, puzzle) == outcome(baselines.dijkstra, puzzle), seed


@pytest.mark.parametrize(
    "weights", [[0, 0, 1], range(1, 10), [0, 255, 256, 65536], range(10**11)], ids=str
)
def test_agrees_with_dijkstra_on_costs_of_every_size(weights):
    for seed in range(4):
        puzzle = weighted(seed, 14, weights)
        assert outcome(grid.solve, puzzle) == outcome(baselines.dijkstra, puzzle), seed


def test_must_move_with_every_stop_on_the_start():
    for seed in range(40):
        puzzle = random_maze(seed)
        rules = replace(puzzle.rules, must_move=True)
        puzzle = replace(puzzle, goal=puzzle.start, via=(puzzle.start,) * (seed % 2), rules=rules)
        assert outcome(grid.solve, puzzle) == brute_force(puzzle), seed


def test_reads_back_a_route_with_very_many_rolls_and_detours():
    side = 401
    gaps = {1: side - 1, 3: 0}
    rows = tuple(
        tuple(OPEN if y % 2 == 0 or x == gaps[y % 4] else WALL for x in range(side))
        for y in range(side)
    )
    board, rules = Board(side, side, rows), Rules(charge="rolls")
    puzzle = RollingPuzzle(EXAMPLE.die, (0, 0), (side - 1, side - 1), (), board, rules)
    rolls = sum(row.count(OPEN) for row in rows) - 1
    assert outcome(grid.solve, puzzle) == (rolls, rolls)


def test_the_queue_grows_without_changing_the_answer(monkeypatch):
    """Five free faces reach every cell at once, so all rolls onto the sixth wait in the queue."""
    grown, enlarged = [], grid_kernel.enlarged
    monkeypatch.setattr(grid_kernel, "enlarged", lambda queue: grown.append(1) or enlarged(queue))
    rules = Rules(goal_shows=(("bottom", 7),))
    puzzle = RollingPuzzle(Die(0, 0, 0, 7, 0, 0), (0, 0), (5, 6), (), Board(400, 400), rules)
    small = replace(puzzle, board=Board(14, 14))
    assert outcome(grid.solve, puzzle) == outcome(baselines.dijkstra, small)
    assert len(grown) > 1


def test_the_estimate_spares_states():
    puzzle = replace(EXAMPLE, goal=(299, 299), board=Board(300, 300), rules=Rules(charge="rolls"))
    search = Search()
    assert grid.solve(puzzle, search).cost == 594
    assert search.effort < 2000


def test_cheapest_costs_are_those_of_each_cell_as_the_goal():
    for seed in range(25):
        puzzle = random_maze(seed, largest=4)
        board, rules = puzzle.board, replace(puzzle.rules, goal_shows=(), must_move=False)
        costs = grid.cheapest_costs(puzzle, Search())
        assert costs.shape == (board.height, board.width)
        for x, y in product(range(board.width), range(board.height)):
            best = None
            if board.number((x, y)) != WALL:
                best = brute_force(replace(puzzle, goal=(x, y), via=(), rules=rules))
            assert costs[y, x] == (best[0] if best else -1), seed


def test_stops_at_a_limit():
    puzzle = replace(EXAMPLE, goal=(499, 499), board=Board(500, 500))
    search = Search(effort_limit=1)
    with pytest.raises(Stopped):
        grid.solve(puzzle, search)
    assert 0 < search.effort <= grid.SLICE


def test_is_exact_just_below_the_overflow_limit():
    face = (capacity.GRID_COST - 1) // (12 * 36)
    puzzle = replace(EXAMPLE, die=Die(*(face - n for n in EXAMPLE.die)), board=Board(6, 6))
    assert outcome(grid.solve, puzzle) == brute_force(puzzle)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"board": Board(height=8)}, "finite board"),
        ({"board": Board(5000, 5000)}, "300,000,000 states"),
        ({"die": Die(*[10**12] * 6), "board": Board(6, 6, ((10**12,) * 6,) * 6)}, "overflow"),
    ],
)
def test_refuses_what_it_cannot_hold(changes, reason):
    puzzle = replace(EXAMPLE, **changes)
    assert reason in capacity.grid(puzzle)
    with pytest.raises(Unsupported, match=reason):
        grid.solve(puzzle, Search())


def test_warm_up_leaves_nothing_to_compile():
    kernels = (grid_kernel.add_source, grid_kernel.advance, grid_kernel.read_back)
    grid.warm_up(EXAMPLE)
    puzzle = weighted(0, 5, [1, 10**10])
    grid.solve(puzzle, Search())
    grid.cheapest_costs(puzzle, Search())
    assert [len(kernel.compiled) for kernel in kernels] == [1, 1, 1]
