"""The sheet that a picture is drawn on. Lengths are inches; y is 0 at the top and falls."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from textwrap import wrap
from typing import NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from matplotlib.typing import ColorType

WIDTH, MARGIN = 10.0, 0.4
INNER = WIDTH - 2 * MARGIN
POINTS = 72
DPI = 150
INK, MUTED, LINE, PLAIN, PAPER = "#26221e", "#6b645b", "#e2dcd1", "#f6f2ea", "#ffffff"
FAMILY = "DejaVu Sans"
SMALLEST = 0.045
"""Lettering below this size is left out."""

Point = tuple[float, float]


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def outline(self) -> list[Point]:
        right, bottom = self.left + self.width, self.top - self.height
        return [(self.left, self.top), (right, self.top), (right, bottom), (self.left, bottom)]


def square(centre: Point, side: float) -> list[Point]:
    x, y, half = *centre, side / 2
    return [(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)]


class Sheet:
    """What is drawn later covers what is drawn earlier. `y` is as far down as the sheet is used."""

    def __init__(self) -> None:
        self.figure = Figure(facecolor=PAPER)
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.y = -MARGIN
        self._depth = 0

    def above(self) -> int:
        """A z-order that is above everything so far."""
        self._depth += 1
        return self._depth

    def flow(self, text: str, size: float, colour: str = MUTED, bold: bool = False) -> None:
        """A paragraph across the sheet."""
        self.y = self.paragraph(text, (MARGIN, self.y), INNER, size, colour, bold)

    def heading(self, text: str, corner: Point) -> float:
        return self.paragraph(text, corner, INNER, 10, INK, bold=True) - 0.06

    def paragraph(
        self,
        text: str,
        corner: Point,
        width: float,
        size: float = 8.5,
        colour: str = MUTED,
        bold: bool = False,
    ) -> float:
        """Wraps text from its top left corner, and returns the y below it."""
        x, y = corner
        font = _font(bold)
        font.set_size(size)
        glyphs = get_font(findfont(font))
        text = "".join(c if glyphs.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text)
        for line in wrap(text, int(width * POINTS / size / (0.72 if bold else 0.57))):
            y -= 1.45 * size / POINTS
            self.axes.text(
                x,
                y + 0.45 * size / POINTS,
                line,
                fontproperties=font,
                color=colour,
                parse_math=False,
                usetex=False,
                zorder=self.above(),
            )
        return y

    def polygons(
        self,
        outlines: Sequence[Sequence[Point]],
        fill: ColorType | Sequence[ColorType],
        edge: ColorType | Sequence[ColorType] = "none",
        width: float = 0.01,
    ) -> None:
        shapes = PolyCollection(
            outlines,
            facecolors=fill,
            edgecolors=edge,
            linewidths=width * POINTS,
            joinstyle="round",
            zorder=self.above(),
        )
        self.axes.add_collection(shapes, autolim=False)

    def lines(
        self, paths: Sequence[Sequence[Point]], colour: str, width: float, dashed: bool = False
    ) -> None:
        strokes = LineCollection(
            paths,
            colors=colour,
            linewidths=width * POINTS,
            linestyles=[(0, (1, 2))] if dashed else "solid",
            capstyle="round",
            snap=False,
            joinstyle="round",
            zorder=self.above(),
        )
        self.axes.add_collection(strokes, autolim=False)

    def label(
        self,
        text: str,
        centre: Point,
        size: float,
        colour: str = INK,
        *,
        room: float = INNER,
        bold: bool = True,
        axes: tuple[Point, Point] = ((1, 0), (0, 1)),
    ) -> None:
        """Centred lettering that fits in `room`, on the plane whose right and up are `axes`."""
        outline, width = _outline(text, bold)
        size = min(size, room / width)
        if size < SMALLEST:
            return
        place = Affine2D.from_values(*axes[0], *axes[1], 0, 0).scale(size).translate(*centre)
        patch = PathPatch(outline.transformed(place), fc=colour, lw=0, zorder=self.above())
        self.axes.add_artist(patch)

    def save(self, format: str) -> bytes:
        height = MARGIN - self.y
        self.figure.set_size_inches(WIDTH, height)
        self.axes.set(xlim=(0, WIDTH), ylim=(-height, 0))
        output = BytesIO()
        # With a fixed salt and no date, the same result gives the same bytes.
        with rc_context({"svg.hashsalt": "cubeworks"}):
            metadata = {"Date": None} if format == "svg" else None
            self.figure.savefig(output, format=format, dpi=DPI, metadata=metadata)
        return output.getvalue()


def _font(bold: bool) -> FontProperties:
    return FontProperties(family=FAMILY, weight="bold" if bold else "normal")


@lru_cache(maxsize=4096)
def _outline(text: str, bold: bool) -> tuple[Path, float]:
    """The text at size 1 around the origin, and its width."""
    path = TextPath((0, 0), text, size=1, prop=_font(bold))
    xs = np.asarray(path.vertices)[np.asarray(path.codes) != Path.CLOSEPOLY, 0]
    centred = path.transformed(Affine2D().translate(-(xs.min() + xs.max()) / 2, -0.365))
    return centred, float(xs.max() - xs.min())
