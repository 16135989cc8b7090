"""`[data]` is a rule that our methods can't read, so they pass over it only when they are named."""

import pytest

import cubeworks
from support.cases import ROOT

PUZZLE, MODEL = (ROOT / f"models/examples/colours.{suffix}" for suffix in ("toml", "py"))


@pytest.mark.parametrize(
    "command",
    ["solve", "solve --count --jobs 2", "solve --log", "solve --twists", "compare", "check RFU"],
)
def test_nothing_of_ours_runs_unless_it_is_named(cli, command):
    name, *more = command.split()
    ran = cli(name, PUZZLE, *more)
    assert ran.status == 2 and "name its model" in ran.err


def test_nor_in_python():
    for refusing in (cubeworks.solve, cubeworks.compare, lambda p: cubeworks.check(p, "RFU")):
        with pytest.raises(cubeworks.InputError, match="name its model"):
            refusing(PUZZLE)
    with pytest.raises(cubeworks.InputError, match="name its model"):
        cubeworks.costs(cubeworks.load("marsh").to_dict() | {"data": {"toll": 1}})


def test_a_named_method_leaves_the_data_out_and_the_model_obeys_it():
    plain = cubeworks.solve(PUZZLE, "backtrack", all=True)
    assert plain.count == 10 and "[data] plays no part" in plain.assumed[0]
    assert cubeworks.solve(PUZZLE, MODEL, count=True).count == 5
    assert not all(cubeworks.check(PUZZLE, cells, method=MODEL) for cells in plain.foldings)
