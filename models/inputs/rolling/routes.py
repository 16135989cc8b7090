"""Routes as people write them."""

import re
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.inputs import answers, values
from cubeworks.models.inputs.fields import section
from cubeworks.models.rolling.die import MOVES, SIDES, Cell, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route

_ROLL_LETTERS = {**{roll: roll for roll in MOVES}, "N": "F", "E": "R", "S": "B", "W": "L"}


class Claim(NamedTuple):
    route: Route
    cost: int | None = None


def read_claims(text: str, puzzle: RollingPuzzle) -> list[Claim]:
    if answers.is_json(text):
        found = answers.records_in(text, puzzle.name, "route")
        records = [*found, *(listed for record in found for listed in _listed(record))]
    elif not (records := answers.rows_in(text, puzzle.name, "route", "step")):
        return [Claim(read_route(text, puzzle.start))]
    elif "step" in records[0]:
        records = list(map(_record, answers.runs_of(records, "step")))
    return [
        Claim(read_route(values.text(r["route"]), puzzle.start).starting(_die(r)), _cost(r))
        for r in records
    ]


def _listed(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The routes of `--all`."""
    routes, dice = (values.items(record.get(key) or []) for key in ("routes", "dice"))
    return [{"route": route, "die": die} for route, die in zip_longest(routes, dice)]


def _die(record: dict[str, Any]) -> Die | None:
    """How the answer says that its die starts, as our JSON does under `any_start`."""
    if not isinstance(sides := record.get("die"), dict):
        return None
    return Die(**section(sides, dict.fromkeys(SIDES, values.natural), SIDES))


def _record(steps: list[dict[str, Any]]) -> dict[str, Any]:
    """From the rows of `--csv`, whose cost is the running total."""
    route = "".join(
        step["roll"] if step.get("repeat", "1") == "1" else f"({step['roll']}){step['repeat']}"
        for step in steps
        if "roll" in step
    )
    return {"route": route, "cost": steps[-1].get("cost")}


def _cost(record: dict[str, Any]) -> int | None:
    cost = record.get("cost", record.get("best_cost"))
    if cost is not None and not re.fullmatch(r"\d{1,99}(\.0)?", str(cost)):
        raise InputError(f"the cost {values.shown(cost)} is not a whole number")
    return None if cost is None else int(str(cost).removesuffix(".0"))


def read_route(text: str, start: Cell) -> Route:
    """`FFRR`, `F2 R2`, `N/E/S/W`, `FR(FFRR)25F`, or the cells from the start on."""
    text = answers.tidy(text)
    cells = _cells(text)
    if cells is None:
        return _rolls(text)
    try:
        return _through(cells, start)
    except Illegal as illegal:
        # Squares such as f2 and e3 could be rolls with their counts.
        try:
            return _rolls(text)
        except InputError:
            raise illegal from None


def read_moves(value: object) -> frozenset[str]:
    """Some of the four rolls, as `FR`, `N, E` or `["forward", "right"]`."""
    letters = re.sub(answers.BETWEEN, "", answers.tidy(" ".join(values.lines(value))))
    if not letters or set(letters) - set(_ROLL_LETTERS):
        raise InputError(f"{values.shown(value)} should be some of the rolls F, R, B and L")
    return frozenset(_ROLL_LETTERS[letter] for letter in letters)


def _cells(text: str) -> list[Cell] | None:
    if numbers := answers.numbers_in(text):
        if len(numbers) % 2:
            raise InputError(f"{len(numbers)} numbers can't be cells of two numbers each")
        return list(zip(numbers[::2], numbers[1::2], strict=True))
    words = [word for word in re.split(answers.BETWEEN, text) if word]
    if words and all(re.fullmatch(r"[A-Z][1-9]\d{0,5}", word) for word in words):
        return [values.cell(word) for word in words]
    return None


def _through(cells: list[Cell], start: Cell) -> Route:
    if cells[0] != start:
        raise Illegal(f"the route begins at {cells[0]}, not at the start {start}")
    roll_for = {move: roll for roll, move in MOVES.items()}
    rolls = []
    for number, (a, b) in enumerate(pairwise(cells), 1):
        if (move := (b[0] - a[0], b[1] - a[1])) not in roll_for:
            raise Illegal(f"roll {number} goes from {a} to {b}, which are not neighbours")
        rolls.append(roll_for[move])
    return Route.of("".join(rolls))


def _rolls(text: str) -> Route:
    table = str.maketrans(_ROLL_LETTERS)
    groups = answers.groups_in(text, "".join(_ROLL_LETTERS))
    return Route.of((letters.translate(table), times) for letters, times in groups)
