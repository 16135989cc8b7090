"""Goes on with a split count whose journal is of version 1.

Such a journal has the results of some of 128 shares, and only a digest of the plan and the depth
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

from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.kernel import ALL_RULES, ALONE
from cubeworks.models.snake.bitboard.shares import SplitCount
from cubeworks.models.snake.bitboard.tree import Share, Tree
from cubeworks.models.snake.plans import stiffest_first
from cubeworks.models.snake.puzzle import Path, SnakePuzzle

PARTS, PLANS = 128, 54


@dataclass(frozen=True)
class ReleasedCount(SplitCount):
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


def released_splits(puzzle: SnakePuzzle) -> Iterator[tuple[Sequence[object], ReleasedCount]]:
    plans = stiffest_first(puzzle)[:PLANS]
    for depth in range(len(puzzle.joints)):
        for plan in plans:
            shares = [Share(plan, depth, part, PARTS) for part in range(PARTS)]
            hashed = [puzzle.chain, puzzle.shape.cells, puzzle.loop, puzzle.pins, shares]
            yield hashed, ReleasedCount(puzzle, plan, depth, PARTS)
