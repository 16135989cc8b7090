"""`compare`: its table, its page and the scaling report."""

import csv
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks.models.options import Options
from cubeworks.models.run.compare import scaling
from cubeworks.models.run.compare.contest import Contest
from cubeworks.models.run.methods import METHODS
from cubeworks.models.search import Monitor
from cubeworks.reports.compare.growth import fit
from cubeworks.reports.compare.scaling import write
from cubeworks.reports.outputs import Outputs
from support import liars


def table(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def test_every_fitting_method_gets_a_row_and_per_cell_is_marked(cli):
    ran = cli("compare", "dice", "--repeats", 2, "--csv", "c.csv")
    rows = {row["method"]: row for row in table("c.csv")}
    assert ran.status == 0
    assert {
        method: (row["status"], row["answer"], row["agrees"]) for method, row in rows.items()
    } == {
        **dict.fromkeys(["graph", "dijkstra", "astar", "flow"], ("solved", "25", "True")),
        "per-cell": ("wrong", "22", "False"),
    }
    assert "RRFFFR really costs 26, not the 22 that is claimed; the optimum is 25" in ran.words
    assert all(
        row["runs"] == "2" and int(row["effort"]) > 0 and row["ortools"] for row in rows.values()
    )


def test_a_time_out_is_a_row_and_unsolvable_is_no_failure(cli):
    Path("none.txt").write_text("S" * 25)
    options = "--methods backtrack,beam --count --time-limit 0.3 --repeats 1 --csv c.csv"
    assert cli("compare", "giant", "none.txt", *options.split()).status == 0  # it would take years
    assert [(row["status"], row["answer"]) for row in table("c.csv")] == [
        *[("stopped", ""), ("invalid", "")],
        *[("unsolvable", "0"), ("invalid", "")],
    ]


def test_exact_methods_that_disagree_are_our_failure(cli, monkeypatch):
    dearer = liars.lying("astar", liars.dearer)
    monkeypatch.setitem(METHODS, "astar", dearer)
    ran = cli("compare", "dice", "--methods", "astar,dijkstra")
    assert ran.status == 4
    assert "astar: the optimum is 25" in ran.out


def test_a_variant_takes_part_and_its_memory_counts():
    def hungry(puzzle):
        model = cubeworks.build_model(puzzle)
        model.cp.add(model.at[0][0, 0, 0] == 1)
        bytearray(b"x") * 80_000_000
        return model

    found = cubeworks.compare(
        ["tiny"], ["backtrack"], variants={"mine": hungry}, count=True, repeats=1
    )
    assert list(found["method"]) == ["backtrack", "mine"]
    assert list(found["answer"]) == [3, 3]
    assert found["peak_mb"][0] < 20 < 70 < found["peak_mb"][1]


def test_the_page(cli, open_html):
    Path("p.toml").write_text('name = "=<script>alert(1)</script>"\nchain = "TTTTTT"')
    assert (
        cli(
            "compare", "p.toml", "--methods", "backtrack", "--html", "c.html", "--csv", "c.csv"
        ).status
        == 0
    )
    assert table("c.csv")[0]["name"].startswith("'=")
    tab = open_html(Path("c.html").read_text(encoding="utf-8"))
    assert tab.inner_text("h2") == "=<script>alert(1)</script>"
    assert tab.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]


@pytest.mark.parametrize(("exponential", "expected"), [(False, "n^2.00"), (True, "3.00^n")])
def test_fitted_growth(exponential, expected):
    sizes = [2, 4, 8, 16]
    runs = pd.DataFrame(
        {"size": sizes, "effort": [3**n if exponential else 7 * n * n for n in sizes]}
    )
    assert fit(runs, "effort", exponential) == expected


def test_the_scaling_report(tmp_path):
    contest = Contest(options=Options(time_limit=5), methods=["backtrack", "astar"], repeats=1)
    series = [replace(one, sizes=one.sizes[:3]) for one in scaling.SERIES]
    folder, page = tmp_path / "out", tmp_path / "report.html"
    study = scaling.study(contest, Monitor(), series)
    (outputs := Outputs(html=page, out=folder)).check()
    assert not study.failed and "Wrote" in write(study, contest, outputs)
    words = " ".join((folder / "README.md").read_text(encoding="utf-8").split())
    assert "too low on 69, right on 46 and too high on 6" in words
    for name in ("snake", "board", "plane", "depths", "per-cell"):
        assert f"({name}.png)" in words and (folder / f"{name}.png").exists()
        assert table(folder / f"{name}.csv") == table(tmp_path / f"report-{name}.csv") != []
    assert [row["size"] for row in table(folder / "board.csv")] == ["16", "64", "256"]
    assert page.read_text(encoding="utf-8").count("<img") == 5
