"""Each family's views of a result. This is the one place in `reports` that chooses by kind.

A family's folder has three modules: `view`, for words and rows, `page` and `plot`. Each is imported
when it is first wanted, as the last two need heavy libraries.
"""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result

if TYPE_CHECKING:
    from cubeworks.reports.sheet import Sheet


class View(Protocol):
    COLUMNS: Sequence[str]
    rows: Callable[[Result], Iterable[Sequence[Any]]]
    """What `--csv` writes under those columns."""
    place: Callable[[Puzzle], str]
    summary: Callable[[Puzzle, Result], str]
    """The puzzle and what was found, in a sentence or two."""
    text_lines: Callable[[Puzzle, Result], list[str]]
    rejected_lines: Callable[[Puzzle, Result], list[str]]
    """The answer of a modeller's model, where it breaks a rule."""


def view(kind: str) -> View:
    return cast(View, _module(kind, "view"))


def page_context(puzzle: Puzzle, result: Result) -> dict[str, object]:
    return dict(_module(puzzle.kind, "page").context(puzzle, result))


def draw(sheet: "Sheet", puzzle: Puzzle, result: Result) -> None:
    _module(puzzle.kind, "plot").draw(sheet, puzzle, result)


def summary(result: Result) -> str:
    return view(result.puzzle.kind).summary(result.puzzle, result) if result.puzzle else ""


def _module(kind: str, name: str) -> Any:
    return import_module(f"cubeworks.reports.{kind}.{name}")
