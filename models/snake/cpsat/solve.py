"""Builds a snake's model file, solves it, and decodes the foldings."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

from cubeworks.models import cpsat
from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.model_file import ModelFile
from cubeworks.models.search import Search
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.cpsat.strengthenings import Strengthened, strengthen
from cubeworks.models.snake.cpsat.symmetry_breaking import openings
from cubeworks.models.snake.puzzle import Path, SnakePuzzle

SPLIT_FROM, PARTS_PER_WORKER = 40, 4
"""With fewer cubelets a count is over before its parts would be loaded."""

# Each of these assumes the stock rules, so in an edited copy of the first release's script it does
# nothing, unless it has been edited itself.
_ASSUMING = {
    "add_symmetry_breaking": "0c53c2e88895eaef",
    "add_straight_cells": "b6843669b3a9b151",
    "add_cell_degrees": "f155692ce0c36e09",
}
_JOINED_MENTIONS = 12


def foldings(puzzle: SnakePuzzle, search: Search, file: ModelFile) -> Iterator[Path]:
    """Only the stock model gets our symmetry breaking, strengthenings and settings unasked."""
    if entry := file.released_entry:
        if file.stock:
            search.suggest(settings(search))
        else:
            _drop_assumptions(file)
        yield from entry(puzzle, search)
        return
    model = search.watch(lambda: _built(puzzle, file))
    search.suggest(getattr(model, "parameters", {}))
    if isinstance(model, Strengthened) and _plain_clauses(model.cp):
        search.suggest(settings(search))
    split = file.stock and search.exhaustive and search.workers > 1 and len(model.at) >= SPLIT_FROM
    parts = openings(model, PARTS_PER_WORKER * search.workers) if split and not search.log else [[]]
    yield from cpsat.solutions(model.cp, partial(_decode, puzzle, model), search, parts)


def settings(search: Search) -> dict[str, object]:
    """For a strengthened model of plain clauses."""
    chosen = cpsat.WITHOUT_PRESOLVE | {"search_branching": "FIXED_SEARCH"}
    if search.exhaustive:
        # A count makes little use of a learnt clause, so it spends little on making or keeping one.
        chosen |= {"clause_cleanup_period": 2000, "clause_cleanup_lbd_bound": 2}
        chosen |= {
            "minimization_algorithm": "SIMPLE",
            "subsumption_during_conflict_analysis": False,
        }
        chosen |= {"binary_minimization_algorithm": "NO_BINARY_MINIMIZATION"}
    if (workers := cpsat.workers(search)) > 1:
        # Left alone, CP-SAT would give some of them to local search, which never finds a folding.
        local = ["use_lns", "use_rins_lns", "use_feasibility_jump", "use_feasibility_pump"]
        chosen |= dict.fromkeys(local, False)
        chosen |= {"num_full_subsolvers": workers, "subsolvers": "fixed,quick_restart_no_lp,no_lp"}
    return chosen


def _plain_clauses(cp: cp_model.CpModel) -> bool:
    domains = (list(variable.domain) for variable in cp.proto.variables)
    return not cp.has_objective() and all(0 <= d[0] <= d[-1] <= 1 for d in domains)


def _built(puzzle: SnakePuzzle, file: ModelFile) -> Any:
    model = file.build(puzzle)
    if file.stock:
        return strengthen(model, symmetry_breaking=True)
    cubelets = getattr(model, "at", None) or getattr(model, "positions", ())
    if not hasattr(model, "cp") or len(cubelets) != len(puzzle.joints):
        raise InputError(
            "build_model must return an object with `cp`, and with `at` or `positions` "
            f"for each of the {len(puzzle.joints)} cubelets"
        )
    return model


def _decode(puzzle: SnakePuzzle, model: Any, value: Callable[[Any], int]) -> Path:
    if getattr(model, "at", None):
        cells = []
        for cubelet, at in enumerate(model.at, 1):
            if len(taken := [cell for cell, there in at.items() if value(there)]) != 1:
                raise Illegal(f"cubelet {cubelet} is on {len(taken)} cells, not on one")
            cells += taken
    else:
        cells = [tuple(map(value, position)) for position in model.positions]
    if not all(cell in puzzle.shape.index for cell in cells):
        raise Illegal(fault(puzzle, cells) or "", tuple(cells))
    return tuple(puzzle.shape.index[cell] for cell in cells)


def _drop_assumptions(file: ModelFile) -> None:
    uses_degrees = file.text.count("joined") != _JOINED_MENTIONS
    for name in file.unchanged(_ASSUMING):
        if not (name == "add_cell_degrees" and uses_degrees):
            file.names[name].__code__ = (lambda _: None).__code__
