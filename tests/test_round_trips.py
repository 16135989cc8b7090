"""Whatever we write, we read."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks.models.inputs.bundled import bundled_files
from cubeworks.models.inputs.results import result_of
from cubeworks.reports.snake.puzzle_file import snake_toml
from cubeworks.reports.tables import summary_table, write_csv
from support.dice import random_endless, random_maze
from support.snakes import random_snake

DIE = {"die": [1, 6, 5, 2, 3, 4], "start": [0, 0]}
ODD = [
    {"chain": "STSTSTSTTTTSTSTTTSTTSTTTS", "folded": "RRU"},
    {**DIE, "goal": [0, 1], "board": {"map": "12,\n34,"}},
    {**DIE, "goal": [-3, 1], "via": [[-1, 0], [2, 1]], "board": {"height": 2}},
    {"chain": "TT", "shape": ["...\n...", ".XX\n.XX"], "pins": {1: [1, 0, 1], 4: [2, 0, 1]}},
    {"start": [0, 0], "goal": [1, 2]},
    {**DIE, "board": "3x3"},
    {"board": {"map": "S.\n.#"}},
]
TEXTS = ["123", "=1+1", "", "true", "TRUE", "NA", "None", "null", "word", " a ", "a;=b", "-", "'@x"]
DATA = {
    **{
        f"text{number}": text for number, text in enumerate([*TEXTS, 'é "x",\ny', "May 5", "1 # 2"])
    },
    **{"Size": 3, "size": -4, "big": 10**20, "share": 0.25, "whole": 2.0, "Yes": True, "no": False},
    **{"a b": [[0, 1], [], ["1", {"K k": 1.5}]], "x;=1": {}, " é.": "", "": 1, "chain": "x"},
}


def bare(puzzle):
    return replace(
        puzzle, source=None, **({"notation": "joints"} if puzzle.kind == "snake" else {})
    )


@pytest.fixture(scope="module")
def puzzles():
    made = [
        make(seed) for make in (random_snake, random_maze, random_endless) for seed in range(40)
    ]
    return [*cubeworks.load_all([*bundled_files(), *ODD]), *made]


def records(puzzles):
    return [cubeworks.Result.of(puzzle, cubeworks.Status.STOPPED).to_dict() for puzzle in puzzles]


@pytest.mark.parametrize("excel", [False, True])
def test_a_summary_row_is_its_puzzle(puzzles, tmp_path, excel):
    write_csv(
        tmp_path / "s.csv", *summary_table(lambda: records(puzzles), [{}] * len(puzzles)), excel
    )
    for source in (tmp_path / "s.csv", pd.read_csv(tmp_path / "s.csv")):
        assert cubeworks.load_all(source) == list(map(bare, puzzles))


def test_a_json_record_holds_its_puzzle(puzzles, tmp_path):
    path = tmp_path / "out.json"
    path.write_text("\n".join(map(json.dumps, records(puzzles))))
    assert cubeworks.load_all(path) == list(map(bare, puzzles))
    assert [result.puzzle for result in cubeworks.read_results(path)] == list(map(bare, puzzles))


def exactly(puzzles):
    """With the types in their data, as 1, 1.0 and True are equal."""
    return [(bare(puzzle), repr(sorted(puzzle.data.items()))) for puzzle in puzzles]


@pytest.mark.parametrize("excel", [[], ["--excel"]])
def test_data_survives_every_round_trip(cli, excel):
    data = DATA | {"nothing": None, "long": "x" * 40_000 * (not excel)}
    fields = [{"chain": "TTTTTT", "data": data}, {**DIE, "goal": [1, 1], "data": data}]
    Path("in.json").write_text(json.dumps(fields))
    Path("any.py").write_text("def answers(puzzle):\n    yield from ()\n")
    ran = cli("solve", "in.json", "--method", "any.py", "--json", "--summary", "s.csv", *excel)
    Path("out.json").write_text(ran.out)
    meant = cubeworks.load_all("in.json")
    assert repr(meant[0].data) == repr(data)
    for source in ("out.json", "s.csv", pd.read_csv("s.csv")):
        assert exactly(cubeworks.load_all(source)) == exactly(meant)
    assert exactly(result.puzzle for result in cubeworks.read_results("out.json")) == exactly(meant)


def test_placements_and_a_broken_rule_are_read_back_and_summarised(cli):
    cli("new", "snake")
    script = Path("snake.py").read_text("utf-8")
    Path("loose.py").write_text(re.sub(r"(?m)^ +add_turn_joints\(.*\n", "", script), "utf-8")
    Path("p.toml").write_text(
        'chain = "TTTT"\nbox = [3, 2, 1]\npins = { 1 = [0, 0, 0], 6 = [0, 1, 0] }'
    )
    options = ("--method", "loose.py", "--relaxed", "--count", "--summary", "s.csv", "--json")
    Path("out.json").write_text(cli("solve", "p.toml", *options).out)
    (result,), row = cubeworks.read_results("out.json"), pd.read_csv("s.csv").iloc[0]
    assert result.placements == row["placements"] == 1
    assert result.broken_rule == row["broken_rule"] and "straight through" in result.broken_rule


def test_data_that_json_has_no_word_for(cli):
    Path("p.toml").write_text('chain = "TTTTTT"\ndata = { a = [inf, -inf, nan], b = "\\" NaN" }')
    printed = cli("solve", "p.toml", "--method", "backtrack", "--json").out
    data = json.loads(printed, parse_constant=pytest.fail)["puzzle"]["data"]
    assert data == {"a": [float("inf"), float("-inf"), None], "b": '" NaN'}


def test_data_in_a_toml_file(tmp_path):
    puzzle = cubeworks.load({"chain": "TTTTTT", "data": DATA})
    (path := tmp_path / "p.toml").write_text(snake_toml(puzzle), encoding="utf-8")
    assert exactly([cubeworks.load(path)]) == exactly([puzzle])
    path.write_text('chain = "TTTTTT"\n[data]\nDay = 2020-01-02\n[data.Deep]\nKey-One = 1')
    assert cubeworks.load(path).data == {"Day": "2020-01-02", "Deep": {"Key-One": 1}}


def test_data_that_only_some_rows_have(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "chain,Data.N,data.on,data.note\nTTTTTT,3,TRUE,5 # of 6\nTTTTTT,,,\n"
    )
    for source in (path, pd.read_csv(path)):
        found = [repr(puzzle.data) for puzzle in cubeworks.load_all(source)]
        assert found == ["{'N': 3, 'on': True, 'note': '5 # of 6'}", "{}"]


@pytest.mark.parametrize("excel", [[], ["--excel"]])
def test_a_puzzle_with_no_die_and_no_goal_is_solved_again_from_our_output(cli, excel):
    cli("new", "paint")
    model, puzzle = ("--method", "paint.py"), {"start": [0, 0], "board": "3x2"}
    puzzle["data"] = {"paint": [[x, y] for x in range(3) for y in range(2)]}
    Path("p.json").write_text(json.dumps(puzzle))
    ran = cli("solve", "p.json", *model, "--json", "--summary", "s.csv", *excel)
    Path("o.json").write_text(ran.out)
    assert ran.status in (0, 1) and "die" not in ran.record["puzzle"]
    for source in ("s.csv", "o.json"):
        assert cubeworks.load(source) == cubeworks.load("p.json")
        assert "the key 'die' is missing" in cli("solve", source, "--method", "astar").err


def test_a_snake_file_is_its_puzzle(puzzles, tmp_path):
    for puzzle in (puzzle for puzzle in puzzles if puzzle.kind == "snake"):
        (tmp_path / "p.toml").write_text(snake_toml(puzzle), encoding="utf-8")
        assert bare(cubeworks.load(tmp_path / "p.toml")) == bare(puzzle)


def answer_in(file):
    """Without a page's card on the search, whose effort and threads aren't in the JSON."""
    card = rb'\s*(<section class="card"><h2>How it was found.*?</section>)?\s*</aside>'
    return re.sub(card, b"", Path(file).read_bytes(), flags=re.S)


@pytest.mark.parametrize(
    "command",
    [
        "tiny --all",
        "tiny --raw",
        "classic --twists",
        "tiny --all --limit 2",
        "half-folded --count",
        "dice --method graph",
        "errands",
        "horizon",
    ],
)
def test_every_output_of_a_solve(cli, command):
    name = command.split()[0]
    outputs = "--json --csv o.csv --summary s.csv --html o.html"
    ran = cli("solve", *command.split(), *outputs.split())
    Path("o.json").write_text(ran.out)
    (result,) = cubeworks.read_results("o.json")
    assert result.to_dict() == ran.record
    for suffix in ("csv", "html"):
        cubeworks.export(result, f"again.{suffix}")
        assert answer_in(f"again.{suffix}") == answer_in(f"o.{suffix}")
    for table in ("s.csv", "o.json"):
        again = cli("solve", table, *command.split()[1:], "--json")
        assert again.err == ""
        assert again.record | {"notation": 0, "seconds": 0, "file": 0, "stats": 0} == (
            ran.record | {"notation": 0, "seconds": 0, "file": 0, "stats": 0}
        )
    for answer in ["o.json", "o.csv"][: 1 if name == "horizon" else 2]:
        assert cli("check", "s.csv", answer).status == 0


def test_a_conflict_is_shown_again(cli):
    ran = cli("snake", "STSTSTSTST", "--box", "2x2x3", "--explain", "--json", "--html", "o.html")
    result = result_of(ran.record)
    cubeworks.export(result, "again.html")
    assert result.conflict and answer_in("again.html") == answer_in("o.html")


def test_results_without_an_answer(cli):
    Path("slip.txt").write_text("33332223322323232")
    ran = cli("solve", "slip.txt", "--json")
    assert ran.record["suggestions"]
    found = [ran.record, cli("solve", "typo", "--json").record]
    Path("o.json").write_text(json.dumps(found, indent=2), encoding="utf-16")
    results = cubeworks.read_results("o.json")
    assert [result.to_dict() for result in results] == found
    assert results[0].suggestions[0].toy == "Classic" and results[0].to_frame().empty


@pytest.mark.parametrize("suffix", ["csv", "html", "png"])
def test_a_result_without_its_puzzle_is_refused(tmp_path, suffix):
    record = cubeworks.solve("dice").to_dict()
    for result in (cubeworks.Result(**record), result_of(record | {"puzzle": None})):
        with pytest.raises(cubeworks.InputError, match="without its puzzle"):
            cubeworks.export(result, tmp_path / f"a.{suffix}")
    assert not list(tmp_path.iterdir())


def test_a_vast_map_is_not_repeated_and_no_other_is_solved_for_it(cli):
    for side in (150, 320):
        fields = {**DIE, "goal": [1, 1], "board": {"map": ["." * side] * side}}
        Path("p.json").write_text(json.dumps(fields))
        ran = cli("solve", "p.json", "--method", "astar", "--json", "--summary", "s.csv")
        again = cli("solve", "s.csv")
        assert again.status == 2 and "map: it was too long to repeat" in again.err
        assert (result_of(ran.record).puzzle is None) == (side == 320)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"chain": "TTTTTT"}', "result 1: it has no name and status"),
        ('{"name": "a", "status": "solved"}\n{"name": "b", "sta', "result 2: it is not valid JSON"),
        ('{"name": "a", "status": "fine"}', "'fine' is not a valid Status"),
        ('{"name": "a", "status": "solved", "puzzle": 3}', "result 1"),
    ],
)
def test_what_is_no_result_is_refused(tmp_path, text, cause):
    (tmp_path / "o.json").write_text(text)
    with pytest.raises(cubeworks.InputError, match=re.escape(cause)):
        cubeworks.read_results(tmp_path / "o.json")


def test_a_census_and_designs_are_puzzles(cli):
    cli("census", "2x2x3", "--loop", "--csv", "c.csv")
    table = cubeworks.census((2, 2, 3), loop=True)
    pd.testing.assert_frame_equal(table, pd.read_csv("c.csv"))
    counts = [cubeworks.solve(puzzle, count=True).count for puzzle in cubeworks.load_all(table)]
    assert counts == list(table["count"])
    cli("design", "3x3x3", "--foldings", 2, "--chains", 2, "--seed", 4)
    made = cubeworks.design("3x3x3", foldings=2, chains=2, seed=4)
    assert list(map(bare, cubeworks.load_all("designs"))) == made
