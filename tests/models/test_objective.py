"""Fractional objectives in CP-SAT, against brute force."""

import math
import random
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest
from ortools.sat.python import cp_model

import cubeworks
from cubeworks.models.cpsat.session import Session
from cubeworks.models.model_file import ModelFile
from cubeworks.models.search import Search


def best_and_ties(coefficients, domain, allowed, maximise=False):
    """The optimum and its solutions, where the variables' values must be among those allowed."""
    cp = cp_model.CpModel()
    variables = [cp.new_int_var(*domain, "") for _ in coefficients]
    cp.add_allowed_assignments(variables, allowed)
    total = sum(c * variable for c, variable in zip(coefficients, variables, strict=True))
    (cp.maximize if maximise else cp.minimize)(total)

    def read(value):
        return tuple(map(value, variables))

    session = Session(SimpleNamespace(cp=cp), read, ModelFile(name="mine"), Search())
    session.improve(session.cp)
    return session.best_objective, set(session.every(session.model_of_ties(), forbid=None))


@pytest.mark.parametrize("seed", range(60))
def test_random_scalings_keep_the_optimum_and_every_tie(seed):
    rng = random.Random(seed)
    factor = rng.choice([0.1, 1 / 3, 30000 * math.pi, 10 ** rng.uniform(-12, 12)])
    weights = [rng.randint(-6, 6) or 1 for _ in range(4)]
    allowed = rng.sample(list(product(range(-1, 2), repeat=4)), 40)
    domain, maximise = rng.choice([(-1, 1), (-(10**6), 10**9)]), rng.random() < 0.5
    totals = {row: sum(w * x for w, x in zip(weights, row, strict=True)) for row in allowed}
    best = (max if maximise else min)(totals.values())
    objective, ties = best_and_ties([w * factor for w in weights], domain, allowed, maximise)
    assert objective == pytest.approx(best * factor, rel=1e-14)
    assert ties == {row for row in allowed if totals[row] == best}


@pytest.mark.parametrize("seed", range(20))
def test_coefficients_too_far_apart_for_64_bits(seed):
    rng = random.Random(seed)
    coefficients = [rng.random() * 10.0**power for power in (60, 30, 0, 0, -30)]
    allowed = rng.sample(list(product([0], range(2), range(3), range(3), range(3))), 45)

    def exact(row):
        return sum(Fraction(c) * x for c, x in zip(coefficients, row, strict=True))

    least = min(map(exact, allowed))
    objective, ties = best_and_ties(coefficients, (0, 2), allowed)
    assert objective == pytest.approx(float(least), rel=1e-14, abs=0)
    assert all(exact(row) <= least * (1 + Fraction(1, 10**14)) for row in ties) and ties


def test_a_tiny_term_that_isnt_symmetric_is_obeyed():
    model = cubeworks.build_model("tiny")
    never = model.cp.new_bool_var("never")
    model.cp.add(never == 0)
    heights = [(1 + z) * math.pi * at for (_, _, z), at in model.at[0].items()]
    model.cp.maximize(sum(heights) - 1e40 * never)
    result = cubeworks.solve(model)
    assert (result.status, result.cells[0][2], result.assumed) == ("solved", 1, None)
    assert result.objective == result.bound == pytest.approx(2 * math.pi)


@pytest.mark.parametrize("factor", [0.1, math.pi])
def test_a_scaled_tour_keeps_its_count(factor):
    model = cubeworks.build_tour("harris-closed")
    paid = model.cp.proto.objective
    variables = map(model.cp.get_int_var_from_proto_index, paid.vars)
    model.cp.minimize(sum(c * factor * v for c, v in zip(paid.coeffs, variables, strict=True)))
    result = cubeworks.solve(model, count=True)
    assert (result.count, result.assumed) == (4, None)
    assert result.objective == pytest.approx(64 * factor, rel=1e-15)
