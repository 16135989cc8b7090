import random
import re
from dataclasses import replace

import pytest

import cubeworks
from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake import backtrack
from cubeworks.models.snake.bitboard import planning
from cubeworks.models.snake.bitboard import search as bitboard
from cubeworks.models.snake.bitboard.kernel import ALL_RULES, ALONE, DEGREES, WALKS
from cubeworks.models.snake.bitboard.tree import Share, Tree
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import Classes
from support.cases import rows
from support.snakes import random_snake

FOLDS_148 = SnakePuzzle(rows("snake/4x4x4.csv")[6]["chain"], Shape.box(4, 4, 4))
FEW_STRAIGHTS = rows("snake/5x5x5.csv")[0]["chain"]


def classes(puzzle, paths):
    return sorted(map(Classes(puzzle).canonical, paths))


def stiff_chain(box, straights, seed):
    wanderer = Wanderer(Shape.box(*box), False, random.Random(seed))
    wanderer.shuffle()
    while wanderer.chain().count("S") != straights:
        wanderer.step_towards(straights)
    return wanderer.chain()


def test_each_pruning_rule_loses_no_folding_under_any_plan():
    boxes = [(2, 2, 2), (2, 3, 3), (1, 4, 5), (3, 2, 3), (2, 2, 5), (1, 2, 2)]
    puzzles = (random_snake(seed, boxes) for seed in range(90))
    rng = random.Random(0)
    # The baseline is slow to list the thousands of foldings that many slots allow.
    for puzzle in (p for p in puzzles if p.chain.count("?") <= 6):
        expected = classes(puzzle, backtrack.foldings(puzzle, Search()))
        for rules in (0, DEGREES, WALKS, ALL_RULES, ALL_RULES | ALONE):
            plan, depth = (
                Plan(rng.randrange(len(puzzle.shape)), rng.random() < 0.5),
                rng.randrange(3),
            )
            shares = [Share(plan, depth, part, 2) for part in range(2)]
            blocks = bitboard.blocks(
                Tree(puzzle, rules), Search(Options(count=True, workers=1)), shares
            )
            found = [tuple(path) for block in blocks for path in block.tolist()]
            assert classes(puzzle, found) == expected, (puzzle, rules, plan)


@pytest.mark.parametrize("loop", [False, True])
def test_long_shapes_and_those_with_two_words_to_a_colour(loop):
    for seed, box in enumerate([(2, 2, 17), (1, 5, 14), (1, 9, 8), (2, 2, 33)]):
        wanderer = Wanderer(Shape.box(*box), loop, random.Random(seed))
        wanderer.shuffle()
        puzzle = SnakePuzzle(wanderer.chain(), Shape.box(*box), loop)
        pins = tuple(enumerate(puzzle.folding(wanderer.path)))
        for pinned in (replace(puzzle, pins=pins[:-20]), replace(puzzle, pins=pins[::3])):
            expected = cubeworks.solve(pinned, "backtrack", all=True).foldings
            assert cubeworks.solve(pinned, "bitboard", all=True).foldings == expected != ()


def test_compact_searches_first_lose_no_folding_and_repeat_none(monkeypatch):
    monkeypatch.setattr(bitboard, "COMPACT_FROM", 0)
    monkeypatch.setattr(planning, "FIRST_WIDTH", 20)
    paths = bitboard.foldings(FOLDS_148, search := Search())
    first = next(paths)
    assert "compact" in search.note
    found = classes(FOLDS_148, [first, *paths])
    assert len(found) == len(set(found)) == 148


def test_the_compact_part_of_a_huge_tree_soon_has_a_folding_on_any_number_of_threads():
    one, three = (cubeworks.solve({"chain": FEW_STRAIGHTS}, "bitboard", workers=n) for n in (1, 3))
    assert one.status == "solved" and one.effort < 3_000_000
    assert (one.cells, one.effort) == (three.cells, three.effort)


def test_the_share_done_follows_the_nodes(monkeypatch):
    monkeypatch.setattr(bitboard, "NODES_PER_SHARE", 20_000)
    seen = []
    monitor = Monitor(on_progress=lambda search: seen.append((search.effort, search.note)))
    search = Search(Options(count=True, workers=1), monitor)
    assert len(list(bitboard.foldings(FOLDS_148, search))) == 148
    shares = [
        (effort, float(m[1])) for effort, note in seen if (m := re.match(r"about (.*)%", note))
    ]
    assert len(shares) > 10
    assert all(abs(100 * effort / search.effort - share) < 25 for effort, share in shares)
    assert re.fullmatch(r"about \d\d% done, about .* to go", seen[-1][1])


def test_a_stopped_count_says_what_share_it_covered():
    def interrupt(search):
        if "done" in search.note:
            search.monitor.interrupt.set()

    search = Search(Options(count=True, workers=1), Monitor(on_progress=interrupt))
    with pytest.raises(Stopped, match=r"with under 0\.1% of the search done"):
        list(bitboard.foldings(SnakePuzzle(FEW_STRAIGHTS, Shape.box(5, 5, 5)), search))


@pytest.mark.parametrize(("folded", "told"), [(None, True), ("RFUL", False)])
def test_the_share_of_one_way_of_setting_a_folded_part_down_is_not_told(monkeypatch, folded, told):
    def cover(search, share, cover=Search.cover):
        cover(search, share)
        notes.append(search.note)

    notes = []
    monkeypatch.setattr(Search, "cover", cover)
    chain = {"chain": "TTT" + FOLDS_148.chain[3:]}
    assert cubeworks.solve(chain, count=True, folded=folded).status.decided
    assert notes and any("done" in note for note in notes) == told


@pytest.mark.parametrize(
    ("share", "resumed", "note"),
    [
        (0.25, 0, "about 25% done, about 3 min to go"),
        (0.5, 0.49, "about 50% done, about 50 min to go"),
        (0.5, 0.5, "about 50% done"),
        (0.999, 0, "about 99% done, about 0 s to go"),
        (1e-7, 0, "under 0.1% done, about 19 years to go"),
    ],
)
def test_the_time_to_go_after_a_minute(monkeypatch, share, resumed, note):
    monkeypatch.setattr(Search, "seconds", 60)
    (search := Search()).cover(share, resumed)
    assert search.note == note


def test_auto_gives_a_chain_with_few_straights_to_the_beam():
    assert cubeworks.solve({"chain": FEW_STRAIGHTS}).method == "beam"


def test_auto_settles_a_stiff_chain_that_has_no_folding():
    chain = stiff_chain((5, 5, 5), 58, 0)
    altered = chain[:60] + chain[60:].replace("TST", "TTT", 1)
    results = [cubeworks.solve({"chain": altered}, workers=n) for n in (1, 2)]
    assert [(r.status, r.method) for r in results] == [("unsolvable", "bitboard")] * 2
    assert cubeworks.solve({"chain": chain}).status == "solved"
