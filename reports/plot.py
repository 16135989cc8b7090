"""A still picture of a result. A family draws on its own axes, and the words go above and below."""

from collections.abc import Iterable
from io import BytesIO
from textwrap import wrap
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.offsetbox import (
    AnchoredOffsetbox,
    DrawingArea,
    HPacker,
    OffsetBox,
    TextArea,
    VPacker,
)
from matplotlib.patches import Rectangle

from cubeworks.models.result import Result
from cubeworks.reports.captions import advice, printable
from cubeworks.reports.families import view_of
from cubeworks.reports.marks import Look
from cubeworks.reports.patches import INK, MUTED, WIDTH, in_our_font
from cubeworks.reports.rolling import plot as rolling
from cubeworks.reports.snake import plot as snake
from cubeworks.reports.snake.view import SnakeView

MOST_STEPS = 200
WARNING = "#b3261e"
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.hinting": "no_hinting",
    "text.parse_math": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "figure.constrained_layout.w_pad": 0.11,
    "savefig.dpi": 150,
    "svg.hashsalt": "cubeworks",  # with this and no date, the same result gives the same bytes
}


def picture(result: Result, format: str) -> bytes:
    """The contents of a png or an svg file."""
    view, output = view_of(result), BytesIO()
    with style.context(["default", STYLE]):
        figure = Figure(layout="constrained")
        if isinstance(view, SnakeView):
            words, steps = snake.draw(figure, view)
        else:
            words, steps = rolling.draw(figure, view)
        heading = [
            _text([result.name[:120]], 19, weight="bold"),
            _text([view.setting()[0].upper() + view.setting()[1:] + "."], 11, MUTED),
            _text([view.verdict()], 11, WARNING, "bold"),
            _text(view.findings(), 11),
        ]
        notes = _text([*view.rules(), *view.notes()], 9, MUTED)
        _attach(figure, heading, "lower left", 1)
        key = [_key_entry(look, sentence) for look, sentence in view.key_to_marks()]
        below = [*key, _text(words + advice(result), 9), _columns(steps), notes]
        _attach(figure, below, "upper left", 0)
        undated = {"Date": None} if format == "svg" else None
        figure.savefig(output, format=format, bbox_inches="tight", pad_inches=0.3, metadata=undated)
    return output.getvalue()


def _attach(figure: Figure, boxes: list[OffsetBox | None], corner: str, y: float) -> None:
    """Outside the figure, which grows to hold them as it is saved."""
    stack = VPacker(children=[box for box in boxes if box], align="left", sep=7)
    anchor: dict[str, Any] = {"bbox_to_anchor": (0, y), "bbox_transform": figure.transFigure}
    figure.add_artist(AnchoredOffsetbox(corner, child=stack, frameon=False, pad=0.4, **anchor))


def _key_entry(look: Look, sentence: str) -> OffsetBox:
    swatch = DrawingArea(11, 11)
    swatch.add_artist(Rectangle((0, 0), 11, 11, fc=look.fill, ec=MUTED, lw=0.5))
    return HPacker(children=[swatch, *filter(None, [_text([sentence], 9)])], align="center", sep=6)


def _columns(steps: list[str]) -> OffsetBox | None:
    if len(steps) > MOST_STEPS:
        steps = [*steps[:MOST_STEPS], "The page has the other steps."]
    half = (len(steps) + 1) // 2
    boxes = (_text(part, 8.5, share=0.52) for part in (steps[:half], steps[half:]))
    return HPacker(children=[box for box in boxes if box], align="top", sep=16) if steps else None


def _text(
    words: Iterable[str], size: float, colour: str = INK, weight: str = "normal", share: float = 1
) -> OffsetBox | None:
    """Paragraphs over a share of the width."""
    width = int(share * WIDTH * 72 / size / (0.64 if weight == "bold" else 0.58))
    lines, indent = [], " " * 6 if share < 1 else ""
    for paragraph in map(printable, words):
        lines += wrap(
            in_our_font(paragraph, weight), width, subsequent_indent=indent, break_on_hyphens=False
        )
    look = {"size": size, "color": colour, "weight": weight, "linespacing": 1.45}
    return TextArea("\n".join(lines), textprops=look) if lines else None
