"""What is asked of a solve, apart from the puzzle."""

import math
import os
from dataclasses import dataclass, fields

from cubeworks.models.errors import InputError


def cores() -> int:
    """The processors that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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
    advise: bool = False
    """Whether to look for a slip in the puzzle. A batch and a program don't."""
    many: bool = False
    """Whether so many puzzles follow that start-up doesn't matter to `auto`."""

    def __post_init__(self) -> None:
        method = self.method.strip().lower()
        if self.raw or self.trace:
            if method not in ("auto", "backtrack"):
                raise InputError(f"--raw and --trace belong to backtrack, not to {method}")
            method = "backtrack"
        object.__setattr__(self, "method", method)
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
    def changed(self) -> dict[str, object]:
        """Those that aren't at their defaults, by name."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}
