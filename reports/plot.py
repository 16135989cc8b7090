"""A still picture of a result."""

from cubeworks.models.errors import InputError
from cubeworks.models.result import Result
from cubeworks.reports import views
from cubeworks.reports.captions import printable, verdict
from cubeworks.reports.sheet import INK, Sheet

FORMATS = ("png", "svg")
LONGEST_NAME = 120


def picture(result: Result, format: str) -> bytes:
    """The file's contents. Without an answer the picture shows the puzzle and the reason."""
    if format not in FORMATS:
        raise InputError(f"a picture is {' or '.join(FORMATS)}, not '{format}'")
    sheet = Sheet()
    sheet.flow(printable(result.name)[:LONGEST_NAME], size=19, colour=INK, bold=True)
    sheet.flow(views.summary(result), size=11)
    sheet.flow(verdict(result), size=11, colour=INK)
    sheet.y -= 0.25
    if result.puzzle:
        views.draw(sheet, result.puzzle, result)
    return sheet.save(format)
