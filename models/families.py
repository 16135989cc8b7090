"""The kinds of puzzle, for the runner to look up."""

from typing import Any

from cubeworks.models.family import Family
from cubeworks.models.rolling.family import ROLLING
from cubeworks.models.search import Search
from cubeworks.models.snake.family import SNAKE

FAMILIES: dict[str, Family[Any]] = {family.kind: family for family in (SNAKE, ROLLING)}


def settled(puzzle: Any) -> Any:
    """The puzzle once it is decided how to read it, however long that takes."""
    return FAMILIES[puzzle.kind].amended(puzzle, Search())
