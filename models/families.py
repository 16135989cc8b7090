"""The kinds of puzzle, for the runner to look up."""

from typing import Any

from cubeworks.models.family import Family
from cubeworks.models.rolling.family import ROLLING
from cubeworks.models.snake.family import SNAKE

FAMILIES: dict[str, Family[Any]] = {family.kind: family for family in (SNAKE, ROLLING)}
