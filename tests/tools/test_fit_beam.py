import random

import numpy as np

from cubeworks.models.snake.beam import score
from tools import fit_beam as fit


def survivors(weights):
    """The states that narrow beams still have near the end of chains that fitting hasn't seen."""
    rng, total = np.random.default_rng(9), 0
    for seed in range(100, 112):
        recipe = fit.random_recipe(fit.random_chain((4, 4, 4), random.Random(seed)), rng)
        _, run = fit.play(recipe, weights, 100, rng)
        total += run.kept[run.free[: len(run.kept)] < 16].sum()
    return total


def test_fitting_learns_to_keep_the_states_that_last(monkeypatch, tmp_path):
    monkeypatch.setattr(fit, "BOXES", [(4, 4, 4)] * 2)
    monkeypatch.setattr(fit, "UPDATES", 40)
    untaught, out = fit.Course(0).weights(), tmp_path / "weights.npz"
    monkeypatch.setattr("sys.argv", ["fit", "--rounds", "5", "--width", "600", "--out", str(out)])
    fit.main()
    with np.load(out) as file:
        taught = dict(file)
    assert survivors(taught) > 3 * survivors(untaught) + 100
    assert taught["order"].any()
    assert {name: each.shape for name, each in taught.items()} == {
        name: each.shape for name, each in score.fitted().items()
    }
