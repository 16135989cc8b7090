"""Choosing a method: by its name, or as `auto` does.

A plain search starts at once, and a tuned one after most of a second. Nobody can tell beforehand
how long a search will be, so `auto` first gives the plain one about the effort that this is worth.
"""

from pathlib import Path

from cubeworks.models.errors import InputError, Unsupported, did_you_mean
from cubeworks.models.families import FAMILIES, Puzzle
from cubeworks.models.family import Effort, Method
from cubeworks.models.options import Options, is_file
from cubeworks.models.run.model_files import file_method, standard

METHODS = {name: method for family in FAMILIES.values() for name, method in family.methods.items()}


def method_named(name: str) -> Method:
    """One of ours, or a model file by its path."""
    if is_file(name):
        return file_method(Path(name).expanduser())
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


def attempts(puzzle: Puzzle, options: Options) -> list[tuple[Method, Effort]]:
    """What `auto` tries in turn, with the effort that each may spend. The last has no limit.

    If none of the family's wishes can take the puzzle, the first method that can does.
    """
    able = {
        method.name: method
        for method in able_methods(puzzle, options.exhaustive)
        if not method.ignores(options)
    }
    wishes = FAMILIES[puzzle.kind].wishes(puzzle, options)
    chosen = [(able[name], effort) for name, effort in wishes if name in able]
    if not able:
        names = [standard(puzzle)[0].name] if options.of_a_model else dict(wishes)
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
