"""Fits the weights of the beam's score, by letting it play random chains.

    python tests/benchmarks/fit_beam.py --rounds 60 --out models/snake/beam_weights.npz

Each round runs narrow beams with the weights so far, and traces who descends from whom. A state's
worth is its share of the beam some steps later. The network learns to tell states drawn by worth
from other states of the same step, which makes its score the logarithm of the worth. The next
round's beams are then better, and meet harder states. It starts from random weights, and never
sees the chains in `tests/cases`.
"""

import argparse
import random
import time
from collections import deque

import numpy as np

from cubeworks.models.search import Search
from cubeworks.models.snake import beam_order, beam_plan, beam_score
from cubeworks.models.snake.beam_kernel import FEATURES, PARENT_SHIFT
from cubeworks.models.snake.beam_lanes import UNITS
from cubeworks.models.snake.beam_sweep import Sweep
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape

BOXES = [(4, 4, 4), (4, 4, 5), (4, 5, 5), (5, 5, 5), (5, 5, 5), (5, 5, 6), (6, 6, 6), (6, 6, 6)]
MOODS = 48
GOOD, OTHERS = 16, 32
"""The states drawn from each step: by worth, and for contrast."""
CARRY = 0.88
"""The part of a state's worth that comes from its children's worth, and not from their scores."""
NOISE = 0.4


def random_chain(box, rng):
    """The joints of a random path through the box, shuffled by backbite moves."""
    shape, (a, b, c) = Shape.box(*box), box
    plane = [(y, z if y % 2 == 0 else c - 1 - z) for y in range(b) for z in range(c)]
    path = [shape.index[x, y, z] for x in range(a) for y, z in plane[:: -1 if x % 2 else 1]]
    for _ in range(60 * len(path)):
        if rng.random() < 0.5:
            path.reverse()
        bitten = path.index(rng.choice(shape.neighbours[path[-1]]))
        path[bitten + 1 :] = path[:bitten:-1]
    joints = (
        "S" if q - p == r - q else "T" for p, q, r in zip(path, path[1:], path[2:], strict=False)
    )
    return SnakePuzzle("".join(joints), shape)


def softmax(scores):
    shares = np.exp(scores - scores.max(), dtype=np.float64)
    return shares / shares.sum()


def play(puzzle, weights, width, rng):
    """Run one beam. Returns its lessons, and the cubelets that it failed to place."""
    plan = beam_plan.plan(puzzle, beam_order.draw(puzzle, rng), beam_plan.colourings(puzzle)[0])
    context = beam_score.contexts(plan)
    sweep = Sweep(plan, beam_score.networks(weights, context), Search())
    levels = []
    while not sweep.finished and len(options := sweep.options()):
        room = width
        if plan.steps["drops"][len(levels) + 1 :][:1].any():
            room = width // 8
        noisy = options.scores + NOISE * rng.gumbel(size=len(options))
        chosen = options[np.sort(np.argsort(-noisy)[:room])]
        features = np.empty((len(chosen), FEATURES), np.float32)
        sweep.rate(chosen.moves, features)
        levels.append((chosen, features))
        sweep.advance(chosen)

    lessons, worth = [], softmax(levels[-1][0].scores)
    for number in reversed(range(len(levels) - 1)):
        chosen, features = levels[number]
        parents = levels[number + 1][0].moves >> PARENT_SHIFT
        worth = np.bincount(parents, worth, len(chosen))
        free = plan.steps["free"][number]
        if len(chosen) >= OTHERS and rng.random() < 70 / (free + 1):
            chance = softmax(chosen.scores / 2)
            drawn = np.concatenate(
                [rng.choice(len(chosen), GOOD, p=worth), rng.choice(len(chosen), OTHERS, p=chance)]
            )
            lessons.append((context[number], features[drawn], np.log(chance[drawn])))
        worth = CARRY * worth + (1 - CARRY) * softmax(chosen.scores)
    return lessons, plan.steps["free"][len(levels) - 1]


class Learner:
    """The network of `beam_score`, with its gradients and Adam.

    It works on whitened features: what the context predicts is taken off, and the rest is made
    uncorrelated. `weights` folds that into the first layer.
    """

    def __init__(self, contexts, rng):
        shapes = {
            "to_mood": (contexts, MOODS, 0.2),
            "to_hidden": (FEATURES, UNITS - 1, 0.08),
            "context_bias": (contexts, UNITS - 1, 0.02),
            "mood_bias": (MOODS, UNITS - 1, 0.02),
            "to_output": (MOODS, UNITS - 1, 0.01),
            "to_linear": (MOODS, FEATURES, 0.0),
        }
        self.raw = {
            name: rng.normal(0, scale, shape).astype(np.float32)
            for name, (*shape, scale) in shapes.items()
        }
        self.moments = {name: [0 * value, 0 * value] for name, value in self.raw.items()}
        self.updates = 0
        self.expected = np.zeros((contexts, FEATURES), np.float32)
        self.whiten = np.eye(FEATURES, dtype=np.float32)

    def calibrate(self, context, features):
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

    def weights(self):
        to_hidden = self.whiten @ self.raw["to_hidden"]
        return self.raw | {
            "to_hidden": to_hidden,
            "context_bias": self.raw["context_bias"] - self.expected @ to_hidden,
            "to_linear": self.raw["to_linear"] @ self.whiten.T,
        }

    def learn(self, context, features, log_chance, rate):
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


def fit(rounds, beams, width, out, seed):
    rng, shuffler = np.random.default_rng(seed), random.Random(seed)
    sample = random_chain(BOXES[0], shuffler)
    context = beam_score.contexts(beam_plan.plan(sample, beam_order.draw(sample, rng), 0))
    learner, recent = Learner(context.shape[1], rng), deque()
    for number in range(rounds):
        progress, started = number / rounds, time.process_time()
        weights, lessons, left = learner.weights(), [], []
        for i in range(beams):
            puzzle = random_chain(BOXES[i % len(BOXES)], shuffler)
            learnt, unplaced = play(puzzle, weights, round(width * (0.3 + 0.7 * progress)), rng)
            lessons += learnt
            left.append(unplaced)
        recent.append([np.array(column, np.float32) for column in zip(*lessons, strict=True)])
        while len(recent) > 1 + number // 3:
            recent.popleft()
        data = [np.concatenate(column) for column in zip(*recent, strict=True)]
        if number in (0, 2, 5, 10):
            learner.calibrate(*data[:2])
        played, rate = time.process_time(), 0.003 * min(1, 1.55 - 1.5 * progress)
        batches = rng.integers(len(data[0]), size=(400, 64))
        losses = [learner.learn(*(column[batch] for column in data), rate) for batch in batches]
        np.savez(out, **learner.weights())
        print(
            f"round {number + 1}: {np.mean(left):.1f} cubelets left, {left.count(0)} folded, "
            f"loss {losses[0]:.3f} to {np.mean(losses[-100:]):.3f}, "
            f"{played - started:.1f} s + {time.process_time() - played:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--beams", type=int, default=32, help="in each round")
    parser.add_argument("--width", type=int, default=2000, help="of the last round's beams")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", required=True)
    fit(**vars(parser.parse_args()))
