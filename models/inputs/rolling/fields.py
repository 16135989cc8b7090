"""The fields of a rolling cube, from a file, a row, the options of `roll` or a judge's line."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, get_args

from cubeworks.models.data import Data
from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, tables, values
from cubeworks.models.inputs.fields import COMMON, Place, Readers, section, table
from cubeworks.models.inputs.rolling import maps, routes
from cubeworks.models.inputs.source import read_file
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.die import ORIENTATIONS, SIDES, STANDARD, Cell, Die
from cubeworks.models.rolling.puzzle import Charge, Numbers, RollingPuzzle, Rules


def read_rolling(fields: object, place: Place) -> RollingPuzzle:
    found = _section(fields, _ROLLING)
    board, rules = found.get("board", {}), Rules(**found.get("rules", {}))
    if "map" in board:
        _draw(found, board, rules)
    if "start" not in found:
        hint = ", and the map has no S" if "rows" in board else ""
        raise InputError(f"the key 'start' is missing{hint}")
    return RollingPuzzle(
        *(found.get("die", STANDARD), found["start"], found.get("goal"), found.get("via", ())),
        *(Board(**board), rules, found.get("name") or place.name, found.get("source")),
        file=place.file,
        data=found.get("data", Data()),
        die_given="die" in found,
    )


def nested(flat: Mapping[str, object]) -> dict[str, object]:
    """A file's fields, from a row or a command line, where board and rules have no table."""
    given = {key: value for key, value in table(flat).items() if value is not None}
    if board := {key: given.pop(key) for key in _BOARD if key in given}:
        if "board" in given and "map" not in board:
            board = _board(given["board"]) | board
        given["board"] = board
    rules = {key: given.pop(key) for key in list(given) if key not in _ROLLING}
    return {"kind": "rolling", **given, "rules": rules}


def typed_fields(
    given: Mapping[str, str | None], map: str | None, rules: Iterable[str]
) -> dict[str, object]:
    """`map` is a file or the map itself. A rule is `NAME=VALUE`, or just `NAME` for true."""
    flat = {key: value for key, value in given.items() if value is not None}
    if map is not None:
        if "board" in flat:
            raise InputError("a map gives its own size, so leave out --board")
        flat["map"] = read_file(map) if _names_a_file(map) else map
    for rule in rules:
        name, equals, value = rule.partition("=")
        if (key := tables.title(name)) in flat:
            raise InputError(f"{key} is given twice")
        flat[key] = value if equals else "true"
    return nested(flat)


def _names_a_file(map: str) -> bool:
    """A file's name has a word or a suffix in it. A map has none, even if a mark is wrong."""
    if map == "-" or os.path.exists(map):  # noqa: PTH110 - unlike Path's, it takes any text
        return True
    words = re.findall(r"[^\W\d]{2,}", map)
    return any(len(set(word.upper()) - set("SG")) > 1 for word in words)


def timus_fields(line: str) -> dict[str, object]:
    """The form of Timus problem 1016: two squares of a chessboard, and then six faces."""
    sides = ("front", "back", "top", "right", "bottom", "left")
    if len(words := line.split()) != 2 + len(sides):
        raise InputError(
            f"a judge line has two squares and six faces ({', '.join(sides)}), as in "
            f"'e2 e3 0 8 1 2 1 1', but this has {len(words)} words"
        )
    start, goal, *faces = words
    return {"start": start, "goal": goal, "die": dict(zip(sides, faces, strict=True)), "board": 8}


def _draw(found: dict[str, Any], board: dict[str, Any], rules: Rules) -> None:
    """Puts the map's rows and size in the board, and the stops that it marks in the fields."""
    if {"width", "height"} & set(board):
        raise InputError("board: a map gives its own size, so leave out width and height")
    stops = [*(found[key] for key in ("start", "goal") if key in found), *found.get("via", ())]
    wide, labels = any(x > 0 for x, _ in stops), rules.numbers != "weight"
    with values.within("map"):
        rows, marked = maps.read_map(board.pop("map"), wide, labels)
    board.update(width=len(rows[0]), height=len(rows), rows=rows)
    for role, cell in marked.items():
        if found.setdefault(role, cell) != cell:
            raise InputError(f"the {role} is {found[role]}, but the map marks it at {cell}")


def _section(fields: object, readers: Readers) -> dict[str, Any]:
    return section(fields, readers, homes=_HOMES)


def _die(value: object) -> Die:
    if isinstance(value := values.pairs(value), Mapping):
        sides = _faces(value)
        return Die(**sides) if len(sides) == len(SIDES) else _completed(sides)
    faces = values.parts(value)
    if len(faces) != len(SIDES):
        raise InputError(
            f"it has {len(faces)} faces, and needs six ({', '.join(SIDES)}), "
            "or two sides of a standard die, as in top=1,front=2"
        )
    return Die(*map(values.natural, faces))


def _faces(value: object) -> dict[str, int]:
    """The number on each side that is named, as we name it or by the compass."""
    faces: dict[str, object] = {}
    for name, face in table(value).items():
        if (side := _OTHER_NAMES.get(name, name)) in faces:
            raise InputError(f"the {side} is given twice")
        faces[side] = face
    return _section(faces, _FACES)


def _completed(sides: dict[str, int]) -> Die:
    """The standard die that shows these faces. A third side may show it to be the mirrored one."""
    for die in (STANDARD, STANDARD.mirrored("left", "right")):
        turned = map(die.turned, range(len(ORIENTATIONS)))
        if len(fits := [d for d in turned if sides.items() <= d._asdict().items()]) == 1:
            return fits[0]
    missing = next(side for side in SIDES if side not in sides)
    raise InputError(
        f"the key '{missing}' is missing; give all six sides, or two neighbouring sides of a "
        "standard die, whose opposite faces add up to 7"
    )


def _board(value: object) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return _section(value, _BOARD)
    return dict(zip(("width", "height"), values.sides(value, 2), strict=True))


def _via(value: object) -> tuple[Cell, ...]:
    if len(cells := values.cells(value)) > limits.VIA_CELLS:
        raise InputError(f"it is past the limit of {limits.VIA_CELLS:,} cells")
    return tuple(map(values.cell, cells))


def _fences(value: object) -> frozenset[tuple[Cell, Cell]]:
    if isinstance(value, str):
        cells = values.cells(value)
        value = [cells[at : at + 2] for at in range(0, len(cells), 2)]
    fences = set()
    for fence in values.items(value):
        if len(pair := values.items(fence)) != 2:
            raise InputError(f"{values.shown(fence)} is not a pair of cells")
        a, b = sorted(map(values.cell, pair))
        fences.add((a, b))
    return frozenset(fences)


_FACES: Readers = dict.fromkeys(SIDES, values.natural)
_OTHER_NAMES = {"north": "back", "south": "front", "east": "right", "west": "left"}


_BOARD: Readers = {
    "width": values.positive,
    "height": values.positive,
    "map": lambda drawing: drawing,  # read once the start and goal are known
    "fences": _fences,
}


_RULES: Readers = {
    "charge": partial(values.choice, choices=get_args(Charge)),
    "charge_start": values.flag,
    "numbers": partial(values.choice, choices=get_args(Numbers)),
    "never_top": lambda faces: frozenset(map(values.natural, values.parts(faces))),
    "goal_shows": lambda faces: tuple(_faces(values.pairs(faces)).items()),
    "must_move": values.flag,
    "moves": routes.read_moves,
    "tour": values.flag,
    "any_start": values.flag,
}


_ROLLING: Readers = {
    **COMMON,
    "start": values.cell,
    "goal": values.cell,
    "via": _via,
    "die": _die,
    "board": _board,
    "rules": partial(_section, readers=_RULES),
}


_HOMES = {
    "above the first [table]": _ROLLING,
    "under [die]": _FACES,
    "under [board]": _BOARD,
    "under [rules]": _RULES,
}

COLUMNS = ("die", "start", "goal", "name", "via", "board", *_BOARD, *_RULES)
