"""The pages under fingers, mouse and keys, in Chromium and in Firefox.

`scene.lettered` holds the lettering of the latest frame, with its pixel and its size in pixels.
"""

from dataclasses import replace
from functools import cache
from math import dist

import pytest

import cubeworks
from cubeworks.reports.page import page
from support.shown import classic, ploughed, unsolved
from support.snakes import placements


@cache
def bundled(name):
    return page(cubeworks.solve(name))


@cache
def chooser():
    result = ploughed(2, 2, 2)
    return page(replace(result, foldings=tuple(placements(result.puzzle))))


def lettering(tab):
    """What is written inside the canvas."""
    width, height = tab.evaluate("[scene.width, scene.height]")
    written = tab.evaluate("scene.lettered")
    return [one for one in written if 0 < one["pixel"][0] < width and 0 < one["pixel"][1] < height]


def test_two_fingers_zoom_about_their_middle_and_pan(visitor):
    tab = visitor.open(bundled("marsh"), phone=True)
    x, y = tab.pixel_of([5, 3, 0])
    yaw = tab.evaluate("scene.yaw")
    tab.touch(*([(x + side * gap, y) for gap in (30, 45, 60)] for side in (-1, 1)))
    assert tab.evaluate("scene.zoom") == pytest.approx(2, abs=0.05)
    assert tab.pixel_of([5, 3, 0]) == pytest.approx([x, y], abs=2)
    tab.touch(*([(x + side + by, y + by) for by in (0, 20, 40)] for side in (-40, 40)))
    assert tab.pixel_of([5, 3, 0]) == pytest.approx([x + 40, y + 40], abs=2)
    assert tab.evaluate("scene.yaw") == yaw
    tab.touch([(x, y), (x + 30, y), (x + 60, y)])
    assert tab.evaluate("scene.yaw") == pytest.approx(yaw - 0.5, abs=0.02)


def test_shift_pans_with_the_mouse_or_the_keys(visitor):
    tab = visitor.open(chooser())
    x, y = tab.pixel_of([0, 0, 0])
    tab.drag([(300, 300), (350, 320)], shift=True)
    tab.press("Shift+D")
    assert tab.pixel_of([0, 0, 0]) == pytest.approx([x + 50 - 40, y + 20], abs=1)
    tab.press("0")
    assert tab.pixel_of([0, 0, 0]) == pytest.approx([x, y])


@pytest.mark.parametrize("control", ["#closer", "#numbers", "#slider", "#steps button", "#chooser"])
def test_after_a_click_the_keys_do_what_the_footer_says(visitor, control):
    state = "[scene.zoom, isOn('numbers'), byId('chooser').selectedIndex]"
    tab = visitor.open(chooser())
    tab.evaluate("player.pace = 1e6")
    for key, effect in (("ArrowRight", "player.step === 2"), ("Space", "player.playing")):
        tab.click(control)
        if control == "#chooser":
            tab.press("Escape")
        before = tab.evaluate(f"player.go(1), {state}")
        tab.press(key)
        assert tab.evaluate(effect) and tab.evaluate(state) == before


def test_a_button_reached_by_tab_keeps_the_space_bar(visitor):
    tab = visitor.open(chooser())
    tab.click("#closer")
    tab.press("Tab")
    tab.press("Space")
    assert tab.evaluate("[scene.zoom, player.playing]") == [1, False]


def test_after_back_the_chooser_and_the_slider_agree_with_the_picture(visitor):
    tab = visitor.open(chooser())
    tab.evaluate("byId('chooser').focus()")
    for _ in range(4):
        tab.press("ArrowDown")
    assert tab.evaluate("data.foldings.indexOf(folding)") == 4
    tab.click("#slider")
    tab.leave_and_come_back()
    assert tab.evaluate("byId('chooser').selectedIndex === data.foldings.indexOf(folding)")
    assert tab.evaluate("byId('slider').valueAsNumber === player.step")


def test_on_a_phone_every_cost_of_the_marsh_is_legible_and_clear_of_the_walls(visitor):
    tab = visitor.open(bundled("marsh"), phone=True)
    cells = tab.evaluate("""board.detailed(scene).map((point) =>
        ({...board.read(point), pixel: scene.pixel(point)}))""")
    written, reach = lettering(tab), 0.6 * tab.evaluate("scene.scale")
    for cell in (cell for cell in cells if cell["number"] != "#"):
        near = [one for one in written if dist(one["pixel"], cell["pixel"]) < reach]
        assert max(one["size"] for one in near if one["text"] == cell["cost"]) >= 11
    lettered_first = """((box, first = []) => {
        scene.box = (one) => (one.label || first.push(...scene.lettered), box.call(scene, one));
        return draw(), first;
    })(scene.box)"""
    assert tab.evaluate(lettered_first) == []


def test_a_tapped_cell_is_read_out_on_the_screen(visitor):
    tab = visitor.open(bundled("marsh"), phone=True)
    for cell, words in (((9, 6), "(9, 6): cheapest cost 74"), ((0, 2), "(0, 2): number 2, cheap")):
        tab.tap(tab.pixel_of([*cell, 0]))
        assert tab.text("#pointed").startswith(words) and tab.on_screen("#pointed")


def test_the_board_has_axes_arrows_and_its_weighted_charges(visitor):
    tab = visitor.open(bundled("marsh"), phone=True)
    (left, front), written = tab.evaluate("scene.pixel([-0.5, -0.5, 0])"), lettering(tab)
    assert [one["text"] for one in written if one["pixel"][1] > front] == [*"0123456789x"]
    assert [one["text"] for one in written if one["pixel"][0] < left] == [*"0123456y"]
    arrows = "((ways) => (scene.arrowhead = (_, way) => ways.unshift(way), draw(), ways))([])"
    letters = {(0, 1): "F", (0, -1): "B", (1, 0): "R", (-1, 0): "L"}
    assert "".join(letters[x, y] for x, y, _ in tab.evaluate(arrows)) == tab.text("#route")
    tab.evaluate("player.go(3)")
    assert tab.text("#words") == "Roll F to (0, 3), for 1 × 3: cost 18"
    assert tab.text("#charge") == "+3 at this step: 1 × 3"
    tab.evaluate("player.go(1)")
    assert "×" not in tab.text("#words") + tab.text("#charge")


def test_a_repeated_group_is_explained_where_it_appears(visitor):
    tab = visitor.open(bundled("horizon"))
    tab.evaluate("player.go(steps.findIndex(({leap}) => leap))")
    assert tab.text("#words").startswith("(F)249999990 is F rolled 249,999,990 times")
    assert "(F)249999996 is F rolled 249,999,996 times" in tab.text("#repeated")
    assert {"0", "…99990"} <= {one["text"] for one in lettering(tab)}


@pytest.mark.parametrize(
    "puzzle", [classic().puzzle, cubeworks.load("marsh")], ids=["snake", "die"]
)
def test_an_unsolvable_page_has_no_layers_and_no_player_keys(visitor, puzzle):
    tab = visitor.open(page(unsolved(puzzle)))
    assert "layer" not in tab.text("body").lower()
    shown = "[...document.querySelectorAll('kbd')].filter((k) => !k.closest('[hidden]'))"
    keys = set(tab.evaluate(f"{shown}.map((key) => key.textContent)"))
    assert "W" in keys and not keys & {"Space", "←", "Home"}


def test_the_page_plays_the_twists_and_nothing_passes_through_anything(visitor):
    tab = visitor.open(bundled("classic"))
    closest = """Math.min(...Array.from({length: 8 * player.last + 1}, (_, k) => {
        const cells = chain.pose(k / 8).map(({centre}) => centre);
        return Math.min(...cells.flatMap((a, i) => cells.slice(0, i).map((b) => distance(a, b))));
    }))"""
    assert tab.evaluate(closest) == pytest.approx(1)
    assert "taken as balls" in tab.text("#caveat")


@pytest.mark.parametrize("planned", [True, False])
def test_the_cubelets_that_move_are_named_and_can_be_seen(visitor, planned):
    """The locked folding's last segment is buried. A cubelet shows if the picture has its rim."""
    tab = visitor.open(bundled("classic" if planned else "solitaire"), phone=True)
    hidden = """(step) => {
        player.go(step);
        const [first, last] = chain.span(step);
        const named = byId("words").textContent.includes(`${first + 1}-${last + 1}`);
        if (step > 1 && !named) return [step];
        return scene.painted.filter((box) => box.rim).filter((box) => {
            const before = scene.painted.slice(scene.painted.indexOf(box) + 1);
            const solid = before.filter(({alpha}) => alpha > 0.5);
            return [X, Y, Z].every((axis) => {
                const spot = plus(box.centre, axis, 0.51 * Math.sign(dot(axis, scene.near)));
                const [x, y] = scene.pixel(spot);
                const out = x < 0 || y < 0 || x > scene.width || y > scene.height;
                return out || solid.some(({centre}) => meets(spot, scene.near, centre));
            });
        }).map((box) => box.cubelet);
    }"""
    every = f"Array.from({{length: player.last}}, (_, k) => ({hidden})(k + 1))"
    assert not any(tab.evaluate(every))
    assert tab.evaluate("scene.painted.filter((box) => box.rim).length") == 3
    tab.press("c")
    uncleared = tab.evaluate(every)
    assert any(uncleared) and bool(uncleared[-1]) != planned


def test_on_a_phone_a_long_flat_chain_has_numbers_and_zooming_keeps_cubelet_1(visitor):
    tab = visitor.open(bundled("king"), phone=True)
    assert {"1", "10", "30", "64"} <= {one["text"] for one in lettering(tab) if one["size"] >= 11}
    for _ in range(6):
        tab.tap(tab.middle("#closer"))
        assert "1" in {one["text"] for one in lettering(tab)}
    assert {"1", "2", "3", "4", "5"} <= {one["text"] for one in lettering(tab)}


def test_on_a_phone_the_holding_comes_first_and_a_tapped_step_shows_its_picture(visitor):
    tab = visitor.open(bundled("king"), phone=True)
    assert "keep cubelet 1 still" in tab.text("#words") and tab.on_screen("#words")
    tab.evaluate("scrollTo(0, 2000)")
    step = tab.middle("#steps li:nth-child(3) button")
    assert not tab.on_screen("canvas")
    tab.tap(step)
    assert tab.evaluate("player.step") == 3
    assert tab.on_screen("canvas") and tab.on_screen("#words")


def test_a_half_folded_toy_starts_after_the_steps_that_are_done(visitor):
    tab = visitor.open(page(cubeworks.solve("classic", folded="RFLU")))
    assert tab.evaluate("player.step") == tab.text("#steps").count("[done]") == 3
    assert tab.text("#words").startswith("Cubelets 1-9 are folded already")
