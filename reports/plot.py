"""A still picture of a result."""

from cubeworks.models.errors import InputError
from cubeworks.models.result import Result
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.reports.captions import printable, summary, verdict
from cubeworks.reports.rolling.plot import draw_rolling
from cubeworks.reports.sheet import INK, Sheet
from cubeworks.reports.snake.plot import draw_snake

FORMATS = ("png", "svg")
LONGEST_NAME = 120


def picture(result: Result, format: str) -> bytes:
    """The file's contents. Without an answer the picture shows the puzzle and the reason."""
    if format not in FORMATS:
        raise InputError(f"a picture is {' or '.join(FORMATS)}, not '{format}'")
    sheet = Sheet()
    sheet.flow(printable(result.name)[:LONGEST_NAME], size=19, colour=INK, bold=True)
    sheet.flow(summary(result), size=11)
    sheet.flow(verdict(result), size=11, colour=INK)
    sheet.y -= 0.25
    if isinstance(result.puzzle, SnakePuzzle):
        draw_snake(sheet, result.puzzle, result.cells or next(iter(result.foldings or ()), None))
    elif isinstance(result.puzzle, RollingPuzzle):
        draw_rolling(sheet, result.puzzle, result.route)
    return sheet.save(format)
