"""Counts, checks and keeps the foldings that a snake method finds, and makes its outcome."""

from collections.abc import Generator
from contextlib import closing
from numbers import Integral
from typing import Any

from cubeworks.models.errors import Illegal, Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import CHECKED_IN_A_COUNT, Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake import folded
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import Folding, Path, SnakePuzzle
from cubeworks.models.snake.symmetry import Classes

NO_FOLDING = "an exhaustive search found no way to fold it"
MOST_KEPT = 50_000_000
"""Cubelets in all the foldings of one `--all`, at about 20 bytes each."""


def tallied(solver: folded.Solver, puzzle: SnakePuzzle, search: Search) -> Outcome[Path]:
    """Of a search that yields each folding once. Running out proves that there are no more."""
    return Tally(puzzle, search).outcome(folded.foldings(solver, puzzle, search))


def answers(puzzle: SnakePuzzle, search: Search, file: ModelFile) -> Outcome[Path]:
    """The method of a file that defines `answers`."""
    tally = Tally(puzzle, search, file)

    def solver(way: SnakePuzzle, search: Search) -> folded.Paths:
        yield from map(tally.path_of, search.watch_each(file.answers(way)))

    return tally.outcome(folded.foldings(solver, puzzle, search, symmetric=False))


class Tally:
    def __init__(self, puzzle: SnakePuzzle, search: Search, file: ModelFile | None = None) -> None:
        """The rules of a model `file` may not be symmetric, so its foldings stay as they come, and
        one is dropped if an image of it has come before. Every one of them is checked."""
        self._puzzle, self._search, self._file = puzzle, search, file
        self._classes = Classes(puzzle)
        self._kept: list[Path] = []
        self._seen: set[Path] = set()
        self._looks: set[Path] = set()
        self._count = self._distinct = 0

    def outcome(self, paths: Generator[Path, None, None]) -> Outcome[Path]:
        """Takes as many as are wanted."""
        try:
            with closing(paths):
                for path in paths:
                    self.add(path)
                    if not self._search.options.exhaustive:
                        break
                    if self._count % 256 == 0:
                        self._search.check()
        except Stopped as stop:
            return self.so_far(str(stop))
        return self.so_far(None)

    def so_far(self, stopped: str | None) -> Outcome[Path]:
        counting = self._search.options.exhaustive
        return Outcome(
            answers=tuple(sorted(self._kept)),
            stopped=stopped,
            proof=NO_FOLDING,
            count=self._count if counting else None,
            details={"distinct": self._distinct} if counting and not stopped else {},
        )

    def add(self, path: Path) -> None:
        options, canonical = self._search.options, self._classes.canonical(path)
        if self._file:
            self._check(self._puzzle.folding(path))
            if canonical in self._seen:
                return
        if self._count == options.limit:
            raise Stopped(f"there are more foldings than the limit of {self._count:,}")
        if len(self._kept) * len(path) > MOST_KEPT:
            raise Stopped("there are too many foldings to keep; --count only counts them")
        path = path if self._file else canonical
        # A count shows its least folding, which doesn't depend on the order of the search.
        keep = options.all or not self._kept or path < self._kept[0]
        if self._file:
            self._seen.add(canonical)
            self._looks.add(self._classes.look(canonical))
            self._distinct = len(self._looks)
        else:
            if keep or self._count < CHECKED_IN_A_COUNT:
                self._check(self._puzzle.folding(path))
            self._distinct += self._classes.stands_for_its_look(path)
        if options.all:
            self._kept.append(path)
        elif keep:
            self._kept = [path]
        self._count += 1

    def merge(self, count: int, distinct: int, least: Folding) -> None:
        """Adds what another tally counted."""
        self._count, self._distinct = self._count + count, self._distinct + distinct
        if least:
            self._kept = [min([*self._kept, self.path_of(least)])]

    def path_of(self, answer: Any) -> Path:
        """From the cells that a model file gives."""
        try:
            cells = tuple((x, y, z) for x, y, z in answer)
            if not all(isinstance(n, Integral) for cell in cells for n in cell):
                raise TypeError
        except (TypeError, ValueError):
            assert self._file
            raise self._file.misbehaving(
                f"a folding is the (x, y, z) of each cubelet, not {answer!r:.60}"
            ) from None
        index = self._puzzle.shape.index
        if len(cells) != len(index) or not all(cell in index for cell in cells):
            plain = tuple((int(x), int(y), int(z)) for x, y, z in cells)
            raise Illegal(fault(self._puzzle, plain) or "", plain)
        return tuple(map(index.__getitem__, cells))

    def _check(self, cells: Folding) -> None:
        check = self._file.check if self._file and self._file.checks else fault
        if problem := check(self._puzzle, cells):
            raise Illegal(problem, cells)
