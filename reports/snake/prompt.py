"""Asks somebody who is holding a toy for its chain."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cubeworks.models import saving
from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Entry
from cubeworks.models.inputs.snake.chains import Miscopied
from cubeworks.models.inputs.source import read_file
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.reports.console.terminal import Terminal
from cubeworks.reports.snake.puzzle_file import snake_toml

HOW_TO_COUNT = """\
Lay the toy flat on the table, as a staircase. Start at either end, and count
the cubelets in each straight run. A corner belongs to both of its runs.

    [1][2][3]          cubelets 1 2 3 are a run of 3
          [4][5][6]    cubelets 3 4 are a run of 2, and 4 5 6 a run of 3
                [7]    cubelets 6 7 are a run of 2

That piece reads 3 2 3 2. Type the whole toy in the same way.
"""


def typed_snake(
    chain: str | None, fields: dict[str, object], terminal: Terminal, settle: Callable[[Any], Any]
) -> Entry:
    """A chain from the command line, from standard input, or else from somebody at a terminal."""
    if chain is not None or not (sys.stdin and sys.stdin.isatty()):
        text = read_file("-") if chain in (None, "-") else chain
        return Entry("snake", "", {**fields, "chain": text})
    terminal.aside(HOW_TO_COUNT)
    while True:
        if not (chain := _ask("The runs: ", terminal)):
            raise InputError("no chain was given")
        entry = Entry("snake", "", {**fields, "chain": chain})
        try:
            puzzle = settle(entry.puzzle())
        except Miscopied as error:
            if error.typed:
                return entry  # solving it looks for the slip
            terminal.complain(str(error))
        else:
            _offer_to_save(puzzle, terminal)
            return entry


def _offer_to_save(puzzle: SnakePuzzle, terminal: Terminal) -> None:
    terminal.aside(f"That is {len(puzzle.shape)} cubelets, for the {puzzle.shape}.")
    for assumption in puzzle.assumed:
        terminal.aside(assumption)
    while name := _ask("File to save it in (Enter to skip): ", terminal):
        if name.lower() in ("n", "no"):
            return
        if name.lower() in ("y", "yes"):
            continue
        path = Path(name if name.lower().endswith(".toml") else f"{name}.toml").expanduser()
        try:
            if path.exists():
                raise InputError(f"{path} exists already; choose another name")
            saving.write(path, snake_toml(replace(puzzle, name=path.stem)))
        except (InputError, OSError) as error:
            terminal.complain(str(error))
        else:
            terminal.aside(f"Saved. Next time: cubeworks solve {path}\n")
            return


def _ask(question: str, terminal: Terminal) -> str:
    terminal.aside(question, end="")
    try:
        return input().strip()
    except EOFError:
        return ""
