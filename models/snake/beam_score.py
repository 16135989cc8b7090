"""The beam's score: a small neural network that rates a state's prospects, higher being better.

The kernel measures the state. What is left of the chain, the context, is the same for all the
states of a step, so its share of the network is worked out here, once a step:

    mood   = relu(context @ to_mood)
    hidden = relu(features @ to_hidden + context @ context_bias + mood @ mood_bias)
    score  = hidden . (mood @ to_output) + features . (mood @ to_linear)

A column of ones in `context` and in `mood` gives each layer its constant term.
`tests/benchmarks/fit_beam.py` fits the weights.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from cubeworks.models.snake.beam_kernel import FEATURES, Floats
from cubeworks.models.snake.beam_lanes import UNITS
from cubeworks.models.snake.beam_plan import Plan
from cubeworks.models.snake.puzzle import STRAIGHT

Weights = dict[str, Floats]

WEIGHTS_FILE = "beam_weights.npz"
_LOOKAHEAD = 4


@cache
def fitted() -> Weights:
    with files("cubeworks.models.snake").joinpath(WEIGHTS_FILE).open("rb") as file:
        return dict(np.load(file))


def contexts(plan: Plan) -> Floats:
    """A row for each step, which describes the segments that are still to be laid after it."""
    steps, count = plan.steps, len(plan.steps)
    free, lengths = steps["free"], steps["length"]
    share = 1 / (free + 4)
    straight = plan.unplaced & (np.array(list(plan.puzzle.joints)) == STRAIGHT)
    later = np.arange(count) > np.arange(count)[:, None]
    ends = steps["own_ends"] + steps["other_ends"]
    columns = [np.ones(count), np.log(free + 4) - 4, free / 100]
    columns += [np.exp(-free / scale) for scale in (15, 40)]
    columns += [8 * share * (straight & own).sum(axis=1) for own in (plan.own, ~plan.own)]
    columns += [12 * share * (later @ (lengths > 2)), 20 * share * (later @ (lengths > 3))]
    columns += [later @ (lengths > least) > 0 for least in (2, 3)]
    columns += [ends > 0, ends > 1, steps["other_ends"] > 0, later @ steps["drops"]]
    # The straight joints that come soon, and those that come last.
    delay = free[:, None] - free
    for pull in (np.exp(-abs(delay) / 6) / 2, np.exp(-abs(delay) / 18) / 5, np.exp(-free / 15) / 4):
        columns.append((later * pull) @ (lengths - 1))
    # The next segments of the head that moves next, then those of the other.
    origins = np.array([lay.cubelets[0] for lay in plan.order])
    for side in (steps["mover"], 1 - steps["mover"]):
        its = later & (steps["side"] == side[:, None])
        rank = its.cumsum(axis=1) * its
        for ahead in range(1, _LOOKAHEAD + 1):
            length = (rank == ahead) @ lengths
            columns += [length > 1, np.clip(length - 2, 0, 3)]
        first = its.argmax(axis=1)
        moves = its.any(axis=1)
        wait = np.where(moves, free - free[first], free)
        columns += [moves, np.log1p(wait) / 2, wait * share, moves * steps["drops"][first]]
        columns += [moves * plan.own[np.arange(count), origins[first]], share * (its @ lengths)]
    return np.column_stack(columns).astype(np.float32)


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
