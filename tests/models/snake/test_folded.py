"""Partly folded toys, against a brute force."""

import random
from dataclasses import replace
from itertools import accumulate, product
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models.snake import folded as setting_down
from cubeworks.models.snake.check import congruent, fault
from cubeworks.models.snake.shape import DIRECTIONS, add, cross, dot, lettered, subtract
from cubeworks.models.snake.symmetry import renumberings, symmetries
from support.snakes import placements, random_snake

CLASSIC = "RRFFLLUURDRBBLLUFDDRUUBRFF"
METHODS = ["backtrack", "bitboard", "cpsat"]


def moves_of(cells):
    return tuple(map(subtract, cells[1:], cells))


def cells_of(moves):
    return list(accumulate(moves, add, initial=(0, 0, 0)))


def begun_at_random(seed):
    """A puzzle, and some moves that its joints allow: the start of a folding, or anything."""
    puzzle, rng = random_snake(seed), random.Random(seed)
    every, moves = placements(puzzle), [rng.choice(DIRECTIONS)]
    if every and seed % 2:
        moves = list(moves_of(rng.choice(every))[: rng.randint(1, 6)])
    for joint in puzzle.joints[len(moves) : min(rng.randint(1, 8), len(puzzle.joints) - 1)]:
        turns = [way for way in DIRECTIONS if not dot(way, moves[-1])]
        way = rng.choice({"S": moves[-1:], "T": turns}.get(joint, [*turns, moves[-1]]))
        if cells_of([*moves, way])[-1] in cells_of(moves):
            break
        moves.append(way)
    return replace(puzzle, folded=tuple(moves)), every


@pytest.mark.parametrize("seed", [*range(30), *range(42, 64)])
def test_counts_and_keep_are_those_of_a_brute_force(seed):
    puzzle, every = begun_at_random(seed)
    made, index = cells_of(puzzle.folded), puzzle.shape.index

    def least(cells):
        return min(tuple(g[index[cell]] for cell in cells) for g in symmetries(puzzle))

    def look(cells):
        orders = renumberings(puzzle.joints, puzzle.loop)
        return min(map(least, [cells, *([cells[k] for k in order] for order in orders)]))

    finishing = [cells for cells in every if congruent(cells[: len(made)], made)]
    keep = max(
        (k for cells, k in product(every, range(1, len(made))) if congruent(cells[:k], made[:k])),
        default=None,
    )
    result = cubeworks.solve(
        puzzle, METHODS[seed // 2 % (3 if len(puzzle.shape) <= 12 else 2)], all=True
    )
    assert set(result.foldings) <= set(finishing)
    assert sorted(map(least, result.foldings)) == sorted(set(map(least, finishing)))
    assert result.distinct == len(set(map(look, finishing)))
    assert result.keep == (None if finishing else keep)


def test_however_the_toy_is_held_the_answer_goes_on_from_it():
    moves = cubeworks.load(
        {"chain": cubeworks.load("classic").chain, "folded": CLASSIC[:12]}
    ).folded
    for x, y, hand in product(DIRECTIONS[1:4], DIRECTIONS[::2], (1, -1)):
        if not dot(x, y):
            z = tuple(hand * at for at in cross(x, y))
            held = tuple((dot(move, x), dot(move, y), dot(move, z)) for move in moves)
            result = cubeworks.solve("classic", folded=lettered(held), count=True)
            assert (result.count, moves_of(result.cells)[:12]) == (1, held)


def test_the_checker_refuses_the_mirror_image():
    result = cubeworks.solve("classic", folded=CLASSIC[:12])
    mirrored = [(2 - x, y, z) for x, y, z in result.cells]
    assert "already folded" in fault(result.puzzle, mirrored)


@pytest.mark.parametrize(
    "typed", ["RRFFLLUU", "RFLU", "r f l u", "R2 F2 L2 U2", "right,forward,left,up"]
)
def test_a_letter_for_each_move_or_each_segment(cli, typed):
    Path("toy.toml").write_text(f'chain = "{cubeworks.load("classic").chain}"\nfolded = "{typed}"')
    assert lettered(cubeworks.load("toy.toml").folded) == "RRFFLLUU"
    from_file, from_option = cli("solve", "toy.toml"), cli("solve", "classic", "--folded", typed)
    assert from_file.out.count("[done]") == from_option.out.count("[done]") == 3


@pytest.mark.parametrize(
    ("puzzle", "typed", "words"),
    [
        ("classic", "RRR", "goes straight through cubelet 3"),
        ("classic", "RRFUU", "turns at cubelet 4"),
        ("classic", "RFLB", "runs cubelet 9 into cubelet 1"),
        ("classic", "RL", "runs cubelet 4 into cubelet 2"),
        ("classic", "RX", "can't read"),
        ("classic", CLASSIC + "U", "has 27 moves"),
        ("classic", "RF" * 9, "has only 17"),
        ("dice", "RF", "for snakes"),
    ],
)
def test_moves_that_no_toy_could_have_made_are_bad_input(cli, puzzle, typed, words):
    ran = cli("solve", puzzle, "--folded", typed)
    assert (ran.status, words in " ".join(ran.err.split())) == (2, True)


def test_a_toy_that_cannot_be_finished_is_told_how_far_to_undo(cli):
    ran = cli("solve", "classic", "--folded", "RFLURUL", "--json")
    assert (ran.status, ran.record["keep"], "suggestions" in ran.record) == (1, 10, False)
    advised = cli("solve", "classic", "--folded", "RFLURUL").words.split("--folded ")[1].split()[0]
    assert advised == CLASSIC[:9] and cli("solve", "classic", "--folded", advised).status == 0
    hopeless = cubeworks.solve("all-turns", "bitboard", folded="RFU")
    assert hopeless.keep is None and "however far" in hopeless.reason


def test_a_big_box_shares_its_effort_among_the_ways(monkeypatch):
    monkeypatch.setattr(setting_down, "SOON_EXHAUSTED", 0)
    monkeypatch.setattr(setting_down, "FIRST_EFFORT", 10)
    moves = moves_of(cubeworks.solve("cubra-purple").cells)[:6]
    for method in ("backtrack", "bitboard", "beam"):
        result = cubeworks.solve("cubra-purple", method, folded=lettered(moves))
        assert moves_of(result.cells)[:6] == moves
    assert cubeworks.solve("classic", folded="RFLURUL").keep == 10


def test_a_variant_obeys_its_own_rule_and_the_folded_part():
    def ending_at_the_origin(puzzle):
        model = cubeworks.build_model(puzzle)
        model.cp.add(model.at[-1][0, 0, 0] == 1)
        return model

    puzzle = cubeworks.load({"chain": "TTTTTT", "folded": "RFU"})
    obeying = cubeworks.solve(puzzle, ending_at_the_origin, all=True)
    assert obeying.count == cubeworks.solve(puzzle, count=True).count
    assert {cells[-1] for cells in obeying.foldings} == {(0, 0, 0)}
    broken = cubeworks.build_model(puzzle, symmetry_breaking=True)
    assert cubeworks.solve(broken, count=True).count == obeying.count


@pytest.mark.parametrize("method", ["cpsat-integers", "cpsat-segments", "cpsat-circuit"])
def test_each_formulation_goes_on_from_the_toy(method):
    whole = cubeworks.solve({"chain": "TTTTTTTTTT", "box": "2x2x3"})
    puzzle = replace(whole.puzzle, folded=moves_of(whole.cells)[:5])
    ours, theirs = (cubeworks.solve(puzzle, one, count=True) for one in ("backtrack", method))
    assert (theirs.count, theirs.distinct) == (ours.count, ours.distinct) and ours.count


def test_a_folded_part_is_a_constraint_like_any_other():
    def highest_end(puzzle):
        model = cubeworks.build_model(puzzle)
        model.cp.maximize(sum(z * there for (_, _, z), there in model.at[-1].items()))
        return model

    result = cubeworks.solve("cubra-red", highest_end, folded="UFD")
    assert (result.status, result.objective, result.applied["symmetries"]) == ("solved", 2, 8)
    assert cubeworks.solve("cubra-red", "cpsat", folded="UFR").applied["symmetries"] == 24
