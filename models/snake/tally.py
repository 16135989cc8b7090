"""Counts, checks and keeps the foldings that a snake method hands over."""

from collections.abc import Iterable
from dataclasses import replace

from cubeworks.models.errors import Illegal, Stopped
from cubeworks.models.options import Options
from cubeworks.models.result import NO_SOLUTION, Result, Status
from cubeworks.models.search import Search
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import Folding, Path, SnakePuzzle
from cubeworks.models.snake.symmetry import Classes

CHECKED_IN_A_COUNT = 1_000
"""A count checks this many of its foldings. Every folding that is shown is checked."""
NO_FOLDING = "an exhaustive search found no way to fold it"
MOST_KEPT = 50_000_000
"""Cubelets in all the foldings of one `--all`, at about 20 bytes each."""


class Tally:
    def __init__(self, puzzle: SnakePuzzle, options: Options, own_rules: bool = False) -> None:
        """A modeller's `own_rules` may not be symmetric, so those foldings stay as they come, and
        one is dropped if an image of it has come before. Every one of them is checked."""
        self._puzzle, self._options, self._own_rules = puzzle, options, own_rules
        self._classes = Classes(puzzle)
        self._kept: list[Path] = []
        self._seen: set[Path] = set()
        self._looks: set[Path] = set()
        self.count = self.distinct = 0

    def take(self, paths: Iterable[Path], search: Search) -> None:
        """Until there are enough; raises `Stopped` if more than the limit turn up."""
        for path in filter(self._is_new, paths) if self._own_rules else paths:
            if self.count == self._options.limit:
                raise Stopped(f"there are more foldings than the limit of {self.count:,}")
            if len(self._kept) * len(path) > MOST_KEPT:
                raise Stopped("there are too many foldings to keep; --count only counts them")
            self.add(path)
            if not self._options.exhaustive:
                return
            if self.count % 256 == 0:
                search.check()

    def _is_new(self, path: Path) -> bool:
        self._check(path)
        known = len(self._seen)
        self._seen.add(self._classes.canonical(path))
        return len(self._seen) > known

    def _check(self, path: Path) -> None:
        if problem := fault(self._puzzle, cells := self._puzzle.folding(path)):
            raise Illegal(problem, cells)

    def add(self, path: Path) -> None:
        if not self._own_rules:
            path = self._classes.canonical(path)
        # A count shows its least folding, which doesn't depend on the order of the search.
        keep = self._options.all or not self._kept or path < self._kept[0]
        if keep or self.count < CHECKED_IN_A_COUNT:
            self._check(path)
        if self._options.all:
            self._kept.append(path)
        elif keep:
            self._kept = [path]
        self.count += 1
        if self._own_rules:
            self._looks.add(self._classes.look(self._classes.canonical(path)))
            self.distinct = len(self._looks)
        else:
            self.distinct += self._classes.stands_for_its_look(path)

    def result(self, stopped: str | None = None) -> Result:
        puzzle, exhaustive = self._puzzle, self._options.exhaustive
        foldings = tuple(map(puzzle.folding, sorted(self._kept)))
        if stopped:
            result = Result.of(puzzle, Status.STOPPED, stopped)
        elif self.count:
            result = Result.of(puzzle, Status.SOLVED)
        else:
            result = Result.of(
                puzzle, Status.UNSOLVABLE, NO_SOLUTION if self._own_rules else NO_FOLDING
            )
        counted = exhaustive and not stopped
        return replace(
            result,
            chain=puzzle.chain,
            notation=puzzle.notation,
            cells=foldings[0] if foldings else None,
            foldings=foldings if self._options.all else None,
            count=self.count if counted else None,
            distinct=self.distinct if counted else None,
            count_at_least=self.count if exhaustive and stopped else None,
        )

    def merge(self, count: int, distinct: int, least: Folding | None) -> None:
        """Adds what another tally counted."""
        self.count, self.distinct = self.count + count, self.distinct + distinct
        if least:
            self._kept = [
                min([*self._kept, tuple(map(self._puzzle.shape.index.__getitem__, least))])
            ]
