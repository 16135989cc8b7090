from dataclasses import replace

import pytest

from cubeworks.models.rolling import costs as search
from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.costs import UNKNOWN, UNREACHABLE, heat_map
from cubeworks.models.rolling.die import Die
from cubeworks.models.search import Search
from support.dice import EXAMPLE, brute_force, random_endless, random_maze


def costs_of(puzzle):
    found = heat_map(puzzle, [], Search())
    return dict(zip(found.frame.cells(), found.costs, strict=True))


def true_cost(puzzle, cell, within=None):
    if puzzle.board.number(cell) == WALL:
        return UNREACHABLE
    rules = replace(puzzle.rules, goal_shows=(), must_move=False)
    best = brute_force(replace(puzzle, goal=cell, via=(), rules=rules), within)
    return best[0] if best else UNREACHABLE


@pytest.mark.parametrize("seed", range(20))
def test_a_maze_has_the_true_cost_of_every_cell(seed):
    puzzle = random_maze(seed, largest=4)
    costs = costs_of(puzzle)
    assert len(costs) == puzzle.board.width * puzzle.board.height
    assert costs == {cell: true_cost(puzzle, cell) for cell in costs}


@pytest.mark.parametrize("seed", range(5))
def test_an_endless_board_has_true_costs_out_to_its_corners(seed):
    puzzle = random_endless(seed, reach=1)
    costs = costs_of(puzzle)
    for cell in (min(costs), max(costs)):
        assert costs[cell] == true_cost(puzzle, cell, within=8)


def test_the_goal_of_the_example_costs_25():
    assert costs_of(EXAMPLE)[5, 5] == 25


def test_a_big_map_gets_the_same_costs_from_the_compiled_search(monkeypatch):
    mazes = [maze for maze in map(random_maze, range(12)) if maze.board.rows]
    plain = [costs_of(maze) for maze in mazes]
    monkeypatch.setattr(search, "PLAIN_CELLS", 0)
    monkeypatch.setattr(search, "PLAIN_STATES", 0)
    assert [costs_of(maze) for maze in mazes] == plain


def test_costs_too_big_for_the_compiled_search_are_exact_or_left_out(monkeypatch):
    face = 10**20 + 1
    puzzle = replace(EXAMPLE, die=Die(*[face] * 6), board=Board(60, 60, ((OPEN,) * 60,) * 60))
    monkeypatch.setattr(search, "PLAIN_STATES", 2000)
    costs = costs_of(puzzle)
    assert (costs[5, 5], costs[59, 59]) == (7 * face, UNKNOWN)
    for (x, y), cost in costs.items():
        assert cost in (UNKNOWN, (abs(x - 2) + abs(y - 2) + 1) * face)


@pytest.mark.parametrize("board", [Board(), Board(10**13, 10**13)])
def test_a_far_goal_leaves_the_surroundings_of_the_start(board):
    costs = costs_of(replace(EXAMPLE, goal=(10**12, 5), board=board))
    assert costs[2, 2] == 5
    assert len(costs) <= 15 * 15 and min(costs.values()) >= 0
