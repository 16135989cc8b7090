"""What the runner knows of a kind of puzzle. It never tests a puzzle's type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from cubeworks.models.errors import InputError
from cubeworks.models.method import Method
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
AutoOrder = list[tuple[str, Effort]]
"""Methods to try in turn."""

SolveAgain = Callable[[Any, Search], Result]
"""Solves another puzzle by the method that was asked for, with no follow-up."""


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
    def auto_order(self, puzzle: P, options: Options) -> AutoOrder:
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

    def follow_up(self, result: Result, search: Search, solve_again: SolveAgain) -> Result:
        """Adds whatever is worked out after a solve."""
        return result

    @abstractmethod
    def illustrated(self, result: Result, puzzle: P, search: Search) -> Result:
        """Adds what takes a search, and is needed only to show the result as `options.shown`."""

    def advise(self, result: Result, error: InputError, search: Search) -> Result:
        """The result for a puzzle that couldn't be read, with what may help to correct it."""
        return result
