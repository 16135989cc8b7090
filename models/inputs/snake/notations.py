"""The notations: every way in which a list of entries can be read as joints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from cubeworks.models.inputs import limits
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN

NOT_STRAIGHT = {"segments": (2, 2), "steps": (1, 1), "added": (2, 1), "straights": (0, 0)}
"""What a run's number counts beside its straight joints: in the first run, and in the others."""

NOTATIONS = (*NOT_STRAIGHT, "joints", "turns", "directions", "pieces", "cells", "drawing")
FOR_LOOPS = ("joints", "directions", "cells", "drawing")

OPPOSITE = dict(zip("UDLRFB", "DURLBF", strict=True))
NATIVE = {STRAIGHT, TURN, SLOT}

Tokens = tuple[str, ...]


class Reading(NamedTuple):
    chain: str
    notation: str
    guess: bool = False
    """Whether the text leaves so much open that a chain which doesn't fold was likely misread."""
    detail: str = ""
    """What was assumed beside the notation."""
    marked_ends: int = 0
    """How many symbols were taken for end cubelets."""
    unusual: bool = False
    """Whether it is one that a puzzle file can mean only if no usual reading folds."""

    def __str__(self) -> str:
        return f"{self.chain} (read as {self.notation}{self.detail})"

    def cubelets(self, loop: bool) -> int:
        return len(self.chain) + (0 if loop else 2)


def readings(tokens: Tokens, loop: bool, notation: str | None, volume: int | None) -> list[Reading]:
    """Whatever their length. `volume` serves only `turns`, which has no length of its own."""
    found: list[Reading] = []
    named = notation is not None
    numeric = "".join(tokens).isdecimal() and max(map(len, tokens)) < 6
    numbers = [int(token) for token in tokens] if numeric and not loop else []
    for name in (notation,) if notation else NOTATIONS:
        if name == "joints":
            found += _joints(tokens, loop, named)
        elif name == "directions":
            found += _directions(tokens, loop)
        elif numbers and name == "turns":
            found += _turns(numbers, volume, named)
        elif numbers and name == "pieces":
            found += _pieces(numbers, named)
        elif numbers and name in NOT_STRAIGHT:
            found += _runs(numbers, name, named)
    return found


def segments_of(chain: str) -> list[int]:
    """An open chain without slots in the `segments` notation."""
    return [len(run) + 2 for run in chain.split(TURN)]


def _runs(numbers: Sequence[int], notation: str, named: bool) -> Iterator[Reading]:
    first, others = NOT_STRAIGHT[notation]
    straights = [numbers[0] - first, *(number - others for number in numbers[1:])]
    if min(straights) >= 0 and sum(straights) <= 2 * limits.CUBELETS:
        guess = not named and notation in ("added", "straights")
        yield Reading(TURN.join(STRAIGHT * n for n in straights), notation, guess)


def _pieces(numbers: Sequence[int], named: bool) -> Iterator[Reading]:
    """The rows of the flat staircase. The chain runs straight down through a row of one."""
    if min(numbers) > 0 and sum(numbers) <= 2 * limits.CUBELETS:
        rows = (TURN + STRAIGHT * (n - 2) + TURN if n > 1 else STRAIGHT for n in numbers)
        yield Reading("".join(rows)[1:-1], "pieces", not named, unusual=True)


def _turns(numbers: Sequence[int], volume: int | None, named: bool) -> Iterator[Reading]:
    if any(a >= b for a, b in pairwise(numbers)) or not (volume or named or len(numbers) > 3):
        return
    turns = set(numbers)
    cubelets = volume or next(side**3 for side in count(2) if side**3 >= numbers[-1])
    from_one = numbers[0] > 0 and numbers[-1] <= cubelets
    # Nobody lists the last cubelet as a turn and leaves out the first.
    from_zero = numbers[-1] < cubelets - (numbers[0] > 0) and not (named and from_one)
    for first in [1] * from_one + [0] * from_zero:
        inner = range(first + 1, first + min(cubelets, 2 * limits.CUBELETS) - 1)
        chain = "".join(TURN if k in turns else STRAIGHT for k in inner)
        yield Reading(chain, "turns", not named, f" counted from {first}", unusual=first == 0)


def _directions(tokens: Tokens, loop: bool) -> Iterator[Reading]:
    if set(tokens) <= set(OPPOSITE):
        pairs = list(pairwise((tokens[-1], *tokens) if loop else tokens))
        if all(OPPOSITE[a] != b for a, b in pairs):
            yield Reading("".join(STRAIGHT if a == b else TURN for a, b in pairs), "directions")


def _joints(tokens: Tokens, loop: bool, named: bool) -> Iterator[Reading]:
    """One symbol is straight and the rest are turns. Both ends may have any mark. A mark for just
    one end is the straight symbol or one that no joint has, or any slip would pass for one."""
    if len("".join(tokens)) > len(tokens) or (not named and has_unknown_run(tokens)):
        return
    bare = loop or (named and set(tokens) <= NATIVE)
    for first, last in [(0, 0)] if bare else [(0, 0), (1, 1), (1, 0), (0, 1)]:
        inner = tokens[first : len(tokens) - last]
        ends = {*tokens[:first], *tokens[len(tokens) - last :]}
        if len(tokens) < first + last or SLOT in ends:
            continue
        native = set(inner) <= NATIVE
        for straight in _straight_symbols(Counter(inner)):
            turn_ends = any(end != straight and end in (TURN, *inner) for end in ends)
            if first == last or not turn_ends:
                roles = dict.fromkeys(inner, TURN) | {straight: STRAIGHT, SLOT: SLOT}
                chain = "".join(map(roles.__getitem__, inner))
                detail = "" if native or straight is None else f" with {straight} straight"
                guess = not native or turn_ends or first != last
                yield Reading(chain, "joints", guess, detail, first + last, turn_ends)


def has_unknown_run(tokens: Tokens) -> bool:
    """Whether there is a `?` among numbers that can't be just yes and no."""
    others = set(tokens) - {SLOT}
    return SLOT in tokens and all(map(str.isdecimal, others)) and not others <= {"0", "1"}


def _straight_symbols(counts: Counter[str]) -> Iterator[str | None]:
    """Each symbol that could be the straight one, or `None` if all could be turns.

    S and T keep their meaning. Turns have one symbol, or two if they tell left from right; a
    symbol that stands beside T, or only once, is more likely a typing error than a second turn.
    """
    symbols = [symbol for symbol in counts if symbol != SLOT]
    for straight in [STRAIGHT] if STRAIGHT in symbols else [*symbols, None]:
        turns = {symbol for symbol in symbols if symbol != straight}
        sided = turns == {"L", "R"} or (
            straight is not None
            and len(turns) == 2
            and TURN not in turns
            and not turns & {"L", "R"}
            and min(counts[symbol] for symbol in turns) > 1
        )
        if straight != TURN and (len(turns) <= 1 or sided):
            yield straight
