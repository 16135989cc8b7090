"""The checker: what it rejects, and that skipping repeats changes nothing."""

import random
from dataclasses import replace

import pytest

from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.puzzle import Rules
from cubeworks.models.rolling.route import Route
from support.dice import EXAMPLE, random_endless, random_maze

ROW = replace(EXAMPLE, start=(0, 0), goal=(2, 0))


@pytest.mark.parametrize(
    ("changes", "route", "words"),
    [
        ({}, "R", "ends at (1, 0)"),
        ({"board": Board(3, 1)}, "RF", "roll 2 (F from (1, 0)) leaves the board"),
        ({"board": Board(3, 1, ((OPEN, WALL, OPEN),))}, "RR", "wall at (1, 0)"),
        ({"board": Board(fences=frozenset({((1, 0), (2, 0))}))}, "RR", "crosses a fence"),
        ({"rules": Rules(never_top=frozenset({3}))}, "RR", "puts 3 on top"),
        ({"rules": Rules(goal_shows=(("top", 1),))}, "RR", "top shows 5, not 1"),
        ({"via": ((1, 0), (0, 0))}, "RR", "doesn't visit (0, 0)"),
        ({"goal": (0, 0), "rules": Rules(must_move=True)}, "", "at least once"),
        (
            {"board": Board(3, 1, ((OPEN, 6, OPEN),)), "rules": Rules(numbers="top-after")},
            "RR",
            "labelled 6",
        ),
    ],
)
def test_faults(changes, route, words):
    assert words in replay(replace(ROW, **changes), Route.of(route)).fault


def test_a_billion_rolls_are_not_expanded():
    far = replace(ROW, goal=(10**9, 0), via=((123_456_789, 0),))
    replayed = replay(far, Route.parse("(RRRR)250000000"))
    assert (replayed.fault, replayed.cost) == (None, 5 + 14 * 250_000_000)
    walled = replace(far, board=Board(10**9 + 1, 1))
    assert "roll 1000000001 " in replay(walled, Route.parse("(R)2000000000")).fault


@pytest.mark.parametrize("seed", range(300))
def test_repeats_replay_as_their_expansion_does(seed):
    rng = random.Random(seed)
    puzzle = random_endless(seed, reach=9) if seed % 3 else random_maze(seed, largest=12)
    groups = [
        ("".join(rng.choices("FRFRBL", k=rng.randint(1, 3))), rng.randint(2, 30)) for _ in "ab"
    ]
    letters = "".join(group * times for group, times in groups)
    if not puzzle.board.finite:
        cells = [
            step.cell for step in replay(replace(puzzle, rules=Rules()), Route.of(letters)).steps
        ]
        at = rng.randrange(len(cells))
        fences = {tuple(sorted(cells[at : at + 2]))} if seed % 5 == 0 and cells[at + 1 :] else ()
        board = replace(puzzle.board, fences=frozenset(fences))
        puzzle = replace(puzzle, goal=cells[-1], via=tuple(rng.choices(cells, k=2)), board=board)
    short, long = replay(puzzle, Route(tuple(groups))), replay(puzzle, Route.of(letters))
    assert short.fault == long.fault
    assert short.fault or short.cost == long.cost
