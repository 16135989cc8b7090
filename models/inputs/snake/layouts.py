"""Tells what sort of text a chain is written as, before any symbol in it is given a meaning.

Each sort has a function, which gives `None` for a text of another sort, and refuses a text of its
own sort that is no chain. What is of no other sort is a plain list, perhaps wrapped over lines.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import values
from cubeworks.models.inputs.rolling.mazes import refuse_maze
from cubeworks.models.inputs.snake.drawings import drawn_chains, joints_along
from cubeworks.models.inputs.snake.notations import Reading, Tokens
from cubeworks.models.inputs.snake.wrappers import unwrapped

_SEPARATORS = r"\s,;()\[\]{}'\"`‘’‚“”„′«»、"  # noqa: RUF001
_NUMBERING = re.compile(
    r"(?m)(?:^[ \t|]*(?:[^\W\d]{3,} *#?)?|(?<=[{,]) ?(?=\d+:))(\d+)"
    r"(?:[.)](?=\s)| *[:|]| +(?:-+>?|=>?)(?= +\S))|\|$"
)
"""What stands round a row's number, as in `1.`, `Cube 1:`, `1 - ` or `| 1 |`."""
_DRESSED = re.compile(r"(\d+)\.0|[A-Z]{3,}(?:\.|::)([A-Z]+)")
"""An entry such as `3.0` or `Joint.TURN`."""
_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")


class Written(NamedTuple):
    """A list's entries, in each way that they may be meant, or the readings of a picture."""

    spellings: Sequence[Tokens] = ()
    readings: Sequence[Reading] = ()


def take_apart(text: str, loop: bool, notation: str | None) -> Written:
    text = values.ordinary(text)
    if re.fullmatch(r"[ST?]*|[\d,]*", text):  # as in most rows of a long table
        return _listed(text)
    refuse_maze(text)
    text = unwrapped(text)
    # Naming a notation for lists settles that it is no picture.
    pictures = {"cells": _cells, "drawing": _drawn}
    sorts = [_groups, _numbered, *(sort for n, sort in pictures.items() if notation in (None, n))]
    return next(filter(None, (sort(text, loop) for sort in sorts)), None) or _listed(text)


def table_size(text: str) -> str | None:
    """The size in words, if the text is a block of rows and columns."""
    rows = [re.findall(r"[^\s,;]+", line) for line in text.split("\n") if line.strip()]
    widths = {len(row) if len(row) > 1 else len("".join(row)) for row in rows[1:]}
    if len(rows) < 3 or len(widths) > 1 or widths == {1}:
        return None
    return f"{len(rows)} rows of {min(widths)}"


def _rows(text: str) -> list[list[str]]:
    """The words in each of the innermost brackets, or else in each line or the like."""
    spaced = text.split() if all("," in word.strip(",") for word in text.split()) else []
    ways = (_GROUP.findall(text), text.split("\n"), text.split(";"), spaced, text.split(","))
    parts = next((way for way in ways if sum(bool(part.strip()) for part in way) > 3), [])
    return [row for part in parts if (row := re.findall(rf"[^{_SEPARATORS}]+", part))]


def _numbers(rows: list[list[str]]) -> list[tuple[int, ...]]:
    if all(re.fullmatch(r"[-+]?\d{1,9}(\.0*)?", word) for row in rows for word in row):
        return [tuple(int(float(word)) for word in row) for row in rows]
    return []


def _numbered(text: str, loop: bool) -> Written | None:
    """A row for each entry, which starts or ends with its number."""
    rows = _rows(_NUMBERING.sub(r"\1 ", text))
    rows = list(dropwhile(lambda row: not re.search(r"\d", "".join(row)), rows[:2])) + rows[2:]
    if 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        return None
    if not _count_up(rows) and not _count_up(rows := [[row[-1], *row[:-1]] for row in rows]):
        return None
    if bare := [row[0] for row in rows if len(row) == 1]:
        raise InputError(f"this looks like a numbered list, but number {bare[0]} has no entry")
    if all(len(row) == 2 for row in rows):
        return _listed(",".join(entry for _, entry in rows))
    if cells := _cells("\n".join(" ".join(row[1:]) for row in rows), loop):
        return cells
    raise InputError("this looks like a table with several columns; give just that of the joints")


def _count_up(rows: list[list[str]]) -> bool:
    """Whether the rows start with their numbers. If all but a few do, one is lost or doubled."""
    numbers = [number for (number,) in _numbers([row[:1] for row in rows])]
    slips = [(a, b) for a, b in pairwise(numbers) if b != a + 1]
    if slips and len(slips) <= len(numbers) // 8:
        (a, b), *_ = slips
        raise InputError(f"this looks like a numbered list, but {b} follows {a}")
    return len(numbers) > 3 and not slips


def _cells(text: str, loop: bool) -> Written | None:
    """The coordinates of each cubelet, or the vector of each move."""
    cells = _numbers(_rows(text))
    if {len(cell) for cell in cells} not in ({2}, {3}):
        return None
    if _GROUP.search(text) and all(sum(map(abs, cell)) == 1 for cell in cells):
        letters = ("RFU"[cell.index(1)] if 1 in cell else "LBD"[cell.index(-1)] for cell in cells)
        return Written([tuple(letters)])
    if loop and cells[0] == cells[-1]:
        cells.pop()
    links = list(pairwise([*cells, cells[0]] if loop else cells))
    gaps = [(a, b) for a, b in links if sum(abs(p - q) for p, q in zip(a, b, strict=True)) != 1]
    if len(gaps) > len(links) // 7 * 3 or 4 * len(set(cells)) <= 3 * len(cells):
        return None  # numbers in twos or threes
    if gaps:
        raise InputError(
            f"this looks like a list of cells, but {gaps[0][1]} is not next to {gaps[0][0]}"
        )
    if len(set(cells)) < len(cells):
        twice = next(cell for cell in cells if cells.count(cell) > 1)
        raise InputError(f"this looks like a list of cells, but {twice} is there twice")
    return Written(readings=[Reading(joints_along(cells, loop), "cells")])


def _groups(text: str, loop: bool) -> Written | None:
    """The numbers of the cubelets in each run, as in `{0,1,2},{2,3}`. Their lengths are a list."""
    groups = _numbers(_rows(text)) if len(_GROUP.findall(text)) > 3 else []
    numbers = [number for group in groups for number in group]
    if len(set(numbers)) < 7 or any(b - a not in (0, 1) for a, b in pairwise(numbers)):
        return None
    return Written([tuple(str(len(group)) for group in groups)])


def _drawn(text: str, loop: bool) -> Written | None:
    chains = drawn_chains(text, loop)
    return Written(readings=[Reading(chain, "drawing") for chain in chains]) if chains else None


def _listed(text: str) -> Written:
    text = text.strip().upper()
    variants = [text]
    if any(character.isalnum() for character in text):
        # Beside letters or digits, dashes or bars may be separators and a last dot a full stop.
        variants.insert(0, re.sub(r"[-/|+>→]|\.$", " ", text))
    found: dict[Tokens, None] = {}
    for variant in dict.fromkeys(variants):
        words = tuple(re.findall(f"[^{_SEPARATORS}]+", variant))
        if len(words) > 3 and all(_DRESSED.fullmatch(word) for word in words):
            words = tuple(_DRESSED.sub(r"\1\2", word) for word in words)
        if all(word.isdecimal() for word in words):
            found[words] = None
        elif len(words) > 3 and len(set(words)) <= 4 and all(word.isalpha() for word in words):
            initials = tuple(word[0] for word in words)  # straight, turn, ... or true, false, ...
            if len(set(initials)) == len(set(words)) and re.search("[AEIOU]", variant):
                found[initials] = None
        found[tuple("".join(words))] = None
    return Written([tokens for tokens in found if tokens])
