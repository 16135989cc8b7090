"""The ways in which work ends without an answer. Each message is a reason fit to show a user."""

import errno
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

LEFT_OUT = "(too long to repeat)"
"""Stands in the output for a part of the puzzle, such as a vast map. Reading it is an error."""


class InputError(ValueError):
    """Bad input. The message names the cause."""


class Unsupported(InputError):
    """The puzzle is sound, but has a rule or a size that the chosen method can't take."""


class Unsolvable(Exception):
    """There is a proof that a whole task, such as a census or a design, has no answer."""


class Illegal(Exception):
    """An answer breaks a rule of its puzzle."""

    def __init__(self, reason: str, answer: Any = None) -> None:
        super().__init__(reason)
        self.answer = answer


class ModelError(RuntimeError):
    """A model file doesn't keep to what is asked of it, or the solver can't take its model."""


class Stopped(Exception):
    """A method gave up without a proof: a limit, Ctrl-C, or a search that can't be exhaustive."""


class Breakdown(Exception):
    """The workers or the cluster failed, through no fault of the input or of ours."""


@contextmanager
def writing(name: object) -> Iterator[None]:
    """Explains a failure to write the file of this name."""
    try:
        yield
    except OSError as error:
        raise unwritable(name, error) from None


def unwritable(name: object, error: OSError) -> InputError:
    missing = isinstance(error, FileNotFoundError)
    cause = "its folder doesn't exist" if missing else error.strerror or error
    return InputError(f"can't write {name}: {cause}")


def reader_gone(error: OSError) -> bool:
    """Whether a pipe was closed at its other end, which is no failure."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return on_windows or isinstance(error, BrokenPipeError)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The closing words for a message about an unknown name: the nearest one, or all of them."""
    known = list(choices)
    if close := get_close_matches(word.lower(), known, n=1):
        return f"did you mean '{close[0]}'?"
    return f"choose from {', '.join(known)}"
