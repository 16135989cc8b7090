"""Knows a rolling-die maze that is given as a chain, and the command that would solve it."""

import re
import shlex

from cubeworks.models.errors import InputError

_JUDGED = re.compile(r"(?m)^[ \t]*(\d{1,3}(?:[ \t]+\d{1,3}){5})[ \t]*$")


def refuse_maze(text: str, file: str | None = None) -> None:
    if how := _marked(text, file) or _judged(text):
        raise InputError(f"this looks like a maze for a rolling cube, not a chain. {how}")


def _marked(text: str, file: str | None) -> str | None:
    """A map with `S` and `G`. Such files hold no rules, so the usual ones are named."""
    marks = re.sub(r"[\s,]", "", text).upper()
    goals = marks.count("G") == 1 or ("G" in marks and "." in marks)
    if marks.count("S") != 1 or not goals or len(set(re.findall("[A-Z]", marks))) > 3:
        return None
    rows = "/".join(line.strip() for line in text.split("\n") if line.strip())
    where = file or (rows if len(rows) < 500 else "FILE")
    return (
        "For a die with 1 on top, 2 to the north and 3 to the east, which must never show 6 and "
        f"must end showing 1: cubeworks roll --map {shlex.quote(where)} --die 5,2,6,1,4,3 "
        "--rule charge=rolls --rule never_top=6 --rule goal_shows=top=1"
    )


def _judged(text: str) -> str | None:
    """The form of UVa problem 810: the size, the start and two faces, and then the labels."""
    if not (header := _JUDGED.search(text)):
        return None
    height, width, row, column, top, front = map(int, header[1].split())
    rows = [line.split() for line in text[header.end() :].strip().split("\n")[:height]]
    fits = 0 < row <= height and 0 < column <= width and list(map(len, rows)) == [width] * height
    if not (fits and top != front and re.search(r"(?m)^\s*END\s*$|(?<!\S)-1\b", text)):
        return None
    marks = {"-1": ".", "0": "#"}
    drawn = "/".join(" ".join(marks.get(mark, mark) for mark in row) for row in rows)
    start = f"{column - 1},{height - row}"
    return (
        f"To solve it: cubeworks roll --map {shlex.quote(drawn)} --die top={top},front={front} "
        f"--start {start} --goal {start} --rule numbers=top-before --rule must_move "
        "--rule charge=rolls"
    )
