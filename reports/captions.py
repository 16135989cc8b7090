"""Words that the text, the pages and the pictures share."""

import textwrap
import unicodedata

from cubeworks.models.result import Result, Status
from cubeworks.models.run.methods import METHODS

WIDTH = 79


def printable(text: str) -> str:
    """The text with its control characters written as escapes."""
    return "".join(
        char if char.isprintable() or unicodedata.category(char) == "Zs" else ascii(char)[1:-1]
        for char in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def verdict(result: Result) -> str:
    """Why the puzzle isn't solved; empty if it is."""
    if result.status is Status.SOLVED:
        return ""
    reason = f": {printable(result.reason)}" if result.reason else ""
    return result.status.capitalize() + reason


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "  ",
        break_on_hyphens=False,
    )


def suggestion_lines(result: Result) -> list[str]:
    if not result.suggestions:
        return []
    if result.status in (Status.SOLVED, Status.STOPPED):
        heading = "This chain is one slip away from a toy on sale. If that is your toy, recount:"
    else:
        heading = "Miscopying would explain it. These chains do fold; recount where named:"
    lines = [heading]
    for number, suggestion in enumerate(result.suggestions, 1):
        toy = f". This gives {suggestion.toy}" if suggestion.toy else ""
        lines += [
            *wrapped(f"{number}. At {suggestion.slip}{toy}.", "  "),
            f"     {suggestion.chain}",
        ]
    return lines


def outcome_lines(result: Result, aside: str = "") -> list[str]:
    """How the search ended and what it took, and what a model and its solver came to."""
    lines, stats = _ending(result, aside), dict(result.stats or {})
    if stats:
        built = f"built in {stats.pop('build_seconds'):.3f} s"
        counts = ", ".join(f"{name} {number:,}" for name, number in stats.items())
        lines += wrapped(f"The model, {built}: {counts}.")
    if result.objective is not None:
        proved = (
            "the best" if result.bound == result.objective else f"with a bound of {result.bound}"
        )
        lines += wrapped(f"Its objective is {result.objective}, {proved}.")
    return lines


def _ending(result: Result, aside: str) -> list[str]:
    method = METHODS.get(result.method or "")
    if not (result.effort or result.stats) and result.status == Status.UNSOLVABLE:
        return wrapped(f"Unsolvable: {result.reason}.")
    unit = "branches" if "branches" in (result.stats or ()) else "states"
    effort = f"{result.effort:,} {method.unit if method else unit}{aside}"
    how = f"by {result.method} in {result.seconds:.3f} s ({effort})"
    if result.status == Status.SOLVED:
        return wrapped(f"Solved {how}.")
    if result.status == Status.UNSOLVABLE:
        return wrapped(f"Unsolvable: {result.reason}. Proved {how}.")
    return wrapped(f"Stopped: {result.reason}. Searched {how}.")
