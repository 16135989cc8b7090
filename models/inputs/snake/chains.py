"""The one place that chooses among a chain's readings, and refuses where that can't be done."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.fields import Ambiguous
from cubeworks.models.inputs.snake import layouts, notations
from cubeworks.models.inputs.snake.notations import Reading, Tokens
from cubeworks.models.inputs.snake.toys import toys_for
from cubeworks.models.snake.obstacles import longest_segment
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape

NEAR = 9
"""A guess that misses its box by more cubelets says nothing about the chain's length."""


@dataclass(frozen=True)
class TypedChain:
    """A chain as written, with what else its owner said. With no shape, it is for some cube."""

    text: str
    shape: Shape | None = None
    loop: bool = False
    notation: str | None = None
    pins: tuple[tuple[int, Cell], ...] = ()

    @staticmethod
    def of(puzzle: SnakePuzzle) -> "TypedChain":
        notation = puzzle.notation if puzzle.notation_given else None
        text = puzzle.chain if puzzle.typed is None else puzzle.typed
        return TypedChain(text, puzzle.shape, puzzle.loop, notation, puzzle.pins)

    @cached_property
    def written(self) -> layouts.Written:
        return layouts.take_apart(self.text, self.loop, self.notation)

    @cached_property
    def readings(self) -> list[Reading]:
        """Whatever their length."""
        if not self.text.strip() and self.shape and len(self.shape) == 2:
            return [Reading("", "joints")]
        listed = [reading for tokens in self.written.spellings for reading in self.read(tokens)]
        return [*self.written.readings, *listed]

    @cached_property
    def fitting(self) -> list[Reading]:
        """A reading for each chain that has the right length, those that are no guess first."""
        found: dict[str, Reading] = {}
        for reading in sorted(self.readings, key=lambda reading: reading.guess):
            if not self.miss(reading):
                found.setdefault(reading.chain, reading)
        return list(found.values())

    def read(self, tokens: Tokens) -> list[Reading]:
        volume = len(self.shape) if self.shape else None
        return notations.readings(tokens, self.loop, self.notation, volume) if tokens else []

    def target(self, reading: Reading) -> Shape:
        if self.shape:
            return self.shape
        side = max(2, round(min(reading.cubelets(self.loop), limits.CUBELETS) ** (1 / 3)))
        side -= side**3 > limits.CUBELETS
        return Shape.box(side, side, side)

    def miss(self, reading: Reading) -> int:
        """By how many cubelets the reading is too long or too short."""
        return abs(reading.cubelets(self.loop) - len(self.target(reading)))

    def overhang(self, reading: Reading) -> int:
        """By how many cubelets its longest run is too long."""
        longest = longest_segment(reading.chain, self.loop)[0]
        return max(0, longest - self.target(reading).longest_line)


class Miscopied(InputError):
    """The chain has no single reading that fits, which a slip of the pen could explain."""

    def __init__(self, message: str, typed: TypedChain | None = None) -> None:
        super().__init__(message)
        self.typed = typed


def chain_text(value: object) -> str:
    """A file's `chain`, which may be text, bare digits, a list, or a list of cells."""
    if isinstance(value, list | tuple):
        if len(value) > limits.CUBELETS:
            raise InputError(f"it is past the limit of {limits.CUBELETS:,} cubelets")
        if all(isinstance(entry, str) for entry in value):
            return "\n".join(value)  # they may be the lines of a drawing
        return ",".join(map(_entry_text, value))
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{values.shown(value)} is not a chain; write a list, or text in quotes")
    return str(value)


def _entry_text(entry: object) -> str:
    if isinstance(entry, list | tuple):
        return f"({','.join(str(values.integer(number)) for number in entry)})"
    return SLOT if entry == SLOT else str(values.natural(entry))


def read_chain(typed: TypedChain, name: str = "snake", source: str | None = None) -> SnakePuzzle:
    if typed.notation and re.fullmatch(r"\s*[ST?]+\s*", typed.text):
        # Our own output gives the joints, beside the notation that they were typed in.
        typed = replace(typed, notation="joints")
    _check_text(typed)
    reading = _choose(typed)
    return SnakePuzzle(
        chain=reading.chain,
        shape=typed.target(reading),
        loop=typed.loop,
        pins=typed.pins,
        name=name,
        source=source,
        notation=reading.notation,
        typed=typed.text,
        notation_given=typed.notation is not None,
    )


def doubt(typed: TypedChain, chain: str) -> str | None:
    """If a chain that doesn't fold was only a guess at the text, what to say for a verdict."""
    guessed = any(reading.guess for reading in typed.fitting if reading.chain == chain)
    return _none_folds(typed.fitting) if guessed else None


def _check_text(typed: TypedChain) -> None:
    if len(typed.text) > limits.CHAIN_CHARACTERS:
        raise InputError(f"the chain is past the limit of {limits.CHAIN_CHARACTERS:,} characters")
    if re.fullmatch(r"\s*\d[.,]\d+[eE]\+?\d+\s*", typed.text):
        raise InputError(
            f"the chain {typed.text.strip()} has been rounded to a number, as spreadsheets do; "
            "format its column as text and type it again"
        )
    if typed.loop and typed.notation not in (None, *notations.FOR_LOOPS):
        ways = "joints or directions, or by its cells or a drawing"
        raise InputError(f"a loop is written as {ways}, not as {typed.notation}")


def _choose(typed: TypedChain) -> Reading:
    """The one reading that fills the shape and may fold."""
    plain = Reading(typed.text, "joints")
    if typed.shape and re.fullmatch(r"[ST?]+", typed.text) and not typed.miss(plain):
        return plain  # no other reading has its length, and a table may hold thousands
    if not typed.fitting:
        raise _misfit(typed)
    possible = _possible(typed)
    if len(possible) == 1:
        return possible[0]
    if not possible and not typed.fitting[0].guess:
        return typed.fitting[0]
    aimed = replace(typed, shape=typed.target((possible or typed.fitting)[0]))
    if not possible:
        raise Miscopied(_none_folds(typed.fitting), aimed)
    ways = " or ".join(map(str, possible))
    words = f"the chain can be read in {len(possible)} ways; give the one you mean: {ways}"
    usual = [reading.chain for reading in possible if not reading.unusual]
    if typed.shape and len(usual) == 1:
        raise Ambiguous(words, {"chain": usual[0]})
    raise Miscopied(words, aimed)


def _possible(typed: TypedChain) -> list[Reading]:
    """Rules readings out by ever dearer tests, while there are several."""
    left = [reading for reading in typed.fitting if not typed.overhang(reading)]
    if len(left) < 2:
        return left
    if toys := [r for r in left if r.chain in toys_for(typed.target(r), typed.loop)]:
        return toys
    trials = import_module("cubeworks.models.snake.advice.trials").Trials(each=2, left=6)
    puzzles = {r: SnakePuzzle(r.chain, typed.target(r), typed.loop) for r in left}
    return [r for r, puzzle in puzzles.items() if trials.folds(puzzle, proving=True) is not False]


def _none_folds(tried: Sequence[Reading]) -> str:
    ways = (
        f"can be read in {len(tried)} ways, and none folds" if tried[1:] else "doesn't fold as read"
    )
    return (
        f"the chain {ways}, so it may be misread or miscopied: {' or '.join(map(str, tried))}. "
        "For a verdict, give it in S and T"
    )


def _misfit(typed: TypedChain) -> Miscopied:
    likely = [reading for reading in typed.readings if _is_likely(typed, reading)]
    if not likely or (not typed.notation and notations.has_unknown_run(_entries(typed))):
        return Miscopied(_unreadable(typed), typed if typed.shape else None)

    def remoteness(reading: Reading) -> tuple[bool, float, int]:
        share = typed.miss(reading) / len(typed.target(reading))
        return typed.overhang(reading) > 0, share, reading.marked_ends % 2

    nearest = min(likely, key=remoteness)
    shape = typed.target(nearest)
    has = f"read as {nearest.notation}, the chain has {nearest.cubelets(typed.loop)} cubelets"
    needs = f"the {shape} needs {len(shape)}"
    if typed.shape:
        return Miscopied(f"{has}, but {needs}", typed)
    advice = f"{has}, which fill no cube: {needs}; for another box, give its size"
    return Miscopied(advice, replace(typed, shape=shape))


def _is_likely(typed: TypedChain, reading: Reading) -> bool:
    """Whether the reading could have been meant, so that its length is worth telling."""
    if typed.notation or reading in typed.written.readings:
        return True
    near = typed.miss(reading) <= NEAR and typed.overhang(reading) <= 3
    if layouts.table_size(typed.text):  # its numbers can add up to some big cube by chance
        return near and (typed.shape is not None or len(typed.target(reading)) <= 64)
    return near or not (typed.overhang(reading) or (reading.guess and reading.notation != "joints"))


def _entries(typed: TypedChain) -> Tokens:
    return next(iter(typed.written.spellings), ())


def _unreadable(typed: TypedChain) -> str:
    entries, chain = _entries(typed), f"the chain {values.shown(typed.text)}"
    if not entries:
        return "the chain is empty"
    if typed.notation:
        how = f"as {typed.notation}"
    elif SLOT in entries and all(entry.isdecimal() for entry in set(entries) - {SLOT}):
        return f"{chain} has a ? for a run; write it as joints, with a ? for each unknown joint"
    elif typed.loop and not typed.readings:
        how = "as joints or directions, which a loop needs"
    else:
        how = f"in any notation that fills {f'the {typed.shape}' if typed.shape else 'a cube'}"
    common = [values.shown(symbol) for symbol, _ in Counter(entries).most_common()]
    listed = ", ".join(common[:8]) + (", ..." if len(common) > 8 else "")
    words = f"{chain} can't be read {how}; its {len(entries)} entries are {listed}"
    if size := layouts.table_size(typed.text):
        return f"{words}. It looks like a table or the map of a maze, with {size}"
    return (
        words if typed.shape or not typed.readings else f"{words}. For another box, give its size"
    )
