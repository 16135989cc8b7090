"""The command line's contract: output, files and exit statuses."""

import csv
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cubeworks.models.run import solve as entries
from support.cases import ROOT
from support.processes import COMMAND, start, wait_until
from support.snakes import CLASSIC

ROLL = ("roll", "--die", "1,6,5,2,3,4", "--start")
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or a terminal")


def table(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def test_both_puzzles_in_words(cli):
    ran = cli("solve", "classic", "dice")
    assert (ran.status, ran.err) == (0, "")
    for words in (CLASSIC, "by backtrack", "4^16", "\n(2, 2)[5] -> F\n", "\n(5, 5)[25] DONE!\n"):
        assert words in ran.out
    assert ran.out.isascii()
    assert max(map(len, ran.out.splitlines())) <= 80


def test_json_has_just_the_keys_that_apply(cli):
    common = {"name", "kind", "method", "seconds", "status", "file", "puzzle"}
    snake, rolling = cli("solve", "classic", "dice", "--json").records
    assert set(snake) == common | {"chain", "notation", "cells"}
    assert set(rolling) == common | {"cost", "rolls", "route"}
    listed = cli("solve", "tiny", "--all", "--json").record
    assert (listed["count"], listed["distinct"], len(listed["foldings"])) == (3, 3, 3)
    none = cli("solve", "all-turns", "classic", "--count", "--json").records[0]
    assert set(none) == common | {"chain", "notation", "reason", "count", "distinct", "placements"}


def test_counts_say_what_they_count_and_text_shows_twenty(cli):
    ran = cli("solve", "most-foldings", "--all")
    assert "142 foldings, counted up to the rotations and mirror images" in ran.words
    assert len(re.findall(r"^Folding \d+$", ran.out, re.MULTILINE)) == 20


def test_an_effort_of_one_is_in_the_singular(cli):
    stuck = ("snake", "STSTSTSTST", "--box", "2x2x3", "--method", "backtrack")
    assert "(1 node visited" in cli(*stuck).out


def test_raw_and_trace(cli):
    lines = cli("solve", "classic", "--raw", "--trace").out.splitlines()
    tree = [line for line in lines if set(line) == {"+"}]
    assert (tree[:2], tree.count("+" * 17)) == (["+", "++"], 8)
    assert f"({len(tree)} nodes visited" in " ".join(lines)
    assert [len(line.split()) for line in lines if line.startswith("(1,0,0)")] == [17] * 8
    assert len(cli("solve", "classic", "--raw", "--trace", "--json").record["raw"]) == 8


def test_typed_puzzles(cli, process):
    assert cli("snake", *"33332223322323223", "--json").record["chain"] == CLASSIC
    assert (
        cli("snake", "T" * 12, "--box", "2x2x3", "--loop", "--count", "--json").record["count"] == 6
    )
    assert cli("snake", "--json", stdin=CLASSIC).record["status"] == "solved"
    assert cli("solve", "-", "--json", stdin=CLASSIC).record["status"] == "solved"
    assert (
        process("snake", "--...-..-...-.-....-.-.-.--", "--json").record["chain"] == CLASSIC[::-1]
    )
    assert process(*ROLL, "0,0", "--goal", "-31,4", "--json").record["cost"] == 126
    assert cli(*ROLL, "c3", "--goal", "(5, 5)", "--board", "8x8", "--json").record["cost"] == 25


def test_the_judge_format(cli):
    line = "e2 e3 0 8 1 2 1 1"
    tied = {f"5 e2 {squares} e3\n" for squares in ("d2 d1 e1 e2", "e1 d1 d2 e2", "e1 d1 d2 d3")}
    assert cli("solve", "--format", "timus", stdin=line).out in tied
    assert cli("solve", "--format", "timus", line).out in tied
    assert cli("solve", "--format", "timus", "-", stdin="e2 i3 0 8 1 2 1 1").status == 2


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("solve all-turns classic", 1),
        ("solve all-turns tiny --all --limit 1", 3),
        ("solve all-turns tiny nothing --all --limit 1", 2),
        ("solve", 2),
        ("solve classic --nonsense", 2),
        ("solve classic --method grid", 2),
        ("solve classic --time-limit 0", 2),
        ("solve classic --time-limit nan", 2),
        ("solve classic --limit 2", 2),
        ("solve classic --raw --method cpsat", 2),
        ("solve classic dice --html a.html", 2),
        ("solve classic --plot a.gif", 2),
        ("solve classic --resume", 2),
        ("solve classic --jobs 0", 2),
        ("check dice FRFFRR", 0),
        ("check dice FRFFR", 1),
        ("check dice FRQ", 2),
        ("check dice missing.json", 2),
        ("list", 0),
        ("--version", 0),
    ],
)
def test_exit_statuses(cli, arguments, status):
    ran = cli(*arguments.split())
    assert ran.status == status
    assert bool(ran.err) == (status == 2)


def test_a_crash_is_status_4_and_the_rest_is_still_attempted(cli, monkeypatch):
    real = entries.solve
    monkeypatch.setattr(entries, "solve", lambda p, *a: 1 / 0 if p.kind == "snake" else real(p, *a))
    ran = cli("solve", "classic", "nothing", "dice", "--json")
    assert ran.status == 4
    assert [record["status"] for record in ran.records] == ["error", "invalid", "solved"]


@pytest.mark.parametrize("typo", ["--COUNT", "--ALL", "--cuont", "--SEED=3", "-count", "--zzz"])
def test_a_mistyped_option_is_no_part_of_a_chain(cli, typo):
    ran = cli("snake", CLASSIC, typo)
    assert (ran.status, "No such option" in ran.err) == (2, True)


def test_an_argument_may_start_with_a_dash(cli):
    for symbols in ("-.", "-L", "-h", "-="):
        chain = f"S{CLASSIC}S".translate(str.maketrans("ST", symbols))
        assert cli("snake", "--seed", 1, chain, "--json").record["chain"] == CLASSIC
    Path("p.toml").write_text("start = [-1, 0]\ngoal = [-2, -1]\ndie = { top = 1, front = 2 }")
    assert cli("check", "p.toml", "-1,0", "-2,0", "--json", "-2,-1").record["legal"]
    assert "begins at (-1, 0)" in cli("check", "dice", "-1,0", "0,0").out
    assert cli("solve", "tiny", "--csv", "-out.csv").status == 0 and Path("-out.csv").exists()
    assert "requires an argument" in cli("solve", "tiny", "--csv").err


def test_bad_input_gives_its_json_line_with_suggestions(cli, monkeypatch):
    monkeypatch.setattr("cubeworks.models.snake.advice.suggestions.EFFORT", 0)
    ran = cli("snake", "3333223322323223", "--box", 3, "--json")
    assert (ran.status, ran.record["status"]) == (2, "invalid")
    assert ran.record["suggestions"][0]["chain"] == CLASSIC
    assert "26 cubelets, but the 3x3x3 box needs 27" in ran.err
    assert cli("solve", "dice", "--method", "astr", "--json").record["status"] == "invalid"


def test_csv_and_summary(cli):
    assert (
        cli(
            "solve", "tiny", "dice", "nothing", "--all", "--csv", "o.csv", "--summary", "s.csv"
        ).status
        == 2
    )
    assert sorted(path.name for path in Path().iterdir()) == [
        "o-rolling.csv",
        "o-snake.csv",
        "s.csv",
    ]
    snake, rolling = table("o-snake.csv"), table("o-rolling.csv")
    assert list(snake[0]) == ["name", "folding", "cubelet", "x", "y", "z", "file"]
    assert [(row["folding"], row["cubelet"]) for row in snake[::23]] == [("1", "1"), ("3", "8")]
    assert ",".join(rolling[0]) == "name,step,roll,repeat,x,y,charged,cost,file"
    assert "".join(row["roll"] for row in rolling) == "FRFFRR"
    assert sum(int(row["charged"]) for row in rolling) == int(rolling[-1]["cost"]) == 25
    assert [(row["status"], row["count"], row["cost"]) for row in table("s.csv")] == [
        ("solved", "3", ""),
        ("solved", "5", "25"),
        ("invalid", "", ""),
    ]


def test_a_far_route_stays_short(cli):
    ran = cli("solve", "horizon", "--csv", "o.csv", "--html", "o.html")
    steps = table("o.csv")
    assert "abridged" in ran.out and "abridged" in ran.err
    assert len(ran.out) < 5000 and len(steps) < 50 and Path("o.html").stat().st_size < 300_000
    assert sum(len(row["roll"]) * int(row["repeat"]) for row in steps) == 1_250_000_000


def test_outputs_never_cost_a_file(cli):
    Path("in.csv").write_text("chain\nTTTTTT\n")
    Path("link.csv").hardlink_to("in.csv")
    Path("old.csv").write_text("old")
    for arguments in (
        "in.csv --csv in.csv",
        "in.csv --summary link.csv",
        ". --csv in.csv",
        "in.csv --csv old.csv --summary old.csv",
        "in.csv --csv old.csv --summary missing/s.csv",
        "in.csv --csv .",
        "typo.csv --csv old.csv",
        "typo.csv --summary old.csv",
    ):
        assert cli("solve", *arguments.split()).status == 2, arguments
    assert Path("in.csv").read_text() == "chain\nTTTTTT\n"
    assert Path("old.csv").read_text() == "old"


@pytest.mark.parametrize("name", ["=1+1", "<script>x</script>", "[bold]x[/]", "\\u001b[2J"])
def test_names_stay_text(cli, name):
    Path("p.toml").write_text(f'name = "{name}"\nchain = "TTTTTT"')
    ran = cli("solve", "p.toml", "--csv", "o.csv", "--summary", "s.csv", "--html", "o.html")
    shown = name.replace("u001b", "x1b")
    assert ran.out.startswith(shown)
    for path in ("o.csv", "s.csv"):
        assert table(path)[0]["name"] == ("'" if name == "=1+1" else "") + shown
    assert "<script>x" not in Path("o.html").read_text(encoding="utf-8")


def test_check(cli):
    assert "costs 26 in 6 rolls. The optimum is 25" in cli("check", "dice", "R2", "F3", "R").out
    assert "roll 1 (L from (0, 0)) leaves the board" in cli("check", "chessboard", "L").out
    assert cli("check", "classic", "UUFFDDRRULUBBDDRFLLURRBUFF").status == 0
    assert cli("check", "classic", "UFDRULUBDRFLURBUF").status == 0
    assert "cubelet 7 at" in cli("check", "classic", "UUFFUURRULUBBDDRFLLURRBUFF").out.replace(
        "6", "7"
    )
    raw = cli("solve", "classic", "--raw").out.splitlines()[-1]
    assert cli("check", "classic", raw).status == 0
    Path("a.json").write_text(cli("solve", "tiny", "horizon", "dice", "--all", "--json").out)
    assert [cli("check", name, "a.json").status for name in ("tiny", "horizon", "classic")] == [
        0,
        0,
        2,
    ]
    Path("a.json").write_text(Path("a.json").read_text().replace('"cost": 25', '"cost": 22'))
    assert "not the 22 that is claimed" in cli("check", "dice", "a.json").out


@pytest.mark.parametrize(
    ("kind", "name", "size"), [("snake", "classic", "variables"), ("rolling", "dice", "nodes")]
)
def test_the_model_scripts_run_their_own_model(process, kind, name, size):
    script, data = ROOT / "models" / kind / "model.py", ROOT / "data" / kind / f"{name}.toml"
    record = process(data, "--csv", "out.csv", "--json", script=script).record
    assert record["method"] == "model" and record["stats"][size] > 0
    assert len(table("out.csv")) == (27 if kind == "snake" else 7)


def test_help_bad_input_and_small_puzzles_import_no_solver():
    for arguments in (["--help"], ["solve", "nothing"], ["solve", "classic", "dice"]):
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
        imported = subprocess.run(command, capture_output=True, text=True).stderr
        assert "click" in imported
        assert not re.search(r"\| +(numpy|numba|ortools|networkx|pandas|bs4)\n", imported)


def test_a_closed_pipe_is_quiet():
    running = start("solve", "king", "--trace")
    assert running.stdout.readline() == "+\n"
    running.stdout.close()
    assert (running.wait(timeout=60), running.stderr.read()) == (3, "")


def test_an_ascii_terminal(process):
    Path("p.toml").write_text('name = "Würfel"\nchain = "TTTTTT"', encoding="utf-8")
    ran = process("solve", "p.toml", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (ran.status, ran.out[:9]) == (0, "W\\xfcrfel")


@posix
def test_ctrl_c_reports_what_was_found():
    running = start("snake", "?" * 25, "--count", "--json", "--method", "backtrack")
    wait_until(lambda: psutil.Process(running.pid).cpu_times().user > 1.5)
    running.send_signal(signal.SIGINT)
    out, err = running.communicate(timeout=60)
    assert (running.returncode, err) == (3, "")
    assert re.search(r'"status": "stopped".*"count_at_least": [1-9]', out)


@posix
def test_on_a_terminal_it_asks_for_the_chain_and_shows_progress(tmp_path):
    import pty

    ours, theirs = pty.openpty()
    command = [*COMMAND, "snake", "--count", "--method", "backtrack", "--time-limit", "1.2"]
    settings = {"cwd": tmp_path, "env": {**os.environ, "TERM": "xterm", "TTY_INTERACTIVE": "1"}}
    with subprocess.Popen(
        command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, **settings
    ) as run:
        os.write(ours, b"?" * 62 + b"\nmine\n")
        shown = b""
        while b"nodes" not in shown and run.poll() is None:
            shown += os.read(ours, 4096)
        assert run.wait(timeout=60) == 3
    assert b"[1][2][3]" in shown and b"backtrack: " in shown
    assert "?" * 62 in (tmp_path / "mine.toml").read_text()
