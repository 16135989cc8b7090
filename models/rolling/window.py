"""The names that copies of the first release's rolling script import."""

from cubeworks.models.rolling.plane.window import (
    FIRST_MARGIN,
    NO_ROUTE,
    Trail,
    Window,
    settle,
    too_big,
)

__all__ = ["FIRST_MARGIN", "NO_ROUTE", "Trail", "Window", "settle", "too_big"]
