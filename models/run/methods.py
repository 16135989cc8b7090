"""Finding a method: by its name, in a modeller's file or function, or as `auto` does.

A plain search starts at once, and a tuned one after most of a second. Nobody can tell beforehand
how long a search will be, so `auto` first gives the plain one about the effort that this is worth.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cubeworks.models import model_file
from cubeworks.models.errors import InputError, Stopped, Unsupported, did_you_mean
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Effort
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile, ModelSource, builders_for
from cubeworks.models.options import Options, is_file
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.search import INTERRUPTED, Monitor, Search

METHODS = {name: method for family in FAMILIES.values() for name, method in family.methods.items()}

Choice = Method | ModelSource | ModelFile | None
"""What a user has asked to solve with: one of our methods, a model file that has or hasn't been
loaded, or `None` for `auto`."""

IMPORT_SECONDS = 10
"""A model file may take this much longer than the time limit to import its libraries."""


def method_named(name: str) -> Method | ModelSource:
    """One of ours, or the model file at a path. The file isn't run yet."""
    if is_file(name):
        return ModelSource.read(Path(name).expanduser())
    if (method := METHODS.get(name.strip().lower())) is None:
        files = [path.name for path in Path().glob("*.py") if path.stem == name]
        raise InputError(
            f"there is no method {name[:50]!r}; {did_you_mean(name, files or METHODS)}"
        )
    return method


def chosen_method(name: str) -> Method | ModelSource | None:
    """What `--method` names, or `None` for `auto`."""
    if name == "auto":
        return None
    method = method_named(name)
    if isinstance(method, Method) and not method.exact:
        raise InputError(f"{method.name} gives wrong answers, so it runs only in compare")
    return method


def load_file(choice: Choice, options: Options, monitor: Monitor) -> Method | ModelFile | None:
    """Runs the choice if it is a model file that hasn't been run. Raises `Stopped` if that doesn't
    end, or at Ctrl-C."""
    if not isinstance(choice, ModelSource):
        return choice
    limit = options.time_limit and options.time_limit + IMPORT_SECONDS
    try:
        return Search(Options(time_limit=limit), monitor, name=choice.name).watch(choice.load)
    except Stopped:
        cause = INTERRUPTED if monitor.interrupt.is_set() else "the time limit ran out"
        raise Stopped(f"{cause} while {choice.path.name} was being imported") from None


def method_for(choice: Method | ModelFile, puzzle: Puzzle) -> Method:
    """For a model file, the method that calls the function which the puzzle decides on.

    Raises `Unsupported` if the file has none for it.
    """
    if isinstance(choice, Method):
        return choice
    if reason := file_refusal(choice, puzzle):
        raise refuse(choice.name, reason, puzzle, exhaustive=False)
    runner = FAMILIES[puzzle.kind].runners[str(choice.builder_for(puzzle))]
    method = replace(runner, name=choice.name, summary="", script=None, file=choice)
    if choice.check_answer:  # it states a puzzle of its own, which nothing of ours limits
        return replace(method, takes=None, capacity=Method.capacity)
    if runner.builder == "build_graph":  # a graph is limited by what it comes to hold
        return replace(method, capacity=Method.capacity)
    return method


def file_refusal(file: ModelFile, puzzle: Puzzle) -> str | None:
    """Why a model file has nothing to solve the puzzle with, if it hasn't."""
    if file.kind not in (None, puzzle.kind):
        return f"it is for {file.kind} cubes"
    if file.builder_for(puzzle) is None:
        return f"it defines none of {', '.join(builders_for(puzzle))}"
    return None


def standard_model(puzzle: Puzzle) -> Method:
    """Our own model of the puzzle."""
    methods = FAMILIES[puzzle.kind].methods.values()
    models = [method for method in methods if method.is_model and not method.named_only]
    fitting = (model for model in models if puzzle.features.keys() <= (model.takes or set()))
    return next(fitting, models[0])


def builder_as_file(
    label: str, build: Callable[[Any], Any], puzzle: Puzzle, finished: bool = False
) -> ModelFile:
    """A modeller's function, which stands in for the builder of our own model of the puzzle."""
    return ModelFile.of_function(label, str(standard_model(puzzle).builder), build, finished)


def script_for(name: str, puzzle: Puzzle | None = None) -> ModelFile:
    """One of our scripts, for a program to build on. Raises `Unsupported` if it can't take the
    puzzle. A modeller's puzzle may lack keys that our methods need."""
    method = METHODS[name]
    script = method.model_file
    assert script
    if puzzle and (reason := replace(method, file=script).refusal(puzzle)):
        raise refuse(name, reason, puzzle, exhaustive=False)
    return script


def preload(puzzle: Puzzle, choice: Choice = None) -> None:
    """Loads one of our methods, or else the libraries that a modeller's is likely to need."""
    method = choice if isinstance(choice, Method) and choice.ours else standard_model(puzzle)
    method.load(puzzle, Search())


def puzzle_of(model: Any) -> Puzzle:
    if not isinstance(puzzle := model_file.puzzle_of(model), Puzzle):
        raise InputError(
            f"a {type(model).__name__} is not a puzzle, or a model that names its puzzle"
        )
    return puzzle


def require_no_data(puzzle: Puzzle) -> None:
    """For work that would be done by our rules, though nobody has named one of our methods."""
    if puzzle.data:
        raise Unsupported(
            f"{puzzle.name} has [data] ({', '.join(puzzle.data)[:80]}), which only a model file "
            "can read; name its model as the method. Naming one of our methods leaves the data out"
        )


def auto_order(puzzle: Puzzle, options: Options) -> list[tuple[Method, Effort]]:
    """What `auto` tries in turn, with the effort that each may spend. The last has no limit.

    If none that the family prefers can take the puzzle, the first method that can does.
    """
    if puzzle.missing:
        raise Unsupported(standard_model(puzzle).refusal(puzzle))
    able = {
        method.name: method
        for method in able_methods(puzzle, options.exhaustive)
        if not method.ignores(options)
    }
    preferred = FAMILIES[puzzle.kind].auto_order(puzzle, options)
    if not able:
        names = [standard_model(puzzle).name] if options.of_a_model else dict(preferred)
        reasons = [
            f"{name}: {METHODS[name].ignores(options) or METHODS[name].refusal(puzzle)}"
            for name in names
        ]
        raise Unsupported(f"no method can take this puzzle ({'; '.join(reasons)})")
    order = [(able[name], effort) for name, effort in preferred if name in able]
    last = order.pop()[0] if order else next(iter(able.values()))
    return [*order, (last, None)]


def able_methods(puzzle: Puzzle, exhaustive: bool = False) -> list[Method]:
    """The exact methods that can take the puzzle."""
    usual = (method for method in METHODS.values() if method.exact and not method.named_only)
    return [method for method in usual if not method.refusal(puzzle, exhaustive)]


def refuse(name: str, reason: str, puzzle: Puzzle, exhaustive: bool) -> Unsupported:
    """The error for a method that can't take a puzzle, which names those that can."""
    able = [other.name for other in able_methods(puzzle, exhaustive) if other.name != name]
    instead = f"use {' or '.join(able)}" if able else "no other method can either"
    return Unsupported(f"{name} can't take this puzzle: {reason}; {instead}")
