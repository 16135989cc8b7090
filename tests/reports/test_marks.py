"""A modeller's answers in the terminal, the picture and the page, as their files draw them."""

import re
from dataclasses import replace

import pytest
from matplotlib.colors import to_hex

import cubeworks
from cubeworks import Drawing, Mark, Piece
from cubeworks.models.drawing import COLOURS, SIDES
from cubeworks.models.rolling.board import Board
from cubeworks.models.snake.shape import Shape
from cubeworks.reports.console.text import full_text
from cubeworks.reports.marks import UNCOLOURED
from cubeworks.reports.plot import picture
from support.browsers import LAPTOP, PHONE
from support.dice import EXAMPLE
from support.shown import (
    EXAMPLES,
    everywhere,
    example,
    figure_of,
    folded,
    page_of,
    ploughed,
    routed,
    small_tray,
    solved,
    text_words,
    unsolved,
)

CUBELETS = "scene.painted.filter((box) => 'cubelet' in box).sort((a, b) => a.cubelet - b.cubelet)"
PIECES = """scene.painted.filter((box) => box.faces).map(({centre, size, faces}) => ({
    at: board.origin.map((at, i) => Number(at) + centre[i]),
    size: size.map(Math.round),
    faces: Object.fromEntries(Object.entries(faces).map(([side, k]) => [side, MARKS[k].label])),
}))"""
MARKED_CELLS = "Object.fromEntries([...board.marks].map(([cell, mark]) => [cell, mark.label]))"
LETTERS = "scene.lettered.map(({text}) => text)"


def fills(axes):
    return [to_hex(colour) for colour in axes.collections[-1].get_facecolors()]


def with_room():
    """Four cubelets in a flat box of six cells."""
    result = folded([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    return replace(result, puzzle=replace(result.puzzle, shape=Shape.box(3, 2, 1), spare=True))


def test_colours_has_the_shades_of_its_data_and_its_dark_cells_marked(chromium):
    result = example("colours", all=True)
    letters, dark = result.puzzle.data["colours"], list(map(tuple, result.puzzle.data["dark"]))
    shades = [COLOURS["brown" if letter == "D" else "white"] for letter in letters]
    flat_chain = figure_of(result).axes[-1]
    assert [fill for fill in fills(flat_chain) if fill in shades] == shades
    tab = chromium.open(page_of(result), PHONE)
    for number, cells in enumerate(result.foldings):
        tab.evaluate(f"player.load({number}, 0)")
        boxes = tab.evaluate(f"{CUBELETS}.map(({{fill, sublabel}}) => [fill, sublabel])")
        labels = [f"{x} [*]" if at in dark else x for x, at in zip(letters, cells, strict=True)]
        assert boxes == [list(pair) for pair in zip(shades, labels, strict=True)]
        assert tab.text("#layers").count("D [*]") == len(dark)
    assert "must then hold a dark cubelet" in tab.text("#stated")
    assert "python colours.py" not in tab.text("#stated")
    written = re.findall(r"(\d+):([DL])(\[\*\])?", text_words(result))[:27]
    assert {int(k): letter for k, letter, _ in written} == dict(enumerate(letters, 1))
    assert {result.cells[int(k) - 1] for k, _, star in written if star} == set(dark)


def test_a_file_that_says_nothing_gets_cubelets_of_one_colour(chromium):
    result = replace(example("colours"), drawings=None)
    assert fills(figure_of(result).axes[-1]).count(UNCOLOURED) == 27
    tab = chromium.open(page_of(result))
    assert set(tab.evaluate(f"{CUBELETS}.map((box) => box.fill + box.sublabel)")) == {UNCOLOURED}


def test_a_modellers_folding_gets_twists_only_if_asked_and_they_are_for_the_plain_toy():
    script = EXAMPLES / "search.py"
    for words in everywhere(solved("tiny", script)):
        assert "add --twists" in words and "hold " not in words and "point " not in words
    for words in everywhere(solved("tiny", script, twists=True)):
        assert "These steps are for the plain toy" in words and "a quarter turn until" in words


def test_a_chain_with_room_is_drawn_in_its_whole_shape(chromium):
    result = with_room()
    assert "  4 3 .\n  1 2 ." in full_text(result)
    for words in everywhere(result):
        assert "4 cubelets for the 3x2x1 box, with 2 cells to spare" in words
        assert "A dot is an empty cell" in words and "the chain lies in the 3x2x1 box" in words
    tab = chromium.open(page_of(result), PHONE)
    tab.press("End")
    dots = tab.evaluate("scene.painted.filter((box) => box.size[0] < 1).map((box) => box.centre)")
    assert sorted(dots) == [[2, 0, 0], [2, 1, 0]] and tab.text("#layers").count("·") == 2


def test_a_snakes_cost_and_a_relaxed_foldings_broken_rule_are_told():
    result = replace(with_room(), own_rules=True, method="mine")
    crowded = replace(result, cells=(*result.cells[:3], (1, 0, 0)), broken_rule="4 runs into 2")
    for words in everywhere(replace(crowded, best_cost=-3)):
        assert (
            "breaks a rule of the puzzle: 4 runs into 2" in words and "share a cell: 2+4" in words
        )
        assert "found costs -3; it isn't proved best" in words
    assert "The best folding costs -3." in text_words(replace(result, cost=-3))


def test_a_relaxed_route_is_drawn_and_not_said_to_keep_the_rules(tmp_path, chromium):
    (tmp_path / "free.py").write_text("def answers(puzzle): yield 'BRF'")
    result = cubeworks.solve("no-six", tmp_path / "free.py", relaxed=True)
    for words in everywhere(result):
        assert "puts 6 on top, which is never allowed" in words and "is allowed" not in words
    tab = chromium.open(page_of(result))
    tab.evaluate("player.go(1)")
    assert tab.text("#words").startswith("Roll B to (0, -1)") and tab.text("#top b") == "6"


def test_with_no_folding_the_marked_cells_are_named():
    drawing = Drawing(cells={(0, 0, 1): Mark("*", meaning="a star")}, cubelets=[Mark("H"), None])
    for words in everywhere(replace(unsolved(ploughed(1, 1, 2).puzzle), drawings=((drawing,),))):
        assert "Marked cells: (0, 0, 1) [*]" in words and "*: a star." in words


def test_a_protein_has_its_letters_its_contacts_and_its_cost(chromium):
    puzzle = {"chain": "????", "box": "3x3x1", "spare": True, "data": {"sequence": "HPPHPH"}}
    result = cubeworks.solve(puzzle, EXAMPLES / "protein.py")
    for words in everywhere(result):
        assert "costs -2" in words and "Paired cubelets: 1&4, 1&6." in words
        assert "H: hydrophobic" in words and "twist" not in words
    tab = chromium.open(page_of(result), PHONE)
    assert "".join(tab.evaluate(f"{CUBELETS}.map((box) => box.sublabel)")) == "HPPHPH"
    assert tab.evaluate("scene.painted.some((box) => box.colour === PAIRED)")
    count = "['.pair', '.cord', '.empty'].map((kind) => document.querySelectorAll(kind).length)"
    assert tab.evaluate(count) == [2, 5, 3]


def every_step(tab, script):
    steps = "Array.from({length: player.last + 1}, (_, step) => step)"
    return tab.evaluate(f"{steps}.map((step) => (player.go(step), {script}))")


def test_agony_has_its_scores_and_its_faces_as_they_become_known(chromium):
    result = example("agony")
    rows = result.puzzle.data["scores"]
    tab = chromium.open(page_of(result), PHONE)
    scores = {f"{x},{y}": str(rows[3 - y][x]) for x in range(4) for y in range(4)}
    assert tab.evaluate(MARKED_CELLS) == scores and {*scores.values()} <= {*tab.evaluate(LETTERS)}
    for state, (piece,) in zip(result.states, every_step(tab, PIECES), strict=True):
        known = {side: str(state[side]) for side in SIDES if state[side] is not None}
        assert (piece["at"], piece["faces"]) == (state["cell"], known)
    assert tab.text("#top b") == known["top"]
    for words in everywhere(result):
        assert "Score 169 + 10 x 7 = 239. Faces: top 7" in words


def test_a_large_board_of_scores_is_drawn_and_not_called_too_long():
    scores = [[1000 * (x + y) for x in range(7)] for y in range(6, -1, -1)]
    board = {"width": 7, "height": 7}
    puzzle = {"start": [0, 0], "goal": [1, 0], "board": board, "data": {"scores": scores}}
    text, markup, words = everywhere(cubeworks.solve(puzzle, EXAMPLES / "agony.py"))
    assert "too long" not in text + markup + words and "[12000]" in text


def test_paint_has_its_wet_cells_and_painted_faces_changing_as_it_rolls(chromium):
    result = example("paint")
    tab = chromium.open(page_of(result), PHONE)
    seen = every_step(tab, f"[{MARKED_CELLS}, {PIECES}]")
    for state, (cells, (piece,)) in zip(result.states, seen, strict=True):
        assert sorted(cells) == [f"{x},{y}" for x, y in state["wet"]]
        assert sorted(piece["faces"]) == state["painted"]
    assert tab.evaluate(LETTERS).count("P") >= 6
    start, end = text_words(result).split("board at the ")[1:]
    assert (start.count("[P]"), end.count("[P]")) == (6, 0)
    board, film = figure_of(result).axes
    assert [to_hex(cell.get_facecolor()) for cell in board.patches] == [COLOURS["blue"]] * 6
    assert fills(film).count(COLOURS["blue"]) >= 6 * len(result.states)


def test_a_block_stands_or_lies_on_each_route_and_tips_over(chromium):
    result = example("block", all=True)
    tab = chromium.open(page_of(result), PHONE)
    for number, trail in enumerate([result.trail, *result.other_trails]):
        tab.evaluate(f"player.load({number}, 0)")
        seen = every_step(tab, f"[byId('cost').textContent, ...{PIECES}]")
        for node, (cost, piece) in zip(trail, seen, strict=True):
            xs, ys = zip(*node["cells"], strict=True)
            assert piece["size"] == [len({*xs}), len({*ys}), 3 - len(xs)]
            assert piece["at"] == [sum(xs) / len(xs), sum(ys) / len(ys)] and cost == str(
                node["cost"]
            )
    assert tab.evaluate("byId('chooser').value") == "Route 2 of 2"
    assert tab.evaluate("pieceAt(board, 1 - 1e-9)[0].axes[2]") == pytest.approx([1, 0, 0], abs=1e-6)


def test_a_file_that_says_nothing_has_each_route_drawn_from_its_nodes(chromium):
    result = replace(example("block", all=True), drawings=None)
    tab = chromium.open(page_of(result))
    tab.evaluate("player.load(1, 13)")
    assert tab.text("#cost") == "13" and tab.evaluate("pieceAt(board, 13).length") == 2
    tab = chromium.open(page_of(replace(result, other_trails=None)))
    tab.evaluate("player.load(1, 13)")
    assert (tab.text("#which-cost"), tab.text("#cost")) == ("Cost of the whole route", "14")


def test_a_tray_has_each_cube_with_its_marked_face(chromium):
    result = small_tray()
    tab = chromium.open(page_of(result), PHONE)
    seen = every_step(tab, f"[{LETTERS}, {PIECES}]")
    for state, (letters, pieces) in zip(result.states, seen, strict=True):
        rows = [["."] * 2 for _ in range(3)]
        for piece in pieces:
            x, y = piece["at"]
            (rows[2 - y][x],) = piece["faces"].values()
        assert "/".join(map("".join, rows)) == state["marks"]
        assert set(state["marks"]) - {".", "/"} <= set(letters)
    assert "(back N) (left W)" in text_words(result)
    (film,) = figure_of(result).axes
    assert fills(film).count(COLOURS["blue"]) == 5 * len(result.states)


def test_marks_on_cells_leave_our_own_die_on_the_board(chromium):
    result = routed(replace(EXAMPLE, board=Board(7, 7)), "FR")
    result = replace(result, drawings=((Drawing(cells={(0, 0): Mark("ice", "blue")}),) * 3,))
    assert "[ice]" in text_words(result) and "The die at the start" in text_words(result)
    tab = chromium.open(page_of(result), LAPTOP)
    assert {"ice", str(EXAMPLE.die.top)} <= set(tab.evaluate(LETTERS))
    assert tab.text("#top b") == str(EXAMPLE.die.top)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", ["snake", "rolling"])
def test_a_users_words_stay_text(chromium, kind):
    label, words = "<b>$x{$蛇", "</script><img src=x onerror=alert(1)> &amp; \x1b[2J"
    mark, shown = Mark(label, "red", words), words.replace("\x1b", r"\x1b")
    if kind == "snake":
        result = with_room()
        cells = {(0, 0, 0): mark, (2, 0, 0): mark}
        series = (Drawing(cubelets=[mark] * 4, cells=cells, pairs=[(0, 3)], caption=words),)
    else:
        result = routed(replace(EXAMPLE, board=Board(4, 4), goal=(0, 0)), "F")
        piece = Piece((2, 2), faces={"top": mark, "left": mark})
        series = (Drawing(cells={(0, 0): mark}, pieces=[piece], caption=words),) * 2
    result = replace(result, drawings=(series,), checker="<i>.py", stated_rules=(words,))
    tab = chromium.open(page_of(result), PHONE)
    assert all(shown in tab.text(part) for part in ("#words", "#key", "#stated"))
    assert label in tab.text("#layers" if kind == "snake" else "#net")
    assert (
        tab.evaluate("document.querySelectorAll('img, #layers b, #net b b, #stated i').length") == 0
    )
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "\x1b" not in full_text(result) and label in full_text(result)
    assert picture(result, "svg").startswith(b"<?xml")


def test_check_reads_back_a_drawn_answer_as_it_is_printed():
    own = {"colours": example("colours", all=True), "block": example("block"), "tray": small_tray()}
    own["paint"] = replace(example("paint"), trail=None)  # its steps then have no costs
    for name, result in own.items():
        assert cubeworks.check(result.puzzle, full_text(result), method=EXAMPLES / f"{name}.py")
    trace = next(block for block in full_text(result).split("\n\n") if "DONE!" in block)
    with pytest.raises(cubeworks.InputError, match="check its line of rolls"):
        cubeworks.check(result.puzzle, trace, method=EXAMPLES / "paint.py")
    result = with_room()
    notched = replace(result.puzzle, shape=Shape.of(result.puzzle.shape.cells[:-1]))
    drawing = Drawing(cubelets=[Mark("1 2")] * 4, cells={(2, 0, 0): Mark("3")})
    text = full_text(replace(result, puzzle=notched, drawings=((drawing,),)))
    assert "3:1_2\n" in text and cubeworks.check(notched, text)
