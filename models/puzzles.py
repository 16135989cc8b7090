"""A puzzle of either kind."""

from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.snake.puzzle import SnakePuzzle

Puzzle = SnakePuzzle | RollingPuzzle
