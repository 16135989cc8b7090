"""Takes off what comes along when a chain is copied out of a program or a page."""

import re

_COMMENT = re.compile(r"(?m)(?:^|(?<=[\s;]))(?:#|//).*$|/\*.*?\*/|^\w+ :: .*$|, *dtype=[\w.]+")
_NAME = r"""["'$@]?[A-Za-z_]"""
_LABEL = re.compile(rf"\s*({_NAME}[^\n,;=(){{}}]{{0,60}}?)(:=|<-|=|:(?![^\n,(]*=)(?<!::)(?!:))")
_CALL = re.compile(r"\s*((?:\(|\[\])?[A-Za-z_][\w .:<>!]{0,60}(?:\[\])?) *()(?=[(\[{])")
_STRING = re.compile(r"""("{3}|'{3}|["'])(.*?)\1""", re.DOTALL)


def unwrapped(text: str) -> str:
    """Without comments, a title, quotes, or code such as `runs = List(...)`."""
    text = _COMMENT.sub(lambda found: "" if len(_letters(found[0])) > 2 else found[0], text)
    while (found := _LABEL.match(text) or _CALL.match(text)) and _is_code(found):
        text = text[found.end() :]
    strings = [string for _, string in _STRING.findall(text)]
    drawn = len(strings) == 1 or any(string.startswith((" ", ".")) for string in strings)
    if drawn and not _STRING.sub("", text).strip(" \t\n,;()[]{}"):
        text = "\n".join(strings)
    title, _, body = text.lstrip("\n").partition("\n")
    is_title = len(_letters(title) - _letters(body)) > 1 and len(body) > len(title)
    return body if is_title else text


def _is_code(found: re.Match[str]) -> bool:
    """Joints may be letters, brackets and equals signs too, but only a few different ones."""
    name, sign, rest = _letters(found[1]), found[2], found.string[found.end() :]
    if sign and re.match(r""" *[\[({"']""", rest):
        return True
    return bool(name - _letters(rest)) and (len(name) > 2 or not set(sign) & set(rest))


def _letters(text: str) -> set[str]:
    return set(filter(str.isalpha, text.upper()))
