import re
from dataclasses import replace

import pytest

from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.puzzle import RollingPuzzle, Rules
from cubeworks.models.rolling.route import Route
from cubeworks.reports.console.text import full_text
from cubeworks.reports.families import view_of
from support.dice import EXAMPLE, random_maze
from support.shown import everywhere, far, rolled, routed, solved

STEP = re.compile(r"\((-?\d+), (-?\d+)\)\[(\d+)\] (?:-> (\S+)|DONE!)")


def lines_of(result):
    lines = full_text(result).split("unfolded:")[1].split("\n")
    assert all(line.isascii() and len(line) <= 80 for line in lines)
    return lines


def steps_of(lines):
    return [line for line in lines if STEP.fullmatch(line)]


def test_the_example_has_its_net_its_steps_and_its_board():
    lines = lines_of(routed(EXAMPLE, "FRFFRR"))
    assert [re.findall(r"\d", line) for line in lines[2:6]] == [["2"], ["6"], list("354"), ["1"]]
    assert steps_of(lines) == [
        "(2, 2)[5] -> F",
        "(2, 3)[11] -> R",
        "(3, 3)[15] -> F",
        "(3, 4)[17] -> F",
        "(3, 5)[20] -> R",
        "(4, 5)[21] -> R",
        "(5, 5)[25] DONE!",
    ]
    assert "  5   .   .   o > o > G   ." in lines
    assert "abridged" not in " ".join(lines)


def test_the_board_shows_walls_fences_numbers_and_rolls_both_ways():
    rows = ((OPEN, OPEN, 7), (OPEN, WALL, OPEN), (OPEN, OPEN, OPEN))
    board = Board(3, 3, rows, frozenset({((0, 2), (1, 2)), ((2, 1), (2, 2))}))
    puzzle = RollingPuzzle(EXAMPLE.die, (0, 0), (2, 1), via=((0, 1),), board=board)
    lines = lines_of(routed(puzzle, "FBRRF"))
    assert lines[lines.index("The 3x3 board:") + 2 :] == [
        "  2   . | .   .",
        "             ---",
        "  1   V1  #   G",
        "      *       ^",
        "  0   S > o > 7",
        "",
        "      0   1   2",
        "",
        "S start, G goal, V via, o route, * rolled both ways, # wall, | fence, ---",
        "  fence. Numbers are weights.",
    ]


def test_following_the_steps_is_a_legal_route_at_the_printed_cost():
    results = [one for one in map(rolled, map(random_maze, range(60))) if one.route is not None]
    assert len(results) > 15
    for result in results:
        steps = [STEP.fullmatch(line).groups("") for line in steps_of(lines_of(result))]
        walked = replay(result.puzzle, Route.parse("".join(step[3] for step in steps)))
        assert walked.fault is None
        printed = [tuple(map(int, step[:3])) for step in steps]
        assert printed == [(*step.cell, step.cost) for step in walked.steps]


def test_an_empty_route_is_done_at_once():
    lines = lines_of(routed(EXAMPLE, ""))
    assert steps_of(lines) == ["(2, 2)[5] DONE!"]
    assert any(" SG " in line for line in lines)


def test_a_repeated_group_is_one_exact_line():
    result = routed(EXAMPLE, "FR(FFRR)250000000F")
    lines = lines_of(result)
    assert steps_of(lines)[2:] == [
        "(3, 3)[15] -> (FFRR)250000000",
        "(500000003, 500000003)[3500000015] -> F",
        f"(500000003, 500000004)[{result.cost}] DONE!",
    ]
    assert "abridged" in lines[-1]


def test_thousands_of_plain_rolls_are_abridged():
    result = routed(EXAMPLE, "FFR" * 2000)
    lines = lines_of(result)
    assert len(lines) < 50
    assert f"abridged: {6001 - len(steps_of(lines)):,} steps" in " ".join(lines)
    assert lines[-1] == f"(2002, 4002)[{result.cost}] DONE!"


@pytest.mark.parametrize("board", [Board(1000, 1000), Board(10**12, 10**12), Board(height=40)])
def test_a_big_board_is_cut_to_the_route(board):
    assert f"Part of the {board}:" in lines_of(routed(replace(EXAMPLE, board=board), "RRF"))


def test_huge_numbers_are_exact_and_stay_within_the_width():
    assert f"[{far().cost}] DONE!" in " ".join(" ".join(lines_of(far())).split())
    result = routed(replace(EXAMPLE, die=Die(*[10**90 + 1] * 6)), "FR")
    assert f"[{3 * 10**90 + 3}]DONE!" in "".join(lines_of(result)).replace(" ", "")


def test_a_tour_in_words_and_pictures():
    for words in everywhere(solved("harris-closed", all=True)):
        assert "stands on every open cell once, and rolls back to the start" in words
        assert "has 4 best routes" in words and "cheapest cost" not in words.lower()


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ({}, ", paying the bottom face, 6 × 2: cost 17."),
        ({"charge": "top", "charge_start": False}, ", paying the top face, 1 × 2: cost 2."),
        ({"charge": "rolls"}, ", paying 1 × 2: cost 2."),
        ({"charge": "rolls", "numbers": "top-before"}, ": cost 1. It enters with 2 on top before"),
        ({"never_top": frozenset({4})}, "cost 17. The top, 1, is allowed. It has reached V1."),
        ({"goal_shows": (("top", 1),)}, "Here the top shows 1. Done!"),
    ],
)
def test_a_step_says_which_face_it_paid_and_which_rules_it_met(rules, told):
    board = Board(1, 2, ((OPEN,), (2,)))
    puzzle = RollingPuzzle(EXAMPLE.die, (0, 0), (0, 1), ((0, 1),), board, Rules(**rules))
    view = view_of(routed(puzzle, "F"))
    start, step = view.describe_steps(view.drawn(view.routes[0]))
    assert start.startswith("Start on (0, 0)") and ("paying" in start) == ("charge" not in rules)
    assert step.startswith("Roll F to (0, 1)") and told in step
