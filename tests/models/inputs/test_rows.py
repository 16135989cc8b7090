"""Tables of either kind of puzzle, our own among them, and puzzles as Python holds them."""

import warnings
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.inputs.rows import COLUMNS
from cubeworks.models.rolling.puzzle import Rules
from support.cases import CASES
from support.snakes import CLASSIC

pytestmark = pytest.mark.filterwarnings("error:.*the column")

SEGMENTS = [len(run) + 2 for run in CLASSIC.split("T")]
MIXED = """\
Name;Chain;Die;Start;Goal;Board;Via;Fences;Never top;goal-shows;must_move
toy;TTTTTT
ruled;;1,6,5,2,3,4;a1;(2, 1);4x3;"2,0; 3,1";a1 a2;5 6;top=1;yes
"""


def test_a_table_of_dice(cli):
    ran = cli("solve", CASES / "inputs/dice.csv", "--json")
    assert [(r["name"], r["cost"]) for r in ran.records] == [("plane", 25), ("chess", 25)]
    assert not ran.err


@pytest.mark.parametrize("through", [str, lambda path: pd.read_csv(path, sep=";")])
def test_a_table_of_both_kinds_with_rules(tmp_path, through):
    (path := tmp_path / "mixed.csv").write_text(MIXED)
    toy, ruled = cubeworks.load_all(through(path))
    assert (toy.name, toy.chain) == ("toy", "TTTTTT")
    assert ruled == cubeworks.load(
        {
            "name": "ruled",
            "die": [1, 6, 5, 2, 3, 4],
            "start": [0, 0],
            "goal": [2, 1],
            "via": [[2, 0], [3, 1]],
            "board": {"width": 4, "height": 3, "fences": [[[0, 0], [0, 1]]]},
            "rules": {"never_top": [5, 6], "goal_shows": {"top": 1}, "must_move": True},
        }
    )


def test_a_column_that_may_have_been_meant_for_the_puzzle_is_named(cli):
    Path("t.csv").write_text("chain,lop,data size,owner,start\nTTTTTT,,,me,a1\n2222222,,,,a2\n")
    ran = cli("solve", "t.csv")
    assert (ran.status, ran.err.count("'start' in the rows of snake")) == (0, 1)
    assert "did you mean 'loop'" in ran.err and "did you mean 'data.size'" in ran.err
    assert "owner" not in ran.err


@pytest.mark.parametrize("options", [[], ["--jobs", "2"]])
def test_own_columns_come_through_to_the_summary(cli, options):
    Path("t.csv").write_text(
        "Toy ID,chain,Owner,count,debt\n007,TTTTTT,=me,3,-1.50\n8,TTT,you,,2\n9,2222222,,4,\n"
    )
    cli("solve", "classic", "t.csv", "--count", "--summary", "s.csv", *options)
    cli("solve", "s.csv", "--count", "--summary", "again.csv")
    for name in ("s.csv", "again.csv"):
        table = pd.read_csv(name, dtype=str, keep_default_na=False)
        assert list(table.columns[-4:]) == ["Toy ID", "Owner", "input.count", "debt"]
        assert table[["count", *table.columns[-4:]]].to_numpy().tolist() == [
            ["1", "", "", "", ""],
            ["3", "007", "'=me", "3", "-1.50"],
            ["", "8", "you", "", "2"],
            ["3", "9", "", "4", ""],
        ]


def test_own_columns_of_a_lone_row(cli):
    Path("t.csv").write_text("chain,owner\nTTTTTT,me\n")
    cli("solve", "t.csv", "--summary", "s.csv")
    assert list(pd.read_csv("s.csv")["owner"]) == ["me"]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("12,5", 12.5),
        ("-1.200,5", -1200.5),
        ("1,5E+03", 1500),
        ("12.5", 12.5),
        ("0.125", 0.125),
        ("[12,5]", [12, 5]),
        ("1,2,3", "1,2,3"),
    ],
)
def test_numbers_in_a_table_with_semicolons(tmp_path, cell, value):
    (path := tmp_path / "t.csv").write_text(f"chain;data.weight\nTTTTTT;{cell}\n")
    assert cubeworks.load(path).data == {"weight": value}


def test_a_dot_that_may_mark_thousands_is_refused_unless_we_wrote_it(tmp_path):
    (path := tmp_path / "t.csv").write_text("chain;data.weight\nTTTTTT;1.200\n")
    with pytest.raises(InputError, match=r"line 2: data.weight: .* write 1200 or 1,200"):
        cubeworks.load(path)
    for text in (
        "chain,data.weight\nTTTTTT,1.234\n",
        'status;seconds;chain;data.weight\nsolved;0,1;TTTTTT;"=""1.234"""\n',
    ):
        path.write_text(text)
        assert cubeworks.load(path).data == {"weight": 1.234}


def test_a_folders_workbooks_are_named(cli):
    for name in ("toys.xlsx", "~$toys.xlsx", "a.txt"):
        Path(name).write_text("TTTTTT")
    ran = cli("solve", ".")
    assert (ran.status, ran.err.count("skipping")) == (0, 1) and "skipping toys.xlsx" in ran.err


def test_spare_cells_in_a_table(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "chain,box,spare,data.sequence\n????,3x3x1,yes,HPPHPH\n2222,3x3x1,TRUE,\nTTTTTT,2,,\n"
    )
    found = [(p.chain, p.spare, dict(p.data)) for p in cubeworks.load_all(path)]
    assert found == [
        ("????", True, {"sequence": "HPPHPH"}),
        ("TTT", True, {}),
        ("TTTTTT", False, {}),
    ]


def test_a_column_that_itertuples_renames_is_not_skipped():
    frame = pd.DataFrame({"start": ["a1"] * 2, "goal": ["b2"] * 2, "never top": [6, None]})
    ruled, plain = frame.itertuples()
    with pytest.raises(InputError, match="use iterrows"):
        cubeworks.load(ruled)
    assert not cubeworks.load(plain).rules.never_top


def test_gaps_leave_whole_numbers_whole_and_dates_missing():
    frame = pd.DataFrame(
        {
            "name": [12, None],
            "chain": [2222222, None],
            "data.length": [2, None],
            "data.bought": pd.to_datetime([None, "2020-01-02"]),
        }
    )
    for row in (frame[:1], frame.iloc[0], next(frame.iloc[:, :2].itertuples())):
        assert (cubeworks.load(row).name, cubeworks.load(row).chain) == ("12", "TTTTTT")
    for puzzle in (
        cubeworks.load_all(frame.assign(chain="TTTTTT"))[0],
        cubeworks.load(frame.iloc[0]),
    ):
        assert repr(dict(puzzle.data)) == "{'length': 2}"
    assert cubeworks.load(frame["chain"][0]).chain == "TTTTTT"
    assert cubeworks.load(frame.iloc[:, :2].to_dict("records")[0]).name == "12"
    with pytest.raises(InputError, match="dtype=str"):
        cubeworks.load({"chain": float("33332223322323223")})


def test_every_rule_is_a_column():
    assert {rule.name for rule in fields(Rules)} <= set(COLUMNS)


def test_a_bad_die_stops_no_other_row(cli):
    rows = ["die;start;goal;board;fences", "1,2;a1;a2", "1 2 3 4 5 6;a1;a2;x;a1 b1"]
    Path("t.csv").write_text("\n".join([*rows, "top=1,front=2;a1;a2;8"]))
    statuses = [record["status"] for record in cli("solve", "t.csv", "--json").records]
    assert statuses == ["invalid", "invalid", "solved"]


@pytest.mark.parametrize("name", ['say "hi" , twice', '" ,x', "My\u00a0cube", "a\u3000b", "x\n y"])
def test_a_name_is_kept_as_typed(tmp_path, name):
    quoted = name.replace('"', '""')
    (path := tmp_path / "t.csv").write_text(f'name,chain\n"{quoted}"  , "TTTTTT" \n', "utf-8")
    assert cubeworks.load(path).name == name


def test_odd_spaces_in_a_name_are_shown_as_typed(cli):
    Path("t.csv").write_text("name,chain\nMy\u00a0cube\u3000x,TTTTTT", "utf-8")
    assert "My\u00a0cube\u3000x" in cli("solve", "t.csv", "--summary", "s.csv").out
    assert "My\u00a0cube\u3000x" in Path("s.csv").read_text("utf-8")


def test_a_summary_of_the_first_release(cli):
    Path("s.csv").write_text(
        "name,kind,method,seconds,status,reason,chain,notation,count,distinct,count_at_least,"
        f"cost,rolls,route,best_cost\nClassic,snake,backtrack,0.1,solved,,{CLASSIC},segments\n"
        "Dice,rolling,astar,0.1,solved,,,,,,,25,6,FRFFRR,\n"
    )
    ran = cli("solve", "s.csv", "--json")
    snake, rolling = ran.records
    assert (snake["name"], snake["chain"], snake["status"]) == ("Classic", CLASSIC, "solved")
    assert "no 'die' column" in rolling["reason"]
    assert "skipping" not in ran.err


def test_a_snake_in_our_json(cli):
    Path("out.json").write_text(cli("solve", "classic", "--json").out)
    assert cubeworks.load("out.json").chain == CLASSIC


@pytest.mark.parametrize("name", ["dice", "horizon", "classic", "cubra-red"])
def test_check_reads_our_csv(cli, name):
    cli("solve", name, "--csv", "out.csv", *["--all"] * (name == "cubra-red"))
    assert cli("check", name, "out.csv").status == 0
    lines = Path("out.csv").read_text().splitlines()
    Path("cut.csv").write_text("\n".join(lines[:-2] + lines[-1:]))
    assert cli("check", name, "cut.csv").status == (1 if name in ("dice", "horizon") else 2)


def test_check_picks_its_puzzle_from_a_batch(cli):
    cli("solve", "marsh", "dice", "--csv", "out.csv", "--summary", "s.csv")
    for table in ("out.csv", "s.csv"):
        assert cli("check", "dice", table, "--json").record["cost"] == 25
        assert cli("check", "corridor", table).status == 2


@pytest.mark.parametrize(
    "given",
    [
        CLASSIC,
        "".join(map(str, SEGMENTS)),
        SEGMENTS,
        tuple(CLASSIC),
        np.array(SEGMENTS),
        pd.Series(SEGMENTS),
        list(np.array(SEGMENTS, np.int8)),
        {"chain": np.array(SEGMENTS), "box": np.int64(3), "loop": np.False_, "name": np.nan},
        pd.Series({"Chain": CLASSIC, "box": 3.0, "loop": 0.0, "name": pd.NA}),
    ],
    ids=lambda given: type(given).__name__,
)
def test_a_chain_as_python_holds_it(given):
    assert cubeworks.solve(given).chain == CLASSIC
    assert [puzzle.chain for puzzle in cubeworks.load_all(given)] == [CLASSIC]


def test_a_census_row(cli):
    cli("census", "2x2x3", "--csv", "census.csv")
    table = pd.read_csv("census.csv")
    for row in (table.iloc[0], next(table.itertuples()), table.to_dict("records")[0]):
        assert cubeworks.solve(row, count=True).count == table["count"][0]
    assert cubeworks.load_all(table) == cubeworks.load_all("census.csv")


def test_load_all_takes_any_mixture(tmp_path):
    (tmp_path / "a.txt").write_text("2222222")
    frame = pd.DataFrame({"name": ["b", "c"], "chain": [2222222, 1111111]})
    found = cubeworks.load_all([tmp_path, frame, ["dice", cubeworks.load("tiny")], [2] * 7])
    assert [puzzle.kind for puzzle in found] == ["snake"] * 3 + ["rolling"] + ["snake"] * 2
    assert [puzzle.name for puzzle in found[:3]] == ["a", "b", "c"]
    assert len(cubeworks.load_all(frame["chain"])) == 2


def test_what_python_gets_wrong_is_named():
    frame = pd.DataFrame({"chain": ["TTTTTT", "TTT"], "bx": [2, 2]})
    with warnings.catch_warnings(record=True, action="always") as warned:
        with pytest.raises(InputError, match="row 1: read as joints"):
            cubeworks.load_all(frame)
        with pytest.raises(InputError, match="several puzzles"):
            cubeworks.load(frame)
    assert "did you mean 'box'" in str(warned[0].message)
    for given, words in [
        (None, "not a puzzle"),
        ("some/folder/missing", "no such file"),
        ({"chain": CLASSIC, "count": True}, "unknown key 'count'"),
    ]:
        with pytest.raises(InputError, match=words):
            cubeworks.load(given)
