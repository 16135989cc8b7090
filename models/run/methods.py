"""Finding a method: by its name, in a modeller's file or function, or as `auto` does.

A plain search starts at once, and a tuned one after most of a second. Nobody can tell beforehand
how long a search will be, so `auto` first gives the plain one about the effort that this is worth.
"""

import tokenize
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cubeworks.models import model_file
from cubeworks.models.errors import InputError, Unsupported, did_you_mean
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Effort, Method
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options, is_file
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.search import Search

METHODS = {name: method for family in FAMILIES.values() for name, method in family.methods.items()}

_STANDARD = {m.file.builder: m for m in METHODS.values() if m.file and not m.named_only}
"""Our own models, by the builder with which a modeller's file stands in for each."""
_UNREAD = "unread"


def method_named(name: str) -> Method:
    """One of ours, or a model file by its path. That isn't run until it is `resolved`."""
    if is_file(name):
        return _file_method(Path(name).expanduser())
    if (method := METHODS.get(name.strip().lower())) is None:
        files = [path.name for path in Path().glob("*.py") if path.stem == name]
        raise InputError(
            f"there is no method {name[:50]!r}; {did_you_mean(name, files or METHODS)}"
        )
    return method


def chosen_method(name: str) -> Method | None:
    """The method for a solve, or `None` for `auto`."""
    if name == "auto":
        return None
    if not (method := method_named(name)).exact:
        raise InputError(f"{method.name} gives wrong answers, so it runs only in compare")
    return method


def _file_method(path: Path, names: dict[str, Any] | None = None) -> Method:
    try:
        with tokenize.open(path) as stream:
            file = ModelFile(_UNREAD, path=path.absolute(), source=stream.read(), given=names)
    except (OSError, SyntaxError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it isn't Python in UTF-8"
        raise InputError(f"can't read the model file {path}: {reason}") from None
    return Method(path.stem, None, "", "", takes=None, file=file)


def resolved(method: Method) -> Method:
    """The method once its file has been run, to see what it defines."""
    if not (file := method.file) or file.builder != _UNREAD:
        return method
    with file.running():
        names = file.names
    # One model may be built on another, whose builder it then imports or defines.
    for builder in (*reversed(_STANDARD), "answers"):
        if callable(names.get(builder)) and names[builder].__module__ != "cubeworks":
            break
    else:
        builders = ", ".join(f"{builder}(puzzle)" for builder in _STANDARD)
        raise InputError(f"the model file {file.path} must define {builders} or answers(puzzle)")
    checks = model_file.fingerprint(names["check_answer"]) if "check_answer" in names else ""
    file = replace(file, builder=builder, checks=checks)
    if builder == "answers":
        about = str(getattr(names[builder], "__annotations__", "")).lower()
        kind = next((kind for kind in FAMILIES if f"{kind}puzzle" in about), None)
        return replace(method, kind=kind, entry=".{kind}.tally:answers", unit="steps", file=file)
    return _theirs(_STANDARD[builder], method.name, file)


def _theirs(ours: Method, name: str, file: ModelFile) -> Method:
    """A graph is limited by what it comes to hold, and a puzzle of one's own by nothing of ours."""
    method = replace(ours, name=name, summary="", file=file)
    if file.checks or file.builder == "build_graph":
        method = replace(method, capacity=Method.capacity)
    return replace(method, takes=None) if file.checks else method


def script_method(names: dict[str, Any], name: str | None = None) -> Method:
    """A running script. Ours keep their methods' names and limits, though they may be edited."""
    path = Path(names["__file__"])
    method = resolved(_file_method(path, names))
    for ours in METHODS.values():
        if ours.file and str(ours.file.location).endswith(str(Path(*path.resolve().parts[-3:]))):
            return replace(method, name=ours.name, capacity=ours.capacity)
    return replace(method, name=name or method.name)


def variant(label: str, build: Callable[[Any], Any], puzzle: Puzzle, built: bool = False) -> Method:
    """A modeller's function. It stands in for our own model of the puzzle."""
    builder, ours = standard(puzzle)
    return _theirs(ours, label, ModelFile(builder, given={builder: build}, finished=built))


def standard(puzzle: Puzzle) -> tuple[str, Method]:
    """Our own model of the puzzle, after the name of its builder."""
    alike = [pair for pair in _STANDARD.items() if pair[1].kind == puzzle.kind]
    takers = (pair for pair in alike if set(puzzle.features) <= set(str(pair[1].takes).split()))
    return next(takers, alike[0])


def file_for(name: str, puzzle: Puzzle | None = None) -> ModelFile:
    """One of our model files, for a program. Raises `Unsupported` if it can't take the puzzle."""
    ours = METHODS[name]
    assert ours.file
    if puzzle and (reason := replace(ours, file=ModelFile(ours.file.builder)).refusal(puzzle)):
        raise refuse(ours, reason, puzzle, exhaustive=False)
    return ours.file


def preload(puzzle: Puzzle, method: Method | None = None) -> None:
    """Loads the method, or for a modeller's the libraries that it is likely to need."""
    (method if method and method.ours else standard(puzzle)[1]).load(puzzle, Search())


def puzzle_of(model: Any) -> Puzzle:
    if not isinstance(puzzle := model_file.puzzle_of(model), Puzzle):
        raise InputError(
            f"a {type(model).__name__} is not a puzzle, or a model that names its puzzle"
        )
    return puzzle


def attempts(puzzle: Puzzle, options: Options) -> list[tuple[Method, Effort]]:
    """What `auto` tries in turn, with the effort that each may spend. The last has no limit.

    If none of the family's wishes can take the puzzle, the first method that can does.
    """
    if puzzle.missing:
        raise Unsupported(standard(puzzle)[1].refusal(puzzle))
    able = {
        method.name: method
        for method in able_methods(puzzle, options.exhaustive)
        if not method.ignores(options)
    }
    wishes = FAMILIES[puzzle.kind].wishes(puzzle, options)
    chosen = [(able[name], effort) for name, effort in wishes if name in able]
    if not able:
        names = [standard(puzzle)[1].name] if options.of_a_model else dict(wishes)
        reasons = [
            f"{name}: {METHODS[name].ignores(options) or METHODS[name].refusal(puzzle)}"
            for name in names
        ]
        raise Unsupported(f"no method can take this puzzle ({'; '.join(reasons)})")
    return [*chosen[:-1], (chosen[-1][0] if chosen else next(iter(able.values())), None)]


def able_methods(puzzle: Puzzle, exhaustive: bool = False) -> list[Method]:
    """The exact methods that can take the puzzle."""
    usual = (method for method in METHODS.values() if method.exact and not method.named_only)
    return [method for method in usual if not method.refusal(puzzle, exhaustive)]


def refuse(method: Method, reason: str, puzzle: Puzzle, exhaustive: bool) -> Unsupported:
    able = [other.name for other in able_methods(puzzle, exhaustive) if other.name != method.name]
    instead = f"use {' or '.join(able)}" if able else "no other method can either"
    return Unsupported(f"{method.name} can't take this puzzle: {reason}; {instead}")
