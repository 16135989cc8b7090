"""The chains that are one slip of the pen away from a typed one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from cubeworks.models.errors import InputError
from cubeworks.models.inputs.snake.chains import TypedChain
from cubeworks.models.inputs.snake.notations import (
    NOT_STRAIGHT,
    OPPOSITE,
    Reading,
    Tokens,
    readings,
    segments_of,
    tokenisations,
)
from cubeworks.models.snake.obstacles import longest_segment
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle

LONGEST = 250
"""No slips are looked for in chains with more cubelets: none could be confirmed in time."""

Edit = tuple[Tokens, int, str]
"""The entries after undoing a slip, where it was, and what it was."""


def repairs(typed: TypedChain) -> Iterator[tuple[SnakePuzzle, str]]:
    """Each puzzle that undoing one slip gives, with the slip in words. The likelier come first."""
    if len(typed.shape) > LONGEST:
        return
    seen = set()
    for chain, slip in _candidates(typed):
        if len(chain) + (0 if typed.loop else 2) != len(typed.shape) or chain in seen:
            continue
        seen.add(chain)
        if longest_segment(chain, typed.loop)[0] <= typed.shape.longest_line:
            with suppress(InputError):
                yield SnakePuzzle(chain, typed.shape, typed.loop, typed.pins), slip


def _candidates(typed: TypedChain) -> Iterator[tuple[str, str]]:
    """Slips in the text as typed, and then in the counting of the joints and of the segments."""
    volume, line = len(typed.shape), typed.shape.longest_line

    def read(tokens: Tokens) -> list[Reading]:
        return readings(tokens, typed.loop, typed.notation, volume) if tokens else []

    spellings = [tokens for tokens in tokenisations(typed.text) if len(tokens) <= volume + 1]
    near = [r for t in spellings for r in read(t) if abs(r.cubelets(typed.loop) - volume) <= line]
    near = [r for r in near if longest_segment(r.chain, typed.loop)[0] <= 2 * line]
    near.sort(key=lambda reading: reading.marked_ends)
    as_typed = {r.chain for r in near if r.cubelets(typed.loop) == volume and not r.marked_ends}
    later = []
    for tokens in spellings:
        for edited, at, slip in _edits(tokens, _alphabet(tokens, line)):
            for reading in read(edited):
                if reading.chain not in as_typed:
                    place = f"entry {at + 1}, near cubelet {_cubelet(reading, edited, at)}"
                    later.append((reading.marked_ends % 2, reading.chain, f"{place}: {slip}"))
    # A mark for just one end is the rarest way to write joints.
    for _, chain, slip in sorted(later, key=lambda candidate: candidate[0]):
        yield chain, slip

    for reading in near:
        for edited, at, slip in _edits(tuple(reading.chain), (STRAIGHT, TURN)):
            yield "".join(edited), f"the joint of cubelet {at + (1 if typed.loop else 2)}: {slip}"
    for reading in [] if typed.loop else [r for r in near if SLOT not in r.chain]:
        lengths = tuple(map(str, segments_of(reading.chain)))
        for edited, at, slip in _edits(lengths, _alphabet(lengths, line)):
            for chain, *_ in readings(edited, False, "segments", volume) if edited else ():
                first = _cubelet(Reading(chain, "segments"), edited, at)
                yield chain, f"segment {at + 1}, near cubelet {first}: {slip}"


def _alphabet(tokens: Tokens, line: int) -> list[str]:
    """What an entry that was left out or misread might have been."""
    if all(token.isdecimal() for token in tokens):
        return [str(number) for number in range(line + 1)]
    common = OPPOSITE if set(tokens) <= set(OPPOSITE) else {}
    native = (STRAIGHT, TURN) if {STRAIGHT, TURN} & set(tokens) else ()
    return list(dict.fromkeys([*native, *common, *tokens]))[:7]


def _edits(tokens: Tokens, alphabet: Sequence[str]) -> Iterator[Edit]:
    for at, token in enumerate(tokens):
        number = token.isdecimal() and len(token) < 6
        others = [str(int(token) + off) for off in (-1, 1)] if number else alphabet
        for other in others:
            if other not in (token, "-1"):
                yield (*tokens[:at], other, *tokens[at + 1 :]), at, f"{token} should be {other}"
    for at in range(len(tokens) + 1):
        for other in alphabet:
            yield (*tokens[:at], other, *tokens[at:]), at, f"a {other} was left out"
    for at, token in enumerate(tokens):
        doubled = tokens[at + 1 : at + 2] == (token,)
        slip = f"a {token} was written twice" if doubled else f"this {token} is one too many"
        yield tokens[:at] + tokens[at + 1 :], at, slip
    for at in range(len(tokens) - 1):
        a, b = tokens[at : at + 2]
        if a != b:
            yield (*tokens[:at], b, a, *tokens[at + 2 :]), at, f"{a} and the next {b} were swapped"


def _cubelet(reading: Reading, tokens: Tokens, at: int) -> int:
    """The number of the cubelet, give or take one, at which an entry starts."""
    if reading.notation == "turns":
        return int(tokens[min(at, len(tokens) - 1)])
    if reading.notation in NOT_STRAIGHT:
        starts = list(accumulate((length - 1 for length in segments_of(reading.chain)), initial=1))
        return starts[min(at, len(starts) - 1)]
    return at + (1 if reading.marked_ends or reading.notation == "directions" else 2)
