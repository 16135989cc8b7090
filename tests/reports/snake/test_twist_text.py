"""The words of a plan, followed as an owner would follow them."""

import re

import pytest

import cubeworks
from cubeworks.models.snake.shape import add, cross, dot, lettered, subtract
from cubeworks.models.snake.twists.check import twist_fault
from cubeworks.reports.snake.steps import BLOCKED, WAYS, segments
from cubeworks.reports.snake.twists import guide

NAMED = {words: way for way, words in WAYS.items()}
TWIST = re.compile(r"hold 1-(\d+), give (\d+)-\d+ a (\w+) turn: \2-\d+ points (.+)")


def lifted(flat, words):
    x, y = (NAMED[way] for way in re.findall(f"points ({'|'.join(NAMED)})", words))
    return [tuple(a * p + b * q for p, q in zip(x, y, strict=True)) for a, b, _ in flat]


def follow(cells, words):
    """The cells after a step, and the twists that it took."""
    held, first, size, ways = TWIST.fullmatch(words).groups()
    k, twists = int(held), []
    assert int(first) == k + 1 and len(ways.split(", then ")) == {"quarter": 1, "half": 2}[size]
    for way in ways.split(", then "):
        axis = cross(subtract(cells[k + 1], cells[k]), NAMED[way])
        twists.append((k, dot(axis, subtract(cells[k], cells[k - 1]))))
        arms = [subtract(cell, cells[k]) for cell in cells[k:]]
        turned = (add(cross(axis, arm), tuple(dot(axis, arm) * a for a in axis)) for arm in arms)
        cells = cells[:k] + [add(cells[k], arm) for arm in turned]
    return cells, twists


def from_first(cells):
    return [subtract(cell, cells[0]) for cell in cells]


@pytest.mark.parametrize("name", ["classic", "king", "stairs", "tiny"])
def test_following_the_words_folds_the_toy_without_a_jam(name):
    result = cubeworks.solve(name, twists=True)
    first, *steps = guide(result.puzzle, result.cells, result.twists).steps
    cells, made = lifted(result.flat, first.words), []
    for step in steps:
        cells, twists = follow(cells, step.words)
        made += twists
    assert cells == from_first(result.cells)
    assert twist_fault(result.flat, made, result.cells) is None


@pytest.mark.parametrize("moves", [2, 6, 10, 14, 17, 20, 23, 26])
def test_the_steps_that_are_done_leave_the_toy_as_the_words_describe_it(moves):
    whole = cubeworks.solve("classic").cells
    letters = lettered(tuple(map(subtract, whole[1 : moves + 1], whole)))
    result = cubeworks.solve("classic", folded=letters, twists=True)
    start, (first, *steps) = guide(result.puzzle, result.cells, result.twists)
    cells = lifted(result.flat, first.words)
    for step in (step for step in steps if step.mark):
        cells, _ = follow(cells, step.words)
    undo = re.search(r"undo them as far as cubelet (\d+)", start)
    kept = int(undo[1]) if undo else moves + 1
    assert cells[:kept] == from_first(whole)[:kept] and kept >= min(moves, 18)
    if rest := re.search(r"From cubelet (\d+) on, .* point (.+) and (.+) by turns", start):
        tail = cells[int(rest[1]) - 1 :]
        assert subtract(tail[1], tail[0]) == NAMED[rest[2]]
        assert set(map(subtract, tail[1:], tail)) <= {NAMED[rest[2]], NAMED[rest[3]]}
    else:
        assert cells == from_first(whole)


def test_the_usual_table_marks_its_jams_and_points_to_twists(cli):
    for name, jams in (("classic", 5), ("king", 14)):
        ran = cli("solve", name)
        assert ran.out.count("[blocked]") == jams and "add --twists" in ran.words
    result = cubeworks.solve("classic")
    steps = enumerate(segments(result.puzzle, result.cells), 1)
    assert {13, 14} <= {number for number, step in steps if step.mark == BLOCKED}
    assert "--twists" not in cli("solve", "solitaire", "--twists").out


def test_pinned_steps_are_done(cli):
    assert cli("solve", "half-folded").out.count("[done]") == 3
    assert "Cubelets 1-4 are folded already" in cli("solve", "half-folded", "--twists").words


def test_a_plan_says_what_it_assumes_and_fits_the_terminal(cli):
    ran = cli("solve", "king", "--twists", "--count")
    assert "Planned: 51 twists" in ran.out and "taken as balls" in ran.words
    assert ran.out.isascii() and max(map(len, ran.out.splitlines())) <= 80
