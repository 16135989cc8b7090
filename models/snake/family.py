"""The snake cube, as the runner sees it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from cubeworks.models.errors import Illegal, InputError, Stopped
from cubeworks.models.exact import plain_number
from cubeworks.models.family import AutoOrder, Family, SolveAgain, Split
from cubeworks.models.inputs.snake.chains import Ambiguous, Miscopied
from cubeworks.models.inputs.snake.folds import Judge, partly_folded, read_foldings
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.search import Search
from cubeworks.models.snake import folded
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.explain import explained
from cubeworks.models.snake.methods import METHODS, RUNNERS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import Folding, Path, SnakePuzzle


class SnakeFamily(Family[SnakePuzzle]):
    kind, methods, runners = "snake", METHODS, RUNNERS
    options = ("explain", "folded", "raw", "sieve", "trace", "twists")

    def amended(self, puzzle: SnakePuzzle, options: Options) -> SnakePuzzle:
        return puzzle if options.folded is None else partly_folded(puzzle, options.folded)

    def obstacle(self, puzzle: SnakePuzzle) -> str | None:
        return obstacle(puzzle)

    def auto_order(self, puzzle: SnakePuzzle, options: Options) -> AutoOrder:
        if not (puzzle.fills_shape or options.exhaustive):
            # Backtracking can wall itself in early and never recover, where CP-SAT learns why.
            return [("backtrack", 150_000), ("cpsat", None)]
        if METHODS["bitboard"].refusal(puzzle):
            return [("backtrack", None)]
        cubelets = len(puzzle.shape)
        if cubelets <= 36 and not options.many:
            return [("backtrack", 25_000), ("bitboard", None)]
        if cubelets <= 64 or options.exhaustive:
            return [("bitboard", None)]
        # In a thin or mostly pinned shape, even a search of a huge tree soon finds a folding.
        cramped = sorted(puzzle.shape.size)[0] <= 2 or puzzle.in_place
        first: AutoOrder = [("bitboard", 300_000)] if cramped else []
        return [*first, ("beam", partial(_worth_of_a_beam, puzzle)), ("bitboard", None)]

    def broken_rule(self, puzzle: SnakePuzzle, answer: Any) -> str | None:
        return fault(puzzle, [(x, y, z) for x, y, z in answer])

    def showing(self, result: Result, answer: Any) -> Result:
        return replace(result, cells=answer)

    def completed(
        self, puzzle: SnakePuzzle, outcome: Outcome[Path], options: Options, by: Method | None
    ) -> dict[str, Any]:
        """The tally has checked them."""
        foldings = tuple(map(puzzle.folding, outcome.answers))
        fields: dict[str, Any] = {"chain": puzzle.chain, "notation": puzzle.notation}
        if options.exhaustive and not outcome.count:
            fields["count_at_least" if outcome.stopped else "distinct"] = 0
        searched_by_a_file = by and by.builder == "answers"
        if options.exhaustive and not (outcome.count or outcome.stopped or searched_by_a_file):
            fields["placements"] = 0
        if foldings and outcome.scope:
            fields["reason"] = f"only {outcome.scope}"
        cells = foldings[0] if foldings else None
        return fields | {"cells": cells, "foldings": foldings if options.all else None}

    def judge(self, puzzle: SnakePuzzle, answer: str, file: ModelFile | None) -> Verdict:
        broken: Judge = file.check if file and file.check_answer else fault
        foldings = read_foldings(answer, puzzle, broken)
        verdict = _verdict(puzzle, foldings, broken)
        if not verdict and broken is fault:
            _refuse_if_misunderstood(puzzle, answer)
        if verdict and file and file.cost_of:
            cost = min(file.cost(puzzle, cells) for cells in foldings)
            return replace(verdict, cost=plain_number(cost))
        return verdict

    def split(self, puzzle: SnakePuzzle, search: Search) -> Split | None:
        options, method = search.options, METHODS["bitboard"]
        plain_count = options.count and not options.all and options.method in ("auto", "bitboard")
        if puzzle.folded or options.twists or not plain_count or method.refusal(puzzle):
            return None
        method.load(puzzle, search)
        from cubeworks.models.snake.bitboard.shares import SplitCount

        return SplitCount.planned(puzzle, search)

    def follow_up(self, result: Result, search: Search, solve_again: SolveAgain) -> Result:
        puzzle, options = result.puzzle, search.options
        assert isinstance(puzzle, SnakePuzzle)
        stuck = False
        if puzzle.folded and result.status == Status.UNSOLVABLE:
            result, stuck = folded.with_keep(result, puzzle, search, solve_again)
        elif options.twists and result.cells and result.status != Status.ERROR:
            from cubeworks.models.snake.twists.plan import with_twists

            result = with_twists(result, puzzle, search, solve_again)
        if options.explain and result.status == Status.UNSOLVABLE:
            result = explained(result, puzzle, search, solve_again)
        if options.advise and not (stuck or result.own_rules):
            from cubeworks.models.snake.advice.suggestions import with_suggestions

            result = with_suggestions(result, puzzle, search)
        return result

    def illustrated(self, result: Result, puzzle: SnakePuzzle, search: Search) -> Result:
        from cubeworks.models.snake.twists.plan import with_plans

        return with_plans(result, puzzle, search)

    def advise(self, result: Result, error: InputError, search: Search) -> Result:
        from cubeworks.models.snake.advice import ambiguity, suggestions

        if isinstance(error, Ambiguous):
            return ambiguity.with_what_folds(result, error, search)
        if isinstance(error, Miscopied) and error.typed:
            return replace(result, suggestions=suggestions.suggest(error.typed, search) or None)
        return result


def _verdict(puzzle: SnakePuzzle, foldings: list[Folding], broken: Judge) -> Verdict:
    for number, cells in enumerate(foldings, 1):
        if problem := broken(puzzle, cells):
            reason = f"folding {number}: {problem}" if len(foldings) > 1 else problem
            return Verdict(legal=False, reason=reason)
    return Verdict(legal=True)


def _refuse_if_misunderstood(puzzle: SnakePuzzle, answer: str) -> None:
    """The answer may be right for the chain as it reads from its other end."""
    legal = False
    if (reverse := puzzle.chain[::-1]) != puzzle.chain:
        with suppress(InputError, Illegal):
            other = replace(puzzle, chain=reverse, pins=(), folded=())
            legal = _verdict(other, read_foldings(answer, other), fault).legal
    if legal:
        raise InputError(
            "the answer is a folding of the chain from its other end; write it from the first"
        )


def _worth_of_a_beam(puzzle: SnakePuzzle, search: Search) -> int:
    """The states that the beam may spend before the exhaustive search takes over.

    The beam is the quicker on a chain with few straight joints, whose tree is huge and full of
    foldings. It misses those with many, but they have small trees, and only a search of the tree
    can rule one out.
    """
    try:
        METHODS["bitboard"].load(puzzle, search)
    except Stopped:
        return 0
    from cubeworks.models.snake.bitboard.planning import rough_size

    nodes = rough_size(puzzle, search.options.seed)
    return int(20 * nodes**0.5) if nodes > 10**6 else 0


SNAKE = SnakeFamily()
