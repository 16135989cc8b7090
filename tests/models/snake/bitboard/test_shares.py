"""One count in parts, and going on with one that was stopped."""

import json
from pathlib import Path

import pytest

from cubeworks.models.options import Options
from cubeworks.models.run.batch.journal import header, spelt
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard import shares as splitting
from cubeworks.models.snake.bitboard.shares import SplitCount
from cubeworks.models.snake.bitboard.tree import Share, Tree
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from support.cases import rows

EIGHTY = rows("snake/4x4x5.csv")[1]["chain"]
RELEASED = "7aea056e3d935beed421beb8619156d13207dacd02e17990aa3248ce094b7706"
"""How release c571f3c named the count of that chain. It found all 4 foldings in share 124."""
RESUME = ("solve", "it.toml", "--count", "--json", "--summary", "it.csv", "--resume")


def begin(chain, box, first, counts):
    Path("it.toml").write_text(f'chain = "{chain}"\nbox = "{box}"')
    results = {task: {"count": n, "distinct": n, "effort": 1} for task, n in counts.items()}
    lines = [json.dumps({"task": task, "result": result}) for task, result in results.items()]
    Path("it.csv.partial").write_text(first + "\n".join(lines) + "\n", newline="")


def released(digest=RELEASED):
    return f'{{"cubeworks_partial":1,"run":"{digest}"}}\n'


def test_the_parts_have_each_folding_once_and_are_more_for_a_bigger_tree(monkeypatch):
    puzzle = SnakePuzzle(rows("snake/4x4x4.csv")[6]["chain"], Shape.box(4, 4, 4))
    assert len(SplitCount.planned(puzzle, Search()).shares) == 128
    monkeypatch.setattr(splitting, "NODES_PER_SHARE", 1000)
    split = SplitCount.planned(puzzle, Search())
    assert len(split.shares) > 128
    results = [split.work(share, Search(Options(count=True, workers=1))) for share in split.shares]
    assert (
        split.total(
            json.loads(json.dumps(results)), None, Search(Options(count=True, workers=1))
        ).count
        == 148
    )


def test_a_released_count_past_one_word_does_just_the_shares_that_it_lacks(cli):
    begin(
        EIGHTY, "4x4x5", released(), {task: 0 for task in range(1, 128) if task != 124} | {0: 100}
    )
    assert cli(*RESUME).record["count"] == 104


def test_released_shares_that_may_not_fit_are_done_again(cli):
    """Here the subtrees that the release numbered depended on which nodes shared a vector."""
    chain, plan = "TTTTTTTTTSSTTTTTTTTTTTSTTSTTTTTSTTTSTSSTSTTTTTTTSTTTTTTTTTTTS", Plan(24, True)
    shares = [Share(plan, 20, part, 128) for part in range(128)]
    hashed = map(ascii, [chain, Shape.box(3, 3, 7).cells, False, (), shares])
    begin(chain, "3x3x7", header(1, hashed).decode(), {0: 1000, 127: 1000})
    assert cli(*RESUME).record["count"] == 303


def test_the_parts_of_another_tree_are_refused(cli, monkeypatch):
    split = SplitCount.planned(
        SnakePuzzle(EIGHTY, Shape.box(4, 4, 5)), Search(Options(count=True, workers=1))
    )
    first = header(2, spelt([split.terms])).decode()
    begin(EIGHTY, "4x4x5", first, dict.fromkeys(split.shares, 1))
    with monkeypatch.context() as patch:
        patch.setattr(Tree, "subtrees", lambda *_: 1)
        assert "came from other inputs" in cli(*RESUME).err
    assert cli(*RESUME).record["count"] == 128


@pytest.mark.parametrize(("done", "words"), [(32, "about 25%"), (1, "about 0.78%")])
def test_a_stopped_split_count_says_what_share_it_covered(cli, monkeypatch, done, words):
    def stop(_split, _share, search):
        search.monitor.interrupt.set()
        search.check()

    begin(EIGHTY, "4x4x5", released(), dict.fromkeys(range(done), 1))
    monkeypatch.setattr(SplitCount, "work", stop)
    record = cli(*RESUME).record
    assert (record["status"], record["count_at_least"]) == ("stopped", done)
    assert f"with {words} of the search done" in record["reason"]
