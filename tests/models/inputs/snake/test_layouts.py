"""No verdict is given on a chain that was misread, in whatever form it was written."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest

import cubeworks
from cubeworks import InputError
from support.cases import CASES, rows
from support.snakes import CLASSIC, KING
from support.writings import chain_or_offer, drawn, forms, staircase

PUBLISHED = [row for row in rows("inputs.csv") if row["file"].endswith((".txt", ".json"))]
NEVER_FOLDS = "T" * 25


def read(chain, **fields):
    return cubeworks.load({"chain": chain, **fields})


@pytest.mark.parametrize("chain", [CLASSIC, CLASSIC[::-1], KING, KING[::-1]])
def test_a_toy_on_sale_is_read_in_any_form(chain):
    found = [chain_or_offer({"chain": text}) for text in forms(chain, random.Random(chain))]
    assert sum(offered == [chain] for offered in found) > 0.8 * len(found)
    assert all(chain in offered for offered in found)


@pytest.mark.parametrize("row", PUBLISHED, ids=lambda row: row["file"])
def test_published_forms(cli, monkeypatch, row):
    monkeypatch.setattr("cubeworks.models.snake.advice.suggestions.EFFORT", 0)
    path = CASES / "inputs" / row["file"]
    text = path.read_text("utf-8")
    text = str(json.loads(text)["chain"]) if path.suffix == ".json" else text
    for ran in (cli("solve", path, "--json"), cli("snake", "--json", "--", text)):
        if row["expect"] == "suggestion":
            assert (ran.status, ran.record["suggestions"][0]["chain"]) == (2, row["value"])
        elif row["expect"] == "refusal":
            assert (ran.status, row["value"] in ran.record["reason"]) == (2, True)
        elif row["file"] == "unknown-runs.txt":
            assert (ran.status, "a ? for a run" in ran.record["reason"]) == (2, True)
        else:
            assert (ran.status, ran.record["chain"]) == (0, row["value"])


@pytest.mark.parametrize(
    "wrapper",
    [
        "snake = np.array([@], dtype=int)",
        "const snake: number[] = [@];",
        "int[] snake = new int[]{@};",
        "std::vector<int> v{@};",
        "snake :: [Int]\nsnake = [@]",
        "snake <- c(@)",
        "(def snake [@])",
        '/* my toy */ "snake": [@],',
        "$snake = array(@);",
        "x=[@] # lengths",
        "My snake cube\n@",
        "chain = List(@)",
    ],
)
def test_a_wrapper_is_looked_past(tmp_path, wrapper):
    (path := tmp_path / "toy.txt").write_text(wrapper.replace("@", ", ".join("33332223322323223")))
    assert cubeworks.load(path).chain == CLASSIC


def test_a_drawing_in_strings():
    lines = drawn(dict.fromkeys(staircase(CLASSIC), "X")).split("\n")
    for text in (lines, f"rows = {lines}", "art = '''\n{}\n'''".format("\n".join(lines))):
        assert read(text).chain == CLASSIC


@pytest.mark.parametrize("file", ["leading-dash.txt", "drawing-lines.txt"])
def test_an_argument_may_start_with_a_dash(process, file):
    ran = process("snake", (CASES / "inputs" / file).read_text(), "--json")
    assert ran.record["chain"] == CLASSIC


@pytest.mark.parametrize(
    ("text", "rolls"),
    [
        ("S . . . .\n. . * . .\n. . . . .\n. * . . .\n. . . . G\n", 14),
        ("ROUND\n2 2 2 1 1 2\n-1 -1\n-1 -1\nEND\n", 2),
    ],
)
def test_the_command_offered_for_a_maze_solves_it(cli, text, rolls):
    Path("my maze.txt").write_text(text)
    for ran in (cli("solve", "my maze.txt", "--json"), cli("snake", text, "--json")):
        assert "maze" in ran.record["reason"] and "suggestions" not in ran.record
        command = shlex.split(ran.record["reason"].split("cubeworks ")[-1])
        assert cli(*command, "--json").record["rolls"] == rolls


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("XXX\n  X\n  XXX\n\n     XX\n      X", "looks like a drawing"),
        ("--+\n  |\n  +-+-\n    |\n    +-", "looks like a drawing"),
        ("XXX\nX X\nXXX", "is closed"),
        (str(staircase(CLASSIC)[:9] + staircase(CLASSIC)[10:]), "(5, 5) is not next to (4, 4)"),
        ("\n".join(f"{k} {j}" for k, j in enumerate(CLASSIC) if k != 7), "8 follows 6"),
        ("\n".join(f"{k} {j * (k != 7)}" for k, j in enumerate(CLASSIC)), "7 has no entry"),
        ("\n".join(f"{k} {j} red" for k, j in enumerate(CLASSIC)), "several columns"),
        ("\n".join(["3 1 4 1 5 9 2 6", "5 3 5 8 9 7 9 3"] * 4), "8 rows of 8"),
        ("3,2,2,2,2,2,2,2,2,2,2,2,?,2,2,2,2,2,2,2,2,2,2,2,2", "a ? for a run"),
        ("3\n1 0 1\n0 1 1\n1 1 0\n2 2", "looks like a table"),
        ("hello", "can't be read in any notation"),
        ("1,6,5,2,3,4", "can't be read in any notation"),
        ("+z,-z,+x,+y", "goes straight back"),
        ("12 7 30 4 18 22 9 41 17 8 25 13 6 33 29 17", "can't be read in any notation"),
    ],
)
def test_a_text_is_refused_as_what_it_seems_to_be(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(text)


@pytest.mark.parametrize(
    ("text", "box", "offered"),
    [
        ("XXX\n  XXX", "3x2x1", ["STTS", "TTTT"]),
        ("-x,-z,-z,-x,-x", "3x2x1", ["TSTS"]),
        ("{9 # L # L # L L 9}; // my toy", "3x3x1", []),
    ],
)
def test_short_texts_that_look_like_another_form(text, box, offered):
    assert chain_or_offer({"chain": text, "box": box}) == offered


def test_a_loop_by_its_cells_or_a_drawing():
    for text in ("XXX\nX X\nXXX", "(0,0) (1,0) (2,0) (2,1) (2,2) (1,2) (0,2) (0,1) (0,0)"):
        assert read(text, loop=True, shape=["XXX\nX.X\nXXX"]).chain == "TSTSTSTS"


@pytest.mark.parametrize("guess", ["1,0,0,0,0,0", "4,1,1,1,1", "2,3,7"])
def test_a_guess_with_a_segment_that_is_too_long_gets_no_verdict(guess):
    with pytest.raises(InputError, match="has a segment too long"):
        read(guess, box=2)


@pytest.mark.parametrize(
    "fields",
    [
        {"chain": NEVER_FOLDS},
        {"chain": [2] * 26},
        {"chain": [0] * 26},
        {"chain": NEVER_FOLDS.replace("T", "C")},
        {"chain": "4,1,1,1,1", "box": 2, "notation": "added"},
        {"chain": "SSSTTT", "box": 2},
        {"chain": CLASSIC.replace("T", "C"), "pins": {1: [1, 1, 0]}},
    ],
)
def test_a_text_with_one_reading_gets_its_verdict(fields):
    assert cubeworks.solve(fields).status == "unsolvable"
