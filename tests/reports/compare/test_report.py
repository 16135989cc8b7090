"""The report of a comparison shows true figures, and all of them on a phone."""

import re
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.colors import to_hex

import cubeworks
from cubeworks.reports.compare import page
from support.browsers import DESKTOP, PHONE

ALL_ON_SCREEN = """cells => cells.every(cell => {
    const {left, right} = cell.getBoundingClientRect();
    return left >= 0 && right <= innerWidth && cell.scrollWidth <= cell.clientWidth + 1;
})"""


def test_the_terminal_and_the_summary_give_the_par2_of_the_times(cli):
    ran = cli("compare", "dice", "marsh", "--repeats", 1, "--csv", "r.csv", "--summary", "s.csv")
    runs, summary = pd.read_csv("r.csv"), pd.read_csv("s.csv").set_index("method")
    fastest = runs[runs["agrees"]].groupby("name")["seconds"].min()
    assert summary["par2"]["virtual best"] == pytest.approx(fastest.mean())
    for method, par2 in summary["par2"].items():
        assert re.search(rf"^ *{method} +\d of \d +\d +\d +{par2:.4f}$", ran.out, re.MULTILINE)
    assert "flow was not run on Marsh: it doesn't handle" in ran.words
    assert "Left blank: model, where a method built no model." in ran.words


def tied_runs():
    rows = [
        {"puzzle": n, "method": method, "seconds": n / 10, "variables": size}
        for n in range(1, 16)
        for method, size in {"search": None, "one": 10, "other": 20}.items()
    ]
    fixed = {"kind": "snake", "name": "a", "file": None, "status": "solved", "agrees": True}
    return pd.DataFrame(rows).assign(**fixed, time_limit=10)


@pytest.mark.parametrize(("chart", "end"), [("cactus", (1.5, 15)), ("profile", (1, 100))])
def test_lines_that_tie_are_drawn_at_their_true_values(chart, end):
    (axes,) = cubeworks.plot(tied_runs(), chart).axes
    for line in axes.lines:
        drawn = line.get_transform().transform(line.get_xydata()[-1])
        assert tuple(axes.transData.inverted().transform(drawn)) == pytest.approx(end)
    assert len({line.get_linewidth() for line in axes.lines}) == len(axes.lines) >= 3


def colours_of(figure):
    lines = [line for axes in figure.axes for line in axes.lines]
    named = [line for line in lines if not line.get_label().startswith("_")]
    return {line.get_label().split(":")[0]: to_hex(line.get_color()) for line in named}


def test_a_method_keeps_its_colour_from_chart_to_chart():
    cactus, size = (colours_of(cubeworks.plot(tied_runs(), chart)) for chart in ("cactus", "size"))
    assert size == {method: cactus[method] for method in ("one", "other")}
    assert len(set(cactus.values())) == 4


def test_the_page_shows_every_method_and_why_a_run_is_wrong(cli, open_html, monkeypatch):
    monkeypatch.setattr(page, "CHARTED", 1)
    options = "--repeats 1 --seeds 3 --html c.html --out notes"
    assert cli("compare", "dice", "marsh", *options.split()).status == 0
    html = Path("c.html").read_text(encoding="utf-8")
    tab = open_html(html, PHONE)
    shown = tab.inner_text("main")
    assert tab.locator("details:not([open])").count() == 6
    assert "dice, seed 0, per-cell: the route RRFFFR really costs 26" in shown
    assert "forgets how the die stands" in shown and "grid was not run on dice" in shown
    captions = tab.locator("details[open] figcaption").all_inner_texts()
    assert [words.split(" ")[0] for words in captions] == ["Cactus", "Performance", "Model"]
    times = tab.locator("details").nth(1)
    assert (times.locator(".fastest").count(), times.locator(".wrong").count()) == (6, 3)
    label = times.locator(".fastest").first.evaluate("c => getComputedStyle(c, ':before').content")
    assert label.strip('"') in ("astar", "dijkstra", "flow")

    tab.evaluate("document.querySelectorAll('details').forEach(section => section.open = true)")
    assert tab.locator("td").evaluate_all(ALL_ON_SCREEN)
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert open_html(html, DESKTOP).locator("thead").nth(1).is_visible()
    assert "(rolling-cactus.png)" in Path("notes/README.md").read_text(encoding="utf-8")
