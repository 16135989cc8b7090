"""An old journal of one count that was split into shares.

One of version 1 has the results of some of 128 shares, and only a digest of the plan and the depth
that define them. Those are found by trying each. The remaining shares are right only if the
subtrees at that depth are the very ones that the release numbered, and it left off DEGREES early:

- With sets wider than a word it took one node at a time, which `ALONE` repeats exactly.
- Otherwise it went on until eight nodes had all settled. So it pruned at least what `ALONE` does,
  and at most what the full rule does. If those two leave the same subtrees, then so did it. If not,
  the old results can't be trusted to fit, and new shares follow them and do all of the work.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

from cubeworks.models.family import Split
from cubeworks.models.outcome import Outcome
from cubeworks.models.run.batch.journal import Journal, first_line, hashed_line
from cubeworks.models.run.batch.tasks import Batch
from cubeworks.models.run.old_journals.records import old_first_line, open_old
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.kernel import ALL_RULES, ALONE
from cubeworks.models.snake.bitboard.shares import SplitCount
from cubeworks.models.snake.bitboard.tree import Share, Tree
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.plans import stiffest_first
from cubeworks.models.snake.puzzle import Path, SnakePuzzle

PARTS, PLANS = 128, 54


@dataclass(frozen=True)
class CountOfVersion1(SplitCount):
    rules: int = ALL_RULES | ALONE

    @cached_property
    def _void(self) -> int:
        """The shares whose results count for nothing."""
        if prod(self.puzzle.shape.size) > 64:
            return 0
        trees = Tree(self.puzzle), Tree(self.puzzle, self.rules)
        fewest, most = (tree.subtrees(self.plan, self.depth) for tree in trees)
        return 0 if fewest == most else PARTS

    @property
    def shares(self) -> Sequence[int]:
        return range(-self._void, PARTS)

    def work(self, share: int, search: Search) -> dict[str, Any]:
        if share < 0:
            return {}
        return super().work(share, search) | {"new": True}

    def total(self, results: list[Any], stopped: str | None, search: Search) -> Outcome[Path]:
        sound = [found for found in results if "new" in found or not self._void]
        return super().total(sound, stopped, search)


def old_count(batch: Batch, split: Split) -> tuple[Journal, Split] | None:
    """The count's journal if it is an old one, and the split with which it must be finished."""
    old = old_first_line(batch.output)
    if old is None or not isinstance(split, SplitCount):
        return None
    (version, first), puzzle = old, split.puzzle
    splits = (
        _splits_of_version_1(puzzle) if version == 1 else [(first_line([split.terms], 2), split)]
    )
    begun = next((candidate for line, candidate in splits if line == first), None)
    if begun is None:
        return None

    def renew(task: int, found: dict[str, Any]) -> tuple[int, Any] | None:
        return (task, found) if _is_well_formed(found, puzzle) else None

    journal = open_old(batch, len(begun.shares), lambda _: [first], renew)
    return (journal, begun) if journal else None


def _splits_of_version_1(puzzle: SnakePuzzle) -> Iterator[tuple[bytes, SplitCount]]:
    """Each split that the release may have chosen, after the first line that it would have had."""
    plans = stiffest_first(puzzle)[:PLANS]
    for depth in range(len(puzzle.joints)):
        for plan in plans:
            shares = [Share(plan, depth, part, PARTS) for part in range(PARTS)]
            terms = [puzzle.chain, puzzle.shape.cells, puzzle.loop, puzzle.pins, shares]
            yield hashed_line(1, map(ascii, terms)), CountOfVersion1(puzzle, plan, depth, PARTS)


def _is_well_formed(found: dict[str, Any], puzzle: SnakePuzzle) -> bool:
    """This is all that can be asked of a share's result that has no checksum."""
    cells = list(map(tuple, found.get("cells") or ()))
    if cells and fault(puzzle, cells):
        return False
    return bool(0 <= found["distinct"] <= found["count"] and found["effort"] >= 0)
