"""The pages in Chromium. `scene.painted` holds the boxes of the latest frame."""

import json
from dataclasses import replace
from itertools import combinations, pairwise
from math import dist

import pytest

from cubeworks.models.result import Status, Suggestion
from cubeworks.models.rolling.board import OPEN, WALL, Board
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import SIDES, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.snake.shape import subtract
from cubeworks.reports.rolling import page as rolling_page
from support.dice import EXAMPLE
from support.shown import (
    ODD_NAMES,
    classic,
    example,
    far,
    page_of,
    ploughed,
    random_foldings,
    routed,
    solved,
    unsolved,
)
from support.snakes import joints_of, placements

CUBELETS = "scene.painted.filter((box) => 'cubelet' in box).sort((a, b) => a.cubelet - b.cubelet)"
DIE = "scene.painted.find((box) => box.label)"
ROWS = ((OPEN, OPEN, 7), (OPEN, WALL, OPEN), (OPEN, OPEN, WALL))
MAZE = RollingPuzzle(
    EXAMPLE.die, (0, 0), (2, 1), ((0, 1),), Board(3, 3, ROWS, frozenset({((0, 2), (1, 2))}))
)


@pytest.fixture
def show(open_html):
    return lambda result, **options: open_html(page_of(result), **options)


def centres(tab):
    return [tuple(at) for at in tab.evaluate(f"{CUBELETS}.map((box) => box.centre)")]


def assert_folded(tab, puzzle, cells):
    assert [tuple(round(at, 9) for at in centre) for centre in centres(tab)] == [
        subtract(cell, puzzle.shape.corner) for cell in cells
    ]


def press(tab, name):
    """Without waiting for the button to stand still, which takes several frames."""
    tab.get_by_role("button", name=name).click(force=True)


def pixels(tab):
    return tab.evaluate("scene.canvas.toDataURL()")


def pixel_of(tab, point):
    box = tab.locator("canvas").bounding_box()
    x, y = tab.evaluate("(point) => scene.pixel(point)", point)
    return box["x"] + x, box["y"] + y


def test_the_last_step_draws_the_checked_folding(show):
    odd = [
        next(one for one in random_foldings() if features <= set(one.puzzle.features))
        for features in ({"loop", "slots", "shape"}, {"pins"})
    ]
    for result in (ploughed(1, 1, 2), *odd):
        tab = show(result)
        tab.keyboard.press("End")
        assert_folded(tab, result.puzzle, result.cells)


def test_the_colours_alternate_and_the_exploded_view_shows_the_cord(show):
    tab = show(classic())
    tab.keyboard.press("End")
    assert_folded(tab, classic().puzzle, classic().cells)
    tab.keyboard.press("n")
    tops = {k: [x, y, 2.5] for k, (x, y, z) in enumerate(classic().cells) if z == 2}
    redness = """(points) => {
        const {data, width} = scene.pen.getImageData(0, 0, scene.width, scene.height);
        const places = points.map((point) => scene.pixel(point).map(Math.round));
        return places.map(([x, y]) => 4 * (y * width + x)).map((at) => data[at] - data[at + 1]);
    }"""
    assert [red > 64 for red in tab.evaluate(redness, [*tops.values()])] == [k % 2 for k in tops]
    tab.keyboard.press("e")
    assert min(dist(a, b) for a, b in pairwise(centres(tab))) > 1.5
    assert tab.evaluate("scene.painted.length") == 27 + 26


def test_each_step_is_one_swivel_of_an_unbroken_chain_and_nothing_passes_through_anything(show):
    result = classic()
    tab = show(result)
    flat = centres(tab)
    assert joints_of(flat) == result.puzzle.chain and len({z for _, _, z in flat}) == 1
    quarters = "Array.from({length: 61}, (_, k) => chain.pose(k / 4).map((one) => one.centre))"
    poses = json.loads(tab.evaluate(f"JSON.stringify({quarters})"))
    for pose in poses:
        assert [dist(a, b) for a, b in pairwise(pose)] == pytest.approx([1] * 26)
        assert min(dist(a, b) for a, b in combinations(pose, 2)) == pytest.approx(1)
    for before, after in pairwise(poses):
        moved = [k for k in range(27) if dist(before[k], after[k]) > 1e-9]
        if moved:  # the tail turns as one rigid piece, by an eighth of a turn at most
            rigid = dist(before[moved[0]], before[-1])
            assert dist(after[moved[0]], after[-1]) == pytest.approx(rigid)
            assert dist(before[moved[0]], after[moved[0]]) < 0.8


def test_a_locked_folding_says_so_and_its_steps_leave_the_tail_faint(show):
    tab = show(replace(classic(), locked=True))
    assert tab.text_content(".status.locked") == "locked" and "proved" in tab.text_content(
        "#caveat"
    )
    assert "no real toy can be twisted into this folding" in tab.text_content("header #verdict")
    tab.keyboard.press("c")
    press(tab, "6. point 10-11")
    words = "point 10-11 down, ending on top of cubelet 6 [blocked]"
    assert tab.text_content("#words") == words
    assert tab.evaluate(f"{CUBELETS}.filter((box) => box.rim).map((box) => box.cubelet)") == [9, 10]
    solid = tab.evaluate(f"{CUBELETS}.filter((box) => box.alpha > 0.2).map((box) => box.cubelet)")
    assert solid == list(range(11))
    assert sorted(tab.locator("#layers .current").all_text_contents()) == ["10", "11"]


def test_the_buttons_the_keys_and_the_slider_step(show):
    tab = show(ploughed(2, 2, 2))
    for button, key, step in [
        ("Next step", "ArrowRight", 4),
        ("Last step", "End", 7),
        ("Previous step", "ArrowLeft", 2),
        ("First step", "Home", 0),
    ]:
        tab.evaluate("player.go(3)")
        press(tab, button)
        assert tab.evaluate("[byId('counter').textContent, player.go(3)][0]") == f"{step} / 7"
        tab.keyboard.press(key)
        assert tab.evaluate("player.step") == step
    tab.press("#slider", "ArrowRight")
    assert tab.text_content("#counter") == "1 / 7"


def test_playing_pauses_and_runs_to_the_end(show):
    result = ploughed(2, 2, 2)
    tab = show(result, animated=True)
    tab.evaluate("player.pace = 1e6")
    tab.keyboard.press("Space")
    press(tab, "Pause")
    assert tab.evaluate("[player.step, player.playing]") == [1, False]
    tab.evaluate("player.pace = 30")
    press(tab, "Play")
    press(tab, "Fast")
    tab.wait_for_function("!player.playing")
    assert_folded(tab, result.puzzle, result.cells)


def test_the_view_turns_pans_zooms_and_resets(show):
    tab = show(ploughed(2, 2, 2))
    tab.keyboard.press("End")
    views = [pixels(tab)]
    x, y = pixel_of(tab, [0, 0, 0])
    tab.mouse.move(x, y)
    tab.mouse.down()
    tab.mouse.move(x + 60, y + 20)
    tab.mouse.up()
    views.append(pixels(tab))
    for key in ("a", "s", "+", "Shift+D"):
        tab.keyboard.press(key)
        views.append(pixels(tab))
    assert len(set(views)) == 6
    press(tab, "Reset the view")
    assert pixels(tab) == views[0]


def test_the_chooser_shows_each_folding_and_says_when_it_is_cut_short(show):
    result = ploughed(2, 2, 2)
    foldings = tuple(placements(result.puzzle))
    tab = show(replace(result, foldings=foldings * 5))
    assert f"first 200 of the {len(foldings) * 5:,} foldings" in tab.text_content("#capped")
    tab.keyboard.press("End")
    for index in (3, len(foldings) - 1):
        tab.select_option("#chooser", index=index, force=True)
        assert_folded(tab, result.puzzle, foldings[index])


def marked(tab):
    return tab.evaluate(f"{CUBELETS}.filter((box) => box.rim).map((box) => box.cubelet + 1)")


def test_a_conflict_is_marked_on_the_chain(show):
    tab = show(replace(unsolved(classic().puzzle), conflict="?T?T" + "?" * 21, conflict_pins=(9,)))
    assert marked(tab) == [3, 5, 9] and "with the conflict marked" in tab.text_content("#words")
    assert "lies in 2 joints and 1 pin" in tab.text_content("header")


def test_a_toy_that_is_stuck_is_shown_as_it_is_folded_with_what_to_undo(show):
    result = solved("classic", folded="RFLURUL")
    tab = show(result)
    cells = centres(tab)
    assert tuple(map(subtract, cells[1:], cells)) == result.puzzle.folded
    assert marked(tab) == [11, 12] and "undo cubelets 11-12, which" in tab.text_content("#words")
    assert "use --folded RRFFLLUUR" in tab.text_content("header")


@pytest.mark.parametrize(
    ("name", "moves", "placed"), [("necklace", "RFU", 4), ("classic", "RFLU", 9)]
)
def test_a_half_folded_toy_goes_on_from_where_it_is(show, name, moves, placed):
    result = solved(name, folded=moves)
    tab = show(result)
    assert tab.evaluate("player.step") == tab.text_content("#steps").count("[done]") == 3
    assert tab.text_content("#words").startswith(f"Cubelets 1-{placed} are folded already")
    assert centres(tab)[:placed] == list(result.cells[:placed])
    assert "Lay the chain" not in tab.inner_text("body")


def test_a_folding_that_only_its_own_checker_takes_is_shown_without_steps(show):
    cells = tuple(sorted(classic().cells))
    tab = show(replace(classic(), cells=cells, checker="mine.py", own_rules=True))
    assert tab.get_attribute("#explode", "aria-pressed") == "true"
    tab.keyboard.press("e")
    assert centres(tab) == list(cells) and tab.is_hidden("#player") and tab.is_hidden("#guide")


def test_the_chooser_plays_each_of_the_best_routes(show):
    result = solved("harris-closed", all=True)
    tab = show(result)
    assert tab.locator("#chooser option").count() == result.count > 3
    for index, route in enumerate(result.routes):
        tab.select_option("#chooser", index=index, force=True)
        played = tab.evaluate("steps.map(({cells}) => cells[0].map(Number))")
        assert list(map(tuple, played)) == route.cells(result.puzzle.start)
        assert tab.text_content("#route").endswith(route)


def test_a_piece_of_ones_own_covers_its_cells_and_has_no_die_and_no_heat_map(show):
    result = replace(example("block"), drawings=None)
    tab = show(result)
    for number in (1, 3, result.rolls):
        slabs = """scene.painted.filter((box) => box.rim).map(({centre}) =>
            board.origin.map((at, i) => Number(at) + centre[i]))"""
        tab.evaluate(f"player.go({number})")
        assert sorted(tab.evaluate(slabs)) == result.trail[number]["cells"]
    assert tab.is_hidden("#net") and tab.is_hidden("#heat")
    tab = show(replace(result, trail=None, states=None))
    tab.keyboard.press("End")
    assert tab.text_content("#words") == "Roll F: cost 14. Done!"
    assert not tab.evaluate("scene.painted.some((box) => box.rim)")


@pytest.mark.parametrize(
    "result",
    [
        routed(MAZE, ""),
        far(),
        routed(replace(EXAMPLE, goal=(0, 0), board=Board(height=3)), "(RRBRRF)1000000000000"),
        routed(replace(EXAMPLE, die=Die(*(2**60 + k for k in range(6)))), "FFR" * 340),
    ],
    ids=["empty", "far", "strip", "long, with huge faces"],
)
def test_the_die_ends_on_the_goal_as_the_checker_has_it(show, result, monkeypatch):
    monkeypatch.setattr(rolling_page, "MOST_STEPS", 100)
    end = replay(result.puzzle, Route.parse(result.route)).steps[-1]
    tab = show(result)
    tab.keyboard.press("End")
    assert tab.text_content("#cost") == f"{result.cost:,}"
    assert str(end.cell) in tab.text_content("#words")
    net = tab.evaluate(f"{list(SIDES)}.map((side) => byId(side).firstChild.textContent)")
    assert list(map(int, net)) == list(end.die)
    assert tab.evaluate("board.origin.map(String)") == [str(at) for at in end.cell]
    assert tab.evaluate(f"{DIE}.centre")[:2] == [0, 0]
    faces = tab.evaluate(f"[[2, 1], [1, -1], [0, 1]].map((face) => {DIE}.label(...face))")
    assert faces == [str(end.die.top), str(end.die.front), str(end.die.right)]
    assert tab.evaluate("steps.some(({leap}) => leap)") == (result.rolls > 1000)
    tab.keyboard.press("f")
    assert tab.evaluate(f"{DIE}.centre")[:2] == [0, 0]


def test_a_die_tips_onto_the_faces_of_the_next_step_and_leaps_over_a_repeated_group(show):
    tab = show(routed(EXAMPLE, "FRBL(FFRR)5000"), animated=True)
    on_top = """(position) => {
        const die = pieceAt(board, position)[0];
        const axis = die.axes.findIndex((way) => Math.abs(way[2]) > 0.99);
        return die.label(axis, Math.sign(die.axes[axis][2]));
    }"""
    steps = replay(EXAMPLE, Route.parse("FRBL")).steps
    assert [int(tab.evaluate(on_top, k - 1e-6)) for k in range(1, 5)] == [
        step.die.top for step in steps[1:]
    ]
    tab.evaluate("player.pace = 50, player.go(16)")
    tab.keyboard.press("ArrowRight")
    tab.wait_for_function("player.position === 17")
    assert tab.text_content("#words").startswith("Leap over 19,976 rolls, FFRR 4,994 times")


def test_the_board_has_its_walls_fences_numbers_and_heat(show):
    tab = show(routed(MAZE, "FBRRF"))
    others = tab.evaluate("scene.painted.filter((box) => !box.label).map((box) => box.centre)")
    assert sorted(centre[:2] for centre in others) == [[0.5, 2], [1, 1], [2, 2]]
    tab.mouse.move(*pixel_of(tab, [2, 0, 0]))
    assert tab.text_content("#pointed") == "(2, 0): number 7, cheapest cost 23"
    tab.mouse.move(*pixel_of(tab, [1, 1, 0]))
    assert tab.text_content("#pointed") == "(1, 1): a wall"
    heated = pixels(tab)
    press(tab, "Heat map")
    assert pixels(tab) != heated


def test_without_an_answer_the_puzzle_and_the_reason_show(show):
    slips = (Suggestion("STST", "a miscount at cubelet 3"),)
    tab = show(replace(unsolved(classic().puzzle, "parity"), suggestions=slips))
    assert tab.text_content("#verdict") == "Unsolvable: parity."
    assert joints_of(centres(tab)) == classic().puzzle.chain
    assert "layer" not in tab.inner_text("body").lower() and tab.is_hidden("#player-keys")
    assert tab.is_hidden("#chooser")
    assert tab.is_hidden("#player") and "a miscount" in tab.text_content("aside")
    tab = show(unsolved(MAZE, "time ran out", Status.STOPPED))
    assert tab.text_content("#verdict") == "Stopped: time ran out."
    assert tab.evaluate("scene.painted.length") == 4
    assert "Done" not in tab.text_content("#words") and tab.is_hidden("#player-keys")


def test_a_name_stays_text(show):
    name = " ".join(ODD_NAMES)
    shown = name.replace("\x00\x1b[2J\n", r"\x00\x1b[2J\n")
    for result in (ploughed(1, 1, 2), example("block")):
        data = {name: name}
        result = replace(result, puzzle=replace(result.puzzle, data=data), values=data)
        result = replace(
            result, drawings=None, assumed=(name,), states=(data,), checker=result.checker and name
        )
        tab = show(replace(result, name=name, reason=name, status=Status.STOPPED))
        assert tab.text_content("h1") == shown
        assert tab.text_content("#verdict") == f"Stopped: {shown}."
        assert tab.title().startswith(shown)
