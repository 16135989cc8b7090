"""Has a model file call CP-SAT, keeps that to the clock, and hands over solutions as they come."""

import sys
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

from ortools.sat.python import cp_model

from cubeworks.models.cpsat import parameters
from cubeworks.models.cpsat.objective import Objective
from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.exact import ROUNDED
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import cores
from cubeworks.models.outcome import Outcome
from cubeworks.models.saving import PROTO, write_model
from cubeworks.models.search import Search

A = TypeVar("A", bound=Hashable)
Value = Callable[[Any], int]
"""Gives an expression's value in one solution."""
Watch = Callable[[cp_model.CpSolver], cp_model.CpSolverSolutionCallback]

REPEATS = 8
"""Solutions in a row that repeat an answer, after which a count rules out what it has found."""
_LIMIT = "CP-SAT stopped at a limit among its parameters"


def call_solver(cp: cp_model.CpModel, settings: Mapping[str, Any], watch: Watch) -> Any:
    """For a file that has only a builder."""
    solver = cp_model.CpSolver()
    parameters.assign(solver, settings)
    return solver.solve(cp, watch(solver))


class _Solution(NamedTuple):
    answer: Any
    total: int
    values: dict[str, Any] | None


class Session(Generic[A]):
    """All the solves of one model. `cp` is a copy of the model's, to which a caller may add."""

    def __init__(
        self, model: Any, read: Callable[[Value], A], file: ModelFile, search: Search
    ) -> None:
        self._read, self._file, self._search = read, file, search
        self.cp: cp_model.CpModel = model.cp.clone()
        self.objective = Objective(self.cp) if self.cp.has_objective() else None
        self.best: _Solution | None = None
        self.values: dict[A, dict[str, Any] | None] = {}
        """What the model's `values` came to for each answer, if it has any."""
        self._wanted = wanted if isinstance(wanted := getattr(model, "values", 0), Mapping) else {}
        self._settings = parameters.typed(getattr(model, "parameters", {}))
        self._asked = parameters.typed(dict(search.options.params))
        parameters.assign(intended := cp_model.CpSolver(), self._settings | self._asked)
        self._applied = parameters.assigned(intended)
        self._bound: int | None = None
        self._size = _size(self.cp)
        self._work = {"build_seconds": round(search.seconds, 6), "conflicts": 0, "branches": 0}

    @property
    def has_values(self) -> bool:
        return bool(self._wanted)

    def export(self) -> None:
        if path := self._search.options.export:
            write_model(path, self._search.prepare(lambda: str(self.cp.proto)), PROTO)

    def improve(self, cp: cp_model.CpModel) -> None:
        """Looks in a copy of the model for a solution that is better than `best`."""
        with closing(self._solutions([cp], counting=False)) as found:
            for solution in found:
                if self.best is None or solution.total < self.best.total:
                    self.best = solution
                    self.values = {solution.answer: solution.values}
                if not self.objective:
                    return

    def demand_better(self, cp: cp_model.CpModel) -> None:
        """Spares a copy of the model the solutions that are no better than `best`."""
        if self.objective and self.best:
            self.objective.restrict(cp, cp_model.INT_MIN, self.best.total - 1)

    def every(
        self,
        cp: cp_model.CpModel,
        forbid: Callable[[cp_model.CpModel, Iterable[A]], None],
        shares: Sequence[Sequence[Any]] = ((),),
    ) -> Generator[A, None, None]:
        """Each answer once. Running out is a proof that there are no more.

        CP-SAT enumerates on one thread, so a count may come in `shares`, solved side by side.
        Each is some literals, and every solution must make just one share true. It also enumerates
        every variable, so a helper that the answer leaves free repeats that answer. Where there
        are many such, the search begins again, once `forbid` has ruled out what it has found.
        """
        seen: set[A] = set()
        while True:
            fresh, repeats = [], 0
            with closing(self._solutions([_fixed(cp, p) for p in shares], counting=True)) as found:
                for answer, _, values in found:
                    if answer not in seen:
                        seen.add(answer)
                        repeats = 0
                        fresh.append(answer)
                        self.values.update({answer: values} if values else {})
                        yield answer
                    elif (repeats := repeats + 1) > REPEATS:
                        break
                else:
                    return
            if not fresh:
                raise self._file.misbehaving("read_answer doesn't read the model's own variables")
            forbid(cp, fresh)

    def told(self, outcome: Outcome[Any], shown: A | None, **applied: Any) -> Outcome[Any]:
        """The outcome with what the model came to. `shown` is the answer that it shows."""
        details: dict[str, Any] = {
            "stats": self._size | self._work,
            "applied": {"parameters": self._applied, "strengthenings": [], "symmetries": 1}
            | applied,
            "values": None if shown is None else self.values.get(shown),
        }
        assumed = outcome.assumed
        if self.objective and self.best:
            proved = not outcome.stopped or outcome.count is not None
            bound = self.best.total if proved else self._bound
            details["objective"] = self.objective.worth(self.best.total)
            details["bound"] = None if bound is None else self.objective.worth(bound)
            assumed += () if self.objective.exact else (ROUNDED,)
        return replace(outcome, details=outcome.details | details, assumed=assumed)

    def _solutions(
        self, models: Sequence[cp_model.CpModel], counting: bool
    ) -> Generator[_Solution, None, None]:
        """Of each model, on as many threads as the search may use."""
        search, events = self._search, SimpleQueue[_Solution | Future[None] | BaseException]()
        calls = [_Call(self, cp, counting, events.put) for cp in models]
        with ThreadPoolExecutor(threads := min(len(calls), search.options.threads)) as pool:
            running = {pool.submit(call.run): call for call in calls}
            for future in running:
                future.add_done_callback(events.put)
            try:
                left = len(calls)
                while left:
                    search.check()
                    with suppress(Empty):
                        if isinstance(event := events.get(timeout=0.05), BaseException):
                            raise event
                        if isinstance(event, Future):
                            left -= 1
                            event.result()
                        else:
                            yield event
            finally:
                for future in [future for future in running if not future.cancel()]:
                    # A request to stop that comes before the solver has started is lost.
                    while not future.done():
                        running[future].stop()
                        wait([future], timeout=0.01)
                    self._record(running[future], threads)

    def _record(self, call: "_Call", threads: int) -> None:
        if (solver := call.solver) and call.status is not None:
            search, settings = self._search, solver.parameters
            self._applied = call.applied()
            self._work["conflicts"] += solver.num_conflicts
            self._work["branches"] += solver.num_branches
            search.effort += solver.num_branches
            workers = settings.num_search_workers or settings.num_workers or cores()
            search.threads = max(search.threads, threads, workers)
            if not search.options.sieve:  # a batch's bound says nothing of the next batch
                self._bound = solver.response_proto.inner_objective_lower_bound


class _Call(cp_model.CpSolverSolutionCallback):
    """One call of the file's `call_solver`. Returning from `run` is a proof."""

    def __init__(
        self,
        session: Session[Any],
        cp: cp_model.CpModel,
        counting: bool,
        put: Callable[[Any], None],
    ) -> None:
        super().__init__()
        self._session, self._cp, self._counting, self._put = session, cp, counting, put
        self.solver: cp_model.CpSolver | None = None
        self.status: Any = None
        self._ours: dict[str, Any] = {}
        self._total: int | None = None

    def run(self) -> None:
        session, cp, before = self._session, self._cp, _size(self._cp)
        single = {k: v for k, v in session._settings.items() if not isinstance(v, list)}
        status = session._file.hook("call_solver", call_solver)(cp, single, self._watch)
        found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
        if not self.solver or type(status) is not type(cp_model.OPTIMAL) or found > self._heard:
            raise session._file.misbehaving(
                "call_solver must return solver.solve(cp, watch(solver))"
            )
        self.status = status
        if _size(cp) != before or (cp.has_objective() and not session.objective):
            raise session._file.misbehaving("call_solver changed the model; do that in the builder")
        if self._counting:
            parameters.refuse_for_a_count(self.applied())
        if status == cp_model.MODEL_INVALID:
            if problem := cp.validate():
                raise session._file.misbehaving(f"CP-SAT rejected the model: {problem[:500]}")
            raise InputError(f"CP-SAT rejected its parameters: {self.solver.solution_info()}")
        least = self.solver.response_proto.inner_objective_lower_bound
        short = status == cp_model.OPTIMAL and cp.has_objective() and least != self._total
        if short or status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise Stopped(_LIMIT)

    @property
    def _heard(self) -> bool:
        return self._total is not None

    def _watch(self, solver: cp_model.CpSolver) -> "_Call":
        """Adds the command line's parameters, and ours wherever neither it nor the file set one."""
        session, options = self._session, self._session._search.options
        lists = {k: v for k, v in session._settings.items() if isinstance(v, list)}
        parameters.assign(solver, lists | session._asked)
        theirs = parameters.assigned(solver)
        # One worker unless more were asked for, so that a seed fixes the answer.
        ours: dict[str, Any] = {"num_workers": min(options.workers or 1, parameters.MOST_WORKERS)}
        ours |= {"catch_sigint_signal": False, "absolute_gap_limit": 0}
        ours |= {"random_seed": options.seed % 2**31}
        if options.seed:  # by itself, CP-SAT's seed hardly changes a search on one worker
            ours |= parameters.typed({"preferred_variable_order": "IN_RANDOM_ORDER"})
            ours |= {"permute_variable_randomly": True}
        if self._counting:
            parameters.refuse_for_a_count(theirs)
            ours |= parameters.FOR_A_COUNT
        if options.log or theirs.get("log_search_progress"):
            ours |= {"log_search_progress": True, "log_to_stdout": False}
            solver.log_callback = _log
        self._ours = {name: value for name, value in ours.items() if name not in theirs}
        parameters.assign(solver, self._ours)
        self.solver = solver
        return self

    def applied(self) -> dict[str, Any]:
        """The parameters that the model's file or its user set."""
        found = parameters.assigned(self.solver) if self.solver else {}
        ours = {name: getattr(value, "name", value) for name, value in self._ours.items()}
        return {name: value for name, value in found.items() if ours.get(name, ...) != value}

    def stop(self) -> None:
        if self.solver:
            self.solver.stop_search()

    def on_solution_callback(self) -> None:
        session = self._session
        goal = session.objective if self._cp.has_objective() else None
        self._total = goal.total(list(self.response_proto.solution)) if goal else 0
        try:
            values = self._evaluated(session._wanted) or None
            self._put(_Solution(session._read(self.value), self._total, values))
        except BaseException as error:
            self._put(error)

    def _evaluated(self, wanted: Any) -> Any:
        if isinstance(wanted, Mapping):
            return {str(name): self._evaluated(member) for name, member in wanted.items()}
        if isinstance(wanted, str | int | float | None):
            return wanted
        if isinstance(wanted, cp_model.LinearExpr):
            return self.value(wanted) if wanted.is_integer() else self.float_value(wanted)
        if isinstance(wanted, Iterable):
            return [self._evaluated(member) for member in wanted]
        raise self._session._file.misbehaving(f"`values` holds {wanted!r:.60}, not an expression")


def _size(cp: cp_model.CpModel) -> dict[str, float]:
    return {"variables": len(cp.proto.variables), "constraints": len(cp.proto.constraints)}


def _fixed(cp: cp_model.CpModel, literals: Sequence[Any]) -> cp_model.CpModel:
    if literals:
        cp = cp.clone()
        cp.add_bool_and(literals)
    return cp


def _log(line: str) -> None:
    with suppress(OSError):  # raised in the solver's thread, it would end the search
        print(line, file=sys.stderr)
