"""TOML and JSON text as plain values, within the limits."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits

_MAP = re.compile(r"""^[ \t]*map[ \t]*=[ \t]*("{3}|'{3})([\d.#, \t\n]{10000,})\1""", re.MULTILINE)
_PLACEHOLDER = "a big map"
_DEEP_KEY = re.compile(
    rf"^[ \t\[]*(?:[^.\n=\]#,]+\.){{{limits.NESTING}}}[^\n=\]]*[=\]]", re.MULTILINE
)
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_TOO_DEEP = f"it is nested past the limit of {limits.NESTING} levels"


def parse_toml(text: str) -> Any:
    # tomllib reads strings a character at a time, so a big map is lifted out and put back after.
    if big := _MAP.search(text):
        blank = _PLACEHOLDER + "\n" * big[2].count("\n")
        document = _parse_toml(text[: big.start(2)] + blank + text[big.end(2) :])
        board = document.get("board")
        if isinstance(board, dict) and board.get("map") == blank:
            board["map"] = big[2]
            return document
    return _parse_toml(text)


def _parse_toml(text: str) -> Any:
    if _DEEP_KEY.search(text):  # tomllib would take quadratic time over it
        raise InputError(_TOO_DEEP)
    return _parse("TOML", tomllib.loads, text)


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
            raise InputError(f"a number is past the limit of {limits.NUMBER:,}") from None
        if _ODD_SPACE.search(text):  # as web pages and word processors put in
            return _parse(language, loads, _ODD_SPACE.sub(" ", text))
        raise InputError(f"it is not valid {language}: {error}") from None
    level = [document]
    for _ in range(limits.NESTING):
        if any(type(value) is int and value.bit_length() > 10_000 for value in level):
            raise InputError(f"a number is past the limit of {limits.NUMBER:,}")
        level = [
            member
            for value in level
            if isinstance(value, dict | list)
            for member in (value.values() if isinstance(value, dict) else value)
        ]
    if level:
        raise InputError(_TOO_DEEP)
    return document
