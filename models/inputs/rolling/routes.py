"""Routes as people write them."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, zip_longest
from typing import Any

from cubeworks.models.errors import Illegal, InputError
from cubeworks.models.inputs import answers, values
from cubeworks.models.inputs.fields import section, whole
from cubeworks.models.inputs.rolling import printed
from cubeworks.models.rolling.check import replay
from cubeworks.models.rolling.die import MOVES, SIDES, Cell, Die
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route

_ALPHABETS = ("FRBL", "NESW", "URDL")
"""Each names the same four rolls: as we do, by the compass, and as they look on a map."""
_TO_ROLLS = str.maketrans("".join(_ALPHABETS), "FRBL" * 3)


def read_claims(
    text: str, puzzle: RollingPuzzle, own_rules: bool = False
) -> list[tuple[Route, float | None]]:
    """Each route, with its cost if that is claimed. Under a model file's `own_rules`, a roll need
    not lead to the next cell."""
    records = answers.records_in(text, puzzle.name, "route", "step")
    if not (records := records or printed.records_in(text, puzzle, own_rules)):
        route = read_route(text, puzzle.start, puzzle.goal)
        if "FRONT" in text.upper() and replay(puzzle, route, every_step=False).fault:
            raise InputError("front could be forwards, or the side nearest you; write F or B")
        return [(route, None)]
    if "step" in records[0] and "route" not in records[0]:
        records = list(map(_record, answers.runs_of(records, "step")))
    records += [listed for record in records for listed in _listed(record)]
    routes = (read_route(values.text(whole(r.get("route"))), puzzle.start) for r in records)
    return [(route.starting(_die(r)), _cost(r)) for route, r in zip(routes, records, strict=True)]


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


def _cost(record: dict[str, Any]) -> float | None:
    """Only a modeller's costs may be other than whole numbers."""
    if (cost := record.get("cost", record.get("best_cost"))) is None:
        return None
    if re.fullmatch(r"-?\d{1,99}(\.0)?", str(cost)):
        return int(str(cost).removesuffix(".0"))
    if re.fullmatch(r"-?\d{1,99}(\.\d+)?(e[-+]?\d\d?)?", str(cost)):
        return float(cost)
    raise InputError(f"the cost {values.shown(cost)} is not a number")


def read_route(text: str, start: Cell, goal: Cell | None = None) -> Route:
    """`FFRR`, `F2 R2`, `N/E/S/W`, `FR(FFRR)25F`, or the cells from the start on."""
    text = answers.tidy(text)
    if cells := answers.cells_in(text, 2):
        return _through(cells, start, goal)
    words = [word for word in re.split(answers.BETWEEN, text) if word]
    if not words or not all(re.fullmatch(r"[A-Z][1-9]\d{0,5}", word) for word in words):
        return _rolls(text)
    # Squares such as f2 and e3 could be rolls with their counts.
    squares = list(map(values.cell, words))
    if squares[0] != start or values.gaps(squares):
        with suppress(InputError):
            return _rolls(text)
    return _through(squares, start, goal)


def read_moves(value: object) -> frozenset[str]:
    """Some of the four rolls, as `FR`, `N, E` or `["forward", "right"]`."""
    letters = re.sub(answers.BETWEEN, "", answers.tidy(" ".join(values.lines(value))))
    if not letters or not (rolls := frozenset(letters.translate(_TO_ROLLS))) <= set(MOVES):
        raise InputError(f"{values.shown(value)} should be some of the rolls F, R, B and L")
    return rolls


def _through(cells: Sequence[tuple[int, ...]], start: Cell, goal: Cell | None) -> Route:
    answers.refuse_jumps(cells)
    if cells[0] != start:
        words = f"the route begins at {cells[0]}, not at the start {start}"
        # It may be a right route that leaves out the start, or counts its cells in another way.
        span = math.dist(cells[0], cells[-1])
        if not goal or cells[-1] == goal or span == math.dist(start, goal):
            raise InputError(f"{words}; list every cell, as (x, y) counted as in the puzzle")
        raise Illegal(words)
    if gaps := values.gaps(cells):
        at = gaps[0]
        raise Illegal(
            f"roll {at} goes from {cells[at - 1]} to {cells[at]}, which are not neighbours"
        )
    roll_for = {move: roll for roll, move in MOVES.items()}
    return Route.of("".join(roll_for[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(cells)))


def _rolls(text: str) -> Route:
    groups = answers.groups_in(text, "FRBLNESWUD")
    used = set[str]().union(*(letters for letters, _ in groups))
    if not any(used <= set(alphabet) for alphabet in _ALPHABETS):
        raise InputError(
            "the route mixes two ways of naming rolls, so some could mean spins; keep to "
            "north/east/south/west, forward/right/back/left, or up/right/down/left"
        )
    return Route.of((letters.translate(_TO_ROLLS), times) for letters, times in groups)
