"""TOML and JSON text as plain values, within the limits."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import tomli

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, tables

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


def is_json(text: str) -> bool:
    """Whether it starts as an object or a list of them does. Braces may hold a chain, too."""
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', text))


def json_records(text: str, by_line: bool = False) -> Iterator[tuple[str, int, Any]]:
    """Each record after its place, which is a `line` or an `item` and its number, unless it is
    the whole document. A line is left as text, so that a bad one spoils no other."""
    if by_line or re.match(r'\s*\{\s*".*\}[ \t]*\n\s*\{', text):
        return (
            ("line", n, line) for n, line in enumerate(tables.lines_of(text), 1) if line.strip()
        )
    if isinstance(document := parse_json(text), list):
        return (("item", n, item) for n, item in enumerate(document, 1))
    return iter([("", 1, document)])


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {key[:50]!r} is given twice")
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
