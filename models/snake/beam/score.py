"""The beam's two fitted models: the score of a state, and the promise of an order.

The score is a small neural network. It estimates the logarithm of the share of later beams that
will descend from the state, so higher is better, and only differences within a step mean anything.

The kernel measures the state. What is left of the chain, the context, is the same for all the
states of a step, so its share of the network is worked out here, once a step:

    mood   = relu(context @ to_mood)
    hidden = relu(features @ to_hidden + context @ context_bias + mood @ mood_bias)
    score  = hidden . (mood @ to_output) + features . (mood @ to_linear)

A column of ones in `context` and in `mood` gives each layer its constant term.
tests/tools/fit_beam.py fits the weights.
"""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cubeworks.models.native.network import UNITS
from cubeworks.models.snake.beam.features import FEATURES, Floats
from cubeworks.models.snake.beam.recipe import Recipe
from cubeworks.models.snake.puzzle import STRAIGHT

Weights = dict[str, Floats]

WEIGHTS_FILE = "weights.npz"
_LOOKAHEAD = 4
_FADING = np.array([4, 12, 30, 90])


@cache
def fitted() -> Weights:
    with files("cubeworks.models.snake.beam").joinpath(WEIGHTS_FILE).open("rb") as file:
        return dict(np.load(file))


def contexts(recipe: Recipe) -> Floats:
    """A row for each step, which describes the segments that are still to be laid after it.

    The constant factors only bring the columns to similar sizes.
    """
    count = len(recipe.steps)
    later = np.arange(count) > np.arange(count)[:, None]
    mover = recipe.steps["mover"]
    columns = [
        np.ones(count),
        *_whole_rest(recipe, later),
        *_ahead_of(recipe, later & (recipe.steps["side"] == mover[:, None])),
        *_ahead_of(recipe, later & (recipe.steps["side"] != mover[:, None])),
    ]
    return np.column_stack(columns).astype(np.float32)


def _whole_rest(recipe: Recipe, later: NDArray[np.bool_]) -> list[NDArray[Any]]:
    """How long the rest of the chain is, and how stiff. `later[i, j]` says that j follows i."""
    steps, origins = recipe.steps, recipe.origins
    free, lengths = steps["free"], steps["length"]
    share = 1 / (free + 4)
    straight = recipe.unplaced & (np.array(list(recipe.puzzle.joints)) == STRAIGHT)
    ends = steps["own_ends"] + steps["other_ends"]
    between_long = np.bincount(np.append(origins, recipe.tips), np.tile(lengths > 1, 2)) > 1
    delay = abs(free[:, None] - free)
    return [
        np.log(free + 4) - 4,
        free / 100,
        *(np.exp(-free / scale) for scale in (15, 40)),
        *(8 * share * (straight & own).sum(axis=1) for own in (recipe.own, ~recipe.own)),
        12 * share * (later @ (lengths > 2)),
        20 * share * (later @ (lengths > 3)),
        *(later @ (lengths > least) for least in (2, 3)),
        ends > 0,
        ends > 1,
        steps["other_ends"] > 0,
        later @ steps["drops"],
        *((later & own[:, origins]) @ (lengths > 3) for own in (recipe.own, ~recipe.own)),
        15 * share * (later @ between_long[origins]),
        # The straight joints that come soon, and those that come last.
        *(
            (later * np.exp(-distance / scale)) @ (lengths - 1) * 3.5 / scale
            for distance, scale in ((delay, 6), (delay, 18), (free, 5), (free, 15))
        ),
    ]


def _ahead_of(recipe: Recipe, its: NDArray[np.bool_]) -> list[NDArray[Any]]:
    """What one head has yet to lay, and when. `its[i, j]` says that it takes step j, after i."""
    free, lengths = recipe.steps["free"], recipe.steps["length"]
    share = 1 / (free + 4)
    rank = its.cumsum(axis=1) * its
    coming = [(rank == ahead) @ lengths for ahead in range(1, _LOOKAHEAD + 1)]
    first, moves = its.argmax(axis=1), rank.max(axis=1) > 0
    wait = np.where(moves, free - free[first], free)
    return [
        *(column for length in coming for column in (length > 1, np.clip(length - 2, 0, 3))),
        moves,
        np.log1p(wait) / 2,
        wait * share,
        moves * recipe.steps["drops"][first],
        moves * recipe.own[np.arange(len(free)), recipe.origins[first]],
        share * (its @ lengths),
    ]


def networks(weights: Weights, context: Floats) -> Floats:
    """The matrix that the kernel's `network` takes, for each step.

    The last unit has no floor, and carries the linear term.
    """
    mood = np.maximum(context @ weights["to_mood"], 0)
    mood[:, 0] = 1
    nets = np.zeros((len(context), FEATURES + 3, UNITS), np.float32)
    nets[:, :FEATURES, :-1] = weights["to_hidden"]
    nets[:, :FEATURES, -1] = mood @ weights["to_linear"]
    nets[:, FEATURES, :-1] = context @ weights["context_bias"] + mood @ weights["mood_bias"]
    nets[:, FEATURES + 1, -1] = -np.inf
    nets[:, FEATURES + 2, :-1] = mood @ weights["to_output"]
    nets[:, FEATURES + 2, -1] = 1
    return nets


def order_terms(recipe: Recipe) -> NDArray[np.float64]:
    """A row for each step: its context, fading at several rates with the cubelets left."""
    free = recipe.steps["free"][:, None]
    fading = np.exp(-free / _FADING) * (free > 0)
    terms: NDArray[np.float64] = fading[:, :, None] * contexts(recipe)[:, None, :]
    return terms.reshape(len(free), -1)


def promise(weights: Weights, recipe: Recipe) -> float:
    """The logarithm of the foldings that a beam can expect, up to a constant for each chain."""
    return float(order_terms(recipe).sum(axis=0) @ weights["order"])
