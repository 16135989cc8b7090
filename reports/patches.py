"""The colours, the lettering and the painting that both kinds of picture use."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

WIDTH = 10
"""Of a picture, in inches."""
INK, MUTED, PLAIN = "#26221e", "#6b645b", "#f6f2ea"

Point = tuple[float, float]
Plane = tuple[Point, Point]
"""Its right and its up, as they show in the picture."""
UPRIGHT: Plane = ((1, 0), (0, 1))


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
    plane: Plane = UPRIGHT,
) -> Patch:
    """Text that grows with its drawing and fits in `room`."""
    outline, width = _outline(str(text), weight)
    place = Affine2D.from_values(*plane[0], *plane[1], 0, 0).scale(min(size, room / width))
    return PathPatch(outline.transformed(place.translate(*centre)), fc=colour, lw=0)


@lru_cache(maxsize=4096)
def _outline(text: str, weight: str) -> tuple[Path, float]:
    """The text at size 1 around the origin, and its width."""
    path = TextPath((0, 0), in_our_font(text, weight), size=1, prop=FontProperties(weight=weight))
    if not (polygons := path.to_polygons()):
        return path, 1
    xs = np.concatenate(polygons)[:, 0]
    return path.transformed(Affine2D().translate(-(xs.min() + xs.max()) / 2, -0.365)), np.ptp(xs)


def in_our_font(text: str, weight: str) -> str:
    """The text with an escape for each letter that the font lacks."""
    glyphs = get_font(findfont(FontProperties(weight=weight)))
    return "".join(c if glyphs.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text)
