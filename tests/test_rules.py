"""Each rule is known wherever it must be. A new one fails here until no place is forgotten."""

from dataclasses import fields, replace
from itertools import product

import pytest

import cubeworks
from cubeworks.models.families import FAMILIES
from cubeworks.models.rolling.puzzle import Rules
from cubeworks.models.run.methods import METHODS
from cubeworks.models.snake.symmetry import Classes
from cubeworks.reports.families import view_of
from support.shown import unsolved
from support.snakes import placements

SNAKE = {"chain": "TTTTTTTTTT", "box": "2x2x3"}
SNAKE_RULES = {"pins": {"1": [0, 0, 1]}, "folded": "RFU"}
"""For each rule that narrows a snake's foldings, a value that rules out some but not all."""
NOT_RULES = {"chain", "shape", "loop", "spare", "name", "source", "file", "data"}

ROLLING = {"die": [1, 6, 5, 2, 3, 4], "start": [0, 0], "goal": [0, 0], "board": {"map": ". 2\n. 4"}}
ROLLING_RULES = {
    **{"charge": "top", "charge_start": False, "numbers": "top-after", "never_top": [3]},
    **{"goal_shows": {"top": 6}, "must_move": True, "moves": "FRB", "tour": True},
    "any_start": True,
}
"""For each rule of a rolling cube, a value that changes what some route is worth."""


def test_every_rule_has_a_value_here():
    about_the_reading = {f.name for f in fields(cubeworks.SnakePuzzle) if not f.compare} | {
        "notation"
    }
    assert {f.name for f in fields(cubeworks.SnakePuzzle)} - about_the_reading <= {
        *SNAKE_RULES,
        *NOT_RULES,
    }
    assert {f.name for f in fields(Rules)} == set(ROLLING_RULES)


def takers(puzzle):
    assert cubeworks.load(puzzle.to_dict() | {"name": puzzle.name}) == puzzle
    return [method for method in METHODS.values() if method.exact and not method.refusal(puzzle)]


@pytest.mark.parametrize("rule", SNAKE_RULES)
def test_a_snakes_rule(rule):
    bare, puzzle = cubeworks.load(SNAKE), cubeworks.load(SNAKE | {rule: SNAKE_RULES[rule]})
    assert puzzle.features, "without a feature, every method would accept the rule and ignore it"
    every = list(placements(bare))
    legal = [cells for cells in every if not cubeworks.broken_rule(puzzle, cells)]
    assert 0 < len(legal) < len(every), "the checker doesn't know the rule"
    paths = (tuple(map(puzzle.shape.index.get, cells)) for cells in legal)
    count = len(set(map(Classes(puzzle).canonical, paths)))
    for method in takers(puzzle):
        result = cubeworks.solve(puzzle, method.name, count=method.exhaustive)
        assert (result.status, result.count or count) == ("solved", count), method.name


@pytest.mark.parametrize("rule", ROLLING_RULES)
def test_a_rolling_cubes_rule(rule):
    def worth(puzzle):
        routes = ("".join(rolls) for n in range(5) for rolls in product("FRBL", repeat=n))
        verdicts = (FAMILIES["rolling"].judge(puzzle, route, None) for route in routes)
        return [verdict.cost for verdict in verdicts]

    bare = cubeworks.load(ROLLING)
    puzzle = cubeworks.load(ROLLING | {"rules": {rule: ROLLING_RULES[rule]}})
    assert rule == "numbers" or puzzle.features != bare.features, "every method would ignore it"
    words = [list(view_of(unsolved(one)).rules()) for one in (puzzle, bare)]
    assert words[0] != words[1], "the reports have no words for it"
    assert worth(puzzle) != worth(bare), "the checker doesn't know the rule"
    least = min((cost for cost in worth(puzzle) if cost is not None), default=None)
    costs = {cubeworks.solve(puzzle, method.name).cost for method in takers(puzzle)}
    assert len(costs) == 1 and least in (None, *costs)


def test_no_method_trusts_the_symmetries_of_a_rule_that_it_does_not_know():
    puzzle = replace(cubeworks.load(SNAKE))
    vars(puzzle)["features"] = {"floor": "both ends on the floor"}
    assert not [method for method in METHODS.values() if not method.refusal(puzzle)]
    with pytest.raises(NotImplementedError, match=r"symmetry\.py"):
        Classes(puzzle)
