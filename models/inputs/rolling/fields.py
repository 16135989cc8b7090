"""The fields of a rolling cube."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, get_args

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.fields import COMMON, Readers, section
from cubeworks.models.inputs.rolling import maps
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.die import SIDES, Cell, Die
from cubeworks.models.rolling.puzzle import Charge, Numbers, RollingPuzzle, Rules


def read_rolling(fields: object, name: str) -> RollingPuzzle:
    found = _section(fields, _ROLLING, ("start", "goal", "die"))
    start, goal, via = found["start"], found["goal"], found.get("via", ())
    board = found.get("board", {})
    if "map" in board:
        if {"width", "height"} & set(board):
            raise InputError("board: a map gives its own size, so leave out width and height")
        wide = any(x > 0 for x, _ in (start, goal, *via))
        reader = {"map": partial(maps.read_map, wide=wide)}
        rows = _section({"map": board.pop("map")}, reader)["map"]
        board.update(width=len(rows[0]), height=len(rows), rows=rows)
    rules, name = Rules(**found.get("rules", {})), found.get("name") or name
    return RollingPuzzle(
        found["die"], start, goal, via, Board(**board), rules, name, found.get("source")
    )


def _section(fields: object, readers: Readers, required: Collection[str] = ()) -> dict[str, Any]:
    return section(fields, readers, required, _HOMES)


def _die(value: object) -> Die:
    if isinstance(value, Mapping):
        return Die(**_section(value, _FACES, SIDES))
    faces = values.parts(value)
    if len(faces) != len(SIDES):
        raise InputError(f"it has {len(faces)} faces, and needs six: {', '.join(SIDES)}")
    return Die(*map(values.natural, faces))


def _via(value: object) -> tuple[Cell, ...]:
    if len(cells := values.items(value)) > limits.VIA_CELLS:
        raise InputError(f"it is past the limit of {limits.VIA_CELLS:,} cells")
    return tuple(map(values.cell, cells))


def _fences(value: object) -> frozenset[tuple[Cell, Cell]]:
    fences = set()
    for fence in values.items(value):
        if len(pair := values.items(fence)) != 2:
            raise InputError(f"{values.shown(fence)} is not a pair of cells")
        a, b = sorted(map(values.cell, pair))
        fences.add((a, b))
    return frozenset(fences)


_FACES: Readers = dict.fromkeys(SIDES, values.natural)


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
    "goal_shows": lambda faces: tuple(_section(faces, _FACES).items()),
    "must_move": values.flag,
}


_ROLLING: Readers = {
    **COMMON,
    "start": values.cell,
    "goal": values.cell,
    "via": _via,
    "die": _die,
    "board": partial(_section, readers=_BOARD),
    "rules": partial(_section, readers=_RULES),
}


_HOMES = {
    "above the first [table]": _ROLLING,
    "under [die]": _FACES,
    "under [board]": _BOARD,
    "under [rules]": _RULES,
}
