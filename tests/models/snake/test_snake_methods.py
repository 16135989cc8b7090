"""The exact snake methods against known counts, brute force and each other."""

import pytest

import cubeworks
from cubeworks.models.options import Options
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake import backtrack
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import Classes
from support.cases import CASES, rows
from support.snakes import CLASSIC, KING, brute_force, random_snake

EXACT = ["cpsat", "backtrack", "bitboard"]


def from_row(row):
    return cubeworks.load({key: row[key] for key in ("name", "chain", "box", "loop") if key in row})


def classes(puzzle, paths):
    return sorted(map(Classes(puzzle).canonical, paths))


@pytest.mark.parametrize("row", rows("snake/real.csv"), ids=lambda row: row["name"])
def test_real_chains(row):
    puzzle = from_row(row)
    # With no straight joint to prune on, the plain methods take ten seconds each.
    quick = len(puzzle.shape) <= 8 or (len(puzzle.shape) <= 27 and set(puzzle.chain) == set("ST"))
    for method in [*EXACT, "auto"] if quick else ["auto"]:
        assert cubeworks.solve(puzzle, method, count=True).count == int(row["foldings"]), method


@pytest.mark.parametrize("row", rows("snake/families.csv"), ids=lambda row: row["file"])
def test_families(row):
    puzzle = cubeworks.load(CASES / "snake/families" / row["file"])
    for method in ["auto", "cpsat"] if len(puzzle.shape) <= 30 else ["auto"]:
        result = cubeworks.solve(puzzle, method, count=True)
        assert result.count == int(row["foldings"]), method
        assert result.status == ("solved" if result.count else "unsolvable")


@pytest.mark.parametrize("row", rows("snake/4x4x4.csv")[:14], ids=lambda row: row["name"])
def test_4x4x4_counts(row):
    assert cubeworks.solve(from_row(row), count=True).count == int(row["foldings"])


@pytest.mark.parametrize("chain", [KING, KING[::-1]])
def test_king_from_either_end_on_one_thread_or_two(chain):
    one, two = (cubeworks.solve({"chain": chain}, all=True, workers=n) for n in (1, 2))
    assert one.count == 4
    assert one.foldings == two.foldings


def test_cpsat_folds_the_king():
    result = cubeworks.solve("king", "cpsat")
    assert result.cells in cubeworks.solve("king", all=True).foldings


@pytest.mark.parametrize("seed", range(60))
def test_methods_agree_with_brute_force(seed):
    puzzle = random_snake(seed)
    count, distinct = brute_force(puzzle)
    assert not (count and obstacle(puzzle))
    results = [cubeworks.solve(puzzle, method, all=True) for method in EXACT]
    for result in results:
        assert (result.count, result.distinct) == (count, distinct), result.method
        assert result.foldings == results[0].foldings
    assert not any(fault(puzzle, cells) for cells in results[0].foldings)
    for method in EXACT:
        first = cubeworks.solve(puzzle, method)
        assert first.cells in (results[0].foldings or [None])


def test_the_classic_chain_has_eight_folds_in_mid_air():
    puzzle, raw, depths = SnakePuzzle(CLASSIC, Shape.box(3, 3, 3)), [], []
    search = Search(Options(trace=True), Monitor(on_node=depths.append))
    assert len(list(backtrack.foldings(puzzle, search, raw.append))) == 1
    assert len(set(raw)) == 8
    assert {(len(directions), directions[0]) for directions in raw} == {(17, (1, 0, 0))}
    assert len(depths) == search.effort == sum(search.nodes_by_depth)
    assert depths.count(17) == 8


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"chain": "SS" + "T" * 23, "box": 3}, "is 4 cubelets long"),
        ({"chain": "T" * 27, "box": 3, "loop": True}, "odd length"),
        ({"chain": "TT", "shape": ["XX.XX"]}, "2 separate pieces"),
        ({"chain": "???", "shape": [".X.\nXXX\n.X."]}, "checkerboard"),
        ({"chain": "????", "shape": [".X..\nXXXX\n..X."]}, "single neighbour"),
        ({"chain": CLASSIC, "pins": {1: [1, 0, 0]}}, "wrong colour"),
        ({"chain": CLASSIC, "pins": {1: [0, 0, 0], 2: [2, 0, 0]}}, "further apart"),
        ({"chain": CLASSIC, "pins": {1: [0, 0, 0], 3: [0, 0, 0]}}, "same cell"),
    ],
)
def test_cheap_proofs_give_their_reason(fields, words):
    result = cubeworks.solve(fields)
    assert (result.status, result.effort) == ("unsolvable", 0)
    assert words in result.reason
