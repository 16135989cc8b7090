"""A model file: one of ours, a modeller's, or a function of theirs that stands in for one."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from dis import get_instructions
from functools import cache
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from cubeworks.models.errors import InputError, ModelError

_models: set[str] = set()
"""The files in which an error is the modeller's to see."""
_beside: dict[Path, dict[str, ModuleType]] = {}
"""What the model files of each folder have imported from it."""


@dataclass(frozen=True)
class ModelFile:
    builder: str
    """The function that states the model."""
    module: str | None = None
    """Its name within `cubeworks.models`, if it is ours."""
    path: Path | None = None
    source: str = field(default="", repr=False)
    """A modeller's file and its text. The text travels, so workers need no copy of the file."""
    given: dict[str, Any] | None = field(default=None, repr=False, compare=False)
    """What it defines, if it is running already."""
    finished: bool = False
    """Whether its builder hands back a model that was built beforehand, whatever it is asked."""
    checks: str = ""
    """If it defines `check_answer`, and so states a puzzle of its own, what identifies that."""

    @property
    def location(self) -> Path | None:
        if self.module is None:
            return self.path
        return Path(__file__).parent.joinpath(*self.module.split(".")).with_suffix(".py")

    @property
    def names(self) -> dict[str, Any]:
        """What it defines. The first time, that runs it."""
        _models.add(str(self.location))
        if self.module:
            return vars(import_module(f"cubeworks.models.{self.module}"))
        if self.given is None:
            return _run(self.path, self.source)
        if code := getattr(self.given.get(self.builder), "__code__", None):
            _models.add(code.co_filename)
        return self.given

    def hook(self, name: str, default: Callable[..., Any]) -> Callable[..., Any]:
        function: Callable[..., Any] = self.names.get(name, default)
        return function

    def build(self, puzzle: object, **options: object) -> Any:
        model = self.names[self.builder](puzzle, **options)
        built_for = puzzle_of(model)
        if type(built_for) is type(puzzle) and built_for != puzzle:
            raise InputError(f"{self.builder} built a model of another puzzle")
        return model

    def answers(self, puzzle: object) -> Iterator[Any]:
        found = self.names["answers"](puzzle)
        if isinstance(found, str) or not isinstance(found, Iterable):
            raise self.misbehaving(f"answers must yield its answers, not return {found!r:.60}")
        yield from found

    def check(self, puzzle: object, answer: object) -> str | None:
        """The rule that an answer breaks, by the file's own checker."""
        problem = self.names["check_answer"](puzzle, answer)
        if problem is None or (isinstance(problem, str) and problem):
            return problem
        raise self.misbehaving(
            f"check_answer must return None or the broken rule in words, not {problem!r:.60}"
        )

    def misbehaving(self, how: str) -> ModelError:
        return ModelError(f"{self.location.name}: {how}" if self.location else how)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keeps its code from printing among our output, from ending the process, and from getting
        the modules of another folder's model. A fault of the input gets its place in the file."""
        with ExitStack() as stack:
            stack.enter_context(printing_aside())
            if self.path and self.given is None:
                stack.enter_context(_importing_from(self.path.parent))
            try:
                yield
            except SystemExit as error:
                place = _place(error) or "the model"
                raise ModelError(f"{place}: it called sys.exit({error.code!r})") from error
            except InputError as error:
                if not self.module and (where := _place(error)):
                    error.args = (f"{where}: {error}",)
                raise


@contextmanager
def printing_aside(flush: bool = True) -> Iterator[None]:
    """Sends standard output to standard error, native code's too. Unless it is flushed first, what
    waits in its buffer goes along."""
    with ExitStack() as stack:
        with suppress(OSError, ValueError, AttributeError):  # a notebook's streams aren't files
            if flush:
                sys.stdout.flush()
            out, kept = sys.stdout.fileno(), os.dup(sys.stdout.fileno())
            stack.callback(os.close, kept)
            stack.callback(os.dup2, kept, out)
            os.dup2(sys.stderr.fileno(), out)
            stack.callback(sys.stdout.flush)
        stack.enter_context(redirect_stdout(sys.stderr))
        yield


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Like a script, a model file may import the files beside it."""
    own, before = _beside.setdefault(folder, {}), set(sys.modules)
    sys.modules.update({name: own[name] for name in own.keys() - before})
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            top = name.partition(".")[0]
            if top not in before and any(folder.joinpath(f).exists() for f in (top, f"{top}.py")):
                own[name] = sys.modules.pop(name)


@cache
def _run(path: Path, text: str) -> dict[str, Any]:
    module = ModuleType(f"cubeworks_model_{hash((path, text)):x}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    exec(compile(text, path, "exec"), vars(module))
    return vars(module)


def fingerprint(function: Any) -> str:
    """The same for two copies of a function, whatever their comments and docstrings."""

    def steps(code: Any) -> object:
        if isinstance(code, CodeType):
            return [(step.opname, steps(step.argval)) for step in get_instructions(code)]
        return sorted(map(repr, code)) if isinstance(code, frozenset) else code

    return repr(steps(getattr(function, "__code__", function)))


def puzzle_of(model: Any) -> Any:
    """The puzzle that a model or a graph says that it was built for, if it says."""
    graph = getattr(model, "graph", None)
    return graph.get("puzzle") if isinstance(graph, dict) else getattr(model, "puzzle", None)


def describe(error: BaseException) -> tuple[str, str | None]:
    """A crash in one line and, if it happened in a model file, the traceback from there on."""
    import traceback

    if isinstance(error, ModelError):
        return str(error), None
    what = f"{type(error).__name__}: {error}"
    if not (place := _place(error)):
        return f"internal error: {what}", None
    told = traceback.TracebackException.from_exception(error)
    del told.stack[: min(_frames(error))]
    return f"{place}: {what}", "".join(told.format()).rstrip()


def _place(error: BaseException) -> str | None:
    """The last line of a model file that an error passed through."""
    frames = _frames(error)
    return frames[max(frames)] if frames else None


def _frames(error: BaseException) -> dict[int, str]:
    from traceback import walk_tb

    places = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    return {
        depth: f"{Path(file).name}, line {line}"
        for depth, (file, line) in enumerate(places)
        if file in _models
    }
