"""Who takes part in a comparison, and on what terms."""

import platform
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Entry
from cubeworks.models.method import Method
from cubeworks.models.model_file import ModelFile, ModelSource
from cubeworks.models.options import Options, cores
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.run.compare.measure import Bench
from cubeworks.models.run.methods import (
    METHODS,
    builder_as_file,
    file_refusal,
    method_for,
    method_named,
    require_no_data,
)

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
        """No model file is run for this. `outline_files` does that, in another process."""
        return list(map(method_named, dict.fromkeys(self.methods or ())))

    def outline_files(self, bench: Bench) -> None:
        """Learns which functions each model file has. That must come before `entrants`."""
        for place, one in enumerate(self.named):
            if isinstance(one, ModelSource):
                self.named[place] = bench.outline(one, self.options)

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
        """The methods that get a row for this puzzle."""
        if self.methods is None and not self.variants:
            require_no_data(puzzle)
        chosen = [one for one in self._candidates() if not self._why_left_out(one, puzzle)]
        chosen += [builder_as_file(label, build, puzzle) for label, build in self.variants.items()]
        return [method_for(one, puzzle) for one in chosen]

    def left_out(self, puzzle: Puzzle) -> dict[str, str]:
        """The methods that get no row for this puzzle, each with the reason."""
        reasons = {one.name: self._why_left_out(one, puzzle) for one in self._candidates()}
        return {name: reason for name, reason in reasons.items() if reason}

    def _candidates(self) -> list[Method | ModelFile]:
        if self.methods is None:
            return [method for method in METHODS.values() if not method.named_only]
        return [one for one in self.named if not isinstance(one, ModelSource)]

    def _why_left_out(self, candidate: Method | ModelFile, puzzle: Puzzle) -> str | None:
        """A method that was named, and is for this kind, gets a row even if it must refuse."""
        if isinstance(candidate, ModelFile):
            return file_refusal(candidate, puzzle)
        if self.methods is not None and candidate.kind == puzzle.kind:
            return None
        if puzzle.data and candidate.kind == puzzle.kind:
            return "it can't read [data]"
        return candidate.refusal(puzzle, self.options.count)


def entered(entries: Iterable[Entry], contest: Contest) -> tuple[list[Puzzle], list[str]]:
    """The puzzles that can be compared, and what is wrong with each of the others."""
    puzzles, faults = [], []
    for entry in entries:
        try:
            puzzle = entry.puzzle()
            if not contest.entrants(puzzle):
                why = f", as the key '{puzzle.missing}' is missing" if puzzle.missing else ""
                raise InputError(
                    f"{entry.origin}: none of the methods can take this {puzzle.kind} cube{why}"
                )
            puzzles.append(puzzle)
        except InputError as error:
            faults.append(str(error))
    return puzzles, faults
