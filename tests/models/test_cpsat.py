"""Seeing the solver: its figures, parameters, log and model."""

import json
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import cubeworks
from cubeworks.models.snake.cpsat import solve
from support.snakes import brute_force, random_snake


def test_stats_and_the_workers_that_were_really_used(cli):
    stats = cli("solve", "classic", "--method", "cpsat", "--workers", 2, "--json").record["stats"]
    assert stats["variables"] > 27 * 27 and stats["workers"] == 2
    assert {"constraints", "conflicts", "branches", "build_seconds"} < set(stats)
    assert cubeworks.solve("tiny", "cpsat", workers=2, count=True).stats["workers"] == 1
    assert cubeworks.solve("tiny", params={"num_workers": 3}).workers == 3
    assert cubeworks.solve("tiny", "backtrack", workers=2).workers == 1
    graph, stats = cubeworks.build_graph("chessboard"), cubeworks.solve("chessboard", "graph").stats
    assert (stats["nodes"], stats["edges"]) == (len(graph), len(graph.edges))


def test_the_log_goes_to_standard_error_and_shows_the_parameters(cli):
    ran = cli("solve", "tiny", "--log", "--param", "search_branching=portfolio_search", "--json")
    assert ran.record["method"] == "cpsat" and "search_branching: PORTFOLIO_SEARCH" in ran.err


def test_parameters_in_python_may_be_values(capsys):
    params = {
        "search_branching": cp_model.FIXED_SEARCH,
        "cp_model_presolve": True,
        "subsolvers": ["fixed"],
    }
    assert cubeworks.solve("tiny", params=params, log=True).status == "solved"
    assert 'subsolvers: "fixed"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("tiny --param linearisation_level=2", "did you mean 'linearization_level'?"),
        ("tiny --param num_workers", "NAME=VALUE"),
        ("tiny --param num_workers=many", "takes a whole number"),
        ("tiny --param num_workers=-2", "rejected its parameters"),
        ("tiny --param cp_model_presolve=maybe", "TRUE or FALSE"),
        ("tiny --count --param num_workers=8", "would miss solutions"),
        ("tiny --count --param enumerate_all_solutions=false", "would miss solutions"),
        ("tiny --count --param check_drat_proof=true", "would miss solutions"),
        ("tiny --count --param use_probing_search=true", "or never end"),
        ("tiny --export m.mps", "which .mps doesn't mean"),
        ("tiny --export m.graphml", "which .graphml doesn't mean"),
        ("dice --export m.cnf", "written as GraphML"),
        ("dice --sieve", "no use for --sieve"),
        ("tiny --method backtrack --log", "no use for --log"),
        ("dice --param num_workers=1", "no use for --param"),
        ("tiny dice --export m.txt", "one puzzle"),
    ],
)
def test_bad_settings(cli, options, words):
    ran = cli("solve", *options.split())
    assert ran.status == 2 and words in ran.err


@pytest.mark.parametrize("param", ["stop_after_first_solution=true", "max_time_in_seconds=0"])
def test_a_limit_among_the_parameters_proves_nothing(cli, param):
    record = cli("solve", "cubra-red", "--count", "--param", param, "--json").record
    assert record["status"] == "stopped" and "count" not in record


@pytest.mark.parametrize("scale", [10**15 + 1, 0.25])
def test_the_objective_is_exact(scale):
    model = cubeworks.build_model("classic")
    model.cp.maximize(sum(at * scale * 5 * z for (_, _, z), at in model.at[0].items()))
    result = cubeworks.solve(model)
    assert (result.status, result.objective, result.bound) == ("solved", 10 * scale, 10 * scale)


def test_export_writes_the_model_that_is_solved(cli):
    assert cli("solve", "tiny", "--export", "a.txt").status == 0
    cubeworks.export(cubeworks.build_model("tiny", symmetry_breaking=True), "b.txt")
    assert Path("a.txt").read_text() == Path("b.txt").read_text()
    cubeworks.solve("chessboard", export="a.graphml")
    cubeworks.export(cubeworks.build_graph("chessboard"), "b.graphml")
    assert Path("a.graphml").read_text() == Path("b.graphml").read_text()


def test_a_count_in_parts_has_each_folding_once(monkeypatch):
    monkeypatch.setattr(solve, "SPLIT_FROM", 0)
    results = [
        (cubeworks.solve(puzzle, "cpsat", count=True, workers=2), brute_force(puzzle))
        for puzzle in map(random_snake, range(25))
    ]
    assert all((result.count, result.distinct) == known for result, known in results)
    assert any(result.workers == 2 for result, _ in results)


def test_hints_that_are_held_to_break_no_symmetry():
    for folding in cubeworks.load("classic").shape.images(cubeworks.solve("classic").cells)[::16]:
        model = cubeworks.build_model("classic")
        for cubelet, cell in zip(model.at, folding, strict=True):
            model.cp.add_hint(cubelet[cell], 1)
        result = cubeworks.solve(model, params={"fix_variables_to_their_hinted_value": True})
        assert result.cells == tuple(folding)


def test_a_full_temporary_folder_only_leaves_the_symmetries_unbroken(monkeypatch):
    monkeypatch.setattr(cp_model.CpModel, "export_to_file", lambda _, path: Path(path).touch())
    result = cubeworks.solve("tiny", "cpsat", count=True)
    assert (result.count, result.applied["symmetries"]) == (3, 1)


def test_a_list_of_words_and_infinity_as_parameters(cli):
    restarts = "restart_algorithms=LUBY_RESTART,no_restart"
    ran = cli("solve", "tiny", "--param", restarts, "--param", "max_time_in_seconds=inf", "--json")
    applied = json.loads(ran.out, parse_constant=pytest.fail)["applied"]["parameters"]
    assert applied["restart_algorithms"] == ["LUBY_RESTART", "NO_RESTART"]
    assert applied["max_time_in_seconds"] == "inf"
    assert "LUBY_RESTART or" in cli("solve", "tiny", "--param", "restart_algorithms=x").err
