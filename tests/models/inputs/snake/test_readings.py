"""A chain is read as itself, or else refused."""

import csv
import json
import os
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.snake.advice import ambiguity, suggestions
from support.cases import CASES, ROOT, rows
from support.processes import COMMAND
from support.snakes import CLASSIC
from support.writings import forms, random_chain

FROM_0 = "STSTSTTSTSTSTTTT"
TURNS = [k for k, joint in enumerate(FROM_0, 1) if joint == "T"]
"""Counted from 1, they are a chain that doesn't fold."""
TOY = {"chain": TURNS, "box": "2x3x3"}


@pytest.fixture(autouse=True)
def no_search_for_slips(monkeypatch):
    monkeypatch.setattr(suggestions, "EFFORT", 0)


CASES_OF = [(folder, row) for folder in ("readings", "forms") for row in rows(f"{folder}.csv")]


@pytest.mark.parametrize(("folder", "row"), CASES_OF, ids=[r["command"][:40] for _, r in CASES_OF])
def test_small_cases(cli, monkeypatch, folder, row):
    monkeypatch.chdir(CASES / folder)
    block = str(ROOT / "models" / "examples" / "block.py")
    words = [block if word == "block.py" else word for word in shlex.split(row["command"])]
    ran, value = cli(*words, "--json"), row["value"]
    record, reason = ran.record, ran.record.get("reason", "")
    met = {
        "chain": ran.status == 0 and record.get("chain") == value,
        "solved": ran.status == 0,
        "legal": record.get("legal") is True,
        "cost": ran.status == 0 and str(record.get("cost")) == value,
        "rolls": ran.status == 0 and str(record.get("rolls")) == value,
        "says": f"no face of the die has the label {value}" in reason,
        "assumed": False,
        "no verdict against": ran.status in (0, 2),
        "refusal": ran.status == 2,
        "refusal with": ran.status == 2 and value in reason,
        "refusal without": ran.status == 2 and value not in reason,
    }
    if "utf-16-unmarked" in row["command"]:
        met["chain"] = "save it as UTF-8" in reason
    assert any(met[outcome] for outcome in row["expect"].split(" or ")), record
    assert record.get("legal") or not (folder == "forms" and row["expect"].startswith("legal"))


def each_way_in(cli, texts, box):
    """For each way in, the record of each text."""
    fields = [{"chain": text, "box": box} for text in texts]
    for number, one in enumerate(fields):
        Path(f"{number}.json").write_text(json.dumps(one))
    with Path("rows.csv").open("w", encoding="utf-8", newline="") as file:
        quoted = ([f"\n{text}", box] for text in texts)
        csv.writer(file).writerows([["chain", "box"], *quoted])
    yield cli("solve", *(f"{n}.json" for n in range(len(texts))), "--json").records
    yield cli("solve", "rows.csv", "--json").records
    yield [cli("snake", text, *["--box", box] * bool(box), "--json").record for text in texts]
    yield list(map(solved, fields))
    if not box:
        for number, text in enumerate(texts):
            Path(f"{number}.txt").write_text(text, encoding="utf-8")
        yield cli("solve", *(f"{n}.txt" for n in range(len(texts))), "--json").records


def solved(fields):
    try:
        return cubeworks.solve(fields).to_dict()
    except InputError as error:
        return {"status": "invalid", "reason": str(error)}


@pytest.mark.parametrize("seed", range(4))
def test_any_chain_in_any_form_through_each_way_in(cli, monkeypatch, seed):
    monkeypatch.setattr(suggestions, "LONGEST", 0)
    monkeypatch.setattr(suggestions, "_repairs", lambda typed: {})
    monkeypatch.setattr(ambiguity, "EFFORT", 0)
    rng, folds = random.Random(seed), seed % 2 == 0
    sides = [(3, 3, 3), (2, 3, 3), (2, 2, 2), (1, 4, 5)][seed]
    chain = random_chain(rng, sides, folds, cubeworks.solve)
    box = None if len(set(sides)) == 1 else "x".join(map(str, sides))
    texts = list(forms(chain, rng))
    allowed = [("solved" if folds else "unsolvable", chain), ("invalid", None)]
    for text, *records in zip(texts, *each_way_in(cli, texts, box), strict=True):
        (told,) = {(record["status"], record.get("chain")) for record in records}
        assert told in allowed and not any("assumed" in record for record in records), text


@pytest.mark.parametrize("seed", range(60))
def test_any_chain_in_any_form_is_read_as_itself_or_refused(seed):
    rng = random.Random(seed)
    box = rng.choice([(2, 3, 3), (3, 3, 3), (1, 4, 5), (2, 2, 4), (2, 2, 3), (2, 3, 4)])
    chain = random_chain(rng, box, seed % 2 == 0, cubeworks.solve)
    texts, read = list(forms(chain, rng)), 0
    for text in texts:
        fields = {"chain": text, "box": box}
        try:
            assert cubeworks.load(fields).chain == chain, text
            read += 1
        except InputError as error:
            if " ways" in str(error):
                name = re.search(rf"--notation (\S+) gives {chain}\b", str(error))
                assert name, (text, str(error))
                assert cubeworks.load(fields | {"notation": name[1]}).chain == chain, text
    assert read > len(texts) / 3


def test_every_caller_refuses_an_ambiguous_chain(cli):
    Path("toy.toml").write_text(f"chain = {TURNS}\nbox = [2, 3, 3]")
    offer = f"--notation turns-from-0 gives {FROM_0}"
    for command in (
        "solve",
        "solve tiny",
        "solve --count --summary s.csv --resume",
        "compare",
        "check",
    ):
        ran = cli(*command.split(), "toy.toml", *(["RRU"] if command == "check" else []))
        assert ran.status == 2 and offer in ran.err, command
    for call in (cubeworks.solve, cubeworks.load, cubeworks.compare, cubeworks.build_model):
        with pytest.raises(InputError, match=offer):
            call("toy.toml")
    with pytest.raises(InputError, match=offer):
        cubeworks.load_all(pd.DataFrame([TOY]))


def test_solve_and_compare_agree_on_a_guess_that_does_not_fold():
    toy = {"chain": [0] * 8, "box": "3x3x1"}
    table = cubeworks.compare(toy, ["backtrack"], repeats=1)
    assert list(table["status"]) == [cubeworks.solve(toy).status] == ["unsolvable"]


def test_a_refusal_says_which_readings_fold(cli):
    reason = cli("snake", *TURNS, "--box", "2x3x3", "--json").record["reason"]
    assert reason.endswith(
        f"which doesn't fold; --notation turns-from-0 gives {FROM_0}, which folds"
    )


def test_steps_that_are_also_the_segments_of_a_shorter_chain(cli):
    command = ["snake", "2222223333222222222222", "--box", "7x7x1", "--json"]
    reason = cli(*command).record["reason"]
    for options in ("--notation steps", "--spare"):
        chain = cli(*command, *options.split()).record["chain"]
        assert f"{options} gives {chain}" in reason
    with pytest.raises(InputError, match="--box 3x3x3 --spare gives"):
        cubeworks.load([2] * 13)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("arguments", "typed"),
    [(["solve", "toy.toml"], "9\n2\n"), (["snake", "--box", "2x3x3"], f"{TURNS}\n2\nmine\n")],
)
def test_somebody_at_a_terminal_is_asked(tmp_path, arguments, typed):
    import pty

    (tmp_path / "toy.toml").write_text(f"chain = {TURNS}\nbox = [2, 3, 3]")
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.PIPE}
    ran = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, timeout=60, text=True, **streams)
    assert ran.returncode == 0 and FROM_0 in ran.stdout
    assert b"2. --notation turns-from-0, which folds" in os.read(ours, 4096)
    if "mine" in typed:
        assert f'notation = "joints"\nchain = "{FROM_0}"' in (tmp_path / "mine.toml").read_text()


def test_a_folded_part_belongs_to_the_reading_that_is_taken():
    flags = CLASSIC.translate(str.maketrans("ST", "10"))
    for result in (
        cubeworks.solve({"chain": flags, "folded": "RFLU"}),
        cubeworks.solve(flags, folded="RFLU"),
    ):
        assert (result.status, result.chain, result.puzzle.placed) == ("solved", CLASSIC, 9)


def test_an_ambiguous_row_is_named_by_its_line(cli):
    Path("t.csv").write_text(f"name,chain\na,TTTTTT\nb,S{'TST' * 8}S\n")
    solved, refused = cli("solve", "t.csv", "--json").records
    assert solved["status"] == "solved"
    assert refused["reason"].startswith("t.csv, line 3: the chain can be read in 2 ways")


def test_counts_between_vectors_are_not_dropped():
    with pytest.raises(InputError):
        cubeworks.load({"chain": "2*(1,0) 1*(0,1) 1*(1,0) 1*(0,1) 1*(1,0) 1*(0,1) 1*(1,0)"})


def test_a_name_that_does_not_fit_is_told_those_that_do():
    with pytest.raises(InputError, match="but it can as turns-from-1 or turns-from-0"):
        cubeworks.load(TOY | {"notation": "turns-from-2"})


@pytest.mark.parametrize(
    "text",
    ["3,-3,3,3,2,2,2,3,3,2,2,3,2,3,2,2,3", "R R -F -F R R F F R F R F F R R F R F F R F F R F R R"],
)
def test_a_sign_is_never_dropped(text):
    with pytest.raises(InputError, match="signs"):
        cubeworks.load({"chain": text})


@pytest.mark.parametrize(
    "text",
    [
        "UUFFDDRRULUBBDDRFLLURRBUFF".translate(str.maketrans("RLFBUD", "xXyYzZ")),
        "\n".join(f"- {joint}" for joint in CLASSIC),
        ",".join("0" if j == "S" else ("1", "-1")[k % 3 > 0] for k, j in enumerate(CLASSIC)),
        "U U F F D D R R U L U B B D D R F L L U R R B U F\n F",
        "(" + "\n".join(CLASSIC) + ")",
        "\n".join(f"{'#L'[j == 'T']} {k}" for k, j in enumerate(CLASSIC)),
        f"E {' '.join(CLASSIC)} E".translate(str.maketrans("ST", "%o")),
        "x = [{}] # joints".format(";".join(CLASSIC).translate(str.maketrans("ST", "%o"))),
        f"s = {CLASSIC.translate(str.maketrans('ST', '21'))}",
        "3 3 3 3 2 2 2 3 3 2 2 3 2 3 2 2 3 -- the one from the shop",
    ],
)
def test_forms_a_step_off_the_usual(text):
    assert cubeworks.load({"chain": text}).chain == CLASSIC
