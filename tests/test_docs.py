"""The manual: its examples run and print what it says, and all that it names exists.

A `text` block after an `sh` block is that block's output, and a `python` block that begins with a
file's path is an excerpt of that file. In both, a line of `...` stands for any lines.
"""

import ast
import inspect
import json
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
OUTPUTS = ("--csv", "--summary", "--html", "--plot", "--export")


def blocks(page):
    """Each block's kind, the file that its first line names, and its text."""
    for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text("utf-8")):
        if named := re.match(r"(?:#|---) ([\w/]+\.(?:py|toml)|signatures)\n", text):
            name, text = named[1], text[named.end() :]
            kind = "diff" if language == "diff" else "excerpt" if "/" in name else "file"
            yield "signatures" if name == "signatures" else kind, name, text
        else:
            yield language, None, text


def of_kind(page, wanted):
    return [(name, text) for kind, name, text in blocks(page) if kind == wanted]


def pages_with(kind):
    pages = [page for page in PAGES if of_kind(page, kind)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def reads_like(sample, text):
    def tidy(lines):
        return [re.sub(r"[\d.]+ s\b", "some time", line.rstrip()) for line in lines.splitlines()]

    lines = (r"(.*\n)*?" if x.strip() == "..." else re.escape(x + "\n") for x in tidy(sample))
    return re.fullmatch("".join(lines), "\n".join(tidy(text)) + "\n")


def run(line, cli, process):
    """What a command prints, and whether that or a file of its making has been tested already."""
    words = shlex.split(line.removeprefix("uv run "), comments=True)
    match words:
        case ["cubeworks", *arguments]:
            ran = cli(*arguments)
        case ["python", script, *arguments]:
            ran = process(*arguments, script=script if Path(script).exists() else ROOT / script)
        case ["cp", source, target]:
            shutil.copy(source, target)
            return "", True
        case _:
            pytest.fail(f"there is no way to run {line}")
    status, shown = re.search(r"# exit status (\d)", line), re.search(r'[#,] shows "(.*)"', line)
    assert ran.status == (int(status[1]) if status else 0), ran
    assert not shown or shown[1] in " ".join((ran.out + ran.err).split()), ran
    written = [words[place + 1] for place, word in enumerate(words) if word in OUTPUTS]
    written += re.findall(r"Wrote the model (\S+)", ran.out)
    assert all(Path(name).read_bytes().count(b"\n") > 1 for name in written)
    return ran.out + ran.err, bool(shown or written)


@pages_with("sh")
def test_commands(page, cli, process):
    shutil.copytree(ROOT / "data", "data")
    found = list(blocks(page))
    for (kind, name, text), (following, _, sample) in zip(
        found, [*found[1:], 3 * [""]], strict=True
    ):
        if kind == "sh":
            printed, tested = zip(*(run(x, cli, process) for x in text.splitlines()), strict=True)
            if following == "text":
                assert reads_like(sample, "".join(printed)), "".join(printed)
            else:
                assert all(tested), f"say what these show:\n{text}"
        elif kind == "file":
            Path(name).write_text(text, "utf-8")
        elif kind == "diff":
            lines, before = text.splitlines(keepends=True), Path(name).read_text("utf-8")
            old, new = ("".join(x[1:] for x in lines if x[0] != other) for other in "+-")
            assert before.count(old) == 1, text
            Path(name).write_text(before.replace(old, new), "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_sample_of_output_follows_its_command(page):
    kinds = " ".join(kind or "plain" for kind, _, _ in blocks(page))
    assert kinds.count("text") == len(re.findall(r"\bsh text", kinds))


@pages_with("excerpt")
def test_excerpts(page):
    for name, text in of_kind(page, "excerpt"):
        assert reads_like(f"...\n{text}...\n", (ROOT / name).read_text("utf-8")), text


@pages_with("python")
def test_python_examples(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(x for _, x in of_kind(page, "python")), "utf-8")
    ran = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_the_signatures_are_the_real_ones():
    def parameters(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    ((_, text),), listed = of_kind(ROOT / "docs/python.md", "signatures"), {}
    exec("from __future__ import annotations\n" + text, listed)
    functions = [name for name in cubeworks.__all__ if inspect.isfunction(getattr(cubeworks, name))]
    assert {name: parameters(listed[name]) for name in functions} == {
        name: parameters(getattr(cubeworks, name)) for name in functions
    }


@pages_with("toml")
def test_puzzle_files(page):
    for _, text in of_kind(page, "toml"):
        puzzle = cubeworks.load(tomllib.loads(text))
        method = "cpsat" if puzzle.data else "auto"
        assert cubeworks.solve(puzzle, method).status == "solved", text


def test_the_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, shown = {}, []
    for cell in json.loads((ROOT / "docs/study/notebook.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            code = ast.parse("".join(cell["source"]))
            last = code.body.pop().value if isinstance(code.body[-1], ast.Expr) else None
            exec(compile(code, "cell", "exec"), names)
            shown += [eval(ast.unparse(last), names)] if last else []
    puzzle, result, *_, figure = shown
    assert (type(puzzle), type(result)) == (cubeworks.SnakePuzzle, cubeworks.Result)
    assert all(one._repr_png_().startswith(b"\x89PNG") for one in (puzzle, result, figure))
    assert names["runs"]["status"].value_counts().to_dict() == {"solved": 12, "unsolvable": 12}
    assert Path("study.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths(page):
    text = page.read_text("utf-8")
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            slugs = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in slugs, name
    for path in re.findall(r"(?<![\w./])(?:models|reports|data|tests|docs|\.ci)/[\w./-]*", text):
        assert (ROOT / path.rstrip(".")).exists(), path
    for name in re.findall(r"`(\w+\.py)`", text):
        made = re.search(rf"(?m)^(#|cp .*|cubeworks new.*) {name}$", text)
        assert made or (ROOT / name).exists(), f"give the whole path of {name}"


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
