"""What is soon known of whether a chain folds: from a short search, or from the bundled toys."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import permutations

from cubeworks.models.errors import Stopped
from cubeworks.models.inputs.bundled import SOLD, bundled_files
from cubeworks.models.inputs.files import Entry
from cubeworks.models.search import Search
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import spellings

EFFORT = {"backtrack": 200_000, "bitboard": 3_000_000, "beam": 3_000_000}
"""What each method does in about a second. Past 64 cubelets it does far less."""
SETTING_UP = 0.004
"""The least that a trial is taken to cost."""


@dataclass
class Trials:
    """Short searches that tell whether a chain folds. They are bounded by effort, in units of
    `EFFORT`, so a busy machine gives the same advice."""

    each: float
    left: float
    within: Search
    """Whose Ctrl-C and time limit hold."""

    def folds(self, puzzle: SnakePuzzle) -> bool | None:
        """`None` if that stays open."""
        if obstacle(puzzle):
            return False
        # Small chains get the plain search, which never has to be compiled first.
        if len(puzzle.shape) <= 27 or not puzzle.fills_shape:
            return self._search("backtrack", puzzle)
        return self._search("bitboard" if len(puzzle.shape) <= 64 else "beam", puzzle)

    def _search(self, name: str, puzzle: SnakePuzzle) -> bool | None:
        if self.left <= 0 or METHODS[name].refusal(puzzle):
            return None
        unit, found = EFFORT[name] * min(1, 64 / len(puzzle.shape)) ** 3, None
        trial = self.within.side_search(limit := int(self.each * unit) + 1, workers=1, seed=0)
        with suppress(Stopped):
            trial.check()
            outcome = METHODS[name].load(puzzle, trial)(puzzle, trial)
            found = None if outcome.stopped else bool(outcome.answers)
        self.left -= max(min(trial.effort, limit) / unit, SETTING_UP)
        return found if trial.effort < limit else None


@cache
def _bundled() -> list[SnakePuzzle]:
    paths = (path for path in bundled_files().values() if path.parent.name == "snake")
    found = (Entry(path.stem, "", path.read_text("utf-8"), "toml").puzzle() for path in paths)
    return [snake for snake in found if isinstance(snake, SnakePuzzle) and not snake.pins]


def bundled_for(shape: Shape, loop: bool) -> dict[str, SnakePuzzle]:
    """The bundled snakes for the same target, by their chain from any end."""
    same = [Shape.box(*sides) for sides in permutations(shape.size)] if shape.is_box else [shape]
    snakes = (snake for snake in _bundled() if snake.loop == loop and snake.shape in same)
    return {chain: snake for snake in snakes for chain in spellings(snake.chain, loop)}


def toys_for(shape: Shape, loop: bool) -> dict[str, str]:
    """The names of those that are on sale, which are known to fold."""
    bundled = bundled_for(shape, loop).items()
    return {chain: toy.name for chain, toy in bundled if (toy.source or "").startswith(SOLD)}
