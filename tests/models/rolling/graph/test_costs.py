"""Whole numbers, fractions and decimals are exact, and floats tie within their own rounding."""

import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cubeworks
from cubeworks.models.exact import costs_tie
from support.cases import CASES
from support.dice import random_maze


def solved_with(puzzle, new_cost, **options):
    graph = cubeworks.build_graph(puzzle)
    for _, _, edge in graph.edges(data=True):
        edge["cost"] = new_cost(edge["cost"])
    return cubeworks.solve(graph, count=True, **options)


def test_other_units_change_no_count():
    result = cubeworks.solve("chessboard", CASES / "verdicts/scaled.py", count=True)
    assert (result.count, result.assumed) == (870, None)


@pytest.mark.parametrize(("kind", "powers"), [(float, 200), (np.float32, 9), (np.float16, 3)])
@pytest.mark.parametrize("seed", range(12))
def test_random_scalings(seed, kind, powers):
    rng = random.Random(seed)
    factor = 10 ** rng.uniform(-powers, powers)
    maze = replace(random_maze(seed), die=cubeworks.load("dice").die)
    for puzzle in ("chessboard", maze):
        plain = cubeworks.solve(puzzle, "graph", all=True)
        scaled = solved_with(puzzle, lambda cost: kind(cost * factor), all=True)
        assert (scaled.status, scaled.routes) == (plain.status, plain.routes)
        if plain.objective:
            assert scaled.objective == pytest.approx(plain.objective * factor, rel=2e-3)


@pytest.mark.parametrize("tiny", [Fraction(1, 10**40), Decimal("1e-25"), 1e-12])
def test_a_tiny_difference_is_no_tie(tiny):
    """A face's square parts some of the routes that tie on the faces' sum."""
    exact = solved_with("chessboard", lambda cost: cost * 10**6 + cost**2)
    assert solved_with("chessboard", lambda cost: cost + tiny * cost**2).count == exact.count < 870


def test_one_float_doesnt_blur_the_whole_numbers_beside_it():
    graph = cubeworks.build_graph("chessboard")
    for before, _, edge in graph.edges(data=True):
        edge["cost"] += 10**30
        if before in graph.graph["goals"]:
            edge["cost"] = 1e30
    assert cubeworks.solve(graph, count=True).count == 870


@pytest.mark.parametrize(
    ("new_cost", "objective"),
    [
        (lambda cost: cost * 0.1, 4.8),
        (lambda cost: np.float32(cost * 0.1), 4.8),
        (lambda cost: Decimal(cost) / 10, 4.8),
        (lambda cost: Fraction(cost, 3), 16),
        (lambda cost: np.float16(cost + 100), 1448),
        (lambda cost: np.int8(cost + 100), 1448),
    ],
)
def test_the_objective_has_no_digits_that_are_only_rounding(new_cost, objective):
    result = solved_with("chessboard", new_cost)
    assert (result.objective, result.count) == (objective, 870)


def test_two_costs_tie_within_their_own_rounding():
    assert costs_tie(0.1 + 0.2, 0.3) and costs_tie(np.float32(0.1), 0.1)
    assert costs_tie(Fraction(1, 3), 1 / 3) and costs_tie(Decimal("0.5"), Fraction(1, 2))
    assert costs_tie(sum(np.full(999, 0.1).tolist()), 99.9, terms=999)
    assert not costs_tie(10**20, 10**20 + 1) and not costs_tie(1.0, 1.0 + 1e-14)


def test_beside_cost_of_a_paths_length_must_be_that_cost(cli):
    model = (
        "import cubeworks, networkx as nx\n"
        "def cost_of(puzzle, rolls): return sum({cost} for roll in rolls)\n"
        "def build_graph(puzzle):\n"
        "    graph = cubeworks.build_graph(puzzle)\n"
        "    nx.set_edge_attributes(graph, 0.1, 'cost')\n"
        "    return graph\n"
    )
    Path("same.py").write_text(model.format(cost=0.1))
    record = cli("solve", "chessboard", "--method", "same.py", "--count", "--json").record
    assert (record["cost"], record["count"]) == (pytest.approx(1.4), 3432)
    Path("other.py").write_text(model.format(cost=0.2))
    ran = cli("solve", "chessboard", "--method", "other.py")
    assert ran.status == 4 and "other.py" in ran.err and "cost_of" in ran.err
