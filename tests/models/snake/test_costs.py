"""Snake files with `cost_of`, whose images may differ in cost."""

import random
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models import watchdog
from support.cases import ROOT
from support.models import edited
from support.snakes import placements, random_snake, random_spare_snake

pytestmark = pytest.mark.usefixtures("cli")  # for its temporary folder

COST = """
def cost_of(puzzle, folding):
    return sum(weight * cell[axis] for (weight, axis), cell in zip(WEIGHTS, folding))
"""
TOTAL = "sum(w * c[axis] * at[c] for (w, axis), at in zip(WEIGHTS, model.at) for c in at)"
SEARCH = (ROOT / "models/examples/search.py").read_text(encoding="utf-8")
RISING = [(k, 2) for k in range(8)]


def model_file(weights, objective=f"model.cp.minimize({TOTAL})"):
    path = Path(edited("snake", objective))
    path.write_text(f"{path.read_text()}\nWEIGHTS = {weights}\n{COST}")
    return path


def search_file(weights, answers=None):
    """The example's search, made to try every start."""
    answers = answers or SEARCH.replace("if pins or (start,)", "if True or (start,)")
    Path("every.py").write_text(f"{answers}\nWEIGHTS = {weights}\n{COST}")
    return "every.py"


@pytest.mark.parametrize("seed", range(16))
def test_the_cheapest_folding_is_that_of_a_brute_force(seed):
    rng = random.Random(seed)
    puzzle = [random_snake, random_spare_snake][seed % 2](seed, [(2, 2, 2), (2, 2, 3), (1, 3, 4)])
    scale = rng.choice([1, 1, 0.1])
    weights = [(scale * rng.randint(-5, 5), rng.randrange(3)) for _ in puzzle.joints]
    costs = {
        cells: sum(w * cell[axis] for (w, axis), cell in zip(weights, cells, strict=True))
        for cells in placements(puzzle)
    }
    for file in (model_file(weights), search_file(weights)):
        result = cubeworks.solve(puzzle, file)
        assert result.status == ("solved" if costs else "unsolvable"), result.reason
        if costs:
            assert result.cost == costs[result.cells] == pytest.approx(min(costs.values()))
            assert result.improvements[-1][1] == pytest.approx(result.cost)


@pytest.mark.parametrize(
    ("objective", "words"),
    [
        ("pass", "must minimize"),
        (f"model.cp.maximize({TOTAL})", "must minimize"),
        (f"model.cp.maximize(0.5 * {TOTAL})", "must minimize"),
        (f"model.cp.minimize({TOTAL} + 1)", "objective is 7 for a folding whose cost_of is 6"),
    ],
)
def test_a_model_must_minimise_its_cost(cli, objective, words):
    ran = cli("solve", "tiny", "--method", model_file(RISING, objective), "--json")
    assert ran.status == 4 and words in ran.record["reason"]


def test_a_stopped_model_has_its_best_cost_and_its_bound():
    file = model_file([(k % 5 - 2, k % 3) for k in range(27)])
    result = cubeworks.solve({"chain": "?" * 25}, file, params={"stop_after_first_solution": True})
    assert (result.status, result.cost) == ("stopped", None)
    assert result.bound < result.best_cost == result.objective


def test_a_solver_that_is_slow_to_stop_leaves_its_best_cost_and_no_bound(monkeypatch):
    monkeypatch.setattr(watchdog, "SOLVER_GRACE", 0)
    lingering = """
def call_solver(cp, parameters, watch):
    solver = cp_model.CpSolver()
    solver.solve(cp, watch(solver))
    __import__("time").sleep(60)
"""
    file = model_file(RISING)
    file.write_text(file.read_text() + lingering)
    result = cubeworks.solve("tiny", file, time_limit=1.5)
    assert (result.status, result.best_cost, result.bound) == ("stopped", 6, None)


def test_a_stopped_sieve_has_its_best_cost_and_no_bound():
    file = model_file([(k % 5 - 2, k % 3) for k in range(27)])
    first_only = {"stop_after_first_solution": True}
    result = cubeworks.solve("most-foldings", file, sieve=True, params=first_only)
    assert (result.status, result.bound) == ("stopped", None)
    assert result.best_cost == result.objective


def test_a_stopped_search_keeps_its_cheapest():
    endless = """
import itertools, cubeworks
def answers(puzzle):
    yield from itertools.cycle(puzzle.shape.images(FOLDING))
"""
    folding = cubeworks.solve("tiny").cells
    file = search_file(RISING, f"{endless}\nFOLDING = {folding}")
    result = cubeworks.solve("tiny", file, time_limit=0.5)
    images = result.puzzle.shape.images(folding)
    least = min(sum(k * z for k, (_, _, z) in enumerate(image)) for image in images)
    assert (result.status, result.cost, result.best_cost) == ("stopped", None, least)


def test_there_is_no_count_as_for_an_objective():
    for file in (model_file(RISING), search_file(RISING)):
        with pytest.raises(cubeworks.InputError, match="one best answer"):
            cubeworks.solve("tiny", file, count=True)


def test_check_gives_the_cost_and_the_optimum(cli):
    file = model_file(RISING)
    upside_down = [(x, y, 1 - z) for x, y, z in cubeworks.solve("tiny", file).cells]
    verdict = cubeworks.check("tiny", upside_down, method=file)
    assert (verdict.legal, verdict.cost, verdict.optimum) == (True, 22, 6)
    words = cli("check", "tiny", str(upside_down), "--method", file).words
    assert "costs 22" in words and "The optimum is 6" in words


def test_an_objective_that_cannot_tell_images_apart_is_caught(cli):
    """It happens to be right for the folding that is found, but a mirror image is cheaper."""
    first_down = [(-1, 2)] + [(0, 0)] * 7
    file = model_file(first_down, "model.cp.minimize(model.cp.new_int_var(0, 1, ''))")
    ran = cli("solve", "tiny", "--method", file, "--json")
    assert ran.status == 4 and "cost_of is -1" in ran.record["reason"]
