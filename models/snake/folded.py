"""A toy that is partly folded already, however it is held.

No method knows this rule. Each way of setting the folded part down in the shape becomes a puzzle
with pins, and the method solves those in turn. The part may be turned but not mirrored, as wood
can't be.
"""

from bisect import bisect_left
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import accumulate

from cubeworks.models.errors import Illegal, InputError, Stopped
from cubeworks.models.family import Again
from cubeworks.models.options import Options
from cubeworks.models.result import Result, Status
from cubeworks.models.search import Search
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SLOT, TURN, Path, SnakePuzzle
from cubeworks.models.snake.shape import add
from cubeworks.models.snake.symmetry import symmetries, turnings

Paths = Generator[Path, None, None]
Solver = Callable[[SnakePuzzle, Search], Paths]

SOON_EXHAUSTED = 64
"""Cells in a shape where a way that leads nowhere doesn't hold up the next for long."""
FIRST_EFFORT = 50_000
SECONDS = 60
"""For finding how far to undo, if no time limit is given."""
STUCK = "it can't be finished as it is folded"


def foldings(solver: Solver, puzzle: SnakePuzzle, search: Search, own_rules: bool) -> Paths:
    """Those of any puzzle. A modeller's `own_rules` may tell symmetric ways apart."""
    if not puzzle.folded:
        yield from solver(puzzle, search)
    elif search.export:
        raise InputError("a folded part takes many models, so there is none to export; use pins")
    elif _says_nothing(puzzle) and not own_rules:
        yield from solver(replace(puzzle, folded=()), search)
    else:
        ways = _pinned(puzzle, search, every=own_rules)
        in_turn = search.exhaustive or len(puzzle.shape) <= SOON_EXHAUSTED
        yield from (_in_turn if in_turn else _side_by_side)(solver, ways, search)


def _says_nothing(puzzle: SnakePuzzle) -> bool:
    """Any two segments can be turned to lie as any others do."""
    joints = puzzle.joints[1 : len(puzzle.folded)]
    return joints.count(TURN) < 2 and SLOT not in joints


def _pinned(puzzle: SnakePuzzle, search: Search, every: bool) -> Iterator[SnakePuzzle]:
    """A puzzle for each way of setting the part down, or for one of each set of symmetric ways."""
    shape, seen = puzzle.shape, set[Path]()
    group = symmetries(puzzle)[: 1 if every else None]
    for moves in turnings(puzzle.folded):
        for start in shape.cells:
            search.check()
            cells = list(accumulate(moves, add, initial=start))
            path = tuple(shape.index.get(cell, -1) for cell in cells)
            pins = {*puzzle.pins, *enumerate(cells)}
            if -1 in path or path in seen or len(dict(pins)) < len(pins):
                continue
            seen.update(tuple(image[cell] for cell in path) for image in group)
            if not obstacle(way := replace(puzzle, folded=(), pins=tuple(sorted(pins)))):
                yield way


def _in_turn(solver: Solver, ways: Iterator[SnakePuzzle], search: Search) -> Paths:
    """A way that the method gives up on doesn't keep it from the others."""
    given_up = None
    for way in ways:
        try:
            yield from _checked(solver, way, search)
        except Stopped as stop:
            search.check()
            given_up = stop
    if given_up:
        raise given_up


def _side_by_side(solver: Solver, ways: Iterator[SnakePuzzle], search: Search) -> Paths:
    """Gives each way a share of effort, and then a greater one, until one has a folding."""
    limit, share, left = search.effort_limit, FIRST_EFFORT, list(ways)
    given_up = None
    while len(left) > 1:
        undecided = []
        for way in left:
            search.effort_limit = allowed = search.effort + share
            try:
                yield from _checked(solver, way, search)
            except Stopped as stop:
                if search.effort >= allowed:
                    undecided.append(way)
                else:
                    given_up = stop
            search.effort_limit = limit
            search.check()
        left, share = undecided, 4 * share
    yield from _in_turn(solver, iter(left), search)
    if given_up:
        raise given_up


def _checked(solver: Solver, way: SnakePuzzle, search: Search) -> Paths:
    """A model that ignored the pins would give the same foldings again for each way."""
    index = way.shape.index
    with closing(solver(way, search)) as paths:
        for path in paths:
            if search.objective is not None:  # the best for one way needn't be the best of all
                raise InputError("a model with an objective can't take a folded part; use pins")
            if any(path[cubelet] != index[cell] for cubelet, cell in way.pins):
                raise Illegal(fault(way, way.folding(path)) or "", way.folding(path))
            yield path


def with_keep(result: Result, puzzle: SnakePuzzle, search: Search, again: Again) -> Result:
    """Says how much of a folded part that can't be finished may stay as it is."""
    most = len(puzzle.folded)

    def hopeless(moves: int) -> bool:
        nonlocal most
        shorter = replace(puzzle, folded=puzzle.folded[:moves])
        status = again(shorter, Options(time_limit=clock.left(), seed=clock.seed)).status
        if not status.decided:
            raise Stopped
        most = moves if status == Status.UNSOLVABLE else most
        return status == Status.UNSOLVABLE

    if obstacle(puzzle):
        return result
    try:
        clock = replace(search, time_limit=search.left() or SECONDS)
        keep = bisect_left(range(most), True, key=hopeless)
    except Stopped:
        return replace(result, reason=f"{STUCK}; undo at least as far as cubelet {most}")
    if keep == 0:
        return replace(result, reason="the chain has no folding, however far it is undone")
    return replace(result, reason=f"{STUCK}; undo it as far as cubelet {keep}", keep=keep)
