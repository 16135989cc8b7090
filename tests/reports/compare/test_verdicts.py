"""What `compare` says of a modeller's files: which are rivals, which are wrong, which is best."""

import json
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from support.models import edited

HEIGHT = """
import cubeworks

def cost_of(puzzle, cells):
    return sum(cell[2] for cell in cells[:4])
"""
MODEL = """
import cubeworks
from height import cost_of

def build_model(puzzle):
    model = cubeworks.build_model(puzzle)
    model.cp.minimize(sum(c[2] * there for at in model.at[:4] for c, there in at.items()))
    return model
"""
SEARCH = """
import cubeworks
from height import cost_of

def answers(puzzle):
    cells = cubeworks.solve(puzzle).cells
    turns = [(axis, flip) for axis in range(3) for flip in (0, 1)]
    images = [[(c[a], c[a - 2], abs(f - c[a - 1])) for c in cells] for a, f in turns]
    yield max(images, key=lambda image: cost_of(puzzle, image))
    while {forever}:
        pass
"""
OBJECTIVE = """
import cubeworks

def build_model(puzzle):
    model = cubeworks.build_model(puzzle)
    model.cp.maximize(sum({} * c[2] * there for c, there in model.at[0].items()))
    return model
"""
ROUTE = """
import cubeworks
KIND = "rolling"

def answers(puzzle):
    yield "RRFFFR"
    while {forever}:
        pass
"""


def compare(cli, puzzles, methods, *more):
    outputs = "--repeats 1 --time-limit 1.5 --csv runs.csv --summary summary.csv"
    ran = cli("compare", *puzzles.split(), "--methods", methods, *outputs.split(), *more)
    runs = pd.read_csv("runs.csv")
    return ran, runs.astype(object).where(runs.notna(), None).set_index("method")


@pytest.fixture
def optimisers(cli):
    Path("height.py").write_text(HEIGHT)
    Path("model.py").write_text(MODEL)
    Path("hasty.py").write_text(SEARCH.format(forever=False))
    Path("endless.py").write_text(SEARCH.format(forever=True))


def test_a_beaten_claim_is_wrong_and_a_stopped_run_is_not(cli, optimisers):
    ran, runs = compare(cli, "tiny", "hasty.py,endless.py,model.py", "--out", "notes")
    assert ran.status == 0 and runs["cost"]["model"] == 0 < runs["cost"]["hasty"]
    assert list(runs["status"]) == ["solved", "stopped", "solved"]
    assert list(runs["agrees"]) == [False, None, True]
    assert runs["note"]["hasty"] == "model found an answer that costs 0"
    assert runs["cost"]["endless"] == runs["cost"]["hasty"]
    assert ran.out.splitlines()[2].split()[0] == "model" and ran.out.count("* ") == 2
    summary = pd.read_csv("summary.csv").set_index("method")
    assert list(summary["cost_rank"]) == [1, 2, 2, 1] and summary["wrong"]["endless"] == 0
    assert Path("notes/snake-cost-1.png").exists()

    (axes,) = cubeworks.plot(pd.read_csv("runs.csv"), "cost").axes
    for line, (_, run) in zip(axes.lines, runs.iterrows(), strict=True):
        found = [*json.loads(run["improvements"]), [run["seconds"], run["cost"]]]
        assert line.get_xydata().tolist() == found


def test_a_stopped_run_refutes_a_proof_and_may_be_the_best(cli, optimisers):
    Path("lucky.py").write_text(SEARCH.format(forever=True).replace("max(", "min("))
    Path("denial.py").write_text("from height import cost_of\ndef answers(puzzle): return []")
    ran, runs = compare(cli, "tiny tiny", "hasty.py,denial.py,lucky.py")
    assert list(runs["agrees"]) == [False, False, None] * 2
    assert "Best by cost: lucky, which found the cheapest answer to 2 of 2" in ran.words
    assert "found by lucky, and isn't proved the best" in ran.words


def test_routes_are_ranked_by_cost_and_a_file_is_entered_only_for_its_kind(cli):
    Path("hasty.py").write_text(ROUTE.format(forever=False))
    ran, runs = compare(cli, "dice tiny", "astar,backtrack,hasty.py")
    assert list(runs.index) == ["astar", "hasty", "backtrack"]
    assert (runs["cost"]["hasty"], runs["note"]["hasty"]) == (26, "the optimum is 25")
    assert ran.status == 0
    ran, _ = compare(cli, "tiny", "backtrack,hasty.py")
    assert "hasty was not run on 2x2x2: it is for rolling cubes." in ran.words


def test_objectives_that_differ_name_no_best(cli):
    for name, factor in {"five": 5, "two": 2, "same": 2}.items():
        Path(f"{name}.py").write_text(OBJECTIVE.format(factor))
    ran, runs = compare(cli, "tiny tiny", "five.py,two.py")
    assert list(runs["objective"]) == [5, 2] * 2 and list(runs["agrees"]) == [None] * 4
    assert "the objectives differ, and no cost_of is shared" in ran.words
    assert "No method is named the best" in ran.words and "*" not in ran.out
    assert not pd.read_csv("summary.csv")["fastest"].any()
    assert list(compare(cli, "tiny", "same.py,two.py")[1]["agrees"]) == [True, True]
    assert "*" not in compare(cli, "tiny", "backtrack,two.py")[0].out


def test_only_files_that_share_their_checker_are_held_against_each_other(cli):
    cli("new", "block")
    original = Path("block.py").read_text()
    Path("longer.py").write_text(
        original.replace("def length_of(", "def length_of(_):\n    return 1\n\n\ndef unused(")
    )
    Path("denial.py").write_text("from block import check_answer\ndef answers(puzzle): return []")
    assert "def unused" in Path("longer.py").read_text()
    ran, runs = compare(cli, "block.toml", "block.py,longer.py")
    assert runs["answer"]["block"] != runs["answer"]["longer"]
    assert list(runs["agrees"]) == [None, None] and "*" not in ran.out
    assert list(runs["checker"]) == ["block", "longer"]
    _, runs = compare(cli, "block.toml", "block.py,denial.py")
    assert list(runs["agrees"]) == [True, False] and list(runs["checker"]) == ["block", "block"]


def test_a_model_is_run_on_a_chain_that_has_a_cheap_proof(cli):
    Path("long.toml").write_text('chain = "SSTTTT"\nbox = 2')
    loose = edited("snake", without="add_straight_joints(model)", name="loose.py")
    ran, runs = compare(cli, "long.toml", f"{loose},{edited('snake')}")
    assert list(runs["status"]) == ["error", "unsolvable"] and list(runs["agrees"]) == [False, True]
    assert "breaks a rule" in runs["note"]["loose"] and ran.status == 4
    assert runs["variables"]["mine"] > 0


def test_counts_are_held_against_each_other_with_their_placements(cli):
    edited("snake", "model.cp.add(model.at[0][0, 0, 0] == 1)", name="corner.py")
    edited("snake", "model.cp.add(model.at[0][0, 0, 0] + model.at[7][1, 1, 1] == 2)", name="far.py")
    ran, runs = compare(cli, "tiny", "cpsat,corner.py,far.py", "--count")
    assert list(runs["counted"]) == [3, 3, 1] and list(runs["placements"]) == [144, 18, 6]
    assert list(runs["agrees"]) == [True, True, False] and "placements" in ran.out
    assert runs["note"]["corner"].startswith("it has 18 placements, where")
    assert runs["note"]["far"].endswith("counts 3")


def test_of_two_counts_under_one_checker_the_short_one_is_wrong(cli):
    search = "import cubeworks\ndef answers(p): return cubeworks.solve(p, all=True).foldings[:{}]\n"
    Path("whole.py").write_text(search.format(3) + "def check_answer(puzzle, cells): pass")
    Path("short.py").write_text(search.format(2) + "from whole import check_answer")
    _, runs = compare(cli, "tiny", "short.py,whole.py", "--count")
    assert list(runs["agrees"]) == [False, True]


def test_routes_with_a_fractional_cost_are_ranked_and_stored(cli):
    Path("third.py").write_text(
        "from fractions import Fraction\n"
        "def cost_of(puzzle, rolls): return Fraction(len(rolls), 3)\n"
        "def answers(puzzle): yield from ['RLRRFFFR', 'RRFFFR']\n"
    )
    Path("detour.py").write_text("from third import cost_of\ndef answers(p): yield 'RLRRFFFR'")
    for resume in ([], ["--resume"]):
        ran, runs = compare(cli, "dice", "detour.py,third.py", *resume)
        assert list(runs["cost"]) == pytest.approx([8 / 3, 2]) and ran.status == 0
        assert list(runs["agrees"]) == [False, True]
        assert len(json.loads(runs["improvements"]["third"])) == 2
    assert "Taken from before: 2 runs" in ran.words
