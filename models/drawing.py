"""How an answer looks, as a model file's `draw_answer` says it.

It is plain data. The terminal, the picture and the page each lay it out in their own way, and show
its words as text.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Number
from typing import Any, TypeVar

T = TypeVar("T")

COLOURS = {
    "black": "#33302c",
    "grey": "#a9a6a0",
    "white": "#fdfcf8",
    "red": "#d1392c",
    "orange": "#f29a38",
    "yellow": "#f7dc5c",
    "green": "#5cb870",
    "blue": "#2f6fd0",
    "purple": "#8450b8",
    "brown": "#74472a",
}
SIDES = ("top", "bottom", "front", "back", "left", "right")
LONGEST_LABEL, LONGEST_SENTENCE, LARGEST_PIECE = 40, 1_000, 10_000


@dataclass(frozen=True)
class Mark:
    """What is shown on a cubelet, a cell or a face."""

    label: str
    """A few characters. A mark needs them, as the terminal and some readers see no colour."""
    colour: str | None = None
    """One of `COLOURS`, or "#rrggbb"."""
    meaning: str = ""
    """What the key says of it."""

    def __post_init__(self) -> None:
        if isinstance(self.label, Number):
            object.__setattr__(self, "label", str(self.label))
        _check_text("a mark's label", self.label, LONGEST_LABEL)
        _check_text("a mark's meaning", self.meaning, LONGEST_SENTENCE)
        if not self.label.strip():
            raise ValueError("a mark needs a label, as not every reader sees its colour")
        known = "|".join([*COLOURS, "#[0-9a-fA-F]{6}"])
        if self.colour is not None and not re.fullmatch(known, str(self.colour)):
            raise ValueError(
                f'a colour is "#rrggbb" or one of {", ".join(COLOURS)}, not {self.colour!r:.60}'
            )


@dataclass(frozen=True)
class Piece:
    """A cube or a block that stands on a rolling cube's board."""

    cell: tuple[int, int]
    """The cell with the least x and y of those that it covers."""
    size: tuple[int, int, int] = (1, 1, 1)
    """Along x, along y, and upwards."""
    faces: Mapping[str, Mark] = field(default_factory=dict)
    """The marks on some of its `SIDES`. The back is towards +y, and the right towards +x."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cell", _integers("a piece's cell", self.cell, 2))
        object.__setattr__(self, "size", _integers("a piece's size", self.size, 3))
        wide, deep, high = self.size
        if min(self.size) < 1 or wide * deep * high > LARGEST_PIECE:
            raise ValueError(
                f"a piece must fill from 1 to {LARGEST_PIECE:,} unit cubes, not {self.size}"
            )
        faces = _marks_by_place("faces", self.faces)
        if unknown := [side for side in faces if side not in SIDES]:
            raise ValueError(f"the sides of a piece are {', '.join(SIDES)}, not {unknown[0]!r:.60}")
        object.__setattr__(self, "faces", {side: faces[side] for side in SIDES if side in faces})

    @property
    def cells(self) -> list[tuple[int, int]]:
        """All that it covers."""
        (x, y), (wide, deep, _) = self.cell, self.size
        return [(x + i, y + j) for i in range(wide) for j in range(deep)]


@dataclass(frozen=True, kw_only=True)
class Drawing:
    """A folding, or one state along a route. It copies what it is given."""

    cells: Mapping[Any, Mark] = field(default_factory=dict)
    """Marks on cells, which are (x, y, z) for a snake and (x, y) for a rolling cube."""
    cubelets: Sequence[Mark | None] = ()
    """For a snake: a mark, or `None`, for each cubelet."""
    pairs: Sequence[tuple[int, int]] = ()
    """For a snake: pairs of cubelets, counted from 0, to be joined by a dotted line."""
    pieces: Sequence[Piece] = ()
    """For a rolling cube: all that stands on the board."""
    caption: str = ""

    def __post_init__(self) -> None:
        marks = _marks_by_place("cells", self.cells)
        cubelets = _members("cubelets", self.cubelets, (Mark, type(None)), "Mark")
        pairs = _members("pairs", self.pairs, (object,), "pair")
        copies = {
            "cells": {_integers("a cell", cell, 2, 3): mark for cell, mark in marks.items()},
            "cubelets": cubelets,
            "pairs": tuple(_integers("a pair", pair, 2) for pair in pairs),
            "pieces": _members("pieces", self.pieces, (Piece,), "Piece"),
        }
        for name, copy in copies.items():
            object.__setattr__(self, name, copy)
        _check_text("a caption", self.caption, LONGEST_SENTENCE)

    def marks(self) -> Iterator[Mark]:
        yield from filter(None, self.cubelets)
        yield from (self.cells[cell] for cell in sorted(self.cells))
        for piece in self.pieces:
            yield from piece.faces.values()


Drawings = tuple[tuple[Drawing, ...], ...]
"""For each answer: the drawing of a folding, or those of a route's start and of each roll."""


def _check_text(what: str, text: object, longest: int) -> None:
    if not isinstance(text, str) or len(text) > longest:
        raise ValueError(
            f"{what} must be a text of at most {longest:,} characters, not {text!r:.60}"
        )


def _integers(what: str, given: Any, *lengths: int) -> tuple[int, ...]:
    numbers = tuple(given) if isinstance(given, Iterable) else ()
    if len(numbers) not in lengths or not all(isinstance(n, int | Integral) for n in numbers):
        how_many = " or ".join(map(str, lengths))
        raise ValueError(f"{what} must be {how_many} integers, not {given!r:.60}")
    return tuple(map(int, numbers))


def _members(what: str, given: Iterable[T], types: tuple[type, ...], noun: str) -> tuple[T, ...]:
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise ValueError(f"{what} must be a list of {noun}s, not {given!r:.60}")
    members = tuple(given)
    for member in members:
        if not isinstance(member, types):
            raise ValueError(f"{what} must hold {noun}s, not {member!r:.60}")
    return members


def _marks_by_place(what: str, given: Mapping[T, Mark]) -> Mapping[T, Mark]:
    if not isinstance(given, Mapping):
        raise ValueError(f"{what} must be a dict that gives a Mark for each, not {given!r:.60}")
    _members(what, given.values(), (Mark,), "Mark")
    return given
