"""CSV as pandas and spreadsheets read it."""

import csv
import locale
import shutil
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks.reports.frames import frame
from cubeworks.reports.tables import write_csv
from support.cases import ROOT

FAR = ["roll", "--die", ",".join(["999999999999"] * 6), "--start", "0,0", "--goal", "0,2000000"]
FAR_COST = 999_999_999_999 * 2_000_001


def cells(path, separator=",", encoding="utf-8"):
    with Path(path).open(encoding=encoding, newline="") as stream:
        return list(csv.reader(stream, delimiter=separator))


def test_the_file_tells_two_copies_apart(cli):
    for name in ("a.toml", "b.toml"):
        shutil.copy(ROOT / "data/snake/tiny.toml", name)
    cli("solve", "a.toml", "b.toml", "dice", "typo.toml", "--csv", "o.csv", "--summary", "s.csv")
    for path, files in {
        "o-snake.csv": ["a.toml", "b.toml"],
        "o-rolling.csv": ["dice"],
        "s.csv": ["a.toml", "b.toml", "dice", "typo.toml"],
    }.items():
        table = pd.read_csv(path)
        assert list(table["file"].unique()) == files


def test_the_summary_keeps_its_first_columns_and_repeats_the_puzzle(cli):
    cli(*["roll", "--die", "1,6,5,2,3,4", "--start", "2,2", "--goal", "-3,1", "--summary", "s.csv"])
    header, row = cells("s.csv")
    first = "name kind method seconds status reason chain notation count distinct count_at_least"
    assert header[:15] == [*first.split(), "cost", "rolls", "route", "best_cost"]
    found = [row[header.index(key)] for key in ("die", "start", "goal")]
    assert found == ["1,6,5,2,3,4", "2,2", "(-3,1)"]


def test_rows_of_version_1_get_the_new_columns(cli):
    for name in ("chains.csv", "counts.csv.partial"):
        shutil.copy(ROOT / "tests/released" / name, name)
    assert cli("solve", "chains.csv", "--count", "--summary", "counts.csv", "--resume").status == 0
    table = pd.read_csv("counts.csv")
    assert (set(table["file"]), set(table["box"])) == ({"chains.csv"}, {"4x4x4"})


@pytest.mark.parametrize("excel", [[], ["--excel"]])
@pytest.mark.parametrize(
    "name", ["x;=1+1;y", 'x;"=1+1', "=1+1", "@x; -2", "My\u00a0cube\u3000b", 'a "b", c', "007"]
)
def test_text_stays_text_whatever_the_separator(cli, name, excel):
    path = Path(name.replace('"', "") + ".toml")
    path.write_text(f"name = '{name}'\nchain = 'TTTTTT'", encoding="utf-8")
    assert cli("solve", path, "--csv", "o.csv", "--summary", "s.csv", *excel).status == 0
    for table in ("o.csv", "s.csv"):
        for separator in ",;\t":
            every = [cell.strip() for row in cells(table, separator, "utf-8-sig") for cell in row]
            assert not [c for c in every if c.startswith(tuple("=+-@")) and c[:6] != '="007"']
    assert cubeworks.load("s.csv").name == name


def test_excel_keeps_letters_and_digits(cli):
    assert cli(*FAR, "--summary", "s.csv", "--csv", "o.csv", "--excel").status == 0
    assert Path("o.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    row = dict(zip(*cells("s.csv", encoding="utf-8-sig"), strict=True))
    assert (row["cost"], row["rolls"]) == (f'="{FAR_COST}"', "2000000")
    assert row["goal"] == '="0,2000000"'
    assert cli("solve", "s.csv", "--json").record["cost"] == FAR_COST
    assert cli("census", "2x2x2", "--csv", "c.csv", "--excel").status == 0
    assert Path("c.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    assert "goes with --csv" in cli("solve", "tiny", "--excel").err


@pytest.mark.parametrize("name", ["Mar-1", "May 5", ".5", "$5", "12:30 PM", "1e5", "TRUE", "5 Dec"])
def test_excel_makes_no_value_of_a_name(tmp_path, name):
    write_csv(tmp_path / "t.csv", ["name", "chain"], [[name, "TTTTTT"], ["toy 5", "TTTTTT"]], True)
    names = [row[0] for row in cells(tmp_path / "t.csv")[1:]]
    assert names == [f'="{name}"', "toy 5"]
    assert cubeworks.load_all(tmp_path / "t.csv")[0].name == name


def test_a_route_too_long_for_excel_is_left_out_only_there(cli):
    route = "FB" * 70_000 + "FRFFRR"
    for excel, status in ((False, 0), (True, 2)):
        write_csv(Path("s.csv"), ["name", "route"], [["Dice", route]], excel)
        ran = cli("check", "dice", "s.csv")
        assert (ran.status, "too long to repeat" in ran.err) == (status, excel)


def test_excel_follows_a_decimal_comma(cli, monkeypatch):
    monkeypatch.setattr(locale, "localeconv", lambda: {"decimal_point": ","})
    Path("Würfel.txt").write_text("TTTTTT")
    cli("solve", "Würfel.txt", "--summary", "s.csv", "--excel")
    row = dict(zip(*cells("s.csv", ";", "utf-8-sig"), strict=True))
    assert (row["name"], row["file"], row["seconds"][:2]) == ("Würfel", "Würfel.txt", "0,")
    assert cubeworks.load("s.csv").name == "Würfel"


@pytest.mark.parametrize("name", ["tiny", "dice"])
def test_a_frame_has_the_rows_of_the_csv(cli, name):
    cli("solve", name, "--all", "--csv", "o.csv")
    found = cubeworks.solve(name, all=True).to_frame()
    assert found.to_csv(index=False, lineterminator="\n") == Path("o.csv").read_text()
    assert found["x"].dtype == "int64"


def test_a_frame_rounds_no_number():
    table = frame("abc", [(2**60 + 1, 10**24 + 1, 10**24 + 1), (None, None, 1)])
    assert list(table.iloc[0]) == [2**60 + 1, 10**24 + 1, 10**24 + 1]
