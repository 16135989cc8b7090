"""Chains that leave cells empty, against known counts and a brute force."""

import random
from dataclasses import replace

import pytest

import cubeworks
from cubeworks.models.snake.check import congruent, fault
from cubeworks.models.snake.formulations import integers, segments
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.shape import subtract
from support.cases import ROOT, rows
from support.snakes import brute_force, placements, random_snake, random_spare_snake

FORMULATIONS = ["cpsat-segments", "cpsat-circuit", "cpsat-integers"]
SEARCH = ROOT / "models/examples/search.py"


def spare(chain, box, **more):
    return cubeworks.load({"chain": chain, "box": box, "spare": True, **more})


def counts(result):
    return result.placements, result.count, result.distinct


@pytest.mark.parametrize("row", rows("snake/spare.csv"), ids=lambda row: row["chain"])
def test_known_counts(row):
    puzzle = spare(row["chain"], row["box"])
    expected = tuple(int(row[key]) for key in ("placements", "count", "distinct"))
    # The two weaker formulations take seconds on a long chain, so the benchmark gives them those.
    formulations = FORMULATIONS if len(puzzle.joints) <= 11 else FORMULATIONS[:1]
    for method in ["backtrack", "cpsat", *formulations]:
        assert counts(cubeworks.solve(puzzle, method, count=True)) == expected, method


@pytest.mark.parametrize("seed", range(48))
def test_methods_agree_with_brute_force(seed):
    puzzle = random_spare_snake(seed)
    every = placements(puzzle)
    expected = (len(every), *brute_force(puzzle, every))
    assert not (every and obstacle(puzzle))
    for method in ["auto", "cpsat", FORMULATIONS[seed % 3]]:
        result = cubeworks.solve(puzzle, method, all=True)
        assert counts(result) == expected and set(result.foldings) <= set(every), method
    assert counts(cubeworks.solve(puzzle, SEARCH, count=True)) == (None, *expected[1:])


@pytest.mark.parametrize("seed", range(12))
def test_strengthening_and_the_sieve_lose_no_folding(seed):
    puzzle = random_spare_snake(seed + 100)
    stronger = cubeworks.strengthen([segments, integers][seed % 2].build_model(puzzle))
    every = placements(puzzle)
    expected = (len(every), *brute_force(puzzle, every))
    assert counts(cubeworks.solve(stronger, count=True)) == expected
    assert counts(cubeworks.solve(puzzle, "cpsat", count=True, sieve=True)) == expected


@pytest.mark.parametrize("seed", range(24))
def test_a_folded_part_and_its_placements(seed):
    puzzle, rng = [random_spare_snake, random_snake][seed % 2](seed), random.Random(seed)
    if every := placements(puzzle):
        made = rng.choice(every)[: rng.randint(2, 6)]
        puzzle = replace(puzzle, folded=tuple(map(subtract, made[1:], made)))
        every = [cells for cells in every if congruent(cells[: len(made)], made)]
    for method in ("auto", "backtrack", "cpsat"):
        result = cubeworks.solve(puzzle, method, count=True)
        assert counts(result) == (len(every), *brute_force(puzzle, every)), method


def test_a_count_in_shares_has_its_placements(cli):
    assert cli("solve", "king", "--count", "--jobs", 2, "--json").record["placements"] == 4 * 48


@pytest.mark.parametrize("method", ["cpsat", *FORMULATIONS, "backtrack"])
def test_a_loop_with_no_bend_has_no_folding_however_much_room_there_is(method):
    result = cubeworks.solve(spare("SSSS", "1x2x7", loop=True), method, count=True)
    assert counts(result) == (0, 0, 0)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"chain": "TTTTT", "box": "4x4x1", "loop": True}, "odd length (5 cubelets)"),
        ({"chain": "??", "shape": ["XXX.XXX"]}, "the largest has only 3 cells"),
        ({"chain": "??", "shape": [".X.\nXXX\n.X."]}, "needs 2 of each"),
        ({"chain": "SS", "box": "3x3x3"}, "is 4 cubelets long"),
        ({"chain": "??", "box": "3x3x3", "pins": {1: [0, 0, 0], 4: [2, 2, 2]}}, "further apart"),
    ],
)
def test_cheap_proofs_give_their_reason(fields, words):
    result = cubeworks.solve(fields | {"spare": True})
    assert (result.status, result.effort) == ("unsolvable", 0) and words in result.reason


@pytest.mark.parametrize("method", ["bitboard", "beam"])
def test_the_tuned_engines_refuse_them(method):
    with pytest.raises(cubeworks.InputError, match="spare cells; use cpsat or backtrack"):
        cubeworks.solve(spare("TT", "3x3x3"), method)


def test_the_checker_wants_the_chain_and_not_the_box():
    puzzle, square = spare("TT", "3x3x1"), [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    assert fault(puzzle, square) is None and "the chain has 4" in fault(puzzle, square[:3])
    assert cubeworks.check(puzzle, square) and not cubeworks.check(puzzle, "RRF")


def test_moves_are_set_down_wherever_a_files_own_rule_lets_them_lie(tmp_path):
    rule = 'def check_answer(puzzle, cells):\n    return None if cells[0] == (2, 2, 0) else "no"\n'
    (file := tmp_path / "middle.py").write_text(f"{SEARCH.read_text('utf-8')}\n{rule}", "utf-8")
    assert cubeworks.check(spare("TT", "5x5x1"), "RFL", method=file)


def test_twists_a_conflict_and_how_far_to_undo():
    assert cubeworks.solve(spare("STSTTTS", "3x3x2"), twists=True).twists
    assert cubeworks.solve(spare("STSTSTS", "3x3x1"), explain=True).conflict_minimal
    assert cubeworks.solve(spare("TTTT", "2x4x1"), folded="RFRF").keep == 4


def test_auto_hands_over_to_cpsat_where_backtracking_walls_itself_in():
    result = cubeworks.solve(spare("?" * 45, "7x7x1"))
    assert (result.status, result.method) == ("solved", "cpsat")
