"""The notations: every way in which a list of entries can be read as joints."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from cubeworks.models.inputs import limits, values
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN
from cubeworks.models.snake.shape import LETTERS

CORNERS = {
    "segments": (1, 1),
    "steps": (0, 1),
    "added": (0, 1),
    "leading": (1, 0),
    "straights": (0, 0),
}
"""Whether a run's number counts the cubelet that the run starts with, and the one it ends with."""
_WITH_END_CUBELETS = ("segments", "added", "leading")
"""These count the chain's two end cubelets in any case."""

NOTATIONS = (*CORNERS, "joints", "turns", "directions", "pieces", "cells", "drawing")
FOR_LOOPS = ("joints", "directions", "cells", "drawing")

WORD = re.compile(r"[^\s,;()\[\]{}'\"`‘’‚“”„′«»、]+")  # noqa: RUF001
"""What stands between separators."""
_ENDS = {(0, 0): "", (1, 1): "-both-ends", (1, 0): "-first-end", (0, 1): "-last-end"}
_SIDES = ({"L", "R"}, {"1", "-1"})

Tokens = tuple[str, ...]


class Reading(NamedTuple):
    chain: str
    name: str
    """By which it can be asked for: a notation, and after hyphens whatever that leaves open."""
    guess: bool = False
    """Whether the text leaves so much open that a segment too long for the box is more likely a
    misreading than a fact about the chain."""
    marked_ends: int = 0
    """How many symbols were taken for end cubelets."""

    def __str__(self) -> str:
        return f"{self.chain} (read as {self.name})"

    @property
    def notation(self) -> str:
        return self.name.partition("-")[0]


def read_notation(value: object) -> str:
    """A notation, or the name of one of its readings."""
    notation, *rest = values.plain(values.text(value)).lower().replace("_", "-").split("-")
    return "-".join([values.choice(notation, NOTATIONS), *rest])


def asked_for(found: Sequence[Reading], name: str) -> list[Reading]:
    """Those that go by a name. Only `joints` leaves a guess, as it doesn't say which symbol is
    which, and it and `turns` mean their plainest reading if there is one."""
    named = [reading for reading in found if f"{reading.name}-".startswith(f"{name}-")]
    plain = [reading for reading in named if reading.name in ("joints", "turns-from-1")]
    return [r._replace(guess=r.guess and name == "joints") for r in plain or named]


def plainest(found: Sequence[Reading], name: str) -> list[Reading]:
    """Those that are left where a chain's length says nothing of how it is written. Unless a
    notation is named, numbers are segments. No symbol is taken for an end if it can be a joint."""
    if not name:
        found = [r for r in found if not r.guess and r.notation != "steps"]
    fewest = min((reading.marked_ends for reading in found), default=0)
    return [reading for reading in found if reading.marked_ends == fewest]


def readings(tokens: Tokens, loop: bool, volume: int | None, name: str) -> Iterator[Reading]:
    """Whatever their length. `volume` serves only `turns`, which has no length of its own."""
    numeric = not loop and "".join(tokens).isdecimal() and max(map(len, tokens)) < 6
    if numbers := list(map(int, tokens)) if numeric else []:
        yield from _runs(numbers)
    if name.startswith("joints") or not (name or has_unknown_run(tokens)):
        yield from _joints(tokens, loop)
    if numbers and (volume or name or len(numbers) > 3):
        yield from _turns(numbers, volume)
    yield from directions(tokens, loop)


def segments_of(chain: str) -> list[int]:
    """An open chain without slots in the `segments` notation."""
    return [len(run) + 2 for run in chain.split(TURN)]


def _runs(numbers: Sequence[int]) -> Iterator[Reading]:
    if sum(numbers) > 4 * limits.CUBELETS:
        return
    for notation, (first, last) in CORNERS.items():
        straights = [number - first - last for number in numbers]
        if notation in _WITH_END_CUBELETS:
            straights[0] -= 1 - first
            straights[-1] -= 1 - last
        if min(straights) >= 0:
            chain = TURN.join(STRAIGHT * n for n in straights)
            yield Reading(chain, notation, guess=notation not in ("segments", "steps"))
    if min(numbers) > 0:
        # The rows of the flat staircase. The chain runs straight down through a row of one.
        rows = (TURN + STRAIGHT * (n - 2) + TURN if n > 1 else STRAIGHT for n in numbers)
        yield Reading("".join(rows)[1:-1], "pieces", guess=True)


def _turns(numbers: Sequence[int], volume: int | None) -> Iterator[Reading]:
    if any(a >= b for a, b in pairwise(numbers)):
        return
    turns = set(numbers)
    cubelets = volume or next(side**3 for side in count(2) if side**3 >= numbers[-1])
    for first in (1, 0):
        if first <= numbers[0] and numbers[-1] < first + cubelets:
            inner = range(first + 1, first + min(cubelets, 2 * limits.CUBELETS) - 1)
            chain = "".join(TURN if k in turns else STRAIGHT for k in inner)
            yield Reading(chain, f"turns-from-{first}", guess=True)


def directions(tokens: Tokens, loop: bool) -> Iterator[Reading]:
    if set(tokens) <= set(LETTERS):
        pairs = list(pairwise(map(LETTERS.index, (tokens[-1], *tokens) if loop else tokens)))
        if all(a != b ^ 1 for a, b in pairs):
            yield Reading("".join(STRAIGHT if a == b else TURN for a, b in pairs), "directions")


def _joints(tokens: Tokens, loop: bool) -> Iterator[Reading]:
    """One symbol is straight and the rest are turns. Either end, or both, may have a mark."""
    if any(len(token) > 1 for token in set(tokens) - {"-1"}):
        return
    for first, last in [(0, 0)] if loop else _ENDS:
        inner = tokens[first : len(tokens) - last]
        ends = {*tokens[:first], *tokens[len(tokens) - last :]}
        if len(tokens) < first + last or SLOT in ends:
            continue
        native = set(inner) <= {STRAIGHT, TURN, SLOT}
        for straight in _straight_symbols(Counter(inner)):
            roles = dict.fromkeys(inner, TURN) | {straight: STRAIGHT, SLOT: SLOT}
            chain = "".join(map(roles.__getitem__, inner))
            name = "joints" if native else f"joints-straight-{_name_symbol(straight)}"
            guess = not native or TURN in ends or first != last
            yield Reading(chain, name + _ENDS[first, last], guess, first + last)


def _name_symbol(symbol: str | None) -> str:
    """So that it needs no quotes on a command line."""
    if symbol and len(symbol) == 1 and not symbol.isalnum():
        symbol = unicodedata.name(symbol, "mark")
    return (symbol or "none").lower().replace(" ", "-")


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
        turns = set(symbols) - {straight}
        paired = straight and len(turns) == 2 and not turns & {TURN, "L", "R", "-1"}
        sided = turns in _SIDES or (
            paired and straight != "-1" and min(map(counts.__getitem__, turns)) > 1
        )
        if straight != TURN and (len(turns) <= 1 or sided):
            yield straight
