"""The fields of the two file formats, whichever kind of file or command line they came from.

Each value has a forgiving reader of its own, which leaves little for a validation library to do,
and importing pydantic would take a fifth of the second that a whole solve is allowed.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, get_args

from cubeworks.models.errors import InputError, did_you_mean
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.rolling import maps
from cubeworks.models.inputs.snake.chains import chain_text, read_chain
from cubeworks.models.inputs.snake.notations import NOTATIONS
from cubeworks.models.result import Puzzle
from cubeworks.models.rolling.board import Board
from cubeworks.models.rolling.die import SIDES, Cell, Die
from cubeworks.models.rolling.puzzle import Charge, Numbers, RollingPuzzle, Rules
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Shape

FORMAT = 1

Readers = Mapping[str, Callable[[Any], Any]]


def read_puzzle(fields: object, name: str) -> Puzzle:
    """`name` serves if the fields have none."""
    table = _table(fields)
    # First, as a later format may well have keys that this one doesn't know.
    version = _section({"format": table.pop("format", None)}, {"format": values.positive})
    if version.get("format", FORMAT) != FORMAT:
        raise InputError(f"format {version['format']} needs a newer Cubeworks; this reads {FORMAT}")
    if kind_of(table) == "rolling":
        return _rolling(_section(table, _ROLLING, ("start", "goal", "die")), name)
    return _snake(_section(table, _SNAKE, ("chain",)), name)


def read_target(fields: object) -> tuple[Shape, bool]:
    """A snake file's shape or box, and whether it is for a loop. It needs no chain."""
    table = {key: value for key, value in _table(fields).items() if key != "format"}
    found = _section(table, _SNAKE)
    if (shape := _shape(found)) is None:
        raise InputError("it has neither a shape nor a box")
    if "pins" in found:
        raise InputError("a new chain can't be designed round pins")
    return shape, found.get("loop", False)


def kind_of(fields: object) -> str:
    table = _table(fields)
    if table.get("kind") is not None:
        return str(_section({"kind": table["kind"]}, _COMMON)["kind"])
    return "rolling" if "chain" not in table and {"die", "start", "goal"} & set(table) else "snake"


def name_of(fields: object) -> str | None:
    return _section({"name": _table(fields).get("name")}, _COMMON).get("name")


def _shape(found: dict[str, Any]) -> Shape | None:
    if "box" in found and "shape" in found:
        raise InputError("give either box or shape, not both")
    return found.get("box") or found.get("shape")


def _snake(found: dict[str, Any], name: str) -> SnakePuzzle:
    return read_chain(
        found["chain"],
        _shape(found),
        loop=found.get("loop", False),
        notation=found.get("notation"),
        pins=found.get("pins", ()),
        name=found.get("name") or name,
        source=found.get("source"),
    )


def _rolling(found: dict[str, Any], name: str) -> RollingPuzzle:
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


def _table(fields: object) -> dict[str, object]:
    if not isinstance(fields, Mapping):
        raise InputError(f"{values.shown(fields)} is not a table of keys and values")
    table: dict[str, object] = {}
    for key, value in fields.items():
        if (word := values.plain(str(key)).lower().replace("-", "_")) in table:
            raise InputError(f"the key {values.shown(word)} is given twice")
        table[word] = value
    return table


def _section(fields: object, readers: Readers, required: Collection[str] = ()) -> dict[str, Any]:
    """Each value through its reader. No key is ignored, and a null is the same as no key."""
    found = {}
    for key, value in _table(fields).items():
        if key not in readers:
            raise InputError(f"unknown key {values.shown(key)}; {_advice(key, readers)}")
        try:
            if value is not None:
                found[key] = readers[key](value)
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
    if missing := [key for key in required if key not in found]:
        raise InputError(f"the key '{missing[0]}' is missing")
    return found


def _advice(key: str, readers: Readers) -> str:
    """In TOML a key belongs to the last [table] above it, which is easy to get wrong."""
    if readers is not _SNAKE:
        for home, keys in (("above the first [table]", _ROLLING), *_ROLLING_TABLES.items()):
            if key in keys:
                return f"it belongs {home}"
    return did_you_mean(key[:50], readers)


def _pins(value: object) -> tuple[tuple[int, tuple[int, int, int]], ...]:
    pins = _table(value).items()
    return tuple((values.integer(key) - 1, values.cell_in_space(cell)) for key, cell in pins)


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


_COMMON: Readers = {
    "kind": partial(values.choice, choices=("snake", "rolling")),
    "name": values.text,
    "source": values.text,
}
_SNAKE: Readers = {
    **_COMMON,
    "chain": chain_text,
    "box": values.box,
    "shape": maps.read_shape,
    "notation": partial(values.choice, choices=NOTATIONS),
    "loop": values.flag,
    "pins": _pins,
}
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
    **_COMMON,
    "start": values.cell,
    "goal": values.cell,
    "via": _via,
    "die": _die,
    "board": partial(_section, readers=_BOARD),
    "rules": partial(_section, readers=_RULES),
}
_ROLLING_TABLES = {"under [die]": _FACES, "under [board]": _BOARD, "under [rules]": _RULES}
