"""Runs every fitting method on a puzzle, and holds each answer against the checked best."""

import platform
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError, Unsupported
from cubeworks.models.families import Puzzle
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Result, Status
from cubeworks.models.run.compare.ledger import Ledger, digest
from cubeworks.models.run.compare.measure import Measurement, measure
from cubeworks.models.run.methods import METHODS, method_named, refuse
from cubeworks.models.run.model_files import Build, variant
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import solve

REPEATS = 3
LIBRARIES = ("cubeworks", "ortools", "networkx", "numba", "numpy", "pandas")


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

    @property
    def paths(self) -> list[Path]:
        """Of the model files."""
        return [method.file.path for method in self.named if method.file and method.file.path]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What the figures depend on."""
        options = self.options
        return {
            "count": options.count,
            "repeats": self.repeats,
            "time_limit": options.time_limit,
            "seed": options.seed,
            "workers": options.workers or cores(),
            "python": platform.python_version(),
            **{library: version(library) for library in LIBRARIES},
        }

    @property
    def terms(self) -> dict[str, Any]:
        """What a run must have been made under, to stand in for a new one."""
        return {**self.settings, "options": self.options.changed}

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
        """Whether it shows a crash or a fault of ours. A modeller's own rules may well differ."""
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


def compare_all(
    puzzles: Sequence[Puzzle], contest: Contest, monitor: Monitor, ledger: Ledger
) -> list[list[Row]]:
    """The rows of each puzzle. After Ctrl-C, those that had been reached."""
    groups: list[list[Row]] = []
    for puzzle in puzzles:
        monitor.on_step(len(groups), len(puzzles))
        if rows := _compare_one(puzzle, contest, monitor, ledger):
            groups.append(rows)
        if monitor.interrupt.is_set():
            break
    return groups


def _compare_one(puzzle: Puzzle, contest: Contest, monitor: Monitor, ledger: Ledger) -> list[Row]:
    options, stated = contest.options, digest([puzzle.name, puzzle.to_dict()])

    def run(method: Method) -> Measurement:
        if reason := method.refusal(puzzle, options.count):
            reason = str(refuse(method, reason, puzzle, options.count))
            return Measurement(Result.of(puzzle, Status.INVALID, reason))
        terms = [stated, method.name, method.file and method.file.text, contest.terms]
        work = partial(measure, puzzle, method, options, contest.repeats, monitor)
        return ledger.measured(terms, puzzle, work)

    def referee() -> Measurement:
        try:
            result = solve(puzzle, options, monitor)
        except Unsupported as reason:
            result = Result.of(puzzle, Status.INVALID, str(reason))
        return Measurement(result, runs=int(not monitor.interrupt.is_set()))

    rows = [Row(m, run(m)) for m in contest.entrants(puzzle) if not monitor.interrupt.is_set()]
    decided = [row for row in rows if row.measured.result.status.decided]
    trusted = [r.measured.result for r in decided if r.method.exact and not r.method.own]
    if decided and not trusted:
        ruling = ledger.measured([stated, contest.terms], puzzle, referee).result
        trusted = [ruling] if ruling.status.decided else []
    best = _best(trusted) if trusted else None
    return [_judge(row, best) for row in rows]


def _best(results: list[Result]) -> Result:
    """A checked answer beats a claim that there is none. Of counts, the commonest wins."""
    votes: Counter[int | None] = Counter(
        result.count for result in results if result.count is not None
    )
    return min(
        results,
        key=lambda r: (r.status != Status.SOLVED, r.cost or 0, r.rolls or 0, -votes[r.count]),
    )


def _judge(row: Row, best: Result | None) -> Row:
    result, differences = row.measured.result, []
    if not result.status.decided:
        illegal = result.status == Status.ERROR and (result.cells, result.route) != (None, None)
        return replace(row, agrees=False) if illegal else row
    if result.status == Status.SOLVED and result.reason:  # the checker's word on an inexact method
        differences.append(result.reason)
    if best is None:
        pass
    elif result.status != best.status:
        differences.append(f"{best.method} finds the puzzle {best.status}")
    elif result.cost != best.cost:
        differences.append(f"the optimum is {best.cost}")
    elif result.count != best.count and None not in (result.count, best.count):
        differences.append(f"{best.method} counts {best.count}")
    elif row.method.exact and result.rolls != best.rolls:
        differences.append(f"{best.method} needs only {best.rolls} rolls")
    if differences:
        return replace(row, agrees=False, difference="; ".join(differences))
    return replace(row, agrees=True if best else None)
