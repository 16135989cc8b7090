"""Runs every fitting method on a puzzle, and holds each answer against the checked best."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from cubeworks.models.errors import InputError, Unsupported
from cubeworks.models.families import Puzzle
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.measure import Measurement, measure
from cubeworks.models.run.methods import METHODS, method_named, refuse
from cubeworks.models.run.model_files import Build, variant
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve

TIME_LIMIT = 60.0
REPEATS = 3


@dataclass(frozen=True, kw_only=True)
class Contest:
    """Who takes part, and on what terms."""

    options: Options
    methods: Sequence[str] | None = None
    """`None` for all that fit."""
    variants: Mapping[str, Build] = field(default_factory=dict)
    repeats: int = REPEATS

    def __post_init__(self) -> None:
        labels = [method.name for method in self.named]
        if twice := {label for label in labels if [*labels, *self.variants].count(label) > 1}:
            raise InputError(f"two methods have the label {min(twice)!r}; rename one's file")
        if taken := set(self.variants) & set(METHODS):
            raise InputError(f"the label {min(taken)!r} is the name of a method")
        if self.repeats < 1:
            raise InputError(f"repeats must be 1 or more, not {self.repeats}")

    @cached_property
    def named(self) -> list[Method]:
        return list(map(method_named, dict.fromkeys(self.methods or ())))

    def entrants(self, puzzle: Puzzle) -> list[Method]:
        if self.methods is None:
            chosen = [
                m
                for m in METHODS.values()
                if not (m.named_only or m.refusal(puzzle, self.options.count))
            ]
        else:
            chosen = [m for m in self.named if m.kind == puzzle.kind]
        return chosen + [variant(label, build, puzzle) for label, build in self.variants.items()]


@dataclass(frozen=True)
class Row:
    method: Method
    measured: Measurement
    agrees: bool | None = None
    """`None` where there is no answer, or nothing to hold it against."""
    difference: str | None = None

    @property
    def failed(self) -> bool:
        """Whether this shows a fault of ours."""
        ours = self.method.exact and not self.method.own
        return self.measured.result.status == Status.ERROR or (ours and self.agrees is False)


def entered(entries: Iterable[Entry], contest: Contest) -> tuple[list[Puzzle], list[str]]:
    """The puzzles that can be compared, and what is wrong with each of the others."""
    puzzles, faults = [], []
    for entry in entries:
        try:
            if not contest.entrants(puzzle := entry.puzzle()):
                raise InputError(
                    f"{entry.origin}: none of the methods can take this {puzzle.kind} cube"
                )
            puzzles.append(puzzle)
        except InputError as error:
            faults.append(str(error))
    return puzzles, faults


def compare_one(puzzle: Puzzle, contest: Contest, monitor: Monitor) -> list[Row]:
    rows = list(_run(puzzle, contest, monitor))
    decided = [row for row in rows if row.measured.result.status.decided]
    trusted = [r.measured.result for r in decided if r.method.exact and not r.method.own]
    if decided and not trusted:
        try:
            trusted = [r for r in [solve(puzzle, contest.options, monitor)] if r.status.decided]
        except Unsupported:
            trusted = []
    best = _best(trusted) if trusted else None
    return [_judge(row, best) if row in decided else row for row in rows]


def _run(puzzle: Puzzle, contest: Contest, monitor: Monitor) -> Iterator[Row]:
    for method in contest.entrants(puzzle):
        if monitor.interrupt.is_set():
            return
        if reason := method.refusal(puzzle, contest.options.count):
            reason = str(refuse(method, reason, puzzle, contest.options.count))
            yield Row(method, Measurement(Result.of(puzzle, Status.INVALID, reason)))
        else:
            yield Row(method, measure(puzzle, method, contest.options, contest.repeats, monitor))


def _best(results: list[Result]) -> Result:
    """A checked answer beats a claim that there is none. Of counts, the commonest wins."""
    votes = Counter(result.count for result in results)
    return min(
        results,
        key=lambda r: (r.status != Status.SOLVED, r.cost or 0, r.rolls or 0, -votes[r.count]),
    )


def _judge(row: Row, best: Result | None) -> Row:
    result, differences = row.measured.result, []
    if result.status == Status.SOLVED and result.reason:  # the checker's word on an inexact method
        differences.append(result.reason)
    if best is None:
        pass
    elif result.status != best.status:
        differences.append(f"{best.method} finds the puzzle {best.status}")
    elif result.cost != best.cost:
        differences.append(f"the optimum is {best.cost}")
    elif result.count != best.count:
        differences.append(f"{best.method} counts {best.count}")
    elif row.method.exact and result.rolls != best.rolls:
        differences.append(f"{best.method} needs only {best.rolls} rolls")
    if differences:
        return replace(row, agrees=False, difference="; ".join(differences))
    return replace(row, agrees=True if best else None)
