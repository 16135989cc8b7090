"""Random foldings of a shape, and so random chains that are sure to fold.

A *backbite* joins one end of a path to a neighbouring cell and cuts the link that this makes
redundant, which leaves another path through all the cells.
"""

import math
import random

from cubeworks.models.snake.puzzle import STRAIGHT, TURN, Path
from cubeworks.models.snake.shape import Shape, subtract


class Wanderer:
    def __init__(self, shape: Shape, loop: bool, rng: random.Random, start: Path = ()) -> None:
        """`start` is a first folding, which only a box can do without."""
        self._shape, self._loop, self._rng = shape, loop, rng
        self.path = list(start or _zigzag(shape))
        while loop and not self._closed():
            self._backbite()

    def chain(self) -> str:
        cells = [self._shape.cells[cell] for cell in self.path]
        walk = [cells[-1], *cells, cells[0]] if self._loop else cells
        moves = list(map(subtract, walk[1:], walk))
        return "".join(STRAIGHT if a == b else TURN for a, b in zip(moves, moves[1:], strict=False))  # noqa: RUF007

    def step(self) -> None:
        """Moves to a nearby folding. A loop is cut open anywhere, and wanders until it closes."""
        before = list(self.path)
        if self._loop:
            cut = self._rng.randrange(len(before))
            self.path = before[cut:] + before[:cut]
        for _ in range(len(before)):
            self._backbite()
            if not self._loop or self._closed():
                return
        self.path = before

    def shuffle(self) -> None:
        """Moves far enough to forget where it was."""
        for _ in range(len(self.path) * (2 if self._loop else 20)):
            self.step()

    def step_towards(self, straights: int) -> None:
        """A step that is seldom kept if it leads away from this many straight joints."""
        before, gap = list(self.path), abs(self.chain().count(STRAIGHT) - straights)
        self.step()
        worse = abs(self.chain().count(STRAIGHT) - straights) - gap
        if worse > 0 and self._rng.random() > math.exp(-2.5 * worse):
            self.path = before

    def _closed(self) -> bool:
        return self.path[0] in self._shape.neighbours[self.path[-1]]

    def _backbite(self) -> None:
        if self._rng.random() < 0.5:
            self.path.reverse()
        # Drawing one of all six directions, open or not, makes every path equally likely.
        if (bitten := self._rng.choice(self._shape.steps[self.path[-1]])) is not None:
            cut = self.path.index(bitten) + 1
            self.path[cut:] = reversed(self.path[cut:])


def _zigzag(box: Shape) -> list[int]:
    _, b, c = box.size
    path = []
    for x, y, z in box.cells:
        row = x * b + y
        path.append(box.index[x, b - 1 - y if x % 2 else y, c - 1 - z if row % 2 else z])
    return path
