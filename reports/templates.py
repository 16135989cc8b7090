"""Fills the HTML templates in `assets/`. Every value is escaped unless it is marked safe."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup


def render(template_name: str, **context: object) -> str:
    """Templates can call `asset("base.css")` to inline a style sheet or a script as it is."""
    return _environment().get_template(template_name).render(context)


def _source(name: str) -> str:
    return (files("cubeworks.reports") / "assets" / name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals["asset"] = lambda name: Markup(_source(name))
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
