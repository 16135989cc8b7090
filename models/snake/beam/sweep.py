"""One pass of the beam along a chain: at each step, rate every move and keep the best."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cubeworks.models.native.bits import blank
from cubeworks.models.search import Search
from cubeworks.models.snake.beam import kernel
from cubeworks.models.snake.beam.features import (
    COUNTED,
    FEATURES,
    NO_HEAD,
    POSITION,
    TALLIES,
    Floats,
    Tallies,
)
from cubeworks.models.snake.beam.kernel import Ints, Keys
from cubeworks.models.snake.beam.recipe import Recipe, geometry_of, mirrors
from cubeworks.models.snake.beam.score import Weights, contexts, networks
from cubeworks.models.snake.puzzle import Path

NOISE = 0.2
"""The scale of the noise on scores, which keeps a beam from filling with close relatives."""
FULL_FROM, WIDENING = 50, 30
"""A beam has its full width with this many cubelets left, and grows e-fold in every so many before.
Early states differ little in worth, so few are needed."""
NARROWEST = 0.1
SLICE = 1 << 13
"""The states or moves in one call of a kernel, which takes some milliseconds."""
_TRAIL_LIMIT = 1 << 23
"""The moves on record at which those without living descendants are forgotten."""
_DROP_LIMIT = 1 << 22
"""The most moves in a step that drops an end of the chain on any free cell."""
_MOVE_MASK = (1 << kernel.PARENT_SHIFT) - 1


@dataclass(frozen=True)
class Rated:
    """Moves, with the scores and the keys of the states that they lead to."""

    moves: Ints
    scores: Floats
    keys: Keys

    def __len__(self) -> int:
        return len(self.moves)

    def __getitem__(self, which: Any) -> "Rated":
        return Rated(self.moves[which], self.scores[which], self.keys[which])

    @staticmethod
    def joined(parts: list["Rated"]) -> "Rated":
        return Rated(
            np.concatenate([part.moves for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.keys for part in parts]),
        )


class Sweep:
    """The states of a beam, and the moves that led to them."""

    def __init__(self, recipe: Recipe, weights: Weights, search: Search) -> None:
        self.recipe, self._search = recipe, search
        self._nets = networks(weights, contexts(recipe))
        self._geometry = geometry_of(recipe.puzzle.shape)
        self._sets = self._geometry.empty
        self._tallies = self._geometry.marks.sum(axis=0, keepdims=True, dtype=np.int32)
        self._tallies[0, :POSITION] = NO_HEAD
        self._lowering, self._fixing = mirrors(recipe.puzzle)
        self._symmetries: Keys | None = ~np.zeros(1, np.uint64)
        """Those that leave each state's cubelets in place, until no state has any."""
        self.trail: list[Ints] = []
        """The moves that were kept at each step."""
        self.kept: list[int] = []
        """Their numbers, before any were forgotten."""
        self.kept_all = True
        """Whether no state has been dropped for want of room."""

    @property
    def finished(self) -> bool:
        return len(self.trail) == len(self.recipe.steps)

    def options(self) -> Rated:
        """The next step's moves, without those that are pruned or lead to the same state."""
        number, states = len(self.trail), len(self._tallies)
        steps, layout = self.recipe.steps[number:], self._geometry.layout
        allowed = self.recipe.allowed[list(self.recipe.order[number].cubelets)]
        origins = layout.bits if steps[0]["drops"] else 1
        stride, parts = SLICE // origins, []
        for first in range(0, states, stride):
            last = min(first + stride, states)
            moves = np.empty(6 * origins * (last - first) + 1, np.int64)
            count = kernel.list_moves(
                self._sets, self._tallies, first, last, steps, layout.strides, allowed, moves
            )
            rated = self.rate(
                self._least_images(moves[:count]), np.empty((1, FEATURES), np.float32)
            )
            parts.append(rated[np.flatnonzero(rated.scores > kernel.DEAD)])
            self._search.check()
        self._search.effort += states
        table = np.zeros(2 << sum(map(len, parts)).bit_length(), np.uint64)
        for i, part in enumerate(parts):
            fresh = np.empty(len(part), np.bool_)
            kernel.first_of_each(part.keys, table, fresh)
            parts[i] = part[np.flatnonzero(fresh)]
            self._search.check()
        return Rated.joined(parts)

    def select(self, options: Rated, width: int, rng: np.random.Generator) -> Rated:
        """The best options, up to `width`. Before a drop it keeps few, as each has many moves."""
        number, steps = len(self.trail), self.recipe.steps
        early = max(0, int(steps["free"][number]) - FULL_FROM)
        width = math.ceil(width * max(NARROWEST, math.exp(-early / WIDENING)))
        if number + 1 < len(steps) and steps["drops"][number + 1]:
            width = min(width // 8 + 1, _DROP_LIMIT // (3 * int(steps["free"][number])))
        if len(options) <= width:
            return options
        self.kept_all = False
        gumbel = -np.log(rng.standard_exponential(len(options), np.float32) + 1e-9)
        scores = options.scores + NOISE * gumbel
        self._search.check()
        least = np.partition(scores, -width)[-width]
        self._search.check()
        return options[np.flatnonzero(scores >= least)]

    def rate(self, moves: Ints, features: Floats) -> Rated:
        """Score moves of the next step, and write as many rows of features as there is room for."""
        rated = Rated(moves, np.empty(len(moves), np.float32), np.empty(len(moves), np.uint64))
        sums = np.empty((1, TALLIES), np.int32)
        self._play(rated, False, self._sets[:0], sums, features)
        return rated

    def advance(self, chosen: Rated) -> None:
        """Take the next step, with the states that these moves lead to."""
        sets = np.empty((4 * len(chosen), *self._sets.shape[1:]), np.uint64)
        tallies = np.empty((len(chosen), TALLIES), np.int32)
        unused = np.empty((0, 0), np.float32)
        for first in range(0, len(chosen), SLICE):
            part = chosen[first : first + SLICE]
            self._play(part, True, sets[4 * first :], tallies[first:], unused)
            self._search.check()
        self._sets, self._tallies = sets, tallies
        if self._symmetries is not None:
            inherited = self._symmetries[chosen.moves >> kernel.PARENT_SHIFT]
            left = inherited & self._fixing[chosen.moves & _MOVE_MASK]
            self._symmetries = left if left.any() else None
        self.trail.append(chosen.moves)
        self.kept.append(len(chosen))
        if sum(map(len, self.trail)) > _TRAIL_LIMIT:
            self._forget()

    def path(self) -> Path:
        """The folding that the first state of a finished sweep stands for."""
        layout = self._geometry.layout
        cells, state = [0] * len(self.recipe.puzzle.joints), 0
        for lay, moves in zip(self.recipe.order[::-1], self.trail[::-1], strict=True):
            move = int(moves[state])
            state, direction = move >> kernel.PARENT_SHIFT, move & kernel.DIRECTION_MASK
            origin = (move >> kernel.CELL_SHIFT) & kernel.CELL_MASK
            stride = layout.strides[direction >> 1] * (-1 if direction & 1 else 1)
            for i, cubelet in enumerate(lay.cubelets):
                cells[cubelet] = layout.cell_of[origin + i * stride]
        return tuple(cells)

    def _least_images(self, moves: Ints) -> Ints:
        """Of the moves that a state's own symmetries take to each other, keep the least.

        The foldings that follow from the others are images of those that follow from it.
        """
        if self._symmetries is None:
            return moves
        lower = self._symmetries[moves >> kernel.PARENT_SHIFT] & self._lowering[moves & _MOVE_MASK]
        return moves[np.flatnonzero(lower == 0)]

    def _play(
        self, rated: Rated, keep: bool, sets: Any, tallies: Tallies, features: Floats
    ) -> None:
        number, geometry = len(self.trail), self._geometry
        kernel.play(
            self._sets,
            self._tallies,
            rated.moves,
            self.recipe.steps[number:],
            geometry.layout.strides,
            geometry.colours,
            geometry.around,
            geometry.marks,
            blank(COUNTED, geometry.layout.bits),
            keep,
            sets,
            tallies,
            self._nets[number],
            features,
            rated.scores,
            rated.keys,
        )

    def _forget(self) -> None:
        """Drop the moves that no living state descends from, and renumber the others."""
        for number in reversed(range(1, len(self.trail))):
            moves = self.trail[number]
            parents = moves >> kernel.PARENT_SHIFT
            living = np.zeros(len(self.trail[number - 1]), np.bool_)
            living[parents] = True
            renumbered = (np.cumsum(living) - 1)[parents]
            self.trail[number] = (renumbered << kernel.PARENT_SHIFT) | (moves & _MOVE_MASK)
            self.trail[number - 1] = self.trail[number - 1][living]
            self._search.check()
