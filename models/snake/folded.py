"""A toy that is partly folded already, however it is held.

No search knows this rule. Each way of setting the folded part down in the shape becomes a puzzle
with pins, and the search solves those in turn. The part may be turned but not mirrored, as wood
can't be.
"""

from bisect import bisect_left
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import accumulate, product

from cubeworks.models.errors import Illegal, Stopped
from cubeworks.models.family import SolveAgain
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


def placements(puzzle: SnakePuzzle) -> Iterator[Path]:
    """Each way of setting the folded part down in the shape."""
    shape = puzzle.shape
    for moves, start in product(turnings(puzzle.folded) if puzzle.folded else (), shape.cells):
        cells = accumulate(moves, add, initial=start)
        if -1 not in (path := tuple(shape.index.get(cell, -1) for cell in cells)):
            yield path


def foldings(
    solver: Solver, puzzle: SnakePuzzle, search: Search, usual_rules: bool = True
) -> Paths:
    """The solver's foldings of a puzzle that may be partly folded. A solver that has just the
    `usual_rules` is spared the ways that are images of another, or have a cheap proof."""
    if not puzzle.folded:
        return solver(puzzle, search)
    if usual_rules and _says_nothing(puzzle):
        return solver(replace(puzzle, folded=()), search)
    in_turn = search.options.exhaustive or len(puzzle.shape) <= SOON_EXHAUSTED
    ways = _pinned(puzzle, search, usual_rules)
    return _each(solver, ways, search, 0 if in_turn else FIRST_EFFORT)


def _says_nothing(puzzle: SnakePuzzle) -> bool:
    """Any two segments can be turned to lie as any others do."""
    joints = puzzle.joints[1 : len(puzzle.folded)]
    return joints.count(TURN) < 2 and SLOT not in joints


def _pinned(puzzle: SnakePuzzle, search: Search, usual_rules: bool) -> Iterator[SnakePuzzle]:
    """A puzzle with pins for each way of setting the folded part down that might lead on."""
    group = symmetries(puzzle) if usual_rules else symmetries(puzzle)[:1]
    seen: set[Path] = set()
    for path in placements(puzzle):
        search.check()
        pins = {*puzzle.pins, *enumerate(puzzle.folding(path))}
        agrees_with_pins = len(dict(pins)) == len(pins)
        if path not in seen and agrees_with_pins:
            seen.update(tuple(image[cell] for cell in path) for image in group)
            way = replace(puzzle, folded=(), pins=tuple(sorted(pins)))
            if not (usual_rules and obstacle(way)):
                yield way


def _each(solver: Solver, ways: Iterator[SnakePuzzle], search: Search, share: int) -> Paths:
    """With a `share` of effort, each way gets that, and then a greater one, until one is left. A
    way that the solver gives up on doesn't keep it from the others."""
    left, given_up = list(ways), None
    while left:
        undecided = []
        for way in left:
            limit = share if share and len(left) > 1 else None
            effort_left = search.effort_limit and search.effort_limit - search.effort
            own = search.attempt(search.name, search.unit, limit or effort_left)
            try:
                yield from _checked(solver, way, own)
            except Stopped as stop:
                if limit and own.effort >= limit:
                    undecided.append(way)
                else:
                    given_up = stop
            finally:
                search.effort += own.effort
                search.threads = max(search.threads, own.threads)
            search.check()
        left, share = undecided, 4 * share
    if given_up:
        raise given_up


def _checked(solver: Solver, way: SnakePuzzle, search: Search) -> Paths:
    """A modeller's search that ignored the pins would give the same foldings for each way."""
    index = way.shape.index
    with closing(solver(way, search)) as paths:
        for path in paths:
            if any(path[cubelet] != index[cell] for cubelet, cell in way.pins):
                raise Illegal(fault(way, way.folding(path)) or "", way.folding(path))
            yield path


def with_keep(
    result: Result, puzzle: SnakePuzzle, search: Search, solve_again: SolveAgain
) -> tuple[Result, bool]:
    """Says how much of a folded part that can't be finished may stay as it is, and whether it is
    the folded part that is to blame, and not the chain."""
    if obstacle(puzzle) and not result.own_rules:
        return result, False
    options = search.options
    clock = search.side_search(time_limit=options.time_limit or SECONDS)
    fewest_hopeless = len(puzzle.folded)  # the fewest moves that are known to lead nowhere

    def is_hopeless(moves: int) -> bool:
        nonlocal result, fewest_hopeless
        shorter = replace(puzzle, folded=puzzle.folded[:moves])
        tried = solve_again(shorter, clock.side_search(relaxed=options.relaxed))
        if not tried.status.decided:
            raise Stopped
        if tried.status == Status.SOLVED:
            return False
        fewest_hopeless = moves
        if tried.own_rules:  # what is said of the toy is then the model's word, not the puzzle's
            result = replace(result, own_rules=True, reason=tried.reason)
        return True

    try:
        keep = bisect_left(range(len(puzzle.folded)), True, key=is_hopeless)
    except Stopped:
        keep, advice = None, f"undo at least as far as cubelet {fewest_hopeless}"
    else:
        advice = f"undo it as far as cubelet {keep}"
    if fewest_hopeless == 0:
        proved = result.reason if result.own_rules else "the chain has no folding"
        return replace(result, reason=f"{proved}, however far it is undone"), False
    proved = f"as it is folded, {result.reason}" if result.own_rules else STUCK
    return replace(result, reason=f"{proved}; {advice}", keep=keep), True
