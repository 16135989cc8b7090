"""No verdict is given on a chain that was misread, in whatever form it was written."""

import json
import random
import re
import shlex
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from textwrap import wrap

import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.shape import Shape
from support.cases import CASES, rows
from support.snakes import CLASSIC, KING

PUBLISHED = [row for row in rows("inputs.csv") if row["file"].endswith((".txt", ".json"))]
NEVER_FOLDS = "T" * 25


def read(chain, **fields):
    return cubeworks.load({"chain": chain, **fields})


def staircase(chain):
    moves = [(1, 0)]
    for joint in chain:
        moves.append(moves[-1] if joint == "S" else moves[-1][::-1])
    return list(accumulate(moves, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=(0, 0)))


def drawn(marks, ground=" "):
    width, height = (max(axis) + 1 for axis in zip(*marks, strict=True))
    lines = ("".join(marks.get((x, y), ground) for x in range(width)) for y in range(height))
    return "\n".join(line.rstrip() for line in lines)


def drawings(chain, rng):
    cells, mark = staircase(chain), rng.choice("Xo#*@█0")
    yield drawn(dict.fromkeys(cells, mark), rng.choice(" ."))
    yield drawn(dict.fromkeys(cells, rng.choice([f"{mark} ", "[]", mark * 2])), "  ")
    yield drawn({(y, x): mark for x, y in cells})
    lined, corded = {}, {(2 * x, 2 * y): "o" for x, y in cells}
    for k, (x, y) in enumerate(cells):
        u, v = cells[k - 1 if k else 1]
        line = "-" if v == y else "|"
        lined[x, y] = "+" if f"S{chain}S"[k] == "T" else line
        corded[x + u, y + v] = line
    yield from (drawn(lined), drawn(corded))


def joints(chain, rng):
    straight, turn = rng.choice(["ST", "01", "10", "-L", "-.", "12", "SC", "FT", "ab", "=+", "IX"])
    inner = [straight if joint == "S" else turn for joint in chain]
    for end in ("", straight, turn, rng.choice("E*9")):
        yield [*end, *inner, *end]


def lists(chain, rng):
    runs = [len(run) for run in chain.split("T")]
    yield from ([run + more for run in runs] for more in range(3))
    yield [runs[0] + 2, *(run + 1 for run in runs[1:])]
    yield [len(list(row)) for _, row in groupby(y for _, y in staircase(chain))]
    for first in (0, 1):
        turns = [k for k, joint in enumerate(chain, first + 1) if joint == "T"]
        yield rng.choice([turns, [first, *turns, first + len(chain) + 1]])
    yield [way for i, run in enumerate(runs) for way in "UR"[i % 2] * (run + 1)]
    yield from joints(chain, rng)


def forms(chain, rng):
    yield from drawings(chain, rng)
    cells = [(x - 3, y, 7) for x, y in staircase(chain)]
    yield from (cells, str([cell[:2] for cell in cells]))
    yield "x y z\n" + "\n".join(" ".join(map(str, cell)) for cell in cells)
    corners = [0, *(k for k, joint in enumerate(chain, 1) if joint == "T"), len(chain) + 1]
    yield str([list(range(a, b + 1)) for a, b in pairwise(corners)])
    for entries in joints(chain, rng):
        row, first = (
            rng.choice(["{}\t{}", "{}. {}", "{},{}", "{}: {}", "{}.0 {}", '"{}";"{}"', "{1} {0}"]),
            rng.randrange(2),
        )
        table = [row.format(*pair) for pair in enumerate(entries, first)]
        yield "\n".join(["piece\tbend"] * rng.randrange(2) + table)
    wrappers = ["{}", "runs = [{}]", "val s = List({})", "“{}”", "int snake[] = {{{}}}; // my toy"]
    for entries in lists(chain, rng):
        single = all(len(str(entry)) == 1 for entry in entries)
        text = rng.choice([",", ", ", " ", *[""] * single]).join(map(str, entries))
        lines = wrap(text, rng.randrange(6, 70), break_long_words=single, break_on_hyphens=False)
        yield rng.choice(wrappers).format(rng.choice(["\n", "\n    "]).join(lines))


@pytest.mark.parametrize("seed", range(12))
def test_a_foldable_chain_in_any_form_is_read_right_or_refused_as_ambiguous(seed):
    rng = random.Random(seed)
    box = rng.choice([(3, 3, 3), (3, 3, 3), (2, 3, 4), (2, 2, 2), (1, 4, 5), (2, 2, 6)])
    wanderer = Wanderer(Shape.box(*box), False, rng)
    wanderer.shuffle()
    chain = wanderer.chain()
    for text in forms(chain, rng):
        given = None if len(set(box)) == 1 and rng.random() < 0.5 else box
        try:
            assert read(text, box=given).chain == chain, text
        except InputError as error:
            assert re.search(rf"in \d ways.* {chain} \(read as", str(error)), text


@pytest.mark.parametrize("chain", [CLASSIC, CLASSIC[::-1], KING, KING[::-1]])
def test_a_toy_on_sale_is_read_in_any_form(chain):
    for text in forms(chain, random.Random(chain)):
        assert read(text).chain == chain, text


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
        ("12 7 30 4 18 22 9 41 17 8 25 13 6 33 29 17", "can't be read in any notation"),
    ],
)
def test_a_text_is_refused_as_what_it_seems_to_be(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        read(text)


def test_a_loop_by_its_cells_or_a_drawing():
    for text in ("XXX\nX X\nXXX", "(0,0) (1,0) (2,0) (2,1) (2,2) (1,2) (0,2) (0,1) (0,0)"):
        assert read(text, loop=True, shape=["XXX\nX.X\nXXX"]).chain == "TSTSTSTS"


@pytest.mark.parametrize(
    "guess",
    [
        NEVER_FOLDS.replace("T", "C"),
        f"T{NEVER_FOLDS}T",
        [2, *[1] * 25],
        [0] * 26,
        list(range(2, 27)),
    ],
)
def test_a_guess_never_ends_in_unsolvable(guess):
    result = cubeworks.solve({"chain": guess, "box": 3})
    assert (result.status, f"{NEVER_FOLDS} (read as" in result.reason) == ("invalid", True)


@pytest.mark.parametrize(
    "fields",
    [
        {"chain": NEVER_FOLDS},
        {"chain": [2] * 26},
        {"chain": [0] * 26, "notation": "straights"},
        {"chain": "SSSTTT", "box": 2},
        {"chain": CLASSIC.replace("T", "C"), "pins": {1: [1, 1, 0]}},
    ],
)
def test_what_was_not_guessed_gets_its_verdict(fields):
    assert cubeworks.solve(fields).status == "unsolvable"


def test_a_reading_gives_way_once_a_search_rules_it_out():
    meant = "TTTSTTTSTTTTTTSTSTSTTTTTT"
    turns = [k for k, joint in enumerate(meant, 1) if joint == "T"]
    assert cubeworks.solve(meant).status == "solved"
    assert cubeworks.solve(turns, "cpsat").chain == meant
    assert cubeworks.solve({"chain": turns, "notation": "turns"}).status == "unsolvable"


def test_turns_that_fold_both_ways_count_from_1_in_a_puzzle_file(tmp_path):
    turns = [2, 3, 4, 5, 7, 8, 9, 10]
    with pytest.raises(InputError, match=r"counted from 1.*counted from 0"):
        read(turns, box=[2, 2, 3])
    (path := tmp_path / "toy.toml").write_text(f"chain = {turns}\nbox = [2, 2, 3]")
    assert cubeworks.load(path).chain == "TTTTSTTTTS"
