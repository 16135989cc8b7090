"""Long lists of plain values, kept as compressed JSON.

As Python lists, the foldings of one `--all` and their CSV rows take about 200 bytes a cubelet.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

Packed = list[Any]
"""The items themselves, if they are few; or else a string for each parcel of them."""

PARCEL = 2_000


def pack(items: Iterable[Sequence[Any]]) -> Packed:
    rest = iter(items)
    parcels = iter(lambda: list(islice(rest, PARCEL)), [])
    if len(first := next(parcels, [])) < PARCEL:
        return first
    texts = (json.dumps(parcel).encode() for parcel in chain([first], parcels))
    return [b64encode(zlib.compress(text, 1)).decode() for text in texts]


def unpack(packed: Packed) -> Iterator[Sequence[Any]]:
    for part in packed:
        yield from json.loads(_text(part)) if isinstance(part, str) else [part]


def json_pieces(packed: Packed) -> Iterator[str]:
    """Joined, they are the JSON of the whole list."""
    yield "["
    for number, part in enumerate(packed):
        if number > 0:
            yield ", "
        yield _text(part)[1:-1] if isinstance(part, str) else json.dumps(part)
    yield "]"


def _text(parcel: str) -> str:
    return zlib.decompress(b64decode(parcel)).decode()
