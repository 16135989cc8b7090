"""A modeller's file, function or finished model, as a method like any other."""

import tokenize
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cubeworks.models import model_file
from cubeworks.models.errors import InputError
from cubeworks.models.families import FAMILIES, Puzzle
from cubeworks.models.family import Method
from cubeworks.models.model_file import ModelFile

Build = Callable[[Any], Any]
"""Makes a model or a graph of a puzzle."""

_MODELS = [
    (method, method.file)
    for family in FAMILIES.values()
    for method in family.methods.values()
    if method.file
]
_STANDARD = [(method, file) for method, file in _MODELS if not method.named_only]
"""The methods that a modeller's model can stand in for, each with its file."""


def file_method(path: Path, names: dict[str, Any] | None = None) -> Method:
    """Runs the file, unless it is a running script with these names, to see what it defines."""
    try:
        with tokenize.open(path) as stream:
            text = stream.read()
    except (OSError, SyntaxError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it isn't Python in UTF-8"
        raise InputError(f"can't read the model file {path}: {reason}") from None
    defined = model_file.run(path.absolute(), text) if names is None else names
    # One model may be built on another, whose builder it then imports or defines.
    for method, file in reversed(_STANDARD):
        builder = defined.get(file.builder)
        if (callable(builder) and builder.__module__ != "cubeworks") or defined.get(
            "__method__"
        ) == method.name:
            file = replace(file, path=path.absolute(), source=text, given=names)
            return replace(method, name=path.stem, summary="", file=file)
    builders = " or ".join(f"{file.builder}(puzzle)" for _, file in _STANDARD)
    raise InputError(f"the model file {path} must define {builders}")


def script_method(names: dict[str, Any]) -> Method:
    """A running script. Ours keep their methods' names, as do copies from the first release."""
    path = Path(names["__file__"])
    ours = (m.name for m, file in _MODELS if file.ours.parts[-3:] == path.resolve().parts[-3:])
    return replace(file_method(path, names), name=names.get("__method__") or next(ours, path.stem))


def variant(label: str, build: Build, puzzle: Puzzle, finished: bool = False) -> Method:
    method, file = standard(puzzle)
    file = replace(file, source="", given={file.builder: build}, finished=finished)
    return replace(method, name=label, file=file)


def standard(puzzle: Puzzle) -> tuple[Method, ModelFile]:
    """Our own model of the puzzle."""
    alike = [(method, file) for method, file in _STANDARD if method.kind == puzzle.kind]
    takers = (pair for pair in alike if set(puzzle.features) <= set(pair[0].takes.split()))
    return next(takers, alike[0])


def puzzle_of(model: Any) -> Puzzle:
    if not isinstance(puzzle := model_file.puzzle_of(model), Puzzle):
        raise InputError(
            f"a {type(model).__name__} is not a puzzle, or a model that names its puzzle"
        )
    return puzzle


def model_method(model: Any) -> Method:
    puzzle = puzzle_of(model)
    return variant(standard(puzzle)[0].name, lambda _: model, puzzle, finished=True)
