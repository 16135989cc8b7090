"""Mazes, dice and routes as people write them."""

import re
from pathlib import Path

import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.inputs.rolling.routes import read_route
from cubeworks.models.rolling.board import OPEN, WALL
from cubeworks.models.rolling.die import SIDES, STANDARD
from support.cases import CASES, rows

COURSE = ("--rule", "charge=rolls", "--rule", "never-top=6", "--rule", "goal_shows=top=1")


def load(**fields):
    return cubeworks.load({"die": [1, 6, 5, 2, 3, 4], **fields})


@pytest.mark.parametrize(
    "row", [row for row in rows("inputs.csv") if row["expect"] == "rolls"], ids=lambda r: r["file"]
)
def test_published_forms(row):
    assert cubeworks.solve(CASES / "inputs" / row["file"]).rolls == int(row["value"])


@pytest.mark.parametrize("board", ["8x8", "8 × 8", 8, [8, 8], {"width": 8, "height": 8}])
def test_a_plain_board(board):
    assert str(load(start="a1", goal="b2", board=board).board) == "8x8 board"


def test_marks_in_a_map():
    maze = load(board={"map": "S . *\n# . G"})
    assert (maze.start, maze.goal) == ((0, 1), (2, 0))
    assert maze.board.rows == ((WALL, OPEN, OPEN), (OPEN, OPEN, WALL))
    labelled = load(board={"map": "S*4G"}, rules={"numbers": "top-before"})
    assert labelled.board.rows == ((OPEN, OPEN, 4, OPEN),)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"board": {"map": "S*4G"}}, "among weights"),
        ({"board": {"map": "S.G\n..G"}}, "a second G"),
        ({"board": {"map": "..G"}}, "the map has no S"),
        ({"board": {"map": "S.G"}, "start": "b1"}, "marks it at (0, 0)"),
        ({"die": {"top": 1, "bottom": 6}}, "two neighbouring sides"),
        ({"die": {"top": 1, "front": 6}}, "add up to 7"),
        ({"die": "1,2"}, "top=1,front=2"),
    ],
)
def test_bad_mazes(fields, words):
    with pytest.raises(InputError, match=re.escape(words)):
        load(**fields)


def test_any_two_neighbouring_sides_give_the_standard_die():
    assert (STANDARD.top, STANDARD.front, STANDARD.right) == (1, 2, 3)
    for die in map(STANDARD.turned, range(24)):
        for a, b in ((i, j) for i in range(6) for j in range(i) if i // 2 != j // 2):
            sides = {SIDES[a]: die[a], SIDES[b]: die[b]}
            assert load(die=sides, start="a1", goal="a1").die == die
    mirrored = load(die="top=1, back=2, right=3", start="a1", goal="a1").die
    assert mirrored == (5, 2, 6, 1, 4, 3)


def test_roll_takes_a_map_and_rules(cli):
    path = CASES / "inputs/die-maze-SG.txt"
    for drawn in (path, "/".join(path.read_text().split())):
        ran = cli("roll", "--map", drawn, "--die", "5,2,6,1,4,3", *COURSE, "--json")
        assert ran.record["rolls"] == 14
    trip = ("roll", "--die", "top=1,front=2", "--start", "a1", "--goal", "a1", "--board", "2x1")
    assert cli(*trip, "--rule", "must_move", "--json").record["route"] == "RL"
    assert "did you mean 'must_move'" in cli(*trip, "--rule", "mustmove").err
    assert "No such file" in cli(*trip[:3], "--map", "missing.txt").err


def test_the_mirrored_die_is_offered_where_it_solves_the_maze(cli):
    def roll(drawn, die="top=1,front=2"):
        return cli("roll", "--map", drawn, "--die", die, "--rule", "numbers=top-after", "--json")

    ran = roll("S3G")
    assert (ran.status, ran.record["status"]) == (1, "unsolvable")
    assert roll("S3G", re.search(r"mirrored.*die ([\d,]+)", ran.record["reason"])[1]).status == 0
    assert "mirrored" not in roll("S1G").record["reason"]


@pytest.mark.parametrize(
    "text",
    [
        "1. EAST\n2. EAST\n3. NORTH",
        "1) r 2) r 3) f",
        "0\tE\n1\tE\n2\tN",
        "Move 1: roll east\nMove 2: roll east\nMove 3: roll north",
        "1. R2\n2. F",
        "1. (0, 0)\n2. (1, 0)\n3. (2, 0)\n4. (2, 1)",
        "(0, 0) (1, 0) (2, 0) (2, 1)",
    ],
)
def test_numbered_moves(text):
    assert str(read_route(text, (0, 0))) == "RRF"


def test_check_takes_a_numbered_list(cli):
    assert cli("check", "dice", CASES / "inputs/numbered-route.txt", "--json").record["cost"] == 26
    Path("gap.txt").write_text("1. EAST\n3. EAST")
    assert "3 follows 1" in cli("check", "dice", "gap.txt").err
