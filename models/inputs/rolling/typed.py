"""A rolling cube as the options of `roll` give it."""

import os
import re
from collections.abc import Iterable, Mapping

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import tables
from cubeworks.models.inputs.rolling.fields import nested
from cubeworks.models.inputs.source import read_file


def typed_fields(
    given: Mapping[str, str | None], map: str | None, rules: Iterable[str]
) -> dict[str, object]:
    """`map` is a file or the map itself. A rule is `NAME=VALUE`, or just `NAME` for true."""
    flat = {key: value for key, value in given.items() if value is not None}
    if map is not None:
        if "board" in flat:
            raise InputError("a map gives its own size, so leave out --board")
        drawn = re.fullmatch(r"[\d\s,./#*SG]+", map) and not os.path.exists(map)  # noqa: PTH110
        flat["map"] = map if drawn else read_file(map)
    for rule in rules:
        name, equals, value = rule.partition("=")
        if (key := tables.title(name)) in flat:
            raise InputError(f"{key} is given twice")
        flat[key] = value if equals else "true"
    return nested(flat)
