"""Solves one built CP-SAT model: for its best answer, or for every answer."""

from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

from ortools.sat.python import cp_model, cp_model_helper

from cubeworks.models import watchdog
from cubeworks.models.cpsat import parameters
from cubeworks.models.cpsat.call import Response, SolverCall, size_of
from cubeworks.models.cpsat.objective import Objective, Score, WholeSum
from cubeworks.models.model_file import ModelFile
from cubeworks.models.options import cores
from cubeworks.models.outcome import Outcome
from cubeworks.models.saving import PROTO, write_model
from cubeworks.models.search import Search

A = TypeVar("A", bound=Hashable)
Value = Callable[[Any], int]
"""Gives an expression's value in one solution."""

REPEATS = 8
"""Solutions in a row that repeat an answer, after which a count rules out what it has found."""


class Solution(NamedTuple):
    answer: Any
    score: Score
    """It is 0 if there is no objective."""


class Session(Generic[A]):
    """All the solves of one model. `cp` is a copy of the model's, to which a caller may add.

    `read` makes an answer of a solution. It is always called on the caller's thread.
    """

    def __init__(
        self, model: Any, read: Callable[[Value], A], file: ModelFile, search: Search
    ) -> None:
        self._read, self._file, self._search = read, file, search
        self.cp: cp_model.CpModel = model.cp.clone()
        self.objective = Objective(self.cp) if self.cp.has_objective() else None
        self.best: Solution | None = None
        self.values: dict[A, dict[str, Any]] = {}
        """What the model's `values` came to for each answer, if it has any."""
        expressions = getattr(model, "values", None)
        self._expressions = expressions if isinstance(expressions, Mapping) else {}
        self._settings = parameters.typed(getattr(model, "parameters", {}))
        intended = cp_model.CpSolver()
        parameters.assign(intended, self._settings | parameters.typed(dict(search.options.params)))
        self._applied = parameters.assigned(intended)
        self._least_total: int | None = None
        """What CP-SAT has proved of the objective's whole terms."""
        self._size = size_of(self.cp)
        self._work = {"build_seconds": round(search.seconds, 6), "conflicts": 0, "branches": 0}

    @property
    def has_values(self) -> bool:
        return bool(self._expressions)

    @property
    def best_objective(self) -> float | None:
        """The objective's value in the best solution."""
        return self.objective.as_stated(self.best.score) if self.objective and self.best else None

    def export(self) -> None:
        if path := self._search.options.export:
            write_model(path, self._search.prepare(lambda: str(self.cp.proto)), PROTO)

    def improve(self, cp: cp_model.CpModel) -> None:
        """Looks in a copy of the model for a solution that is better than `best`.

        Returning is a proof that there is no better one. `best` is set even if it raises `Stopped`.
        """
        whole = self.objective.whole if self.objective else None
        total = self._minimise(cp, whole)
        while whole and self.best and total is not None:
            if whole.proves(total, self.best.score):
                return
            cp = cp.clone()
            whole = whole.refine(cp, total, self.best.score)
            total = self._minimise(cp, whole)

    def _minimise(self, cp: cp_model.CpModel, whole: WholeSum | None) -> int | None:
        """One call of the solver. Returns the least total, or `None` if there is no solution."""
        better: dict[int, Response] = {}

        def keep_if_better(response: Response, total: int) -> None:
            if not better or total < min(better):
                better.clear()
                better[total] = response
                if self.objective and self.objective.is_minimised:  # or else it is no cost
                    self._search.record_cost(self.objective.as_stated(self._score(response)))

        self._search.check()
        call = self._call(cp, keep_if_better, whole)
        try:
            watchdog.call(call.run, stop=call.stop)
        finally:
            self._record_work(call, threads=1)
            self._record_bound(call, whole)
            for response in better.values():
                score = self._score(response)
                if self.best is None or score.value < self.best.score.value:
                    self.best = Solution(self._answer_in(response), score)
        return min(better, default=None)

    def break_ties(self, cp: cp_model.CpModel, expression: Any) -> None:
        """Narrows a `model_of_ties` to the solutions for which an integer expression is least.
        One of them becomes `best`."""
        is_whole = isinstance(expression, cp_model.LinearExpr) and expression.is_integer()
        if not (is_whole or isinstance(expression, int)):
            raise self._file.misbehaving("tie_break must be an integer expression")
        while self._is_near_miss(response := self._least_solution(cp, expression)):
            self._forbid_as_read(cp, [response])
        self.best = Solution(self._answer_in(response), self._score(response))
        cp.add(expression == cp_model_helper.ResponseHelper.value(response, expression))

    def _least_solution(self, cp: cp_model.CpModel, expression: Any) -> Response:
        """Solves a copy of the model, which has solutions, for another objective."""
        cp = cp.clone()
        cp.minimize(expression)
        found: dict[int, Response] = {}

        def keep(response: Response, total: int) -> None:
            found[total] = response

        call = self._call(cp, keep, Objective(cp).whole)
        try:
            watchdog.call(call.run, stop=call.stop)
        finally:
            self._record_work(call, threads=1)
        return found[min(found)]

    def require_minimising(self) -> None:
        """For a file with `cost_of`."""
        if not (self.objective and self.objective.is_minimised):
            raise self._file.misbehaving("beside cost_of, the model must minimize that cost")

    def demand_better(self, cp: cp_model.CpModel) -> None:
        """Spares a copy of the model the solutions that are no better than `best`."""
        if self.objective and self.best:
            self.objective.allow_only_better(cp, self.best.score)

    def model_of_ties(self) -> cp_model.CpModel:
        """A copy of the model in which `every` finds the solutions that tie with `best`."""
        cp = self.cp.clone()
        if self.objective and self.best and self._least_total is not None:
            self.objective.allow_only_ties(cp, self._least_total, self.best.score)
            cp.clear_objective()
        return cp

    def every(
        self,
        cp: cp_model.CpModel,
        forbid: Callable[[cp_model.CpModel, Iterable[A]], None] | None = None,
        shares: Sequence[Sequence[Any]] = ((),),
    ) -> Generator[A, None, None]:
        """Each answer once. Running out is a proof that there are no more.

        CP-SAT enumerates on one thread, so a count may come in `shares`, solved side by side.
        Each is some literals, and every solution must make just one share true. It also enumerates
        every variable, so a helper that the answer leaves free repeats that answer. Where there
        are many such, the search begins again, once `forbid` has ruled out what it has found.
        Without that, the repeats are ruled out by the values that `read` looks at.
        """
        seen: set[A] = set()
        while True:
            fresh: list[A] = []
            repeats: list[Response] = []
            models = [_with_literals_true(cp, literals) for literals in shares]
            with closing(self._enumerate(models)) as responses:
                for response in responses:
                    if self._is_near_miss(response):
                        continue
                    answer = self._answer_in(response)
                    repeats = [*repeats, response] if answer in seen else []
                    if len(repeats) > REPEATS:
                        break
                    if answer not in seen:
                        seen.add(answer)
                        fresh.append(answer)
                        yield answer
            if len(repeats) <= REPEATS:
                return
            if forbid is None:
                self._forbid_as_read(cp, repeats)
            elif fresh:
                forbid(cp, fresh)
            else:
                raise self._file.misbehaving("read_answer doesn't read the model's own variables")

    def add_solver_details(
        self, outcome: Outcome[Any], shown: A | None, **applied: Any
    ) -> Outcome[Any]:
        """The outcome with what the model came to. `shown` is the answer that it shows."""
        details: dict[str, Any] = {
            "stats": self._size | self._work,
            "applied": {"parameters": self._applied, "strengthenings": [], "symmetries": 1}
            | applied,
            "values": None if shown is None else self.values.get(shown),
        }
        if self.objective and self.best:
            details["objective"] = self.best_objective
            if not outcome.stopped or outcome.count is not None:
                details["bound"] = self.best_objective
            elif self._least_total is not None:
                details["bound"] = self.objective.as_bound(self._least_total)
        return replace(outcome, details=outcome.details | details)

    def _forbid_as_read(self, cp: cp_model.CpModel, responses: Iterable[Response]) -> None:
        """Rules out each solution that agrees with one of these on all that `read` looks at."""
        readings = {}
        for response in responses:
            reading = self._reading_of(response)
            readings[tuple(value for _, value in reading)] = reading
        for reading in readings.values():
            cp.add_bool_or([_differs(cp, expression, value) for expression, value in reading])

    def _reading_of(self, response: Response) -> list[tuple[Any, int]]:
        """Each expression that `read` looks at in a solution, with its value."""
        reading = []

        def value(expression: Any) -> int:
            found = cp_model_helper.ResponseHelper.value(response, expression)
            reading.append((expression, found))
            return found

        self._read(value)
        return reading

    def _enumerate(self, models: Sequence[cp_model.CpModel]) -> Generator[Response, None, None]:
        """The solutions of each model, as they come. The solvers run on threads of their own, so
        that they can go on while the caller checks what they have found."""
        events = SimpleQueue[Response | Future[None]]()
        calls = [self._call(cp, lambda found, _: events.put(found), counting=True) for cp in models]
        threads = min(len(calls), self._search.options.threads)
        with ThreadPoolExecutor(threads) as pool:
            running = {pool.submit(call.run): call for call in calls}
            for future in running:
                future.add_done_callback(events.put)
            try:
                for _ in running:
                    while not isinstance(event := self._next_event(events), Future):
                        yield event
                    event.result()  # raises whatever ended that call short of a proof
            finally:
                started = [future for future in running if not future.cancel()]
                for future in started:
                    while not future.done():  # a solver that has yet to start forgets a stop
                        running[future].stop()
                        wait([future], timeout=0.01)
                    self._record_work(running[future], threads)

    def _next_event(self, events: SimpleQueue[Any]) -> Any:
        while True:
            self._search.check()
            try:
                return events.get(timeout=watchdog.TICK)
            except Empty:
                continue

    def _call(
        self,
        cp: cp_model.CpModel,
        on_solution: Callable[[Response, int], None],
        whole: WholeSum | None = None,
        counting: bool = False,
    ) -> SolverCall:
        options = self._search.options
        return SolverCall(cp, self._file, self._settings, options, whole, counting, on_solution)

    def _score(self, response: Response) -> Score:
        return self.objective.score(list(response.solution)) if self.objective else Score()

    def _is_near_miss(self, response: Response) -> bool:
        """Whether a solution is worse than `best`, though by too little for CP-SAT to tell."""
        if not (self.objective and self.objective.is_approximate and self.best):
            return False
        return not self._score(response).ties_with(self.best.score)

    def _answer_in(self, response: Response) -> A:
        """Reads a solution, and notes the model's `values` for its answer."""
        answer = self._read(partial(cp_model_helper.ResponseHelper.value, response))
        if self._expressions and answer not in self.values:
            self.values[answer] = self._evaluate(self._expressions, response)
        return answer

    def _evaluate(self, wanted: Any, response: Response) -> Any:
        if isinstance(wanted, Mapping):
            return {str(name): self._evaluate(part, response) for name, part in wanted.items()}
        if isinstance(wanted, str | int | float | None):
            return wanted
        if isinstance(wanted, cp_model.LinearExpr):
            if wanted.is_integer():
                return cp_model_helper.ResponseHelper.value(response, wanted)
            return cp_model_helper.ResponseHelper.float_value(response, wanted)
        if isinstance(wanted, Iterable):
            return [self._evaluate(part, response) for part in wanted]
        raise self._file.misbehaving(f"`values` holds {wanted!r:.60}, not an expression")

    def _record_bound(self, call: SolverCall, whole: WholeSum | None) -> None:
        """A bound on one batch of the sieve, or on a refined sum, says nothing of the rest."""
        of_the_model = self.objective and whole is self.objective.whole
        if not of_the_model or self._search.options.sieve:
            return
        if call.solver and call.status is not None:
            self._least_total = call.solver.response_proto.inner_objective_lower_bound

    def _record_work(self, call: SolverCall, threads: int) -> None:
        if call.solver is None or call.status is None:
            return
        solver, search = call.solver, self._search
        self._applied = call.applied()
        self._work["conflicts"] += solver.num_conflicts
        self._work["branches"] += solver.num_branches
        search.effort += solver.num_branches
        workers = solver.parameters.num_search_workers or solver.parameters.num_workers or cores()
        search.threads = max(search.threads, threads, workers)


def _differs(cp: cp_model.CpModel, expression: Any, value: int) -> Any:
    """A literal that is true just if the expression doesn't have this value."""
    if isinstance(expression, cp_model.IntVar) and expression.is_boolean:
        return ~expression if value else expression
    differs = cp.new_bool_var("")
    cp.add(expression != value).only_enforce_if(differs)
    cp.add(expression == value).only_enforce_if(~differs)
    return differs


def _with_literals_true(cp: cp_model.CpModel, literals: Sequence[Any]) -> cp_model.CpModel:
    if literals:
        cp = cp.clone()
        cp.add_bool_and(literals)
    return cp
