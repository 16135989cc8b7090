"""The ways in which work ends without an answer. Each message is a reason fit to show a user."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause."""


class Unsupported(InputError):
    """The puzzle is sound, but has a rule or a size that the chosen method can't take."""


class Unsolvable(Exception):
    """A method has proved that there is no answer."""


class Illegal(Exception):
    """An answer breaks a rule of its puzzle."""

    def __init__(self, reason: str, answer: Any = None) -> None:
        super().__init__(reason)
        self.answer = answer


class ModelError(RuntimeError):
    """The solver can't take a model as it is written."""


class Stopped(Exception):
    """A method gave up without a proof: a limit, Ctrl-C, or a search that can't be exhaustive."""


class Unproved(Stopped):
    """A method stopped while holding an answer that may not be the best."""

    def __init__(self, reason: str, best: Any) -> None:
        super().__init__(reason)
        self.best = best


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The closing words for a message about an unknown name: the nearest one, or all of them."""
    known = list(choices)
    if close := get_close_matches(word.lower(), known, n=1):
        return f"did you mean '{close[0]}'?"
    return f"choose from {', '.join(known)}"
