"""A still picture of a result. A family draws on its own axes, and the words go above and below."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from io import BytesIO
from math import inf
from textwrap import wrap
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.offsetbox import AnchoredOffsetbox, HPacker, OffsetBox, TextArea, VPacker
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from cubeworks.models.result import Result
from cubeworks.reports import views
from cubeworks.reports.captions import advice, printable

WIDTH = 10
"""In inches."""
MOST_STEPS = 200
INK, MUTED, PLAIN, WARNING = "#26221e", "#6b645b", "#f6f2ea", "#b3261e"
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

Point = tuple[float, float]


def picture(result: Result, format: str) -> bytes:
    """The contents of a png or an svg file."""
    view, output = views.view_of(result), BytesIO()
    with style.context(["default", STYLE]):
        figure = Figure(layout="constrained")
        words, steps = views.part(view.puzzle.kind, "plot").draw(figure, view)
        heading = [
            _text([result.name[:120]], 19, weight="bold"),
            _text([view.setting()[0].upper() + view.setting()[1:] + "."], 11, MUTED),
            _text([view.verdict()], 11, WARNING, "bold"),
            _text(view.findings(), 11),
        ]
        notes = _text([*view.rules(), *view.notes(), *view.applied()], 9, MUTED)
        _attach(figure, heading, "lower left", 1)
        _attach(figure, [_text(words + advice(result), 9), _columns(steps), notes], "upper left", 0)
        undated = {"Date": None} if format == "svg" else None
        figure.savefig(output, format=format, bbox_inches="tight", pad_inches=0.3, metadata=undated)
    return output.getvalue()


def _attach(figure: Figure, boxes: list[OffsetBox | None], corner: str, y: float) -> None:
    """Outside the figure, which grows to hold them as it is saved."""
    stack = VPacker(children=[box for box in boxes if box], align="left", sep=7)
    anchor: dict[str, Any] = {"bbox_to_anchor": (0, y), "bbox_transform": figure.transFigure}
    figure.add_artist(AnchoredOffsetbox(corner, child=stack, frameon=False, pad=0.4, **anchor))


def _columns(steps: list[str]) -> OffsetBox | None:
    if len(steps) > MOST_STEPS:
        steps = [*steps[:MOST_STEPS], "The page has the other steps."]
    half = (len(steps) + 1) // 2
    boxes = (_text(part, 8.5, share=0.52) for part in (steps[:half], steps[half:]))
    return HPacker(children=[box for box in boxes if box], align="top", sep=16) if steps else None


def _text(
    words: Iterable[str], size: float, colour: str = INK, weight: str = "normal", share: float = 1
) -> OffsetBox | None:
    """Paragraphs over a share of the width. A letter that the font lacks becomes an escape."""
    glyphs = get_font(findfont(FontProperties(weight=weight)))
    width = int(share * WIDTH * 72 / size / (0.64 if weight == "bold" else 0.58))
    lines, indent = [], " " * 6 if share < 1 else ""
    for paragraph in map(printable, words):
        known = "".join(c if glyphs.get_char_index(ord(c)) else ascii(c)[1:-1] for c in paragraph)
        lines += wrap(known, width, subsequent_indent=indent, break_on_hyphens=False)
    look = {"size": size, "color": colour, "weight": weight, "linespacing": 1.45}
    return TextArea("\n".join(lines), textprops=look) if lines else None


def paint(axes: Axes, patches: Sequence[Patch], title: str = "") -> None:
    """Later patches cover earlier ones. With a title, the axes are a bare drawing."""
    axes.add_collection(PatchCollection(patches, match_original=True, zorder=3, joinstyle="round"))
    if title:
        axes.set(title=title, aspect="equal", anchor="NW", xmargin=0.01, ymargin=0.01)
        axes.autoscale_view()
        axes.set_axis_off()


def lettering(
    text: object,
    centre: Point,
    size: float,
    colour: str = INK,
    room: float = inf,
    weight: str = "bold",
    plane: tuple[Point, Point] = ((1, 0), (0, 1)),
) -> Patch:
    """Text that grows with its drawing and fits in `room`, on a plane with this right and up."""
    outline, width = _outline(str(text), weight)
    place = Affine2D.from_values(*plane[0], *plane[1], 0, 0).scale(min(size, room / width))
    return PathPatch(outline.transformed(place.translate(*centre)), fc=colour, lw=0)


@lru_cache(maxsize=4096)
def _outline(text: str, weight: str) -> tuple[Path, float]:
    """The text at size 1 around the origin, and its width."""
    path = TextPath((0, 0), text, size=1, prop=FontProperties(weight=weight))
    xs = np.concatenate(path.to_polygons())[:, 0]
    return path.transformed(Affine2D().translate(-(xs.min() + xs.max()) / 2, -0.365)), np.ptp(xs)
