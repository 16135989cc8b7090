"""One hard count, split by prefix into shares for the workers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cubeworks.models.errors import Stopped
from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake.bitboard.kernel import ALL_RULES
from cubeworks.models.snake.bitboard.planning import choose_plan, shares_of
from cubeworks.models.snake.bitboard.search import MOST_SHARES, blocks
from cubeworks.models.snake.bitboard.tree import Estimate, Share, Tree
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.tally import Tally

FEWEST_SHARES, NODES_PER_SHARE = 128, 4_000_000
"""A share takes about a second, unless there would be too many, so no worker waits for long.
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
        wanted = int(estimate.nodes / NODES_PER_SHARE) if estimate else 0
        share = shares_of(plan, estimate, min(max(wanted, FEWEST_SHARES), MOST_SHARES))[0]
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

    def work(self, share: int, search: Search) -> dict[str, Any]:
        tree, own = Tree(self.puzzle, self.rules), Share(self.plan, self.depth, share, self.parts)
        paths = (tuple(path) for block in blocks(tree, search, [own]) for path in block.tolist())
        found = Tally(self.puzzle, search).outcome(paths)
        if found.stopped:
            raise Stopped(found.stopped)
        cells = self.puzzle.folding(found.answers[0]) if found.answers else ()
        return {"count": found.count, **found.details, "cells": cells, "effort": search.effort}

    def total(self, results: list[Any], stopped: str | None, search: Search) -> Outcome[Path]:
        tally = Tally(self.puzzle, search)
        for found in results:
            search.effort += found["effort"]
            tally.merge(found["count"], found["distinct"], found.get("cells", ()))
        return tally.so_far(stopped)
