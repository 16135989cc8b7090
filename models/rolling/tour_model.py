"""The parts of a tour's CP-SAT model, which `tour.py` fills in. This imports no solver."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cubeworks.models.rolling.die import Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle

if TYPE_CHECKING:
    import networkx as nx
    from ortools.sat.python.cp_model import CpModel, IntVar


@dataclass
class TourModel:
    """A tour's unsolved CP-SAT model. A state is a node of its graph."""

    puzzle: RollingPuzzle
    graph: nx.DiGraph[Any] = field(repr=False)
    """The states that the die can reach, and the legal rolls between them."""
    cp: CpModel = field(repr=False)
    starts: dict[Any, IntVar] = field(repr=False)
    """`starts[state]` is true if the die starts like that."""
    lands: dict[Cell, dict[Any, IntVar]] = field(repr=False)
    """`lands[cell][state]` is true if the die lands on that cell like that."""
    rolls: dict[tuple[Cell, Cell], IntVar] = field(repr=False)
    """`rolls[here, there]` is true if the die rolls from one cell to the other."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """CP-SAT's parameters, by name."""
    values: dict[str, Any] = field(default_factory=dict)
    """Any expressions of yours that the result should report, by name."""
