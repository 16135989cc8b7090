"""An answer is called illegal only if it was certainly understood."""

import random
from itertools import pairwise

import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.snake.shape import MOTIONS, add, lettered, move, subtract
from cubeworks.reports.snake.text import layer_blocks
from cubeworks.reports.snake.view import Still
from support.snakes import placements, random_snake

WALK = {"start": [0, 0], "goal": [2, 1], "die": {"top": 1, "front": 2}}


def letters(cells):
    return lettered(subtract(b, a) for a, b in pairwise(cells))


@pytest.mark.parametrize("seed", range(30))
def test_a_right_folding_is_legal_wherever_it_lies(seed):
    rng, puzzle = random.Random(seed), random_snake(seed, [(2, 2, 2), (1, 3, 4), (2, 2, 3)])
    for cells in placements(puzzle)[:2]:
        motion = MOTIONS[0] if puzzle.pins else rng.choice(MOTIONS)
        for origin in ((9, 9, 9), (-7, 0, 30)):
            assert cubeworks.check(puzzle, [add(origin, move(motion, cell)) for cell in cells])
        assert cubeworks.check(puzzle, "\n\n".join(map("\n".join, layer_blocks(Still("", cells)))))
        assert cubeworks.check(puzzle, f"{cells}\n{cells}")
        assert not puzzle.loop or cubeworks.check(puzzle, [*cells, cells[0]])


@pytest.mark.parametrize("name", ["classic", "stairs"])
def test_our_own_text_is_an_answer(cli, name):
    assert cli("check", name, "-", stdin=cli("solve", name).out).status == 0


def test_layers_without_headings_and_with_a_fault():
    result = cubeworks.solve("classic")
    number = {cell: k for k, cell in enumerate(result.cells)}
    nested = [[[number[x, y, z] for x in range(3)] for y in range(3)] for z in range(3)]
    by_rows = "\n".join(str(row) for layer in nested for row in layer)
    for text in (nested, "\n".join(map(str, nested)), by_rows):
        assert cubeworks.check("classic", text)
    printed = "\n".join(*layer_blocks(Still("", result.cells)))
    swapped = printed.replace("11", "x").replace("21", "11").replace("x", "21")
    assert "cubelet 11" in cubeworks.check("classic", swapped).reason


def test_a_wrong_folding_is_illegal_from_any_origin():
    cells = [add(cell, (1, 1, 1)) for cell in cubeworks.solve("cubra-red").cells]
    assert "whose joint is" in cubeworks.check("cubra-orange", cells).reason


def test_moves_go_on_from_a_folded_part_in_any_box():
    puzzle = cubeworks.load({"chain": "STTSTSTTTTTTSTTT", "box": "2x3x3"})
    cells = cubeworks.solve(puzzle).cells
    for motion in MOTIONS:
        moves = letters([move(motion, cell) for cell in cells])
        assert cubeworks.check(puzzle.to_dict() | {"folded": moves[:12]}, moves)


def test_a_loop_by_its_segments():
    assert cubeworks.check({"chain": "TSTTST", "box": "3x2x1", "loop": True}, "RFLB")


@pytest.mark.parametrize(
    ("puzzle", "answer", "words"),
    [
        ("classic", "UFDRULUBDRFLURBUF"[::-1], "from its other end"),
        ("classic", "U F D -R U L U B D R F L U R B U F", "a sign"),
        ("classic", " ".join(map(str, range(27))), "aren't one path"),
        ("classic", " ".join(f"{k} 0 {k % 3} 1" for k in range(27)), "jumps"),
        ("slotted", "UFDRULUBDRFLURBUF", "slots"),
        (WALK, "north right north left", "mixes"),
        (WALK, "R F U", "mixes"),
        (WALK, "R F' R", "a sign"),
        (WALK, "right front left", "front could be"),
        (WALK, "(1,1) (2,1) (3,1) (3,2)", "counted as in the puzzle"),
        (WALK, "(1,0) (2,0) (2,1)", "list every cell"),
        (WALK, "0 3 3 1 0 0 2 2 1 3", "jumps"),
        (WALK, "(0,0) (1,0) (2,0) (2,1⁰)", "can't read"),
    ],
)
def test_what_was_not_understood_gets_no_verdict(puzzle, answer, words):
    with pytest.raises(InputError, match=words):
        cubeworks.check(puzzle, answer)


@pytest.mark.parametrize(
    ("answer", "legal"),
    [
        ("right, up, right", True),
        ("R U U R D", True),
        ("right front right", True),
        ("R² F", True),
        ("{0,0} {1,0} {2,0} {2,1}", True),
        ("right, down, right", False),
        ("(5,5) (5,6)", False),
        ("(0,0) (2,0) (2,1)", False),
    ],
)
def test_routes(answer, legal):
    assert cubeworks.check(WALK, answer).legal == legal


@pytest.mark.parametrize(
    ("words", "moves"),
    [
        ("right front", "RRBB"),
        ("right back", "RRBB"),
        ("front up back", "BBUUFF"),
        ("forward up back", "FFUUBB"),
    ],
)
def test_the_front_is_the_side_nearest_you(words, moves):
    assert lettered(cubeworks.solve("classic", folded=words).puzzle.folded) == moves
