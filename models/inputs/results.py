"""Results, read back from the JSON that they were printed as."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

from cubeworks.models.drawing_json import drawings_from_json
from cubeworks.models.errors import LEFT_OUT, InputError
from cubeworks.models.inputs import values
from cubeworks.models.inputs.documents import json_records, parse_json
from cubeworks.models.inputs.fields import table
from cubeworks.models.inputs.files import Entry
from cubeworks.models.inputs.source import read_file
from cubeworks.models.result import Result, Status, Suggestion
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.route import Route
from cubeworks.models.snake.twists.linkage import Twist

_READERS: dict[str, Callable[[Any], Any]] = {
    "status": Status,
    "route": Route.parse,
    "routes": lambda found: tuple(map(Route.parse, found)),
    "die": lambda sides: Die(**sides),
    "suggestions": lambda found: tuple(Suggestion(**one) for one in found),
    **dict.fromkeys(("states", "trail"), tuple),
    "other_trails": lambda trails: tuple(map(tuple, trails)),
    "drawings": drawings_from_json,
    "twists": lambda found: tuple(Twist(**one) for one in found),
}
"""For the fields that are more than numbers, texts, mappings and tuples."""


def read_results(name: str) -> list[Result]:
    """From an object on each line, or from one document that is an object or a list of them."""
    text, results = read_file(name), []
    with values.within(name):
        records = json_records(text, by_line=not text.strip())
    for place, number, record in records:
        try:
            results.append(result_of(parse_json(record) if place == "line" else record))
        except (ValueError, TypeError) as error:
            raise InputError(f"{name}, result {number}: {error}") from None
    return results


def result_of(record: Any) -> Result:
    """The inverse of `Result.to_dict`. A key from a later release is passed over."""
    if not isinstance(record, Mapping) or not {"name", "status"} <= record.keys():
        raise InputError("it has no name and status, so it isn't the output of --json")
    known = {
        field.name: _READERS.get(field.name, _frozen)(record[field.name])
        for field in fields(Result)
        if record.get(field.name) is not None
    }
    if {"die", "route"} <= known.keys():
        known["route"] = known["route"].starting(known["die"])
    if record.get("dice"):
        pairs = zip(known.get("routes", ()), record["dice"], strict=True)
        known["routes"] = tuple(route.starting(Die(**sides)) for route, sides in pairs)
    puzzle = table(known.pop("puzzle", {}))
    if puzzle and LEFT_OUT not in table(puzzle.get("board", {})).values():
        known["puzzle"] = Entry(known["name"], "", record, file=known.get("file")).puzzle()
    return Result(**known)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
