"""Runs a snake's model file: builds it, adds what is right for any model, and reads its answers."""

import random
import sys
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models.cpsat.session import Session, Value
from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.exact import costs_tie
from cubeworks.models.model_file import ModelFile
from cubeworks.models.outcome import Outcome
from cubeworks.models.search import Search
from cubeworks.models.snake import folded
from cubeworks.models.snake.cpsat import grid, sieve
from cubeworks.models.snake.cpsat.shares import add_shares
from cubeworks.models.snake.cpsat.snake_model import as_snake_model
from cubeworks.models.snake.cpsat.symmetry_breaking import break_symmetries, verified_group
from cubeworks.models.snake.puzzle import Path, SnakePuzzle
from cubeworks.models.snake.symmetry import Classes, symmetries
from cubeworks.models.snake.tally import FileTally

SPLIT_FROM, SHARES_PER_WORKER = 40, 4
"""With fewer cubelets a count is over before its shares would be loaded."""
TEST_SYMMETRY_AT = 4 * sieve.FIRST_BATCH
"""The size of batch from which it pays `--sieve` to leave out equivalent images."""

SYMMETRIC = "Every rule of the model is symmetric, as symmetry_breaking=True asks to assume."
UNAIDED = (
    "; the model has no strengthenings. If it keeps the puzzle's rules, "
    "cubeworks.strengthen(model) or --sieve can make it far faster"
)


def solve(puzzle: SnakePuzzle, search: Search, file: ModelFile) -> Outcome[Path]:
    tally = FileTally(puzzle, search, file)
    run = ModelRun(file.build(puzzle), puzzle, search, file, tally)
    return run.add_details(tally.outcome(run.foldings()))


class ModelRun:
    """One built model, from its first solve to its outcome. It changes only its own copy of it."""

    def __init__(
        self, model: Any, puzzle: SnakePuzzle, search: Search, file: ModelFile, tally: FileTally
    ) -> None:
        grid.require_a_model(model, puzzle)
        self._model, self._puzzle, self._search, self._file = model, puzzle, search, file
        self._tally = tally
        self._session = Session(model, self._read_path, file, search)
        self._snake_model = as_snake_model(model)
        self._strengthenings = self._snake_model.strengthenings if self._snake_model else []
        self._assumed_symmetries = self._snake_model.assumed_symmetries if self._snake_model else 0
        self._group = [symmetries(puzzle)[0]]
        """The symmetries that the model has been verified to have."""
        self._classes = Classes(puzzle, self._group)
        self._placements = 0
        self._offered: list[Path] = []
        self._choice: cp_model.LinearExpr | None = None
        """Under `--sieve`, the index of the offered path that a solution chooses."""

    @cached_property
    def _at(self) -> grid.Grid:
        """A Boolean for each cubelet and cell, which is added only if it is needed."""
        if self._snake_model:
            return self._snake_model.at
        return grid.grid_of(self._model, self._puzzle, self._session.cp)

    def foldings(self) -> folded.Paths:
        """Every folding for a count, and otherwise the first or, with an objective, the best."""
        self._prepare()
        if self._search.options.exhaustive:
            yield from self._every_folding()
            return
        try:
            self._optimise()
        except Stopped:
            if best := self._session.best:
                self._tally.add(self._least_image(best.answer))
            raise
        if best := self._session.best:
            yield self._least_image(best.answer)

    def _prepare(self) -> None:
        """Adds the seed, the folded part and the symmetry breaking, and exports the model."""
        session, options = self._session, self._search.options
        if session.objective and options.exhaustive:
            raise InputError("a model with an objective has one best answer, not a count or a list")
        if self._file.cost_of:
            session.require_minimising()
        if options.seed and "strategy" in self._strengthenings:
            self._shuffle_cells()
        if self._puzzle.folded:
            grid.choose_among(session.cp, self._at, list(folded.placements(self._puzzle)))
        if not options.sieve:
            self._find_symmetries()
        if len(self._group) > 1:
            break_symmetries(session.cp, self._at, self._puzzle, self._group)
        session.export()

    def _optimise(self) -> None:
        """Leaves the answer in the session's `best`. With no objective, any solution will do."""
        with closing(self._models_to_solve()) as models:
            for cp in models:
                self._session.improve(cp)
                if self._session.best and not self._session.objective:
                    return

    def _every_folding(self) -> folded.Paths:
        """The model's solutions, but for images under the symmetries that it has."""
        seen: set[Path] = set()
        with closing(self._models_to_solve()) as models:
            for cp in models:
                with closing(self._session.every(cp, self._forbid, self._shares(cp))) as paths:
                    for path in paths:
                        if (least := self._classes.canonical(path)) not in seen:
                            seen.add(least)
                            self._placements += self._classes.count_images(least)
                            yield self._least_image(path)

    def add_details(self, outcome: Outcome[Path]) -> Outcome[Path]:
        """The outcome with what was done to the model, and with what that lets it claim."""
        options = self._search.options
        if outcome.stopped:
            aided = self._strengthenings or options.sieve or self._file.check_answer
            if self._search.over and not aided:
                outcome = replace(outcome, stopped=outcome.stopped + UNAIDED)
        elif self._session.objective or options.exhaustive or not outcome.answers:
            assumed = (SYMMETRIC,) if self._assumed_symmetries else ()
            outcome = replace(outcome, scope=self._scope(outcome), assumed=assumed)
        if options.exhaustive and not outcome.stopped:
            outcome = replace(outcome, details=outcome.details | {"placements": self._placements})
        outcome = self._session.add_solver_details(
            outcome,
            outcome.answers[0] if outcome.answers else None,
            strengthenings=self._strengthenings,
            symmetries=self._assumed_symmetries or len(self._group),
        )
        if self._file.cost_of and outcome.answers:
            self._check_objective(outcome)
        return outcome

    def _scope(self, outcome: Outcome[Path]) -> str | None:
        """The solutions that were searched, where the model's own rules might allow others."""
        options, limits = self._search.options, []
        # A count or an optimum that is of the puzzle's own foldings anyway is true as it stands.
        if not outcome.answers or options.relaxed or self._file.check_answer:
            if options.sieve:
                limits.append("among the puzzle's own foldings, which are all that --sieve offers")
            elif self._snake_model and self._snake_model.restated:
                rules = ", ".join(self._snake_model.restated)
                limits.append(f"within the rules that cubeworks.strengthen restates ({rules})")
        if not outcome.answers and self._assumed_symmetries:
            limits.append("among the images that symmetry_breaking=True keeps")
        return " and ".join(limits) or None

    def _check_objective(self, outcome: Outcome[Path]) -> None:
        """The objective must be what `cost_of` gives, for the answer and for each image of it that
        the model can't tell from it. Only until a search ends may slack helpers overstate it."""
        objective, bound = outcome.details["objective"], outcome.details.get("bound")
        # Where floats of both signs cancel, what is left of their rounding can dwarf their sum.
        proto = self._model.cp.proto
        floats = (
            proto.floating_point_objective.coeffs if proto.has_floating_point_objective() else ()
        )
        cancelled = sys.float_info.epsilon * len(self._puzzle.joints) * sum(map(abs, floats))
        for symmetry in self._group:
            image = self._puzzle.folding(tuple(symmetry[cell] for cell in outcome.answers[0]))
            cost = self._file.cost(self._puzzle, image)
            slack = outcome.stopped and cost < objective and (bound is None or bound <= cost)
            ties = costs_tie(cost, objective, terms=len(image))
            if not (slack or ties or abs(float(cost) - float(objective)) < cancelled):
                raise self._file.misbehaving(
                    f"the model's objective is {objective} for a folding whose cost_of is {cost}"
                )

    def _models_to_solve(self) -> Generator[cp_model.CpModel, None, None]:
        """The model or, under `--sieve`, a copy of it for each batch of foldings."""
        session, options = self._session, self._search.options
        if not options.sieve:
            yield session.cp
            return
        at, tested = self._at, False
        whole = options.exhaustive or session.objective is not None
        with closing(sieve.batches(self._puzzle, self._search, whole)) as batches:
            for batch in batches:
                if len(batch) >= TEST_SYMMETRY_AT and not tested:
                    self._find_symmetries()
                    tested = True
                group = symmetries(self._puzzle)
                images = (tuple(g[cell] for cell in path) for path in batch for g in group)
                self._offered = list(dict.fromkeys(map(self._classes.canonical, images)))
                cp = session.cp.clone()
                chosen = grid.choose_among(cp, at, self._offered)
                if options.exhaustive:  # this is quicker than reading thousands of images off `at`
                    self._choice = cp_model.LinearExpr.weighted_sum(chosen, range(len(chosen)))
                session.demand_better(cp)
                yield cp

    def _shares(self, cp: cp_model.CpModel) -> list[list[cp_model.LiteralT]]:
        """A count is shared among threads only where that has been found to pay."""
        options = self._search.options
        pays = len(self._puzzle.joints) >= SPLIT_FROM and "degrees" in self._strengthenings
        if not pays or options.threads == 1 or options.log or options.sieve:
            return [[]]
        least = SHARES_PER_WORKER * options.threads
        return add_shares(cp, self._at, self._puzzle, self._group, least)

    def _forbid(self, cp: cp_model.CpModel, paths: Iterable[Path]) -> None:
        grid.forbid(cp, self._at, paths)

    def _find_symmetries(self) -> None:
        """A model with only `positions` isn't tested: a mirror changes the value of a coordinate,
        which no exchange of variables can show."""
        has_grid = self._snake_model or getattr(self._model, "at", None)
        blurred = self._session.objective and self._session.objective.whole.blurs_coefficients
        if has_grid and not (self._assumed_symmetries or blurred):
            at, cp = self._at, self._session.cp
            self._group = self._search.watch(lambda: verified_group(cp, at, self._puzzle))
            self._classes = Classes(self._puzzle, self._group)

    def _least_image(self, path: Path) -> Path:
        """Of the images that are sure to be solutions too, the one that other methods show. The
        model's `values` hold only for the image that was found."""
        return path if self._session.has_values else self._classes.canonical(path)

    def _shuffle_cells(self) -> None:
        """A fixed search has no use for CP-SAT's own seed, so ours reorders the cells."""
        cells = self._puzzle.shape.cells
        shuffled = random.Random(self._search.options.seed).sample(cells, len(cells))
        instead = {
            cubelet[cell].index: cubelet[other].index
            for cubelet in self._at
            for cell, other in zip(cells, shuffled, strict=True)
        }
        for strategy in self._session.cp.proto.search_strategy:
            if len(strategy.exprs) == len(instead):
                for expression in strategy.exprs:
                    expression.vars[0] = instead.get(expression.vars[0], expression.vars[0])

    def _read_path(self, value: Value) -> Path:
        if self._choice is not None:
            return self._offered[value(self._choice)]
        cells = self._file.call(self._file.read_answer or grid.read_answer, self._model, value)
        if len(cells) != len(self._puzzle.joints):
            grid.read_answer(self._model, value)  # its error names the cubelet that is at fault
        return self._tally.path_of(cells)
