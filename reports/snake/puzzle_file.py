"""A snake as a puzzle file."""

import json
import textwrap
from collections.abc import Iterator, Sequence

from cubeworks.models.inputs.fields import FORMAT
from cubeworks.models.snake.puzzle import SnakePuzzle


def snake_toml(puzzle: SnakePuzzle, comments: Sequence[str] = ()) -> str:
    fields: dict[str, object] = {"kind": "snake", "format": FORMAT, "name": puzzle.name}
    if puzzle.source:
        fields["source"] = puzzle.source
    fields |= puzzle.to_dict()
    lines = [f"# {line}" for comment in comments for line in textwrap.wrap(comment, 96)]
    return "\n".join([*lines, *_pairs(fields)]) + "\n"


def _pairs(fields: dict[str, object]) -> Iterator[str]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield f"{key} = {{ {', '.join(_pairs(value))} }}"
        else:  # spelt in TOML as in JSON, except that TOML also escapes DEL
            yield f"{key} = " + json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
