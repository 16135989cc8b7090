"""Accounts for every character of a chain's text, before any symbol in it is given a meaning.

A character is an entry, a separator, or part of a comment or of the code round the chain. What is
none of the others is an entry, so a stray one spoils a reading and is never dropped. The entries
are groups of cubelet numbers, a numbered column, cells, a drawing, or else a plain list.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile, pairwise
from typing import NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import values
from cubeworks.models.inputs.rolling.maps import refuse_maze
from cubeworks.models.inputs.snake import moves, notations
from cubeworks.models.inputs.snake.drawings import drawn_chains, drawn_in_two_lines, joints_along
from cubeworks.models.inputs.snake.notations import WORD, Reading, Tokens, directions
from cubeworks.models.snake.shape import DIRECTIONS, LETTERS, Cell, lettered

_COMMENT = re.compile(
    r"(?m)(?:^|(?<=[\s;.]))(?:#|//|%+(?=[ \w])|-- ).*$|/\*.*?\*/|^\w+ :: .*$|, *dtype=[\w.]+"
)
_LABEL = re.compile(
    r"""\s*(["'$@]?[A-Za-z_][^\n,;=(){}]{0,60}?)(:=|<-|=|:(?![^\n,(]*=)(?<!::)(?!:))"""
)
_CALL = re.compile(r"\s*((?:\(|\[\])?[A-Za-z_][\w .:<>!]{0,60}(?:\[\])?) *()(?=[(\[{])")
_STRING = re.compile(r"""("{3}|'{3}|["'])(.*?)\1""", re.DOTALL)
_NUMBERING = re.compile(
    r"(?m)(?:^[ \t|]*(?:[^\W\d]{3,} *#?)?|(?<=[{,]) ?(?=\d+:))(\d+)"
    r"(?:[.)](?=\s)| *[:|]| +(?:-+>?|=>?)(?= +\S))|\|$"
)
"""What stands round a row's number, as in `1.`, `Cube 1:`, `1 - ` or `| 1 |`."""
_DRESSED = re.compile(r"(\d+)\.0|[A-Z]{3,}(?:\.|::)([A-Z]+)")
"""An entry such as `3.0` or `Joint.TURN`."""
_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")


class Written(NamedTuple):
    """A list's entries, in each way that they may be meant, or the readings of a picture."""

    spellings: Sequence[Tokens] = ()
    readings: Sequence[Reading] = ()


def take_apart(text: str, loop: bool, notation: str) -> Written:
    if re.fullmatch(r"[ST?]*|[\d,]*", text := values.ordinary(text)):  # as in most rows
        return _listed(text)
    refuse_maze(text)
    text = _unwrapped(text)
    written = _groups(text, loop) or _numbered(text, loop)
    # Naming a notation for lists settles that it is no picture.
    if not written and notation in ("", "cells", "directions"):
        written = _axes(text, loop) or _cells(text, loop)
    if not written and notation in ("", "drawing") and (drawn := drawn_chains(text, loop)):
        written = Written(readings=drawn)
    if written:
        return written
    # These are too like a plain list to rule that out.
    others = [*_counted_moves(text, loop), *drawn_in_two_lines(text, loop)]
    return Written(_listed(text).spellings, others)


def bare_entries(text: str) -> str:
    """The text without the title, comments or code round it, and without the numbers of a list."""
    text = _unwrapped(values.ordinary(text))
    return "\n".join(map(" ".join, _numbered_rows(text))) or text


def without_comments(text: str, comment: re.Pattern[str]) -> str:
    """Joints may be # and the like too, but then the mark recurs among a few other symbols."""
    rest = comment.sub("", text)

    def is_comment(words: str) -> bool:
        once = words.strip()[0] not in words.lstrip("#/%- \t\n") and re.search(r"\w\w", words)
        foreign = rest.strip() and _letters(words) and set(re.findall(r"\w", words)) - set(rest)
        return len(_letters(words)) > 2 or bool(once and foreign)

    bare = comment.sub(lambda found: "" if is_comment(found[0]) else found[0], text)
    # What closes the brackets round the chain is no comment.
    return text if _open_brackets(bare) > _open_brackets(text) == 0 else bare


def _open_brackets(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def _unwrapped(text: str) -> str:
    """Without comments, a title, quotes, or code such as `runs = List(...)` or `toy([...]).`"""
    text = re.sub(r"(?<=[)\]])\.\s*\Z", "", without_comments(text, _COMMENT))
    while found := _LABEL.match(text) or _CALL.match(text):
        name, sign, rest = _letters(found[1]), found[2], text[found.end() :]
        # Joints may be letters, brackets and equals signs too, but only a few different ones.
        foreign = name - _letters(rest) and (len(name) > 2 or not set(sign) & set(rest))
        if not (foreign or (sign and re.match(r""" *[\[({"']""", rest))):
            break
        text = rest
    strings = [string for _, string in _STRING.findall(text)]
    drawn = len(strings) == 1 or any(re.match(r"[ .].", string) for string in strings)
    if drawn and not WORD.search(_STRING.sub("", text)):
        text = "\n".join(strings)
    title, _, body = text.lstrip("\n").partition("\n")
    foreign = _letters(title) - _letters(body) if _letters(text) - set(LETTERS) else set()
    # A list in words may wrap so that a short last line lacks many letters of the first.
    wordy = len(foreign) > 4 and body.strip() and not re.search("[a-z]{3}", body)
    is_title = wordy or (len(foreign) > 1 and len(body) > len(title))
    return body if is_title and not _moves_in(title) else text


def _letters(text: str) -> set[str]:
    return set(filter(str.isalpha, text.upper()))


def table_size(text: str) -> str | None:
    """The size in words, if the text is a block of rows and columns, perhaps below its size."""
    rows = [row for line in text.split("\n") if (row := WORD.findall(line))]
    widths = [len(row) if len(row) > 1 else len(row[0]) for row in rows]
    if len(rows) < 3 or widths[1] == 1:
        return None
    headed = widths[0] < widths[1] and "".join(rows[0]).isdecimal()
    return f"{len(rows)} rows of {widths[1]}" if headed or len(set(widths[1:])) == 1 else None


def _rows(text: str) -> list[list[str]]:
    """The words in each of the innermost brackets, or else in each line or the like. Between the
    brackets may stand only what says nothing: the same each time, or their numbers."""
    between = enumerate(_GROUP.split(text)[2:-1:2], 1)
    said = {"".join(WORD.findall(re.sub(rf"\b({n}|{n + 1})\b", "", gap))) for n, gap in between}
    groups = _GROUP.findall(text) if len(said) == 1 else []
    spaced = text.split() if all("," in word.strip(",") for word in text.split()) else []
    ways = (groups, text.split("\n"), text.split(";"), spaced, text.split("|"), text.split(","))
    parts = next((way for way in ways if sum(bool(part.strip()) for part in way) > 3), [])
    return [row for part in parts if (row := WORD.findall(part))]


def _numbers(rows: list[list[str]]) -> list[tuple[int, ...]]:
    if all(re.fullmatch(r"[-+]?\d{1,9}(\.0*)?", word) for row in rows for word in row):
        return [tuple(int(float(word)) for word in row) for row in rows]
    return []


def rows_of_numbers(text: str) -> list[tuple[int, ...]]:
    """The numbers in each bracket or line, if the text has nothing else."""
    return _numbers(_rows(text))


def _groups(text: str, loop: bool) -> Written | None:
    """The cubelets of each run by number, as in `{0,1,2},{2,3}`, or just its first and last."""
    runs = rows_of_numbers(text) if len(re.findall(r"[(\[{|]", text)) > 3 else []
    spans = all(len(run) == 2 and run[0] < run[1] for run in runs)
    numbers = [k for run in runs for k in run]
    steps = [b - a for a, b in pairwise(numbers)]
    if len(set(numbers)) < 7 or not set(steps[1::2] if spans else steps) <= {0, 1}:
        return None
    lengths = tuple(str(run[-1] - run[0] + 1) for run in runs)
    if len(set(numbers)) < len(numbers):
        return Written([lengths])
    # No cubelet is in two groups, so these are not segments.
    found = notations.readings(lengths, loop, None, "")
    return Written(readings=[r for r in found if r.name in ("added", "leading", "pieces")])


def _numbered_rows(text: str) -> list[list[str]]:
    """The words of each row but its number, if each row starts or ends with its number."""
    rows = _rows(_NUMBERING.sub(r"\1 ", text))
    rows = list(dropwhile(lambda row: not re.search(r"\d", "".join(row)), rows[:2])) + rows[2:]
    if 2 * sum(len(row) > 1 for row in rows) <= len(rows):
        return []
    if not _count_up(rows) and not _count_up(rows := [[row[-1], *row[:-1]] for row in rows]):
        return []
    if bare := [row[0] for row in rows if len(row) == 1]:
        raise InputError(f"this looks like a numbered list, but number {bare[0]} has no entry")
    return [row[1:] for row in rows]


def _numbered(text: str, loop: bool) -> Written | None:
    if not (rows := _numbered_rows(text)):
        return None
    entries = "\n".join(map(" ".join, rows))
    if all(len(row) == 1 for row in rows):
        return _axes(entries, loop) or _listed(entries.replace("\n", ","))
    if cells := _cells(entries, loop):
        return cells
    if counted := _counted_moves(entries, loop):
        return Written(readings=counted)
    raise InputError("this looks like a table with several columns; give just that of the joints")


def _count_up(rows: list[list[str]]) -> bool:
    """Whether the rows start with their numbers. If all but a few do, one is lost or doubled."""
    numbers = [number for (number,) in _numbers([row[:1] for row in rows])]
    slips = [(a, b) for a, b in pairwise(numbers) if b != a + 1]
    if slips and len(slips) <= len(numbers) // 8:
        raise InputError(
            f"this looks like a numbered list, but {slips[0][1]} follows {slips[0][0]}"
        )
    return len(numbers) > 3 and not slips


def _axes(text: str, loop: bool) -> Written | None:
    """Moves such as `+z,+x,-y`. Which way each goes along its axis makes no joint differ."""
    letters = moves.letters_for_axes(text)
    return _directions(moves.read_moves(letters), loop) if letters.isalpha() else None


def _directions(made: list[Cell], loop: bool) -> Written:
    if not (readings := list(directions(tuple(lettered(made)), loop))):
        raise InputError("this looks like a list of moves, but one goes straight back")
    return Written(readings=readings)


def _moves_in(text: str) -> list[Cell]:
    with suppress(InputError):
        return moves.read_moves(text)
    return []


def _counted_moves(text: str, loop: bool) -> list[Reading]:
    """Moves such as `R2 U1` or `right 3, up 2`, whose numbers may count steps or cubelets."""
    made = _moves_in(text) if re.search(r"\d", text) else []
    ways = {"steps": made, "cubelets": moves.counted_in_cubelets(made)}
    return [
        reading._replace(name=f"directions-in-{unit}")
        for unit, meant in ways.items()
        if meant
        for reading in directions(tuple(lettered(meant)), loop)
    ]


def _cells(text: str, loop: bool) -> Written | None:
    """The coordinates of each cubelet, or the vector of each move."""
    cells = rows_of_numbers(text)
    if {len(cell) for cell in cells} not in ({2}, {3}):
        return None
    if re.search(r"[-(\[{]", text) and set(vectors := moves.as_cells(cells)) <= set(DIRECTIONS):
        return _directions(vectors, loop)
    if loop and cells[0] == cells[-1]:
        cells.pop()
    gaps = values.gaps(walk := [*cells, cells[0]] if loop else cells)
    if len(gaps) > (len(walk) - 1) // 7 * 3 or 4 * len(set(cells)) <= 3 * len(cells):
        return None  # numbers in twos or threes
    faults = [f"{walk[at]} is not next to {walk[at - 1]}" for at in gaps]
    if faults := faults or [f"{cell} is there twice" for cell in cells if cells.count(cell) > 1]:
        raise InputError(f"this looks like a list of cells, but {faults[0]}")
    return Written(readings=[Reading(joints_along(cells, loop), "cells")])


def _listed(text: str) -> Written:
    variants, found = [text := text.strip().upper()], []
    if values.has_signs(text):  # as in 0, 1, -1 for straight, right and left
        found.append(tuple(word.removeprefix("+") for word in WORD.findall(text.rstrip("."))))
        if found[0][-1:] == ("-1",) and "".join(found[0][:-1]).isdecimal():
            found.append(found[0][:-1])  # programs mark the end of a list so
        if "," in text and all(re.fullmatch(r"-?\d", word) for word in found[0]):
            return Written(found)
    elif any(map(str.isalnum, text)):
        # Beside letters or digits, dashes or bars may be separators and a last dot a full stop.
        variants = [re.sub(r"[-/|+>→]|\.$", " ", text), text.removesuffix("."), text]
    found += [tokens for variant in dict.fromkeys(variants) for tokens in _entries(variant)]
    return Written([tokens for tokens in dict.fromkeys(found) if tokens])


def _entries(text: str) -> list[Tokens]:
    """Whole numbers, or words such as straight and turn by their initials, and then each
    character by itself."""
    words = tuple(WORD.findall(text))
    if len(words) > 3 and all(_DRESSED.fullmatch(word) for word in words):
        words = tuple(_DRESSED.sub(r"\1\2", word) for word in words)
    joined, initials = "".join(words), tuple(word[0] for word in words)
    worded = joined.isalpha() and len(words) > 3 and re.search("[AEIOU]", joined)
    if worded and len(set(initials)) == len(set(words)) <= 6:
        return [initials, tuple(joined)]
    return [words, tuple(joined)] if joined.isdecimal() else [tuple(joined)]
