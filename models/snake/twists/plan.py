"""Plans the twists for a result's foldings: briefly if it is to be shown, and longer if asked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, product

from cubeworks.models.errors import Stopped
from cubeworks.models.family import SolveAgain
from cubeworks.models.result import CHOICES, Result, Status
from cubeworks.models.search import INTERRUPTED, Search
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.twists.check import twist_fault
from cubeworks.models.snake.twists.linkage import LONGEST, Linkage, Pose, Swing, Twist, plannable
from cubeworks.models.snake.twists.opening import Locked, swings_between
from cubeworks.models.snake.twists.order import folding_order, polished

ROUNDS, WORK, CHOOSER_WORK = 3, 1_500_000, 4_000_000
"""For a plan that nobody asked for, and for all the other foldings of a page. Testing a swing is a
unit of work for each cubelet, so the same plans are found on any machine."""
SECONDS = 10
"""For `--twists`, if no time limit is given."""
LOCKED = "this folding is proved locked"


def plan(
    cells: Folding, search: Search, placed: int = 0, rounds: int = 30, polish: bool = True
) -> tuple[Twist, ...] | None:
    """The twists from the staircase, or `None` if the rounds can't tell. Raises `Locked`.

    They go by way of the first `placed` cubelets folded and the rest flat, or as near as they can.
    """

    def spend(work: int) -> None:
        search.effort += work
        search.check()

    linkage, folded = Linkage.of(cells, spend)
    if (opening := swings_between(linkage, folded, linkage.flat, rounds)) is None:
        return None
    swings = folding_order(linkage, folded, linkage.flat, opening)
    if polish:
        swings = polished(linkage, folded, swings)
    twists = linkage.twists(_by_way_of(linkage, folded, linkage.hinges_within(placed), swings))
    search.effort += 3 * len(twists) * len(cells)  # for the check, which no limit may cut short
    if problem := twist_fault(linkage.cells(linkage.flat), twists, cells):
        raise RuntimeError(f"a plan failed its check: {problem}")
    return twists


def _by_way_of(linkage: Linkage, folded: Pose, hinges: int, swings: list[Swing]) -> list[Swing]:
    passed = linkage.poses(swings)
    for kept in range(hinges, 0, -1):
        halfway = linkage.begun(folded, kept)
        if halfway in passed:
            break
        if len(set(cells := linkage.cells(halfway))) < len(cells):
            continue
        with suppress(Locked):
            late = swings_between(linkage, folded, halfway, rounds=0)
            if late and (early := swings_between(linkage, halfway, linkage.flat, rounds=0)):
                return [
                    *folding_order(linkage, halfway, linkage.flat, early),
                    *folding_order(linkage, folded, halfway, late),
                ]
    return swings


def with_plans(result: Result, puzzle: SnakePuzzle, search: Search) -> Result:
    """Adds what a little work can tell of the foldings that will be shown. It changes nothing that
    is in the JSON, so a result's folding doesn't depend on how it is shown."""
    if not (result.cells and plannable(puzzle) and len(result.cells) <= LONGEST):
        return result
    if result.own_rules and result.twists is None and not result.locked:
        return (
            result  # a modeller's toy may not twist as ours does, so it gets a plan only if asked
        )
    plans: dict[Folding, tuple[Twist, ...] | None] = {}

    def decide(cells: Folding, clock: Search, rounds: int) -> None:
        if cells not in plans and not fault(puzzle, cells):
            try:
                twists = plan(cells, clock, puzzle.placed, rounds, polish=cells == result.cells)
                plans.update({} if twists is None else {cells: twists})
            except Locked:
                plans[cells] = None

    with suppress(Stopped):
        if result.twists is None and not (result.locked or search.options.twists):
            decide(result.cells, search.side_search(WORK), ROUNDS)
    if search.options.shown == "page" and result.foldings:
        clock = search.side_search(CHOOSER_WORK)
        with suppress(Stopped):
            for rounds, cells in product((0, ROUNDS), result.foldings[1:CHOICES]):
                decide(cells, clock, rounds)
    return replace(result, plans=plans)


def with_twists(
    result: Result, puzzle: SnakePuzzle, search: Search, solve_again: SolveAgain
) -> Result:
    """Plans the result's folding or, failing that, another. Without a plan, `reason` says why."""
    if not plannable(puzzle):
        return _unplanned(result, "loops and chains with slots get no plan")
    if fault(puzzle, result.cells or ()):
        return _unplanned(result, "a folding that breaks the snake's usual rules gets no plan")
    locked: set[Folding] = set()
    try:
        options = search.options
        clock = search.side_search(
            time_limit=options.time_limit or SECONDS, relaxed=options.relaxed
        )
        clock.note = "planning the twists"
        for cells, rounds in _attempts(result, puzzle, clock, solve_again, locked):
            try:
                if (twists := plan(cells, clock, puzzle.placed, rounds)) is not None:
                    return _planned(result, cells, twists)
            except Locked:
                locked.add(cells)
    except Stopped:
        if search.interrupted:
            return replace(result, status=Status.STOPPED, reason=INTERRUPTED)
        if result.cells not in locked:
            return _unplanned(result, "no plan was found in time, and no lock was proved")
        which = f"{LOCKED}, and no other with a plan was found in time"
    else:
        which = "its only folding is" if len(locked) == 1 else f"all {len(locked):,} foldings are"
        which = LOCKED if _is_optimum(result) else f"{which} proved locked"
    return replace(_unplanned(result, which), locked=True)


def _attempts(
    result: Result,
    puzzle: SnakePuzzle,
    clock: Search,
    solve_again: SolveAgain,
    locked: set[Folding],
) -> Iterator[tuple[Folding, int]]:
    """Ever more foldings, with ever more rounds for those still undecided, until all are locked."""
    assert result.cells
    yield result.cells, ROUNDS
    known = dict.fromkeys([result.cells, *(result.foldings or ())])
    whole = len(known) == result.count or _is_optimum(result)
    for rounds in count():
        yield from ((c, rounds) for c in known if c not in locked and not fault(puzzle, c))
        if whole and all(cells in locked or fault(puzzle, cells) for cells in known):
            return
        if not whole:
            more = _more(result, puzzle, clock, solve_again, rounds + 1)
            found = more.foldings or ([more.cells] if more.cells else [])
            known.update(dict.fromkeys(found))
            whole = more.count is not None


def _is_optimum(result: Result) -> bool:
    """If so, no other folding may take its place."""
    return (result.objective, result.cost, result.best_cost) != (None, None, None)


def _more(
    result: Result, puzzle: SnakePuzzle, clock: Search, solve_again: SolveAgain, tries: int
) -> Result:
    """The beam can't list foldings, but finds another for another seed."""
    clock.check()
    listing = {} if result.method == "beam" else {"all": True, "limit": 4**tries}
    seed, relaxed = clock.options.seed + tries, clock.options.relaxed
    return solve_again(puzzle, clock.side_search(None, seed=seed, relaxed=relaxed, **listing))


def _planned(result: Result, cells: Folding, twists: tuple[Twist, ...]) -> Result:
    linkage, _ = Linkage.of(cells)
    listed = result.foldings and (cells, *(other for other in result.foldings if other != cells))
    flat = tuple(linkage.cells(linkage.flat))
    return replace(result, cells=cells, foldings=listed, flat=flat, twists=twists)


def _unplanned(result: Result, why: str) -> Result:
    return replace(result, reason=f"{result.reason}; {why}" if result.reason else why)
