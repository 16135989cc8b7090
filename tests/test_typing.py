"""A user's program is typed by the public interface."""

import re
import subprocess
import sys

import cubeworks
from support.cases import ROOT

PROGRAM = """
import cubeworks

def build(puzzle: cubeworks.SnakePuzzle) -> object:
    model = cubeworks.strengthen(cubeworks.build_model(puzzle, strengthenings=[]))
    model.cp.add_bool_or(model.at[0][cell] for cell in puzzle.shape.cells)
    return model

joints: str = cubeworks.load("classic").joints
start: tuple[int, int] = cubeworks.load("dice").start
count: int | None = cubeworks.solve("classic", build, count=True).count
cubeworks.build_graph("dice").remove_nodes_from([])
cubeworks.solve(cubeworks.build_tour("mosaic"))
"""
SLIPS = [
    'cubeworks.build_model("classic").cp.add_bool_orr([])',
    'cubeworks.strengthen(cubeworks.build_model("classic")).att',
    'cubeworks.build_tour("mosaic").cp.minimise(0)',
    'cubeworks.build_graph("dice").remove_nodes([])',
    'cubeworks.load("classic").joins',
]


def test_strict_mypy_passes_a_program_and_fails_each_misspelt_method(tmp_path):
    (tmp_path / "mine.py").write_text(PROGRAM + "\n".join(SLIPS))
    command = [sys.executable, "-m", "mypy", "--no-error-summary", tmp_path / "mine.py"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    first = PROGRAM.count("\n") + 1
    faulty_lines = re.findall(r"mine\.py:(\d+): error:", ran.stdout)
    assert list(map(int, faulty_lines)) == list(range(first, first + len(SLIPS)))


def test_completion_offers_only_public_names_and_help_explains_each_parameter():
    assert dir(cubeworks) == sorted(cubeworks.__all__)
    for function in (cubeworks.solve, cubeworks.compare):
        named = function.__doc__.partition("Args:")[2]
        assert all(name in named for name in function.__annotations__ if name != "return")
