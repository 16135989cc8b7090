"""Limits hold before and after the search too: in checking, in drawing and in writing."""

import json
import threading
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

import cubeworks
from cubeworks.models.errors import InputError, Stopped
from cubeworks.models.families import FAMILIES
from cubeworks.models.inputs.rolling.routes import read_route
from cubeworks.models.options import Options
from cubeworks.models.rolling import costs, frame
from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.run.solve import illustrated, judge
from cubeworks.models.search import Monitor, Search
from cubeworks.models.snake import backtrack, check
from cubeworks.reports import packing
from cubeworks.reports.outputs import Outputs
from cubeworks.reports.page import page
from support.dice import EXAMPLE
from support.shown import page_data, page_of, picture_words


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_check_heeds_the_time_limit_and_ctrl_c(cli):
    route = "FB" * 2_000_000
    ran = cli("check", "dice", route, "--time-limit", 0.01, "--json")
    assert (ran.status, ran.record["status"]) == (3, "stopped")
    assert "the time limit of 0.01 s ran out" in ran.err
    with pytest.raises(TimeoutError):
        cubeworks.check("dice", route, time_limit=0.01)
    (interrupt := threading.Event()).set()
    with pytest.raises(Stopped, match="Ctrl-C"):
        judge(EXAMPLE, route, Options(), Monitor(interrupt))


@pytest.mark.parametrize("route", ["FB" * 10_000, f"({'FRBL' * 1_000})9"], ids=["plain", "group"])
def test_checking_a_route_keeps_nothing_for_each_roll(route):
    puzzle = replace(EXAMPLE, goal=EXAMPLE.start)
    assert FAMILIES["rolling"].judge(puzzle, route, None).rolls >= 20_000
    assert peak_bytes(lambda: FAMILIES["rolling"].judge(puzzle, route, None)) < 300_000


@pytest.mark.parametrize(
    ("text", "route"),
    [("FFF2RX2B", "FFFFRRB"), ("(F2R)2L", "FFRFFRL"), ("(F0R10)", "R" * 10), ("FR*0L", "FL")],
)
def test_a_count_belongs_to_the_last_letter_of_a_run(text, route):
    assert read_route(text, (0, 0)) == route


def test_counts_cannot_swell_an_answer_past_its_limit():
    with pytest.raises(InputError, match="past the limit"):
        read_route("(F999B999)" * 2_100, (0, 0))


@pytest.mark.parametrize(("goal", "corner"), [((38, 38), 38 - 2), ((2, 2), 30 - 10)])
def test_a_vast_map_is_drawn_in_part_and_says_so(monkeypatch, goal, corner):
    monkeypatch.setattr(frame, "MOST_CELLS", 500)
    monkeypatch.setattr(frame, "PART_OF_A_MAP", 10)
    monkeypatch.setattr(costs, "COSTED_ON_A_MAP", 2)
    rows = tuple(tuple(WALL if (x, y) == (31, 29) else OPEN for x in range(60)) for y in range(60))
    puzzle = replace(EXAMPLE, start=(30, 30), goal=goal, board=Board(60, 60, rows))
    result = cubeworks.solve(puzzle, "astar")
    data = page_data(markup := page_of(result))
    (left, bottom), (width, height) = map(int, data["numbers"]["corner"]), data["numbers"]["size"]
    numbers, heat = (data[grid]["cells"].split(",") for grid in ("numbers", "costs"))
    assert len(numbers) == width * height <= 500 and left <= corner < left + width
    assert numbers.index("#") == (29 - bottom) * width + 31 - left
    beside = cubeworks.solve(replace(puzzle, goal=(32, 28)), "astar")
    assert (data["costs"]["corner"], len(heat), heat[4]) == (["28", "28"], 25, str(beside.cost))
    for words in (markup, picture_words(result)):
        assert "The map is too large, so only the part from" in words


@pytest.mark.parametrize("side", [40, 60], ids=["plain", "compiled"])
def test_a_heat_map_keeps_to_the_time_limit(side):
    puzzle = replace(EXAMPLE, board=Board(side, side, ((OPEN,) * side,) * side))
    result = illustrated(cubeworks.solve(puzzle), Search(Options(shown="page", time_limit=1e-9)))
    assert result.status == "solved" and set(result.heat.costs) == {frame.UNKNOWN}
    assert page_data(markup := page(result))["costs"] is None and "blank cells" in markup


@pytest.mark.parametrize("puzzles", ["tiny", "tiny dice classic --raw"])
def test_packed_foldings_are_written_just_as_plain_ones(cli, monkeypatch, puzzles):
    def written():
        ran = cli("solve", *puzzles.split(), "--all", "--json", "--csv", "o.csv")
        tables = [path.read_text() for path in sorted(Path().iterdir())]
        return [{**record, "seconds": 0} for record in ran.records], tables

    monkeypatch.setattr(packing, "PARCEL", 10**6)
    plain = written()
    monkeypatch.setattr(packing, "PARCEL", 2)
    assert written() == plain and len(plain[0][0]["foldings"]) == 3


def test_a_report_holds_little_for_each_cubelet(monkeypatch):
    monkeypatch.setattr(packing, "PARCEL", 50)
    one = cubeworks.solve("classic", all=True)
    result, outputs = replace(one, foldings=one.foldings * 500), Outputs(json=True, csv=Path("o"))
    assert json.loads("".join(outputs.report(result).json_pieces())) == result.to_dict()
    assert peak_bytes(lambda: outputs.report(result)) < 50 * 27 * 500


@pytest.mark.parametrize("answer", [None, "L399", "R399", "L398 U"])
def test_work_on_a_straight_chain_is_linear(monkeypatch, answer):
    module, sums = check if answer else backtrack, []
    puzzle = cubeworks.load({"chain": "S" * 398, "box": [1, 1, 400]})
    monkeypatch.setattr(module, "add", lambda a, b, add=module.add: sums.append(a) or add(a, b))
    if answer:
        assert cubeworks.check(puzzle, answer).legal == ("U" not in answer)
    else:
        assert cubeworks.solve(puzzle, "backtrack", count=True).count == 1
    assert 399 <= len(sums) < 150 * 400
