"""Runs a method on a puzzle, has its family check what it found, and makes the `Result`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace

from cubeworks.models.cpsat.own_solvers import stopping_own_solvers
from cubeworks.models.crashes import describe
from cubeworks.models.errors import Illegal, InputError, Stopped, Unsupported
from cubeworks.models.exact import costs_tie
from cubeworks.models.families import FAMILIES
from cubeworks.models.inputs.files import Entry
from cubeworks.models.method import Method
from cubeworks.models.options import Options
from cubeworks.models.outcome import Outcome
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status, Verdict
from cubeworks.models.run import drawings
from cubeworks.models.run.collector import collector_paused
from cubeworks.models.run.methods import (
    Choice,
    auto_order,
    chosen_method,
    load_file,
    method_for,
    refuse,
    require_no_data,
)
from cubeworks.models.search import Monitor, Search

SOON = 2
"""Seconds for a question on the side, such as whether a model's puzzle has an answer at all."""
NO_SOLUTION = "the model, as it is written, has no solution"
DATA_UNUSED = "The puzzle's [data] plays no part: only a model file can read it."


def solve(
    puzzle: Puzzle, options: Options, monitor: Monitor | None = None, method: Choice = None
) -> Result:
    """`method` overrides the options' choice.

    Raises `Unsupported` if the method can't take the puzzle. A rejected answer is an error Result.
    """
    monitor, choice = monitor or Monitor(), method or chosen_method(options.method)
    try:
        chosen = _method(choice, puzzle, options, monitor)
    except Stopped as stop:
        return Result.of(puzzle, Status.STOPPED, str(stop), method=choice and choice.name)
    search = Search(options, monitor)
    puzzle = FAMILIES[puzzle.kind].amended(puzzle, options)
    return followed_up(_decide(puzzle, chosen, search), search, chosen)


def _method(choice: Choice, puzzle: Puzzle, options: Options, monitor: Monitor) -> Method | None:
    """The method that the choice comes to for this puzzle, or `None` for `auto`."""
    if loaded := load_file(choice, options, monitor):
        return method_for(loaded, puzzle)
    require_no_data(puzzle)
    return None


def followed_up(result: Result, search: Search, method: Method | None = None) -> Result:
    """The result with what is worked out after a verdict, such as advice or an order of twists."""
    puzzle = result.puzzle
    assert puzzle
    if puzzle.data and (method is None or method.ours):
        result = replace(result, assumed=(*(result.assumed or ()), DATA_UNUSED))
    if search.options.measured:
        return result
    by_a_model = _asks_for_a_model(method, search.options) and (result.stats or result.own_rules)
    our_puzzle = not result.checker and not (puzzle.data and result.own_rules)
    if result.status == Status.UNSOLVABLE and by_a_model and our_puzzle:
        result = _add_the_puzzles_verdict(result, puzzle, search)

    def solve_again(other: Puzzle, side_search: Search) -> Result:
        return _decide(other, method, side_search)

    result = FAMILIES[puzzle.kind].follow_up(result, search, solve_again)
    if method:
        result = _as_its_file_shows_it(result, method, search.options)
    return illustrated(result, search)


def _as_its_file_shows_it(result: Result, method: Method, options: Options) -> Result:
    """With the rules as a modeller's file says them, and its drawings of the answers."""
    if method.checker:
        result = replace(result, stated_rules=drawings.prose_of(method.checker.docstring) or None)
    if method.file and method.file.draw_answer and result.status != Status.ERROR:
        with running(method, Search(Options(time_limit=drawings.SECONDS))):
            return drawings.with_drawings(result, method.file, options.relaxed)
    return result


def illustrated(result: Result, search: Search) -> Result:
    """With the steps or the heat map that it needs to be shown, as far as the time allows."""
    if search.options.shown and isinstance(result.puzzle, Puzzle) and result.status != Status.ERROR:
        return FAMILIES[result.puzzle.kind].illustrated(result, result.puzzle, search)
    return result


def _asks_for_a_model(method: Method | None, options: Options) -> bool:
    return bool(options.of_a_model or (method and method.is_model))


def _add_the_puzzles_verdict(result: Result, puzzle: Puzzle, search: Search) -> Result:
    """A model with no solution may have a slip in it, or the puzzle may. If the puzzle has no
    answer either, the verdict no longer rests on the model's own rules."""
    with suppress(Unsupported):
        own = _decide(puzzle, None, search.side_search(time_limit=SOON, sieve=False))
        if own.status == Status.SOLVED:
            reason = f"{result.reason}; the puzzle itself has one"
            return replace(result, reason=reason, own_rules=True)
        if own.status == Status.UNSOLVABLE:
            reason = f"{result.reason}; nor has the puzzle itself: {own.reason}"
            return replace(result, reason=reason, own_rules=False)
    return result


def _decide(puzzle: Puzzle, method: Method | None, search: Search) -> Result:
    """By a cheap proof that there is no answer, where one applies, and otherwise by a search."""
    family, options = FAMILIES[puzzle.kind], search.options
    if method and (reason := method.refusal(puzzle, options.exhaustive)):
        raise refuse(method.name, reason, puzzle, options.exhaustive)
    if method and (reason := method.ignores(options)):
        raise Unsupported(f"{method.name} can't be run like this: {reason}")
    proof = family.obstacle(puzzle) if _cheap_proofs_apply(puzzle, method, options) else None
    if not proof:
        return _try_in_turn(puzzle, method, search)
    # The proof is about the puzzle. A model is still run, for a while, as it may have lost a rule.
    if _asks_for_a_model(method, options):
        brief = options if options.of_a_model else replace(options, time_limit=SOON)
        result = _try_in_turn(puzzle, method, Search(brief, search.monitor, within=search))
        if result.status != Status.STOPPED:
            return result
        proof = f"the puzzle itself has no answer: {proof}"
    result = family.result(puzzle, Outcome(proof=proof), options)
    return stamped(result, search.attempt(method.name if method else "auto", ""), search)


def _cheap_proofs_apply(puzzle: Puzzle, method: Method | None, options: Options) -> bool:
    """They are about our rules. They are no stand-in for a model that is being measured."""
    if method is None:
        return not (puzzle.missing or options.relaxed)
    return not (method.checker or options.relaxed or (method.is_model and options.measured))


def _try_in_turn(puzzle: Puzzle, method: Method | None, search: Search) -> Result:
    """The method, or each that `auto` would try, until one has done all that was asked."""
    options, so_far = search.options, None
    for candidate, effort in [(method, None)] if method else auto_order(puzzle, options):
        effort_limit = effort(search) if callable(effort) else effort
        only_a_count_is_lacking = so_far and so_far.uncounted
        if effort_limit == 0 or (only_a_count_is_lacking and not candidate.is_model):
            continue
        attempt = search.attempt(candidate.name, candidate.unit, effort_limit)
        result = stamped(_attempt(puzzle, candidate, attempt), attempt, search)
        if options.limit and result.count_at_least == options.limit:
            return result
        so_far = _better_of(so_far, result, search)
        finished = result.status != Status.STOPPED and not result.uncounted
        if finished or search.over:
            break
    assert so_far
    return so_far


def _better_of(earlier: Result | None, later: Result, search: Search) -> Result:
    """If the method that took over is stopped too, the better of their two routes stands."""
    if earlier is None or earlier.route is None or later.status != Status.STOPPED:
        return later
    if earlier.uncounted and later.route is None:  # the route was proved, and its count ran out
        if not search.over:
            return replace(earlier, uncounted=later.reason)
        stopped = replace(earlier, status=Status.STOPPED, best_cost=earlier.cost, count_at_least=1)
        return replace(stopped, reason=later.reason, seconds=later.seconds, uncounted=None)
    if later.best_cost is None or (earlier.best_cost or later.best_cost) < later.best_cost:
        return replace(earlier, reason=later.reason, seconds=later.seconds)
    return later


def _attempt(puzzle: Puzzle, method: Method, search: Search) -> Result:
    """Runs one method, and has its answers checked."""
    family, options = FAMILIES[puzzle.kind], search.options
    try:
        solver = method.load(puzzle, search)
        if method.file:
            search.check()  # whoever watches this process must know the limit before it can hang
        with running(method, search):
            outcome = solver(puzzle, search)
            asked_for = options.method != "auto" or options.of_a_model or not method.ours
            if method.is_model and asked_for and not (outcome.answers or outcome.stopped):
                outcome = replace(outcome, proof=_no_solution(outcome))
            result = family.result(puzzle, outcome, options, method)
    except Stopped as stop:
        result = family.result(puzzle, Outcome(stopped=str(stop)), options, method)
    except Illegal as problem:
        result = _rejected(puzzle, method, problem)
    except Unsupported as reason:
        raise refuse(method.name, str(reason), puzzle, options.exhaustive) from None
    if method.ours:
        return result
    checker = method.checker and method.checker.path
    return replace(result, own_rules=True, checker=checker.name if checker else None)


@contextmanager
def running(method: Method, search: Search) -> Iterator[None]:
    """What surrounds a method's work, and any other call into its model file."""
    with ExitStack() as stack:
        if method.builder != "answers":  # a modeller's search may need its garbage collected
            stack.enter_context(collector_paused())
        if method.is_model:
            stack.enter_context(search.watching())
        if method.file:
            stack.enter_context(method.file.running())
            stack.enter_context(stopping_own_solvers())
        yield


def _rejected(puzzle: Puzzle, method: Method, problem: Illegal) -> Result:
    """A model's illegal answer is shown, so that its modeller can see what is wrong."""
    if not method.is_model:
        reason = f"the checker rejected the answer of {method.name}: {problem}"
        return Result.of(puzzle, Status.ERROR, reason)
    reason = f"the model's answer breaks a rule of the puzzle: {problem}"
    result = Result.of(puzzle, Status.ERROR, reason)
    if problem.answer is None:
        return result
    return FAMILIES[puzzle.kind].showing(result, problem.answer)


def _no_solution(outcome: Outcome[object]) -> str:
    return f"the model has no solution {outcome.scope}" if outcome.scope else NO_SOLUTION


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


def solve_entry(entry: Entry, options: Options, monitor: Monitor, method: Choice = None) -> Result:
    """From an entry to its `Result`, whatever goes wrong on the way."""
    try:
        return solve(entry.puzzle(), options, monitor, method)
    except InputError as error:
        result = failure(entry, Status.INVALID, str(error))
        if options.advise and result.kind:
            return FAMILIES[result.kind].advise(result, error, Search(options, monitor))
        return result
    except Exception as error:  # it mustn't take the rest of a batch with it
        reason, traceback = describe(error)
        return replace(failure(entry, Status.ERROR, reason), traceback=traceback)


def failure(entry: Entry, status: Status, reason: str, by: Choice = None) -> Result:
    (name, kind), method = entry.identify(), by.name if by else None
    return Result(
        name=name, kind=kind, file=entry.file, method=method, status=status, reason=reason
    )


def judge(puzzle: Puzzle, answer: str, options: Options, monitor: Monitor) -> Verdict:
    """Checks somebody's own answer and, if answers have costs, sets the optimum beside it.

    Both share the time limit. Raises `Stopped` if it isn't yet known whether the answer is legal.
    """
    method = _method(chosen_method(options.method), puzzle, options, monitor)
    file = method.file if method else None
    if file and not (file.check_answer or file.cost_of):
        if puzzle.data:
            raise Unsupported(
                f"{puzzle.name} has [data], which only a model file can read, "
                f"and {file.name} has no check_answer or cost_of to judge an answer by"
            )
        # It states our puzzle. Its model may steer by other costs, so the optimum is ours too.
        method, file = None, None
    family, search = FAMILIES[puzzle.kind], Search(options, monitor, name="checking the answer")
    puzzle = family.amended(puzzle, options)
    try:
        with running(method, search) if method else nullcontext():
            verdict = search.watch(lambda: family.judge(puzzle, answer, file))
    except Illegal as illegal:
        return Verdict(legal=False, reason=str(illegal))
    has_a_cost = verdict.cost is not None or verdict.rolls is not None
    if not verdict.legal or not has_a_cost or (puzzle.missing and not file):
        return verdict
    try:
        return _add_optimum(verdict, _decide(puzzle, method, search.side_search()))
    except Unsupported as reason:
        return replace(verdict, reason=str(reason))


def _add_optimum(verdict: Verdict, best: Result) -> Verdict:
    """A model's best is no optimum if the answer beats it, or if the model has no objective."""
    if best.cost is None:
        return replace(verdict, reason=best.reason)
    if verdict.cost is None and best.objective is None:
        return replace(verdict, reason=f"{best.method} has no objective")
    if verdict.cost is not None and costs_tie(verdict.cost, best.cost, terms=verdict.rolls or 1):
        return replace(verdict, optimum=verdict.cost)
    if verdict.cost is not None and verdict.cost < best.cost:
        reason = f"this answer beats the best that {best.method} finds, which costs {best.cost}"
        return replace(verdict, reason=reason)
    return replace(verdict, optimum=best.cost)
