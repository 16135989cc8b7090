"""A model file's `draw_answer`: what it may give, and what a result keeps of it."""

import json
from pathlib import Path

import pytest

import cubeworks
from cubeworks import Drawing, Mark, Piece
from cubeworks.models.run import drawings

SNAKE = """
from cubeworks import *
def answers(puzzle):
    yield from solve(puzzle, all=True).foldings
def draw_answer(puzzle, folding):
    {}
"""
ROLLING = """
from cubeworks import *
def answers(puzzle):
    yield from puzzle.data["routes"]
def check_answer(puzzle, rolls):
    pass
def draw_answer(puzzle, rolls):
    {}
"""


def run(cli, template, body, *options, routes=("RF", "FR")):
    Path("mine.py").write_text(template.format(body))
    board = "start = [0, 0]\n[board]\nwidth = 3\nheight = 3"
    Path("board.toml").write_text(f"{board}\n[data]\nroutes = {list(routes)}")
    return cli(
        "solve", "tiny" if template is SNAKE else "board.toml", "--method", "mine.py", *options
    )


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Mark(" ", "red"), "needs a label"),
        (lambda: Mark(None), "label must be a text"),
        (lambda: Mark("x" * 41), "at most 40 characters"),
        (lambda: Mark("x", "gold"), "or one of black, grey"),
        (lambda: Mark("x", "#ffffff;top:0"), "a colour is"),
        (lambda: Piece((0.5, 1)), "cell must be 2 integers"),
        (lambda: Piece((0, 0), (1, 0, 1)), "must fill from 1"),
        (lambda: Piece((0, 0), faces={"up": Mark("x")}), "sides of a piece are top"),
        (lambda: Drawing(cells={(0, 0): "x"}), "cells must hold Marks, not 'x'"),
        (lambda: Drawing(cells=[(0, 0)]), "cells must be a dict"),
        (lambda: Drawing(cells={"a1": Mark("x")}), "a cell must be 2 or 3 integers"),
        (lambda: Drawing(cubelets="DL"), "cubelets must hold Marks, not 'D'"),
        (lambda: Drawing(cubelets={0: Mark("x")}), "cubelets must be a list"),
        (lambda: Drawing(pieces=Piece((0, 0))), "pieces must be a list"),
        (lambda: Drawing(pairs=[1, 2]), "a pair must be 2 integers"),
    ],
)
def test_a_bad_part_is_refused_where_it_is_made(make, words):
    with pytest.raises(ValueError, match=words):
        make()


@pytest.mark.parametrize(
    ("template", "body", "words"),
    [
        (SNAKE, "pass", "must return a cubeworks.Drawing, not None"),
        (SNAKE, "return Drawing(cubelets=[None])", "gave 1 cubelets, but the chain has 8"),
        (SNAKE, "return Drawing(pairs=[(1, 8)])", "counted from 0 to 7"),
        (SNAKE, "return Drawing(cells={(2, 0, 0): Mark(1)})", "no cell of the 2x2x2 box"),
        (SNAKE, "return Drawing(pieces=[Piece((0, 0))])", "for a rolling cube"),
        (SNAKE, "Mark('x', 'gold')", "mine.py, line 6: ValueError: a colour is"),
        (ROLLING, "return Drawing()", "must yield a cubeworks.Drawing for the start"),
        (ROLLING, "return ['<b>'] * 3", "not '<b>'"),
        (ROLLING, "yield Drawing()", "That is 3 here, but it gave 1"),
        (ROLLING, "while True: yield Drawing()", "but it gave more"),
        (ROLLING, "return [Drawing(cells={(3, 0): Mark(1)})] * 3", "no cell of the 3x3 board"),
        (ROLLING, "return [Drawing(pairs=[(0, 1)])] * 3", "for a snake"),
    ],
    ids=lambda value: value[:30].strip(),
)
def test_a_drawing_that_does_not_fit_its_puzzle_is_the_files_error(cli, template, body, words):
    ran = run(cli, template, body)
    assert ran.status == 4 and "mine.py" in ran.err and words in " ".join(ran.err.split())


def test_each_route_is_drawn_and_is_the_same_from_a_worker_and_read_back(cli):
    body = """cells = {(2, 2): Mark(7, "red", "seven")}
    for number, roll in enumerate("S" + rolls):
        cells[number, 0] = Mark(roll)
        cells.pop((number - 1, 0), None)
        yield Drawing(cells=cells, pieces=[Piece((number, 1), (1, 2, 3), {"left": Mark(roll)})])"""
    Path("r.json").write_text(run(cli, ROLLING, body, "--all", "--json").out)
    (back,) = cubeworks.read_results("r.json")
    assert back.drawings == cubeworks.solve("board.toml", "mine.py", all=True).drawings
    assert [series[2].cells for series in back.drawings] == [
        {(2, 2): Mark("7", "red", "seven"), (2, 0): Mark(roll)} for roll in "FR"
    ]
    ran = cli("solve", *["board.toml"] * 2, "--method", "mine.py", "--all", "--json", "--jobs", 2)
    assert [record["drawings"] for record in ran.records] == [back.to_dict()["drawings"]] * 2


@pytest.mark.parametrize("damage", [('"red"', '"url(x)"'), ('"marks"', '"other"')])
def test_stored_drawings_are_checked_as_they_are_read(cli, damage):
    ran = run(cli, SNAKE, "return Drawing(cubelets=[Mark(1, 'red')] * 8)", "--json")
    Path("r.json").write_text(json.dumps(ran.record).replace(*damage))
    with pytest.raises(cubeworks.InputError, match="result 1"):
        cubeworks.read_results("r.json")


def test_with_no_answer_the_puzzle_is_drawn_and_the_verdict_stands(cli):
    ran = run(cli, ROLLING, "yield Drawing(caption=repr(rolls))", "--json", routes=())
    assert ran.status == 1 and ran.record["drawings"]["answers"] == [[{"caption": "''"}]]
    ran = run(cli, ROLLING, "yield rolls[0]", "--json", routes=())
    assert ran.status == 1 and "drawings" not in ran.record


def test_a_function_that_never_returns_costs_only_its_drawings(cli, monkeypatch):
    monkeypatch.setattr(drawings, "SECONDS", 0.1)
    ran = run(cli, SNAKE, "while True: pass", "--json")
    assert ran.status == 0 and "drawings" not in ran.record


def test_the_prose_of_a_docstring_keeps_its_lists_and_drops_its_commands():
    docstring = """Ice.

    The block must
    not sink:

      - on ice,
        or
      - in mud.

        python ice.py ice.toml

    >>> 1 + 1
    2
    """
    prose = ("Ice.", "The block must not sink:", "- on ice, or", "- in mud.")
    assert drawings.prose_of(docstring) == prose
