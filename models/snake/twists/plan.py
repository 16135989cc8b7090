"""The twists for one folding, checked; and what is done for `--twists` after a solve."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, product

from cubeworks.models.errors import Stopped
from cubeworks.models.family import Again
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.search import INTERRUPTED, Search
from cubeworks.models.snake.puzzle import Folding, SnakePuzzle
from cubeworks.models.snake.twists.check import twist_fault
from cubeworks.models.snake.twists.linkage import Linkage, Pose, Swing, Twist, plannable, poses
from cubeworks.models.snake.twists.opening import Locked, swings_between
from cubeworks.models.snake.twists.order import folding_order, polished

MOST_ROUNDS = 30
SECONDS = 10
"""For `--twists`, if no time limit is given."""
UNASKED_SECONDS = 5
"""For all the foldings on a page."""
NO_PLAN = "loops and chains with slots get no plan"
LOCKED = "this folding is proved locked"
UNDECIDED = "no plan was found in time, and no lock was proved"

Outcome = tuple[Twist, ...] | str
"""A plan, or why there is none."""


def plan(
    cells: Folding, search: Search, placed: int = 0, rounds: int = MOST_ROUNDS, polish: bool = True
) -> tuple[Twist, ...] | None:
    """The twists from the staircase, or `None` if the rounds can't tell. Raises `Locked`.

    They go by way of the first `placed` cubelets folded and the rest flat, or as near as they can.
    """
    linkage, folded = Linkage.of(cells)
    if (opening := swings_between(linkage, folded, linkage.flat, search, rounds)) is None:
        return None
    swings = folding_order(linkage, folded, linkage.flat, opening, search)
    if polish:
        swings = polished(linkage, folded, swings, search)
    swings = _by_way_of(linkage, folded, linkage.hinges_within(placed), swings, search)
    twists = linkage.twists(swings)
    if problem := twist_fault(linkage.cells(linkage.flat), twists, cells):
        raise RuntimeError(f"a plan failed its check: {problem}")
    return twists


def _by_way_of(
    linkage: Linkage, folded: Pose, hinges: int, swings: list[Swing], search: Search
) -> list[Swing]:
    passed = poses(linkage.flat, swings)
    for kept in range(hinges, 0, -1):
        halfway = linkage.begun(folded, kept)
        if halfway in passed:
            break
        if len(set(cells := linkage.cells(halfway))) < len(cells):
            continue
        with suppress(Locked):
            late = swings_between(linkage, folded, halfway, search, rounds=0)
            if late and (early := swings_between(linkage, halfway, linkage.flat, search, rounds=0)):
                return [
                    *folding_order(linkage, halfway, linkage.flat, early, search),
                    *folding_order(linkage, folded, halfway, late, search),
                ]
    return swings


def outcomes(puzzle: SnakePuzzle, result: Result, foldings: Sequence[Folding]) -> list[Outcome]:
    """For each folding, what the result says of it or else what a short search can."""
    if not plannable(puzzle):
        return [NO_PLAN] * len(foldings)
    found: dict[Folding | None, Outcome] = {}
    if result.locked or result.twists is not None:
        found[result.cells] = LOCKED if result.twists is None else result.twists
    clock = Search(Options(time_limit=UNASKED_SECONDS))
    with suppress(Stopped):
        for rounds, cells in product((0, MOST_ROUNDS), foldings):
            if cells in found:
                continue
            try:
                twists = plan(cells, clock, puzzle.placed, rounds, polish=cells == result.cells)
                if twists is not None:
                    found[cells] = twists
            except Locked:
                found[cells] = LOCKED
    return [found.get(cells, UNDECIDED) for cells in foldings]


def with_twists(result: Result, puzzle: SnakePuzzle, search: Search, again: Again) -> Result:
    """Plans the result's folding or, failing that, another. Without a plan, `reason` says why."""
    if not plannable(puzzle):
        return _unplanned(result, NO_PLAN)
    locked: set[Folding] = set()
    try:
        clock = search.aside(time_limit=search.options.time_limit or SECONDS)
        clock.note = "planning the twists"
        for cells, rounds in _attempts(result, puzzle, clock, again, locked):
            try:
                if (twists := plan(cells, clock, puzzle.placed, rounds)) is not None:
                    return _planned(result, cells, twists)
            except Locked:
                locked.add(cells)
    except Stopped:
        if search.interrupted:
            return replace(result, status=Status.STOPPED, reason=INTERRUPTED)
        if result.cells not in locked:
            return _unplanned(result, UNDECIDED)
        which = f"{LOCKED}, and no other with a plan was found in time"
    else:
        which = "its only folding is" if len(locked) == 1 else f"all {len(locked):,} foldings are"
        which = f"{which} proved locked" if result.objective is None else LOCKED
    return replace(_unplanned(result, which), locked=True)


def _attempts(
    result: Result, puzzle: SnakePuzzle, clock: Search, again: Again, locked: set[Folding]
) -> Iterator[tuple[Folding, int]]:
    """Ever more foldings, with ever more rounds for those still undecided, until all are locked."""
    assert result.cells
    known = dict.fromkeys([result.cells, *(result.foldings or ())])
    whole = len(known) == result.count or result.objective is not None  # the best is wanted
    for rounds in count():
        yield from ((cells, rounds) for cells in known if cells not in locked)
        if whole and len(locked) == len(known):
            return
        if not whole:
            more = _more(result, puzzle, clock, again, rounds + 1)
            found = more.foldings or ([more.cells] if more.cells else [])
            known.update(dict.fromkeys(found))
            whole = more.count is not None


def _more(result: Result, puzzle: SnakePuzzle, clock: Search, again: Again, tries: int) -> Result:
    """The beam can't list foldings, but finds another for another seed."""
    clock.check()
    listing = {} if result.method == "beam" else {"all": True, "limit": 4**tries}
    return again(puzzle, clock.aside(None, seed=clock.options.seed + tries, **listing))


def _planned(result: Result, cells: Folding, twists: tuple[Twist, ...]) -> Result:
    linkage, _ = Linkage.of(cells)
    listed = result.foldings and (cells, *(other for other in result.foldings if other != cells))
    flat = tuple(linkage.cells(linkage.flat))
    return replace(result, cells=cells, foldings=listed, flat=flat, twists=twists)


def _unplanned(result: Result, why: str) -> Result:
    return replace(result, reason=f"{result.reason}; {why}" if result.reason else why)
