"""The words of a plan, followed as an owner would follow them."""

import re

import pytest

import cubeworks
from cubeworks.models.snake.shape import add, cross, dot, lettered, subtract
from cubeworks.models.snake.twists.check import twist_fault
from cubeworks.reports.snake.steps import BLOCKED, by_segments, by_twists

NAMED = {"to the right": (1, 0, 0), "away from you": (0, 1, 0), "up": (0, 0, 1)}
NAMED |= {"to the left": (-1, 0, 0), "towards you": (0, -1, 0), "down": (0, 0, -1)}
PASSING = {"on the right": (1, 0, 0), "behind": (0, 1, 0), "over the top": (0, 0, 1)}
PASSING |= {"on the left": (-1, 0, 0), "in front": (0, -1, 0), "underneath": (0, 0, -1)}
TWIST = re.compile(
    r"hold (\d+), give (\d+)-\d+ a (\w+) turn until \2-\d+ points ([^,]+)(?:, passing (.+))?"
)


def lifted(flat, words):
    x, y = (NAMED[way] for way in re.findall(f"points ({'|'.join(NAMED)})", words))
    return [tuple(a * p + b * q for p, q in zip(x, y, strict=True)) for a, b, _ in flat]


def follow(cells, words):
    """The cells after a step, and the twists that it took."""
    held, first, size, end, middle = TWIST.fullmatch(words).groups()
    k, twists = int(held), []
    assert int(first) == k + 1 and size == ("half" if middle else "quarter")
    for way in [PASSING[middle], NAMED[end]] if middle else [NAMED[end]]:
        axis = cross(subtract(cells[k + 1], cells[k]), way)
        twists.append((k, dot(axis, subtract(cells[k], cells[k - 1]))))
        arms = [subtract(cell, cells[k]) for cell in cells[k:]]
        turned = (add(cross(axis, arm), tuple(dot(axis, arm) * a for a in axis)) for arm in arms)
        cells = cells[:k] + [add(cells[k], arm) for arm in turned]
    return cells, twists


def from_first(cells):
    return [subtract(cell, cells[0]) for cell in cells]


@pytest.mark.parametrize("name", ["classic", "stairs", "tiny"])
def test_following_the_words_folds_the_toy_without_a_jam(name):
    result = cubeworks.solve(name, twists=True)
    _, (first, *steps) = by_twists(result.puzzle, result.cells, result.twists)
    cells, made = lifted(result.flat, first.words), []
    for step in steps:
        cells, twists = follow(cells, step.words)
        made += twists
    assert cells == from_first(result.cells)
    assert twist_fault(result.flat, made, result.cells) is None


@pytest.mark.parametrize("moves", [2, 6, 10, 14, 20, 26])
def test_the_steps_that_are_done_leave_the_toy_as_the_words_describe_it(moves):
    whole = cubeworks.solve("classic").cells
    letters = lettered(tuple(map(subtract, whole[1 : moves + 1], whole)))
    result = cubeworks.solve("classic", folded=letters, twists=True)
    start, (first, *steps) = by_twists(result.puzzle, result.cells, result.twists)
    cells = lifted(result.flat, first.words)
    for step in (step for step in steps if step.mark):
        cells, _ = follow(cells, step.words)
    undo = re.search(r"undo those after cubelet (\d+)", start)
    kept = int(undo[1]) if undo else moves + 1
    assert cells[:kept] == from_first(whole)[:kept] and kept >= min(moves, 18)
    if rest := re.search(r"From cubelet (\d+) on, .* point (.+) and (.+) by turns", start):
        tail = cells[int(rest[1]) - 1 :]
        assert subtract(tail[1], tail[0]) == NAMED[rest[2]]
        assert set(map(subtract, tail[1:], tail)) <= {NAMED[rest[2]], NAMED[rest[3]]}
    else:
        assert cells == from_first(whole)


def test_the_steps_work_by_default_and_are_those_of_twists(cli):
    plain, asked = (cli("solve", "classic", *more).out for more in ([], ["--twists"]))
    assert plain.split("Planned: 21 twists")[1] == asked.split("Planned: 21 twists")[1]
    assert "blocked" not in plain and "of a naive 4^16" in plain
    assert plain.isascii() and max(map(len, plain.splitlines())) <= 80


def test_without_a_plan_the_table_explains_its_jams_and_points_to_twists(cli):
    ran = cli("solve", "classic", "tiny")
    assert ran.out.count("[blocked]\n") == 5 and "Planned" not in ran.out
    assert "jams at 5 steps, marked [blocked]: there wood swings" in ran.words
    assert "add --twists" in ran.words
    result = cubeworks.solve("classic")
    steps = enumerate(by_segments(result.puzzle, result.cells)[1], 1)
    assert {13, 14} <= {number for number, step in steps if step.mark == BLOCKED}
    assert "--twists" not in cli("solve", "necklace").out


def test_pinned_steps_are_done(cli):
    assert cli("solve", "half-folded", "tiny").out.count("[done]") == 3
    assert "Cubelets 1-4 are folded already" in cli("solve", "half-folded").words


def test_a_count_shows_its_plan_only_if_asked(cli):
    assert "Planned" not in cli("solve", "classic", "--count").out
    assert "Planned: 21 twists" in cli("solve", "classic", "--count", "--twists").out
