"""The graph model and the baselines against known costs, brute force and each other."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.die import ORIENTATIONS, ROLL, SIDES, Die
from cubeworks.models.rolling.plane.reach import obstacle, same_parity
from cubeworks.models.rolling.puzzle import RollingPuzzle, Rules
from cubeworks.models.run.compare.scaling import per_cell_errors
from cubeworks.models.run.methods import METHODS
from cubeworks.models.search import Monitor
from support.cases import CASES, ROOT, rows
from support.dice import EXAMPLE, brute_force, random_endless, random_maze

PLAIN = ["graph", "dijkstra", "astar"]
JUDGES = Path(os.environ.get("CUBEWORKS_CASES", ROOT.parent / "shared" / "cases"))
needs_judges = pytest.mark.skipif(
    not (JUDGES / "rolling/published.csv").exists(),
    reason="the judges' samples aren't in this repository; see tests/cases/README.md",
)


def answer(puzzle, method):
    result = cubeworks.solve(puzzle, method)
    assert result.status in ("solved", "unsolvable"), result.reason
    return None if result.cost is None else (result.cost, result.rolls)


def test_the_die():
    assert len(set(ORIENTATIONS)) == 24
    assert Die(1, 6, 5, 2, 3, 4).rolled("F") == Die(5, 2, 6, 1, 3, 4)
    assert Die(1, 6, 5, 2, 3, 4).rolled("R") == Die(1, 6, 4, 3, 5, 2)
    assert all(ROLL[ROLL[o][a]][b] == o for o in range(24) for a, b in ("FB", "BF", "RL", "LR"))
    assert len(same_parity((0, 0), (3, 4))) == 12


@pytest.mark.parametrize("method", [*PLAIN, "auto"])
def test_the_example(method):
    result = cubeworks.solve("dice", method)
    assert (result.cost, result.route) == (25, "FRFFRR")


@pytest.mark.parametrize(
    "row",
    [row for row in rows("rolling/plane.csv") if abs(int(row["goal_x"])) <= 40],
    ids=lambda row: ",".join(row.values()),
)
def test_near_goals_on_the_plane(row):
    die = {side: row[side] for side in SIDES}
    puzzle = cubeworks.load({"die": die, "start": [0, 0], "goal": [row["goal_x"], row["goal_y"]]})
    answers = {answer(puzzle, method) for method in [*PLAIN, "auto"]}
    assert [cost for cost, _ in answers] == [int(row["cost"])]


@pytest.mark.parametrize("row", rows("rolling/rules.csv"), ids=lambda row: row["file"])
def test_mixes_of_rules(row):
    puzzle = cubeworks.load(CASES / "rolling/rules" / row["file"])
    expected = (int(row["cost"]), int(row["rolls"])) if row["rolls"] else None
    assert {answer(puzzle, method) for method in [*PLAIN, "auto", "grid"]} == {expected}


@needs_judges
def test_the_judges_boards():
    for row in rows("rolling/boards.csv", JUDGES):
        cells = {end: [row[f"{end}_x"], row[f"{end}_y"]] for end in ("start", "goal")}
        die, board = {side: row[side] for side in SIDES}, {"width": 8, "height": 8}
        puzzle = cubeworks.load({**cells, "die": die, "board": board})
        found = {answer(puzzle, method) for method in [*PLAIN, "cpsat-route"]}
        assert found == {(int(row["cost"]), int(row["rolls"]))}, row


@needs_judges
def test_published_puzzles():
    for row in rows("rolling/published.csv", JUDGES):
        puzzle = cubeworks.load(JUDGES / "rolling/published" / row["file"])
        for method in ["auto"] if METHODS["graph"].refusal(puzzle) else ["auto", "graph"]:
            found = answer(puzzle, method)
            assert (str(found[0]) if found else "unsolvable") == row["cost"], (row, method)


@pytest.mark.parametrize("seed", range(150))
def test_methods_agree_with_brute_force_on_mazes(seed):
    puzzle = random_maze(seed)
    assert {answer(puzzle, method) for method in [*PLAIN, "auto"]} == {brute_force(puzzle)}


@pytest.mark.parametrize("seed", range(40))
def test_methods_agree_with_brute_force_on_endless_boards(seed):
    puzzle = random_endless(seed, reach=3)
    expected = brute_force(puzzle, within=9)
    assert (obstacle(puzzle) is None) == (expected is not None)
    assert {answer(puzzle, method) for method in [*PLAIN, "auto"]} == {expected}


@pytest.mark.parametrize("method", [*PLAIN, "auto"])
def test_zero_faces_end_and_the_fewest_rolls_win(method):
    assert answer(RollingPuzzle(Die(0, 0, 0, 0, 0, 0), (0, 0), (3, -2)), method) == (0, 5)
    band = RollingPuzzle(Die(0, 0, 0, 0, 7, 9), (0, 0), (2, 1))
    assert answer(band, method) == brute_force(band, within=9)


@pytest.mark.parametrize("method", [*PLAIN, "auto"])
def test_fences_on_the_plane(method):
    fences = [((5, 5), (5, 6)), ((5, 5), (6, 5)), ((4, 5), (5, 5)), ((5, 4), (5, 5))]
    ajar = replace(EXAMPLE, board=Board(fences=frozenset(fences[1:])))
    assert answer(ajar, method) == brute_force(ajar, within=12)
    assert answer(replace(EXAMPLE, board=Board(fences=frozenset(fences))), method) is None


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (Rules(never_top=frozenset({1, 6}), goal_shows=(("top", 2),)), "never showing top = 2"),
        (Rules(goal_shows=(("top", 2), ("front", 1))), "parity"),
        (Rules(goal_shows=(("top", 2), ("bottom", 1))), "however this die stands"),
        (Rules(never_top=frozenset({2})), "starts with 2 on top"),
        (Rules(never_top=frozenset({3, 4})), "no sequence of rolls reaches (1, 0)"),
    ],
)
def test_unreachable_goals_on_the_plane_give_their_reason(rules, words):
    result = cubeworks.solve(replace(EXAMPLE, start=(0, 0), goal=(1, 0), rules=rules))
    assert result.status == "unsolvable"
    assert words in result.reason


def test_costs_are_exact_past_64_bits():
    big = 10**12 - 1
    fields = {"die": [big] * 6, "start": [0, 0], "goal": [2, 0], "board": {"map": f"{big} {big} 1"}}
    assert {answer(cubeworks.load(fields), m) for m in [*PLAIN, "auto"]} == {(2 * big**2 + big, 2)}
    with pytest.raises(cubeworks.InputError, match=r"overflow.*use graph or dijkstra or astar"):
        cubeworks.solve(fields, "grid")


def test_per_cell_is_wrong_where_it_is_known_to_be():
    verdicts = Counter(goal["verdict"] for goal in per_cell_errors(Monitor()))
    assert verdicts == {"too low": 69, "right": 46, "too high": 6}
