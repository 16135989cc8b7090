"""The example model files, and `cubeworks new`, which copies them."""

import re
from pathlib import Path

import pytest

import cubeworks
from cubeworks.reports.starters import starters
from support.cases import ROOT, rows

EXAMPLES = ROOT / "models/examples"


@pytest.mark.parametrize("row", rows("examples.csv"), ids=lambda row: row["file"])
def test_known_answers(row):
    puzzle, method = ROOT / "tests/cases/examples" / row["file"], EXAMPLES / f"{row['example']}.py"
    result = cubeworks.solve(puzzle, method, count=row["key"] == "count")
    assert str(result.to_dict()[row["key"]]) == row["value"]
    assert (result.checker, result.own_rules) == (method.name, True)


@pytest.mark.parametrize("name", [name for name in starters() if name not in ("paint", "tray")])
def test_new_gives_a_model_that_solves_its_puzzle_and_uses_only_public_names(cli, name):
    assert f"python {name}.py {name}.toml" in cli("new", name).out
    assert cli("solve", f"{name}.toml", "--method", f"{name}.py", "--json").status == 0
    text = Path(f"{name}.py").read_text(encoding="utf-8")
    assert "from cubeworks" not in text
    assert set(re.findall(r"\bcubeworks\.(\w+)", text)) <= set(cubeworks.__all__)


def test_new_overwrites_nothing(cli):
    Path("mine.toml").write_text("mine")
    ran = cli("new", "block", "mine.py")
    assert ran.status == 2 and "mine.toml exists already" in ran.err
    assert not Path("mine.py").exists() and Path("mine.toml").read_text() == "mine"
    assert "did you mean 'block'?" in cli("new", "blok").err


@pytest.mark.parametrize(
    ("name", "rule", "instead", "words"),
    [
        ("block", "floor.issuperset(after.cells)", "after.cell in floor", "no open cell"),
        ("paint", "len(state.painted) == 6", "len(state.painted) == 2", "not on all six"),
        ("agony", "turned.top in (top, None)", "True", "makes the score"),
        ("agony", "rest == 0 and turned.top in (top, None)", "True", "no integer"),
        ("tray", '"R": "UEDWU"', '"R": "UWDEU"', "doesn't end with its mark"),
        ("colours", "for cell in cells:\n", "for cell in []:\n", "which is light"),
    ],
)
def test_with_a_rule_taken_out_its_own_checker_names_that_rule(cli, name, rule, instead, words):
    cli("new", name)
    text = Path(f"{name}.py").read_text(encoding="utf-8")
    assert text.count(rule) == 1
    Path(f"{name}.py").write_text(text.replace(rule, instead), encoding="utf-8")
    if words == "makes the score":
        Path("agony.toml").write_text("start = [0, 0]\ngoal = [5, 0]\nboard = [6, 1]\n")
        with Path("agony.toml").open("a") as file:
            file.write("data.scores = [[0, 1, 3, 6, 10, 20]]")
    if name == "tray":
        Path("tray.toml").write_text(
            'start = [1, 0]\nboard = [2, 1]\ndata = { begin = ["U."], end = [".W"] }'
        )
    ran = cli("solve", f"{name}.toml", "--method", f"{name}.py", "--json")
    assert ran.status == 4 and words in ran.record["reason"]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("block", {}, "no 'length' under [data]"),
        ("block", {"lenght": 2}, "doesn't obey 'lenght' under [data]"),
        ("block", {"length": "two"}, "length must be a whole number"),
        ("paint", {"paint": [[9, 9]]}, "paint must list open cells"),
        ("agony", {"scores": [[1, 2], 3]}, "scores must be 4 rows of 4 integers"),
        ("tray", {"begin": ["UUU", "U.U"]}, "begin must be a list of 3 rows"),
        ("tray", {"begin": ["UUU", "U.U", "UU?"]}, "each of 3 of the marks UDNSEW or"),
        ("tray", {"begin": ["UUU", "U.U", "UU."]}, "just one empty cell"),
        ("tray", {"begin": ["UUU", "UUU", "UU."]}, "(1, 1) must be the empty cell"),
        ("colours", {"colours": "DL", "dark": []}, "a D or an L for each of the 27"),
    ],
)
def test_bad_data_names_the_file_and_the_cause(name, data, words):
    fields = cubeworks.load(EXAMPLES / f"{name}.toml").to_dict() | {"data": data}
    with pytest.raises(cubeworks.InputError, match=rf"^{name}\.py, line \d+: .*{re.escape(words)}"):
        cubeworks.solve(fields, EXAMPLES / f"{name}.py")


@pytest.mark.parametrize("name", ["block", "agony", "paint", "tray"])
@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"via": [[2, 2]]}, "via cells"),
        ({"fences": [[[2, 2], [1, 2]]]}, "fences"),
        ({"rules": {"moves": "FR"}}, "the rule moves"),
        ({"rules": {"must_move": True}}, "the rule must_move"),
        ({"rules": {"charge": "top"}}, "the rule charge"),
        ({"die": [1, 6, 5, 2, 3, 4]}, "a die"),
    ],
)
def test_an_example_refuses_a_rule_that_it_doesnt_obey(name, fields, words):
    puzzle = cubeworks.load(EXAMPLES / f"{name}.toml").to_dict()
    if "fences" in fields:
        fields = {"board": puzzle["board"] | fields}
    with pytest.raises(cubeworks.InputError, match=f"doesn't obey {words}"):
        cubeworks.solve(puzzle | fields, EXAMPLES / f"{name}.py")
    with pytest.raises(cubeworks.InputError, match=f"doesn't obey {words}"):
        cubeworks.check(puzzle | fields, "R", method=EXAMPLES / f"{name}.py")


@pytest.mark.parametrize("name", ["colours", "protein", "search", "solvers"])
def test_a_snakes_example_refuses_data_that_it_doesnt_read(name):
    puzzle = cubeworks.load(EXAMPLES / f"{name}.toml").to_dict()
    puzzle["data"] = puzzle.get("data", {}) | {"glued": [3]}
    with pytest.raises(cubeworks.InputError, match="doesn't obey 'glued' under"):
        cubeworks.solve(puzzle, EXAMPLES / f"{name}.py")


def test_the_block_doesnt_roll_over_a_maps_zeros():
    with pytest.raises(cubeworks.InputError, match="doesn't obey numbers on a map"):
        cubeworks.solve(ROOT / "tests/cases/examples/holes-as-zero.json", EXAMPLES / "block.py")


def tray(begin, end):
    begin, end = begin.split("/"), end.split("/")
    (start,) = [[row.index("."), y] for y, row in enumerate(reversed(begin)) if "." in row]
    board = {"width": len(begin[0]), "height": len(begin)}
    return {"start": start, "board": board, "data": {"begin": begin, "end": end}}


@pytest.mark.parametrize("row", rows("rolling/trays.csv"), ids=lambda row: row["begin"])
def test_known_trays(row):
    result = cubeworks.solve(tray(row["begin"], row["end"]), EXAMPLES / "tray.py")
    assert str(result.status if result.rolls is None else result.rolls) == row["rolls"]


def test_a_trays_goal_can_only_be_its_last_empty_cell():
    assert cubeworks.solve(tray("U.", ".E") | {"goal": [0, 0]}, EXAMPLES / "tray.py").route == "R"
    with pytest.raises(cubeworks.InputError, match="must be the empty cell of end"):
        cubeworks.solve(tray("U.", ".E") | {"goal": [1, 0]}, EXAMPLES / "tray.py")


def test_a_trays_letter_is_the_way_that_the_cube_goes():
    result = cubeworks.solve(tray("DDD/DD./DDU", "???/??N/??."), EXAMPLES / "tray.py")
    assert result.route == "F" and result.states[1] == {"marks": "DDD/DDN/DD."}
    assert [step["cell"] for step in result.trail] == [None, None]


def test_each_listed_route_has_its_own_trail():
    puzzle = {"start": [0, 0], "goal": [3, 3], "board": 4, "data": {"length": 1}}
    result = cubeworks.solve(puzzle, EXAMPLES / "block.py", all=True)
    trails = [[tuple(step["cell"]) for step in t] for t in (result.trail, *result.other_trails)]
    assert trails == [route.cells((0, 0)) for route in result.routes] and len(trails) == 20


def test_a_models_own_values_and_states_reach_the_result():
    result = cubeworks.solve(EXAMPLES / "colours.toml", EXAMPLES / "colours.py")
    (found,) = result.values.values()
    assert found == {
        str(tuple(c)): result.cells.index(tuple(c)) + 1 for c in result.puzzle.data["dark"]
    }
    result = cubeworks.solve(EXAMPLES / "block.toml", EXAMPLES / "block.py")
    assert result.states[0] == {"x": 1, "y": 3, "wide": 1, "deep": 1, "high": 2}
    assert [step["cost"] for step in result.trail] == list(range(result.cost + 1))
    assert result.trail[1]["cells"] == [[2, 3], [3, 3]]


def test_our_own_methods_say_that_they_pass_over_the_data_and_need_a_die_and_a_goal(cli):
    assert "[data]" in cubeworks.solve(EXAMPLES / "colours.toml", "bitboard").assumed[0]
    for method in ("auto", "astar", "graph"):
        ran = cli("solve", EXAMPLES / "block.toml", "--method", method)
        words = "name its model" if method == "auto" else "the key 'die' is missing"
        assert ran.status == 2 and words in ran.err


def test_check_uses_a_files_own_checker_and_needs_no_goal(cli):
    block = ("check", EXAMPLES / "block.toml", "--method", EXAMPLES / "block.py", "--json")
    assert cli(*block, "RRBBRRFFRBLBRF").record == {
        "name": "Causeway",
        "legal": True,
        "rolls": 14,
        "optimum": 14,
    }
    assert "no open cell" in cli(*block, "LL").record["reason"]
    Path("free.toml").write_text("start = [0, 0]")
    record = cli("check", "free.toml", "SE", "--json").record
    assert (record["end"], record["die"]["top"], record["die"]["front"]) == ([1, -1], 4, 1)
    assert "ends on (1, -1), with front 1" in cli("check", "free.toml", "SE").out


def test_the_searches_agree_with_the_model_counts_included():
    methods = ["cpsat", EXAMPLES / "search.py", EXAMPLES / "solvers.py"]
    puzzles = ["classic", "dice", {"chain": "TT?TTTTTTTTT", "box": "2x2x3", "loop": True}]
    puzzles += [{"chain": "TTTTTTTTTT", "box": "2x2x3", "folded": "RFU", "pins": {"12": [0, 0, 0]}}]
    table = cubeworks.compare(puzzles, methods, count=True, repeats=1)
    assert len(table) == 9 and table["agrees"].all() and (table["status"] == "solved").all()
    assert (table.groupby("puzzle")["answer"].nunique() == 1).all()


def test_an_interrupted_cpmpy_solver_proves_nothing(monkeypatch):
    from cpmpy.solvers.pysat import CPM_pysat

    monkeypatch.setattr(CPM_pysat, "solve", lambda _: False)
    assert cubeworks.solve("tiny", EXAMPLES / "solvers.py").status == "stopped"
