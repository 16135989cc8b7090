"""Small tools for words, and for users' text among them."""

import json
import textwrap
import unicodedata
from collections.abc import Mapping

from cubeworks.models.result import Result, Status

WIDTH = 79
BRIEF = 240
"""The most characters of a route or a value that the terminal shows."""


def printable(text: str) -> str:
    """The text with its control characters written as escapes."""
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1]
        for char in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def spent(effort: int, units: str) -> str:
    """A method's effort, whose unit is named in the plural."""
    one = "branch" if units == "branches" else units.removesuffix("s")
    return f"{effort:,} {one if effort == 1 else units}"


def model_size(stats: Mapping[str, float]) -> str:
    """A model's size and its solver's work, from a result's `stats`."""
    units = ("variables", "constraints", "nodes", "edges", "branches", "conflicts")
    return ", ".join(spent(int(stats[unit]), unit) for unit in units if unit in stats)


def abridged(text: str, most: int = BRIEF) -> str:
    return text if len(text) <= most else f"{text[:most]}... (abridged; --json has it all)"


def named(values: Mapping[str, object], most: int = BRIEF) -> str:
    """A modeller's values, as `name=value`."""
    texts = ((name, json.dumps(value, ensure_ascii=False)) for name, value in values.items())
    return ", ".join(f"{name}={abridged(value, most)}" for name, value in texts)


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_on_hyphens=False,
    )


def advice(result: Result) -> list[str]:
    """A heading, and then for each suggestion its slip and its chain."""
    if not result.suggestions:
        return []
    if result.status in (Status.SOLVED, Status.STOPPED):
        words = ["This chain is one slip away from a toy on sale. If that is your toy, recount:"]
    else:
        words = ["Miscopying would explain it. These chains do fold; recount where named:"]
    for number, suggestion in enumerate(result.suggestions, 1):
        toy = f". This gives {suggestion.toy}" if suggestion.toy else ""
        words += [f"{number}. At {suggestion.slip}{toy}.", suggestion.chain]
    return words


def advice_lines(result: Result) -> list[str]:
    words = advice(result)
    pairs = zip(words[1::2], words[2::2], strict=True)
    return words[:1] + [x for slip, chain in pairs for x in (*wrapped(slip, "  "), f"     {chain}")]
