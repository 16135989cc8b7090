"""The snake cube, as the runner sees it."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from cubeworks.models.errors import Illegal, InputError, Stopped, Unproved
from cubeworks.models.family import Again, Family, Method, Split, Wishes
from cubeworks.models.inputs.snake import advice
from cubeworks.models.inputs.snake.chains import Miscopied
from cubeworks.models.inputs.snake.fields import COLUMNS, read_snake
from cubeworks.models.inputs.snake.folds import partly_folded, read_foldings
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status, Suggestion, Verdict
from cubeworks.models.search import Search
from cubeworks.models.snake import folded
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Cell
from cubeworks.models.snake.tally import Tally


class SnakeFamily(Family[SnakePuzzle]):
    kind, methods = "snake", METHODS
    options = ("explain", "folded", "raw", "trace", "twists")
    columns = COLUMNS

    def read(self, fields: Mapping[str, object], name: str) -> SnakePuzzle:
        return read_snake(fields, name)

    def amended(self, puzzle: SnakePuzzle, options: Options) -> SnakePuzzle:
        return puzzle if options.folded is None else partly_folded(puzzle, options.folded)

    def obstacle(self, puzzle: SnakePuzzle) -> str | None:
        return obstacle(puzzle)

    def wishes(self, puzzle: SnakePuzzle, options: Options) -> Wishes:
        if METHODS["bitboard"].refusal(puzzle):
            return [("backtrack", None)]
        cubelets = len(puzzle.shape)
        if cubelets <= 36 and not options.many:
            return [("backtrack", 25_000), ("bitboard", None)]
        if cubelets <= 64 or options.exhaustive:
            return [("bitboard", None)]
        # In a thin or mostly pinned shape, even a search of a huge tree soon finds a folding.
        cramped = sorted(puzzle.shape.size)[0] <= 2 or puzzle.in_place
        first: Wishes = [("bitboard", 300_000)] if cramped else []
        return [*first, ("beam", partial(_worth_of_a_beam, puzzle)), ("bitboard", None)]

    def run(self, puzzle: SnakePuzzle, method: Method, options: Options, search: Search) -> Result:
        tally, stopped = Tally(puzzle, options, method.own), None
        raw: list[tuple[Cell, ...]] = []
        search.whole = not puzzle.folded
        listeners = {"raw": raw.append} if options.raw else {}
        try:
            solver = partial(method.load(puzzle, search), **listeners)
            with closing(folded.foldings(solver, puzzle, search, method.own)) as paths:
                tally.take(paths, search)
        except Stopped as stop:
            stopped = str(stop)
            if isinstance(stop, Unproved):
                tally.add(stop.best)
        search.covered = None
        return replace(tally.result(stopped), raw=tuple(raw) if options.raw else None)

    def judge(self, puzzle: SnakePuzzle, answer: str) -> Verdict:
        foldings = read_foldings(answer, puzzle)
        for number, cells in enumerate(foldings, 1):
            if problem := fault(puzzle, cells):
                raise Illegal(f"folding {number}: {problem}" if len(foldings) > 1 else problem)
        return Verdict(legal=True)

    def showing(self, result: Result, answer: Any) -> Result:
        return replace(result, cells=answer)

    def exported(self, model: Any) -> str:
        return str(model.cp.proto)

    def impossible(self, puzzle: SnakePuzzle, options: Options, reason: str) -> Result:
        return replace(Tally(puzzle, options).result(), reason=reason)

    def split(self, puzzle: SnakePuzzle, options: Options, search: Search) -> Split | None:
        plain_count = options.count and not options.all and options.method in ("auto", "bitboard")
        held = puzzle.folded or options.folded is not None or options.twists
        if held or not plain_count or METHODS["bitboard"].refusal(puzzle):
            return None
        search.method, search.unit = "bitboard", "nodes"
        METHODS["bitboard"].load(puzzle, search)
        from cubeworks.models.snake.bitboard.parts import SplitCount

        return SplitCount.planned(puzzle, search)

    def follow_up(self, result: Result, options: Options, search: Search, again: Again) -> Result:
        puzzle = result.puzzle
        assert isinstance(puzzle, SnakePuzzle)
        if puzzle.folded and result.status == Status.UNSOLVABLE:
            result = folded.with_keep(result, puzzle, search, again)
        elif options.twists and result.cells and result.status != Status.ERROR:
            from cubeworks.models.snake.twists.plan import with_twists

            result = with_twists(result, puzzle, search, again)
        result = advice.without_guessed_verdict(result, puzzle, search)
        if options.explain and result.status == Status.UNSOLVABLE:
            from cubeworks.models.snake.explain import explained

            result = explained(result, puzzle, search, again)
        advised = options.advise and not (result.reason or "").startswith(folded.STUCK)
        return advice.with_suggestions(result, puzzle, search) if advised else result

    def advise(self, error: InputError, options: Options, search: Search) -> tuple[Suggestion, ...]:
        typed = error.typed if isinstance(error, Miscopied) else None
        return advice.suggest(typed, search) if typed else ()


def _worth_of_a_beam(puzzle: SnakePuzzle, search: Search) -> int:
    """The states that the beam may spend before the exhaustive search takes over.

    The beam is the quicker on a supple chain, whose tree is huge and full of foldings. It misses
    the stiff ones, but those have small trees, and only a search of the tree can rule one out.
    """
    try:
        METHODS["bitboard"].load(puzzle, search)
    except Stopped:
        return 0
    from cubeworks.models.snake.bitboard.planning import rough_size

    nodes = rough_size(puzzle, search.seed)
    return int(20 * nodes**0.5) if nodes > 10**6 else 0


SNAKE = SnakeFamily()
