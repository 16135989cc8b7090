"""Random rules and objectives give what brute force does, whatever is done to speed them up."""

import random
from itertools import product

import pytest

import cubeworks
from cubeworks.models.snake.formulations import circuit, integers, segments
from cubeworks.models.snake.symmetry import Classes
from support.snakes import brute_force, placements, random_snake

BOXES = [(2, 2, 2), (2, 2, 3), (1, 3, 4)]


def orbit(rng, shape, symmetry):
    """Some cells, which all of the shape's symmetries keep, or one of them, or none."""
    cells = rng.sample(shape.cells, rng.randint(1, 3))
    images = shape.images(cells)
    kept = {"all": images, "one": [cells, rng.choice(images)], "none": [cells]}[symmetry]
    return sorted({cell for image in kept for cell in image})


def random_rule(rng, puzzle):
    """What adds it to a model, and what tests a folding by it."""
    j, k = (rng.randrange(len(puzzle.shape)) for _ in "jk")
    cells = orbit(rng, puzzle.shape, rng.choice(["all", "one", "none"]))
    sort = rng.choice(["clause", "helpers", "integer", "maximum", "table", "free"])

    def add(model):
        cp, (a, b) = model.cp, (sum(model.at[n][cell] for cell in cells) for n in (j, k))
        if sort == "clause":
            cp.add_bool_or(model.at[n][cell] for n in (j, k) for cell in cells)
        elif sort == "helpers":
            either = {cell: cp.new_bool_var("") for cell in cells}
            for cell, helper in either.items():
                cp.add_bool_or(model.at[j][cell], model.at[k][cell]).only_enforce_if(helper)
            cp.add_bool_or(either.values())
        elif sort == "integer":
            cp.add(cp.new_int_var(1, 2, "") == a + b)
        elif sort == "maximum":
            cp.add_max_equality(1, [a, b])
        elif sort == "table":
            x, y = cp.new_bool_var(""), cp.new_bool_var("")
            cp.add(x == a), cp.add(y == b), cp.add_forbidden_assignments([x, y], [(0, 0)])
        else:
            cp.add(a + b >= 1), [cp.new_bool_var("") for _ in range(30)]

    return add, lambda folding: folding[j] in cells or folding[k] in cells


@pytest.mark.parametrize("sieve", [False, True])
def test_rules_and_objectives_agree_with_brute_force(sieve):
    groups = set()
    for seed in range(40):
        rng, puzzle = random.Random(seed), random_snake(seed, BOXES)
        add, obeys = random_rule(rng, puzzle)
        obeying = {tuple(folding) for folding in placements(puzzle) if obeys(folding)}
        model = cubeworks.build_model(puzzle, strengthenings=rng.choice([None, []]))
        add(model)
        listed = cubeworks.solve(model, all=True, sieve=sieve, seed=seed % 2)
        paths = (tuple(map(puzzle.shape.index.get, folding)) for folding in obeying)
        assert listed.count == len(set(map(Classes(puzzle).canonical, paths))), seed
        assert set(listed.foldings) <= obeying, seed

        symmetry, scale = rng.choice(["all", "one", "none"]), rng.choice([1, -3, 0.1, 1e-6, 1 / 3])
        prizes = [(rng.randint(-9, 9), orbit(rng, puzzle.shape, symmetry)) for _ in model.at]
        total = sum(
            w * at[c] for (w, cells), at in zip(prizes, model.at, strict=True) for c in cells
        )
        model.cp.minimize(scale * total + 7)
        best = cubeworks.solve(model, sieve=sieve)
        worth = {
            f: 7 + scale * sum(w for (w, cells), c in zip(prizes, f, strict=True) if c in cells)
            for f in obeying
        }
        assert best.status == ("solved" if obeying else "unsolvable"), seed
        if obeying:
            least = pytest.approx(min(worth.values()), rel=1e-12, abs=1e-12)
            assert best.objective == best.bound == least and worth[best.cells] == least, seed
        else:
            assert sieve == ("--sieve" in best.reason) and best.assumed is None
        groups |= {result.applied["symmetries"] for result in (listed, best) if result.applied}
    assert sieve or len(groups) >= 5


def on_the_floor(model):
    for end in (model.at[0], model.at[-1]):
        model.cp.add_exactly_one(there for (_, _, z), there in end.items() if z == 0)


def marked_corners(model):
    marked = {cell: model.cp.new_bool_var("") for cell in model.puzzle.shape.cells}
    for cell, mark in marked.items():
        model.cp.add(mark == model.at[0][cell] + model.at[2][cell])
    model.cp.add(sum(marked[corner] for corner in product((0, 2), repeat=3)) == 2)


@pytest.mark.parametrize(
    ("edit", "symmetries"),
    [
        (lambda model: model.cp.new_int_var(0, 9, "unused"), 48),
        (marked_corners, 48),
        (on_the_floor, 8),
        (lambda model: model.cp.add(model.at[0][0, 0, 0] == 1), 6),
        (lambda model: model.cp.maximize(sum(c[2] * at for c, at in model.at[0].items())), 8),
        (lambda model: model.cp.add_assumption(model.at[0][0, 0, 0]), 6),
        (lambda model: model.cp.add_element(0, [model.cp.new_bool_var("")], 1), 48),
        (
            lambda model: model.cp.add_inverse(
                [model.cp.new_constant(0)], [model.cp.new_constant(0)]
            ),
            1,
        ),
    ],
)
def test_just_the_symmetries_that_a_model_has_are_broken(edit, symmetries):
    edit(model := cubeworks.build_model("classic"))
    size = len(model.cp.proto.constraints)
    assert cubeworks.solve(model).applied["symmetries"] == symmetries
    assert len(model.cp.proto.constraints) == size


def test_symmetry_breaking_on_request_is_named_as_an_assumption():
    model = cubeworks.build_model("classic", symmetry_breaking=True)
    model.cp.add(model.at[0][2, 2, 2] == 1)
    result = cubeworks.solve(model)
    assert result.status == "unsolvable" and "symmetry_breaking=True keeps" in result.reason
    assert "symmetry_breaking=True" in result.assumed[-1]


@pytest.mark.parametrize(("module", "found"), [(integers, 1), (segments, 48), (circuit, 48)])
def test_any_formulation_can_be_strengthened_and_sieved(module, found):
    assert cubeworks.solve("tiny", module.build_model).applied["symmetries"] == found
    for puzzle in (random_snake(seed, BOXES) for seed in range(6)):
        stronger = cubeworks.strengthen(module.build_model(puzzle), symmetry_breaking=True)
        results = [cubeworks.solve(stronger, count=True)]
        results += [cubeworks.solve(puzzle, module.build_model, count=True, sieve=True)]
        assert [(r.count, r.distinct) for r in results] == [brute_force(puzzle)] * 2


def test_a_sieve_goes_through_many_batches():
    puzzle, counts = cubeworks.load("most-foldings"), []
    for sieve in (False, True):
        on_the_floor(model := cubeworks.build_model(puzzle))
        counts.append(cubeworks.solve(model, count=True, sieve=sieve).count)
    assert counts[0] == counts[1] > 40


@pytest.mark.parametrize("method", ["cpsat", "cpsat-circuit", "tour"])
def test_a_seed_varies_the_search_and_not_the_answer(method):
    puzzle = "harris-closed" if method == "tour" else "classic"
    results = [cubeworks.solve(puzzle, method, count=True, seed=seed) for seed in (0, 1, 2, 2)]
    assert len({result.count for result in results}) == 1
    assert len({r.effort for r in results}) > 1 and results[2].effort == results[3].effort
