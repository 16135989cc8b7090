"""A model file: one of ours, a modeller's, or a function of theirs that stands in for one."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from cubeworks.models.errors import InputError, ModelError

_theirs: set[str] = set()
"""The files in which an error is the modeller's to see."""


@dataclass(frozen=True)
class ModelFile:
    builder: str
    """The function that the file must define."""
    module: str
    """Our own file of this sort, within `cubeworks.models`."""
    digests: tuple[str, ...] = ()
    """Of the texts that are known to state just the puzzle's rules: as shipped, and as released."""
    builds_on: "ModelFile | None" = None
    """Another file of ours that it calls, which must be stock for this one to be."""
    path: Path | None = None
    source: str | None = field(default=None, repr=False)
    """A modeller's file and its text. The text travels, so workers need no copy of the file."""
    given: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """What it defines, if it is running already."""
    finished: bool = False
    """Whether its builder hands back a model that was built beforehand, whatever it is asked."""

    @property
    def ours(self) -> Path:
        return Path(__file__).parent.joinpath(*self.module.split(".")).with_suffix(".py")

    @cached_property
    def text(self) -> str:
        return self.ours.read_text(encoding="utf-8") if self.source is None else self.source

    @cached_property
    def stock(self) -> bool:
        """Whether what we know of the puzzle's rules holds for it. Ours may be edited in place."""
        return digest(self.text) in self.digests and (not self.builds_on or self.builds_on.stock)

    @property
    def names(self) -> dict[str, Any]:
        if not self.stock:
            _theirs.add(str(self.path or self.ours))
        if self.given is not None:
            return self.given
        if self.path is None:
            return vars(import_module(f"cubeworks.models.{self.module}"))
        return run(self.path, self.text)

    def build(self, puzzle: object) -> Any:
        model = self.names[self.builder](puzzle)
        built_for = puzzle_of(model)
        if type(built_for) is type(puzzle) and built_for != puzzle:
            raise InputError(f"{self.builder} built a model of another puzzle")
        return model

    @property
    def released_entry(self) -> Callable[..., Any] | None:
        """A copy of a script of the first release brings a function that builds and solves."""
        call = re.search(r"""run_script\(\s*["']\w+["'],\s*(\w+)""", self.text)
        return self.names.get("__entry__") or (self.names.get(call[1]) if call else None)

    def unchanged(self, digests: Mapping[str, str]) -> Iterator[str]:
        """Of these functions, those whose text has the digest given."""
        for name, known in digests.items():
            found = re.search(rf"(?ms)^def {name}\(.*?(?=^\w|\Z)", self.text)
            if found and digest(found[0]) == known:
                yield name


def digest(text: str) -> str:
    """Blank lines, comment lines and line endings make no difference."""
    lines = (line.rstrip() for line in text.splitlines())
    code = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    return hashlib.sha256(code.encode()).hexdigest()[:16]


@cache
def run(path: Path, text: str) -> dict[str, Any]:
    """What a modeller's file defines. Like a script, it may import the files beside it."""
    _theirs.add(str(path))
    module = ModuleType(f"cubeworks_model_{digest(f'{path}:{text}')}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    exec(compile(text, path, "exec"), vars(module))
    return vars(module)


def puzzle_of(model: Any) -> Any:
    """The puzzle that a model or a graph says that it was built for, if it says."""
    graph = getattr(model, "graph", None)
    return graph.get("puzzle") if isinstance(graph, dict) else getattr(model, "puzzle", None)


def describe(error: BaseException) -> tuple[str, str | None]:
    """A crash in one line and, if it happened in a modeller's file, the traceback from there on."""
    import traceback

    if isinstance(error, ModelError):
        return str(error), None
    told = traceback.TracebackException.from_exception(error)
    places = [(frame.filename, frame.lineno) for frame in told.stack]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    # A script's outermost frame only calls us.
    ours = next((at for at, (file, _) in enumerate(places) if file not in _theirs), 0)
    theirs = [at for at, (file, _) in enumerate(places) if file in _theirs and at > ours]
    what = f"{type(error).__name__}: {error}"
    if not theirs:
        return f"internal error: {what}", None
    del told.stack[: theirs[0]]
    file, line = places[theirs[-1]]
    return f"{Path(file).name}, line {line}: {what}", "".join(told.format()).rstrip()
