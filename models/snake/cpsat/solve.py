"""Runs a snake's model file: builds it, adds what is right for any model, and reads its answers."""

import random
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.cpsat.session import Session, Value
from cubeworks.models.errors import InputError, Stopped, Unsupported
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake import folded
from cubeworks.models.snake.cpsat import grid
from cubeworks.models.snake.cpsat.strengthenings import SnakeModel, strengthen, strengthened
from cubeworks.models.snake.cpsat.symmetry_breaking import (
    break_symmetries,
    openings,
    verified_group,
)
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.shape import Permutation
from cubeworks.models.snake.symmetry import Classes, symmetries
from cubeworks.models.snake.tally import Tally

SPLIT_FROM, SHARES_PER_WORKER = 40, 4
"""With fewer cubelets a count is over before its shares would be loaded."""
FIRST_BATCH, LARGEST_BATCH = 8, 128
"""Of the foldings that `--sieve` offers a model at a time."""

RESTATED = "The model keeps all the puzzle's rules, which its strengthenings ({}) restate."
SYMMETRIC = "Every rule of the model is symmetric, as its symmetry_breaking=True takes for granted."
SIEVED = "The model keeps all the puzzle's rules, as --sieve offers it only the puzzle's foldings."
UNAIDED = (
    "; the model has no strengthenings. If it keeps the puzzle's rules, "
    "cubeworks.strengthen(model) or --sieve can make it far faster"
)


def solve(puzzle: SnakePuzzle, search: Search, file: ModelFile) -> Outcome[Path]:
    model, tally = search.watch(lambda: file.build(puzzle)), Tally(puzzle, search, file)
    solving = Solving(model, puzzle, search, file, tally)
    return solving.told(tally.outcome(solving.foldings()))


def for_a_program(
    puzzle: SnakePuzzle, file: ModelFile, names: Collection[str] | None, symmetry_breaking: bool
) -> SnakeModel:
    built = file.build(puzzle, **{} if names is None else {"strengthenings": names})
    model = strengthen(built, (), symmetry_breaking)
    if puzzle.folded:
        grid.choose_among(model.cp, model.at, list(folded.placements(puzzle)))
    return model


class Solving:
    def __init__(
        self, model: Any, puzzle: SnakePuzzle, search: Search, file: ModelFile, tally: Tally
    ) -> None:
        grid.require_a_model(model, puzzle)
        self.model, self.puzzle, self.search, self.file = model, puzzle, search, file
        self.tally = tally
        self.session = Session(model, self._read, file, search)
        self.added = strengthened(model.cp)
        self.names = self.added.strengthenings if self.added else []
        self.group: Sequence[Permutation] = symmetries(puzzle)[:1]
        """The symmetries that the model was verified to have."""
        self._chosen: tuple[Any, list[Path]] | None = None

    @cached_property
    def at(self) -> grid.Grid:
        """Added to a formulation only if it is needed."""
        if self.added:
            return self.added.at
        return grid.grid_of(self.model, self.puzzle, self.session.cp)

    def told(self, outcome: Outcome[Path]) -> Outcome[Path]:
        """The outcome with what was applied, and what that assumes."""
        session, options = self.session, self.search.options
        broken = self.added.broken if self.added else []
        assumed = [RESTATED.format(", ".join(self.names))] * ("degrees" in self.names)
        assumed += [SYMMETRIC] * bool(broken) + [SIEVED] * options.sieve
        proves = session.objective or options.exhaustive or not outcome.answers
        if outcome.stopped and not (self.names or options.sieve) and self.search.over:
            outcome = replace(outcome, stopped=outcome.stopped + UNAIDED)
        elif options.sieve or (proves and not outcome.stopped):
            outcome = replace(outcome, assumed=tuple(assumed))
        shown = outcome.answers[0] if outcome.answers else None
        size = len(broken or self.group)
        return session.told(outcome, shown, strengthenings=list(self.names), symmetries=size)

    def foldings(self) -> Generator[Path, None, None]:
        session, options = self.session, self.search.options
        if session.objective and options.exhaustive:
            raise InputError("a model with an objective has one best answer, not a count or a list")
        if options.seed and "strategy" in self.names:
            self._shuffle_cells()
        if self.puzzle.folded:
            grid.choose_among(session.cp, self.at, list(folded.placements(self.puzzle)))
        if not options.sieve:
            self._find_symmetries()
            if len(self.group) > 1:
                break_symmetries(session.cp, self.at, self.puzzle, self.group)
        session.export()
        try:
            with closing(self._batches() if options.sieve else self._whole()) as copies:
                for cp in copies:
                    if options.exhaustive:
                        yield from self._every(cp)
                    else:
                        session.improve(cp)
                        if session.best and not session.objective:
                            break
        except Stopped:
            if session.best:
                self.tally.add(self._upright(session.best.answer))
            raise
        if session.best:
            yield self._upright(session.best.answer)

    def _whole(self) -> Generator[cp_model.CpModel, None, None]:
        yield self.session.cp

    def _every(self, cp: cp_model.CpModel) -> Iterator[Path]:
        options, shares = self.search.options, [list[Any]()]
        shared = options.threads > 1 and not (options.log or options.sieve)
        if shared and len(self.puzzle.shape) >= SPLIT_FROM and "degrees" in self.names:
            shares = openings(self.at, self.puzzle, self.group, SHARES_PER_WORKER * options.threads)
        paths = self.session.every(cp, lambda cp, paths: grid.forbid(cp, self.at, paths), shares)
        with closing(paths):
            yield from map(self._upright, paths)

    def _find_symmetries(self) -> None:
        """A mirror changes the value of a coordinate, which no exchange of variables can show."""
        if (self.added and not self.added.broken) or (not self.added and hasattr(self.model, "at")):
            at = self.at
            self.group = self.search.watch(lambda: verified_group(self.session.cp, at, self.puzzle))

    @cached_property
    def _classes(self) -> Classes:
        return Classes(self.puzzle, self.group)

    def _upright(self, path: Path) -> Path:
        """Of the images that are sure to be solutions too, the one that other methods show."""
        return path if self.session.has_values else self._classes.canonical(path)

    def _shuffle_cells(self) -> None:
        """A fixed search has no use for CP-SAT's own seed, so ours reorders the cells."""
        cells = self.puzzle.shape.cells
        order = random.Random(self.search.options.seed).sample(cells, len(cells))
        instead = {
            cubelet[cell].index: cubelet[other].index
            for cubelet in self.at
            for cell, other in zip(cells, order, strict=True)
        }
        for strategy in self.session.cp.proto.search_strategy:
            if len(strategy.exprs) == len(instead):
                for expression in strategy.exprs:
                    expression.vars[0] = instead.get(expression.vars[0], expression.vars[0])

    def _batches(self) -> Generator[cp_model.CpModel, None, None]:
        """The model, each time made to choose among some more of the puzzle's own foldings."""
        puzzle, options, at = self.puzzle, self.search.options, self.at
        if reason := METHODS["bitboard"].refusal(puzzle):
            raise Unsupported(f"--sieve needs bitboard to list the foldings, and {reason}")
        # Where the list may never end, its likeliest part comes first, and each folding is tried.
        small = len(puzzle.shape) <= 64
        listing = self.search.aside(
            count=small and bool(options.exhaustive or self.session.objective)
        )
        size = FIRST_BATCH if small else 1
        METHODS["bitboard"].load(puzzle, listing)
        from cubeworks.models.snake.bitboard.search import foldings

        with closing(folded.foldings(foldings, puzzle, listing)) as paths:
            while batch := list(islice(paths, size)):
                if size == 4 * FIRST_BATCH:  # by now it pays to leave out equivalent images
                    self._find_symmetries()
                    vars(self).pop("_classes", None)
                images = (tuple(g[c] for c in p) for p in batch for g in symmetries(puzzle))
                offered = list(dict.fromkeys(map(self._classes.canonical, images)))
                cp = self.session.cp.clone()
                chosen = grid.choose_among(cp, at, offered)
                if options.exhaustive:  # quicker than reading thousands of images off `at`
                    which = cp_model.LinearExpr.weighted_sum(chosen, range(len(chosen)))
                    self._chosen = which, offered
                self.session.demand_better(cp)
                yield cp
                size = min(size * (4 if size >= FIRST_BATCH else 2), LARGEST_BATCH)

    def _read(self, value: Value) -> Path:
        if self._chosen:
            return self._chosen[1][value(self._chosen[0])]
        cells = self.file.hook("read_answer", grid.read_answer)(self.model, value)
        if len(cells) != len(self.puzzle.shape):
            grid.read_answer(self.model, value)  # it names the cubelet
        return self.tally.path_of(cells)
