"""The seven notations: every way in which a typed chain can be read as joints."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from cubeworks.models.inputs import limits
from cubeworks.models.inputs.values import plain
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN

NOTATIONS = ("segments", "steps", "added", "straights", "joints", "turns", "directions")

NOT_STRAIGHT = {"segments": (2, 2), "steps": (1, 1), "added": (2, 1), "straights": (0, 0)}
"""What a run's number counts beside its straight joints: in the first run, and in the others."""

OPPOSITE = dict(zip("UDLRFB", "DURLBF", strict=True))

_SEPARATORS = r"\s,;()\[\]{}'\"`‘’“”、"  # noqa: RUF001

Tokens = tuple[str, ...]


class Reading(NamedTuple):
    chain: str
    notation: str
    marked_ends: int = 0
    """How many symbols were taken for end cubelets."""

    def cubelets(self, loop: bool) -> int:
        return len(self.chain) + (0 if loop else 2)


def tokenisations(text: str) -> list[Tokens]:
    """The text as a list of entries, in each way that it might be meant."""
    text = plain(text).upper()
    variants = [text]
    if any(character.isalnum() for character in text):
        # Beside letters or digits, dashes may be separators and a last dot a full stop.
        variants.insert(0, re.sub(r"[-/]|\.$", " ", text))
    found: dict[Tokens, None] = {}
    for variant in variants:
        words = tuple(re.findall(f"[^{_SEPARATORS}]+", variant))
        if all(word.isdecimal() for word in words):
            found[words] = None
        elif len(words) > 3 and len(set(words)) <= 4 and all(word.isalpha() for word in words):
            initials = tuple(word[0] for word in words)  # straight, turn, ... or true, false, ...
            if len(set(initials)) == len(set(words)) and re.search("[AEIOU]", variant):
                found[initials] = None
        found[tuple("".join(words))] = None
    return [tokens for tokens in found if tokens]


def readings(tokens: Tokens, loop: bool, notation: str | None, volume: int | None) -> list[Reading]:
    """Whatever their length. `volume` serves only `turns`, which has no length of its own."""
    found: list[Reading] = []
    numeric = all(token.isdecimal() and len(token) < 6 for token in tokens)
    numbers = [int(token) for token in tokens] if numeric and not loop else []
    for name in (notation,) if notation else NOTATIONS:
        if name == "joints":
            found += _joints(tokens, loop, strict=notation is not None)
        elif name == "directions":
            found += _directions(tokens, loop)
        elif numbers and name == "turns":
            found += _turns(numbers, volume)
        elif numbers:
            found += _runs(numbers, name)
    return found


def segments_of(chain: str) -> list[int]:
    """An open chain without slots in the `segments` notation."""
    return [len(run) + 2 for run in chain.split(TURN)]


def _runs(numbers: Sequence[int], notation: str) -> Iterator[Reading]:
    first, others = NOT_STRAIGHT[notation]
    straights = [numbers[0] - first, *(number - others for number in numbers[1:])]
    if min(straights) >= 0 and sum(straights) <= 2 * limits.CUBELETS:
        yield Reading(TURN.join(STRAIGHT * count for count in straights), notation)


def _turns(numbers: Sequence[int], volume: int | None) -> Iterator[Reading]:
    rising = all(a < b for a, b in pairwise(numbers))
    if volume and rising and numbers[0] >= 1 and numbers[-1] <= volume:
        turns = set(numbers)
        yield Reading("".join(TURN if k in turns else STRAIGHT for k in range(2, volume)), "turns")


def _directions(tokens: Tokens, loop: bool) -> Iterator[Reading]:
    if set(tokens) <= set(OPPOSITE):
        pairs = list(pairwise((tokens[-1], *tokens) if loop else tokens))
        if all(OPPOSITE[a] != b for a, b in pairs):
            yield Reading("".join(STRAIGHT if a == b else TURN for a, b in pairs), "directions")


def _joints(tokens: Tokens, loop: bool, strict: bool) -> Iterator[Reading]:
    """One symbol is straight and the rest are turns. Either end may have a mark, which is the
    straight symbol or one that no joint has."""
    if any(len(token) > 1 for token in tokens):
        return
    native = set(tokens) <= {STRAIGHT, TURN, SLOT}
    marks = [(0, 0)] if loop or (strict and native) else [(0, 0), (1, 1), (1, 0), (0, 1)]
    for first, last in marks:
        inner = tokens[first : len(tokens) - last]
        ends = {*tokens[:first], *tokens[len(tokens) - last :]}
        if len(tokens) < first + last or ends & {TURN, SLOT}:
            continue
        for straight in _straight_symbols(Counter(inner)):
            if all(end == straight or end not in inner for end in ends):
                roles = {straight: STRAIGHT, SLOT: SLOT}
                chain = "".join(roles.get(symbol, TURN) for symbol in inner)
                yield Reading(chain, "joints", first + last)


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
