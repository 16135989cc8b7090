"""No command destroys a file of the user's, and each can be run again."""

from pathlib import Path

import pytest

import cubeworks
from cubeworks import InputError
from cubeworks.reports.compare import scaling
from cubeworks.reports.compare.outputs import chart_files
from cubeworks.reports.outputs import Outputs

QUICK = "--methods backtrack,astar --repeats 1"
THEIRS = {
    "README.md": "# My toys\n",
    "a.toml": 'chain = "TTTTTT"',
    "b.toml": 'chain = "2222222"',
    "a.txt": "TTTTTT",
    "a.csv": "name,chain\nmine,TTTTTT\n",
    "b.csv": "name;chain\nyours;TTTTTT\n",
    "a.jsonl": '{"chain": "TTTTTT"}\n',
    "map.csv": "S,.\n.,G\n",
    "other.py": "print('mine')\n",
    "book.xlsx": "PK\x03\x04",
    "Makefile": "all:\n",
    "out-snake.csv": "my,notes\n",
    "mine.csv.runs": "Monday: 5 km\n",
    "half.csv.partial": "a draft\n",
    "page-board.csv": "my,board\n",
    "pictures/snake-cactus.png": "a photograph",
    "photos/board.png": "a photograph",
}


@pytest.fixture
def their_files(cli):
    """The user's files, which must be as they were when the test ends."""
    for name, text in THEIRS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    yield
    files = (path for path in Path().rglob("*") if path.is_file())
    assert {path.as_posix(): path.read_text() for path in files} == THEIRS


@pytest.mark.usefixtures("their_files")
@pytest.mark.parametrize(
    ("command", "kept"),
    [
        ("compare tiny --out .", "README.md"),
        ("compare --scaling --out .", "README.md"),
        ("solve --summary a.toml b.toml", "a.toml"),
        ("solve --html a.toml b.toml", "a.toml"),
        ("solve --summary a.csv b.csv", "a.csv"),
        ("solve --csv a.txt b.toml", "a.txt"),
        ("solve tiny --csv other.py", "other.py"),
        ("solve tiny --summary book.xlsx", "book.xlsx"),
        ("solve tiny --html Makefile", "Makefile"),
        ("solve tiny --export a.txt", "a.txt"),
        ("solve tiny --export a.jsonl", "a.jsonl"),
        ("solve tiny dice --csv out.csv", "out-snake.csv"),
        ("solve tiny classic --csv half.csv", "half.csv.partial"),
        ("snake 2222222 --csv a.toml", "a.toml"),
        ("roll --map map.csv --die top=1,front=2 --csv map.csv", "map.csv"),
        ("census 2x2x2 --csv b.csv", "b.csv"),
        ("compare --csv a.toml b.toml", "a.toml"),
        ("compare tiny --summary book.xlsx", "book.xlsx"),
        ("compare tiny --html other.py", "other.py"),
        ("compare tiny --csv mine.csv", "mine.csv.runs"),
        ("compare tiny --out pictures", "snake-cactus.png"),
        ("compare --scaling --out photos", "board.png"),
        ("compare --scaling --html page.html", "page-board.csv"),
        ("new snake other.py", "other.py"),
    ],
)
def test_a_command_is_refused_before_it_destroys_a_file(cli, command, kept):
    ran = cli(*command.split())
    assert (ran.status, ran.out) == (2, "") and kept in ran.err


@pytest.mark.usefixtures("their_files")
def test_nor_does_python_destroy_one():
    model, graph = cubeworks.build_model("tiny"), cubeworks.build_graph("chessboard")
    for write in (
        lambda: cubeworks.export(cubeworks.solve("tiny"), "a.csv"),
        lambda: cubeworks.export(model, "a.txt"),
        lambda: cubeworks.export(graph, "README.md"),
        lambda: cubeworks.solve("tiny", export="book.xlsx"),
    ):
        with pytest.raises(InputError, match="won't write"):
            write()


def test_a_report_of_ours_is_kept_while_it_is_an_input(process):
    process("solve", "tiny", "--summary", "t.csv")
    before = Path("t.csv").read_text()
    with Path("t.csv").open() as table:
        ran = process("solve", "-", "--csv", "t.csv", stdin=table)
    assert (ran.status, "standard input" in ran.err) == (2, True)
    with pytest.raises(InputError, match="it is an input"):
        cubeworks.export(cubeworks.solve("t.csv"), "t.csv")
    assert Path("t.csv").read_text() == before


@pytest.mark.parametrize(
    "command",
    [
        "solve tiny --csv a.out --summary b --html c.txt --plot d.png",
        "solve tiny --export model.txt",
        "solve chessboard --export graph.xml",
        "solve tiny dice --csv a.csv --summary b.csv --excel",
        "census 2x2x2 --csv a.csv",
        f"compare tiny dice {QUICK} --csv a.dat --summary b.dat --html c.dat --out .",
    ],
)
def test_a_command_can_be_run_again(cli, command):
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]
    charts = set(Path().glob("*-*.png"))
    assert charts <= set(chart_files(Outputs(out=Path())))


def test_a_stored_study_can_be_made_again():
    outputs = Outputs(out=Path(__file__).parents[2] / "docs" / "analysis")
    assert all(path.exists() for path in scaling.beside(outputs))
    outputs.check(beside=scaling.beside(outputs))


def test_a_named_file_of_the_right_kind_is_replaced(cli):
    for name in ("old.csv", "old.html", "old-snake.csv"):
        Path(name).write_text("old")
    Path("empty.tmp").touch()
    assert cli("solve", "tiny", "classic", "--csv", "old.csv", "--summary", "empty.tmp").status == 0
    assert cli("solve", "tiny", "--html", "old.html").status == 0
    kept = [path.name for path in Path().iterdir() if path.read_bytes() in (b"old", b"")]
    assert kept == ["old-snake.csv"]
