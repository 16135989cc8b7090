"""Makes a `CpSolver` that a modeller's own code calls obey the time limit and Ctrl-C.

By default CP-SAT takes Ctrl-C for itself, and returns UNKNOWN without telling Python. A search that
then ran out of answers would seem to have proved that there are no more. No setting changes that
default for a whole process, so `CpSolver.solve` is wrapped for as long as the modeller's code runs.
"""

import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from cubeworks.models import watchdog

_CP_MODEL = "ortools.sat.python.cp_model"


@contextmanager
def stopping_own_solvers() -> Iterator[None]:
    """Only the main thread hears Ctrl-C. OR-Tools isn't imported for a file that never uses it."""
    with ExitStack() as stack:

        def wrap_solve(cp_model: ModuleType) -> None:
            stack.callback(setattr, cp_model.CpSolver, "solve", cp_model.CpSolver.solve)
            cp_model.CpSolver.solve = _stoppable(cp_model.CpSolver.solve)

        if threading.current_thread() is threading.main_thread():
            if _CP_MODEL in sys.modules:
                wrap_solve(sys.modules[_CP_MODEL])
            else:
                sys.meta_path.insert(0, finder := _WhenImported(wrap_solve))
                stack.callback(sys.meta_path.remove, finder)
        yield


def _stoppable(solve: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(solve)
    def stoppable(solver: Any, *arguments: Any, **named: Any) -> Any:
        solver.parameters.catch_sigint_signal = False
        work = partial(solve, solver, *arguments, **named)
        # It has no limit of its own, and is stopped when the call that it is part of is overdue.
        return watchdog.call(work, grace=math.inf, stop=solver.stop_search)

    return stoppable


class _WhenImported:
    """An import finder that hands `cp_model` to a function as soon as it has been imported."""

    def __init__(self, receive: Callable[[ModuleType], None]) -> None:
        self._receive = receive

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _CP_MODEL else None
        if spec and spec.origin:
            receive = self._receive

            class Loader(SourceFileLoader):
                def exec_module(self, module: ModuleType) -> None:
                    super().exec_module(module)
                    receive(module)

            spec.loader = Loader(name, spec.origin)
        return spec
