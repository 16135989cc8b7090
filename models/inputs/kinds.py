"""How each kind of puzzle is read. This is the one place in `inputs` that chooses among them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from cubeworks.models.inputs import fields
from cubeworks.models.inputs.rolling import fields as rolling
from cubeworks.models.inputs.snake import fields as snake
from cubeworks.models.puzzles import Puzzle


class Kind(NamedTuple):
    name: str
    read: Callable[[Mapping[str, object], fields.Place], Puzzle]
    columns: Sequence[str]
    """What a table may say of a puzzle."""
    keys: Sequence[str]
    """The columns that show a table to hold this kind."""
    fields_of: Callable[[Mapping[str, object]], dict[str, object]]
    """A file's fields, from a row's filled cells."""


KINDS = {
    "snake": Kind("snake", snake.read_snake, snake.COLUMNS, ["chain"], dict),
    "rolling": Kind(
        "rolling", rolling.read_rolling, rolling.COLUMNS, ["die", "start", "map"], rolling.nested
    ),
}


def kind_of(table: Mapping[str, object]) -> Kind:
    """For a file's fields: the kind that they name, or else the one that they look like."""
    rolls = "chain" not in table and {"die", "start", "goal", "board"} & set(table)
    return KINDS[fields.common(table, "kind") or ("rolling" if rolls else "snake")]
