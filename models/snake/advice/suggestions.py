"""What to say of a chain that has the wrong length or doesn't fold."""

from dataclasses import replace

from cubeworks.models.inputs.snake.chains import TypedChain, doubt
from cubeworks.models.inputs.snake.toys import bundled_for, toys_for
from cubeworks.models.result import Result, Status, Suggestion
from cubeworks.models.search import Search
from cubeworks.models.snake.advice import slips
from cubeworks.models.snake.advice.trials import Trials
from cubeworks.models.snake.puzzle import SnakePuzzle

EFFORT = 1.2
"""For all the trials together, of which one may take a quarter."""
MOST = 10
LONGEST = 250
"""No slips are looked for in chains with more cubelets: none could be confirmed in time."""


def without_guessed_verdict(result: Result, puzzle: SnakePuzzle, search: Search) -> Result:
    """A chain that doesn't fold is bad input, if its reading was a guess."""
    if result.status != Status.UNSOLVABLE or not (
        reason := doubt(TypedChain.of(puzzle), puzzle.chain)
    ):
        return result
    # What stood in the way may not be the chain, but its pins or its folded part.
    bare = SnakePuzzle(puzzle.chain, puzzle.shape, puzzle.loop)
    hindered = puzzle.pins or puzzle.folded
    if hindered and Trials(4, 4, search).folds(bare):
        return result
    return Result(name=result.name, kind=result.kind, status=Status.INVALID, reason=reason)


def with_suggestions(result: Result, puzzle: SnakePuzzle, search: Search) -> Result:
    """Adds likely corrections to a snake that doesn't fold, and to others a toy one slip away."""
    if puzzle.typed is None or search.interrupted:
        return result
    typed, found = TypedChain.of(puzzle), tuple[Suggestion, ...]()
    if result.status in (Status.UNSOLVABLE, Status.INVALID):
        found = suggest(typed, search, puzzle.chain)
    elif (
        not puzzle.pins
        and (toys := toys_for(puzzle.shape, puzzle.loop))
        and puzzle.chain not in toys
    ):
        repairs = slips.repairs(typed).items()
        found = tuple(Suggestion(c, slip, toys[c]) for c, slip in repairs if c in toys)
    return replace(result, suggestions=found or None)


def suggest(typed: TypedChain, search: Search, tried: str | None = None) -> tuple[Suggestion, ...]:
    """Chains that fold: the nearest toys on sale, and then others that are one slip away."""
    shape = typed.shape
    if shape is None or len(shape) > LONGEST:
        return ()
    repairs = {chain: slip for chain, slip in slips.repairs(typed).items() if chain != tried}
    bundled, toys = bundled_for(shape, typed.loop), toys_for(shape, typed.loop)
    if typed.pins or tried in toys:  # it isn't the chain that is wrong, or not only
        toys = {}
    near = {c: slip for c, slip in repairs.items() if c in toys} or slips.nearest(typed, toys)
    found = [Suggestion(chain, slip, toys[chain]) for chain, slip in near.items()]
    trials = Trials(EFFORT / 4, EFFORT, search)
    for chain in sorted(repairs, key=lambda chain: chain not in bundled):
        if len(found) >= MOST or trials.left <= 0:
            break
        if chain not in toys and trials.folds(SnakePuzzle(chain, shape, typed.loop, typed.pins)):
            name = bundled[chain].name if chain in bundled else None
            found.append(Suggestion(chain, repairs[chain], name))
    return tuple(found)
