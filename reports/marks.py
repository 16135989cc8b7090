"""What the terminal, the picture and the page share in showing a model file's marks."""

from typing import Any, NamedTuple

from cubeworks.models.drawing import COLOURS, Drawings, Mark
from cubeworks.models.drawing_json import drawings_to_json
from cubeworks.reports.captions import printable

UNCOLOURED, DARK_INK, LIGHT_INK = "#e9e4da", "#1c1a17", "#ffffff"
MOST_MEANINGS, MOST_LABELS = 30, 4
"""In a key, and for each of its meanings."""


class Look(NamedTuple):
    label: str
    fill: str
    ink: str
    """Whichever of dark and light is easier to read on the fill."""


def look_of(mark: Mark | None) -> Look:
    if mark is None:
        return Look("", UNCOLOURED, DARK_INK)
    fill = COLOURS.get(mark.colour, mark.colour) if mark.colour else UNCOLOURED
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(fill[1:]))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return Look(printable(mark.label), fill, DARK_INK if luminance > 0.2 else LIGHT_INK)


def ring_of(mark: Mark) -> str:
    """The colour that surrounds a snake's marked cell."""
    return look_of(mark).fill if mark.colour else COLOURS["grey"]


def key_of(drawings: Drawings) -> list[tuple[Look, str]]:
    """A sample and a sentence for each meaning that the marks have."""
    marks = dict.fromkeys(mark for series in drawings for one in series for mark in one.marks())
    alike: dict[tuple[str, str | None], list[Mark]] = {}
    for mark in marks:
        if mark.meaning:
            alike.setdefault((mark.meaning, mark.colour), []).append(mark)
    entries = list(alike.values())[:MOST_MEANINGS]
    return [(look_of(marks[0]), _explained(marks)) for marks in entries]


def _explained(marks: list[Mark]) -> str:
    labels = ", ".join(mark.label for mark in marks[:MOST_LABELS])
    more = " and so on" if len(marks) > MOST_LABELS else ""
    return printable(f"{labels}{more}: {marks[0].meaning.removesuffix('.')}.")


def for_a_script(drawings: Drawings) -> dict[str, Any]:
    """The drawings as JSON, with each mark's colours worked out."""
    record = drawings_to_json(drawings)
    marks = [Mark(**fields) for fields in record["marks"]]
    looks = [
        look_of(mark)._asdict() | {"meaning": printable(mark.meaning), "ring": ring_of(mark)}
        for mark in marks
    ]
    return {"marks": looks, "answers": record["answers"]}
