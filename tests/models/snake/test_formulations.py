"""The three other formulations take every rule, and `--explain` gives a minimal conflict."""

import re
from dataclasses import replace

import pytest

import cubeworks
from support.cases import ROOT, rows
from support.models import edited
from support.snakes import brute_force, random_snake

FORMULATIONS = ["cpsat-integers", "cpsat-segments", "cpsat-circuit"]
SMALL = [(2, 2, 2), (2, 2, 3), (1, 3, 4)]


@pytest.mark.parametrize("method", FORMULATIONS)
def test_counts_agree_with_brute_force(method):
    odd = [
        {"chain": "", "box": "1x1x2"},
        {"chain": "SSSS", "box": "1x2x2", "loop": True},
        {"chain": "?????", "shape": ["XX.X\nXX.."], "loop": True},
    ]
    for puzzle in [*map(cubeworks.load, odd), *(random_snake(seed, SMALL) for seed in range(16))]:
        result = cubeworks.solve(puzzle, method, count=True)
        assert (result.count, result.distinct) == brute_force(puzzle), puzzle


@pytest.mark.parametrize("method", FORMULATIONS)
def test_known_counts(method):
    for row in rows("snake/families.csv"):
        puzzle = cubeworks.load(ROOT / "tests/cases/snake/families" / row["file"])
        if len(puzzle.shape) <= 12 or (puzzle.pins and len(puzzle.shape) <= 18):
            assert cubeworks.solve(puzzle, method, count=True).count == int(row["foldings"])


def test_symmetric_images_count_as_one():
    assert cubeworks.solve("classic", "cpsat-segments", count=True).count == 1


def conflict_of(puzzle, result):
    pins = tuple(pin for pin in puzzle.pins if pin[0] + 1 in (result.conflict_pins or ()))
    return replace(puzzle, chain=result.conflict, pins=pins)


def assert_minimal(conflict):
    assert cubeworks.solve(conflict, "bitboard").status == "unsolvable"
    chain, pins = conflict.chain, conflict.pins
    freed = [
        replace(conflict, chain=f"{chain[:k]}?{chain[k + 1 :]}")
        for k, j in enumerate(chain)
        if j != "?"
    ]
    freed += [replace(conflict, pins=pins[:k] + pins[k + 1 :]) for k in range(len(pins))]
    assert all(cubeworks.solve(puzzle, "bitboard").status == "solved" for puzzle in freed)


def test_a_conflict_is_minimal():
    explained = 0
    for puzzle in map(random_snake, range(40)):
        result = cubeworks.solve(puzzle, explain=True)
        assert (result.conflict is not None) == (result.status == "unsolvable")
        if result.conflict is not None:
            explained += result.conflict_minimal
            assert all(a in (b, "?") for a, b in zip(result.conflict, puzzle.chain, strict=True))
            assert_minimal(conflict_of(puzzle, result))
    assert explained > 5


def test_the_conflict_is_marked_on_the_flat_chain(cli):
    ran = cli("snake", "TSSTTTTTTT", "--box", "2x2x3", "--explain")
    assert (
        ran.status == 1
        and re.findall(r"\d+\*", ran.out) == ["3*", "4*"]
        and "?SS???????" in ran.out
    )


def test_out_of_time_it_gives_the_smallest_so_far(cli):
    ran = cli("snake", "SSS" + "T" * 59, "--explain", "--time-limit", "0.001")
    assert ran.status == 1 and "smallest such set so far" in ran.words


def test_a_modellers_own_rule_is_part_of_the_explanation(cli):
    rule = "model.cp.add_bool_or([model.at[1][c] for c in model.at[1] if c[2] == 1]); "
    rule += "model.cp.add(model.at[0][0, 0, 0] + model.at[2][0, 0, 2] == 2)"
    result = cubeworks.solve(
        {"chain": "T" * 10, "box": "2x2x3"}, edited("snake", rule), explain=True
    )
    assert result.conflict == "T?????????"
