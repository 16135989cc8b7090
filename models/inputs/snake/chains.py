"""Works out which reading of a typed chain was meant, and refuses where that can't be told."""

import re
from collections import Counter
from dataclasses import dataclass

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.snake.notations import Reading, readings, tokenisations
from cubeworks.models.snake.obstacles import longest_segment
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape


@dataclass(frozen=True)
class TypedChain:
    """A chain as written, with what else its owner said."""

    text: str
    shape: Shape
    loop: bool = False
    notation: str | None = None
    pins: tuple[tuple[int, Cell], ...] = ()


class Miscopied(InputError):
    """The chain has no single reading that fits, which a slip of the pen could explain."""

    def __init__(self, message: str, typed: TypedChain | None = None) -> None:
        super().__init__(message)
        self.typed = typed


def chain_text(value: object) -> str:
    """A file's `chain`, which may be text, bare digits or a list."""
    if isinstance(value, list | tuple):
        if len(value) > limits.CUBELETS:
            raise InputError(f"it is past the limit of {limits.CUBELETS:,} cubelets")
        if all(isinstance(entry, str) for entry in value):
            return ",".join(value)
        return ",".join(SLOT if entry == SLOT else str(values.natural(entry)) for entry in value)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{values.shown(value)} is not a chain; write a list, or text in quotes")
    return str(value)


def read_chain(
    text: str,
    shape: Shape | None = None,
    *,
    loop: bool = False,
    notation: str | None = None,
    pins: tuple[tuple[int, Cell], ...] = (),
    name: str = "snake",
    source: str | None = None,
) -> SnakePuzzle:
    """Without a shape, the target is the one cube that some reading fills."""
    if notation and re.fullmatch(r"\s*[ST?]+\s*", text):
        notation = "joints"  # our own output gives joints, beside the notation that was typed
    _check_text(text, shape, loop, notation)
    volume = len(shape) if shape else None
    found = [r for tokens in tokenisations(text) for r in readings(tokens, loop, notation, volume)]
    if not found and shape and len(shape) == 2 and not text.strip():
        found = [Reading("", "joints")]
    if not found:
        typed = TypedChain(text, shape, loop, notation, pins) if shape else None
        raise Miscopied(_unreadable(text, loop, notation), typed)

    targets = {reading: shape or _nearest_cube(reading.cubelets(loop)) for reading in found}
    fitting = [r for r in found if r.cubelets(loop) == len(targets[r])]
    possible = [r for r in found if longest_segment(r.chain, loop)[0] <= targets[r].longest_line]
    chosen = [r for r in fitting if r in possible] or fitting
    if len({reading.chain for reading in chosen}) == 1:
        chain, understood, _ = chosen[0]
        target, given = targets[chosen[0]], notation is not None
        return SnakePuzzle(chain, target, loop, pins, name, source, understood, text, given)

    def miss(reading: Reading) -> tuple[float, int]:
        cells = len(targets[reading])
        return abs(reading.cubelets(loop) - cells) / cells, reading.marked_ends % 2

    nearest = min(chosen or possible or found, key=miss)
    typed = TypedChain(text, targets[nearest], loop, notation, pins)
    if chosen:
        raise Miscopied(_ambiguous(chosen), typed)
    has = f"read as {nearest.notation}, the chain has {nearest.cubelets(loop)} cubelets"
    needs = f"the {typed.shape} needs {len(typed.shape)}"
    if shape:
        raise Miscopied(f"{has}, but {needs}", typed)
    raise Miscopied(f"{has}, which fill no cube: {needs}; for another box, give its size", typed)


def _check_text(text: str, shape: Shape | None, loop: bool, notation: str | None) -> None:
    if len(text) > limits.CHAIN_CHARACTERS:
        raise InputError(f"the chain is past the limit of {limits.CHAIN_CHARACTERS:,} characters")
    if re.fullmatch(r"\s*\d[.,]\d+[eE]\+?\d+\s*", text):
        raise InputError(
            f"the chain {text.strip()} has been rounded to a number, as spreadsheets do; "
            "format its column as text and type it again"
        )
    if loop and notation not in (None, "joints", "directions"):
        raise InputError(f"a loop is written as joints or directions, not as {notation}")
    if notation == "turns" and not shape:
        raise InputError("the turns notation needs the box")


def _nearest_cube(cubelets: int) -> Shape:
    if cubelets > limits.CUBELETS:
        cubelets = limits.CUBELETS
    side = max(2, round(cubelets ** (1 / 3)))
    side -= side**3 > limits.CUBELETS
    return Shape.box(side, side, side)


def _unreadable(text: str, loop: bool, notation: str | None) -> str:
    symbols = Counter(next(iter(tokenisations(text)), ()))
    if not symbols:
        return "the chain is empty"
    if notation:
        how = f"as {notation}"
    else:
        how = "as joints or directions, which a loop needs" if loop else "in any notation"
    common = [values.shown(symbol) for symbol, _ in symbols.most_common()]
    listed = ", ".join(common[:8]) + (", ..." if len(common) > 8 else "")
    return f"the chain {values.shown(text)} can't be read {how}; its entries are {listed}"


def _ambiguous(chosen: list[Reading]) -> str:
    notation_of = {reading.chain: reading.notation for reading in reversed(chosen)}
    ways = " or ".join(f"{chain} (read as {how})" for chain, how in reversed(notation_of.items()))
    return f"the chain can be read in {len(notation_of)} ways; give the one you mean: {ways}"
