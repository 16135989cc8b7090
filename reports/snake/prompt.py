"""Asks somebody at a terminal for a toy's chain, or for which reading of it they mean."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cubeworks.models import saving
from cubeworks.models.errors import InputError
from cubeworks.models.inputs.files import Entry
from cubeworks.models.inputs.snake.chains import Ambiguous, Choice, Miscopied
from cubeworks.models.inputs.snake.notations import segments_of
from cubeworks.models.inputs.source import read_file
from cubeworks.models.snake.puzzle import SLOT, SnakePuzzle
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


TryChoices = Callable[[Ambiguous], list[str]]
"""Says in words whether each reading folds, where that is soon known."""


def typed_snake(
    chain: str | None, fields: dict[str, object], terminal: Terminal, try_choices: TryChoices
) -> Entry:
    """A chain from the command line, from standard input, or else from somebody at a terminal."""
    if chain is not None or not (sys.stdin and sys.stdin.isatty()):
        text = read_file("-") if chain in (None, "-") else chain
        return Entry("snake", "", {**fields, "chain": text})
    terminal.say_to_stderr(HOW_TO_COUNT)
    while True:
        if not (chain := _ask("The runs: ", terminal)):
            raise InputError("no chain was given")
        entry = ask_for_reading(
            Entry("snake", "", {**fields, "chain": chain}), terminal, try_choices
        )
        try:
            puzzle = entry.puzzle()
        except Ambiguous:
            continue
        except Miscopied as error:
            if error.typed:
                return entry  # solving it looks for the slip
            terminal.complain(str(error))
        else:
            assert isinstance(puzzle, SnakePuzzle)
            _offer_to_save(puzzle, terminal)
            return entry


def ask_for_reading(entry: Entry, terminal: Terminal, try_choices: TryChoices) -> Entry:
    """If the entry's chain is ambiguous, the entry with the reading that its owner chooses."""
    try:
        entry.puzzle()
    except Ambiguous as error:
        if choice := _ask_for_choice(error, terminal, try_choices):
            return replace(entry, content=entry.fields() | choice.fields, language=None)
    except InputError:
        pass  # solving it says what is wrong
    return entry


def _ask_for_choice(error: Ambiguous, terminal: Terminal, try_choices: TryChoices) -> Choice | None:
    numbered = {str(number): choice for number, choice in enumerate(error.choices, 1)}
    terminal.say_to_stderr(f"The chain can be read in {len(numbered)} ways:")
    for (number, choice), finding in zip(numbered.items(), try_choices(error), strict=True):
        puzzle = choice.puzzle
        remark = f", which {finding}" if finding else ""
        terminal.say_to_stderr(f"  {number}. {choice.options}{remark}")
        if puzzle.loop or SLOT in puzzle.chain:
            terminal.say_to_stderr(f"     Its joints are {puzzle.chain}")
        else:
            runs = " ".join(map(str, segments_of(puzzle.chain)))
            terminal.say_to_stderr(f"     Its runs are {runs}")
    while number := _ask("Which is yours (Enter for none)? ", terminal):
        if number in numbered:
            return numbered[number]
    return None


def _offer_to_save(puzzle: SnakePuzzle, terminal: Terminal) -> None:
    terminal.say_to_stderr(f"That is {len(puzzle.joints)} cubelets, for the {puzzle.shape}.")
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
            terminal.say_to_stderr(f"Saved. Next time: cubeworks solve {path}\n")
            return


def _ask(question: str, terminal: Terminal) -> str:
    terminal.say_to_stderr(question, end="")
    try:
        return input().strip()
    except EOFError:
        return ""
