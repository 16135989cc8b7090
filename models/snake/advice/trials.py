"""Short searches that tell whether a chain folds. They are bounded by effort, never by the clock,
so a busy machine reads the same chain and gives the same advice."""

from contextlib import suppress
from dataclasses import dataclass, field

from cubeworks.models.errors import Stopped
from cubeworks.models.search import Search
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SnakePuzzle

EFFORT = {"backtrack": 200_000, "bitboard": 3_000_000, "beam": 3_000_000}
"""What each method does in about a second. Past 64 cubelets it does far less."""
SETTING_UP = 0.004
"""The least that a trial is taken to cost."""


@dataclass
class Trials:
    """Efforts are in units of `EFFORT`."""

    each: float
    left: float
    within: Search = field(default_factory=Search)
    """Whose Ctrl-C and time limit hold."""

    def folds(self, puzzle: SnakePuzzle, proving: bool = False) -> bool | None:
        """`None` if that stays open. `proving` says that a no is wanted more than a yes."""
        if obstacle(puzzle):
            return False
        # Small chains stay with the plain search, which never has to be compiled first.
        size = len(puzzle.shape)
        name = "backtrack" if size <= 27 else "bitboard" if size <= 64 or proving else "beam"
        if self.left <= 0 or METHODS[name].refusal(puzzle):
            return None
        unit = EFFORT[name] * min(1, 64 / size) ** 3
        trial, found = (
            self.within.aside(limit := int(self.each * unit) + 1, workers=1, seed=0),
            None,
        )
        with suppress(Stopped):
            trial.check()
            outcome = METHODS[name].load(puzzle, trial)(puzzle, trial)
            found = None if outcome.stopped else bool(outcome.answers)
        self.left -= max(min(trial.effort, limit) / unit, SETTING_UP)
        return found if trial.effort < limit else None
