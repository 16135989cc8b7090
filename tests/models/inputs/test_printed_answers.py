"""`check` takes back each answer that we print, and each form of moves that `snake` reads."""

import json
import random
import re
from itertools import groupby, pairwise
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks import InputError, SnakePuzzle
from cubeworks.models.snake.shape import DIRECTIONS, LETTERS, Shape, subtract
from support.dice import random_endless, random_rules_mix
from support.snakes import joints_of, random_snake, random_walk
from support.writings import WRAPPERS

BOXES = [(2, 2, 2), (1, 3, 4), (2, 2, 3)]
WORDS = ["Right", "Left", "Forward", "Backward", "Up", "Down"]
AXES = ["+x", "-x", "+y", "-y", "+z", "-z"]


def printed_answers(cli, puzzle, *options):
    """What `solve` prints and writes, or nothing if the puzzle has no answer."""
    Path("p.json").write_text(json.dumps(puzzle.to_dict()))
    ran = cli("solve", "p.json", *options, "--csv", "a.csv", "--summary", "s.csv")
    if ran.status not in (0, 3):
        return []
    cli("solve", "p.json", *options, "--csv", "excel.csv", "--excel")
    tables = ["a.csv", "excel.csv", *(["s.csv"] if puzzle.kind == "rolling" else [])]
    files = [Path(name).read_text("utf-8-sig") for name in tables]
    return [ran.out, cli("solve", "p.json", *options, "--json").out, *files]


@pytest.mark.parametrize("seed", range(24))
def test_each_printed_folding_is_legal(cli, seed):
    puzzle = random_snake(seed, BOXES)
    for options in ([], ["--all", "--limit", "30"], ["--raw"])[: 3 if not puzzle.features else 2]:
        for text in printed_answers(cli, puzzle, *options):
            assert cli("check", "p.json", "-", stdin=text).status == 0, text


@pytest.mark.parametrize("seed", range(24))
def test_each_printed_route_is_optimal(cli, seed):
    puzzle = random_rules_mix(seed, tour=seed % 4 == 0) if seed % 3 else random_endless(seed, 300)
    for options in ([], ["--all", "--limit", "5"]) if puzzle.board.finite else ([],):
        texts = printed_answers(cli, puzzle, *options)
        # A user may copy the lines of the route alone, or the trace alone.
        for block in texts[0].split("\n\n") if texts else ():
            if re.match(r"Route:|  1\. |\(-?\d", block) and "abridged" not in block:
                texts.append(block)
        for text in texts:
            verdict = cli("check", "p.json", "-", "--json", stdin=text).record
            assert verdict.get("legal") and verdict["cost"] == verdict["optimum"], text


@pytest.mark.parametrize("seed", range(12))
def test_each_printed_folding_with_spare_cells_is_legal(cli, seed):
    rng = random.Random(seed)
    shape = Shape.of(rng.sample(Shape.box(3, 4, 2).cells, 24 if seed % 2 else 14))
    cells = random_walk(rng, list(shape.cells), False)[: rng.randrange(4, 12)]
    pins = ((0, cells[0]), (2, cells[2]))[: seed % 3]
    puzzle = SnakePuzzle(joints_of(cells), shape, pins=pins, spare=True)
    texts = printed_answers(cli, puzzle, "--all", "--limit", "5")
    assert texts
    for text in texts:
        assert cli("check", "p.json", "-", stdin=text).status == 0, text


@pytest.mark.parametrize("name", ["colours", "block", "agony"])
def test_what_an_example_prints_is_legal_by_its_own_rules(cli, name):
    cli("new", name)
    given = (f"{name}.toml", "--method", f"{name}.py")
    text = cli("solve", *given, "--csv", "a.csv").out
    trace = [block for block in text.split("\n\n") if "DONE!" in block]
    for answer in (text, *trace, Path("a.csv").read_text("utf-8")):
        assert cli("check", *given, "-", stdin=answer).status == 0, answer


def test_layers_that_are_wider_than_the_terminal(cli):
    Path("p.toml").write_text(f'chain = "{"S" * 38}TT{"S" * 38}"\nbox = [40, 1, 2]')
    text = cli("solve", "p.toml").out
    assert "columns 1-" in text and cli("check", "p.toml", "-", stdin=text).status == 0


def test_the_line_for_a_judge(cli):
    line = cli("solve", "--format", "timus", "e2 e3 0 8 1 2 1 1").out
    puzzle = {"start": "e2", "goal": "e3", "board": 8, "die": [0, 8, 1, 1, 1, 2]}
    assert cubeworks.check(puzzle, line).cost == 5
    assert "claimed" in cubeworks.check(puzzle, line.replace("5", "4", 1)).reason


def test_a_route_that_pandas_has_read(cli):
    cli("solve", "dice", "horizon", "--csv", "a.csv")
    table = pd.read_csv("a.csv").astype({"repeat": float})
    assert cubeworks.check("dice", table).cost == 25


def test_every_printed_folding_is_checked(cli):
    text = cli("solve", "tiny", "--all").out
    start = text.index("Folding 3")
    swapped = text[:start] + text[start:].translate(str.maketrans("57", "75"))
    assert cubeworks.check("tiny", swapped).reason.startswith("folding 3: ")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("(2, 2)[5] -> F\n(3, 2)[9] DONE!", "F doesn't lead from"),
        ("(2, 3)[11] -> R\n(3, 3)[15] DONE!", "not at the start"),
        ("(2, 2)[5] -> F\n(2, 3)[11] -> R", "every step but the last"),
        ("Route: FRFR... (abridged; --json has it all)", "is abridged"),
    ],
)
def test_a_spoilt_copy_gets_no_verdict(answer, words):
    with pytest.raises(InputError, match=words):
        cubeworks.check("dice", answer)


def test_a_numbered_list_of_the_pieces_of_a_route():
    assert cubeworks.check("dice", "1. FRF\n2. FRR").cost == 25


def written_moves(cells, rng):
    """A folding by its moves or its cells, in the forms that give its chain too."""
    ways = [DIRECTIONS.index(subtract(b, a)) for a, b in pairwise(cells)]
    runs = [(way, len(list(run))) for way, run in groupby(ways)]
    for names in (LETTERS, WORDS, AXES, [axis[::-1] for axis in AXES], "xXyYzZ", DIRECTIONS):
        entries = [str(names[way]) for way in ways]
        yield rng.choice(WRAPPERS).replace("@", ", ".join(entries))
        yield "\n".join(f"{number}. {entry}" for number, entry in enumerate(entries, 1))
    for names, between in ((LETTERS, ""), (WORDS, " "), (AXES, "")):
        for corner in (0, 1):
            entries = [f"{names[way]}{between}{length + corner}" for way, length in runs]
            yield rng.choice(["\n", ", "]).join(entries)
    yield f"path = {cells}"
    yield "x y z\n" + "\n".join(" ".join(map(str, cell)) for cell in cells)
    yield "\n".join(f"{number}: {cell}" for number, cell in enumerate(cells, 1))


def random_folding(rng):
    box = rng.choice([(2, 2, 3), (2, 3, 3), (2, 2, 2)])
    shape = Shape.box(*box)
    while len(cells := list(random_walk(rng, list(shape.cells), False))) < len(shape):
        pass
    return {"chain": joints_of(cells), "box": box}, cells


@pytest.mark.parametrize("seed", range(12))
def test_check_and_snake_read_the_same_moves(seed):
    puzzle, cells = random_folding(rng := random.Random(seed))
    for text in written_moves(cells, rng):
        assert cubeworks.check(puzzle, text), text
        assert cubeworks.load(puzzle | {"chain": text}).chain == puzzle["chain"], text


@pytest.mark.parametrize("seed", range(12))
def test_a_folding_by_the_ends_of_its_runs(seed):
    puzzle, cells = random_folding(random.Random(seed))
    ends = [cell for cell, joint in zip(cells, f"T{puzzle['chain']}T", strict=True) if joint == "T"]
    vectors = [subtract(b, a) for a, b in pairwise(ends)]
    for answer in (ends, list(pairwise(ends)), vectors):
        assert cubeworks.check(puzzle, answer), answer


@pytest.mark.parametrize("seed", range(12))
def test_an_answer_of_the_wrong_length_is_refused(seed):
    puzzle, cells = random_folding(rng := random.Random(seed))
    beyond = tuple(2 * last - before for before, last in zip(*cells[-2:], strict=True))
    for wrong in (cells[:-3], [*cells, beyond]):
        for text in written_moves(wrong, rng):
            with pytest.raises(InputError):
                cubeworks.check(puzzle, text)


def test_a_flat_folding_by_pairs_of_numbers():
    puzzle = {"chain": "STTS", "box": [3, 2, 1]}
    assert cubeworks.check(puzzle, "(0,0) (1,0) (2,0) (2,1) (1,1) (0,1)")
    assert cubeworks.check(puzzle, "(1,0) (1,0) (0,1) (-1,0) (-1,0)")


def test_axes_without_signs_are_no_folding():
    with pytest.raises(InputError, match="which way"):
        cubeworks.check("tiny", "x y x z x y x")
