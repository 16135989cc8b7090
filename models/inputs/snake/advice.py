"""Looks for the slip in a chain that has the wrong length or doesn't fold."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache

from cubeworks.models.errors import Stopped
from cubeworks.models.inputs.bundled import SOLD, bundled_files
from cubeworks.models.inputs.documents import parse_toml
from cubeworks.models.inputs.fields import current
from cubeworks.models.inputs.snake.chains import TypedChain
from cubeworks.models.inputs.snake.fields import read_snake
from cubeworks.models.inputs.snake.slips import repairs
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status, Suggestion
from cubeworks.models.search import Search
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.symmetry import spellings

SECONDS = 1.8
"""For the search, loading the solver included."""
MOST = 10


def with_suggestions(result: Result, options: Options, search: Search) -> Result:
    """Adds likely corrections to an unsolvable snake, and any toy one slip from another snake."""
    puzzle = result.puzzle
    if not isinstance(puzzle, SnakePuzzle) or puzzle.typed is None or search.interrupt.is_set():
        return result
    notation = puzzle.notation if puzzle.notation_given else None
    typed = TypedChain(puzzle.typed, puzzle.shape, puzzle.loop, notation, puzzle.pins)
    if result.status == Status.UNSOLVABLE:
        found = suggest(typed, options, search, result.seconds or 0, puzzle.chain)
    elif (toys := _toys(typed)) and puzzle.chain not in toys:
        found = tuple(
            Suggestion(p.chain, slip, toys[p.chain])
            for p, slip in repairs(typed)
            if p.chain in toys
        )
    else:
        found = ()
    return replace(result, suggestions=found or None)


def suggest(
    typed: TypedChain,
    options: Options,
    search: Search,
    spent: float = 0,
    tried: str | None = None,
) -> tuple[Suggestion, ...]:
    """Single slips that leave a chain that folds: first the bundled ones, toys on sale foremost."""
    seconds = min(SECONDS, (options.time_limit or SECONDS + spent) - spent)
    deadline = time.perf_counter() + seconds
    toys, bundled = _toys(typed), _bundled(typed)
    candidates = [(puzzle, slip) for puzzle, slip in repairs(typed) if puzzle.chain != tried]
    found = [Suggestion(p.chain, slip, toys[p.chain]) for p, slip in candidates if p.chain in toys]
    others = [(puzzle, slip) for puzzle, slip in candidates if puzzle.chain not in toys]
    others.sort(key=lambda candidate: candidate[0].chain not in bundled)
    for puzzle, slip in _that_fold(others, deadline, search):
        known = bundled.get(puzzle.chain)
        found.append(Suggestion(puzzle.chain, slip, known.name if known else None))
        if len(found) >= MOST:
            break
    return tuple(found)


def _that_fold(
    candidates: list[tuple[SnakePuzzle, str]], deadline: float, search: Search
) -> Iterator[tuple[SnakePuzzle, str]]:
    # A time limit doesn't count loading the solver, but somebody who is waiting does.
    def watch(_: object) -> None:
        if search.interrupt.is_set() or time.perf_counter() > deadline:
            raise Stopped

    for puzzle, slip in candidates:
        # Small chains stay with the plain search, which never has to be compiled first.
        size = len(puzzle.shape)
        method = METHODS["backtrack" if size <= 27 else "bitboard" if size <= 64 else "beam"]
        trial = Search(time_limit=SECONDS / 4, on_progress=watch)
        with suppress(Stopped):
            trial.check()
            if not method.refusal(puzzle):
                with closing(method.load(puzzle, trial)(puzzle, trial)) as paths:
                    if next(paths, None):
                        yield puzzle, slip


@cache
def _bundled_snakes() -> list[SnakePuzzle]:
    paths = (path for path in bundled_files().values() if path.parent.name == "snake")
    return [read_snake(current(parse_toml(p.read_text("utf-8"))), p.stem) for p in paths]


def _bundled(typed: TypedChain) -> dict[str, SnakePuzzle]:
    """The bundled snakes for the same target, by their chain from any end."""
    found = {}
    for puzzle in _bundled_snakes():
        same_box = typed.shape.is_box and puzzle.shape.is_box
        same = (
            sorted(puzzle.shape.size) == sorted(typed.shape.size)
            if same_box
            else puzzle.shape == typed.shape
        )
        if same and (puzzle.loop, puzzle.pins) == (typed.loop, typed.pins):
            found.update(dict.fromkeys(spellings(puzzle.chain, puzzle.loop), puzzle))
    return found


def _toys(typed: TypedChain) -> dict[str, str]:
    """The names of those that are on sale, which are known to fold."""
    bundled = _bundled(typed).items()
    return {chain: toy.name for chain, toy in bundled if (toy.source or "").startswith(SOLD)}
