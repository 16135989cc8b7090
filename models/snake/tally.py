"""Counts, checks and keeps the foldings that a snake method hands over."""

from collections.abc import Iterable
from typing import Any

from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options
from cubeworks.models.search import Search
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.symmetry import Classes

CHECKED_IN_A_COUNT = 1_000
"""A count checks this many of its foldings. Every folding that is shown is checked."""
MOST_KEPT = 50_000_000
"""Cubelets in all the foldings of one `--all`, which is about 4 GB once written as JSON."""


class Rejected(Exception):
    """A method's answer failed its checker."""


class Tally:
    def __init__(self, puzzle: SnakePuzzle, options: Options, own_rules: bool = False) -> None:
        """A modeller's `own_rules` may not be symmetric, so those foldings stay as they come."""
        self._puzzle, self._options, self._own_rules = puzzle, options, own_rules
        self._classes = Classes(puzzle)
        self._kept: list[Path] = []
        self.count = self.distinct = 0

    def take(self, paths: Iterable[Path], search: Search) -> None:
        """Until there are enough; raises `Stopped` if more than the limit turn up."""
        for path in paths:
            if self.count == self._options.limit:
                raise Stopped(f"there are more foldings than the limit of {self.count:,}")
            if len(self._kept) * len(path) > MOST_KEPT:
                raise Stopped("there are too many foldings to keep; --count only counts them")
            self.add(path)
            if not self._options.exhaustive:
                return
            if self.count % 256 == 0:
                search.check()

    def add(self, path: Path) -> None:
        if not self._own_rules:
            path = self._classes.canonical(path)
        # A count shows its least folding, which doesn't depend on the order of the search.
        keep = self._options.all or not self._kept or path < self._kept[0]
        if (keep or self.count < CHECKED_IN_A_COUNT) and (
            problem := fault(self._puzzle, self._puzzle.folding(path))
        ):
            raise Rejected(problem)
        if self._options.all:
            self._kept.append(path)
        elif keep:
            self._kept = [path]
        self.count += 1
        self.distinct += self._classes.stands_for_its_look(path)

    def answer(self, complete: bool) -> dict[str, Any]:
        """The fields of a `Result`."""
        foldings = tuple(map(self._puzzle.folding, sorted(self._kept)))
        found: dict[str, Any] = {"cells": foldings[0] if foldings else None}
        if self._options.all:
            found["foldings"] = foldings
        if self._options.exhaustive and complete:
            found.update(count=self.count, distinct=None if self._own_rules else self.distinct)
        elif self._options.exhaustive:
            found["count_at_least"] = self.count
        return found
