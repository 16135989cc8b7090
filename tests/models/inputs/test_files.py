"""Puzzle files as people save them, and the limits on them."""

import json
import re
from pathlib import Path

import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.models.inputs import limits
from cubeworks.models.inputs.bundled import SOLD, bundled_files
from cubeworks.models.inputs.files import Inputs
from cubeworks.models.inputs.rolling.maps import read_map
from support.snakes import CLASSIC, KING

ROLLING = "start = [0, 0]\ngoal = [1, 0]\ndie = [1, 6, 5, 2, 3, 4]\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="puzzle.toml", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


def outcomes(path, warn=print):
    found = []
    for entry in Inputs([str(path)], warn=warn):
        try:
            puzzle = entry.puzzle()
            found.append((puzzle.name, puzzle.chain))
        except InputError as error:
            found.append(str(error))
    return found


@pytest.mark.parametrize("name", bundled_files())
def test_bundled_puzzles(name):
    result = cubeworks.solve(name)
    assert result.status == ("unsolvable" if name == "all-turns" else "solved")
    assert result.status == "solved" or not result.puzzle.source.startswith(SOLD)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.toml", 'chain =\u00a0"TTTTTT"'),
        ("p.json", '{"chain":\u00a0"TTTTTT"}'),
        ("p.jsonl", '{"chain": "TTTTTT"}'),
        ("p.csv", "chain\nTTTTTT"),
        ("p.txt", "TTTTTT"),
    ],
)
def test_text_pasted_from_a_web_page(saved, name, text):
    assert cubeworks.load(saved(f"```text\n{text}\n```\n", name)).chain == "TTTTTT"


def test_a_word_among_numbers_is_named():
    with pytest.raises(InputError, match="'NA' is not a whole number"):
        cubeworks.load({"chain": [2, 2, "NA", 2, 2, 2, 2]})


def test_format_1_as_first_released(saved):
    snake = cubeworks.load(
        saved(
            'kind = "snake"\nformat = 1\nname = "N"\nsource = "S"\nchain = "T?TTTT"\nloop = true\n'
            'notation = "joints"\nshape = ["XX\\nXX", "XX\\n.."]\npins = { 1 = [0, 1, 1] }\n'
        )
    )
    assert (snake.name, snake.source, snake.loop, snake.pins) == ("N", "S", True, ((0, (0, 1, 1)),))
    assert (0, 0, 1) not in snake.shape.cells
    rolling = cubeworks.load(
        saved(
            'kind = "rolling"\nformat = 1\nstart = [1, 0]\ngoal = [0, 1]\nvia = [[2, 0]]\n'
            "[die]\nfront = 1\nback = 6\nbottom = 5\ntop = 2\nleft = 3\nright = 4\n"
            '[board]\nmap = """\n. . #\n3 . .\n"""\nfences = [[[1, 0], [0, 0]]]\n'
            '[rules]\ncharge = "top"\ncharge_start = false\nnumbers = "top-after"\n'
            "never_top = [6]\ngoal_shows = { top = 1 }\nmust_move = true\n"
        )
    )
    assert rolling.board.rows == ((3, -1, -1), (-1, -1, -2))
    assert rolling.board.fenced((0, 0), (1, 0))
    assert (rolling.name, rolling.via, rolling.die.back) == ("puzzle", ((2, 0),), 6)
    assert tuple(vars(rolling.rules).values())[:6] == (
        "top",
        False,
        "top-after",
        {6},
        (("top", 1),),
        True,
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_tables_as_spreadsheets_save_them(saved, encoding, delimiter):
    lines = ["My chains||", "", " Name |CHAIN|Box|price", "||", f"café|{CLASSIC}|3x3x3|5", ""]
    text = "\r\n".join([*lines, 'b|"2,2,2,2,2,2,2"||']).replace("|", delimiter)
    warnings = []
    found = outcomes(saved(text, "chains.csv", encoding), warnings.append)
    assert found == [("café", CLASSIC), ("b", "TTTTTT")]
    assert not warnings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["é", "ÉÉ", "€5", "–", "Größe", "a\u00a0b"])
def test_short_files_and_files_that_are_no_prose(saved, encoding, name):
    drawing = ".#..#.#.\n" * 900 + "........"
    for text in ('chain="TTTTTT"', f'{ROLLING}[board]\nmap="""{drawing}"""'):
        assert cubeworks.load(saved(f'name="{name}"\n{text}', encoding=encoding)).name == name


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_its_mark_is_told_how_to_save(saved, encoding):
    for name, text in (("a.toml", 'name="Größe"\nchain="TTTTTT"'), ("a.txt", CLASSIC)):
        with pytest.raises(InputError, match="save it as UTF-8"):
            cubeworks.load(saved(text, name, encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("mark", "\u200b\u00ad\u202a\u2066")
def test_invisible_marks(saved, encoding, mark):
    assert cubeworks.load(saved(mark.join(CLASSIC), "a.txt", encoding)).chain == CLASSIC


def test_an_empty_file_gets_just_one_message(process):
    Path("a.txt").write_bytes(b"\xef\xbb\xbf")
    assert process("solve", "a.txt").err == "cubeworks: a.txt: there is no puzzle in it\n"


def test_a_cell_may_be_as_long_as_a_map(saved):
    drawing = "/".join(["." * 400] * 400)
    table = saved(f'die,start,goal,map\n"1,6,5,2,3,4",a1,b2,{drawing}', "t.csv")
    assert cubeworks.load(table).board.height == 400


def test_a_bad_row_is_named_by_its_line_and_stops_no_other(saved):
    text = 'name,chain\na,TTTTT\nb,2,2,2,2,2,2,2\n"c,TTTTTT\nd,TTTTTT\ne,\n'
    a, b, c, d, e = outcomes(saved(text, "chains.csv"))
    assert "line 2: read as joints, the chain has 7" in a
    assert "line 3: the row has 8 cells" in b
    assert "line 4: the row is not valid CSV" in c
    assert d == ("d", "TTTTTT")
    assert "line 6: the key 'chain' is missing" in e


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("a.txt", "# my toy\n2 2 2 2\n2 2 2\n", 1),
        ("a.txt", "chain\tbox\nTTTTTT\t2\n", 1),
        ("a", 'chain = "TTTTTT"', 1),
        ("a.json", json.dumps({"kind": "snake", "chain": [2] * 7, "box": None}, indent=2), 1),
        ("a.json", json.dumps([{"chain": "TTTTTT"}] * 3), 3),
        ("a.json", '{"chain": "TTTTTT"}\n{"chain": "TTTTTT"}\n', 2),
        ("a.jsonl", '{"chain": "TTTTTT"}\n\n{"chain": "2222222"}', 2),
    ],
)
def test_other_files(saved, name, text, count):
    assert [chain for _, chain in outcomes(saved(text, name))] == ["TTTTTT"] * count


@pytest.mark.parametrize(
    ("drawing", "wide", "rows"),
    [
        (".#3\n12.", False, ((1, 2, -1), (-1, -2, 3))),
        (". # 30\n1 2 .", False, ((1, 2, -1), (-1, -2, 30))),
        ("12\n34", True, ((3, 4), (1, 2))),
        ("12,\n34,", False, ((34,), (12,))),
        ("12\n.", False, ((-1,), (12,))),
        ([[1, "#"], [".", 20]], False, ((-1, 20), (1, -2))),
    ],
)
def test_maps(drawing, wide, rows):
    assert read_map(drawing, wide)[0] == rows


def test_a_map_as_a_list_of_long_rows(saved):
    row = '"' + ". " * 40 + '"'
    assert cubeworks.load(saved(f"{ROLLING}[board]\nmap = [\n{row},\n{row}]")).board.width == 40


def test_a_long_chain_written_as_one_number(saved):
    digits = "".join(str(len(run) + 2) for run in KING.split("T"))
    assert cubeworks.load(saved(f"chain = {digits}")).chain == KING


def test_odd_spaces_stay_in_a_name(saved):
    text = 'name\u00a0= "My\u00a0cube"\nchain = "TTTTTT"'
    assert cubeworks.load(saved(text)).name == "My\u00a0cube"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('chian = "TTTTTT"', "unknown key 'chian'; did you mean 'chain'?"),
        ('chain = "TTTTTT"\nformat = 2\nnew = 1', "needs a newer Cubeworks"),
        ('chain = "TTTTTT"\nstraights = 0', "unknown key 'straights'"),
        ('chain = "TTTTTT"\nmethod = "cpsat"\nstatus = "new"', "unknown key 'method'"),
        (ROLLING.replace("[1, 0]", '"10⁹,3"'), "'10^9' is not a whole number"),
        (ROLLING + "[board]\nmap = '2 3/1 1 1/1 1 1'", "if that row is the map's size"),
        ('chain = "TTTTTT"\nkind = "snak"', "did you mean 'snake'?"),
        ('chain = "TTTTTT"\nbox = 2\nshape = ["XX"]', "not both"),
        ('chain = "TTTTTT"\npins = { 9 = [0, 0, 0] }', "no cubelet 9"),
        ('chain = "TTTTTT"\npins = { 1 = [0, 0, 2] }', "outside the 2x2x2 box"),
        ('chain = "TTTTTT', "not valid TOML"),
        ("", "no puzzle in it"),
        (ROLLING + "[rules]\nnever_tops = [6]", "rules: unknown key 'never_tops'; did you mean"),
        (ROLLING + "[rules]\nvia = [[0, 0]]", "belongs above the first [table]"),
        (ROLLING + "charge = 'top'", "belongs under [rules]"),
        (ROLLING + "[board]\nmap = '''\n. .\n.\n'''", "ragged"),
        (ROLLING + "[board]\nmap = '. .'\nwidth = 2", "leave out width"),
        (ROLLING + "[board]\nmap = '. #'", "goal (1, 0) is on a wall"),
        (ROLLING + "[board]\nmap = '. x'", "'x' is none of"),
        (ROLLING + "[board]\nwidth = 1", "goal (1, 0) is off"),
        (ROLLING + "[board]\nfences = [[[0, 0], [1, 1]]]", "not neighbours"),
        (
            ROLLING.replace("[1, 0]", "[0, 1]") + "[board]\nmap = '''12\n34'''",
            "could be one number",
        ),
        (ROLLING.replace("6,", "-6,"), "0 or more"),
        (ROLLING.replace("6,", "true,"), "not a whole number"),
        (ROLLING.replace("6,", "10_000_000_000_000,"), "limit"),
        (ROLLING.replace("6,", "9" * 5000 + ","), "limit"),
        (ROLLING.replace("6,", "9" * 50 + ","), "limit"),
        (ROLLING + "via = [" + "[0, 0], " * 10**6, "via: it is past the limit of 1,000"),
        (ROLLING + "via = [" + "'a1'," * 1001 + "]", "via: it is past the limit of 1,000"),
        ("chain = 0x" + "f" * 9000, "limit"),
        ("chain = " + "[" * 100_000 + "]" * 100_000, "nested"),
        ("chain = " + "{a=" * 100_000, "nested"),
        ("chain = " + "[" * 40 + "]" * 40, "nested"),
        ("a." * 50_000 + "a = 1", "nested"),
        (b"\x89PNG" + bytes(range(256)), "not text"),
        (b"PK\x03\x04", "save the sheet as CSV"),
    ],
    ids=lambda value: ascii(value[-40:]),
)
def test_bad_files(saved, text, words):
    with pytest.raises(InputError, match=re.escape(words)) as refusal:
        cubeworks.load(saved(text))
    assert "puzzle.toml: " in str(refusal.value)


def test_a_json_key_given_twice(saved):
    with pytest.raises(InputError, match="twice"):
        cubeworks.load(saved('{"chain": "TTTTTT", "chain": "STSTST"}', "a.json"))


def test_a_file_past_the_size_limit(saved):
    with saved("").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        cubeworks.load(file.name)


def test_a_misspelt_name():
    with pytest.raises(InputError, match="did you mean 'classic'"):
        cubeworks.load("clasic")
