import re
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from cubeworks.models.errors import InputError
from cubeworks.models.result import Result, Status
from cubeworks.models.rolling.board import Board
from cubeworks.reports.plot import picture
from cubeworks.reports.sheet import Sheet
from support.dice import EXAMPLE, random_maze
from support.shown import (
    ODD_NAMES,
    classic,
    far,
    ploughed,
    random_foldings,
    rolled,
    routed,
    unsolved,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

RESULTS = {
    "classic": classic,
    "loop": lambda: next(one for one in random_foldings() if one.puzzle.loop),
    "tower": lambda: ploughed(1, 1, 40),
    "no folding": lambda: unsolved(classic().puzzle),
    "maze": lambda: rolled(random_maze(7)),
    "no rolls": lambda: routed(EXAMPLE, ""),
    "strip": lambda: routed(replace(EXAMPLE, goal=(0, 0), board=Board(height=3)), "R" * 90),
    "far": far,
    "no route": lambda: unsolved(EXAMPLE, status=Status.STOPPED),
}


def words_in(result):
    """Matplotlib puts each line of text in a comment before its outlines."""
    svg = picture(result, "svg")
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    return " ".join(re.findall(r"<!-- (.*) -->", svg.decode()))


@pytest.fixture
def labels(monkeypatch):
    """The text and centre of each label, in place of drawing it."""
    drawn = []
    monkeypatch.setattr(Sheet, "label", lambda _, text, at, *a, **k: drawn.append((text, at)))
    return drawn


@pytest.mark.parametrize("name", RESULTS)
def test_the_drawing_fills_the_sheet_and_keeps_off_its_edges(name):
    inked = (imread(BytesIO(picture(RESULTS[name](), "png"))) < 1).any(axis=2)
    assert inked.mean() > 0.02
    assert not (inked[:5].any() or inked[-5:].any() or inked[:, :5].any() or inked[:, -5:].any())


def test_the_layers_have_each_cubelet_in_its_place(labels):
    picture(classic(), "svg")
    after_captions = [text for text, _ in labels].index("layer 3") + 1
    spots = labels[after_captions : after_captions + 27]
    assert [text for text, _ in spots] == [str(k) for k in range(1, 28)]
    xs, ys = (sorted({round(at[i], 6) for _, at in spots}) for i in (0, 1))
    read = [(xs.index(round(x, 6)), ys.index(round(y, 6))) for _, (x, y) in spots]
    assert [(x % 3, y, x // 3) for x, y in read] == list(classic().cells)


def test_the_route_is_labelled_with_its_running_cost(labels):
    picture(routed(EXAMPLE, "FRFFRR"), "svg")
    assert "5 11 15 17 20 21 25 S G" in " ".join(text for text, _ in labels)


@pytest.mark.parametrize("name", [*ODD_NAMES, "蛇"])
def test_a_name_stays_text(name):
    words = words_in(Result(name=name, status=Status.INVALID, reason=name))
    escaped = name.replace("<", "&lt;").replace(">", "&gt;").replace("--", "- -")
    assert (escaped if name.isascii() and name.isprintable() else ascii(name)[1:-1]) in words


def test_the_reason_and_exact_costs_are_stated():
    assert "Unsolvable: parity" in words_in(unsolved(classic().puzzle, "parity"))
    assert f"{far().cost:,}" in words_in(far())
    stopped = replace(routed(EXAMPLE, "FR"), status=Status.STOPPED, cost=None, best_cost=15)
    assert "costs 15, in 2 rolls; it isn't proved" in words_in(stopped)


def test_the_same_result_gives_the_same_file():
    assert picture(ploughed(2, 2, 2), "svg") == picture(ploughed(2, 2, 2), "svg")


def test_a_notebook_shows_the_picture():
    assert ploughed(2, 2, 2)._repr_png_().startswith(b"\x89PNG")


def test_another_format_is_refused():
    with pytest.raises(InputError, match="png or svg, not 'gif'"):
        picture(classic(), "gif")
