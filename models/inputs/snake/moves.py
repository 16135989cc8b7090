"""Moves from cubelet to cubelet, as letters, words, axes or vectors.

They are read in the same way whether they give a chain, a folded part or a whole folding.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import answers, limits, values
from cubeworks.models.inputs.snake.notations import WORD
from cubeworks.models.snake.shape import DIRECTIONS, LETTERS, Cell

_DIRECTION_OF = dict(zip(LETTERS, DIRECTIONS, strict=True))
_LETTER_OF = dict(zip(("+X", "-X", "+Y", "-Y", "+Z", "-Z"), LETTERS, strict=True))
_MOST = 2 * limits.CUBELETS
"""Runs that are counted in cubelets add up to as much as twice the chain's length."""


def read_moves(text: str) -> list[Cell]:
    """From letters, words or signed axes. Each may have a count, as in `R2`, `up 2` or `+x2`."""
    text = values.plain(text)
    if letters := letters_for_axes(_sign_axes_by_case(text)):
        if set(letters).isdisjoint("LBD") and "+" not in text:
            raise InputError("these axes don't say which way each move goes; write +x or -x")
        text = letters
    groups = answers.groups_in(answers.tidy(_spell_front_and_back(text)), LETTERS)
    if not 0 < sum(len(letters) * times for letters, times in groups) <= _MOST:
        raise InputError(f"a fold has from 1 to {limits.CUBELETS:,} moves")
    return [_DIRECTION_OF[letter] for letters, times in groups for letter in letters * times]


def _spell_front_and_back(text: str) -> str:
    """F is forwards, away from you. But the front is the side nearest you, and its back is far."""
    words = set(re.findall(r"FRONT|FORWARD|BACK(?!WARD)", text := text.upper()))
    if len(words) == 3:
        raise InputError("beside both front and forward, back could be either way; use F and B")
    return re.sub(r"BACK(?!WARD)", "F", text).replace("FRONT", "B") if "FRONT" in words else text


def _sign_axes_by_case(text: str) -> str:
    """Some programs write x for one way along an axis, and X for the other."""
    if re.search("[+-]", text) or not (re.search("[xyz]", text) and re.search("[XYZ]", text)):
        return text
    return re.sub("[xyz]", r" +\g<0>", re.sub("[XYZ]", r" -\g<0>", text))


def letters_for_axes(text: str) -> str:
    """Moves such as `+z,+x,-y` or `z+ x+ y-` as our letters, or nothing if the text is not such.

    Just two of the axes, unless they have signs, are more likely symbols for joints.
    """
    words = WORD.findall(re.sub(r"->|--|[|/→]|\.\s*$", " ", text.upper()))
    joined = "".join(words)
    if re.fullmatch(r"([XYZ][+-]\d*)+", joined):
        joined = re.sub(r"([XYZ])([+-])", r"\2\1", joined)
    signed = values.has_signs(text) or ("+" in joined and joined[0] in "+-")
    signed = signed or all(re.fullmatch("-[XYZ]", word) for word in words)
    axes = set(joined) & set("XYZ")
    if not re.fullmatch(r"([+-]?[XYZ]\d*)+", joined) or len(axes) < (2 if signed else 3):
        return ""
    return "".join(
        _LETTER_OF[(sign if signed and sign else "+") + axis] + count
        for sign, axis, count in re.findall(r"(-?)([XYZ])(\d*)", joined)
    )


def moves_of_vectors(vectors: Sequence[Cell]) -> list[Cell]:
    """The moves that vectors along the axes make, such as two for (0, -2, 0). There are none if
    any vector is not along an axis, or if they are too long for any chain."""
    lengths = [abs(sum(vector)) for vector in vectors]
    if any(vector.count(0) != 2 for vector in vectors) or sum(lengths) > _MOST:
        return []
    return [
        (x // length, y // length, z // length)
        for (x, y, z), length in zip(vectors, lengths, strict=True)
        for _ in range(length)
    ]


def counted_in_cubelets(moves: Sequence[Cell]) -> list[Cell]:
    """The moves that were meant if each run's length counts its cubelets, with both its corners.
    There are none if a run is too short for that."""
    runs = [list(run) for _, run in groupby(moves)]
    if any(len(run) < 2 for run in runs):
        return []
    return [move for run in runs for move in run[1:]]


def as_cells(rows: Sequence[Sequence[int]]) -> list[Cell]:
    """Rows of three numbers, or of two for a layout that lies flat."""
    return [(row[0], row[1], row[2] if len(row) > 2 else 0) for row in rows]
