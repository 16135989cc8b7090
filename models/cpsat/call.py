"""One call of CP-SAT, made through a model file's `call_solver`."""

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from ortools.sat.python import cp_model, cp_model_helper

from cubeworks.models.cpsat import parameters
from cubeworks.models.cpsat.objective import WholeSum
from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import Options

Response = cp_model_helper.CpSolverResponse
Watch = Callable[[cp_model.CpSolver], cp_model.CpSolverSolutionCallback]


def call_solver(cp: cp_model.CpModel, settings: Mapping[str, Any], watch: Watch) -> Any:
    """For a file that has only a builder."""
    solver = cp_model.CpSolver()
    parameters.assign(solver, settings)
    return solver.solve(cp, watch(solver))


def size_of(cp: cp_model.CpModel) -> dict[str, float]:
    return {"variables": len(cp.proto.variables), "constraints": len(cp.proto.constraints)}


class SolverCall(cp_model.CpSolverSolutionCallback):
    """It is also the callback that the file's `watch(solver)` returns."""

    def __init__(
        self,
        cp: cp_model.CpModel,
        file: ModelFile,
        settings: Mapping[str, Any],
        options: Options,
        objective: WholeSum | None,
        counting: bool,
        on_solution: Callable[[Response, int], None],
    ) -> None:
        """`settings` are the model's own parameters. `on_solution` hears each solution with the
        total of its objective, on whichever thread CP-SAT found it."""
        super().__init__()
        self._cp, self._file, self._settings, self._options = cp, file, settings, options
        self._objective, self._counting, self._on_solution = objective, counting, on_solution
        self.solver: cp_model.CpSolver | None = None
        self.status: Any = None
        self._our_parameters: dict[str, Any] = {}
        self._last_total: int | None = None

    def run(self) -> None:
        """Returning is a proof that no solution, or no better one, was missed."""
        cp, file, size_before = self._cp, self._file, size_of(self._cp)
        # A file sets its parameters with setattr, which a list doesn't allow. `_watch` adds those.
        single = {name: v for name, v in self._settings.items() if not isinstance(v, list)}
        status = (file.call_solver or call_solver)(cp, single, self._watch)
        found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
        unheard = found and self._last_total is None
        if self.solver is None or not isinstance(status, cp_model.CpSolverStatus) or unheard:
            raise file.misbehaving("call_solver must return solver.solve(cp, watch(solver))")
        self.status = status
        if size_of(cp) != size_before or cp.has_objective() != bool(self._objective):
            raise file.misbehaving("call_solver changed the model; do that in the builder")
        if self._counting:
            parameters.refuse_for_a_count(self.applied())
        if status == cp_model.MODEL_INVALID:
            if problem := cp.validate():
                raise file.misbehaving(f"CP-SAT rejected the model: {problem[:500]}")
            raise InputError(f"CP-SAT rejected its parameters: {self.solver.solution_info()}")
        # CP-SAT also says OPTIMAL when it is only within a gap of the optimum.
        bound = self.solver.response_proto.inner_objective_lower_bound
        optimal = status == cp_model.OPTIMAL and (not self._objective or bound == self._last_total)
        if not (optimal or status == cp_model.INFEASIBLE):
            raise Stopped("CP-SAT stopped at a limit among its parameters")

    def stop(self) -> None:
        if self.solver:
            self.solver.stop_search()

    def applied(self) -> dict[str, Any]:
        """The parameters that the model's file or its user set."""
        assigned = parameters.assigned(self.solver) if self.solver else {}
        ours = {name: getattr(v, "name", v) for name, v in self._our_parameters.items()}
        return {name: v for name, v in assigned.items() if name not in ours or ours[name] != v}

    def on_solution_callback(self) -> None:
        response = self.response_proto
        total = self._objective.total(list(response.solution)) if self._objective else 0
        self._last_total = total
        self._on_solution(response, total)

    def _watch(self, solver: cp_model.CpSolver) -> "SolverCall":
        """Adds the command line's parameters, and ours wherever neither it nor the file set one."""
        lists = {name: v for name, v in self._settings.items() if isinstance(v, list)}
        parameters.assign(solver, lists | parameters.typed(dict(self._options.params)))
        theirs = parameters.assigned(solver)
        ours = self._defaults()
        if self._counting:
            parameters.refuse_for_a_count(theirs)
            ours |= parameters.FOR_A_COUNT
        if self._options.log or theirs.get("log_search_progress"):
            ours |= {"log_search_progress": True, "log_to_stdout": False}
            solver.log_callback = _log
        self._our_parameters = {name: v for name, v in ours.items() if name not in theirs}
        self._our_parameters["catch_sigint_signal"] = False  # or we wouldn't hear of Ctrl-C
        parameters.assign(solver, self._our_parameters)
        self.solver = solver
        return self

    def _defaults(self) -> dict[str, Any]:
        options = self._options
        defaults: dict[str, Any] = {
            # One worker unless more were asked for, so that a seed fixes the answer.
            "num_workers": min(options.workers or 1, parameters.MOST_WORKERS),
            "absolute_gap_limit": 0,
            "random_seed": options.seed % 2**31,
        }
        if options.seed:  # by itself, CP-SAT's seed hardly changes a search on one worker
            defaults |= parameters.typed({"preferred_variable_order": "IN_RANDOM_ORDER"})
            defaults["permute_variable_randomly"] = True
        return defaults


def _log(line: str) -> None:
    with suppress(OSError):  # raised in the solver's thread, it would end the search
        print(line, file=sys.stderr)
