"""What the fields of all puzzles share, whichever kind of file or command line they came from.

Each value has a forgiving reader of its own, which leaves little for a validation library to do,
and importing pydantic would take a fifth of the second that a whole solve is allowed.
"""

import json
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from cubeworks.models.data import Data
from cubeworks.models.errors import LEFT_OUT, InputError, did_you_mean
from cubeworks.models.inputs import values

FORMAT = 1

Readers = Mapping[str, Callable[[Any], Any]]


class Place(NamedTuple):
    """The file that a puzzle's fields were found in, and the name that serves if they have none."""

    name: str
    file: str | None = None


def common(fields: Mapping[str, object], key: str) -> Any:
    """One of the values that both kinds of puzzle have."""
    return section({key: fields[key]}, COMMON).get(key) if key in fields else None


def table(fields: object) -> dict[str, object]:
    if not isinstance(fields, Mapping):
        raise InputError(f"{values.shown(fields)} is not a table of keys and values")
    found: dict[str, object] = {}
    for key, value in fields.items():
        if (word := values.plain(str(key)).lower().replace("-", "_")) in found:
            raise InputError(f"the key {values.shown(word)} is given twice")
        found[word] = value
    return found


def section(
    fields: object,
    readers: Readers,
    required: Collection[str] = (),
    homes: Mapping[str, Readers] | None = None,
) -> dict[str, Any]:
    """Each value through its reader. No key is ignored, and a null is the same as no key.

    In TOML a key belongs to the last [table] above it. `homes` says where a stray one should be.
    """
    found = {}
    # A later format may have keys that we don't know, so it is named first.
    for key, value in sorted(table(fields).items(), key=lambda pair: pair[0] != "format"):
        if key not in readers:
            belongs = (f"it belongs {home}" for home, keys in (homes or {}).items() if key in keys)
            advice = next(belongs, None) or did_you_mean(key[:50], readers)
            raise InputError(f"unknown key {values.shown(key)}; {advice}")
        if value is not None:
            with values.within(key):
                found[key] = readers[key](whole(value))
    if missing := [key for key in required if key not in found]:
        raise InputError(f"the key '{missing[0]}' is missing")
    return found


def whole(value: object) -> object:
    if value == LEFT_OUT:
        raise InputError("it was too long to repeat in our output, so use the original")
    return value


def _format(value: object) -> int:
    if (version := values.positive(value)) != FORMAT:
        raise InputError(f"{version} needs a newer Cubeworks; this one reads {FORMAT}")
    return version


def _data(value: object) -> Data:
    """In the types that JSON has, so that every round trip gives it back. A date becomes text."""
    if not isinstance(value, Mapping):
        raise InputError(f"{values.shown(value)} is not a table of keys and values")
    try:
        return Data(json.loads(json.dumps(dict(value), default=_datum)))
    except (TypeError, ValueError) as error:
        raise InputError(f"it must be something that a file could hold: {error}") from None


def _datum(value: Any) -> object:
    return value.isoformat() if hasattr(value, "isoformat") else list(value)


COMMON: Readers = {
    "kind": partial(values.choice, choices=("snake", "rolling")),
    "format": _format,
    "name": values.text,
    "source": values.text,
    "data": _data,
}
