"""A snake as a puzzle file."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.fields import FORMAT
from cubeworks.models.snake.puzzle import SnakePuzzle


def snake_toml(puzzle: SnakePuzzle, comments: Sequence[str] = ()) -> str:
    fields: dict[str, object] = {"kind": "snake", "format": FORMAT, "name": puzzle.name}
    if puzzle.source:
        fields["source"] = puzzle.source
    fields |= {"notation": "joints", **puzzle.to_dict()}
    lines = [f"# {line}" for comment in comments for line in textwrap.wrap(comment, 96)]
    return "\n".join([*lines, *_pairs(fields)]) + "\n"


def _pairs(fields: dict[str, object]) -> Iterator[str]:
    for key, value in fields.items():
        name = key if re.fullmatch("[A-Za-z0-9_-]+", key) else _toml_value(key)
        yield f"{name} = {_toml_value(value)}"


def _toml_value(value: object) -> str:
    match value:
        case None:
            raise InputError("TOML has no null, so save this puzzle as JSON")
        case dict():
            return f"{{ {', '.join(_pairs(value))} }}"
        case list():
            return f"[{', '.join(map(_toml_value, value))}]"
        case float():
            return repr(value)
    # The rest is spelt as in JSON, except that TOML also escapes DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
