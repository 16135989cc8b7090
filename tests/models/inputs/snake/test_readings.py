"""A chain is read as itself, or refused, or the answer says what was assumed."""

import csv
import itertools
import json
import random
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.snake.advice import suggestions
from support.cases import CASES, rows
from support.snakes import CLASSIC
from support.writings import forms, random_chain

FROM_0 = "STSTSTTSTSTSTTTT"
TURNS = [k for k, joint in enumerate(FROM_0, 1) if joint == "T"]
"""Counted from 1, they are a chain that doesn't fold."""
TOY = {"chain": TURNS, "box": "2x3x3"}


@pytest.fixture(autouse=True)
def no_search_for_slips(monkeypatch):
    monkeypatch.setattr(suggestions, "EFFORT", 0)


@pytest.mark.parametrize("row", rows("readings.csv"), ids=lambda row: row["command"][:32])
def test_small_cases(cli, monkeypatch, row):
    monkeypatch.chdir(CASES / "readings")
    ran = cli(*shlex.split(row["command"]), "--json")
    record = ran.record
    met = {
        "chain": ran.status == 0 and record.get("chain") == row["value"],
        "solved": ran.status == 0,
        "legal": record.get("legal") is True,
        "assumed": "assumed" in record,
        "no verdict against": ran.status in (0, 2),
        "refusal": ran.status == 2,
        "refusal without": ran.status == 2 and row["value"] not in record["reason"],
    }
    if "utf-16-unmarked" in row["command"]:
        met["chain"] = "save it as UTF-8" in record["reason"]
    assert any(met[outcome] for outcome in row["expect"].split(" or ")), record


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


@pytest.mark.parametrize("seed", range(6))
def test_any_chain_in_any_form_through_each_way_in(cli, monkeypatch, seed):
    monkeypatch.setattr(suggestions, "LONGEST", 0)
    monkeypatch.setattr(suggestions, "_repairs", lambda typed: {})
    rng, folds = random.Random(seed), seed % 2 == 0
    sides = [(2, 3, 3), (3, 3, 3), (2, 2, 2), (1, 4, 5), (2, 2, 4), (2, 2, 3)][seed]
    chain = random_chain(rng, sides, folds, cubeworks.solve)
    box = None if len(set(sides)) == 1 else "x".join(map(str, sides))
    texts, right = list(forms(chain, rng)), 0
    for text, *records in zip(texts, *each_way_in(cli, texts, box), strict=True):
        told = {(r["status"], r.get("chain"), str(r.get("assumed"))) for r in records}
        assert len(told) == 1, text
        record = records[0]
        if record.get("chain") == chain:
            assert record["status"] == ("solved" if folds else "unsolvable"), text
            right += 1
        else:
            # The chain that was meant is named, and its name gives it.
            words = record["assumed"][0] if "chain" in record else record["reason"]
            named = re.search(rf"(\S+) gives {chain}\b|\b{chain} \(read as (\S+)\)", words)
            assert named, (text, words)
            asked = solved({"chain": text, "box": box, "notation": named[1] or named[2]})
            assert (asked["chain"], "assumed" in asked) == (chain, False), text
    assert right > len(texts) / 3


def test_every_caller_comes_to_the_reading_of_a_solve(cli):
    Path("toy.toml").write_text(f"chain = {TURNS}\nbox = [2, 3, 3]")
    result = cubeworks.solve("toy.toml")
    assert (result.chain, result.notation) == (FROM_0, "turns")
    assert "turns-from-0, and --notation turns-from-1 gives" in result.assumed[0]
    puzzle = cubeworks.load("toy.toml")
    assert (puzzle.chain, puzzle.assumed) == (FROM_0, result.assumed)
    assert cubeworks.solve(puzzle, count=True).assumed == result.assumed
    assert cubeworks.load_all(pd.DataFrame([TOY]))[0].chain == FROM_0
    assert cubeworks.check("toy.toml", result) and not cubeworks.broken_rule(TOY, result.cells)
    assert cubeworks.build_model("toy.toml").puzzle.chain == FROM_0
    assert cli("check", "toy.toml", str(result.cells)).status == 0


def test_a_folded_part_belongs_to_the_reading_that_is_taken():
    flags = CLASSIC.translate(str.maketrans("ST", "10"))
    for result in (
        cubeworks.solve({"chain": flags, "folded": "RFLU"}),
        cubeworks.solve(flags, folded="RFLU"),
    ):
        assert (result.status, result.chain, result.puzzle.placed) == ("solved", CLASSIC, 9)


def test_settling_heeds_the_time_limit(monkeypatch):
    monkeypatch.setattr("time.perf_counter", itertools.count(0, 60).__next__)
    result = cubeworks.solve(TOY, time_limit=1)
    assert (result.status, result.chain, result.puzzle) == ("stopped", None, None)
    assert "time limit" in result.reason


def test_a_row_that_cannot_be_settled_is_named_by_its_line(cli):
    Path("t.csv").write_text(f"name,chain\na,TTTTTT\nb,S{'TST' * 8}S\nc,{'C' * 25}\n")
    _, two, none = cli("solve", "t.csv", "--json").records
    assert two["reason"].startswith("t.csv, line 3: the chain can be read in 2 ways")
    assert none["reason"].startswith("t.csv, line 4: ") and none["status"] == "invalid"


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
