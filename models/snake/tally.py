"""Counts, checks and keeps the foldings that a snake method finds, and makes its outcome."""

from contextlib import closing
from dataclasses import replace
from numbers import Integral
from typing import Any

from cubeworks.models.errors import Illegal, InputError, Stopped
from cubeworks.models.exact import plain_number
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import CHECKED_IN_A_COUNT, Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake import folded
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import Folding, Path, SnakePuzzle
from cubeworks.models.snake.symmetry import Classes, Outline, symmetries

NO_FOLDING = "an exhaustive search found no way to fold it"
MOST_KEPT = 50_000_000
"""Cubelets in all the foldings of one `--all`, at about 20 bytes each."""


def tallied(solver: folded.Solver, puzzle: SnakePuzzle, search: Search) -> Outcome[Path]:
    """The outcome of one of our searches. Running out proves that there are no more foldings."""
    return Tally(puzzle, search).outcome(folded.foldings(solver, puzzle, search))


def answers(puzzle: SnakePuzzle, search: Search, file: ModelFile) -> Outcome[Path]:
    """The method of a file that defines `answers`."""
    tally = FileTally(puzzle, search, file)

    def solver(pinned: SnakePuzzle, search: Search) -> folded.Paths:
        with closing(file.each_answer(pinned)) as foldings:
            yield from map(tally.path_of, foldings)

    return tally.outcome(folded.foldings(solver, puzzle, search, usual_rules=False))


class Tally:
    """For our own searches, which find just one of the symmetric images of each folding."""

    def __init__(self, puzzle: SnakePuzzle, search: Search) -> None:
        self._puzzle, self._search = puzzle, search
        self._classes = Classes(puzzle)
        self._kept: list[Path] = []
        self._outlines: set[Outline] = set()
        self._count = self._distinct = self._placements = 0

    def outcome(self, paths: folded.Paths) -> Outcome[Path]:
        """Takes as many of the paths as are wanted."""
        try:
            with closing(paths):
                for path in paths:
                    self.add(path)
                    if self._has_enough():
                        break
                    if self._count % 256 == 0:
                        self._search.check()
        except Stopped as stop:
            return self.so_far(str(stop))
        return self.so_far(None)

    def add(self, path: Path) -> None:
        """Takes one more folding. Raises `Stopped` past the limit, and `Illegal` if it is."""
        path = self._classes.canonical(path)
        if self._keep(path) or self._count <= CHECKED_IN_A_COUNT:
            cells = self._puzzle.folding(path)
            if problem := fault(self._puzzle, cells):
                raise Illegal(problem, cells)
        self._placements += self._classes.count_images(path)
        if self._puzzle.fills_shape:  # a count may be vast, and this way needs no memory
            self._distinct += self._classes.stands_for_its_look(path)
        else:
            self._outlines.add(self._classes.outline(path))
            self._distinct = len(self._outlines)

    def merge(self, count: int, distinct: int, least: Folding) -> None:
        """Adds one share of a count. A chain whose count is shared fills its shape and has no
        folded part, so each symmetry gives another image of each folding."""
        self._count += count
        self._distinct += distinct
        self._placements += count * len(symmetries(self._puzzle))
        if least:
            index = self._puzzle.shape.index
            self._kept = [min([*self._kept, tuple(index[x, y, z] for x, y, z in least)])]

    def so_far(self, stopped: str | None) -> Outcome[Path]:
        """The outcome now. `stopped` is why the search gave up, if it did."""
        counting = self._search.options.exhaustive
        return Outcome(
            answers=tuple(sorted(self._kept, key=self._showing_order)),
            stopped=stopped,
            proof=NO_FOLDING,
            count=self._count if counting else None,
            details=self._other_counts() if counting and not stopped else {},
        )

    def _has_enough(self) -> bool:
        return not self._search.options.exhaustive

    def _other_counts(self) -> dict[str, int]:
        return {"distinct": self._distinct, "placements": self._placements}

    def _showing_order(self, path: Path) -> tuple[int, ...]:
        """A count shows its least folding, which doesn't depend on the order of the search."""
        return path

    def _keep(self, path: Path) -> bool:
        """Counts a new folding, and keeps it if it is to be shown. Returns whether it was kept."""
        options = self._search.options
        if self._count == options.limit:
            raise Stopped(f"there are more foldings than the limit of {self._count:,}")
        if len(self._kept) * len(path) > MOST_KEPT:
            raise Stopped("there are too many foldings to keep; --count only counts them")
        self._count += 1
        if options.all or not self._kept:
            self._kept.append(path)
        elif self._showing_order(path) < self._showing_order(self._kept[0]):
            self._kept = [path]
        else:
            return False
        return True


class FileTally(Tally):
    """For a model file, whose rules may differ from the puzzle's and needn't be symmetric.

    Every folding is checked, and stays as it came, since its images might not be solutions.
    A count drops a folding if an image of it has come before. With `cost_of` there is no count,
    and the cheapest is kept, as images may differ in cost.
    """

    def __init__(self, puzzle: SnakePuzzle, search: Search, file: ModelFile) -> None:
        super().__init__(puzzle, search)
        if file.cost_of and search.options.exhaustive:
            raise InputError("a file with cost_of has one best answer, not a count or a list")
        self._file = file
        self._seen: set[Path] = set()
        self._looks: set[Path | Outline] = set()
        self._least_cost: Any = None
        """What `cost_of` gives for the folding that is kept."""

    def path_of(self, answer: Any) -> Path:
        """The path for some cells that the file gives."""
        try:
            cells = tuple((x, y, z) for x, y, z in answer)
        except (TypeError, ValueError):
            cells = None
        if cells is None or not all(isinstance(n, Integral) for cell in cells for n in cell):
            raise self._file.misbehaving(
                f"a folding is the (x, y, z) of each cubelet, not {answer!r:.60}"
            )
        index = self._puzzle.shape.index
        if len(cells) != len(self._puzzle.joints) or not all(cell in index for cell in cells):
            plain = tuple((int(x), int(y), int(z)) for x, y, z in cells)
            problem = fault(self._puzzle, plain) or ""
            if self._search.options.relaxed:
                problem += "; even --relaxed needs a cell of the shape for each cubelet"
            raise Illegal(problem, plain)
        return tuple(index[cell] for cell in cells)

    def add(self, path: Path) -> None:
        if not self._search.options.relaxed and (problem := self._broken_rule(path)):
            raise Illegal(problem, self._puzzle.folding(path))
        if self._file.cost_of:
            self._keep_if_cheapest(path)
        elif (canonical := self._classes.canonical(path)) not in self._seen:
            self._keep(path)
            self._seen.add(canonical)
            if self._puzzle.fills_shape:
                self._looks.add(self._classes.look(canonical))
            else:
                self._looks.add(self._classes.outline(path))

    def so_far(self, stopped: str | None) -> Outcome[Path]:
        outcome = super().so_far(stopped)
        details = dict(outcome.details)
        if self._least_cost is not None:
            details["best_cost" if stopped else "cost"] = plain_number(self._least_cost)
        if outcome.answers and self._search.options.relaxed:
            details["broken_rule"] = self._broken_rule(outcome.answers[0])
        return replace(outcome, details=details)

    def _has_enough(self) -> bool:
        return not (self._search.options.exhaustive or self._file.cost_of)

    def _other_counts(self) -> dict[str, int]:
        return {"distinct": len(self._looks)}

    def _showing_order(self, path: Path) -> tuple[int, ...]:
        """With `--relaxed`, a solution that breaks a rule is the one to see."""
        legal = not self._search.options.relaxed or self._broken_rule(path) is None
        return (legal, *path)

    def _keep_if_cheapest(self, path: Path) -> None:
        cost = self._file.cost(self._puzzle, self._puzzle.folding(path))
        if self._least_cost is None or cost < self._least_cost:
            self._least_cost, self._kept = cost, [path]
            self._search.record_cost(cost)

    def _broken_rule(self, path: Path) -> str | None:
        check = self._file.check if self._file.check_answer else fault
        return check(self._puzzle, self._puzzle.folding(path))
