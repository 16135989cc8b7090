"""What came of one puzzle, whichever method worked on it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from cubeworks.models.drawing import Drawings
from cubeworks.models.drawing_json import drawings_to_json
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.rolling.die import Die
from cubeworks.models.rolling.frame import Heat
from cubeworks.models.rolling.route import Route
from cubeworks.models.snake.puzzle import Folding
from cubeworks.models.snake.shape import Cell
from cubeworks.models.snake.twists.linkage import Twist

if TYPE_CHECKING:
    import pandas as pd


class Status(StrEnum):
    """How a puzzle ended. With several puzzles, the one listed first here decides the exit."""

    ERROR = "error"
    INVALID = "invalid"
    STOPPED = "stopped"
    UNSOLVABLE = "unsolvable"
    SOLVED = "solved"

    @property
    def exit_code(self) -> int:
        return {"solved": 0, "unsolvable": 1, "invalid": 2, "stopped": 3, "error": 4}[self]

    @property
    def decided(self) -> bool:
        return self in (Status.SOLVED, Status.UNSOLVABLE)

    @classmethod
    def worst(cls, statuses: Iterable[Status]) -> Status:
        return min(statuses, key=list(cls).index, default=cls.SOLVED)


@dataclass(frozen=True)
class Suggestion:
    """A chain that folds and is one slip away from the chain that was typed."""

    chain: str
    slip: str
    """What would have gone wrong, and where to recount."""
    toy: str | None = None
    """The bundled toy that has this chain."""


CHOICES = 200
"""The most foldings or routes that a page offers."""
SCALAR_KEYS = (
    *("name", "kind", "method", "seconds", "status", "reason", "chain", "notation"),
    *("count", "distinct", "count_at_least", "cost", "rolls", "route", "best_cost"),
    *("objective", "bound", "conflict", "conflict_minimal", "locked", "keep"),
)


@dataclass(frozen=True, kw_only=True)
class Result:
    """The fields are the keys of the JSON output, and are `None` where they don't apply."""

    name: str
    status: Status
    kind: str | None = None
    method: str | None = None
    seconds: float | None = None
    reason: str | None = None

    chain: str | None = None
    notation: str | None = None
    cells: Folding | None = None
    count: int | None = None
    distinct: int | None = None
    placements: int | None = None
    """Beside a count: the solutions with no images merged."""
    count_at_least: int | None = None
    foldings: tuple[Folding, ...] | None = field(default=None, repr=False)
    raw: tuple[tuple[Cell, ...], ...] | None = field(default=None, repr=False)
    suggestions: tuple[Suggestion, ...] | None = None
    flat: Folding | None = field(default=None, repr=False)
    twists: tuple[Twist, ...] | None = field(default=None, repr=False)
    locked: bool | None = None
    keep: int | None = None
    conflict: str | None = None
    conflict_pins: tuple[int, ...] | None = None
    conflict_minimal: bool | None = None

    cost: int | None = None
    rolls: int | None = None
    route: Route | None = None
    best_cost: int | None = None
    die: Die | None = None
    routes: tuple[Route, ...] | None = field(default=None, repr=False)

    stats: dict[str, float] | None = field(default=None, repr=False)
    objective: float | None = None
    bound: float | None = None
    applied: dict[str, Any] | None = field(default=None, repr=False)
    values: dict[str, Any] | None = None
    states: tuple[dict[str, Any], ...] | None = field(default=None, repr=False)
    trail: tuple[dict[str, Any], ...] | None = field(default=None, repr=False)
    """Under a `checker`, for each node of the route: its `cell`, its `cells` and the `cost`."""
    other_trails: tuple[tuple[dict[str, Any], ...], ...] | None = field(default=None, repr=False)
    """Likewise for the listed `routes` after the first, as far as a page offers them."""
    drawings: Drawings | None = field(default=None, repr=False)
    """How the first answers look, by the model file's `draw_answer`; or the puzzle, with none."""
    assumed: tuple[str, ...] | None = None
    broken_rule: str | None = None
    """Under `relaxed`, a rule of the puzzle that the answer shown breaks."""
    own_rules: bool = False
    """Whether it is the verdict of a modeller's model, which may differ from the puzzle's."""
    checker: str | None = None
    """The model file whose own `check_answer` stood in for ours."""
    stated_rules: tuple[str, ...] | None = field(default=None, repr=False)
    """The paragraphs of prose in that file's docstring."""

    file: str | None = None
    puzzle: Puzzle | None = field(default=None, repr=False)

    # Not in the JSON.
    uncounted: str | None = None
    """Why a count or a list that was asked for is missing from a solved puzzle."""
    traceback: str | None = field(default=None, repr=False)
    """Of an error in a modeller's file."""
    workers: int | None = None
    """The threads that the method kept busy."""
    effort: int = 0
    unit: str = field(default="", repr=False)
    """Nodes, states or branches, whichever the method counts as its effort."""
    nodes_by_depth: tuple[int, ...] = field(default=(), repr=False)
    improvements: tuple[tuple[float, float], ...] = field(default=(), repr=False)
    """The seconds at which the method found each better answer, and that answer's cost."""
    plans: dict[Folding, tuple[Twist, ...] | None] | None = field(default=None, repr=False)
    """For showing: the twists for each folding that was decided, or `None` for a locked one."""
    heat: Heat | None = field(default=None, repr=False)
    """For showing: the least cost of standing on each cell around the route."""

    @staticmethod
    def of(puzzle: Puzzle, status: Status, reason: str | None = None, **fields: Any) -> Result:
        fields.update(name=puzzle.name, kind=puzzle.kind, file=puzzle.file, puzzle=puzzle)
        return Result(status=status, reason=reason, **fields)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        record = {key: getattr(self, key) for key in SCALAR_KEYS}
        record["status"] = self.status.value
        record["route"] = None if self.route is None else str(self.route)
        if self.seconds is not None:
            record["seconds"] = round(self.seconds, 6)
        if self.cells is not None:
            record["cells"] = _lists(self.cells)
        if self.foldings is not None:
            record["foldings"] = [_lists(folding) for folding in self.foldings]
        if self.routes is not None:
            record["routes"] = list(map(str, self.routes))
            record["dice"] = [route.die._asdict() for route in self.routes if route.die] or None
        record["die"] = self.die._asdict() if self.die else None
        if self.raw is not None:
            record["raw"] = [_lists(directions) for directions in self.raw]
        if self.suggestions:
            record["suggestions"] = [_present(vars(one)) for one in self.suggestions]
        if self.flat is not None and self.twists is not None:
            record.update(flat=_lists(self.flat), twists=[one._asdict() for one in self.twists])
        record["conflict_pins"] = list(self.conflict_pins) if self.conflict_pins else None
        record.update(placements=self.placements, broken_rule=self.broken_rule)
        record.update(stats=self.stats, applied=self.applied, values=self.values)
        for key in ("states", "trail", "assumed", "stated_rules"):
            record[key] = getattr(self, key) and list(getattr(self, key))
        record["other_trails"] = self.other_trails and list(map(list, self.other_trails))
        record["drawings"] = self.drawings and drawings_to_json(self.drawings)
        record.update(own_rules=self.own_rules or None, checker=self.checker, file=self.file)
        for key in ("applied", "values", "states"):  # these hold whatever a modeller put there
            record[key] = _with_finite_numbers(record[key])
        record["puzzle"] = self.puzzle and self.puzzle.to_dict(brief=True)
        return _present(record)

    def to_frame(self) -> pd.DataFrame:
        """The rows that `--csv` writes."""
        from cubeworks import _frame

        return _frame(self)

    def _repr_png_(self) -> bytes | None:
        """A notebook shows the answer as a picture."""
        from cubeworks import _picture

        return _picture(self) if isinstance(self.puzzle, Puzzle) else None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What `check` says of somebody's own answer."""

    legal: bool
    reason: str | None = None
    """The first rule that the answer breaks, or why the optimum isn't known."""
    cost: int | None = None
    rolls: int | None = None
    optimum: int | None = None
    end: tuple[int, int] | None = None
    """The cell on which a route ends."""
    die: Die | None = None
    """How the die stands there."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `check --json` prints, without the puzzle's name."""
        return _present(vars(self) | {"die": self.die and self.die._asdict()})

    def __bool__(self) -> bool:
        return self.legal


def _lists(cells: Iterable[Cell]) -> list[list[int]]:
    return [list(cell) for cell in cells]


def _with_finite_numbers(value: Any) -> Any:
    """JSON has no infinity and no NaN, so those become the text "inf", "-inf" and "nan"."""
    if isinstance(value, dict):
        return {key: _with_finite_numbers(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_with_finite_numbers(part) for part in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _present(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value is not None}
