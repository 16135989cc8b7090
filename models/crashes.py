"""Says where an unexpected exception came from: a line of a model file, or our own code."""

import traceback
from pathlib import Path

from cubeworks.models.errors import ModelError

_model_files: set[str] = set()


def add_model_file(filename: str) -> None:
    """From now on, an exception that passes through this file is its modeller's to see."""
    _model_files.add(filename)


def describe(error: BaseException) -> tuple[str, str | None]:
    """A crash in one line and, if it happened in a model file, the traceback from there on."""
    if isinstance(error, ModelError):
        return str(error), None
    summary = f"{type(error).__name__}: {error}"
    if not (places := _places_in_model_files(error)):
        return f"internal error: {summary}", None
    report = traceback.TracebackException.from_exception(error)
    del report.stack[: min(places)]
    return f"{places[max(places)]}: {summary}", "".join(report.format()).rstrip()


def place_of(error: BaseException) -> str | None:
    """The last line of a model file that an exception passed through, as in "mine.py, line 4"."""
    places = _places_in_model_files(error)
    return places[max(places)] if places else None


def _places_in_model_files(error: BaseException) -> dict[int, str]:
    """By their depth in the traceback."""
    steps = traceback.walk_tb(error.__traceback__)
    lines = [(frame.f_code.co_filename, line) for frame, line in steps]
    if isinstance(error, SyntaxError):
        lines.append((error.filename or "", error.lineno or 0))
    return {
        depth: f"{Path(filename).name}, line {line}"
        for depth, (filename, line) in enumerate(lines)
        if filename in _model_files
    }
