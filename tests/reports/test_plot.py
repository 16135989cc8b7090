import os
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

import cubeworks
from cubeworks.models.result import Status
from cubeworks.models.rolling.board import Board
from cubeworks.reports import patches
from cubeworks.reports.plot import picture
from cubeworks.reports.rolling import plot as rolling
from cubeworks.reports.snake import plot as snake
from support.dice import EXAMPLE
from support.shown import (
    ODD_NAMES,
    classic,
    example,
    far,
    figure_of,
    picture_words,
    ploughed,
    routed,
    solved,
    unsolved,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

THINGS = {
    "snake": lambda: ploughed(1, 1, 4).puzzle,
    "far": far,
    "own puzzle": lambda: example("block").puzzle,
}


@pytest.fixture
def labels(monkeypatch):
    """The text, centre and colour of each piece of lettering."""
    drawn = []

    def lettering(text, centre, size, colour=patches.INK, *more, **named):
        drawn.append((str(text), centre, colour))
        return patches.lettering(text, centre, size, colour, *more, **named)

    for family in (snake, rolling):
        monkeypatch.setattr(family, "lettering", lettering)
    return drawn


@pytest.mark.parametrize("name", THINGS)
def test_a_notebook_shows_a_picture_that_keeps_off_its_edges(name):
    inked = (imread(BytesIO(THINGS[name]()._repr_png_())) < 1).any(axis=2)
    assert inked.mean() > 0.02
    assert not (inked[:5].any() or inked[-5:].any() or inked[:, :5].any() or inked[:, -5:].any())


def test_a_long_strip_is_drawn_thick_enough_to_see():
    result = routed(replace(EXAMPLE, goal=(0, 0), board=Board(height=3)), "R" * 90)
    assert figure_of(result).axes[0].get_box_aspect() == 0.1


def test_the_layers_have_each_cubelet_in_its_place(labels):
    figure_of(classic())
    spots = labels[[text for text, *_ in labels].index("layer 3") + 1 :]
    assert [text for text, *_ in spots] == [str(k) for k in range(1, 28)]
    xs, ys = (sorted({at[i] for _, at, _ in spots}) for i in (0, 1))
    read = [(xs.index(x), ys.index(y)) for _, (x, y), _ in spots]
    assert [(x % 3, y, x // 3) for x, y in read] == list(classic().cells)


def test_a_conflict_and_what_to_undo_are_marked(labels):
    conflict = replace(unsolved(classic().puzzle), conflict="?T?T" + "?" * 21, conflict_pins=(9,))
    for result, marked in ((conflict, "3 5 9"), (solved("classic", folded="RFLURUL"), "11 12")):
        labels.clear()
        figure_of(result)
        assert {text for text, _, ink in labels if ink == snake.MARKED.ink} == {*marked.split()}


def test_the_route_is_labelled_with_its_running_cost(labels):
    figure_of(routed(EXAMPLE, "FRFFRR"))
    discs = [(text, at) for text, at, ink in labels if ink == "white"][:7]
    assert " ".join(text for text, _ in discs) == "5 11 15 17 20 21 25"
    assert (discs[0][1], discs[-1][1]) == ((2, 2), (5, 5))


def test_a_piece_of_ones_own_is_drawn_from_its_nodes():
    result = replace(example("block"), drawings=None)
    (board,) = figure_of(result).axes
    middles = [np.mean(node["cells"], axis=0) for node in result.trail]
    assert np.array_equal(board.lines[0].get_xydata()[1:], middles)


def test_the_heat_map_lies_under_its_cells():
    (heat, walls), costs = figure_of(solved("marsh")).axes[0].images, cubeworks.costs("marsh")
    assert list(heat.get_extent()) == list(walls.get_extent()) == [-0.5, 9.5, -0.5, 6.5]
    assert heat.origin == "lower" and (heat.norm.vmin, heat.norm.vmax) == (5, 75)
    assert list(heat.get_array().filled(-1).ravel()) == list(costs["cost"].fillna(-1))


def test_a_name_stays_text_and_the_same_result_gives_the_same_file():
    result = replace(unsolved(ploughed(1, 1, 2).puzzle), name=" ".join([*ODD_NAMES, "蛇"]))
    assert r"</script><!-- $\frac{x$ and $x$ a\x00\x1b[2J\nb \u86c7" in picture_words(result)
    assert ElementTree.fromstring(svg := picture(result, "svg")).tag.endswith("svg")
    assert picture(replace(result, seconds=1.5, effort=3), "svg") == svg


def test_the_reason_and_exact_costs_are_stated():
    assert "Unsolvable: parity" in picture_words(unsolved(EXAMPLE, "parity"))
    assert f"{far().cost:,}" in picture_words(far())
    stopped = replace(routed(EXAMPLE, "FR"), status=Status.STOPPED, cost=None, best_cost=15)
    assert "costs 15, in 2 rolls; it isn't proved" in picture_words(stopped)


@pytest.mark.parametrize(
    "command",
    ["solve tiny --plot out.svg", "compare tiny --methods backtrack --repeats 1 --html out.html"],
)
def test_a_command_that_a_notebook_starts_draws_without_the_notebooks_backend(process, command):
    backend = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    assert process(*command.split(), env=os.environ | backend).status == 0
    assert Path(command.split()[-1]).stat().st_size > 10_000
