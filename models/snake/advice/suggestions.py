"""The slips of the pen that would explain a chain that has the wrong length or doesn't fold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from cubeworks.models.inputs.snake.chains import TypedChain
from cubeworks.models.inputs.snake.notations import CORNERS, Reading, Tokens, segments_of
from cubeworks.models.result import Result, Status, Suggestion
from cubeworks.models.search import Search
from cubeworks.models.snake.advice.trials import Trials, bundled_for, toys_for
from cubeworks.models.snake.puzzle import SLOT, STRAIGHT, TURN, SnakePuzzle

EFFORT = 1.2
"""For all the trials together, of which one may take a quarter."""
MOST = 10
LONGEST = 250
"""No slips are looked for in chains with more cubelets: none could be confirmed in time."""
MOST_EDITS = 3
"""How far a toy on sale may be from a chain that is taken for it."""

_JOINTS = {STRAIGHT: "straight joint", TURN: "turn", SLOT: "slot"}
_RUNS = {1: "a run is too short", -1: "a run is too long", 0: "two runs were swapped"}

Edit = tuple[Tokens, int, str]
"""The entries after undoing a slip, where it was, and what it was."""


def with_suggestions(result: Result, puzzle: SnakePuzzle, search: Search) -> Result:
    """Adds likely corrections to a snake that doesn't fold, and to others a toy one slip away."""
    if not isinstance(puzzle.typed, TypedChain) or puzzle.spare or search.interrupted:
        return result
    typed = replace(puzzle.typed, shape=puzzle.shape)
    if result.status in (Status.UNSOLVABLE, Status.INVALID):
        return replace(result, suggestions=suggest(typed, search, puzzle.chain) or None)
    return replace(result, suggestions=suggest_toys(typed, [puzzle.chain]) or None)


def suggest_toys(typed: TypedChain, read: Sequence[str]) -> tuple[Suggestion, ...]:
    """The toys on sale that are one slip away, unless a chain that was `read` is such a toy."""
    toys = toys_for(typed.shape, typed.loop) if typed.shape else {}
    if not toys or typed.pins or typed.spare or toys.keys() & read:
        return ()
    return tuple(Suggestion(c, slip, toys[c]) for c, slip in _repairs(typed).items() if c in toys)


def suggest(typed: TypedChain, search: Search, tried: str | None = None) -> tuple[Suggestion, ...]:
    """Chains that fold: the nearest toys on sale, and then others that are one slip away."""
    shape = typed.shape
    if shape is None or typed.spare or len(shape) > LONGEST:
        return ()
    repairs = {chain: slip for chain, slip in _repairs(typed).items() if chain != tried}
    bundled, toys = bundled_for(shape, typed.loop), toys_for(shape, typed.loop)
    if typed.pins or tried in toys:  # it isn't the chain that is wrong, or not only
        toys = {}
    near = {c: slip for c, slip in repairs.items() if c in toys} or _nearest(typed, toys)
    found = [Suggestion(chain, slip, toys[chain]) for chain, slip in near.items()]
    trials = Trials(EFFORT / 4, EFFORT, search)
    for chain in sorted(repairs, key=lambda chain: chain not in bundled):
        if len(found) >= MOST or trials.left <= 0:
            break
        if chain not in toys and trials.folds(SnakePuzzle(chain, shape, typed.loop, typed.pins)):
            name = bundled[chain].name if chain in bundled else None
            found.append(Suggestion(chain, repairs[chain], name))
    return tuple(found)


def _repairs(typed: TypedChain) -> dict[str, str]:
    """Each chain that undoing one slip gives, with the slip in words. The likelier come first."""
    found: dict[str, str] = {}
    near = _near(typed)
    for reading, slip in (*_in_the_text(typed, near), *_in_the_counting(typed, near)):
        if reading.chain not in found and not typed.miss(reading) and not typed.overhang(reading):
            found[reading.chain] = slip
    return found


def _nearest(typed: TypedChain, toys: Mapping[str, str]) -> dict[str, str]:
    """The toys that take the fewest edits to reach, if few do, and where they differ."""
    from rapidfuzz.distance import OSA, Levenshtein

    def edits(reading: Reading, chain: str) -> int:
        by_joints = OSA.distance(reading.chain, chain)
        return min(by_joints, OSA.distance(segments_of(reading.chain), segments_of(chain)))

    pairs = [(edits(reading, chain), chain, reading) for reading in _near(typed) for chain in toys]
    fewest, found = min([MOST_EDITS, *(pair[0] for pair in pairs)]), dict[str, str]()
    for count, chain, reading in pairs:
        if count == fewest and toys[chain] not in map(toys.get, found):
            places = (
                op.src_pos + 2 - typed.loop for op in Levenshtein.editops(reading.chain, chain)
            )
            cubelets = ", ".join(map(str, dict.fromkeys(places)))
            found[chain] = f"cubelets {cubelets}: {count} slips in all"
    return found


def _near(typed: TypedChain) -> list[Reading]:
    """The readings that a few slips could have spoilt."""
    return [
        r
        for r in sorted(typed.readings, key=lambda reading: reading.marked_ends)
        if max(typed.miss(r), typed.overhang(r)) <= MOST_EDITS * (typed.target(r).longest_line - 1)
    ]


def _in_the_text(typed: TypedChain, near: list[Reading]) -> list[tuple[Reading, str]]:
    """A count may be off by one, but no symbol is put in that wasn't typed."""
    as_typed = {reading.chain for reading in typed.fitting if not reading.marked_ends}
    counted = {reading.notation for reading in near} - {"joints", "directions"}
    found = []
    for tokens in typed.written.spellings:
        symbols = list(dict.fromkeys(tokens))
        if len(tokens) > len(typed.shape or ()) + 1:
            continue
        for edited, at, slip in _edits(tokens, symbols[:7]):
            for reading in typed.read(edited):
                known = reading.notation in counted or set(edited) <= set(symbols)
                if known and reading.chain not in as_typed and not typed.miss(reading):
                    place = f"entry {at + 1}, near cubelet {_cubelet(reading, edited, at)}"
                    found.append((reading, f"{place}: {slip}"))
    # A mark for just one end is the rarest way to write joints, and pieces the rarest counts.
    return sorted(found, key=lambda f: (f[0].marked_ends % 2, f[0].notation == "pieces"))


def _in_the_counting(typed: TypedChain, near: list[Reading]) -> Iterator[tuple[Reading, str]]:
    """Slips among the joints and then the segments, told in words as they weren't typed so."""
    for reading in near:
        joints = tuple(_JOINTS[joint] for joint in reading.chain)
        letters = {word: joint for joint, word in _JOINTS.items()}
        for edited, at, slip in _edits(joints, (_JOINTS[STRAIGHT], _JOINTS[TURN]), "a "):
            chain = "".join(letters[word] for word in edited)
            yield Reading(chain, "joints"), f"cubelet {at + 2 - typed.loop}: {slip}"
    for reading in near:
        if typed.loop or SLOT in reading.chain:
            continue
        lengths = [str(n) for n in range(2, typed.target(reading).longest_line + 1)]
        for edited, at, _ in _edits(tuple(map(str, segments_of(reading.chain))), lengths):
            found = Reading(TURN.join(STRAIGHT * (int(n) - 2) for n in edited), "segments")
            if edited and "1" not in edited:
                more = len(found.chain) - len(reading.chain)
                whole = "a run was left out" if more > 0 else "a run is one too many"
                place = f"segment {at + 1}, near cubelet {_cubelet(found, edited, at)}"
                yield found, f"{place}: {_RUNS.get(more, whole)}"


def _edits(tokens: Tokens, alphabet: Sequence[str], a: str = "") -> Iterator[Edit]:
    for at, token in enumerate(tokens):
        number = token.isdecimal() and len(token) < 6
        nearby = [str(int(token) + off) for off in (-1, 1)] if number else []
        for other in dict.fromkeys(
            [*nearby, *(alphabet if len(alphabet) < 3 or not number else ())]
        ):
            if other not in (token, "-1"):
                edited = (*tokens[:at], other, *tokens[at + 1 :])
                yield edited, at, f"{a}{token} should be {a}{other}"
    for at in range(len(tokens) + 1):
        for other in alphabet:
            yield (*tokens[:at], other, *tokens[at:]), at, f"a {other} was left out"
    for at, token in enumerate(tokens):
        doubled = tokens[at + 1 : at + 2] == (token,)
        slip = f"a {token} was written twice" if doubled else f"this {token} is one too many"
        yield tokens[:at] + tokens[at + 1 :], at, slip
    for at in range(len(tokens) - 1):
        first, second = tokens[at : at + 2]
        if first != second:
            edited = (*tokens[:at], second, first, *tokens[at + 2 :])
            yield edited, at, f"{a}{first} and the next {second} were swapped"


def _cubelet(reading: Reading, tokens: Tokens, at: int) -> int:
    """The number of the cubelet, give or take one, at which an entry starts."""
    if reading.notation == "turns":
        return int(tokens[min(at, len(tokens) - 1)])
    if reading.notation == "pieces":
        return 1 + sum(map(int, tokens[:at]))
    if reading.notation in CORNERS:
        starts = list(accumulate((length - 1 for length in segments_of(reading.chain)), initial=1))
        return starts[min(at, len(starts) - 1)]
    return at + (1 if reading.marked_ends or reading.notation == "directions" else 2)
