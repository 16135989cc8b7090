"""Runs a method on a puzzle, has its family check what it found, and makes the `Result`."""

from dataclasses import replace

from cubeworks.models.errors import Illegal, InputError, Stopped, Unsupported
from cubeworks.models.families import FAMILIES, Puzzle
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.model_file import describe
from cubeworks.models.options import Options, cores
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.run.methods import attempts, chosen_method, refuse
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.search import Search


def solve(
    puzzle: Puzzle,
    options: Options,
    monitor: Monitor | None = None,
    method: Method | None = None,
) -> Result:
    """`method` overrides the options' choice.

    Raises `Unsupported` if the method can't take the puzzle. A rejected answer is an error Result.
    """
    family, watcher = FAMILIES[puzzle.kind], monitor or Monitor()
    method, search = method or chosen_method(options.method), new_search(options, watcher)
    result = _decide(family.amended(puzzle, options), options, method, search)
    return followed_up(result, options, watcher, search, method)


def followed_up(
    result: Result, options: Options, monitor: Monitor, search: Search, method: Method | None = None
) -> Result:
    def again(other: Puzzle, asked: Options) -> Result:
        asked = replace(asked, workers=options.workers, spare_cores=options.spare_cores)
        return _decide(other, asked, method, new_search(asked, monitor))

    options = replace(options, advise=options.advise and not result.own_rules)
    return FAMILIES[str(result.kind)].follow_up(result, options, search, again)


def _decide(puzzle: Puzzle, options: Options, method: Method | None, search: Search) -> Result:
    family = FAMILIES[puzzle.kind]
    if method and (reason := method.refusal(puzzle, options.exhaustive)):
        raise refuse(method, reason, puzzle, options.exhaustive)
    if method and (reason := method.ignores(options)):
        raise Unsupported(f"{method.name} can't be run like this: {reason}")
    as_written = options.of_a_model or (method and method.own)
    if not as_written and (reason := family.obstacle(puzzle)):
        search.method = method.name if method else "auto"
        return stamped(family.impossible(puzzle, options, reason), search)
    earlier = None
    for tried, effort in [(method, None)] if method else attempts(puzzle, options):
        search.effort, search.effort_limit, search.nodes_by_depth = 0, None, []
        search.effort_limit = effort(search) if callable(effort) else effort
        if search.effort_limit == 0:
            continue
        search.method, search.unit, search.note = tried.name, tried.unit, ""
        search.stats, search.objective, search.bound = {}, None, None
        result = stamped(_attempt(puzzle, tried, options, search), search)
        result = earlier = _keeping_best(earlier, result)
        enough = options.limit is not None and result.count_at_least == options.limit
        if result.status != Status.STOPPED or search.over or enough:
            break
    search.effort_limit = None
    return replace(result, own_rules=tried.own)


def _keeping_best(earlier: Result | None, result: Result) -> Result:
    """If the method that took over is stopped too, the better of their two answers stands."""
    if earlier is None or earlier.best_cost is None or result.status != Status.STOPPED:
        return result
    if result.best_cost is None or earlier.best_cost < result.best_cost:
        return replace(earlier, reason=result.reason, seconds=result.seconds)
    return result


def _attempt(puzzle: Puzzle, method: Method, options: Options, search: Search) -> Result:
    family = FAMILIES[puzzle.kind]
    try:
        return family.run(puzzle, method, options, search)
    except Illegal as problem:
        if method.own:
            reason = f"the model's answer breaks a rule of the puzzle: {problem}"
            result = Result.of(puzzle, Status.ERROR, reason)
            return result if problem.answer is None else family.showing(result, problem.answer)
        reason = f"the checker rejected the answer of {method.name}: {problem}"
        return Result.of(puzzle, Status.ERROR, reason)
    except Unsupported as reason:
        raise refuse(method, str(reason), puzzle, options.exhaustive) from None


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
        params=dict(options.params),
        log=options.log,
        export=monitor.export if options.export else None,
        trace=monitor.trace if options.trace else None,
    )


def stamped(result: Result, search: Search) -> Result:
    return replace(
        result,
        method=search.method,
        seconds=search.seconds,
        stats={**search.stats, "workers": search.threads} if search.stats else None,
        objective=search.objective,
        bound=search.bound,
        workers=search.threads,
        effort=search.effort,
        nodes_by_depth=tuple(search.nodes_by_depth),
    )


def solve_entry(
    entry: Entry, options: Options, monitor: Monitor, method: Method | None = None
) -> Result:
    """From an entry to its `Result`, whatever goes wrong on the way."""
    try:
        return solve(entry.puzzle(), options, monitor, method)
    except InputError as error:
        result = failure(entry, Status.INVALID, str(error))
        if options.advise and result.kind and not (method and method.own):
            found = FAMILIES[result.kind].advise(error, options, new_search(options, monitor))
            return replace(result, suggestions=found or None)
        return result
    except Exception as error:  # it mustn't take the rest of a batch with it
        reason, traceback = describe(error)
        return replace(failure(entry, Status.ERROR, reason), traceback=traceback)


def failure(entry: Entry, status: Status, reason: str) -> Result:
    name, kind = entry.identify()
    return Result(name=name, kind=kind, file=entry.file, status=status, reason=reason)


def judge(puzzle: Puzzle, answer: str, options: Options, monitor: Monitor) -> Verdict:
    """Checks somebody's own answer and, if it has a cost, sets the optimum beside it.

    Both share the time limit. Raises `Stopped` if it isn't yet known whether the answer is legal.
    """
    search = new_search(options, monitor)
    search.method = "checking the answer"
    try:
        verdict = search.watch(lambda: FAMILIES[puzzle.kind].judge(puzzle, answer))
    except Illegal as illegal:
        return Verdict(legal=False, reason=str(illegal))
    if verdict.cost is None:
        return verdict
    try:
        best = solve(puzzle, replace(options, time_limit=search.left()), monitor)
        if best.status == Status.STOPPED:
            search.check()  # so that the reason names the whole limit
    except (Unsupported, Stopped) as reason:
        return replace(verdict, reason=str(reason))
    return replace(verdict, optimum=best.cost, reason=best.reason)
