"""Fits the weights of the beam's two models, by letting it play random chains.

    python tests/tools/fit_beam.py --out models/snake/beam/weights.npz

Each round runs narrow beams with the weights so far, and traces who descends from whom. A state's
worth is its share of the beam some steps later. The network learns to tell states drawn by worth
from other states of the same step, which makes its score the logarithm of the worth. The next
round's beams are then better, and meet harder states.

Each chain is played in several orders, and the promise of an order is fitted to how well they did.

The fitting starts from random weights, and never sees the chains in `tests/cases`.
"""

import argparse
import random
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cubeworks.models.native.network import UNITS
from cubeworks.models.search import Search
from cubeworks.models.snake.beam import order as beam_order
from cubeworks.models.snake.beam import score as beam_score
from cubeworks.models.snake.beam.features import FEATURES
from cubeworks.models.snake.beam.kernel import PARENT_SHIFT
from cubeworks.models.snake.beam.recipe import Recipe, recipe_for
from cubeworks.models.snake.beam.score import Weights
from cubeworks.models.snake.beam.sweep import Sweep
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Cell, Shape

Array = NDArray[Any]
Lesson = tuple[Array, Array, Array]
"""A step's context, the features of the states drawn from it, and the log chance of each."""

BOXES = [(4, 4, 5), (4, 5, 5), *[(5, 5, 5)] * 5, (6, 6, 6)]
ORDERS = 4
"""The beams run on each chain."""
MOODS = 48
UPDATES = 400
"""Of the network, in each round."""
GOOD, OTHERS = 24, 40
"""The states drawn from each step: by worth, and for contrast."""
CARRY = 0.93
"""The part of a state's worth that comes from its children's worth, and not from their scores."""
ENOUGH = 20
"""The fewest states from which to extrapolate a beam's outcome."""


class Playout(NamedTuple):
    """What one beam did, with a row for each step that it reached or should have."""

    terms: Array
    free: Array
    options: Array
    kept: Array


def random_chain(box: Cell, rng: random.Random) -> SnakePuzzle:
    wanderer = Wanderer(Shape.box(*box), False, rng)
    for _ in range(3):
        wanderer.shuffle()
    return SnakePuzzle(wanderer.chain(), Shape.box(*box))


def softmax(scores: Array) -> Array:
    shares: Array = np.exp(scores - scores.max(), dtype=np.float64)
    return shares / float(shares.sum())


def random_recipe(puzzle: SnakePuzzle, rng: Generator) -> Recipe:
    return recipe_for(puzzle, beam_order.draw(puzzle, rng), 0)


def play(
    recipe: Recipe, weights: Weights, width: int, rng: Generator
) -> tuple[list[Lesson], Playout]:
    """Run one beam. Returns its lessons and its record."""
    sweep, context = Sweep(recipe, weights, Search()), beam_score.contexts(recipe)
    levels, sizes = [], []
    while not sweep.finished and len(options := sweep.options()):
        chosen = sweep.select(options, width, rng)
        features = np.empty((len(chosen), FEATURES), np.float32)
        sweep.rate(chosen.moves, features)
        levels.append((chosen, features))
        sizes.append((len(options), len(chosen)))
        sweep.advance(chosen)

    lessons, worth = [], softmax(levels[-1][0].scores)
    for number in reversed(range(len(levels) - 1)):
        chosen, features = levels[number]
        parents = levels[number + 1][0].moves >> PARENT_SHIFT
        worth = np.bincount(parents, worth, len(chosen))
        free = recipe.steps["free"][number]
        if len(chosen) >= OTHERS and rng.random() < 70 / (free + 1):
            chance = softmax(chosen.scores / 2)
            drawn = np.concatenate(
                [rng.choice(len(chosen), GOOD, p=worth), rng.choice(len(chosen), OTHERS, p=chance)]
            )
            lessons.append((context[number], features[drawn], np.log(chance[drawn])))
        worth = CARRY * worth + (1 - CARRY) * softmax(chosen.scores)
    return lessons, Playout(
        beam_score.order_terms(recipe), recipe.steps["free"], *np.array(sizes).T
    )


class Learner:
    """The network of `score`, with its gradients and Adam.

    It works on whitened features: what the context predicts is taken off, and the rest is made
    uncorrelated. `weights` folds that into the first layer.
    """

    def __init__(self, contexts: int, rng: Generator) -> None:
        shapes = {
            "to_mood": (contexts, MOODS, 0.2),
            "to_hidden": (FEATURES, UNITS - 1, 0.08),
            "context_bias": (contexts, UNITS - 1, 0.02),
            "mood_bias": (MOODS, UNITS - 1, 0.02),
            "to_output": (MOODS, UNITS - 1, 0.01),
            "to_linear": (MOODS, FEATURES, 0.0),
        }
        self.raw: Weights = {
            name: rng.normal(0, scale, shape).astype(np.float32)
            for name, (*shape, scale) in shapes.items()
        }
        self.moments = {name: [0 * value, 0 * value] for name, value in self.raw.items()}
        self.updates = 0
        self.expected: Array = np.zeros((contexts, FEATURES), np.float32)
        self.whiten: Array = np.eye(FEATURES, dtype=np.float32)

    def calibrate(self, context: Array, features: Array) -> None:
        """Choose the whitening afresh, leaving the network's output as it is."""
        weights = self.weights()
        means = features.mean(axis=1)
        ridge = context.T @ context + np.eye(context.shape[1], dtype=np.float32)
        self.expected = np.linalg.solve(ridge, context.T @ means)
        rest = (features[:, ::6] - (context @ self.expected)[:, None]).reshape(-1, FEATURES)
        values, vectors = np.linalg.eigh(np.cov(rest.T))
        self.whiten = (vectors / np.sqrt(values + 0.05) @ vectors.T).astype(np.float32)
        if self.updates:
            undo = np.linalg.inv(self.whiten)
            self.raw["to_hidden"] = undo @ weights["to_hidden"]
            self.raw["to_linear"] = weights["to_linear"] @ undo.T
            shift = self.expected @ weights["to_hidden"]
            self.raw["context_bias"] = weights["context_bias"] + shift

    def weights(self) -> Weights:
        to_hidden: Array = self.whiten @ self.raw["to_hidden"]
        return {
            **self.raw,
            "to_hidden": to_hidden,
            "context_bias": self.raw["context_bias"] - self.expected @ to_hidden,
            "to_linear": self.raw["to_linear"] @ self.whiten.T,
        }

    def learn(self, context: Array, features: Array, log_chance: Array, rate: float) -> float:
        """One update. The loss is that of picking each good state out from among the others."""
        w, flat = self.raw, (-1, FEATURES)
        x = features - (context @ self.expected)[:, None]
        x = (x.reshape(flat) @ self.whiten).reshape(x.shape)
        mood = np.maximum(context @ w["to_mood"], 0)
        mood[:, 0] = 1
        bias = context @ w["context_bias"] + mood @ w["mood_bias"]
        hidden = (x.reshape(flat) @ w["to_hidden"]).reshape(*x.shape[:2], -1) + bias[:, None]
        hidden = np.maximum(hidden, 0)
        output, linear = mood @ w["to_output"], mood @ w["to_linear"]
        logits = (hidden @ output[..., None] + x @ linear[..., None])[..., 0] - log_chance
        odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -40))
        good, others = odds[:, :GOOD], odds[:, GOOD:]
        total = good + others.sum(axis=1, keepdims=True)

        d_logits = np.hstack([good / total - 1, others * (1 / total).sum(axis=1, keepdims=True)])
        d_output, d_linear = (d_logits[:, None] @ hidden)[:, 0], (d_logits[:, None] @ x)[:, 0]
        d_hidden = d_logits[..., None] * output[:, None] * (hidden > 0)
        d_bias = d_hidden.sum(axis=1)
        d_mood = d_bias @ w["mood_bias"].T + d_output @ w["to_output"].T
        d_mood = (d_mood + d_linear @ w["to_linear"].T) * (mood > 0)
        d_mood[:, 0] = 0
        gradients = {
            "to_mood": context.T @ d_mood,
            "to_hidden": x.reshape(flat).T @ d_hidden.reshape(-1, UNITS - 1),
            "context_bias": context.T @ d_bias,
            "mood_bias": mood.T @ d_bias,
            "to_output": mood.T @ d_output,
            "to_linear": mood.T @ d_linear,
        }
        self.updates += 1
        for name, gradient in gradients.items():
            mean, square = self.moments[name]
            mean += 0.1 * (gradient - mean)
            square += max(0.005, 1 / self.updates) * (gradient**2 - square)
            w[name] -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.02 * w[name])
        return float(-np.log(good / total).mean())


def fit_survival(runs: list[Playout]) -> Array:
    """Poisson regression of the states that a late step leads to, per state kept."""
    steps = []
    for run in runs:
        free = run.free[: len(run.kept)]
        late = np.flatnonzero((free > 0) & (free < 45))
        ratio = np.append(run.options[1:], 0)[late] / run.kept[late]
        steps.append((run.terms[late], ratio, np.minimum(run.kept[late], 2 * ENOUGH)))
    rows, ratios, counts = map(np.concatenate, zip(*steps, strict=True))
    weights, ridge = np.zeros(rows.shape[1]), 30 * np.eye(rows.shape[1])
    for _ in range(8):
        expected = np.exp(rows @ weights)
        slope = rows.T @ (counts * (ratios - expected)) - ridge @ weights
        step = np.linalg.solve((rows.T * (counts * expected)) @ rows + ridge, slope)
        weights += step / max(1, abs(rows @ step).max() / 2)
    return weights


def outcome(run: Playout, survival: Array) -> float:
    """The logarithm of the foldings that the beam could have expected.

    How near it came to the finish says little, as the last few joints may be easy or nearly
    impossible. So take the last step with enough states, and apply the usual rate of survival of
    each step after it.
    """
    last = max(np.flatnonzero(run.kept >= ENOUGH), default=0)
    return float(np.log(run.kept[last]) + run.terms[last:].sum(axis=0) @ survival)


def fit_order(runs: list[Playout]) -> Array:
    """Ridge regression of how much better an order did than the others of its chain."""
    survival = fit_survival(runs)
    outcomes = [outcome(run, survival) for run in runs]
    rows = np.array([run.terms.sum(axis=0) for run in runs])
    rows = rows.reshape(len(runs) // ORDERS, ORDERS, -1)
    rows = (rows - rows.mean(axis=1, keepdims=True)).reshape(len(runs), -1)
    ridge = 30 * np.eye(rows.shape[1])
    return np.linalg.solve(rows.T @ rows + ridge, rows.T @ outcomes).astype(np.float32)


class Course:
    """The state of the fitting between rounds."""

    def __init__(self, seed: int) -> None:
        self.rng, self.shuffler = np.random.default_rng(seed), random.Random(seed)
        sample = random_recipe(random_chain(BOXES[0], self.shuffler), self.rng)
        self.learner = Learner(beam_score.contexts(sample).shape[1], self.rng)
        self.order: Array = np.zeros(beam_score.order_terms(sample).shape[1], np.float32)
        self.lessons: deque[list[Array]] = deque()
        self.runs: deque[list[Playout]] = deque()
        self.rounds = 0

    def weights(self) -> Weights:
        return self.learner.weights() | {"order": self.order}

    def round(self, width: int, rate: float) -> str:
        """Play some chains, and learn from the latest rounds. Returns a line of progress."""
        rng, weights, lessons, runs = self.rng, self.weights(), [], []
        for box in BOXES:
            # Stiff chains are the hard ones, so they get more practice.
            chains = [random_chain(box, self.shuffler) for _ in range(2)]
            puzzle = max(chains, key=lambda chain: chain.chain.count("S"))
            for i in range(ORDERS):
                recipes = [random_recipe(puzzle, rng) for _ in range(1 + 2 * i)]
                recipe = max(recipes, key=lambda recipe: beam_score.promise(weights, recipe))
                learnt, run = play(recipe, weights, width, rng)
                lessons += learnt
                runs.append(run)
        self.rounds += 1
        self.lessons.append([np.array(column, np.float32) for column in zip(*lessons, strict=True)])
        self.runs.append(runs)
        for recent, share in ((self.lessons, 0.35), (self.runs, 0.65)):
            while len(recent) > 1 + share * self.rounds:
                recent.popleft()

        context, features, chance = map(np.concatenate, zip(*self.lessons, strict=True))
        if self.rounds in (1, 3, 6, 12):
            self.learner.calibrate(context, features)
        batches = rng.integers(len(context), size=(UPDATES, 64))
        losses = [self.learner.learn(context[i], features[i], chance[i], rate) for i in batches]
        if self.rounds % 5 == 0:
            self.order = fit_order([run for each in self.runs for run in each])
        folded = sum(len(run.kept) == len(run.free) for run in runs)
        return f"{folded} of {len(runs)} beams folded, loss {np.mean(losses):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=90)
    parser.add_argument("--width", type=int, default=3000, help="of the last round's beams")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", required=True, help="the .npz file, rewritten every round")
    args = parser.parse_args()
    course = Course(args.seed)
    widths = np.linspace(args.width / 10, args.width, args.rounds)
    for width, rate in zip(widths, np.linspace(0.003, 0.0002, args.rounds), strict=True):
        progress = course.round(round(width), float(rate))
        np.savez(args.out, allow_pickle=False, **course.weights())
        print(f"round {course.rounds}: {progress}", flush=True)


if __name__ == "__main__":
    main()
