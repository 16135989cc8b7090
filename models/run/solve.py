"""Runs a method on a puzzle, checks what it found, and makes the `Result`."""

import gc
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from cubeworks.models.errors import Stopped, Unsolvable, Unsupported
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Puzzle, Result, Status
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.plane import reach
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Rolled, Unproved
from cubeworks.models.run.auto import Attempt, attempts
from cubeworks.models.run.methods import METHODS, Method, refuse
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.search import Search
from cubeworks.models.snake import obstacles
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Cell
from cubeworks.models.snake.tally import Rejected, Tally

NO_FOLDING = "an exhaustive search found no way to fold it"

Fields = dict[str, Any]

_loaded: dict[tuple[object, int], Callable[..., Any]] = {}


def solve(
    puzzle: Puzzle,
    options: Options,
    monitor: Monitor | None = None,
    method: Method | None = None,
) -> Result:
    """`method` overrides the options' choice.

    Raises `Unsupported` if the method can't take the puzzle. A rejected answer is an error Result.
    """
    monitor = monitor or Monitor()
    search = new_search(options, monitor)
    method = method or METHODS.get(options.method)
    if method and (reason := method.refusal(puzzle, options.exhaustive)):
        raise refuse(method, reason, puzzle, options.exhaustive)
    if reason := obstacle(puzzle):
        chosen = method.name if method else "auto"
        return conclude(puzzle, chosen, search, _impossible(puzzle, options, reason))
    for attempt in [Attempt(method)] if method else attempts(puzzle, options):
        search.effort, search.effort_limit, search.nodes_by_depth = 0, attempt.effort, []
        search.method, search.unit, search.note = attempt.method.name, attempt.method.unit, ""
        fields = _attempt(puzzle, attempt.method, options, search, monitor)
        result = conclude(puzzle, attempt.method.name, search, fields)
        enough = options.limit is not None and result.count_at_least == options.limit
        if result.status != Status.STOPPED or search.over or enough:
            break
    return result


def new_search(options: Options, monitor: Monitor) -> Search:
    # Threads find foldings in no fixed order, so a limit on their number runs on one.
    workers = 1 if options.limit else options.workers or options.spare_cores or cores()
    return Search(
        time_limit=options.time_limit,
        seed=options.seed,
        workers=workers,
        may_race=options.workers is not None,
        exhaustive=options.exhaustive,
        interrupt=monitor.interrupt,
        on_progress=monitor.on_progress,
    )


def obstacle(puzzle: Puzzle) -> str | None:
    return obstacles.obstacle(puzzle) if isinstance(puzzle, SnakePuzzle) else reach.obstacle(puzzle)


def conclude(puzzle: Puzzle, method: str, search: Search, fields: Fields) -> Result:
    result = Result(
        name=puzzle.name,
        kind=puzzle.kind,
        puzzle=puzzle,
        method=method,
        seconds=search.seconds,
        effort=search.effort,
        nodes_by_depth=tuple(search.nodes_by_depth),
        **fields,
    )
    if isinstance(puzzle, SnakePuzzle):
        return replace(result, chain=puzzle.chain, notation=puzzle.notation)
    return result


def load(method: Method, puzzle: Puzzle, search: Search) -> Callable[..., Any]:
    """The method's function, imported and compiled with the clock stopped."""
    if method.extends:
        load(method.extends, puzzle, search)
    if callable(method.entry):
        return method.entry
    # Kernels are compiled for each width of set, which follows from the bounding box.
    a, b, c = puzzle.shape.size if isinstance(puzzle, SnakePuzzle) else (1, 1, 1)
    key = (method.entry, ((a * b * c - 1) // 64).bit_length())
    if key not in _loaded:
        _loaded[key] = search.prepare(lambda: method.load(puzzle))
    return _loaded[key]


def _impossible(puzzle: Puzzle, options: Options, reason: str) -> Fields:
    found = Tally(puzzle, options).answer(True) if isinstance(puzzle, SnakePuzzle) else {}
    return {**found, "status": Status.UNSOLVABLE, "reason": reason}


def _attempt(
    puzzle: Puzzle,
    method: Method,
    options: Options,
    search: Search,
    monitor: Monitor,
) -> Fields:
    try:
        if isinstance(puzzle, SnakePuzzle):
            return _fold(puzzle, method, options, search, monitor)
        return _roll(puzzle, method, search)
    except Rejected as problem:
        reason = f"the checker rejected the answer of {method.name}: {problem}"
        return {"status": Status.ERROR, "reason": reason}
    except Unsupported as reason:
        raise refuse(method, str(reason), puzzle, options.exhaustive) from None


def _fold(
    puzzle: SnakePuzzle,
    method: Method,
    options: Options,
    search: Search,
    monitor: Monitor,
) -> Fields:
    tally = Tally(puzzle, options, own_rules=method.extends is not None)
    raw: list[tuple[Cell, ...]] = []
    listeners: Fields = {"raw": raw.append} if options.raw else {}
    if options.trace:
        listeners["trace"] = monitor.trace
    try:
        with closing(load(method, puzzle, search)(puzzle, search, **listeners)) as paths:
            tally.take(paths, search)
    except Stopped as stop:
        ending = {"status": Status.STOPPED, "reason": str(stop), **tally.answer(False)}
    else:
        ending = {"status": Status.SOLVED, **tally.answer(True)}
        if not tally.count:
            ending.update(status=Status.UNSOLVABLE, reason=NO_FOLDING)
    return {**ending, "raw": tuple(raw) if options.raw else None}


def _roll(puzzle: RollingPuzzle, method: Method, search: Search) -> Fields:
    with _without_collector():
        try:
            rolled = load(method, puzzle, search)(puzzle, search)
        except Unsolvable as proof:
            return {"status": Status.UNSOLVABLE, "reason": str(proof)}
        except Stopped as stop:
            best = _checked(puzzle, stop.best, "best_cost") if isinstance(stop, Unproved) else {}
            return {"status": Status.STOPPED, "reason": str(stop), **best}
    if not method.exact:
        route = rolled.route
        return {
            "status": Status.SOLVED,
            "cost": rolled.cost,
            "route": str(route),
            "rolls": route.rolls,
        }
    if method.extends:  # changed edge costs steer the route, but its cost is the puzzle's to say
        rolled = Rolled(rolled.route, replay(puzzle, rolled.route).cost)
    return {"status": Status.SOLVED, **_checked(puzzle, rolled, "cost")}


def _checked(puzzle: RollingPuzzle, rolled: Rolled, cost_key: str) -> Fields:
    verdict = replay(puzzle, rolled.route)
    if verdict.fault:
        raise Rejected(verdict.fault)
    if verdict.cost != rolled.cost:
        raise Rejected(f"its route costs {verdict.cost}, not {rolled.cost}")
    return {cost_key: rolled.cost, "route": str(rolled.route), "rolls": rolled.route.rolls}


@contextmanager
def _without_collector() -> Iterator[None]:
    """A pass of the garbage collector over millions of states would stall the clock for seconds."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
