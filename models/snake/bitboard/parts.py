"""One hard count, split by prefix into shares for the workers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cubeworks.models.family import Split
from cubeworks.models.options import Options
from cubeworks.models.result import Result
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.kernel import ALL_RULES
from cubeworks.models.snake.bitboard.planning import choose_plan, shares_of
from cubeworks.models.snake.bitboard.search import MOST_SHARES, blocks
from cubeworks.models.snake.bitboard.tree import Estimate, Share, Tree
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.tally import Tally

FEWEST_PARTS, NODES_PER_PART = 128, 4_000_000
"""A part takes about a second, until there would be too many, so no worker waits long at the end.
Their number isn't tied to that of the workers, so that a count can be resumed with another."""


@dataclass(frozen=True)
class SplitCount:
    puzzle: SnakePuzzle
    plan: Plan
    depth: int
    parts: int
    rules: int = ALL_RULES

    @staticmethod
    def planned(puzzle: SnakePuzzle, search: Search) -> "SplitCount":
        return SplitCount.of(puzzle, *choose_plan(Tree(puzzle), search))

    @staticmethod
    def of(puzzle: SnakePuzzle, plan: Plan, estimate: Estimate | None) -> "SplitCount":
        wanted = int(estimate.nodes / NODES_PER_PART) if estimate else 0
        share = shares_of(plan, estimate, min(max(wanted, FEWEST_PARTS), MOST_SHARES))[0]
        return SplitCount(puzzle, plan, share.depth, share.parts)

    @property
    def shares(self) -> Sequence[int]:
        return range(self.parts)

    @property
    def terms(self) -> Mapping[str, object]:
        """With the number of subtrees, so that a kernel that prunes otherwise refuses the work."""
        puzzle = self.puzzle
        return {
            "chain": puzzle.chain,
            "cells": puzzle.shape.cells,
            "loop": puzzle.loop,
            "pins": puzzle.pins,
            "split": (self.plan, self.depth, self.parts),
            "subtrees": Tree(puzzle, self.rules).subtrees(self.plan, self.depth),
        }

    def forerunners(self) -> Iterator[tuple[Sequence[object], Split]]:
        from cubeworks.models.snake.bitboard.released import released_splits

        return released_splits(self.puzzle)

    def work(self, share: int, search: Search) -> dict[str, Any]:
        tally, tree = Tally(self.puzzle, Options(count=True)), Tree(self.puzzle, self.rules)
        for block in blocks(tree, search, [Share(self.plan, self.depth, share, self.parts)]):
            tally.take(map(tuple, block.tolist()), search)
        found = tally.result()
        counts = {"count": found.count, "distinct": found.distinct}
        return {**counts, "cells": found.cells or (), "effort": search.effort}

    def total(self, parts: list[Any], stopped: str | None, search: Search) -> Result:
        tally = Tally(self.puzzle, Options(count=True))
        for part in parts:
            search.effort += part["effort"]
            tally.merge(part["count"], part["distinct"], tuple(map(tuple, part.get("cells", ()))))
        return tally.result(stopped)
