"""One page of each kind, stepped through in WebKit at the size of a phone."""

import pytest

from support.browsers import PHONE
from support.shown import example, page_of, small_tray, solved

PAGES = {
    "snake": (lambda: solved("tiny"), "the chain fills the 2x2x2 box"),
    "die": (lambda: solved("dice", all=True), "cost 25. Done!"),
    "block": (lambda: example("block"), "The block stands. Done!"),
    "tray": (small_tray, "cost 6. Rows: D"),
}
COLOURS = "new Set(new Uint32Array(scene.pen.getImageData(0, 0, 300, 300).data.buffer)).size"


@pytest.mark.parametrize("name", PAGES)
def test_each_step_is_drawn_and_told(webkit, name):
    solve, ending = PAGES[name]
    tab = webkit.open(page_of(solve()), PHONE)
    last = tab.evaluate("player.pace = 1, player.last")
    assert last > 3
    for step in range(1, last + 1):
        tab.click("#next")
        assert tab.text("#counter") == f"{step} / {last}"
    assert ending in tab.text("#words")
    assert all(map(tab.on_screen, ("h1", "canvas", "#words", "#player", "#more")))
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert tab.evaluate("scene.painted.length") and tab.evaluate(COLOURS) > 20
    assert tab.evaluate("faults") == []


def test_a_modellers_folding_shows_its_marks(webkit):
    tab = webkit.open(page_of(example("colours")), PHONE)
    tab.click("#more")
    assert tab.on_screen("#stated") and tab.text("#layers").count("D [*]") == 5
    layer = "document.querySelector('.layer')"
    assert tab.evaluate(f"[{layer}.offsetWidth, {layer}.offsetHeight]") == [144, 144]
    assert tab.evaluate(COLOURS) > 20 and tab.evaluate("faults") == []
