"""The README and the docs: their examples run, and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import cubeworks
from support.cases import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def with_blocks(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@with_blocks("sh")
def test_commands(page, cli, process):
    shutil.copytree(ROOT / "data", "data")
    for line in "".join(blocks(page, "sh")).splitlines():
        expected = re.search(r"# exit status (\d)", line)
        match shlex.split(line.removeprefix("uv run "), comments=True):
            case ["cubeworks", *arguments]:
                ran = cli(*arguments)
            case ["python", script, *arguments]:
                ran = process(*arguments, script=ROOT / script)
            case ["cp", source, target]:
                shutil.copy(source, target)
                continue
            case other:
                pytest.fail(f"there is no way to run {other}")
        assert ran.status == (int(expected[1]) if expected else 0), line
        assert ran.out or ran.err


@with_blocks("python")
def test_python_examples(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    ran = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


@with_blocks("toml")
def test_puzzle_files(page):
    for block in blocks(page, "toml"):
        assert cubeworks.solve(tomllib.loads(block)).status == "solved", block


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in slugs, name


def test_the_wheel_is_told_of_every_package_and_data_file():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages, data = (settings["tool"]["setuptools"][key] for key in ("packages", "package-data"))
    shipped = {
        path
        for package in packages
        for pattern in ["*.py", *data.get(package, [])]
        for path in Path(ROOT, *package.split(".")[1:]).glob(pattern)
    }
    found = {p for top in ("data", "models", "reports") for p in (ROOT / top).rglob("[!.]*.*")}
    assert {path for path in found if "__pycache__" not in path.parts} <= shipped
