"""The puzzles in `data/`. Each is known by the stem of its file."""

from functools import cache
from pathlib import Path

import cubeworks.data

SOLD = "Sold as "
"""A bundled snake whose `source` starts with this is a toy on sale."""


@cache
def bundled_files() -> dict[str, Path]:
    folder = Path(cubeworks.data.__file__).parent
    return {
        path.stem: path
        for kind in ("snake", "rolling")
        for path in sorted((folder / kind).glob("*.toml"))
    }
