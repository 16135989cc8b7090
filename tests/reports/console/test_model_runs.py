"""A model's run leads with its result."""

from pathlib import Path

from support.models import edited


def test_one_puzzle_gets_its_verdict_its_answer_and_a_line_of_work(cli):
    lines = cli("solve", "classic", "--method", edited("snake")).out.splitlines()
    assert lines[0] == "Classic: solved." and len(lines) < 15 and "layer 1" in "".join(lines)
    assert lines[-1].startswith("Solved by mine in") and " variables, " in lines[-1]
    lines = cli("solve", "cubra-red", "--method", "cpsat", "--count").out.splitlines()
    assert lines[1].startswith("10 foldings") and "parameter" not in "".join(lines)
    assert "costs 25" in cli("solve", "dice", "--method", edited("rolling")).out.splitlines()[1]


def test_several_puzzles_get_a_row_each(cli):
    Path("bad.toml").write_text('name = "Bad\\u001b"\nchain = "TTT"')
    puzzles = ("tiny", "all-turns", "bad.toml", "cubra-red")
    ran = cli("solve", *puzzles, "--method", edited("snake"), "--count")
    heading, *rows = ran.out.splitlines()
    status = heading.index("status")
    statuses = [row[status:].split()[0] for row in rows]
    assert statuses == ["solved", "unsolvable", "invalid", "solved"]
    assert "3 foldings" in rows[0] and "no solution" in rows[1] and "\x1b" not in ran.out
    assert ran.status == 2


def test_a_list_that_was_asked_for_is_not_lost_in_a_table(cli):
    assert cli("solve", "tiny", "tiny", "--method", "cpsat", "--all").out.count("Folding 3") == 2
