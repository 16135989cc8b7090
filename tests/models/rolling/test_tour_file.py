"""An edited tour.py is solved as it is written, however it is run."""

import json

import pytest

import cubeworks
from support.cases import ROOT
from support.dice import STEPS, every_route
from support.tours import plain

SCRIPT = ROOT / "models" / "rolling" / "tour.py"
SMALL = plain(4)
TOURS = [(cost, rolls) for cost, _, rolls in every_route(SMALL)]
CHEAPEST = min(TOURS)[0]
RIGHTS = "sum(used for (a, b), used in model.rolls.items() if b[0] > a[0])"


def edited(tmp_path, old, new):
    text = SCRIPT.read_text(encoding="utf-8")
    assert text.count(f"    {old}\n") == 1
    (path := tmp_path / "mine.py").write_text(text.replace(f"    {old}\n", f"    {new}\n"), "utf-8")
    return path


def adding(tmp_path, line):
    return edited(tmp_path, "return model", f"{line}\n    return model")


def best(tours, key):
    least = min(map(key, tours))
    return least, {rolls for cost, rolls in tours if key((cost, rolls)) == least}


def test_a_rule_added_gets_one_answer_every_way(tmp_path, cli, process):
    side = "R" if best(TOURS, lambda tour: tour[0])[1].pop()[0] == "F" else "F"
    line = f"model.cp.add(model.rolls[(0, 0), {STEPS[side]}] == 1)"
    cost, routes = best([tour for tour in TOURS if tour[1][0] == side], lambda tour: tour[0])
    mine, model = adding(tmp_path, line), cubeworks.build_tour(SMALL)
    exec(line)
    (file := tmp_path / "small.json").write_text(json.dumps(SMALL.to_dict()))
    records = [
        process(file, "--all", "--json", script=mine).record,
        cli("solve", file, "--method", mine, "--all", "--json").record,
        cubeworks.solve(model, all=True).to_dict(),
        cubeworks.solve(model, all=True).to_dict(),
    ]
    assert cost > CHEAPEST
    assert [(r["cost"], set(r["routes"])) for r in records] == [(cost, routes)] * 4
    table = cubeworks.compare(SMALL, [mine], repeats=1)
    assert (list(table["answer"]), list(table["agrees"])) == ([cost], [False])


@pytest.mark.parametrize(("sense", "sign"), [("minimize", 1), ("maximize", -1)])
def test_another_objective(tmp_path, sense, sign):
    mine = edited(tmp_path, "minimise_cost(model)", f"model.cp.{sense}({RIGHTS} + 5)")
    least, routes = best(TOURS, lambda tour: sign * tour[1].count("R"))
    result = cubeworks.solve(SMALL, mine, all=True)
    assert (result.objective, result.bound) == (sign * least + 5,) * 2
    assert set(result.routes) == routes
    assert (result.cost, result.route) in TOURS


@pytest.mark.parametrize("scale", [0.25, 1e-6, 1 / 3])
def test_a_fractional_objective_is_exact_and_its_ties_are_counted(tmp_path, scale):
    mine = edited(tmp_path, "minimise_cost(model)", f"model.cp.minimize({scale} * {RIGHTS} + 7)")
    result = cubeworks.solve(SMALL, mine, all=True)
    least, routes = best(TOURS, lambda tour: tour[1].count("R"))
    assert (result.status, set(result.routes), result.assumed) == ("solved", routes, None)
    assert result.objective == result.bound == pytest.approx(scale * least + 7, rel=1e-12)


def test_with_no_objective_every_tour_counts_once(tmp_path):
    mine = edited(
        tmp_path, "minimise_cost(model)", '[model.cp.new_bool_var("") for _ in range(40)]'
    )
    assert cubeworks.solve(SMALL, mine, count=True).count == len(TOURS) == 8


def test_a_model_with_no_solution_says_so(tmp_path):
    result = cubeworks.solve(SMALL, adding(tmp_path, f"model.cp.add({RIGHTS} == 0)"))
    assert result.status == "unsolvable" and result.reason.startswith("the model, as it is written")
    assert result.reason.endswith("the puzzle itself has one")


@pytest.mark.parametrize(
    ("rule", "puzzle"),
    [
        ("add_circuit", plain(4)),
        ("add_rolling", "harris-open"),
        ("add_finish", plain(4, goal_shows={"top": 2, "front": 1})),
    ],
)
def test_a_rule_dropped_is_named(tmp_path, rule, puzzle):
    result = cubeworks.solve(puzzle, edited(tmp_path, f"{rule}(model)", "pass"))
    assert result.status == "error"
    assert "the model's answer breaks a rule of the puzzle" in result.reason


def test_the_unsolved_model_from_python(tmp_path):
    model = cubeworks.build_tour("harris-closed")
    assert str(model.cp.proto) == str(cubeworks.build_tour("harris-closed").cp.proto)
    cubeworks.export(model, tmp_path / "built.txt")
    result = cubeworks.solve("harris-closed", count=True, export=tmp_path / "solved.txt")
    assert (result.method, result.count, result.objective, result.bound) == ("tour", 4, 64, 64)
    assert (tmp_path / "built.txt").read_text() == (tmp_path / "solved.txt").read_text()
    with pytest.raises(cubeworks.InputError, match="needs `cp` and `rolls`"):
        cubeworks.solve(model.graph)
