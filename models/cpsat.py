"""Runs CP-SAT so that it keeps to the clock and Ctrl-C, and hands over solutions as they come."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ortools.sat.python import cp_model

from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.search import Search

T = TypeVar("T")


def solutions(
    model: cp_model.CpModel, decode: Callable[[Callable[[Any], bool]], T], search: Search
) -> Iterator[T]:
    """One solution, or all of them if the search is exhaustive. Ending quietly is a proof.

    If the model has an objective, the one solution is a best one.
    """
    if not model.has_objective():
        yield from _as_found(model, decode, search)
    elif search.exhaustive:
        raise InputError("a model with an objective has one best folding, not a count or a list")
    else:
        yield from list(_as_found(model, decode, search))[-1:]


def _as_found(
    model: cp_model.CpModel, decode: Callable[[Callable[[Any], bool]], T], search: Search
) -> Iterator[T]:
    solver = _solver(model, search)
    found: SimpleQueue[T | None] = SimpleQueue()

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found.put(decode(self.boolean_value))

    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solver.solve, model, Collector())
        solving.add_done_callback(lambda _: found.put(None))
        try:
            while True:
                search.check()
                try:
                    solution = found.get(timeout=0.05)
                except Empty:
                    continue
                if solution is None:
                    break
                yield solution
        finally:
            # A request to stop that comes before the solver has started is lost, so repeat it.
            while not solving.done():
                solver.stop_search()
                wait([solving], timeout=0.01)
            status = solving.result()
            search.effort += solver.num_branches
    if status == cp_model.MODEL_INVALID:
        raise RuntimeError(f"CP-SAT rejected the model: {model.validate()}")
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise Stopped(f"CP-SAT ended undecided ({solver.status_name(status)})")


def _solver(model: cp_model.CpModel, search: Search) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.catch_sigint_signal = False
    settings.random_seed = search.seed % 2**31
    settings.enumerate_all_solutions = search.exhaustive
    # With more than one worker, enumeration drops solutions and still reports OPTIMAL.
    settings.num_workers = search.workers if search.may_race and not search.exhaustive else 1
    if settings.num_workers > 1:
        # Left alone, CP-SAT would give some of them to local search, which never finds a folding.
        settings.num_full_subsolvers = settings.num_workers
        settings.subsolvers.extend(["fixed", "quick_restart_no_lp", "no_lp"])
        settings.use_lns = settings.use_rins_lns = False
        settings.use_feasibility_jump = settings.use_feasibility_pump = False
    # The model is plain clauses, on which simplifying, probing and linear relaxations all cost
    # more than they save.
    settings.cp_model_presolve = settings.use_sat_inprocessing = False
    settings.cp_model_probing_level = settings.symmetry_level = settings.linearization_level = 0
    if model.proto.search_strategy:
        settings.search_branching = cp_model.FIXED_SEARCH
    return solver
