"""The kinds of puzzle. This is the one place in `models` that chooses among them."""

from collections.abc import Mapping
from typing import Any

from cubeworks.models.family import Family
from cubeworks.models.inputs import fields
from cubeworks.models.rolling.family import ROLLING
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.snake.family import SNAKE
from cubeworks.models.snake.puzzle import SnakePuzzle

Puzzle = SnakePuzzle | RollingPuzzle

FAMILIES: dict[str, Family[Any]] = {family.kind: family for family in (SNAKE, ROLLING)}


def family_of(table: Mapping[str, object]) -> Family[Any]:
    """For a file's fields: the family that they name, or else the one that they look like."""
    if kind := fields.common(table, "kind"):
        return FAMILIES[kind]
    return ROLLING if "chain" not in table and {"die", "start", "goal"} & set(table) else SNAKE
