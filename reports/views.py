"""The one view of a result, which words it for the terminal, the page and the picture alike.

A family's folder has its `view`, and lays that out in `text`, `page` and `plot`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar, cast

from cubeworks.models.drawing import Drawing
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.reports.captions import BRIEF, abridged, model_size, named, spent
from cubeworks.reports.marks import Look, key_of

P = TypeVar("P", bound=Puzzle)


class View(ABC, Generic[P]):
    COLUMNS: ClassVar[Sequence[str]]
    rows: Callable[[Result], Iterable[Sequence[Any]]]
    """What `--csv` writes under those columns."""
    locked = False
    """Whether the puzzle is solved on paper only."""

    def __init__(self, result: Result) -> None:
        if result.status == Status.ERROR:  # an answer that breaks the rules can't be drawn
            result = replace(result, cells=None, route=None, rolls=None, drawings=None)
        self.result, self.puzzle = result, cast(P, result.puzzle)

    @abstractmethod
    def setting(self) -> str:
        """The puzzle, in a phrase."""

    def rules(self, brief: bool = True) -> Iterator[str]:
        """Data that is too long is named, or left to the drawing if there is one."""
        data, most, parts = self.puzzle.data, BRIEF if brief else 20 * BRIEF, []
        for name, value in data.items():
            if len(text := named({name: value}, most)) <= most:
                parts.append(text)
            elif not self.result.drawings:
                parts.append(f"{name} (too long to show)")
        if parts:
            yield f"Its data: {abridged(', '.join(parts), 3 * most)}."

    def key_to_marks(self) -> list[tuple[Look, str]]:
        return key_of(self.result.drawings or ())

    def series(self, number: int) -> tuple[Drawing, ...]:
        """The model file's drawings of the answer with this number, counted from 0, if any."""
        drawings = self.result.drawings or ()
        return drawings[number] if number < len(drawings) else ()

    def verdict(self) -> str:
        status, reason = self.result.status, self.result.reason
        joint = ", but" if status == Status.SOLVED else ":"
        return f"{status.capitalize()}{joint} {reason}." if reason else ""

    def findings(self, quoting_rules: bool = False) -> Iterator[str]:
        """What belongs in the heading, under the verdict. A page goes on to quote the rules."""
        if quoting_rules and self.result.stated_rules:
            yield "Its rules are below."
        else:
            yield from self.whose_rules()
        yield from self.results()

    def whose_rules(self) -> Iterator[str]:
        if checker := self.result.checker:
            yield f"The rules are those of the model {checker}, which checks its own answers."
        elif self.result.own_rules:
            yield f"This is the verdict of the model {self.result.method}, under its own rules."

    def results(self) -> Iterator[str]:
        """The cost, the count and the like."""
        if broken := self.result.broken_rule:
            yield f"The answer shown is relaxed, and breaks a rule of the puzzle: {broken}."

    def notes(self, brief: bool = False) -> Iterator[str]:
        """What a model came to, and what the verdict rests on."""
        yield from self.objective()
        if values := self.result.values:
            yield f"The model's values: {named(values, BRIEF if brief else 20 * BRIEF)}."
        yield from (f"Assumed: {sentence}" for sentence in self.result.assumed or ())

    def applied(self) -> Iterator[str]:
        """What was added to a model. Its parameters are left to the JSON and the log."""
        if applied := self.result.applied:
            group = applied["symmetries"]
            yield (
                f"Strengthenings: {', '.join(applied['strengthenings']) or 'none'}. "
                f"Symmetries broken: {group if group > 1 else 'none'}."
            )

    def objective(self, remark: str = "") -> Iterator[str]:
        objective, bound = self.result.objective, self.result.bound
        if objective is not None:
            known = "not proved best" if bound is None else f"with a bound of {bound}"
            proved = "the best" if bound == objective else known
            yield f"The model's objective{remark} is {objective}, {proved}."

    def work(self, remark: str = "") -> Iterator[str]:
        """Who searched, and for how long. A picture leaves it out, as it varies from run to run."""
        result = self.result
        verb = {Status.SOLVED: "Solved", Status.UNSOLVABLE: "Proved"}.get(result.status, "Searched")
        if result.stats:
            work = f": {model_size(result.stats)}"
        else:
            work = f" ({spent(result.effort, result.unit)}{remark})" if result.effort else ""
        if result.seconds is not None and (work or verb != "Proved"):
            yield f"{verb} by {result.method} in {result.seconds:.3f} s{work}."
