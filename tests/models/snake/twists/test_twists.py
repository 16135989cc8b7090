"""The planner against its checker, and the checker against balls moved in small steps."""

import json
import random
from dataclasses import replace
from itertools import combinations, pairwise, product
from math import cos, dist, pi, sin
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models.options import Options
from cubeworks.models.run.solve import illustrated
from cubeworks.models.search import Search
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.shape import Shape, cross, dot, subtract
from cubeworks.models.snake.twists import plan as planning
from cubeworks.models.snake.twists.check import twist_fault
from cubeworks.models.snake.twists.linkage import Linkage, Swing
from cubeworks.models.snake.twists.opening import Locked
from cubeworks.models.snake.twists.plan import plan
from support.cases import rows
from support.shown import page_of, page_words, shown
from support.snakes import joints_of

CASES = {row["name"]: row for row in rows("snake/twists.csv")}


def cells_of(name):
    return tuple(map(tuple, json.loads(CASES[name]["cells"])))


def random_cells(box, seed):
    wanderer = Wanderer(shape := Shape.box(*box), False, random.Random(seed))
    wanderer.shuffle()
    return tuple(shape.cells[cell] for cell in wanderer.path)


def flat_of(cells):
    linkage, _ = Linkage.of(cells)
    return linkage.cells(linkage.flat)


def overlaps(cells, cubelet, turn):
    pivot, axis = cells[cubelet - 1], subtract(cells[cubelet], cells[cubelet - 1])
    balls = [subtract(cell, pivot) for cell in cells]
    for ball, angle in product(balls[cubelet:], (turn * pi * k / 60 for k in range(31))):
        parts = zip(ball, cross(axis, ball), axis, strict=True)
        along = dot(axis, ball) * (1 - cos(angle))
        moved = [a * cos(angle) + b * sin(angle) + c * along for a, b, c in parts]
        if any(dist(moved, still) < 1 - 1e-9 for still in balls[:cubelet]):
            return True
    return False


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name]["trial"].isdecimal()])
def test_a_plan_is_free_and_within_a_tenth_of_the_least(name):
    cells, least = cells_of(name), int(CASES[name]["least"])
    twists = plan(cells, Search())
    assert twist_fault(flat_of(cells), twists, cells) is None
    assert least <= len(twists) <= min(1.1 * least, int(CASES[name]["trial"]))


@pytest.mark.parametrize("name", [name for name in CASES if not CASES[name]["trial"].isdecimal()])
def test_a_locked_folding_is_proved_so(name):
    with pytest.raises(Locked):
        plan(cells_of(name), Search())


@pytest.mark.parametrize("seed", range(3))
def test_the_planner_and_the_checker_agree_with_small_steps_on_what_is_free(seed):
    cells = random_cells((3, 3, 2), seed)
    (linkage, _), rng, verdicts = Linkage.of(cells), random.Random(seed), set()
    pose, made = linkage.flat, []
    for _ in range(80):
        swing = Swing(rng.randrange(len(pose)), rng.choice([1, -1]))
        (twist,) = linkage.twists([swing])
        free = not overlaps(linkage.cells(pose), *twist)
        assert linkage.free(pose, swing) == free
        problem = twist_fault(flat_of(cells), [*made, twist], linkage.cells(swing.after(pose)))
        assert problem is None if free else f"twist {len(made) + 1} swings" in problem
        twice = free and linkage.free(swing.after(pose), swing)
        assert linkage.free(pose, swing._replace(quarters=2 * swing.quarters)) == twice
        verdicts.add(free)
        if free:
            pose, made = swing.after(pose), [*made, twist]
    assert verdicts == {True, False}


def test_the_checker_names_each_fault():
    cells = cells_of("Classic")
    flat, twists = flat_of(cells), plan(cells, Search())
    mirrored = [(-x, y, z) for x, y, z in cells]
    for words, case in {
        "another shape": (flat, twists, mirrored),
        "end in another": (flat, twists[:-1], cells),
        "swings cubelet": (flat, sorted(twists), cells),
        "one z": (cells, [], cells),
        "broken": ([(99, 99, 0), *flat[1:]], twists, cells),
        "of their own": ([flat[2], *flat[1:]], twists, cells),
        "twist 1 isn't": (flat, [(27, 1)], cells),
        "a quarter turn": (flat, [(4, 2)], cells),
    }.items():
        assert words in twist_fault(*case)


@pytest.mark.parametrize("seed", range(25))
def test_no_two_swings_could_be_joined_or_swapped_into_chain_order(seed):
    cells = random_cells([(3, 3, 3), (2, 3, 4), (1, 5, 6), (3, 3, 4), (1, 2, 2)][seed % 5], seed)
    linkage, _ = Linkage.of(cells)
    swings = linkage.swings(plan(cells, Search()))
    for at, (a, b) in enumerate(pairwise(swings)):
        assert a.hinge != b.hinge or abs(a.quarters + b.quarters) == 3
        if b.hinge < a.hinge:
            swapped = linkage.twists([*swings[:at], b, a, *swings[at + 2 :]])
            assert twist_fault(flat_of(cells), swapped, cells)
    if twist_fault(flat_of(cells), linkage.twists(sorted(swings)), cells) is None:
        assert swings == sorted(swings)


def test_no_joint_of_the_classic_waits_longer_than_it_must():
    linkage, _ = Linkage.of(cells := cells_of("Classic"))
    hinges = [swing.hinge for swing in linkage.swings(plan(cells, Search()))]
    assert hinges[:3] == [0, 1, 2] and sum(a > b for a, b in combinations(hinges, 2)) <= 8


def test_the_json_has_a_plan_only_when_asked(cli):
    record = cli("solve", "classic", "--twists", "--json").record
    twists = [(twist["cubelet"], twist["turn"]) for twist in record["twists"]]
    flat, cells = (list(map(tuple, record[key])) for key in ("flat", "cells"))
    assert len(twists) == 21 and twist_fault(flat, twists, cells) is None
    assert not {"flat", "twists", "locked"} & set(cli("solve", "classic", "--json").record)


@pytest.mark.parametrize(
    ("words", "plans"),
    [
        ("solve classic", 1),
        ("solve tiny --all", 1),
        ("solve tiny --all --html o.html", 3),
        ("solve classic --json --html o.html", 1),
        ("solve classic --json", 0),
        ("solve classic --count", 0),
        ("solve classic tiny --csv o.csv", 0),
        ("solve classic tiny --twists", 2),
    ],
)
def test_only_what_is_shown_or_asked_for_is_planned(cli, monkeypatch, words, plans):
    planned = []
    monkeypatch.setattr(planning, "plan", lambda c, *a, **k: planned.append(c) or plan(c, *a, **k))
    ran = cli(*words.split())
    assert (ran.status, len(planned)) == (0, plans) and '"twists"' not in ran.out


def test_the_default_plan_is_bounded_by_work_and_not_by_the_clock(monkeypatch):
    result, hours = cubeworks.solve("king"), iter(range(0, 10**9, 3600))
    plans = shown(result).plans
    monkeypatch.setattr("cubeworks.models.search.time.perf_counter", lambda: next(hours))
    assert shown(result).plans == plans and len(plans[result.cells]) == 51
    assert illustrated(result, Search(Options(shown="page", time_limit=60))).plans == {}
    monkeypatch.setattr(planning, "WORK", 1_000)
    assert shown(result).plans == {}


def test_the_default_plan_changes_nothing_in_the_json():
    for name in ("classic", "solitaire"):
        result = cubeworks.solve(name)
        assert shown(result).to_dict() == result.to_dict()
    assert shown(result).plans == {result.cells: None}
    assert "locked It fits, but no real toy can be twisted" in page_words(page_of(result))


def test_a_folding_that_only_its_own_checker_takes_gets_no_plan(cli):
    Path("any.py").write_text(
        "def answers(puzzle): yield puzzle.shape.cells\ndef check_answer(puzzle, cells): pass"
    )
    result = cubeworks.solve("tiny", "any.py", twists=True)
    assert (result.status, result.twists) == ("solved", None) and "no plan" in result.reason
    assert shown(replace(result, reason=None)).plans is None
    assert "twist" not in cli("solve", "tiny", "--method", "any.py").out
    assert "gets no plan" in cli("solve", "tiny", "--method", "any.py", "--twists").out


def test_a_locked_chain_is_solved_but_has_no_plan(cli):
    ran = cli("solve", "solitaire", "--twists", "--json")
    assert (ran.status, ran.record["locked"], "twists" in ran.record) == (0, True, False)
    assert ran.record["reason"] == "its only folding is proved locked"


@pytest.mark.parametrize("options", [{}, {"count": True}, {"all": True}])
def test_another_folding_is_tried_after_a_locked_one(monkeypatch, options):
    first = cubeworks.solve("king", **options).cells

    def all_but_the_first(cells, *rest):
        if cells == first:
            raise Locked
        return plan(cells, *rest)

    monkeypatch.setattr(planning, "plan", all_but_the_first)
    result = cubeworks.solve("king", twists=True, **options)
    assert result.cells != first and fault(result.puzzle, result.cells) is None
    assert twist_fault(result.flat, result.twists, result.cells) is None
    assert result.locked is None and (result.foldings or [result.cells])[0] == result.cells


def test_running_out_of_time_is_not_a_lock(monkeypatch):
    monkeypatch.setattr(planning, "SECONDS", 1e-9)
    result = cubeworks.solve("solitaire", twists=True)
    assert (result.status, result.locked, result.twists) == ("solved", None, None)
    assert "no plan was found in time" in result.reason


@pytest.mark.parametrize("name", ["necklace", "slotted"])
def test_loops_and_slots_get_no_plan(cli, name):
    assert "loops and chains with slots get no plan" in cli("solve", name, "--twists").words


@pytest.mark.parametrize("box", [(1, 1, 2), (1, 1, 5), (1, 2, 2)])
def test_the_shortest_chains_have_a_plan(cli, box):
    cells = random_cells(box, 0)
    Path("short.json").write_text(json.dumps({"chain": joints_of(cells), "box": box}))
    ran = cli("solve", "short.json", "--twists", "--html", "short.html")
    assert f"Planned: {2 * (box[1] == 2)} twists" in ran.out
