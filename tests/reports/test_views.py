"""The terminal, the page and the picture tell the same, and all that a result holds."""

import json
from dataclasses import fields, replace
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks import Drawing
from cubeworks.models.result import Result, Status, Suggestion
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.route import Route
from cubeworks.reports.console.text import brief_text
from cubeworks.reports.families import view_of
from cubeworks.reports.page import page
from support.cases import ROOT
from support.dice import EXAMPLE
from support.models import edited
from support.shown import (
    EXAMPLES,
    classic,
    everywhere,
    example,
    page_of,
    page_words,
    picture_words,
    routed,
    shown,
    solved,
    text_words,
    unsolved,
)

APPLIED = {"parameters": {"num_workers": 7}, "strengthenings": ["degrees"], "symmetries": 48}
SNAKE = replace(classic(), method="mine", seconds=1.5, effort=12, unit="nodes", count=9)
STUCK = unsolved(replace(classic().puzzle, folded=((1, 0, 0), (1, 0, 0), (0, 1, 0))))
CONFLICT = replace(unsolved(classic().puzzle), conflict="ST" + "?" * 23)
DIE = routed(EXAMPLE, "FR")
STOPPED = replace(DIE, status=Status.STOPPED, cost=None, best_cost=15)
OWN = replace(DIE, checker="mine.py", own_rules=True, method="mine")
TRAIL = tuple({"cell": [k, 7], "cells": [[k, 7]], "cost": k} for k in range(3))
TURNED = EXAMPLE.die.rolled("F")

# For each field: a result, another value for that field, and what the page says only then.
TOLD = {
    "name": (SNAKE, "Another", "Another"),
    "status": (SNAKE, Status.STOPPED, "stopped"),
    "method": (SNAKE, "yours", "Solved by yours"),
    "seconds": (SNAKE, 2.25, "in 2.250 s"),
    "reason": (STUCK, "of parity", "Unsolvable: of parity"),
    "notation": (SNAKE, "segments", "Read as segments"),
    "cells": (STUCK, classic().cells, "the chain fills"),
    "count": (SNAKE, 1234, "1,234 foldings"),
    "distinct": (SNAKE, 5, "leaves 5 distinct"),
    "count_at_least": (classic(), 4, "at least 4 foldings"),
    "foldings": (SNAKE, (SNAKE.cells,) * 2, "Folding 2 of 2"),
    "raw": (SNAKE, (((1, 0, 0), (0, 1, 0)),), "(1,0,0) (0,1,0)"),
    "suggestions": (STUCK, (Suggestion("STS", "a slip", "Toy"),), "At a slip. This gives Toy. STS"),
    "twists": (SNAKE, shown(SNAKE).plans[SNAKE.cells], "Planned: 21 twists"),
    "plans": (SNAKE, shown(SNAKE).plans, "Planned: 21 twists"),
    "locked": (SNAKE, True, "no real toy can be twisted"),
    "keep": (STUCK, 3, "Cubelets 1-3 can stay"),
    "conflict": (CONFLICT, "STS" + "?" * 22, "lies in 3 joints"),
    "conflict_pins": (CONFLICT, (4, 8), "those of cubelets 4, 8"),
    "conflict_minimal": (CONFLICT, True, "Freeing any one"),
    "cost": (DIE, 1515, "The cheapest route costs 1,515"),
    "route": (DIE, Route.of("RF"), "Roll R to (3, 2)"),
    "best_cost": (STOPPED, 16, "The best route found costs 16"),
    "routes": (DIE, (DIE.route, Route.of("RF")), "Route 2 of 2"),
    "stats": (SNAKE, {"build_seconds": 0.5, "variables": 810}, ": 810 variables"),
    "objective": (SNAKE, 2.5, "objective is 2.5"),
    "bound": (STOPPED, 11, "No route costs less than 11"),
    "applied": (SNAKE, APPLIED, "Strengthenings: degrees. Symmetries broken: 48"),
    "values": (SNAKE, {"height": [1, 2]}, "height=[1, 2]"),
    "states": (DIE, ({"fuel": 3}, {"fuel": 2}, {"fuel": 1}), "cost 11. fuel=2"),
    "trail": (OWN, TRAIL, "Roll F to (1, 7)"),
    "other_trails": (
        replace(OWN, routes=(OWN.route, Route.of("RF"))),
        (TRAIL,),
        "Roll R to (1, 7)",
    ),
    "drawings": (SNAKE, ((Drawing(caption="It is tall."),),), "It is tall."),
    "stated_rules": (OWN, ("Keep off the ice.",), "as mine.py says them Keep off the ice."),
    "broken_rule": (SNAKE, "it bends", "breaks a rule of the puzzle: it bends"),
    "placements": (SNAKE, 432, "432 placements"),
    "improvements": (SNAKE, ((0.5, 7), (1.25, 4)), "7 at 0.500 s, 4 at 1.250 s"),
    "assumed": (SNAKE, ("It is so.",), "Assumed: It is so."),
    "own_rules": (SNAKE, True, "the verdict of the model mine"),
    "checker": (SNAKE, "yours.py", "those of the model yours.py"),
    "file": (SNAKE, "toy.toml", "Read from: toy.toml"),
    "puzzle": (DIE, replace(DIE.puzzle, data={"fuel": 3}), "Its data: fuel=3"),
    "uncounted": (DIE, "it is too big", "There is no count: it is too big"),
    "traceback": (STUCK, "line 7", "Traceback: line 7"),
    "workers": (SNAKE, 3, "Threads: 3"),
    "effort": (SNAKE, 4321, "4,321 nodes"),
    "unit": (SNAKE, "branches", "12 branches"),
    "nodes_by_depth": (SNAKE, (1, 4, 9), "depth: 1 4 9"),
    "heat": (DIE, shown(DIE).heat, "the cheapest cost of standing there, from 5 to"),
}
# These repeat a part of another field. For each: a result that has it, and how the page tells it.
REPEATED = {
    "kind": lambda: (solved("dice"), "The cheapest route"),
    "chain": lambda: (solved("tiny"), "are: TTTTTT"),
    "flat": lambda: (
        solved("tiny", twists=True),
        '"lying": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [2, 1',
    ),
    "rolls": lambda: (solved("dice"), "in 6 rolls"),
    "die": lambda: (replace(DIE, die=TURNED, route=DIE.route.starting(TURNED)), "die 5,2,6,1,3,4"),
}


@pytest.mark.parametrize("field", [field.name for field in fields(Result)])
def test_a_page_tells_every_field_of_a_result(field):
    """A new field fails here until the page shows it."""
    if field in REPEATED:
        result, words = REPEATED[field]()
        assert getattr(result, field) is not None
    else:
        before, value, words = TOLD[field]
        assert words not in page_words(page(before))
        result = replace(before, **{field: value})
    assert words in page_words(page(result))


@pytest.mark.parametrize(
    ("name", "options"), [("classic", {}), ("classic", {"folded": "RFLU"}), ("necklace", {})]
)
def test_the_steps_are_the_same_in_the_terminal_on_the_page_and_in_the_picture(name, options):
    result = solved(name, **options)
    guide = view_of(shown(result)).guide(result.cells)
    assert guide.planned == (name == "classic") and len(guide.steps) > 15
    for words in everywhere(result):
        assert guide.start.removeprefix("Lay the chain flat. ") in words and guide.caveat in words
        for step in guide.steps:
            words = words[words.index(step.marked) + len(step.marked) :]


def test_what_a_model_tells_is_shown_everywhere():
    result = replace(SNAKE, applied=APPLIED, values={"top": 2}, assumed=("It is so, or not.",))
    text, markup, picture = everywhere(replace(result, own_rules=True))
    assert "degrees. Symmetries broken: 48" in markup and "degrees" not in picture
    for words in (text, markup, picture):
        assert "top=2" in words
        assert "Assumed: It is so, or not." in words and "the model mine" in words
        assert "num_workers=7" not in words
    assert brief_text(result).endswith("(mine) [assumed: It is so]")


def test_a_count_of_a_half_folded_toy_is_from_here_on():
    for words in everywhere(solved("cubra-red", all=True, folded="UFD")):
        assert "1 folding from here on" in words


def test_our_own_objective_is_not_set_beside_the_cost():
    result = solved("dice", all=True)
    assert (result.objective, result.cost) == (20, 25)
    for words in everywhere(result):
        assert "The cheapest route costs 25" in words and "objective" not in words


def test_a_model_with_other_costs_claims_nothing_that_holds_only_under_ours(cli):
    toll = "for *_, edge in graph.edges(data=True): edge['cost'] += 10 * (edge['roll'] == 'R')"
    puzzle = replace(EXAMPLE, board=Board(7, 7))
    for words in everywhere(cubeworks.solve(puzzle, edited("rolling", toll))):
        assert "cheapest" not in words.lower() and "the verdict of the model mine" in words
        assert "costs 25 by the puzzle's own charges" in words
        assert "objective, without the start's charge of 5, is 50, the best" in words


def test_a_stopped_count_keeps_its_proved_cost():
    for words in everywhere(solved("dice", all=True, limit=2)):
        assert "The cheapest route costs 25" in words and "had reached 2" in words


def test_large_data_is_only_named():
    result = replace(DIE, puzzle=replace(DIE.puzzle, data={"big": [*range(500)], "small": 1}))
    assert "Its data: big (too long to show), small=1." in text_words(result)


@pytest.mark.parametrize("name", ["agony", "block", "colours", "search", "solvers"])
def test_an_example_is_shown_alike_after_it_is_read_back(name, tmp_path):
    result = example(name, all=name != "solvers")
    (tmp_path / "r.json").write_text(json.dumps(result.to_dict()))
    (back,) = cubeworks.read_results(tmp_path / "r.json")
    assert back.to_frame().equals(result.to_frame())
    work = {key: getattr(result, key) for key in ("seconds", "effort", "unit", "workers")}
    back = replace(back, **work)
    assert page_of(back) == page_of(result)
    named = f"the model {name}"
    on_the_page = f"as {name}.py says" if name in ("agony", "block", "colours") else named
    for words, whose in zip(everywhere(back), (named, on_the_page, named), strict=True):
        assert whose in words and "None" not in words
        assert ("add --twists" in words) == (result.kind == "snake") and "Planned" not in words
        assert not [claim for claim in ("The die at", "charge", "heapest") if claim in words]
        assert not result.drawings or result.drawings[0][-1].caption in words


@pytest.mark.parametrize("name", ["block-10", "paint-16"])
def test_an_example_with_no_answer_is_shown(name):
    model = EXAMPLES / f"{name.split('-')[0]}.py"
    for words in everywhere(cubeworks.solve(ROOT / f"tests/cases/examples/{name}.toml", model)):
        assert "Unsolvable: the model, as it is written, has no solution" in words
        assert "The die" not in words and "None" not in words


def test_a_wrong_answer_is_told_in_the_terminal_and_not_drawn(cli):
    cli("new", "block")
    Path("block.py").write_text(
        Path("block.py").read_text().replace("floor.issuperset(after.cells)", "after.cell in floor")
    )
    ran = cli("solve", "block.toml", "--method", "block.py", "--html", "b.html", "--csv", "b.csv")
    assert (ran.status, ran.out) == (4, "") and "Its route is R" in ran.err
    words = page_words(Path("b.html").read_text(encoding="utf-8"))
    assert "Error: the model's answer breaks a rule" in words and "Roll" not in words


def test_cells_that_could_not_be_drawn_are_refused(cli):
    cli("new", "block")
    text = (
        Path("block.py").read_text().replace("floor.issuperset(after.cells)", "after.cell in floor")
    )
    Path("block.py").write_text(text.replace("[(self.x + i, self.y + j) for", "[i for"))
    ran = cli("solve", "block.toml", "--method", "block.py")
    assert ran.status == 2 and "`cells` must be (x, y) pairs of integers, not [0]" in ran.err


def test_of_a_search_of_ones_own_only_the_rolls_are_known(cli):
    Path("leap.py").write_text("def answers(p): yield 'RRF'\ndef check_answer(p, rolls): pass")
    Path("leap.toml").write_text("start = [0, 0]")
    result = cubeworks.solve("leap.toml", "leap.py")
    for words in everywhere(result):
        assert "costs 3, in 3 rolls" in words and "RRF" in words and "(2, 1)" not in words
    table = result.to_frame()
    assert list(table["roll"]) == ["", *"RRF"] and table["x"][1:].isna().all()


def test_each_field_of_the_states_has_a_column_at_the_end(cli):
    puzzles = [EXAMPLES / "block.toml", ROOT / "tests/cases/examples/block-07.toml"]
    assert cli("solve", *puzzles, "--method", EXAMPLES / "block.py", "--csv", "b.csv").status == 0
    table, one = pd.read_csv("b.csv", keep_default_na=False), example("block").to_frame()
    assert list(table)[7:] == ["cost", "file", "state.x", "state.y", "wide", "deep", "high"]
    assert len(table) == 15 + 13 and table[:15].equals(one) and table["x"].equals(table["state.x"])
    cubeworks.export(replace(DIE, kind="rolling", states=({"=a": "=1+1", "b": [1]},) * 3), "o.csv")
    header, row, *_ = Path("o.csv").read_text().splitlines()
    assert header.endswith(",file,'=a,b") and row.endswith(",'=1+1,[1]")


def test_a_puzzle_alone_is_drawn_without_a_verdict():
    for puzzle, dice in ((cubeworks.load("marsh"), 1), (example("block").puzzle, 0)):
        words = picture_words(Result.of(puzzle, Status.STOPPED))
        assert words.count("The die at the start") == dice and "Stopped" not in words
