"""A modeller's code can't take the run down."""

import signal
import sys
from pathlib import Path

import pytest

from support.batches import table
from support.processes import start, wait_until

FOLDS = "def answers(puzzle):\n    {}\n    yield cubeworks.solve(puzzle).cells\n"


def searching(line, top="", name="mine.py"):
    Path(name).write_text(f"import os, re, sys, cubeworks\n{top}\n{FOLDS.format(line)}")
    return name


def test_what_it_prints_goes_to_standard_error(process, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    mine = searching("print('in Python'); os.write(1, b'natively')", "print('at import')")
    Path(mine).write_text(Path(mine).read_text() + "cubeworks.main()")
    for ran in (
        process("solve", "tiny", "--method", mine, "--json"),
        process("tiny", "--json", script=mine),
    ):
        assert ran.record["status"] == "solved"
        assert all(words in ran.err for words in ("at import", "in Python", "natively"))


def test_an_exit_is_one_error_row_with_its_line(cli):
    mine = searching("puzzle.name == 'Classic' and sys.exit(0)")
    assert (
        cli("solve", "tiny", "classic", "tiny", "--method", mine, "--summary", "out.csv").status
        == 4
    )
    assert [row["status"] for row in table()] == ["solved", "error", "solved"]
    assert table()[1]["reason"] == "mine.py, line 4: it called sys.exit(0)"


def test_each_file_gets_the_helper_beside_it(cli):
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"NAME = {folder!r}")
        searching(
            "import helper as late; print(helper.NAME, late is helper)",
            "import helper",
            f"{folder}/m.py",
        )
    heard = [cli("solve", "tiny", "--method", f"{folder}/m.py").err for folder in "aba"]
    assert heard == ["a True\n", "b True\n", "a True\n"]


@pytest.mark.parametrize(
    ("puzzle", "text", "words"),
    [
        ("tiny", "def answers(p): yield 'abc'", "m.py: a folding is the (x, y, z) of each cubelet"),
        ("tiny", "def answers(p): yield [(0.5, 0, 0)] * 8", "m.py: a folding is the (x, y, z)"),
        ("tiny", "def answers(p): return 7", "m.py: answers must yield"),
        ("tiny", "def answers(p): yield [(0, 0, 0)]", "has 1 cubelets, but the chain has 8"),
        ("dice", "def answers(p): yield 42", "m.py: a route is a string of F, B, L and R"),
        ("dice", "def answers(p): yield 'R'\ndef check_answer(p, a): 1 / 0", "m.py, line 2: Zero"),
        ("dice", "def answers(p): yield 'R'\ndef check_answer(p, a): return True", "m.py: check_a"),
    ],
)
def test_nonsense_names_the_file_and_the_cause(cli, puzzle, text, words):
    Path("m.py").write_text(text)
    ran = cli("solve", puzzle, "--method", "m.py")
    assert ran.status == 4 and words in ran.err and "internal" not in ran.err


def test_a_search_of_ones_own_may_claim_a_route_or_that_there_is_none(cli):
    Path("m.py").write_text("def answers(p): yield from ['RRFFFR'] * (p.name == 'dice')")
    solved, none = cli("solve", "dice", "marsh", "--method", "m.py", "--json").records
    assert (solved["cost"], solved["own_rules"]) == (26, True) and "assumed" not in solved
    assert "best" not in cli("solve", "dice", "--method", "m.py").out
    assert none["status"] == "unsolvable" and "the puzzle itself has one" in none["reason"]


STUCK = "re.match('(a*)*b', 'a' * 99)"  # in native code, and holding the interpreter's lock


def test_under_jobs_a_stuck_or_dying_model_costs_only_its_own_row(cli):
    mine = searching(f"puzzle.name == 'Classic' and {STUCK}; puzzle.loop and os._exit(7)")
    ran = cli(
        "solve",
        "classic",
        "necklace",
        "tiny",
        "--method",
        mine,
        "--jobs",
        2,
        "--time-limit",
        1,
        "--json",
    )
    assert [record["status"] for record in ran.records] == ["stopped", "error", "solved"]


@pytest.mark.skipif(sys.platform != "linux", reason="it rests on the C library")
def test_a_second_ctrl_c_ends_it(cli):
    running = start("solve", "tiny", "--method", searching(f"open('begun', 'w'); {STUCK}"))
    wait_until(Path("begun").exists)
    wait_until(lambda: running.send_signal(signal.SIGINT) or running.poll() is not None)
    assert running.returncode in (3, -signal.SIGINT) and running.communicate()[0] == ""
