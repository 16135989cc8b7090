"""The pages under fingers, mouse and keys, on screens of several sizes.

`scene.lettered` holds the lettering of the latest frame, with its pixel, its size in pixels and, if
it is upright, how far it reaches each way.
"""

import re
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from math import dist

import pytest

import cubeworks
from cubeworks.models.result import Suggestion
from support.browsers import LAPTOP, PHONE, SIDEWAYS
from support.shown import page_of, ploughed, solved
from support.snakes import placements

EVERY_STEP = "Array.from({{length: player.last + 1}}, (_, step) => (player.go(step), {}))"


@cache
def bundled(name, **options):
    return page_of(solved(name, **options))


@cache
def chooser():
    result = ploughed(2, 2, 2)
    return page_of(replace(result, foldings=tuple(placements(result.puzzle))[:6]))


def overlapping(labels):
    return [
        (a["text"], b["text"])
        for a, b in combinations(labels, 2)
        if all(abs(a["pixel"][i] - b["pixel"][i]) < a["reach"][i] + b["reach"][i] for i in (0, 1))
    ]


def lettering(tab):
    """What is written inside the canvas."""
    width, height = tab.evaluate("[scene.width, scene.height]")
    written = tab.evaluate("scene.lettered")
    return [one for one in written if 0 < one["pixel"][0] < width and 0 < one["pixel"][1] < height]


def test_a_tap_reads_a_cell_and_two_fingers_zoom_about_their_middle_and_pan(visitor):
    tab = visitor.open(bundled("marsh"), PHONE)
    tab.tap(tab.pixel_of([9, 6, 0]))
    assert tab.text("#pointed") == "(9, 6): cheapest cost 74" and tab.on_screen("#pointed")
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


def test_after_a_click_the_keys_do_what_the_footer_says(visitor):
    state = "[scene.zoom, isOn('numbers'), byId('chooser').selectedIndex]"
    tab = visitor.open(chooser())
    tab.evaluate("player.pace = 1e6")
    effects = {"ArrowRight": "player.step === 2", "Space": "player.playing"}
    for control, key in (
        ("#numbers", "Space"),
        ("#slider", "ArrowRight"),
        ("#chooser", "ArrowRight"),
    ):
        tab.click(control)
        if control == "#chooser":
            tab.press("Escape")
        before = tab.evaluate(f"player.go(1), {state}")
        tab.press(key)
        assert tab.evaluate(effects[key]) and tab.evaluate(state) == before, control


def test_shift_pans_and_a_button_reached_by_tab_keeps_the_space_bar(chromium):
    tab = chromium.open(chooser())
    x, y = tab.pixel_of([0, 0, 0])
    tab.drag([(300, 300), (350, 320)], shift=True)
    assert tab.pixel_of([0, 0, 0]) == pytest.approx([x + 50, y + 20], abs=1)
    tab.click("#closer")
    tab.press("Tab")
    tab.press("Space")
    assert tab.evaluate("[scene.zoom, player.playing]") == [1, False]


def test_the_address_keeps_the_folding_and_the_step_and_is_followed_if_typed(visitor):
    state = """[data.answers.indexOf(answer), byId("chooser").selectedIndex,
        player.position, byId("slider").valueAsNumber]"""
    tab = visitor.open(chooser())
    tab.evaluate("byId('chooser').focus()")
    tab.press("ArrowDown")
    tab.evaluate("byId('chooser').blur(), player.go(3)")
    assert tab.evaluate("location.hash") == "#answer=2&step=3"
    for come_back in (tab.reload, tab.leave_and_come_back):
        come_back()
        assert tab.evaluate(state) == [1, 1, 3, 3]
    for typed, taken in (("answer=2&step=4", [1, 4]), ("answer=99&step=-1", [5, 0])):
        changed = "new Promise((go) => addEventListener('hashchange', go))"
        tab.evaluate(f"(location.hash = '{typed}', {changed}.then(() => null))")
        assert tab.evaluate("[player.answer, player.step]") == taken


def assert_usable(tab):
    """The picture, all the words and the controls are on the screen, with targets for a finger."""
    assert tab.evaluate("byId('caption').scrollHeight - byId('caption').clientHeight") <= 1
    assert all(map(tab.on_screen, ("h1", "canvas", "#words", "#player")))
    assert tab.evaluate("Math.min(scene.width, scene.height)") > 250
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    targets = tab.evaluate("""[...document.querySelectorAll(".stage :is(button, input)")]
        .map((one) => one.getBoundingClientRect()).filter(({width}) => width)
        .map(({x, y, width: w, height: h}) =>
            ({text: "", pixel: [x + w / 2, y + h / 2], reach: [w / 2, h / 2]}))""")
    assert len(targets) >= 8 and not overlapping(targets)
    assert min(min(one["reach"]) for one in targets) >= 22


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS], ids=["upright", "sideways"])
def test_a_phone_shows_the_picture_the_longest_words_and_the_controls_together(visitor, screen):
    result = replace(solved("classic", folded="RFLU"), name="W" * 30)
    assert_usable(visitor.open(page_of(result), screen))


def test_on_a_phone_every_cost_is_legible_and_so_is_the_number_under_the_die(chromium):
    tab = chromium.open(bundled("marsh"), PHONE)
    cells = tab.evaluate("""board.detailed(scene).map((point) =>
        ({...board.read(point), pixel: scene.pixel(point)}))""")
    written, reach = lettering(tab), 0.6 * tab.evaluate("scene.scale")
    for cell in (cell for cell in cells if cell["number"] != "#"):
        near = [one for one in written if dist(one["pixel"], cell["pixel"]) < reach]
        assert max(one["size"] for one in near if one["text"] == cell["cost"]) >= 11
    tab.evaluate("player.go(3)")
    *_, last = tab.evaluate("scene.lettered")
    assert last["text"] == "3" and last["size"] >= 11
    assert dist(last["pixel"], tab.evaluate("scene.pixel([0, 0, 0])")) < tab.evaluate("scene.scale")
    assert tab.text("#words") == "Roll F to (0, 3), paying the bottom face, 1 × 3: cost 18."
    lettered_first = """((box, first = []) => {
        scene.box = (one) => (one.label || first.push(...scene.lettered), box.call(scene, one));
        return draw(), first;
    })(scene.box)"""
    assert tab.evaluate(lettered_first) == []


@pytest.mark.parametrize("screen", [PHONE, SIDEWAYS, LAPTOP], ids=["upright", "sideways", "wide"])
def test_every_number_of_the_mosaic_is_legible(chromium, screen):
    tab, board = chromium.open(bundled("mosaic"), screen), cubeworks.load("mosaic").board
    numbered = [cell for cell in board.open_cells() if board.number(cell) >= 0]
    pixels = tab.evaluate(
        f"{[*map(list, numbered)]}.map((c) => scene.pixel(board.point(c.map(BigInt))))"
    )
    written, reach = lettering(tab), 0.55 * tab.evaluate("scene.scale")
    assert len(numbered) == 34
    assert_usable(tab)
    for cell, pixel in zip(numbered, pixels, strict=True):
        near = [one for one in written if dist(one["pixel"], pixel) < reach and one["size"] >= 11]
        assert str(board.number(cell)) in [one["text"] for one in near]


def test_a_tour_puts_its_rules_first_and_shades_and_counts_its_cells(chromium):
    tab = chromium.open(bundled("mosaic"), LAPTOP)
    assert tab.text("aside section").split("\n")[-1].startswith("The die stands on every open cell")
    assert (
        "heat" not in tab.text("body").lower() and "cheapest cost" not in tab.text("aside").lower()
    )
    blue = """(({data, width}) => steps.slice(0, 9).map((step) => {
        const [x, y] = scene.pixel(plus(middleOf(board, step), [0.38, -0.36, 0])).map(Math.round);
        return data[4 * (y * width + x) + 2];
    }))(scene.pen.getImageData(0, 0, scene.width, scene.height))"""
    tab.evaluate("player.go(4)")
    shades = tab.evaluate(blue)
    assert max(shades[1:4]) < 170 and min(shades[5:]) > 220
    assert tab.text("#words").endswith(
        "with 6 on top after the roll, as the cell asks. 5 of 144 cells visited."
    )


def test_however_the_board_is_turned_no_number_is_written_over_another(chromium):
    tab = chromium.open(bundled("marsh"), LAPTOP)
    for yaw, pitch in product((0.4, 0.8, 2.5), (0.45, 1.5)):
        tab.evaluate(f"Object.assign(scene, {{yaw: {yaw}, pitch: {pitch}}}), draw()")
        upright = [one for one in lettering(tab) if "reach" in one]
        assert len(upright) > 20 and not overlapping(upright), (yaw, pitch)


def test_the_board_has_axes_arrows_and_a_key(chromium):
    tab = chromium.open(bundled("marsh"), PHONE)
    (left, front), written = tab.evaluate("scene.pixel([-0.5, -0.5, 0])"), lettering(tab)
    assert [one["text"] for one in written if one["pixel"][1] > front] == [*"0123456789x"]
    assert [one["text"] for one in written if one["pixel"][0] < left] == [*"0123456y"]
    arrows = "((ways) => (scene.arrowhead = (_, way) => ways.unshift(way), draw(), ways))([])"
    letters = {(0, 1): "F", (0, -1): "B", (1, 0): "R", (-1, 0): "L"}
    assert "".join(letters[x, y] for x, y, _ in tab.evaluate(arrows)) == tab.text("#route")
    signs = tab.evaluate("[...byId('key').children].map((one) => one.className)")
    assert signs == ["stop", "route", "number", "wall", "fence", "heat", ""]


def test_a_repeated_group_is_explained_where_it_appears(chromium):
    tab = chromium.open(bundled("horizon"))
    tab.evaluate("player.go(steps.findIndex(({leap}) => leap))")
    assert tab.text("#words").startswith("Leap over 249,999,990 rolls, F 249,999,990 times")
    assert "(rolls)N stands for those rolls, N times over" in tab.text("#key")
    assert {"0", "…99990"} <= {one["text"] for one in lettering(tab)}


@pytest.mark.parametrize("planned", [True, False])
def test_no_named_cubelet_fades_each_marked_one_shows_and_the_end_is_whole(chromium, planned):
    """A marked cubelet shows by a face that nothing solid covers, or else as a ghost with a tag."""
    tab = chromium.open(page_of(replace(solved("cubra-red"), locked=not planned)), PHONE)
    seen = """{
        words: byId("words").textContent,
        faint: scene.painted.filter((box) => box.alpha < 0.5).map((box) => box.cubelet + 1),
        tags: scene.lettered.filter((one) => one.reach).map((one) => +one.text.match(/\\d+/)),
        hidden: scene.painted.filter((box) => box.rim && [X, Y, Z].every((axis) => {
            const spot = plus(box.centre, axis, 0.51 * Math.sign(dot(axis, scene.near)));
            const solid = scene.painted.filter((one) => one.alpha === 1);
            return solid.some(({centre}) => meets(spot, scene.near, centre));
        })).map((box) => box.cubelet + 1),
    }"""
    *steps, last = tab.evaluate(EVERY_STEP.format(seen))
    for step in steps[1:]:
        spans = re.findall(r"(\d+)-(\d+)", step["words"])
        named = {k for first, end in spans for k in range(int(first), int(end) + 1)}
        named |= set(map(int, re.findall(r"(?:hold|cubelet) (\d+)", step["words"])))
        assert named and not named & set(step["faint"]), step
        assert set(step["hidden"]) <= set(step["tags"]), step
    assert any(step["faint"] for step in steps) and (steps[-1]["hidden"] or not planned)
    assert last["words"].startswith("done: the chain fills") and not last["faint"]


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("classic", "markedAt(step).map((k) => chain.rests[step][k])"),
        ("marsh", "[middleOf(board, steps[step])]"),
    ],
)
def test_after_a_pinch_each_step_keeps_what_it_moves_in_view(chromium, name, points):
    tab = chromium.open(bundled(name), PHONE)
    x, y = tab.middle("canvas")
    tab.touch(*([(x + 40 + side * gap, y - gap) for gap in (20, 50, 80)] for side in (-1, 1)))
    assert tab.evaluate("scene.zoom") > 3
    steps = tab.evaluate(EVERY_STEP.format(f"{points}.map((point) => scene.pixel(point))"))
    width, height = tab.evaluate("[scene.width, scene.height]")
    assert sum(map(len, steps)) > 15 and tab.evaluate("scene.zoom") > 1
    assert all(0 < x < width and 50 < y < height for pixels in steps for x, y in pixels)


def test_on_a_phone_a_long_chain_has_tags_that_cover_no_number_and_steps_to_tap(chromium):
    tab = chromium.open(bundled("king"), PHONE)
    assert {"1", "10", "30", "64"} <= {one["text"] for one in lettering(tab) if one["size"] >= 11}
    for _ in range(6):
        tags = [one for one in lettering(tab) if "reach" in one]
        assert len(tags) in (0, len(lettering(tab))) and not overlapping(tags)
        tab.evaluate("byId('closer').click()")
        assert "1" in {one["text"] for one in lettering(tab)}
    assert {"1", "2", "3", "4", "5"} <= {one["text"] for one in lettering(tab)}
    assert "keep cubelet 1 still" in tab.text("#words") and tab.on_screen("#words")
    tab.evaluate("scrollTo(0, 2000)")
    step = tab.middle("#steps li:nth-child(3) button")
    assert not tab.on_screen("canvas")
    assert tab.evaluate("byId('steps').querySelector('button').offsetHeight") >= 44
    tab.tap(step)
    assert tab.evaluate("player.step") == 3
    assert tab.on_screen("canvas") and tab.on_screen("#words")


def test_each_step_of_the_king_snake_marks_and_tags_the_cubelet_to_hold(chromium):
    tab = chromium.open(bundled("king"), PHONE)
    seen = """{
        words: byId("words").textContent,
        rimmed: scene.painted.filter((box) => box.rim === HELD).map((box) => box.cubelet + 1),
        tags: scene.lettered.filter(({text, pixel: [x, y]}) => text.startsWith("hold")
            && x > 0 && x < scene.width && y > TOOLS && y < scene.height).map(({text}) => text),
    }"""
    twists = tab.evaluate(EVERY_STEP.format(seen))[2:-1]
    assert len(twists) > 30
    for step in twists:
        hold = step["words"].split(",")[0]
        assert step["tags"] == [hold] and step["rimmed"] == [int(hold.split()[1])]


def test_a_half_folded_toy_opens_with_its_folded_part_marked_and_nothing_faded(chromium):
    tab = chromium.open(bundled("classic", folded="RFLU"), PHONE)
    assert tab.text("#words").startswith("Cubelets 1-9 are folded")
    assert tab.evaluate("scene.painted.filter((box) => box.alpha < 0.5).length") == 0
    rimmed = tab.evaluate("scene.painted.filter((box) => box.rim).map((box) => box.cubelet + 1)")
    assert sorted(rimmed) == list(range(1, 10))


def test_the_first_screen_says_where_a_loop_is_cut_and_how_the_slots_are_set(chromium):
    tab = chromium.open(bundled("necklace"), PHONE)
    assert "cut between cubelet 36 (a turn) and cubelet 1" in tab.text("#words")
    assert "cut here: 36 joins 1" in [one["text"] for one in lettering(tab)]
    tab = chromium.open(bundled("slotted"), PHONE)
    assert "each slot set as this folding needs it" in tab.text("#words")


def test_a_phones_first_screen_names_the_answer_and_leads_to_what_is_below(visitor):
    tab = visitor.open(bundled("dice", all=True), PHONE)
    assert tab.on_screen("#chooser") and tab.evaluate("byId('chooser').value") == "Route 1 of 5"
    assert tab.on_screen("#more") and tab.text("#more").startswith("↓ Rules")
    assert not tab.on_screen("aside section")
    tab.click("#more")
    assert tab.on_screen("aside section")


def test_the_advice_on_a_miscopied_chain_is_named_on_the_first_screen(chromium):
    slips = (Suggestion("STST", "a miscount at cubelet 3"),)
    tab = chromium.open(page_of(replace(ploughed(2, 2, 2), suggestions=slips)), PHONE)
    assert tab.on_screen("#more") and tab.text("#more").startswith("↓ Check the chain")


def test_a_swipe_up_scrolls_the_page_and_turns_nothing(chromium):
    tab = chromium.open(chooser(), PHONE)
    (x, y), view = tab.middle("canvas"), tab.evaluate("[scene.yaw, scene.pitch]")
    tab.touch([(x + by / 10, y - by) for by in range(0, 150, 10)])
    assert tab.evaluate("scrollY") > 50 and tab.evaluate("[scene.yaw, scene.pitch]") == view


def test_play_leaves_time_to_read_each_step_unless_it_is_fast(chromium):
    tab = chromium.open(bundled("classic"))
    pause = """(() => {
        const waits = [];
        window.setTimeout = (_, milliseconds) => waits.push(milliseconds);
        player.go(2), player.setPlaying(true), player.linger(byId("words").textContent);
        return player.pace + waits.at(-1);
    })()"""
    assert tab.evaluate(pause) >= 250 * len(tab.text("#words").split()) > 3000
    tab.press("q")
    assert tab.evaluate(pause) < 1000


def test_no_range_breaks_across_lines(chromium):
    tab = chromium.open(bundled("classic", folded="RFLU"), PHONE)
    broken = """[...document.querySelectorAll("#words, #steps button")].flatMap((one) => {
        one.style.width = "1px";
        const spans = [...one.querySelectorAll("span")];
        return spans.map((span) => [span.textContent, span.getClientRects().length]);
    })"""
    lines = dict(tab.evaluate(broken))
    assert {"1-9", "3-5", "5-27"} <= lines.keys() and set(lines.values()) == {1}
