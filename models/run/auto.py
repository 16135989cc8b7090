"""The choice that `auto` makes: whichever method answers soonest, start-up included.

A plain search starts at once, and a tuned one after most of a second. Nobody can tell beforehand
how long a search will be, so the plain one first gets about the effort that this second is worth.
The choice depends only on the puzzle and the options, so the same input gives the same answer.
"""

from typing import NamedTuple

from cubeworks.models.errors import Unsupported
from cubeworks.models.options import Options
from cubeworks.models.result import Puzzle
from cubeworks.models.rolling import capacity
from cubeworks.models.rolling.plane.window import Window
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.run.methods import METHODS, Method, able_methods
from cubeworks.models.snake.puzzle import SnakePuzzle


class Attempt(NamedTuple):
    method: Method
    effort: int | None = None
    """After this much, the next attempt takes over."""


def attempts(puzzle: Puzzle, options: Options) -> list[Attempt]:
    """The methods to try in turn. The last has no limit on its effort."""
    able = {method.name for method in able_methods(puzzle, options.exhaustive)}
    wishes = (
        _snake(puzzle, options) if isinstance(puzzle, SnakePuzzle) else _rolling(puzzle, options)
    )
    chosen = [Attempt(METHODS[name], effort) for name, effort in wishes if name in able]
    if not chosen:
        reasons = [f"{name}: {METHODS[name].refusal(puzzle)}" for name in dict(wishes)]
        raise Unsupported(f"no method can take this puzzle ({'; '.join(reasons)})")
    return [*chosen[:-1], Attempt(chosen[-1].method)]


def _snake(puzzle: SnakePuzzle, options: Options) -> list[tuple[str, int | None]]:
    if METHODS["bitboard"].refusal(puzzle):
        return [("backtrack", None)]
    cubelets = len(puzzle.shape)
    if cubelets <= 36 and not options.many:
        return [("backtrack", 25_000), ("bitboard", None)]
    if cubelets <= 64 or options.exhaustive:
        return [("bitboard", None)]
    # A thin or mostly pinned shape is soon exhausted, and only that can prove it unsolvable.
    if sorted(puzzle.shape.size)[0] <= 2 or puzzle.pins:
        return [("bitboard", 300_000), ("beam", None), ("bitboard", None)]
    return [("beam", None), ("bitboard", None)]


def _rolling(puzzle: RollingPuzzle, options: Options) -> list[tuple[str, int | None]]:
    tuned = "grid" if puzzle.board.finite else "flow"
    if METHODS[tuned].refusal(puzzle):
        return [(tuned, None), ("astar", None)]
    if tuned == "flow":
        near = [("astar", 1_000)] if Window(puzzle).size < 2_000 else []
        return [*near, ("flow", None), ("astar", None)]
    if options.many or capacity.states_between(puzzle) > 50_000:
        return [("grid", None)]
    return [("astar", 20_000), ("grid", None)]
