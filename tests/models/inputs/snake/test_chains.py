"""Chains as people type them."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cubeworks
from cubeworks import InputError
from cubeworks.models.errors import Illegal
from cubeworks.models.inputs.rolling.maps import read_map
from cubeworks.models.inputs.rolling.routes import read_route
from cubeworks.models.inputs.snake.fields import read_shape
from cubeworks.models.inputs.snake.folds import read_foldings
from cubeworks.models.rolling.check import replay
from cubeworks.models.snake.check import fault
from cubeworks.models.snake.design.wander import Wanderer
from cubeworks.models.snake.shape import Shape
from support.cases import rows
from support.dice import EXAMPLE
from support.snakes import CLASSIC, KING
from support.writings import chain_or_offer

fuzz = settings(max_examples=200, derandomize=True, deadline=None, database=None)


def read(chain, **fields):
    return cubeworks.load({"chain": chain, **fields})


def spellings(chain):
    runs = [len(run) for run in chain.split("T")]
    return {
        "segments": [run + 2 for run in runs],
        "steps": [run + 1 for run in runs],
        "added": [runs[0] + 2, *(run + 1 for run in runs[1:])],
        "leading": [*(run + 1 for run in runs[:-1]), runs[-1] + 2],
        "straights": runs,
        "joints": chain,
        "turns": [at for at, joint in enumerate(chain, 2) if joint == "T"],
        "directions": "".join("UR"[i % 2] * (run + 1) for i, run in enumerate(runs)),
    }


@pytest.mark.parametrize("row", rows("snake/typed.csv"), ids=lambda row: row["as_written"][:20])
def test_chains_as_they_were_published(row):
    found = chain_or_offer({"chain": row["as_written"], "box": row["box"]})
    ambiguous = row["as_written"].startswith(("{1, 3, 5", "[ F,F,T"))
    assert row["joints"] in found and len(found) == (2 if ambiguous else 1)


@pytest.mark.parametrize(
    "typed",
    [
        "33332223322323223",
        33332223322323223,
        "3333 2223 3223 23223",
        "(3; 3; 3; 3; 2; 2; 2; 3; 3;\n2; 2; 3; 2; 3; 2; 2; 3).",
        "\u2013".join("33332223322323223"),
        "".join(chr(0xFF10 + int(digit)) for digit in "33332223322323223"),
        CLASSIC.lower(),
        "-".join(CLASSIC),
        f"*{CLASSIC}*".replace("S", "=").replace("T", "+"),
        f"A{CLASSIC}Z",
        "E" + CLASSIC,
        CLASSIC.replace("S", "-"),
        ["straight" if joint == "S" else "corner" for joint in f"S{CLASSIC}S"],
    ],
)
def test_the_classic_chain_in_many_hands(typed):
    puzzle = read(typed)
    assert (puzzle.chain, puzzle.shape.size) == (CLASSIC, (3, 3, 3))


@pytest.mark.parametrize("seed", range(20))
def test_every_notation_can_be_named(seed):
    rng = random.Random(seed)
    box = rng.choice([(3, 3, 3), (2, 3, 4), (4, 4, 4), (2, 2, 2), (1, 5, 6), (2, 2, 12)])
    wanderer = Wanderer(Shape.box(*box), False, rng)
    wanderer.shuffle()
    chain = wanderer.chain()
    for notation, typed in spellings(chain).items():
        named = read(typed, box=box, notation=notation)
        assert (named.chain, named.notation) == (chain, notation)


def test_two_readings_are_refused_and_can_be_pasted_back():
    with pytest.raises(InputError, match="in 2 ways") as refusal:
        read("S" + "TST" * 8 + "S", box=3)
    shown = re.findall(r"[ST]{25}", str(refusal.value))
    assert [read(joints).chain for joints in shown] == shown == ["TST" * 8 + "S", "S" + "TST" * 8]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"chain": KING[1:], "box": 4}, "63 cubelets, but the 4x4x4 box needs 64"),
        ({"chain": "3333222332232322"}, "25 cubelets, which fill no cube"),
        ({"chain": "33332223322323223", "box": 3, "notation": "steps"}, "44 cubelets"),
        ({"chain": f"S{CLASSIC}S", "box": 3, "notation": "joints"}, "29 cubelets"),
        ({"chain": CLASSIC[:9] + "X" + CLASSIC[10:], "box": 3}, "'X'"),
        ({"chain": "3.33322E+16"}, "rounded"),
        ({"chain": [3, -3]}, "0 or more"),
        ({"chain": [2.5, 2]}, "whole number"),
        ({"chain": ""}, "empty"),
        ({"chain": "2222", "loop": True, "notation": "segments"}, "joints or directions"),
        ({"chain": "T" * 30_000}, "limit"),
        ({"chain": "TT", "box": 1000}, "limits"),
    ],
)
def test_bad_chains(fields, words):
    with pytest.raises(InputError, match=re.escape(words)):
        cubeworks.load(fields)


@pytest.mark.parametrize(
    ("typed", "notation", "chain"),
    [
        ("3,2,2", None, "STT"),
        ("322", None, "STT"),
        ("3,2,2", "steps", "SSTSTS"),
        ("s t t s", None, "STTS"),
        ("ESTTSE", None, "STTS"),
        ("RRUU", None, "STS"),
        ("????", None, "????"),
        ("0110", "joints-straight-0", "STTS"),
        (KING[:47], None, KING[:47]),
    ],
)
def test_with_spare_cells_numbers_are_segments(typed, notation, chain):
    assert read(typed, box="7x7x1", spare=True, notation=notation).chain == chain


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"chain": "2,2,2"}, "spare needs a box or a shape"),
        ({"chain": "2,1,2", "box": 3}, "give its notation"),
        ({"chain": "{0,1,2},{3,4},{5,6},{7,8}", "box": 4}, "give its notation"),
        ({"chain": "0110", "box": 3}, "give its notation"),
        ({"chain": "1,1,1,1,1,1,1", "box": 2}, "give its notation"),
        ({"chain": "R3 U2 L2", "box": 4}, "directions-in-cubelets"),
        ({"chain": "T" * 7, "box": 2}, "has room for only 8"),
    ],
)
def test_with_spare_cells_nothing_is_guessed(fields, words):
    with pytest.raises(InputError, match=words):
        cubeworks.load(fields | {"spare": True})


def test_loops():
    assert read("RRFLLB", box="3x2x1", loop=True).chain == "TSTTST"
    assert read("c s c c s c", box="3×2×1", loop="yes").chain == "TSTTST"


@pytest.mark.parametrize("box", ["4x4x4", "4×4×4", "4,4,4", "4", 4, [4, 4, 4], "4 X 4 X 4"])
def test_boxes(box):
    assert read(KING, box=box).shape.size == (4, 4, 4)


@pytest.mark.parametrize(
    "route",
    [
        "FRFFRR",
        "f r f2 r2",
        "N/E/N/N/E/E",
        "north, east, north, north, east, east",
        "FR(F)2(R)2",
        "(2,2) (2,3) (3,3) (3,4) (3,5) (4,5) (5,5)",
        "[[2,2],[2,3],[3,3],[3,4],[3,5],[4,5],[5,5]]",
        "c3 c4 d4 d5 d6 e6 f6",
    ],
)
def test_routes(route):
    assert str(read_route(route, (2, 2))) == "FRFFRR"


def test_squares_that_look_like_rolls():
    assert str(read_route("f2 f3", (5, 1))) == "F"
    assert str(read_route("f2 f3", (0, 0))) == "FFFFF"
    assert str(read_route("(0,0) (-1,0) (-1,-1)", (0, 0))) == "LB"


@fuzz
@given(
    st.text("0123STtECLRFUD?-.,; []\n\uff13x\u00b2") | st.text() | st.lists(st.integers(-1, 30)),
    st.sampled_from([None, 2, 3, "2x2x3", "1x1x2"]),
    st.booleans(),
)
def test_fuzzed_chains_end_in_a_puzzle_or_an_error(chain, box, loop):
    try:
        puzzle = read(chain, box=box, loop=loop)
    except InputError as error:
        assert str(error)
    else:
        assert len(puzzle.joints) == len(puzzle.shape)


@fuzz
@given(st.text(".#0129 ,\n\tX\u00b2-") | st.text(), st.booleans())
def test_fuzzed_maps_end_in_a_map_or_an_error(text, wide):
    try:
        assert len(set(map(len, read_map(text, wide)[0]))) == 1
    except InputError as error:
        assert str(error)


@settings(fuzz, max_examples=50)
@given(
    st.sets(st.tuples(*[st.integers(0, 3)] * 3), min_size=2), st.sampled_from(["\n", "/", " \n "])
)
def test_a_shape_is_read_as_it_is_drawn(cells, between):
    shape = Shape.of(cells)
    layers = [layer.replace("\n", between) for layer in shape.layers()]
    assert read_shape(layers) == read_shape(" | ".join(layers).lower()) == shape


@pytest.mark.parametrize(
    ("layers", "words"),
    [(["XX\nX"], "layer 1 is ragged"), (["XX", "X#"], "layer 2: '#'"), (["X."], "has 1 cells")],
)
def test_bad_shapes(layers, words):
    with pytest.raises(InputError, match=words):
        read_shape(layers)


@fuzz
@given(st.text("FBLRUDNEac()[]0129-, x\u00b2") | st.text())
def test_fuzzed_answers_end_in_a_verdict_or_an_error(text):
    snake = read("TTTTTT")
    for judge in (
        lambda: replay(EXAMPLE, read_route(text, EXAMPLE.start)).fault,
        lambda: fault(snake, read_foldings(text, snake)[0]),
    ):
        try:
            assert judge() != ""
        except (InputError, Illegal) as error:
            assert str(error)
