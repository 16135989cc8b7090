"""A chain as its owner wrote it, and the one chain that the text can mean.

Each way of taking the text is a reading. Only those are dropped that have the wrong length, or a
segment longer than the box. If different chains are left, the text is refused: whether a reading
folds is no sign that it was meant.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.snake import layouts, notations
from cubeworks.models.inputs.snake.notations import Reading, Tokens
from cubeworks.models.snake.obstacles import longest_segment
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape


@dataclass(frozen=True)
class TypedChain:
    """The text, with what else its owner said. With no shape, it is for some cube."""

    text: str
    shape: Shape | None = None
    loop: bool = False
    notation: str = ""
    pins: tuple[tuple[int, Cell], ...] = ()
    spare: bool = False

    @cached_property
    def written(self) -> layouts.Written:
        return layouts.take_apart(self.text, self.loop, self.notation.partition("-")[0])

    @cached_property
    def readings(self) -> list[Reading]:
        """Whatever their length."""
        return self.read(*self.written.spellings, also=self.written.readings)

    @cached_property
    def fitting(self) -> list[Reading]:
        """A reading for each chain that has the right length, those that are no guess first."""
        plain = Reading(self.text.strip(), "joints")
        joints = re.fullmatch(r"[ST?]+" if self.spare else r"[ST?]*", plain.chain)
        if joints and not (self.miss(plain) or "-" in self.notation):
            return [plain]  # no other reading has its length, and a table may hold thousands
        found: dict[str, Reading] = {}
        for reading in sorted(self.readings, key=lambda reading: reading.guess):
            if not self.miss(reading):
                found.setdefault(reading.chain, reading)
        return list(found.values())

    def read(self, *spellings: Tokens, also: Sequence[Reading] = ()) -> list[Reading]:
        volume, found = len(self.shape) if self.shape else None, list(also)
        for tokens in filter(None, spellings):
            found += notations.readings(tokens, self.loop, volume, self.notation)
        found = notations.asked_for(found, self.notation) if self.notation else found
        return notations.plainest(found, self.notation) if self.spare else found

    def cubelets(self, reading: Reading) -> int:
        return len(reading.chain) + (0 if self.loop else 2)

    def target(self, reading: Reading) -> Shape:
        if self.shape:
            return self.shape
        side = max(2, round(min(self.cubelets(reading), limits.CUBELETS) ** (1 / 3)))
        side -= side**3 > limits.CUBELETS
        return Shape.box(side, side, side)

    def miss(self, reading: Reading) -> int:
        """By how many cubelets the reading is too long or too short."""
        excess = self.cubelets(reading) - len(self.target(reading))
        return max(0, excess) if self.spare else abs(excess)

    def overhang(self, reading: Reading) -> int:
        """By how many cubelets its longest run is too long."""
        longest = longest_segment(reading.chain, self.loop)[0]
        return max(0, longest - self.target(reading).longest_line)


class Miscopied(InputError):
    """The chain has no single reading that fits, which a slip of the pen could explain."""

    def __init__(self, message: str, typed: TypedChain | None = None) -> None:
        super().__init__(message)
        self.typed = typed


class Choice(NamedTuple):
    """One of the chains that an ambiguous text may mean."""

    puzzle: SnakePuzzle
    fields: dict[str, object]
    """The keys that ask for it, which are also options of `snake`."""

    @property
    def options(self) -> str:
        given = self.fields.items()
        return " ".join(f"--{key}" if value is True else f"--{key} {value}" for key, value in given)


class Ambiguous(Miscopied):
    """The text may mean any of several chains."""

    def __init__(
        self, message: str, typed: TypedChain | None = None, choices: Sequence[Choice] = ()
    ) -> None:
        super().__init__(message, typed)
        self.choices = choices


def describe_choices(choices: Sequence[Choice], findings: Sequence[str] = ()) -> str:
    """The refusal of an ambiguous chain. `findings` say of each choice whether it folds."""
    ways = (
        f"{choice.options} gives {choice.puzzle.chain}" + (f", which {finding}" if finding else "")
        for choice, finding in zip_longest(choices, findings)
    )
    return f"the chain can be read in {len(choices)} ways, so say which you mean: {'; '.join(ways)}"


def chain_text(value: object) -> str:
    """A file's `chain`, which may be text, bare digits, a list, or a list of cells."""
    if isinstance(value, list | tuple):
        if len(value) > limits.CUBELETS:
            raise InputError(f"it is past the limit of {limits.CUBELETS:,} cubelets")
        if all(isinstance(entry, str) for entry in value):
            return "\n".join(value)  # they may be the lines of a drawing
        return ",".join(map(_entry_text, value))
    if isinstance(value, float) and value > 2**53:
        raise InputError(
            f"{value} has been rounded to a float, as pandas does in a column with a gap; "
            "read the column as text, with dtype=str"
        )
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{values.shown(value)} is not a chain; write a list, or text in quotes")
    return str(value)


def _entry_text(entry: object) -> str:
    if isinstance(entry, list | tuple):
        return f"({','.join(str(values.integer(number)) for number in entry)})"
    return SLOT if entry == SLOT else str(values.natural(entry))


def read_chain(typed: TypedChain) -> SnakePuzzle:
    """The one chain that the text can mean, in its shape. Otherwise it says what is in the way."""
    if len(typed.text) > limits.CHAIN_CHARACTERS:
        raise InputError(f"the chain is past the limit of {limits.CHAIN_CHARACTERS:,} characters")
    if re.fullmatch(r"\s*\d[.,]\d+[eE]\+?\d+\s*", typed.text):
        raise InputError(
            f"the chain {typed.text.strip()} has been rounded to a number, as spreadsheets do; "
            "format its column as text and type it again"
        )
    if typed.notation in notations.NOTATIONS and re.fullmatch(r"\s*[ST?]+\s*", typed.text):
        # Our own output gives the joints, beside the notation that they were typed in.
        typed = replace(typed, notation="joints")
    if typed.loop and typed.notation and not typed.notation.startswith(notations.FOR_LOOPS):
        ways = "joints or directions, or by its cells or a drawing"
        raise InputError(f"a loop is written as {ways}, not as {typed.notation}")
    if not typed.fitting:
        raise _misfit(typed)
    left = [reading for reading in typed.fitting if not typed.overhang(reading)]
    # A plain reading stands even with a segment that is too long, and so is unsolvable.
    if not (left := left or [reading for reading in typed.fitting if not reading.guess][:1]):
        raise _too_long(typed)
    choices = [Choice(_puzzle(typed, reading), {"notation": reading.name}) for reading in left]
    choices += _shorter_chain(typed, left[0])
    if len(choices) > 1:
        in_shape = replace(typed, shape=typed.target(left[0]))
        raise Ambiguous(describe_choices(choices), in_shape, choices)
    return choices[0].puzzle


def _puzzle(typed: TypedChain, reading: Reading) -> SnakePuzzle:
    return SnakePuzzle(
        reading.chain,
        typed.target(reading),
        typed.loop,
        notation=reading.notation,
        typed=typed,
        spare=typed.spare,
    )


def _shorter_chain(typed: TypedChain, filling: Reading) -> list[Choice]:
    """Numbers that fill the box in some notation may also be the segments of a shorter chain."""
    if typed.notation or typed.spare or filling.notation == "segments" or filling.name == "joints":
        return []
    shape = typed.target(filling)
    roomy = replace(typed, shape=shape, spare=True)
    box = {} if typed.shape else {"box": "x".join(map(str, shape.size))}
    return [
        Choice(_puzzle(roomy, reading), {**box, "spare": True})
        for reading in roomy.fitting
        if reading.notation == "segments" and not roomy.overhang(reading)
    ]


def _too_long(typed: TypedChain) -> Miscopied:
    nearest = min(typed.fitting, key=typed.overhang)
    shape = typed.target(nearest)
    return Miscopied(
        f"the chain {nearest} has a segment too long for the {shape}, so it may be misread or "
        "miscopied. For a verdict, give its notation, or S and T",
        replace(typed, shape=shape),
    )


def _misfit(typed: TypedChain) -> Miscopied:
    entries = next(iter(typed.written.spellings), ())
    likely = [reading for reading in typed.readings if _is_likely(typed, reading)]
    odd = notations.has_unknown_run(entries) or (entries and values.has_signs(typed.text))
    if not likely or (odd and not typed.notation):
        return Miscopied(_unreadable(typed, entries), typed if typed.shape else None)

    def remoteness(reading: Reading) -> tuple[bool, float, int]:
        share = typed.miss(reading) / len(typed.target(reading))
        return typed.overhang(reading) > 0, share, reading.marked_ends % 2

    nearest = min(likely, key=remoteness)
    shape = typed.target(nearest)
    has = f"read as {nearest.notation}, the chain has {typed.cubelets(nearest)} cubelets"
    needs = f"the {shape} {'has room for only' if typed.spare else 'needs'} {len(shape)}"
    if typed.shape:
        short = typed.cubelets(nearest) < len(shape)
        hint = "; with --spare it may leave cells empty" if short else ""
        return Miscopied(f"{has}, but {needs}{hint}", typed)
    advice = f"{has}, which fill no cube: {needs}; for another box, give its size"
    return Miscopied(advice, replace(typed, shape=shape))


def _is_likely(typed: TypedChain, reading: Reading) -> bool:
    """Whether the reading could have been meant, so that its length is worth telling."""
    miss, overhang = typed.miss(reading), typed.overhang(reading)
    if typed.notation or reading in typed.written.readings or reading.name == "joints":
        return miss > 0
    if typed.spare:
        return not overhang
    if layouts.table_size(typed.text):  # its numbers add up to something, whatever they mean
        return miss <= 2 and not (reading.guess or overhang)
    if not reading.guess:
        return not overhang or (miss <= 9 and overhang <= 3)
    # Any short word could be joints, and any numbers could be counts.
    near = 0 < miss <= 3 and overhang <= 3
    return len(reading.chain) > 5 and (near or (reading.notation == "joints" and not overhang))


def _unreadable(typed: TypedChain, entries: Tokens) -> str:
    text = f"the text {values.shown(typed.text)}"
    if not entries and not typed.written.readings:
        return "the chain is empty"
    if typed.spare and not typed.notation:
        return (
            f"{text} is not segments, directions, or joints as S and T. With spare cells nothing "
            "else is guessed, so give its notation"
        )
    if typed.notation:
        others = replace(typed, notation="").fitting
        hint = f", but it can as {' or '.join(other.name for other in others)}" if others else ""
        return f"{text} can't be read as {typed.notation}{hint}"
    if notations.has_unknown_run(entries):
        return f"{text} has a ? for a run; write it as joints, with a ? for each unknown joint"
    if values.has_signs(typed.text):
        return f"{text} has signs that no notation gives a meaning; write moves as +x,-y or R,B"
    fills = f"fills the {typed.shape}" if typed.shape else "fills a cube, and no box is given"
    how = "as joints or directions, which a loop needs" if typed.loop else "in any notation"
    common = [values.shown(symbol) for symbol, _ in Counter(entries).most_common()]
    listed = ", ".join(common[:8]) + (", ..." if len(common) > 8 else "")
    words = f"{text} can't be read {how} that {fills}; its {len(entries)} entries use {listed}"
    size = layouts.table_size(typed.text)
    return f"{words}. It looks like a table or the map of a maze, with {size}" if size else words
