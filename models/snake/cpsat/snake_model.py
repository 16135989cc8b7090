"""A snake's unsolved CP-SAT model. Importing this doesn't import OR-Tools."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cubeworks.models.snake.plans import stiffest_order
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Cell

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

STRENGTHENINGS = ("degrees", "straights", "strategy")


@dataclass(repr=False)
class SnakeModel:
    """A snake's unsolved model. Add rules of your own to `cp`, in terms of `at`."""

    puzzle: SnakePuzzle
    cp: CpModel
    at: list[dict[Cell, IntVar]]
    """`at[cubelet][cell]` is true if that cubelet, counted from 0, is on that cell."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The CP-SAT parameters that it is solved with."""
    values: dict[str, Any] = field(default_factory=dict)
    """Any expressions of yours that the result should report, by name."""
    empty: dict[Cell, LinearExpr | int] = field(default_factory=dict)
    """Whether a cell holds no cubelet."""

    wanted: Collection[str] = STRENGTHENINGS
    """The strengthenings that the script's rules are to add."""
    joined: dict[tuple[Cell, Cell], IntVar] = field(default_factory=dict)
    """With `degrees`, whether the cord runs between two cells."""
    straight: dict[Cell, IntVar] = field(default_factory=dict)
    """With `straights`, whether the cord runs straight through a cell."""
    order: list[IntVar] = field(default_factory=list)
    """With `strategy`, the Booleans of `at` in the order in which the solver tries them."""

    restated: list[str] = field(default_factory=list)
    """The rules that `strengthen` has stated again, so that they hold whatever else it says."""
    assumed_symmetries: int = 0
    """How many symmetries `symmetry_breaking=True` has broken, without a test."""

    @property
    def strengthenings(self) -> list[str]:
        """The names of those that it has."""
        parts = {"degrees": self.joined, "straights": self.straight, "strategy": self.order}
        return [name for name, variables in parts.items() if variables]

    def stiffest_first(self) -> list[dict[Cell, IntVar]]:
        """The cubelets of `at` along the chain, from where it has most straight joints."""
        return [self.at[cubelet] for cubelet in stiffest_order(self.puzzle)]

    def __repr__(self) -> str:
        size = f"{len(self.cp.proto.variables):,} variables"
        return f"<SnakeModel of {self.puzzle.name}: {size}, strengthenings {self.strengthenings}>"


def as_snake_model(model: Any) -> SnakeModel | None:
    """The model itself, or what `strengthen` has made of a formulation of another class."""
    return model if isinstance(model, SnakeModel) else getattr(model, "strengthened", None)
