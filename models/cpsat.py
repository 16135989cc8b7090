"""Runs CP-SAT so that it keeps to the clock and Ctrl-C, and hands over solutions as they come."""

import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, ModelError, Stopped, Unproved, did_you_mean
from cubeworks.models.options import cores, spelt
from cubeworks.models.search import Search

T = TypeVar("T")
Decode = Callable[[Callable[[Any], int]], T]
"""Makes an answer of a solution, given the function that evaluates an expression in it."""

WITHOUT_PRESOLVE: dict[str, object] = {
    **dict.fromkeys(["cp_model_presolve", "use_sat_inprocessing"], False),
    **dict.fromkeys(["cp_model_probing_level", "symmetry_level", "linearization_level"], 0),
}
"""On our stock models, simplifying, probing and linear relaxations all cost more than they save."""

_LIMIT = "CP-SAT stopped at a limit among its parameters"
_COUNTING = {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "num_workers": 1,  # with more, enumeration drops solutions and still reports OPTIMAL
    "num_search_workers": 0,
}


def solutions(
    model: cp_model.CpModel,
    decode: Decode[T],
    search: Search,
    parts: Sequence[Sequence[Any]] = ((),),
) -> Generator[T, None, None]:
    """One solution, or all of them if the search is exhaustive. Ending quietly is a proof.

    With an objective, the one solution is a best one; a limit raises `Unproved` with the best yet.
    CP-SAT enumerates on one thread, so a count may come in `parts`, to be solved side by side. Each
    is some literals, and every solution must make just one part true.
    """
    proto = model.proto
    size = {"variables": len(proto.variables), "constraints": len(proto.constraints)}
    search.stats = {**size, "build_seconds": round(search.seconds, 6), **search.stats}
    if search.export:
        search.export(search.prepare(lambda: str(proto)))
    if model.has_objective() and search.exhaustive:
        raise InputError("a model with an objective has one best answer, not a count or a list")
    runs = [(_fixed(model, part), new_solver(search)) for part in parts]
    with closing(_as_found(runs, decode, search)) as found:
        if search.exhaustive:
            yield from found
            return
        last: list[T] = []
        try:
            for solution in found:
                last = [solution]
                if not model.has_objective():
                    break
        except Stopped as stop:
            raise Unproved(str(stop), *last) if last else stop from None
    yield from last


def conflict(model: cp_model.CpModel, search: Search) -> set[int] | None:
    """The indices of some assumptions that leave no solution, or `None` if there is a solution."""
    solver = new_solver(search)
    with closing(_as_found([(model, solver)], lambda _: True, search)) as found:
        return None if any(found) else set(solver.sufficient_assumptions_for_infeasibility())


def _fixed(model: cp_model.CpModel, literals: Sequence[Any]) -> cp_model.CpModel:
    if literals:
        model = model.clone()
        model.add_bool_and(model.get_bool_var_from_proto_index(x.index) for x in literals)
    return model


def workers(search: Search) -> int:
    """One unless more were asked for, so that a seed fixes the answer."""
    return search.workers if search.may_race and not search.exhaustive else 1


def new_solver(search: Search) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.catch_sigint_signal = False
    settings.random_seed, settings.num_workers = search.seed % 2**31, workers(search)
    for name, value in (_COUNTING if search.exhaustive else {}).items():
        setattr(settings, name, value)
    for name, given in search.params.items():
        _set(settings, name, spelt(given))
        if search.exhaustive and name in _COUNTING and getattr(settings, name) != _COUNTING[name]:
            raise InputError(f"with {name}={given}, CP-SAT would miss solutions in a count")
    if search.log or settings.log_search_progress:
        settings.log_search_progress, settings.log_to_stdout = True, False
        solver.log_callback = _log
    return solver


def _log(line: str) -> None:
    with suppress(OSError):  # raised in the solver's thread, it would end the search
        print(line, file=sys.stderr)


def _set(settings: Any, name: str, text: str) -> None:
    known = [key.removeprefix("clear_") for key in dir(settings) if key.startswith("clear_")]
    known += [
        key for key in ("subsolvers", "extra_subsolvers", "ignore_subsolvers") if key not in known
    ]
    if name not in known:
        advice = did_you_mean(name[:80], known)
        advice = advice if advice.startswith("did") else "its sat_parameters.proto lists them"
        raise InputError(f"CP-SAT has no parameter {name[:80]!r}; {advice}")
    kind = type(getattr(settings, name))
    words = {"TRUE": True, "FALSE": False} if kind is bool else getattr(kind, "__members__", {})
    choices = {**words, **{str(int(value)): value for value in words.values()}}
    try:
        if hasattr(kind, "extend"):
            getattr(settings, name).extend(text.split(","))
        else:
            setattr(settings, name, choices[text.upper()] if choices else kind(text))
    except (KeyError, TypeError, ValueError):
        wanted = " or ".join(words) or {int: "a whole number", float: "a number"}.get(
            kind, "others"
        )
        raise InputError(f"the parameter {name} takes {wanted}, not {text[:80]!r}") from None


def _as_found(
    runs: Sequence[tuple[cp_model.CpModel, cp_model.CpSolver]], decode: Decode[T], search: Search
) -> Generator[T, None, None]:
    """The solutions of each model, by its solver, on as many threads as the search may use."""
    model = runs[0][0]
    found: SimpleQueue[tuple[T, float | None] | Future[Any] | Exception] = SimpleQueue()

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            try:
                found.put((decode(self.value), _objective(model, self)))
            except Exception as error:
                found.put(error)

    with ThreadPoolExecutor(threads := min(len(runs), search.workers)) as pool:
        solving = {pool.submit(solver.solve, part, Collector()): solver for part, solver in runs}
        for future in solving:
            future.add_done_callback(found.put)
        try:
            left = len(runs)
            while left:
                if isinstance(event := _next(found, search), Future):
                    left -= 1
                    _raise_unless_proved(event.result(), model, solving[event])
                elif isinstance(event, Exception):
                    raise event
                else:
                    solution, search.objective = event
                    yield solution
        finally:
            for future in [future for future in solving if not future.cancel()]:
                # A request to stop that comes before the solver has started is lost, so repeat it.
                while not future.done():
                    solving[future].stop_search()
                    wait([future], timeout=0.01)
                _record(model, solving[future], search)
            search.threads = max(search.threads, threads)
    if search.bound != search.objective:
        raise Stopped(_LIMIT)


def _raise_unless_proved(status: Any, model: cp_model.CpModel, solver: cp_model.CpSolver) -> None:
    if status == cp_model.MODEL_INVALID:
        if problem := model.validate():
            raise ModelError(f"CP-SAT rejected the model: {problem[:500]}")
        raise InputError(f"CP-SAT rejected its parameters: {solver.solution_info()}")
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise Stopped(_LIMIT)


def _next(found: "SimpleQueue[T]", search: Search) -> T:
    while True:
        search.check()
        with suppress(Empty):
            return found.get(timeout=0.05)


def _objective(
    model: cp_model.CpModel, solution: cp_model.CpSolverSolutionCallback
) -> float | None:
    """Exact if it is whole, which `objective_value`, a float, needn't be."""
    if not model.proto.has_objective():
        return solution.objective_value if model.has_objective() else None
    goal, values = model.proto.objective, list(solution.response_proto.solution)
    terms = zip(goal.coeffs, goal.vars, strict=True)
    return _scaled(goal, sum(c * (values[v] if v >= 0 else -values[~v]) for c, v in terms))


def _scaled(goal: Any, inner: int) -> float:
    offset, scale = (int(x) if x == int(x) else x for x in (goal.offset, goal.scaling_factor or 1))
    return (inner + offset) * scale


def _record(model: cp_model.CpModel, solver: cp_model.CpSolver, search: Search) -> None:
    settings, response = solver.parameters, solver.response_proto
    search.effort += solver.num_branches
    search.threads = settings.num_search_workers or settings.num_workers or cores()
    for name, spent in (("conflicts", solver.num_conflicts), ("branches", solver.num_branches)):
        search.stats[name] = search.stats.get(name, 0) + spent
    if search.objective is None:
        return
    if model.proto.has_objective():
        search.bound = _scaled(model.proto.objective, response.inner_objective_lower_bound)
    else:  # CP-SAT proves a fractional objective to within its tolerance
        close = abs(solver.best_objective_bound - search.objective) <= 1e-4
        search.bound = search.objective if close else solver.best_objective_bound
