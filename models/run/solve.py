"""Runs a method on a puzzle, has its family check what it found, and makes the `Result`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace

from cubeworks.models.errors import Illegal, InputError, Stopped, Unsupported
from cubeworks.models.families import FAMILIES
from cubeworks.models.family import Method
from cubeworks.models.inputs.files import Entry
from cubeworks.models.model_file import describe
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.run.methods import attempts, chosen_method, refuse, resolved
from cubeworks.models.search import Monitor, Search

SOON = 2
"""Seconds for a question on the side, such as whether a model's puzzle has an answer at all."""
NO_SOLUTION = "the model, as it is written, has no solution"
DATA_UNUSED = "The puzzle's [data] plays no part: only a model file can read it."


def solve(
    puzzle: Puzzle, options: Options, monitor: Monitor | None = None, method: Method | None = None
) -> Result:
    """`method` overrides the options' choice.

    Raises `Unsupported` if the method can't take the puzzle. A rejected answer is an error Result.
    """
    method = method or chosen_method(options.method)
    method, search = method and resolved(method), Search(options, monitor)
    try:
        puzzle = FAMILIES[puzzle.kind].amended(puzzle, search)
    except Stopped as stop:
        return unread(puzzle, stop)
    return followed_up(_decide(puzzle, method, search), search, method)


def unread(puzzle: Puzzle, stop: Stopped) -> Result:
    """Without the puzzle, as it isn't yet known which one its text means."""
    reason = f"{stop}, before it was settled how to read the puzzle"
    return replace(Result.of(puzzle, Status.STOPPED, reason), method="auto", puzzle=None)


def followed_up(result: Result, search: Search, method: Method | None = None) -> Result:
    puzzle = result.puzzle
    assert puzzle
    if puzzle.data and not result.own_rules and (not method or method.ours):
        result = replace(result, assumed=(*(result.assumed or ()), DATA_UNUSED))
    if search.options.measured:
        return result
    modelled = _asks_for_a_model(method, search.options) and (result.stats or result.own_rules)
    if result.status == Status.UNSOLVABLE and modelled and not result.checker:
        result = _beside_the_puzzle(result, puzzle, search)
    family = FAMILIES[str(result.kind)]
    result = family.follow_up(result, search, lambda other, aside: _decide(other, method, aside))
    return illustrated(result, search)


def illustrated(result: Result, search: Search) -> Result:
    """With the steps or the heat map that it needs to be shown, as far as the time allows."""
    if search.options.shown and isinstance(result.puzzle, Puzzle) and result.status != Status.ERROR:
        return FAMILIES[result.puzzle.kind].illustrated(result, result.puzzle, search)
    return result


def _asks_for_a_model(method: Method | None, options: Options) -> bool:
    return bool(options.of_a_model or (method and method.file))


def _beside_the_puzzle(result: Result, puzzle: Puzzle, search: Search) -> Result:
    """A model with no solution may have a slip in it, or the puzzle may. If the puzzle has no
    answer either, the verdict no longer rests on the model's own rules."""
    with suppress(Unsupported):
        own = _decide(puzzle, None, search.aside(time_limit=SOON, sieve=False))
        if own.status == Status.SOLVED:
            return replace(
                result, reason=f"{result.reason}; the puzzle itself has one", own_rules=True
            )
        if own.status == Status.UNSOLVABLE:
            reason = f"{result.reason}; nor has the puzzle itself: {own.reason}"
            return replace(result, reason=reason, own_rules=False)
    return result


def _decide(puzzle: Puzzle, method: Method | None, search: Search) -> Result:
    family, options = FAMILIES[puzzle.kind], search.options
    if method and (reason := method.refusal(puzzle, options.exhaustive)):
        raise refuse(method, reason, puzzle, options.exhaustive)
    if method and (reason := method.ignores(options)):
        raise Unsupported(f"{method.name} can't be run like this: {reason}")
    proof = None if method and method.checker else family.obstacle(puzzle)
    if not proof or (puzzle.missing and not method):
        return _in_turn(puzzle, method, search)
    # The proof is about the puzzle. A model is still run, for a while, as it may have lost a rule.
    if _asks_for_a_model(method, options) and not options.measured:
        brief = options if options.of_a_model else replace(options, time_limit=SOON)
        result = _in_turn(puzzle, method, Search(brief, search.monitor, within=search))
        if result.status != Status.STOPPED:
            return result
        proof = f"the puzzle itself has no answer: {proof}"
    result = family.result(puzzle, Outcome(proof=proof), options)
    return stamped(result, search.attempt(method.name if method else "auto", ""), search)


def _in_turn(puzzle: Puzzle, method: Method | None, search: Search) -> Result:
    """The method, or each that `auto` would try, until one has done all that was asked."""
    earlier = None
    for tried, effort in [(method, None)] if method else attempts(puzzle, search.options):
        limit = effort(search) if callable(effort) else effort
        if limit == 0 or (earlier and earlier.uncounted and not tried.file):
            continue
        attempt = search.attempt(tried.name, tried.unit, limit)
        result = stamped(_attempt(puzzle, tried, attempt), attempt, search)
        enough = search.options.limit and result.count_at_least == search.options.limit
        earlier = result if enough else _keeping_best(earlier, result, search)
        if enough or search.over or not (result.status == Status.STOPPED or result.uncounted):
            break
    assert earlier
    return earlier


def _keeping_best(earlier: Result | None, result: Result, search: Search) -> Result:
    """If the method that took over is stopped too, the better of their two answers stands."""
    if earlier is None or earlier.route is None or result.status != Status.STOPPED:
        return result
    if earlier.uncounted and result.route is None:  # the route was proved, and its count ran out
        if not search.over:
            return replace(earlier, uncounted=result.reason)
        stopped = replace(earlier, status=Status.STOPPED, best_cost=earlier.cost, count_at_least=1)
        return replace(stopped, reason=result.reason, seconds=result.seconds, uncounted=None)
    if result.best_cost is None or (earlier.best_cost or result.best_cost) < result.best_cost:
        return replace(earlier, reason=result.reason, seconds=result.seconds)
    return result


def _attempt(puzzle: Puzzle, method: Method, search: Search) -> Result:
    family, options = FAMILIES[puzzle.kind], search.options
    try:
        with method.running(), _without_collector(method):
            try:
                outcome = method.load(puzzle, search)(puzzle, search)
            except Stopped as stop:
                outcome = Outcome(stopped=str(stop))
            named = options.method != "auto" or options.of_a_model or not method.ours
            if method.file and named and not (outcome.answers or outcome.stopped):
                outcome = replace(outcome, proof=_no_solution(outcome))
            result = family.result(puzzle, outcome, options, method)
    except Illegal as problem:
        whose = "the model's answer breaks a rule of the puzzle"
        whose = whose if method.file else f"the checker rejected the answer of {method.name}"
        result = Result.of(puzzle, Status.ERROR, f"{whose}: {problem}")
        if method.file and problem.answer is not None:
            result = family.showing(result, problem.answer)
    except Unsupported as reason:
        raise refuse(method, str(reason), puzzle, options.exhaustive) from None
    if method.ours:
        return result
    checker = method.checker and method.checker.path
    return replace(result, own_rules=True, checker=checker.name if checker else None)


def _no_solution(outcome: Outcome[object]) -> str:
    return f"the model has no solution {outcome.scope}" if outcome.scope else NO_SOLUTION


@contextmanager
def _without_collector(method: Method) -> Iterator[None]:
    """A pass of the garbage collector over millions of states would stall the clock for seconds."""
    enabled = gc.isenabled()
    if method.ours or (method.file and method.file.builder != "answers"):
        gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def stamped(result: Result, attempt: Search, whole: Search) -> Result:
    """With who did the work, and how much it was."""
    return replace(
        result,
        method=attempt.name,
        seconds=whole.seconds,
        stats=result.stats and result.stats | {"workers": attempt.threads},
        workers=attempt.threads,
        effort=attempt.effort,
        unit=attempt.unit,
        nodes_by_depth=tuple(attempt.nodes_by_depth),
        improvements=tuple(attempt.improvements),
    )


def solve_entry(
    entry: Entry, options: Options, monitor: Monitor, method: Method | None = None
) -> Result:
    """From an entry to its `Result`, whatever goes wrong on the way."""
    try:
        return solve(entry.puzzle(), options, monitor, method)
    except InputError as error:
        result = failure(entry, Status.INVALID, str(error))
        if options.advise and result.kind:
            found = FAMILIES[result.kind].advise(error, Search(options, monitor))
            return replace(result, suggestions=found or None)
        return result
    except Exception as error:  # it mustn't take the rest of a batch with it
        reason, traceback = describe(error)
        return replace(failure(entry, Status.ERROR, reason), traceback=traceback)


def failure(entry: Entry, status: Status, reason: str, by: Method | None = None) -> Result:
    (name, kind), method = entry.identify(), by.name if by else None
    return Result(
        name=name, kind=kind, file=entry.file, method=method, status=status, reason=reason
    )


def judge(puzzle: Puzzle, answer: str, options: Options, monitor: Monitor) -> Verdict:
    """Checks somebody's own answer and, if it is a route, sets the optimum beside it.

    Both share the time limit. Raises `Stopped` if it isn't yet known whether the answer is legal.
    """
    family, search = FAMILIES[puzzle.kind], Search(options, monitor, name="checking the answer")
    method = (chosen := chosen_method(options.method)) and resolved(chosen)
    puzzle, checker = family.amended(puzzle, search), method.checker if method else None
    try:
        with method.running() if method else nullcontext():
            verdict = search.watch(lambda: family.judge(puzzle, answer, checker))
    except Illegal as illegal:
        return Verdict(legal=False, reason=str(illegal))
    if not verdict or verdict.rolls is None or (puzzle.missing and not checker):
        return verdict
    try:
        best = _decide(puzzle, method, search.aside())
    except Unsupported as reason:
        return replace(verdict, reason=str(reason))
    return replace(verdict, optimum=best.cost, reason=best.reason)
