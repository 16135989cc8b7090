"""What the runner knows of a kind of puzzle, and of a method. It never tests a puzzle's type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from cubeworks.models.errors import InputError
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.search import Search

P = TypeVar("P", bound=Puzzle)

Effort = int | Callable[[Search], int] | None
"""How much work `auto` allows a method before it tries the next. A function is called only when
that method is reached. 0 skips the method, and `None` is no limit."""
Wishes = list[tuple[str, Effort]]
"""Methods to try in turn."""

Again = Callable[[Any, Search], Result]
"""Solves another puzzle by the method that was asked for, with no follow-up."""

Solver = Callable[[Any, Search], Outcome[Any]]


class Engine(NamedTuple):
    """What a method runs, once it has been imported."""

    solve: Callable[..., Outcome[Any]]
    """A function of the puzzle and the search. One that runs a model also takes the `file`."""
    script: ModelFile | None = None
    """Our own model, if it runs one."""
    warm_up: Callable[[Any], None] | None = None
    """Compiles its kernels for a puzzle."""
    variant: Callable[[Any], object] = lambda puzzle: None
    """Puzzles of one variant share their compiled kernels."""


_engines: dict[Callable[[], Engine], Engine] = {}
_compiled: set[tuple[object, object]] = set()


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    kind: str
    import_engine: Callable[[], Engine]
    """Called on first use, as solver libraries are slow to import."""
    unit: str
    """What its effort counts."""
    summary: str = ""
    takes: frozenset[str] | None = frozenset()
    """The features that it obeys, or `None` if that is for its own checker to say. A feature not
    listed is refused, never ignored."""
    capacity: Callable[[Any], str | None] = lambda _: None
    """Why it couldn't hold a puzzle, if it couldn't. This imports no solver."""
    exhaustive: bool = True
    """Whether it may be asked for more than one answer."""
    exact: bool = True
    options: frozenset[str] = frozenset()
    """Those of `Options.of_a_model` that it obeys, and `seed` if a seed varies its search."""
    named_only: bool = False
    """Whether `auto` and `compare` leave it out unless it is asked for."""
    builder: str | None = None
    """The function of a model file that it calls. Our searches have none."""
    script: Path | None = None
    """Of our own model."""
    file: ModelFile | None = None
    """A modeller's, which it runs in place of our script."""

    @property
    def ours(self) -> bool:
        """If so, it answers for the puzzle as we state it, and a wrong answer is our fault."""
        return self.file is None

    @property
    def is_model(self) -> bool:
        """Whether it runs a model file, be that ours or a modeller's."""
        return self.builder is not None

    @property
    def model_file(self) -> ModelFile | None:
        """The file that it runs. If that is ours, this imports it."""
        return self.file or (self.import_engine().script if self.is_model else None)

    @property
    def checker(self) -> ModelFile | None:
        """Its file, if that has a checker of its own."""
        return self.file if self.file and self.file.check_answer else None

    def ignores(self, options: Options) -> str | None:
        """Why it can't obey the options, if it can't."""
        lacking = [f"--{name}" for name in options.of_a_model if name not in self.options]
        return f"it has no use for {' or '.join(lacking)}" if lacking else None

    def refusal(self, puzzle: Puzzle, exhaustive: bool = False) -> str | None:
        """Why it can't take the puzzle, if it can't."""
        if self.kind != puzzle.kind:
            return f"it is for {self.kind} cubes"
        if self.ours and puzzle.missing:
            return f"the key '{puzzle.missing}' is missing, which only a model file can do without"
        takes = puzzle.features if self.takes is None else self.takes
        lacking = [words for feature, words in puzzle.features.items() if feature not in takes]
        if exhaustive and not self.exhaustive:
            lacking.append("counting or listing all the answers")
        if lacking:
            return f"it doesn't handle {' or '.join(lacking)}"
        return self.capacity(puzzle)

    def load(self, puzzle: Puzzle, search: Search) -> Solver:
        """The method's function, imported and compiled with the clock stopped."""
        if self.import_engine not in _engines:
            _engines[self.import_engine] = search.prepare(self.import_engine)
        engine = _engines[self.import_engine]
        kernels = (engine.warm_up, engine.variant(puzzle))
        if engine.warm_up and kernels not in _compiled:
            search.prepare(partial(engine.warm_up, puzzle))
            _compiled.add(kernels)
        if self.is_model:
            return partial(engine.solve, file=self.file or engine.script)
        return engine.solve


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

    def total(self, results: list[Any], stopped: str | None, search: Search) -> Outcome[Any]:
        """From the shares' results, and why some are missing, if they are."""


class Family(ABC, Generic[P]):
    """A kind of puzzle."""

    kind: str
    methods: Mapping[str, Method]
    runners: Mapping[str, Method]
    """For each function with which a model file can solve this kind, the method that runs it."""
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
    def judge(self, puzzle: P, answer: str, file: ModelFile | None) -> Verdict:
        """Checks an answer as somebody wrote it. `file` is a modeller's that has `check_answer` or
        `cost_of`, which then stand in for ours."""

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

    def amended(self, puzzle: P, options: Options) -> P:
        """The puzzle as it is to be solved, with the rules that the options add."""
        if options.folded is not None:
            raise InputError(f"--folded is for snakes, not for {self.kind} cubes")
        return puzzle

    def split(self, puzzle: P, search: Search) -> Split | None:
        """The work as shares for several workers, if it can be shared."""
        return None

    def follow_up(self, result: Result, search: Search, again: Again) -> Result:
        """Adds whatever is worked out after a solve."""
        return result

    @abstractmethod
    def illustrated(self, result: Result, puzzle: P, search: Search) -> Result:
        """Adds what takes a search, and is needed only to show the result as `options.shown`."""

    def advise(self, result: Result, error: InputError, search: Search) -> Result:
        """The result for a puzzle that couldn't be read, with what may help to correct it."""
        return result
