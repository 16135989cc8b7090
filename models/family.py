"""What the runner knows of a kind of puzzle, and of a method. It never tests a puzzle's type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from cubeworks.models.errors import InputError
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status, Suggestion, Verdict
from cubeworks.models.search import Search

if TYPE_CHECKING:
    from cubeworks.models.families import Puzzle

P = TypeVar("P", bound="Puzzle")

Effort = int | Callable[[Search], int] | None
"""After which the next method takes over. One that takes work to tell is asked for when its turn
comes, and 0 passes the method by."""
Wishes = list[tuple[str, Effort]]
"""Methods to try in turn."""

Again = Callable[[Any, Options], Result]
"""Solves a puzzle by the method that was asked for, with no follow-up."""

_modules: dict[str, Any] = {}
_warm: set[object] = set()


@dataclass(frozen=True)
class Method:
    name: str
    kind: str
    entry: str | Callable[..., Any]
    """The function, or its `module:name` in the family's package, imported on first use.

    The module may have a `warm_up(puzzle)` that compiles, once for each `variant(puzzle)`."""
    unit: str
    """What its effort counts."""
    summary: str = ""
    takes: str = ""
    """The features that it obeys. A feature not listed is refused, never ignored."""
    capacity: Callable[[Any], str | None] = lambda _: None
    """Why it couldn't hold a puzzle, if it couldn't. This imports no solver."""
    exhaustive: bool = True
    """Whether it may be asked for more than one answer."""
    exact: bool = True
    file: ModelFile | None = None
    """The model that it builds, which its function takes as a third argument."""
    options: str = ""
    """Those of `Options.of_a_model` that it obeys."""
    named_only: bool = False
    """Whether `auto` and `compare` leave it out unless it is asked for."""

    @property
    def own(self) -> bool:
        """Whether it may have rules of its own, so that nothing may assume the stock ones."""
        return self.file is not None and not self.file.stock

    def ignores(self, options: Options) -> str | None:
        """Why it can't obey the options, if it can't."""
        lacking = [f"--{name}" for name in options.of_a_model if name not in self.options.split()]
        return f"it has no use for {' or '.join(lacking)}" if lacking else None

    def refusal(self, puzzle: Puzzle, exhaustive: bool = False) -> str | None:
        """Why it can't take the puzzle, if it can't."""
        if puzzle.kind != self.kind:
            return f"it is for {self.kind} cubes"
        takes = self.takes.split()
        lacking = [words for feature, words in puzzle.features.items() if feature not in takes]
        if exhaustive and not self.exhaustive:
            lacking.append("counting or listing all the answers")
        return f"it doesn't handle {' or '.join(lacking)}" if lacking else self.capacity(puzzle)

    def load(self, puzzle: Puzzle, search: Search) -> Callable[..., Any]:
        """The method's function, imported and compiled with the clock stopped."""
        if callable(self.entry):
            return self.entry
        name, function = f"cubeworks.models.{self.kind}.{self.entry}".split(":")
        if name not in _modules:
            _modules[name] = search.prepare(lambda: import_module(name))
        module = _modules[name]
        variant = (name, module.variant(puzzle) if hasattr(module, "variant") else None)
        if hasattr(module, "warm_up") and variant not in _warm:
            search.prepare(lambda: module.warm_up(puzzle))
            _warm.add(variant)
        loaded: Callable[..., Any] = getattr(module, function)
        if file := self.file:
            search.prepare(lambda: file.names)
            return partial(loaded, file=file)
        return loaded


class Split(Protocol):
    """One long search as shares that can be done anywhere, in any order."""

    @property
    def shares(self) -> Sequence[Any]:
        """Of about equal size. There is just one if the work isn't worth sharing."""

    @property
    def terms(self) -> Mapping[str, object]:
        """What the shares' results depend on, by name."""

    def forerunners(self) -> Iterator[tuple[Sequence[object], Split]]:
        """Each split that a journal of version 1 might hold, after what its digest hashed."""

    def work(self, share: Any, search: Search) -> Any:
        """One share's result, fit for JSON."""

    def total(self, parts: list[Any], stopped: str | None, search: Search) -> Result:
        """From the shares' results, and why some are missing, if they are."""


class Family(ABC, Generic[P]):
    """A kind of puzzle. The runner gives its results their method, time and effort."""

    kind: str
    methods: Mapping[str, Method]
    columns: Sequence[str]
    """What a table may say of a puzzle. The first shows that it holds this kind."""
    options: tuple[str, ...] = ()
    """Of the command line, that mean nothing to other families."""

    @abstractmethod
    def read(self, fields: Mapping[str, object], name: str) -> P:
        """From a file's fields. `name` serves if they have none."""

    def fields_of(self, cells: Mapping[str, object]) -> dict[str, object]:
        """A file's fields, from a row's filled cells under `columns`."""
        return dict(cells)

    @abstractmethod
    def obstacle(self, puzzle: P) -> str | None:
        """A cheap proof, in words, that there is no answer."""

    @abstractmethod
    def wishes(self, puzzle: P, options: Options) -> Wishes:
        """What `auto` would like to try. This never depends on the clock."""

    @abstractmethod
    def run(self, puzzle: P, method: Method, options: Options, search: Search) -> Result:
        """Runs the method and checks its answer. Raises `Illegal` if that breaks a rule."""

    @abstractmethod
    def judge(self, puzzle: P, answer: str) -> Verdict:
        """Checks an answer as somebody wrote it. Raises `Illegal` if it breaks a rule."""

    def amended(self, puzzle: P, options: Options) -> P:
        """The puzzle with the rules that the options add."""
        if options.folded is not None:
            raise InputError(f"--folded is for snakes, not for {self.kind} cubes")
        return puzzle

    @abstractmethod
    def showing(self, result: Result, answer: Any) -> Result:
        """The result with the answer that an `Illegal` holds."""

    @abstractmethod
    def exported(self, model: Any) -> str:
        """An unsolved model as text."""

    def impossible(self, puzzle: P, options: Options, reason: str) -> Result:
        """The result of an obstacle."""
        return Result.of(puzzle, Status.UNSOLVABLE, reason)

    def split(self, puzzle: P, options: Options, search: Search) -> Split | None:
        """The work as shares for several workers, if it can be shared."""
        return None

    def follow_up(self, result: Result, options: Options, search: Search, again: Again) -> Result:
        """Adds whatever is worked out after a solve."""
        return result

    def advise(self, error: InputError, options: Options, search: Search) -> tuple[Suggestion, ...]:
        """Likely corrections to a puzzle that couldn't be read."""
        return ()
