"""What the runner knows of a kind of puzzle, and of a method. It never tests a puzzle's type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, Generic, Protocol, TypeVar

from cubeworks.models.errors import InputError
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status, Suggestion, Verdict
from cubeworks.models.search import Search

P = TypeVar("P", bound=Puzzle)

Effort = int | Callable[[Search], int] | None
"""After which the next method takes over. One that takes work to tell is asked for when its turn
comes, and 0 passes the method by."""
Wishes = list[tuple[str, Effort]]
"""Methods to try in turn."""

Again = Callable[[Any, Search], Result]
"""Solves another puzzle by the method that was asked for, with no follow-up."""

_modules: dict[str, Any] = {}
_warm: set[object] = set()


@dataclass(frozen=True)
class Method:
    name: str
    kind: str | None
    """`None` for a modeller's file that may be for either."""
    entry: str
    """Its function `(puzzle, search) -> Outcome`, as `.module:name` within `cubeworks.models`.

    The module is imported on first use. It may have a `warm_up(puzzle)` that compiles, once for
    each `variant(puzzle)`."""
    unit: str
    """What its effort counts."""
    summary: str = ""
    takes: str | None = ""
    """The features that it obeys, or `None` if that is for its own checker to say. A feature not
    listed is refused, never ignored."""
    capacity: Callable[[Any], str | None] = lambda _: None
    """Why it couldn't hold a puzzle, if it couldn't. This imports no solver."""
    exhaustive: bool = True
    """Whether it may be asked for more than one answer."""
    exact: bool = True
    file: ModelFile | None = None
    """The model that it builds, which its function takes as a third argument."""
    options: str = ""
    """Those of `Options.of_a_model` that it obeys, and `seed` if a seed varies its search."""
    named_only: bool = False
    """Whether `auto` and `compare` leave it out unless it is asked for."""

    @property
    def ours(self) -> bool:
        """If so, it answers for the puzzle as we state it, and a wrong answer is our fault."""
        return self.file is None or self.file.module is not None

    @property
    def checker(self) -> ModelFile | None:
        """Its file, if that states a puzzle of its own."""
        return self.file if self.file and self.file.checks else None

    def running(self) -> AbstractContextManager[None]:
        return nullcontext() if self.ours or not self.file else self.file.running()

    def ignores(self, options: Options) -> str | None:
        """Why it can't obey the options, if it can't."""
        lacking = [f"--{name}" for name in options.of_a_model if name not in self.options.split()]
        return f"it has no use for {' or '.join(lacking)}" if lacking else None

    def refusal(self, puzzle: Puzzle, exhaustive: bool = False) -> str | None:
        """Why it can't take the puzzle, if it can't."""
        if self.kind not in (None, puzzle.kind):
            return f"it is for {self.kind} cubes"
        if self.ours and puzzle.missing:
            return f"the key '{puzzle.missing}' is missing, which only a model file can do without"
        takes = puzzle.features if self.takes is None else self.takes.split()
        lacking = [words for feature, words in puzzle.features.items() if feature not in takes]
        if exhaustive and not self.exhaustive:
            lacking.append("counting or listing all the answers")
        return f"it doesn't handle {' or '.join(lacking)}" if lacking else self.capacity(puzzle)

    def load(self, puzzle: Puzzle, search: Search) -> Callable[[Any, Search], Outcome[Any]]:
        """The method's function, imported and compiled with the clock stopped."""
        name, function = self.entry.format(kind=puzzle.kind).split(":")
        if name not in _modules:
            _modules[name] = search.prepare(lambda: import_module(name, "cubeworks.models"))
        module = _modules[name]
        variant = (name, module.variant(puzzle) if hasattr(module, "variant") else None)
        if hasattr(module, "warm_up") and variant not in _warm:
            search.prepare(lambda: module.warm_up(puzzle))
            _warm.add(variant)
        if file := self.file:
            search.prepare(lambda: file.names)
        return partial(getattr(module, function), **({"file": file} if file else {}))


class Split(Protocol):
    """One long search as shares that can be done anywhere, in any order."""

    @property
    def shares(self) -> Sequence[Any]:
        """Of about equal size. There is just one if the work isn't worth sharing."""

    @property
    def terms(self) -> Mapping[str, object]:
        """What the shares' results depend on, by name."""

    def work(self, share: Any, search: Search) -> Any:
        """One share's result, fit for JSON."""

    def is_sound(self, found: Any) -> bool:
        """Whether a stored result that has no checksum is at least well formed."""

    def total(self, results: list[Any], stopped: str | None, search: Search) -> Outcome[Any]:
        """From the shares' results, and why some are missing, if they are."""


class Family(ABC, Generic[P]):
    """A kind of puzzle."""

    kind: str
    methods: Mapping[str, Method]
    options: tuple[str, ...] = ()
    """Of the command line, that mean nothing to other families."""

    @abstractmethod
    def obstacle(self, puzzle: P) -> str | None:
        """A cheap proof, in words, that there is no answer."""

    @abstractmethod
    def wishes(self, puzzle: P, options: Options) -> Wishes:
        """What `auto` would like to try. This never depends on the clock."""

    @abstractmethod
    def broken_rule(self, puzzle: P, answer: Any) -> str | None:
        """What our checker finds wrong with an answer."""

    @abstractmethod
    def showing(self, result: Result, answer: Any) -> Result:
        """The result with this answer, be it legal or not."""

    @abstractmethod
    def completed(
        self, puzzle: P, outcome: Outcome[Any], options: Options, by: Method | None
    ) -> dict[str, Any]:
        """The result's fields for the outcome's answers. Raises `Illegal` if one breaks a rule."""

    @abstractmethod
    def judge(self, puzzle: P, answer: str, checker: ModelFile | None) -> Verdict:
        """Checks an answer as somebody wrote it, by our rules or else by the checker's."""

    def result(
        self, puzzle: P, outcome: Outcome[Any], options: Options, method: Method | None = None
    ) -> Result:
        found = Status.SOLVED if outcome.answers or outcome.count else Status.UNSOLVABLE
        status = Status.STOPPED if outcome.stopped else found
        reason = outcome.stopped or (None if found == Status.SOLVED else outcome.proof)
        fields: dict[str, Any] = outcome.details | {
            "reason": reason,
            "assumed": outcome.assumed or None,
        }
        if outcome.stopped:
            fields["count_at_least"] = outcome.count
        elif options.exhaustive:
            fields["count"] = outcome.count if found == Status.SOLVED else 0
        return Result.of(
            puzzle, status, **fields | self.completed(puzzle, outcome, options, method)
        )

    def amended(self, puzzle: P, search: Search) -> P:
        """The puzzle as it is to be solved, with the rules that the options add."""
        if search.options.folded is not None:
            raise InputError(f"--folded is for snakes, not for {self.kind} cubes")
        return puzzle

    def split(self, puzzle: P, search: Search) -> Split | None:
        """The work as shares for several workers, if it can be shared."""
        return None

    def forerunners(self, puzzle: P) -> Iterator[tuple[Sequence[object], Split]]:
        """Each split that a journal of version 1 might hold, after what its digest hashed."""
        return iter(())

    def follow_up(self, result: Result, search: Search, again: Again) -> Result:
        """Adds whatever is worked out after a solve."""
        return result

    @abstractmethod
    def illustrated(self, result: Result, puzzle: P, search: Search) -> Result:
        """Adds what takes a search, and is needed only to show the result as `options.shown`."""

    def advise(self, error: InputError, search: Search) -> tuple[Suggestion, ...]:
        """Likely corrections to a puzzle that couldn't be read."""
        return ()
