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
NAMED = r"# \w+\.py\n"
"""The first line of a block that is a file for the page's commands."""


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(?!{NAMED})(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def with_blocks(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def found(name):
    return Path(name) if Path(name).exists() else ROOT / name


def commands(page):
    """Each line of its `sh` blocks, once the files and the edits that come before it are made."""
    text = page.read_text(encoding="utf-8")
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", text):
        first, *rest = block.splitlines(keepends=True)
        if language == "sh":
            yield from block.splitlines()
        elif language == "python" and re.match(NAMED, first):
            Path(first.split()[1]).write_text(block, encoding="utf-8")
        elif language == "diff":
            file = Path(first.split()[1])
            old, new = ("".join(x[1:] for x in rest if x[0] != other) for other in "+-")
            assert file.read_text(encoding="utf-8").count(old) == 1, block
            file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@with_blocks("sh")
def test_commands(page, cli, process):
    shutil.copytree(ROOT / "data", "data")
    for line in commands(page):
        expected, shown = (
            re.search(r"# exit status (\d)", line),
            re.search(r"[#,] shows (.*)", line),
        )
        match shlex.split(line.removeprefix("uv run "), comments=True):
            case ["cubeworks", *arguments]:
                ran = cli(*arguments)
            case ["python", script, *arguments]:
                ran = process(*arguments, script=found(script))
            case ["cp", source, target]:
                shutil.copy(found(source), target)
                continue
            case other:
                pytest.fail(f"there is no way to run {other}")
        assert ran.status == (int(expected[1]) if expected else 0), line
        assert ran.out or ran.err
        assert not shown or shown[1].strip('"') in " ".join((ran.out + ran.err).split()), ran.out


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
