"""TOML and JSON text as plain values, within the limits."""

import json
import re
from collections.abc import Callable
from typing import Any

import tomli

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits

_ODD_SPACE = re.compile('("[^"\n]*")|[\u00a0\u2000-\u200a\u202f\u3000]')
"""Outside quotes."""
_TOO_DEEP = f"it is nested past the limit of {limits.NESTING} levels"
_TOO_BIG = f"a number is past the limit of {limits.NUMBER:,}"
_LONG_VIA = re.compile(rf"via(?<!.via) *= *\[(\s*\[[^]]*\]\s*,){{{limits.VIA_CELLS + 1}}}")


def parse_toml(text: str) -> Any:
    if _LONG_VIA.search(text):  # a million cells would take seconds to parse
        raise InputError(f"via: it is past the limit of {limits.VIA_CELLS:,} cells")
    return _parse("TOML", tomli.loads, text)


def parse_json(text: str) -> Any:
    return _parse("JSON", lambda text: json.loads(text, object_pairs_hook=_object), text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {key[:50]!r} is given twice")
        found[key] = value
    return found


def _parse(language: str, loads: Callable[[str], Any], text: str) -> Any:
    try:
        document = loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except InputError:
        raise
    except ValueError as error:
        if "integer string conversion" in str(error):
            raise InputError(_TOO_BIG) from None
        # Web pages and word processors put in odd spaces.
        if (tidy := _ODD_SPACE.sub(lambda found: found[1] or " ", text)) != text:
            return _parse(language, loads, tidy)
        raise InputError(f"it is not valid {language}: {error}") from None
    level = [document]
    for _ in range(limits.NESTING):
        if any(type(value) is int and value.bit_length() > 10_000 for value in level):
            raise InputError(_TOO_BIG)
        level = [
            member
            for value in level
            if isinstance(value, dict | list)
            for member in (value.values() if isinstance(value, dict) else value)
        ]
    if level:
        raise InputError(_TOO_DEEP)
    return document
