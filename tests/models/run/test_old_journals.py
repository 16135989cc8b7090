"""Journals that earlier releases left are resumed, without their work being done again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import cubeworks
from cubeworks.models.run.batch.journal import hashed_line
from cubeworks.models.run.compare import contest
from cubeworks.models.snake.bitboard.tree import Share
from cubeworks.models.snake.plans import Plan
from cubeworks.models.snake.shape import Shape
from support.batches import PARTIAL, table
from support.cases import ROOT, rows

RELEASED = ROOT / "tests/released"
COUNT = ("solve", "it.toml", "--count", "--json", "--summary", "it.csv", "--resume")


def records(journal):
    return [json.loads(line)["result"] for line in Path(journal).read_text().splitlines()[1:]]


def test_a_version_1_table_keeps_the_rows_that_its_skipped_columns_leave_true(cli):
    header, *chains = (RELEASED / "chains.csv").read_text().splitlines()
    pins = ["", '"1=1,1,1"', "", "", "", ""]
    lines = [f"{header},pins", *(f"{row},{pin}" for row, pin in zip(chains, pins, strict=True))]
    Path("chains.csv").write_text("\n".join(lines))
    shutil.copyfile(RELEASED / "counts.csv.partial", PARTIAL)
    before = [report[0]["seconds"] for report in records(PARTIAL)]
    cli("solve", "chains.csv", "--count", "--summary", "out.csv", "--resume")
    assert list(pd.read_csv("out.csv")["seconds"][:3] == before) == [True, False, True]
    pinned = cubeworks.solve(cubeworks.load_all("chains.csv")[1], count=True)
    assert int(table()[1]["count"]) == pinned.count != 19


def begin_count(chain, box, first_line, counts):
    Path("it.toml").write_text(f'chain = "{chain}"\nbox = "{box}"')
    results = {task: {"count": n, "distinct": n, "effort": 1} for task, n in counts.items()}
    lines = [json.dumps({"task": task, "result": result}) for task, result in results.items()]
    Path("it.csv.partial").write_text(first_line + "\n".join(lines) + "\n", newline="")


def test_a_version_1_count_past_one_word_does_just_the_shares_that_it_lacks(cli):
    """Release c571f3c named this count so, and found all 4 foldings in share 124."""
    name = "7aea056e3d935beed421beb8619156d13207dacd02e17990aa3248ce094b7706"
    counts = {task: 0 for task in range(1, 128) if task != 124} | {0: 100}
    first_line = f'{{"cubeworks_partial":1,"run":"{name}"}}\n'
    begin_count(rows("snake/4x4x5.csv")[1]["chain"], "4x4x5", first_line, counts)
    assert cli(*COUNT).record["count"] == 104


def test_version_1_shares_that_may_not_fit_are_done_again(cli):
    """Here the subtrees that the release numbered depended on which nodes shared a vector."""
    chain, plan = "TTTTTTTTTSSTTTTTTTTTTTSTTSTTTTTSTTTSTSSTSTTTTTTTSTTTTTTTTTTTS", Plan(24, True)
    shares = [Share(plan, 20, part, 128) for part in range(128)]
    terms = map(ascii, [chain, Shape.box(3, 3, 7).cells, False, (), shares])
    begin_count(chain, "3x3x7", hashed_line(1, terms).decode(), {0: 1000, 127: 1000})
    assert cli(*COUNT).record["count"] == 303


@pytest.fixture
def machine_of_the_releases(monkeypatch):
    """A stored run stands only with the libraries and the cores that it was made with."""
    versions = {"cubeworks": "0.3.0", "ortools": "9.15.6755", "networkx": "3.6.1"}
    versions |= {"numba": "0.68.1", "numpy": "2.4.6", "pandas": "3.1.2"}
    monkeypatch.setattr(contest, "version", versions.get)
    monkeypatch.setattr(contest, "cores", lambda: 2)
    monkeypatch.setattr(contest.platform, "python_version", lambda: "3.11.7")


@pytest.mark.parametrize(
    ("release", "number", "kept_as"),
    [
        ("5db5030", "0.1.0", "partial"),
        ("5db5030", "0.1.0", "runs"),
        ("53776f2", "0.2.0", "partial"),
    ],
)
def test_a_comparison_reuses_the_run_of_a_search(
    cli, machine_of_the_releases, release, number, kept_as
):
    journal = RELEASED / release / "runs.csv.partial"
    stored = records(journal)
    content = journal.read_text() if kept_as == "partial" else json.dumps(stored)
    Path(f"runs.csv.{kept_as}").write_text(content, newline="")
    options = "--methods backtrack --repeats 1 --csv runs.csv --resume"
    ran = cli("compare", "classic", "cubra-red", *options.split())
    assert ran.status == 0 and "Taken from before: 1 run." in ran.words
    runs = pd.read_csv("runs.csv")
    backtrack = stored[1][1] if release == "5db5030" else stored[1]
    assert runs["seconds"][0] == backtrack["result"]["seconds"]
    assert list(runs["cubeworks"]) == [number, "0.3.0"]


def test_the_rows_of_a_model_that_reads_no_other_file_stand(cli):
    for name in ("snake_copy.py", "own.csv.partial"):
        shutil.copyfile(RELEASED / "53776f2" / name, name)
    before = [report[0]["seconds"] for report in records("own.csv.partial")]
    options = "--method snake_copy.py --count --summary own.csv --resume"
    assert cli("solve", "tiny", "cubra-red", "king", *options.split()).status == 0
    assert list(pd.read_csv("own.csv")["seconds"][: len(before)]) == before != []
