"""Why a chain can't be folded: a set of joints and pins that conflict, with none to spare.

Each joint and pin is a *demand*. Drop one: if the rest still conflict it wasn't needed, and nor was
any that the proof did without. If they fold, it is needed, and stays so as others are dropped.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ortools.sat.python import cp_model

from cubeworks.models import cpsat
from cubeworks.models.errors import Stopped
from cubeworks.models.family import Again
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.search import Search
from cubeworks.models.snake.cpsat.solve import settings
from cubeworks.models.snake.cpsat.strengthenings import strengthen
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle

Demand = tuple[str, int]
"""A cubelet's "joint" or its "pin"."""


def explained(result: Result, puzzle: SnakePuzzle, search: Search, again: Again) -> Result:
    """Only the stock model can be given switches. Any other is solved again for each question."""
    search.exhaustive = search.log = False
    cpsat_method = METHODS["cpsat"]
    plain = not (
        result.own_rules or puzzle.folded or cpsat_method.own or cpsat_method.refusal(puzzle)
    )
    demands = [("joint", k) for k, joint in enumerate(puzzle.joints) if joint in (STRAIGHT, TURN)]
    demands += [("pin", cubelet) for cubelet, _ in puzzle.pins]
    needed: list[Demand] = []
    with suppress(Stopped):
        core = _Switched(puzzle, search).core if plain else partial(_solved, puzzle, search, again)
        while demands:
            search.note = f"explaining: {len(needed)} needed, {len(demands)} to try"
            if (enough := core(needed + demands[:-1])) is None:
                needed.append(demands.pop())
            else:
                demands = [demand for demand in demands if demand in enough]
    conflict = _relaxed(puzzle, needed + demands)
    pins = tuple(sorted(cubelet + 1 for cubelet, _ in conflict.pins))
    return replace(
        result, conflict=conflict.chain, conflict_pins=pins or None, conflict_minimal=not demands
    )


def _relaxed(puzzle: SnakePuzzle, demands: list[Demand]) -> SnakePuzzle:
    kept, first = set(demands), 0 if puzzle.loop else 1
    chain = (j if ("joint", k) in kept else SLOT for k, j in enumerate(puzzle.chain, first))
    pins = (pin for pin in puzzle.pins if ("pin", pin[0]) in kept)
    return replace(puzzle, chain="".join(chain), pins=tuple(pins))


def _solved(
    puzzle: SnakePuzzle, search: Search, again: Again, demands: list[Demand]
) -> list[Demand] | None:
    result = again(_relaxed(puzzle, demands), Options(time_limit=search.left(), seed=search.seed))
    if result.status == Status.UNSOLVABLE:
        return demands
    if result.cells is None:
        raise Stopped
    return None


class _Switched:
    """The model of a chain of slots, with a literal that switches on each demand."""

    def __init__(self, puzzle: SnakePuzzle, search: Search) -> None:
        from cubeworks.models.snake.model import build_model

        self._puzzle, self._search = puzzle, search
        search.params = {**settings(search), "search_branching": "AUTOMATIC_SEARCH"}
        blank = _relaxed(puzzle, [])
        model = search.watch(lambda: strengthen(build_model(blank), ["straights"], not puzzle.pins))
        self._cp = cp = model.cp
        self._switches: dict[Demand, cp_model.IntVar] = {}
        for k, joint in enumerate(puzzle.joints):
            if joint in (STRAIGHT, TURN):
                switch = self._switches["joint", k] = cp.new_bool_var(f"joint {k}")
                for cell, straight in model.straight.items():
                    bends_rightly = straight if joint == STRAIGHT else ~straight
                    cp.add_bool_or([~switch, ~model.at[k][cell], bends_rightly])
        for k, cell in puzzle.pins:
            self._switches["pin", k] = model.at[k][cell]

    def core(self, demands: list[Demand]) -> list[Demand] | None:
        """Some of the demands that are enough for a conflict, or `None` if it folds under all."""
        if obstacle(_relaxed(self._puzzle, demands)):
            return demands
        self._cp.clear_assumptions()
        self._cp.add_assumptions(self._switches[demand] for demand in demands)
        if (enough := cpsat.conflict(self._cp, self._search)) is None:
            return None
        return [demand for demand in demands if self._switches[demand].index in enough]
