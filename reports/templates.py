"""Fills the HTML templates in `assets/`. Every value is escaped unless it is marked safe."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cubeworks.reports.captions import printable

_LOADER = PackageLoader("cubeworks.reports", "assets")
_PAGES = Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_PAGES.globals["asset"] = lambda name: Markup(_LOADER.get_source(_PAGES, name)[0])
_PAGES.filters["printable"] = printable
_PAGES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render(template_name: str, **context: object) -> str:
    """Templates can call `asset("base.css")` to inline a style sheet or a script as it is."""
    return _PAGES.get_template(template_name).render(context)
