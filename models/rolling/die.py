"""The 24 orientations of a die, and what each roll does to them.

side         front (towards -y), back (+y), bottom, top, left (-x) or right (+x)
face         one of the die's six numbers, named after the side that it is on at the start
orientation  which face is on which side, as a number from 0 (the start) to 23
roll         a quarter turn onto the next cell: F (+y), R (+x), B or L
"""

from typing import NamedTuple

Cell = tuple[int, int]


class Die(NamedTuple):
    """The number on each side."""

    front: int
    back: int
    bottom: int
    top: int
    left: int
    right: int

    def rolled(self, roll: str) -> "Die":
        front, back, bottom, top, left, right = self
        match roll:
            case "F":
                return self._replace(bottom=back, front=bottom, top=front, back=top)
            case "B":
                return self._replace(bottom=front, back=bottom, top=back, front=top)
            case "R":
                return self._replace(bottom=right, left=bottom, top=left, right=top)
            case _:
                return self._replace(bottom=left, right=bottom, top=right, left=top)

    def turned(self, orientation: int) -> "Die":
        return Die(*(self[face] for face in ORIENTATIONS[orientation]))

    def mirrored(self, side: str, opposite: str) -> "Die":
        return self._replace(**{side: getattr(self, opposite), opposite: getattr(self, side)})


SIDES = Die._fields
STANDARD = Die(front=2, back=5, bottom=6, top=1, left=4, right=3)
MOVES: dict[str, Cell] = {"F": (0, 1), "R": (1, 0), "B": (0, -1), "L": (-1, 0)}


def _orientations() -> tuple[Die, ...]:
    found = [Die(*range(6))]
    for die in found:
        found += [after for roll in MOVES if (after := die.rolled(roll)) not in found]
    return tuple(found)


ORIENTATIONS = _orientations()
"""For each orientation, the face (0 to 5, in the order of `SIDES`) on each side."""

ROLL = tuple({roll: ORIENTATIONS.index(die.rolled(roll)) for roll in MOVES} for die in ORIENTATIONS)
"""`ROLL[orientation][roll]` is the orientation after the roll."""
