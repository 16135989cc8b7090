"""The boundary round a model file: one of our scripts, a modeller's, or a function of theirs.

A file is run once, into a `ModelFile` that says which functions it has. Nothing else in the package
looks inside it. Its functions are called on the caller's thread, within the limits of the search.
"""

import math
import sys
import tokenize
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn, TypeVar

from cubeworks.models import crashes, watchdog
from cubeworks.models.errors import InputError, ModelError
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.side_modules import SideModules

T = TypeVar("T")

KINDS = ("snake", "rolling")
BUILDERS = ("build_model", "build_tour", "build_route", "build_graph", "answers")
"""The functions that state a model or a search. A file needs one of them."""
FUNCTIONS = (
    *BUILDERS,
    "call_solver",
    "read_answer",
    "cheapest_ways",
    "check_answer",
    "cost_of",
    "draw_answer",
)
GRACE = 1.0
"""Seconds that a call about an answer may take after a limit, so the best so far can be given."""

loading = ContextVar("loading", default=False)
"""Whether `ModelSource.load` is running a file on this thread."""
_serial_numbers = count(1)


def builders_for(puzzle: Puzzle) -> tuple[str, ...]:
    """The functions that can solve a puzzle. Of these, a file's first is called."""
    if puzzle.kind == "snake":
        return ("build_model", "answers")
    if "tour" in puzzle.features:
        return ("build_tour", "build_route", "answers")
    return ("build_route", "build_graph", "answers")


@dataclass(frozen=True)
class ModelSource:
    """A modeller's file that hasn't been run. Its text travels, so workers need no copy of it."""

    path: Path
    text: str = field(repr=False)

    @staticmethod
    def read(path: Path) -> "ModelSource":
        try:
            with tokenize.open(path) as stream:
                return ModelSource(path.absolute(), stream.read())
        except (OSError, SyntaxError, ValueError) as error:
            reason = getattr(error, "strerror", None) or "it isn't Python in UTF-8"
            raise InputError(f"can't read the model file {path}: {reason}") from None

    @property
    def name(self) -> str:
        return self.path.stem

    def load(self) -> "ModelFile":
        """Runs the file afresh, with the modules that it imports from beside it."""
        module = ModuleType(f"cubeworks_model_{next(_serial_numbers)}")
        module.__file__ = str(self.path)
        crashes.add_model_file(module.__file__)
        beside = SideModules(self.path.parent)
        beside.modules[module.__name__] = module  # dataclasses look for their module by name
        was_loading = loading.set(True)
        try:
            with beside.loading(), _blaming_the_file():
                exec(compile(self.text, module.__file__, "exec"), vars(module))
        finally:
            loading.reset(was_loading)
        return self._declared_in(module, beside)

    def running_as(self, script: ModuleType) -> "ModelFile":
        """The file that Python is running already, as this script."""
        crashes.add_model_file(str(script.__file__))
        beside = SideModules(self.path.resolve().parent)
        beside.modules.update(beside.already_imported())
        return self._declared_in(script, beside)

    def _declared_in(self, module: ModuleType, beside: SideModules) -> "ModelFile":
        functions, kind = _functions_of(module), vars(module).get("KIND")
        if not functions.keys() & BUILDERS:
            raise InputError(
                f"the model file {self.path} must define one of {', '.join(BUILDERS)}, "
                "as a function of the puzzle"
            )
        if kind is not None and kind not in KINDS:
            raise InputError(
                f'{self.path.name}: KIND must be "snake" or "rolling", not {kind!r:.60}'
            )
        imported = [other for other in beside.modules.values() if other is not module]
        rules = [
            f"{role} is {_home_of(functions[role], [*imported, module])}"
            for role in ("check_answer", "cost_of")
            if role in functions
        ]
        return ModelFile(
            name=self.name,
            path=self.path,
            source=self,
            kind=kind,
            rules="; ".join(rules),
            beside=beside,
            docstring=module.__doc__ or "",
            **functions,
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ModelFile:
    name: str
    """Its name as a method."""
    path: Path | None = None
    source: ModelSource | None = None
    """Of a modeller's file."""
    ours: bool = False
    """Whether it is one of our scripts, run as the method that it is."""
    finished: bool = False
    """Whether its builder hands back a model that was built beforehand, whatever it is asked."""
    kind: str | None = None
    """The file's `KIND`."""
    rules: str = ""
    """Where its `check_answer` and `cost_of` were defined. Files with equal `rules` state the same
    puzzle, and one with neither function states ours."""
    beside: SideModules | None = None
    docstring: str = ""

    # Its functions, which docs/model-files.md describes.
    build_model: Callable[..., Any] | None = None
    build_tour: Callable[..., Any] | None = None
    build_route: Callable[..., Any] | None = None
    build_graph: Callable[..., Any] | None = None
    answers: Callable[..., Any] | None = None
    call_solver: Callable[..., Any] | None = None
    read_answer: Callable[..., Any] | None = None
    cheapest_ways: Callable[..., Any] | None = None
    check_answer: Callable[..., Any] | None = None
    cost_of: Callable[..., Any] | None = None
    draw_answer: Callable[..., Any] | None = None

    @staticmethod
    def of_our_script(script: ModuleType) -> "ModelFile":
        path = Path(str(script.__file__))
        crashes.add_model_file(str(path))  # it may have been edited in place
        return ModelFile(name=path.stem, path=path, ours=True, **_functions_of(script))

    @staticmethod
    def of_function(name: str, builder: str, function: Any, finished: bool = False) -> "ModelFile":
        """A modeller's function, as a file that has only this builder."""
        return ModelFile(name=name, finished=finished, **{builder: function})

    def outline(self) -> "ModelFile":
        """A copy that says what the file has, for another process. None of it can be called."""
        present: dict[str, Any] = {name: _not_loaded for name in FUNCTIONS if getattr(self, name)}
        return replace(self, beside=None, **present)

    @property
    def modules(self) -> Mapping[str, ModuleType]:
        """The file's own module, and what it has imported from beside it so far."""
        return self.beside.modules if self.beside else {}

    def builder_for(self, puzzle: Puzzle) -> str | None:
        """The name of the function that solves this puzzle, if the file has one."""
        return next((name for name in builders_for(puzzle) if getattr(self, name)), None)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Surrounds any work that calls the file's functions."""
        for name in FUNCTIONS if self.path is None else ():
            if code := getattr(getattr(self, name), "__code__", None):
                crashes.add_model_file(code.co_filename)
        with self.beside.installed() if self.beside else nullcontext(), _blaming_the_file():
            yield

    def build(self, puzzle: Puzzle) -> Any:
        """The unsolved model, or the graph."""
        # A tour's model is built on our graph, though a graph alone can't solve a tour.
        builder = self.builder_for(puzzle) or "build_graph"
        model = watchdog.call(partial(getattr(self, builder), puzzle))
        built_for = puzzle_of(model)
        if type(built_for) is type(puzzle) and built_for != puzzle:
            raise InputError(f"{builder} built a model of another puzzle")
        return model

    def each_answer(self, puzzle: Puzzle) -> Generator[Any, None, None]:
        """What `answers` yields. Closing this closes that, so its `finally` blocks have run."""
        assert self.answers
        found = watchdog.call(partial(self.answers, puzzle))
        if isinstance(found, str) or not isinstance(found, Iterable):
            raise self.misbehaving(f"answers must yield its answers, not return {found!r:.60}")
        answers, end = iter(found), object()
        try:
            while (answer := watchdog.call(partial(next, answers, end))) is not end:
                yield answer
        finally:
            if close := getattr(answers, "close", None):
                self.call(close)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Calls a function of the file that is about one answer, and so should be quick."""
        return watchdog.call(partial(function, *arguments), grace=GRACE)

    def check(self, puzzle: Puzzle, answer: object) -> str | None:
        """The rule that an answer breaks, by the file's own checker."""
        assert self.check_answer
        problem = self.call(self.check_answer, puzzle, answer)
        if problem is None or (isinstance(problem, str) and problem):
            return problem
        raise self.misbehaving(
            f"check_answer must return None or the broken rule in words, not {problem!r:.60}"
        )

    def cost(self, puzzle: Puzzle, answer: object) -> Any:
        """What the file says that an answer costs, in the file's own type of number."""
        assert self.cost_of
        cost = self.call(self.cost_of, puzzle, answer)
        if isinstance(cost, Integral):
            return int(cost)
        if isinstance(cost, Real | Decimal) and math.isfinite(cost):
            return cost
        raise self.misbehaving(f"cost_of must return a finite number, not {cost!r:.60}")

    def misbehaving(self, how: str) -> ModelError:
        """The error for a file that doesn't do what is asked of it."""
        return ModelError(f"{self.path.name}: {how}" if self.path else how)


def puzzle_of(model: Any) -> Any:
    """The puzzle that a model or a graph says that it was built for, if it says."""
    graph = getattr(model, "graph", None)
    return graph.get("puzzle") if isinstance(graph, dict) else getattr(model, "puzzle", None)


def _functions_of(module: ModuleType) -> dict[str, Any]:
    """A builder that the file has only imported from `cubeworks` is there to be built on."""
    names, public = vars(module), vars(sys.modules["cubeworks"])
    return {
        name: names[name]
        for name in FUNCTIONS
        if callable(names.get(name)) and names[name] is not public.get(name)
    }


def _home_of(function: Callable[..., Any], modules: list[ModuleType]) -> str:
    """The file and the name under which a function was first defined, as another process would
    find them too. Each of the `modules` comes after those that it imports."""
    installed = sys.modules.get(getattr(function, "__module__", ""))
    return next(
        f"{name} in {Path(vars(module).get('__file__') or module.__name__).resolve()}"
        for module in ([installed] if installed else []) + modules
        for name, value in vars(module).items()
        if value is function
    )


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    """Keeps a file from ending the process, and says where in it the input was found at fault."""
    try:
        yield
    except SystemExit as error:
        place = crashes.place_of(error) or "the model"
        raise ModelError(f"{place}: it called sys.exit({error.code!r})") from error
    except InputError as error:
        if where := crashes.place_of(error):
            error.args = (f"{where}: {error}",)
        raise


def _not_loaded(*_: object) -> NoReturn:
    raise AssertionError("an outline can't be run; load its source")
