"""A rule that is deleted from the script is gone, and a verdict says what it has really proved."""

import random
import re
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest

import cubeworks
from cubeworks.models.snake.cpsat import solve as runner
from cubeworks.models.snake.formulations import segments
from support.cases import ROOT
from support.models import edited
from support.snakes import beside, brute_force, is_straight, random_snake, random_spare_snake

pytestmark = pytest.mark.usefixtures("cli")  # for its temporary folder

RULES = ["no_overlap", "adjacency", "straight_joints", "turn_joints", "pins"]
UNFOLDABLE = {"chain": "STSTSTSTST", "box": "2x2x3"}


def without(*rules):
    return edited("snake", without=[f"add_{rule}(model)" for rule in rules])


def solutions_without(deleted, puzzle):
    """Every way to give each cubelet a cell that keeps the other rules, as the script has them."""
    cells, size = puzzle.shape.cells, len(puzzle.joints)
    pins = {} if deleted == "pins" else dict(puzzle.pins)

    def bends_rightly(joint, a, b, c):
        if joint == "S" and deleted != "straight_joints":
            return is_straight(a, b, c) or not (a in beside(b) or c in beside(b))
        if joint == "T" and deleted != "turn_joints":
            return not any(is_straight(a, middle, c) for middle in puzzle.shape.beside[a])
        return True

    def obeys(walk, k):
        """The link into cubelet k, and the joint that it completes."""
        if k == 0:
            return True
        here, before = walk[k % size], walk[(k - 1) % size]
        if deleted != "adjacency" and here not in beside(before):
            return False
        return k < 2 or bends_rightly(puzzle.joints[(k - 1) % size], walk[k - 2], before, here)

    walks = [()]
    for k in range(size):
        longer = ((*walk, cell) for walk, cell in product(walks, [pins[k]] if k in pins else cells))
        walks = [
            w for w in longer if obeys(w, k) and (deleted == "no_overlap" or w[k] not in w[:k])
        ]
    return [w for w in walks if not puzzle.loop or (obeys(w, size) and obeys(w, size + 1))]


def small_puzzle(seed, deleted):
    """With either of the first two rules gone, only a short chain has few enough solutions."""
    most = {"adjacency": 6, "no_overlap": 8}.get(deleted, 12)
    boxes = [(1, 2, 3), (2, 2, 2), (1, 3, 3), (2, 2, 3), (1, 3, 4)]
    rng = random.Random(seed)
    while True:
        puzzle = rng.choice([random_snake, random_spare_snake])(rng.randrange(10**6), boxes)
        if len(puzzle.shape) <= most and (puzzle.pins or deleted != "pins"):
            return puzzle


@pytest.mark.parametrize("seed", range(40))
def test_a_script_without_a_rule_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(runner, "SPLIT_FROM", 0)
    deleted = RULES[seed % len(RULES)]
    puzzle, script = small_puzzle(seed, deleted), without(deleted)
    every = solutions_without(deleted, puzzle)
    illegal = any(cubeworks.broken_rule(puzzle, cells) for cells in every)

    relaxed = cubeworks.solve(puzzle, script, relaxed=True, all=True, workers=1 + seed % 2)
    assert (relaxed.placements, relaxed.count) == (len(every), brute_force(puzzle, every)[0])
    assert set(relaxed.foldings) <= set(every) and not relaxed.assumed
    assert relaxed.broken_rule == (cubeworks.broken_rule(puzzle, relaxed.cells) if every else None)
    assert bool(relaxed.broken_rule) == illegal
    strict = cubeworks.solve(puzzle, script, count=True)
    assert strict.status == ("error" if illegal else "solved" if every else "unsolvable")


def test_the_script_without_its_straight_joints_has_38_foldings(cli):
    words = ["snake", "STSTSTSTST", "--box", "2x2x3", "--method", without("straight_joints")]
    assert cli(*words).status == 4
    ran = cli(*words, "--relaxed", "--count")
    assert ran.status == 0 and "38 foldings" in ran.words and "whose joint is straight" in ran.words


@pytest.mark.parametrize("rule", RULES[:4])
def test_a_relaxed_answer_is_shown_in_every_form(cli, rule):
    words = ["snake", "TTTTTTTTTS", "--box", "2x2x3", "--method", without(rule), "--relaxed"]
    files = ["--csv", "a.csv", "--html", "a.html", "--plot", "a.svg"]
    ran = cli(*words, "--all", "--limit", 3, "--twists", *files)
    assert ran.status == 3 and len(Path("a.csv").read_text().splitlines()) == 1 + 3 * 12
    assert "breaks a rule" in ran.words and "done:" not in ran.words


def test_the_counts_in_the_manuals_lab():
    page = (ROOT / "docs/modelling.md").read_text(encoding="utf-8")
    table = re.findall(r"(?m)^\| `add_(\w+)\(model\)` \| ([\d,]+) \|", page)
    assert len(table) == 5
    for rule, count in table:
        slab = {"chain": "TTSTTT", "box": "4x2x1"}
        assert f"{cubeworks.solve(slab, without(rule), count=True, relaxed=True).count:,}" == count


def test_a_deleted_rule_takes_its_strengthenings_along():
    for rule, left in (("adjacency", 1), ("no_overlap", 1), ("turn_joints", 3)):
        result = cubeworks.solve("tiny", without(rule), relaxed=True)
        assert len(result.applied["strengthenings"]) == left


def test_shares_of_a_count_assume_no_rule(monkeypatch):
    """The script's degrees are loosened along with its adjacency, to allow diagonal steps."""
    monkeypatch.setattr(runner, "SPLIT_FROM", 0)
    script = Path(edited("snake", without="add_turn_joints(model)"))
    text = script.read_text().replace("model.puzzle.shape.beside", "puzzle.shape.beside")
    text = text.replace("puzzle.shape.beside", "ANY").replace(', "straights"', "")
    square = "[(x, y, 0) for x in range(2) for y in range(2)]"
    script.write_text(f"{text}\nANY = {{c: [d for d in {square} if d != c] for c in {square}}}\n")
    result = cubeworks.solve(
        {"chain": "TT", "box": "2x2x1"}, script, relaxed=True, count=True, workers=2
    )
    assert "degrees" in result.applied["strengthenings"] and result.placements == 24


def test_an_earlier_copy_says_that_strengthen_has_put_the_rule_back():
    text = (ROOT / "tests/released/53776f2/snake_copy.py").read_text(encoding="utf-8")
    Path("old.py").write_text(text.replace("    add_straight_joints(model)\n", ""))
    result = cubeworks.solve(UNFOLDABLE, "old.py")
    assert "no solution within the rules that cubeworks.strengthen restates" in result.reason
    assert result.applied["strengthenings"] == ["degrees", "straights", "strategy"]
    assert result.assumed is None
    counted = cubeworks.solve("tiny", "old.py", relaxed=True, count=True)
    assert counted.reason.startswith("only within the rules")
    assert cubeworks.solve("tiny", "old.py", count=True).reason is None


def test_the_sieve_says_what_it_has_searched():
    script = without("straight_joints")
    result = cubeworks.solve(UNFOLDABLE, script, sieve=True)
    assert "no solution among the puzzle's own foldings" in result.reason and not result.assumed
    counted = cubeworks.solve("tiny", script, sieve=True, relaxed=True, count=True)
    assert counted.reason.startswith("only among the puzzle's own foldings")


@pytest.mark.parametrize("frozen", [False, True])
def test_strengthen_works_in_place_and_only_once(frozen):
    model = segments.build_model(cubeworks.load("tiny"))
    model = model if frozen else SimpleNamespace(**vars(model))
    assert isinstance(cubeworks.strengthen(model), cubeworks.SnakeModel)
    size = len(model.cp.proto.constraints)
    cubeworks.strengthen(model)
    assert len(model.cp.proto.constraints) == size and not hasattr(model.cp, "strengthened")
    result = cubeworks.solve(model, count=True)
    assert (result.count, len(result.applied["strengthenings"])) == (3, 3)


@pytest.mark.parametrize(("strengthenings", "advised"), [([], True), (None, False)])
def test_a_bare_model_that_runs_out_of_time_is_told_of_strengthen(
    monkeypatch, strengthenings, advised
):
    model, found = cubeworks.build_model({"chain": "?" * 25}, strengthenings=strengthenings), []
    # The time is up as soon as there is a solution, however slow the machine is.
    read = runner.ModelRun._read_path
    monkeypatch.setattr(runner.ModelRun, "_read_path", lambda *a: found.append(1) or read(*a))
    monkeypatch.setattr(runner.Search, "seconds", property(lambda _: 99 if found else 0))
    result = cubeworks.solve(model, count=True, time_limit=1)
    assert result.status == "stopped" and ("cubeworks.strengthen" in result.reason) == advised


def test_what_a_model_says_of_a_folded_toy_or_a_conflict_is_marked_as_its_own():
    script = edited("snake", "model.cp.add_bool_or([])")
    stuck = cubeworks.solve("classic", script, folded="RFLURUL")
    assert stuck.own_rules and stuck.reason.startswith("the model, as it is written, has no")
    explained = cubeworks.solve(UNFOLDABLE, script, explain=True)
    assert explained.own_rules and explained.conflict == "?" * 10


def test_a_relaxed_model_is_still_relaxed_when_it_finds_how_far_to_undo():
    puzzle = {"chain": "STTSTTSTTS", "box": "3x4x1", "folded": "RRFRR"}
    looser = cubeworks.solve(puzzle | {"chain": "?TT?TT?TT?"})
    result = cubeworks.solve(puzzle, without("straight_joints"), relaxed=True)
    assert result.keep == looser.keep is not None
