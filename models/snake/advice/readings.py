"""The one place that settles among the readings of a chain, and says what it assumed.

Readings drop out by ever dearer tests, while there are several: a run that is too long, another
reading being a toy on sale, and a short search that proves that it doesn't fold. An unusual one
then gives way to a usual one. If several are still left, the chain is refused.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations

from cubeworks.models.errors import Stopped
from cubeworks.models.inputs import values
from cubeworks.models.inputs.bundled import SOLD, bundled_files
from cubeworks.models.inputs.files import Entry
from cubeworks.models.inputs.snake.chains import Miscopied, TypedChain
from cubeworks.models.inputs.snake.folds import partly_folded
from cubeworks.models.inputs.snake.notations import Reading
from cubeworks.models.result import Result, Status
from cubeworks.models.search import Search
from cubeworks.models.snake.methods import METHODS
from cubeworks.models.snake.obstacles import obstacle
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape
from cubeworks.models.snake.symmetry import spellings

EFFORT = {"backtrack": 200_000, "bitboard": 3_000_000, "beam": 3_000_000}
"""What each method does in about a second. Past 64 cubelets it does far less."""
SETTING_UP = 0.004
"""The least that a trial is taken to cost."""
_MISREAD = "it may be misread or miscopied. For a verdict, give its notation, or S and T"


@dataclass
class Trials:
    """Short searches that tell whether a chain folds. They are bounded by effort, in units of
    `EFFORT`, so a busy machine reads the same chain and gives the same advice."""

    each: float
    left: float
    within: Search
    """Whose Ctrl-C and time limit hold."""

    def folds(self, puzzle: SnakePuzzle, proving: bool = False) -> bool | None:
        """`None` if that stays open. `proving` says that a no is wanted more than a yes."""
        if obstacle(puzzle):
            return False
        # Small chains start with the plain search, which never has to be compiled first.
        if (size := len(puzzle.shape)) <= 27:
            found = self._search("backtrack", puzzle, self.each / 16 if proving else self.each)
            if found is not None or not proving:
                return found
        return self._search("bitboard" if size <= 64 or proving else "beam", puzzle, self.each)

    def _search(self, name: str, puzzle: SnakePuzzle, share: float) -> bool | None:
        if self.left <= 0 or METHODS[name].refusal(puzzle):
            return None
        unit, found = EFFORT[name] * min(1, 64 / len(puzzle.shape)) ** 3, None
        trial = self.within.aside(limit := int(share * unit) + 1, workers=1, seed=0)
        with suppress(Stopped):
            trial.check()
            outcome = METHODS[name].load(puzzle, trial)(puzzle, trial)
            found = None if outcome.stopped else bool(outcome.answers)
        self.left -= max(min(trial.effort, limit) / unit, SETTING_UP)
        return found if trial.effort < limit else None


def settled(puzzle: SnakePuzzle, search: Search) -> SnakePuzzle:
    """The puzzle under the one reading that is taken. Raises `Stopped` if the time runs out."""
    if puzzle.assumed or not (typed := doubted(puzzle)):
        return puzzle
    with values.within(typed.origin):
        taken = _chosen(typed, search)
        others = [f"--notation {r.name} gives {r.chain}" for r in typed.fitting if r != taken]
        ask = ", and ".join(others) or f"--notation {taken.name} would confirm it"
        assumed = (f"The chain was taken to be written as {taken.name}, and {ask}.",)
        read = replace(
            puzzle,
            chain=taken.chain,
            shape=typed.target(taken),
            notation=taken.notation,
            assumed=assumed,
        )
        return partly_folded(read, typed.folded) if typed.folded else read


def doubted(puzzle: SnakePuzzle) -> TypedChain | None:
    """The text of its chain, if that could mean another chain."""
    if isinstance(typed := puzzle.typed, TypedChain) and typed.in_doubt:
        return typed if any(reading.chain == puzzle.chain for reading in typed.fitting) else None
    return None


def _chosen(typed: TypedChain, search: Search) -> Reading:
    left = short = [reading for reading in typed.fitting if not typed.overhang(reading)]
    if len(left) > 1:
        trials = Trials(2, 6, search)
        bare = {r: SnakePuzzle(r.chain, typed.target(r), typed.loop) for r in short}
        left = [r for r in short if r.chain in toys_for(bare[r].shape, typed.loop)]
        left = left or [r for r in short if trials.folds(bare[r], proving=True) is not False]
        search.check()
    best = left or [r for r in typed.fitting if not r.guess][:1] or short or typed.fitting
    if len(best := [reading for reading in best if not reading.unusual] or best) == 1:
        return best[0]
    verdict = "give the notation that you mean" if left else f"none folds, so {_MISREAD}"
    ways = left or typed.fitting
    words = f"the chain can be read in {len(ways)} ways; {verdict}: {' or '.join(map(str, ways))}"
    raise Miscopied(words, replace(typed, shape=typed.target(best[0])))


def without_guessed_verdict(result: Result, puzzle: SnakePuzzle, search: Search) -> Result:
    """A chain that doesn't fold is bad input, if its reading was a guess."""
    if result.status != Status.UNSOLVABLE or not (typed := doubted(puzzle)):
        return result
    if not (taken := next(r for r in typed.fitting if r.chain == puzzle.chain)).guess:
        return result
    # What stood in the way may not be the chain, but its pins or its folded part.
    bare = SnakePuzzle(puzzle.chain, puzzle.shape, puzzle.loop)
    if (puzzle.pins or puzzle.folded) and Trials(4, 4, search).folds(bare):
        return result
    others = "".join(f". It could also be {other}" for other in typed.fitting if other != taken)
    reason = f"the chain {taken} doesn't fold, so {_MISREAD}{others}"
    reason = f"{typed.origin}: {reason}" if typed.origin else reason
    return Result(
        name=result.name, kind=result.kind, file=result.file, status=Status.INVALID, reason=reason
    )


@cache
def _bundled() -> list[SnakePuzzle]:
    paths = (path for path in bundled_files().values() if path.parent.name == "snake")
    found = (Entry(path.stem, "", path.read_text("utf-8"), "toml").puzzle() for path in paths)
    return [snake for snake in found if isinstance(snake, SnakePuzzle) and not snake.pins]


def bundled_for(shape: Shape, loop: bool) -> dict[str, SnakePuzzle]:
    """The bundled snakes for the same target, by their chain from any end."""
    same = [Shape.box(*sides) for sides in permutations(shape.size)] if shape.is_box else [shape]
    snakes = (snake for snake in _bundled() if snake.loop == loop and snake.shape in same)
    return {chain: snake for snake in snakes for chain in spellings(snake.chain, loop)}


def toys_for(shape: Shape, loop: bool) -> dict[str, str]:
    """The names of those that are on sale, which are known to fold."""
    bundled = bundled_for(shape, loop).items()
    return {chain: toy.name for chain, toy in bundled if (toy.source or "").startswith(SOLD)}
