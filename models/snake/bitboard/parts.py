"""One hard count, split by prefix into shares for the workers."""

from collections.abc import Mapping, Sequence
from typing import Any

from cubeworks.models.options import Options
from cubeworks.models.result import Result
from cubeworks.models.search import Search
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.tally import Tally

PARTS = 128
"""Not tied to the number of workers, so that a count can be resumed with another number."""


class SplitCount:
    def __init__(self, puzzle: SnakePuzzle, search: Search) -> None:
        search.method, search.unit = "bitboard", "nodes"
        METHODS["bitboard"].load(puzzle, search)
        from cubeworks.models.snake.bitboard.search import split

        self.puzzle = puzzle
        self.shares: Sequence[Any] = split(puzzle, search, PARTS)
        self.terms: Mapping[str, object] = {
            "chain": puzzle.chain,
            "cells": puzzle.shape.cells,
            "loop": puzzle.loop,
            "pins": puzzle.pins,
            "shares": self.shares,
        }
        self.version_1: Sequence[object] = list(self.terms.values())

    def work(self, share: Any, search: Search) -> dict[str, Any]:
        tally = Tally(self.puzzle, Options(count=True))
        foldings = METHODS["bitboard"].load(self.puzzle, search)
        tally.take(foldings(self.puzzle, search, share), search)
        return {**tally.result().to_dict(), "effort": search.effort}

    def total(self, parts: list[Any], stopped: str | None, search: Search) -> Result:
        tally = Tally(self.puzzle, Options(count=True))
        for part in parts:
            search.effort += part["effort"]
            tally.merge(part["count"], part["distinct"], tuple(map(tuple, part.get("cells", ()))))
        return tally.result(stopped)
