"""What is asked of a solve, apart from the puzzle."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from cubeworks.models.errors import InputError

Medium = Literal["text", "picture", "page"]


def cores() -> int:
    """The processors that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def is_file(method: str) -> bool:
    """Whether a method is given as the path of a model file."""
    return method.lower().endswith(".py") or "/" in method or os.sep in method


def as_params(given: Iterable[str] | Mapping[str, object] | None) -> tuple[tuple[str, str], ...]:
    """From `NAME=VALUE` words, or from a mapping."""
    if isinstance(given, Mapping):
        return tuple((name, as_typed(value)) for name, value in given.items())
    parts = [word.partition("=") for word in given or ()]
    for name, equals, _ in parts:
        if not equals:
            raise InputError(f"--param takes NAME=VALUE, not {name!r}")
    return tuple((name.strip(), value.strip()) for name, _, value in parts)


def as_typed(value: object) -> str:
    """A parameter's value as it would be typed."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(getattr(value, "name", value))


@dataclass(frozen=True, kw_only=True)
class Options:
    method: str = "auto"
    time_limit: float | None = None
    seed: int = 0
    workers: int | None = None
    """Solver threads. If `None`, as many as help without making the answer depend on timing."""
    spare_cores: int | None = None
    """The cores that this solve may use, where other jobs have the rest."""
    all: bool = False
    count: bool = False
    limit: int | None = None
    raw: bool = False
    trace: bool = False
    twists: bool = False
    folded: str | None = None
    """The moves already made, in place of the puzzle's own."""
    params: tuple[tuple[str, str], ...] = ()
    """CP-SAT's parameters, with their values as they are typed."""
    log: bool = False
    export: Path | None = None
    """Where to write the model, as it is solved."""
    sieve: bool = False
    relaxed: bool = False
    """Whether a model's solutions are reported and counted even if they break the rules."""
    explain: bool = False
    advise: bool = False
    """Whether to look for a slip in the puzzle. A batch and a program don't."""
    measured: bool = False
    """Whether it is a run of a comparison, which gets no follow-up."""
    many: bool = False
    """Whether so many puzzles follow that start-up doesn't matter to `auto`."""
    shown: Medium | None = None
    """The richest form that the result is to be shown in. It gets the steps or heat map for it."""

    def __post_init__(self) -> None:
        method = self.method if is_file(self.method) else self.method.strip().lower()
        if self.raw or self.trace:
            if method not in ("auto", "backtrack"):
                raise InputError(f"--raw and --trace belong to backtrack, not to {method}")
            method = "backtrack"
        object.__setattr__(self, "method", method)
        for name in ("time_limit", "seed", "workers", "limit"):
            if hasattr(number := getattr(self, name), "item"):  # one of numpy's
                object.__setattr__(self, name, number.item())
        if self.time_limit is not None and not 0 < self.time_limit <= math.inf:
            raise InputError(f"the time limit must be more than 0 seconds, not {self.time_limit}")
        if self.limit is not None and not self.all:
            raise InputError("--limit goes with --all")
        for name, least in (("seed", 0), ("workers", 1), ("limit", 1)):
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"the {name} must be {least} or more, not {value}")

    @property
    def exhaustive(self) -> bool:
        return self.all or self.count or self.raw

    @property
    def threads(self) -> int:
        """The most that a method may keep busy. Threads find foldings in no fixed order, so a limit
        on their number runs on one."""
        return 1 if self.limit else self.workers or self.spare_cores or cores()

    @property
    def of_a_model(self) -> list[str]:
        """The options in use that only a model can obey."""
        used = {"param": self.params, "log": self.log, "export": self.export, "sieve": self.sieve}
        used["relaxed"] = self.relaxed
        return [option for option, value in used.items() if value]

    @property
    def changed(self) -> dict[str, object]:
        """Those that aren't at their defaults, by name."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}
