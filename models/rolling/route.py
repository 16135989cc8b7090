"""A route: the rolls of the die, and how it starts."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from cubeworks.models.rolling.die import MOVES, Cell, Die

SPELLED_OUT = 200
"""Routes up to this many rolls are always written as plain letters."""


class Route(str):
    """Groups of rolls, each with the number of times that it is repeated.

    It is also the text that spells them, as in `FR(FFRR)25F`, which is how users meet it.
    """

    groups: tuple[tuple[str, int], ...]
    die: Die | None = None
    """How the die stands at the start, where that is part of the answer."""

    def __new__(cls, groups: tuple[tuple[str, int], ...]) -> "Route":
        letters = "".join(text if times == 1 else f"({text}){times}" for text, times in groups)
        route = super().__new__(cls, letters)
        route.groups = groups
        return route

    def __getnewargs__(self) -> tuple[Any]:
        return (self.groups,)

    @staticmethod
    def of(groups: str | Iterable[tuple[str, int]]) -> "Route":
        """A tidy route from plain letters, or from (letters, repeats) pairs."""
        pairs = [(groups, 1)] if isinstance(groups, str) else list(groups)
        short = sum(len(letters) * repeat for letters, repeat in pairs) <= SPELLED_OUT
        tidy: list[tuple[str, int]] = []
        plain: list[str] = []
        for letters, repeat in pairs:
            if letters and repeat > 1 and not short:
                tidy += [("".join(plain), 1), (letters, repeat)]
                plain = []
            elif letters:
                plain.append(letters * repeat)
        tidy.append(("".join(plain), 1))
        return Route(tuple(group for group in tidy if group[0]))

    @staticmethod
    def parse(text: str) -> "Route":
        """From our own spelling. Routes as people write them are read in `inputs`."""
        found = re.findall(r"\(([FBLR]+)\)(\d+)|([FBLR]+)", text)
        return Route.of((group or plain, int(repeat or 1)) for group, repeat, plain in found)

    def starting(self, die: Die | None) -> "Route":
        route = Route(self.groups)
        route.die = die
        return route

    @property
    def rolls(self) -> int:
        return sum(len(letters) * repeat for letters, repeat in self.groups)

    def expanded(self) -> "Route":
        """With every roll written, however many there are."""
        rolls = "".join(letters * repeat for letters, repeat in self.groups)
        return Route(((rolls, 1),) if rolls else ()).starting(self.die)

    def cells(self, start: Cell) -> list[Cell]:
        """The start, and the cell after each roll."""
        moves = (MOVES[roll] for roll in self.expanded())
        return list(accumulate(moves, lambda a, b: (a[0] + b[0], a[1] + b[1]), initial=start))
