"""Numbers, flags, boxes and cells, whether they come typed or from a file."""

import math
import re
import reprlib
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.inputs import limits

Word = TypeVar("Word", bound=str)

shown = reprlib.Repr().repr
"""A value for a message, cut short if it is long."""

_LOOKALIKES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_POWER = re.compile("(?<=\\d)(?=[\u00b2\u00b3\u00b9\u2070-\u208e])")
"""A raised or lowered digit is no further digit of the number before it."""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Says in which file, row or key the input was bad, or couldn't be read."""
    prefix = place and f"{place}: "
    try:
        yield
    except OSError as error:
        raise InputError(f"{prefix}{error.strerror}") from None
    except InputError as error:
        error.args = (f"{prefix}{error}",)
        raise


def ordinary(text: str) -> str:
    """Without invisible marks, and with full-width characters, odd spaces and dashes made plain."""
    if text.isascii():
        return text
    invisible = {ord(mark): None for mark in set(text) if unicodedata.category(mark) == "Cf"}
    text = _POWER.sub("^", text.translate(invisible))
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)


def plain(text: str) -> str:
    return ordinary(text).strip()


def has_signs(text: str) -> bool:
    """Whether some entries have a + or a - before them, which can't be a bullet or a separator."""
    signs = re.findall(r"(?<![\w+-])([+-]?)\w+", text)
    if signs and not signs[0]:  # a separator isn't put before the first entry
        del signs[0]
    return len(set(signs)) > 1 and not re.search(r"\w[+-]\w", text)


def integer(value: object, least: int = -limits.NUMBER) -> int:
    if isinstance(value, str) and (digits := re.fullmatch(r"([+-]?\d+)(\.0+)?", plain(value))):
        value = int(digits[1]) if len(digits[1]) < 100 else limits.NUMBER + 1
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise InputError(f"{shown(value)} is not a whole number")
    if abs(value) > limits.NUMBER:
        raise InputError(f"a number is past the limit of {limits.NUMBER:,}")
    if value < least:
        raise InputError(f"must be {least} or more, not {value}")
    return value


natural, positive = partial(integer, least=0), partial(integer, least=1)


def flag(value: object) -> bool:
    word = plain(str(value)).lower() if isinstance(value, str | int | float) else None
    if word in ("true", "yes", "y", "1", "1.0"):
        return True
    if word in ("false", "no", "n", "0", "0.0"):
        return False
    raise InputError(f"{shown(value)} is neither true nor false")


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InputError(f"{shown(value)} is not text")
    # JSON can spell half a surrogate pair, which no output could then encode.
    return str(value).encode(errors="replace").decode()


def choice(value: object, choices: Sequence[Word]) -> Word:
    word = plain(text(value)).lower().replace("_", "-")
    for known in choices:
        if known == word:
            return known
    raise InputError(f"{shown(value)} is unknown; {did_you_mean(word[:50], choices)}")


def items(value: object) -> list[object]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{shown(value)} is not a list")
    return list(value)


def parts(value: object, between: str = ",;") -> list[object]:
    """The members of a list, or of one typed like `(1, 2)`; anything else is its own one member."""
    if isinstance(value, str):
        return list(re.split(rf"\s*[{between}]\s*|\s+", plain(value).strip("()[]{} ")))
    return list(value) if isinstance(value, list | tuple) else [value]


def pairs(value: object) -> object:
    """Text such as `top=1, front=2` as a mapping. Anything else stays as it is."""
    if not isinstance(value, str):
        return value
    before, *words = re.split(r"""["']?(?<!\w)(\w+)["']?\s*[=:]""", plain(value).strip("{} "))
    if before or not words:
        return value
    if len(set(keys := words[::2])) < len(keys):
        raise InputError(f"{shown(value)} gives a key twice")
    return {key: word.strip(",; ") for key, word in zip(keys, words[1::2], strict=True)}


def sides(value: object, count: int) -> list[int]:
    """The sides of a box or board: `4x4x4`, `4,4,4`, a list, or one number for them all."""
    found = parts(value, ",;xX×*")
    if len(found) not in (1, count):
        raise InputError(f"{shown(value)} should be {count} sides, as in {'x'.join('4' * count)}")
    return [positive(side) for side in found] * (count // len(found))


def cell(value: object) -> tuple[int, int]:
    """`2,2`, `(2, 2)`, a list, or a chess square, where `a1` is (0, 0)."""
    if isinstance(value, str) and (square := re.fullmatch(r"([a-z])(\d+)", plain(value).lower())):
        return (ord(square[1]) - ord("a"), positive(square[2]) - 1)
    x, y = _coordinates(value, 2, "2,2 or e2")
    return (x, y)


def cell_in_space(value: object) -> tuple[int, int, int]:
    x, y, z = _coordinates(value, 3, "[x, y, z]")
    return (x, y, z)


def _coordinates(value: object, count: int, example: str) -> list[int]:
    if len(found := parts(value)) != count:
        raise InputError(f"{shown(value)} is not a cell; write it as {example}")
    return list(map(integer, found))


def cells(value: object) -> list[object]:
    """The members of a list of cells, or of one typed like `2,0; 3,1` or `c1 d2`."""
    if not isinstance(value, str):
        return items(value)
    return list(re.findall(r"[-+]?\d+(?:\s*,\s*|\s+)[-+]?\d+|[^\s,;()\[\]\"']+", plain(value)))


def gaps(cells: Sequence[Sequence[int]]) -> list[int]:
    """The places in a list of cells of those that aren't next to the one before."""
    return [at for at in range(1, len(cells)) if math.dist(cells[at - 1], cells[at]) != 1]


def lines(value: object) -> list[str]:
    """The lines of a text or of a list, without the blank ones. A slash parts lines too."""
    if not isinstance(value, str):
        value = "\n".join(
            "".join(f"{text(mark)}," for mark in row) if isinstance(row, list) else text(row)
            for row in items(value)
        )
    found = plain(value).replace("/", "\n").splitlines()
    kept = [stripped for line in found if (stripped := line.strip())]
    if not kept:
        raise InputError("it is empty")
    return kept
