"""A snake as a puzzle file."""

import json
import textwrap
from collections.abc import Sequence

from cubeworks.models.inputs.fields import FORMAT
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape


def snake_toml(puzzle: SnakePuzzle, comments: Sequence[str] = ()) -> str:
    fields: dict[str, object] = {"kind": "snake", "format": FORMAT, "name": puzzle.name}
    if puzzle.source:
        fields["source"] = puzzle.source
    fields["chain"] = puzzle.chain
    if puzzle.shape.is_box:
        fields["box"] = puzzle.shape.size
    else:
        fields["shape"] = _layers(puzzle.shape)
    if puzzle.loop:
        fields["loop"] = True
    lines = [f"# {line}" for comment in comments for line in textwrap.wrap(comment, 96)]
    # These values are spelt in TOML as in JSON, except that TOML also escapes DEL.
    lines += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items()]
    return "\n".join(lines).replace("\x7f", r"\u007f") + "\n"


def _layers(shape: Shape) -> list[str]:
    xs, ys, zs = (range(max(axis) + 1) for axis in zip(*shape.cells, strict=True))
    return [
        "\n".join("".join(".X"[(x, y, z) in shape.index] for x in xs) for y in reversed(ys))
        for z in zs
    ]
