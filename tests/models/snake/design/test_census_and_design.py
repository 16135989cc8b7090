"""`census` and `design`, held to the solvers."""

import csv
from collections import Counter
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models.run.batch import every_chain as census_run
from cubeworks.models.snake.design.chains import rate
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from support.snakes import joints_of, placements


def table(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def least(chain, loop):
    shifts = range(len(chain) if loop else 1)
    return min(way[k:] + way[:k] for way in (chain, chain[::-1]) for k in shifts)


def designed(folder="designs"):
    return [cubeworks.load(path) for path in sorted(Path(folder).iterdir())]


def test_the_3x3x3(cli):
    assert cli("census", "3x3x3", "--csv", "c.csv").status == 0
    rows = table("c.csv")
    distinct = Counter(int(row["distinct"]) for row in rows)
    assert ",".join(rows[0]) == "name,chain,box,loop,segments,straights,count,distinct,notation"
    assert (len(rows), sum(int(row["count"]) for row in rows)) == (11_487, 52_055)
    assert (sum(distinct.elements()), distinct[1], max(distinct)) == (51_704, 3_658, 142)


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("box", [(2, 2, 2), (3, 2, 2), (1, 4, 4), (2, 2, 4), (2, 1, 2)], ids=str)
def test_small_boxes_against_brute_force_and_fed_back(cli, box, loop):
    assert cli("census", "x".join(map(str, box)), "--csv", "c.csv", *["--loop"] * loop).status == 0
    shape, rows = Shape.box(*box), table("c.csv")
    blank = SnakePuzzle("?" * (len(shape) - 2 * (not loop)), shape, loop)
    chains = {least(joints_of(cells, loop), loop) for cells in placements(blank)}
    assert [row["chain"] for row in rows] == sorted(chains)
    assert cli("solve", "c.csv", "--count", "--summary", "s.csv").status == 0
    for row, solved in zip(rows, table("s.csv"), strict=True):
        assert all(row[key] == solved[key] for key in ("name", "chain", "count", "distinct"))


def test_an_interrupted_census_resumes_on_workers(cli, monkeypatch):
    real = census_run._count_share

    def interrupted(box, loop, share, monitor):
        if share.part == 3:
            monitor.interrupt.set()
        return real(box, loop, share, monitor)

    cli("census", "3", "--csv", "whole.csv")
    with monkeypatch.context() as patch:
        patch.setattr(census_run, "_count_share", interrupted)
        assert cli("census", "3", "--csv", "c.csv").status == 3
    assert not Path("c.csv").exists()
    assert "other inputs" in cli("census", "2x3x4", "--csv", "c.csv", "--resume").err
    assert cli("census", "3", "--csv", "c.csv", "--resume", "--jobs", 2).status == 0
    assert table("c.csv") == table("whole.csv")


@pytest.mark.parametrize("box", ["4", "9"])
def test_a_box_too_big_points_to_design(cli, box):
    ran = cli("census", box)
    assert (ran.status, "cubeworks design" in ran.err) == (2, True)


def test_the_bundled_design_comes_from_its_command(cli):
    bundled = cubeworks.load("hermit")
    assert cli(*bundled.source.split()[1:]).status == 0
    assert designed()[0].chain == bundled.chain
    result = cubeworks.solve(bundled, count=True, twists=True)
    assert result.count == 1 and result.twists


def test_a_locked_chain_is_passed_over(cli, monkeypatch):
    order, solitaire = cubeworks.load("hermit").source.split()[1:], cubeworks.load("solitaire")
    monkeypatch.setattr("cubeworks.models.snake.design.chains.PLANNABLE", 0)
    assert "was not worked out" in cli(*order).words
    assert designed()[0].chain == solitaire.chain


@pytest.mark.parametrize("loop", [False, True])
def test_chains_to_order(cli, loop):
    order = [
        "design",
        "2x3x4",
        "--foldings",
        2,
        "--straights",
        4,
        "--chains",
        3,
        *["--loop"] * loop,
    ]
    assert cli(*order).status == cli(*order, "--out", "again").status == 0
    puzzles = designed()
    assert puzzles == designed("again")
    assert len({least(puzzle.chain, loop) for puzzle in puzzles}) == 3
    for puzzle in puzzles:
        assert (puzzle.loop, puzzle.chain.count("S")) == (loop, 4)
        assert cubeworks.solve(puzzle, "backtrack", count=True).count == 2


def test_a_shape_from_a_file_and_no_file_overwritten(cli):
    Path("ell.toml").write_text('shape = ["XX..\\nXXXX\\nXXXX", "XX..\\nXXXX\\nXXXX"]')
    assert cli("design", "ell.toml").status == cli("design", "ell.toml", "--seed", 1).status == 0
    assert [len(puzzle.shape) for puzzle in designed()] == [20, 20]
    assert all(cubeworks.solve(puzzle).status == "solved" for puzzle in designed())


def test_the_hardest_is_no_easier_than_the_first_found(cli):
    order = ["design", "3", "--foldings", 1]
    assert (
        cli(*order).status
        == cli(*order, "--hardest", "--time-limit", 1, "--out", "hard").status
        == 0
    )
    (plain,), (hard,) = designed(), designed("hard")
    assert min(rate(hard, 1)) >= 0.8 * min(rate(plain, 1))


def test_no_claim_for_a_box_too_big_to_count(cli):
    assert cli("design", "5", "--foldings", 1).status == 2
    assert "were not counted" in cli("design", "5").out


def test_orders_that_cannot_be_met(cli):
    assert cli("design", "3", "--loop").status == 1
    assert cli("design", "2", "--chains", 2, "--time-limit", 0.2).status == 3
    assert len(designed()) == 1


@pytest.mark.parametrize("loop", [False, True])
def test_chains_that_do_not_fold_and_pass_every_cheap_proof(loop):
    made = cubeworks.design("2x3x3", foldings=0, chains=4, straights=4, loop=loop)
    assert len({puzzle.chain for puzzle in made}) == 4
    for puzzle in made:
        result = cubeworks.solve(puzzle, "backtrack")
        assert (result.status, puzzle.chain.count("S")) == ("unsolvable", 4) and result.effort > 0
