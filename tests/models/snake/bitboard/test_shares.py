"""One count in parts, and going on with one that was stopped."""

import json
from pathlib import Path

import pytest

from cubeworks.models.options import Options
from cubeworks.models.run.batch.journal import Journal, first_line
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard import shares as splitting
from cubeworks.models.snake.bitboard.shares import SplitCount
from cubeworks.models.snake.bitboard.tree import Tree
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from support.cases import rows

EIGHTY = rows("snake/4x4x5.csv")[1]["chain"]
RESUME = ("solve", "it.toml", "--count", "--json", "--summary", "it.csv", "--resume")


def begin(counts=None):
    """Leaves a journal with these shares' counts, or with 1 for every share."""
    Path("it.toml").write_text(f'chain = "{EIGHTY}"\nbox = "4x4x5"')
    puzzle = SnakePuzzle(EIGHTY, Shape.box(4, 4, 5))
    split = SplitCount.planned(puzzle, Search(Options(count=True, workers=1)))
    with Journal(Path("it.csv"), first_line([split.terms]), Journal.UNKNOWN) as journal:
        for share, count in (counts or dict.fromkeys(split.shares, 1)).items():
            journal.append(share, {"count": count, "distinct": count, "effort": 1})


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


def test_the_parts_of_another_tree_are_refused(cli, monkeypatch):
    begin()
    with monkeypatch.context() as patch:
        patch.setattr(Tree, "subtrees", lambda *_: 1)
        assert "came from other inputs" in cli(*RESUME).err
    assert cli(*RESUME).record["count"] == 128


@pytest.mark.parametrize(("done", "words"), [(32, "about 25%"), (1, "about 0.78%")])
def test_a_stopped_split_count_says_what_share_it_covered(cli, monkeypatch, done, words):
    def stop(_split, _share, search):
        search.monitor.interrupt.set()
        search.check()

    begin(dict.fromkeys(range(done), 1))
    monkeypatch.setattr(SplitCount, "work", stop)
    record = cli(*RESUME).record
    assert (record["status"], record["count_at_least"]) == ("stopped", done)
    assert f"with {words} of the search done" in record["reason"]
