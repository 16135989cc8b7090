"""Runs every fitting method on a puzzle, and holds each answer against the checked best."""

import platform
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError, Unsupported
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options, cores
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import Journal, digest
from cubeworks.models.run.compare.measure import Bench, Measurement
from cubeworks.models.run.compare.runs import restored, stored
from cubeworks.models.run.methods import (
    METHODS,
    builder_as_file,
    file_refusal,
    method_for,
    method_named,
    refuse,
    require_no_data,
)
from cubeworks.models.run.solve import solve
from cubeworks.models.search import Monitor

LIBRARIES = ("cubeworks", "ortools", "networkx", "numba", "numpy", "pandas")


def machine() -> str:
    """The hardware, for the record of a measurement."""
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        info = Path("/proc/cpuinfo").read_text(encoding="utf-8")
        if model := re.search(r"model name\s*: (.*)", info):
            processor = model[1] + (" with AVX-512" if "avx512f" in info else "")
    return f"{cores()} cores of {processor}, under {platform.system()}"


@dataclass(frozen=True, kw_only=True)
class Contest:
    """Who takes part, and on what terms."""

    options: Options
    methods: Sequence[str] | None = None
    """`None` for all that fit."""
    variants: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    repeats: int = 3
    seeds: int = 1

    def __post_init__(self) -> None:
        labels = [method.name for method in self.named]
        if twice := {label for label in labels if [*labels, *self.variants].count(label) > 1}:
            raise InputError(f"two methods have the label {min(twice)!r}; rename one's file")
        if taken := set(self.variants) & set(METHODS):
            raise InputError(f"the label {min(taken)!r} is the name of a method")
        for name in ("repeats", "seeds"):
            if (value := getattr(self, name)) < 1:
                raise InputError(f"{name} must be 1 or more, not {value}")
        if self.options.params:
            from cubeworks.models.cpsat.parameters import typed

            typed(dict(self.options.params))

    @cached_property
    def named(self) -> list[Method | ModelSource | ModelFile]:
        """No model file is run for this. `resolve` does that, in another process."""
        return list(map(method_named, dict.fromkeys(self.methods or ())))

    def resolve(self, bench: Bench) -> None:
        self.named[:] = [
            bench.resolve(method, self.options.time_limit)
            if isinstance(method, ModelSource)
            else method
            for method in self.named
        ]

    @property
    def paths(self) -> list[Path]:
        """Of the model files."""
        return [one.path for one in self.named if not isinstance(one, Method) and one.path]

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

    def options_for(self, method: Method | None, seed: int) -> Options:
        params = self.options.params if method and "param" in method.options else ()
        return replace(self.options, seed=seed, params=params, measured=True)

    def entrants(self, puzzle: Puzzle) -> list[Method]:
        if self.methods is None:
            if not self.variants:
                require_no_data(puzzle)
            usual = (
                method for method in METHODS.values() if not (method.named_only or puzzle.data)
            )
            chosen = [method for method in usual if not method.refusal(puzzle, self.options.count)]
        else:
            chosen = []
            for one in self.named:
                if isinstance(one, Method) and one.kind == puzzle.kind:
                    chosen.append(one)
                elif isinstance(one, ModelFile) and not file_refusal(one, puzzle):
                    chosen.append(method_for(one, puzzle))
        variants = (builder_as_file(label, build, puzzle) for label, build in self.variants.items())
        return chosen + [method_for(variant, puzzle) for variant in variants]


@dataclass(frozen=True)
class Row:
    method: Method
    measured: Measurement
    settings: Mapping[str, Any]
    reused: bool = False
    """Whether it was made before, and taken from the journal."""
    agrees: bool | None = None
    """`None` where there is no answer, or nothing to hold it against."""
    difference: str | None = None

    @property
    def checker(self) -> str:
        """Methods that share a checker solve the same puzzle. It is empty for ours."""
        return self.method.file.rules if self.method.file else ""

    @property
    def failed(self) -> bool:
        """Whether it shows a crash or a fault of ours. A modeller's own rules may well differ."""
        ours = self.method.exact and self.method.ours
        return self.measured.result.status == Status.ERROR or (ours and self.agrees is False)


def entered(entries: Iterable[Entry], contest: Contest) -> tuple[list[Puzzle], list[str]]:
    """The puzzles that can be compared, and what is wrong with each of the others."""
    puzzles, faults = [], []
    for entry in entries:
        try:
            if not contest.entrants(puzzle := entry.puzzle()):
                why = f", as the key '{puzzle.missing}' is missing" if puzzle.missing else ""
                raise InputError(
                    f"{entry.origin}: none of the methods can take this {puzzle.kind} cube{why}"
                )
            puzzles.append(puzzle)
        except InputError as error:
            faults.append(str(error))
    return puzzles, faults


class Comparison:
    def __init__(self, contest: Contest, bench: Bench, journal: Journal, monitor: Monitor) -> None:
        self._contest, self._bench, self._journal, self._monitor = contest, bench, journal, monitor
        self._asked: Counter[str] = Counter()

    def run(self, puzzles: Sequence[Puzzle]) -> list[list[Row]]:
        """The rows of each puzzle. After Ctrl-C, those that had been reached."""
        groups: list[list[Row]] = []
        for puzzle in puzzles:
            self._monitor.on_step(len(groups), len(puzzles))
            if rows := self._rows(puzzle):
                groups.append(rows)
        return groups

    def _rows(self, puzzle: Puzzle) -> list[Row]:
        contest, first = self._contest, self._contest.options.seed
        rows = [
            self._row(puzzle, method, seed)
            for seed in range(first, first + contest.seeds)
            for method in contest.entrants(puzzle)
            if not self._monitor.interrupt.is_set()
        ]
        rivals: dict[str, list[Row]] = {}
        for row in rows:
            if row.method.exact and row.measured.result.status.decided:
                rivals.setdefault(row.checker, []).append(row)
        # A file with a checker of its own is held only against others that share it.
        shared = {
            key: found for key, found in rivals.items() if len({r.method.name for r in found}) > 1
        }
        best: dict[str, Result | None] = {key: _best(found) for key, found in shared.items()}
        best[""] = self._ruling(puzzle, rivals.get("", []), rows)
        return [_judge(row, best.get(row.checker)) for row in rows]

    def _ruling(self, puzzle: Puzzle, decided: list[Row], rows: list[Row]) -> Result | None:
        """The answer under the puzzle's own rules. A model can't vouch for its own proof, so if no
        search of ours took part, `auto` is asked."""
        if searches := [row for row in decided if not row.method.is_model]:
            return _best(searches + [row for row in decided if _is_evident(row.measured.result)])
        if evident := [row for row in decided if _is_evident(row.measured.result)]:
            return _best(evident)
        if any(row.measured.result.status.decided and not row.checker for row in rows):
            ruling = self._row(puzzle, None, self._contest.options.seed).measured.result
            if ruling.status.decided:
                return ruling
        ours = [row for row in decided if row.method.ours]
        return _best(ours) if ours else None

    def _row(self, puzzle: Puzzle, method: Method | None, seed: int) -> Row:
        """What came of these terms before, or else a new run. A puzzle that is entered twice is run
        twice. A run that Ctrl-C or a crash cut short isn't kept."""
        contest, journal = self._contest, self._journal
        options, settings = contest.options_for(method, seed), contest.settings | {"seed": seed}
        row = partial(Row, method or METHODS["astar"])
        if method and (reason := method.refusal(puzzle, options.count)):
            reason = str(refuse(method.name, reason, puzzle, options.count))
            return row(Measurement(Result.of(puzzle, Status.INVALID, reason)), settings)
        # The searches are those of release 0.1.0, so its runs of them stand, under its number.
        earlier = [settings | {"cubeworks": "0.1.0"}] * bool(method and not method.is_model)
        keys = [self._key(puzzle, method, options, under) for under in (settings, *earlier)]
        for key, under in zip(keys, (settings, *earlier), strict=True):
            if key in journal:
                return row(restored(journal[key], puzzle), under, reused=True)
        if method:
            measured = self._bench.measure(puzzle, method, options, contest.repeats)
        else:
            try:
                measured = Measurement(solve(puzzle, options, self._monitor), runs=1)
            except Unsupported as refusal:
                measured = Measurement(Result.of(puzzle, Status.INVALID, str(refusal)))
        if measured.runs and not self._monitor.interrupt.is_set():
            journal.append(keys[0], stored(measured))
        return row(measured, settings)

    def _key(self, puzzle: Puzzle, by: Method | None, options: Options, settings: Any) -> str:
        file = by and (by.file.path if by.file else by.script)
        who = [by.name, file and file.read_text(encoding="utf-8", errors="replace")] if by else []
        terms = settings | {"options": replace(options, measured=False).changed}
        self._asked[key := digest([digest([puzzle.name, puzzle.to_dict()]), *who, terms])] += 1
        return f"{key}-{self._asked[key]}"


def _is_evident(result: Result) -> bool:
    """A folding that has passed the checker is all the proof that there is one."""
    return result.cells is not None and result.count is None


def _best(rows: list[Row]) -> Result:
    """A checked answer beats a claim that there is none. Of counts, the commonest wins."""
    results = [row.measured.result for row in rows]
    votes = Counter(result.count for result in results if result.count is not None)
    return min(
        results,
        key=lambda r: (r.status != Status.SOLVED, r.cost or 0, r.rolls or 0, -votes[r.count or 0]),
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
