"""Routes as `solve` prints them: in letters, as a numbered list, as a trace, or for a judge."""

import re
from itertools import pairwise
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.rolling.die import MOVES, SIDES, Cell
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route

Record = dict[str, Any]

_ROLLS = r"(?:[FBLR]|\([FBLR]+\)\d{1,19})++"
_ROUTE = re.compile(r"(?m)^ *(Route:|\d{1,2}\.)[ \n](.*(?:\n {2,}(?! |\d+\. |\.\.\. and).+)*)")
"""One that is long goes on in indented lines."""
_DIE_AND_ROLLS = re.compile(rf"(?:die(\d+(?:,\d+){{5}}):)?(?:({_ROLLS})|norolls,.*)")
_STEP = re.compile(
    r"(?:\((?P<x>-?\d{1,30}), ?(?P<y>-?\d{1,30})\) ?|^(?=\[\S+ (?:->|DONE)))"
    rf"\[(?P<cost>[-+.e\d]{{1,99}})\](?: *(?:->|→) *(?P<roll>{_ROLLS}))?",
    re.MULTILINE,
)
"""A step of a modeller's puzzle may have no cell."""
_FOR_A_JUDGE = re.compile(r"\s*(\d+)\s+([a-z]\d{1,6})((?:\s+[a-z]\d{1,6})*+)\s*")


def records_in(text: str, puzzle: RollingPuzzle, own_rules: bool) -> list[Record]:
    """Each route in the text, with the keys that it would have in `--json`. There are none if the
    text isn't something that we print."""
    if len(text) > limits.ROUTE_CHARACTERS:
        return []
    if (judged := _FOR_A_JUDGE.fullmatch(text)) and values.cell(judged[2]) == puzzle.start:
        return [{"route": judged[2] + judged[3], "cost": judged[1]}]
    records = _written_routes(text, puzzle)
    # Under a model file's own rules, a trace adds nothing that could be checked.
    if "steps are left out" not in text and not (records and own_rules):
        records += _traced_route(text, puzzle, own_rules)
    if not records and "abridged" in text:
        raise InputError("this route is abridged; check the output of --json or --csv instead")
    return records


def _written_routes(text: str, puzzle: RollingPuzzle) -> list[Record]:
    """The line of `Route:`, or the numbered lines of `--all`."""
    labelled = _ROUTE.findall(text)
    found = [_DIE_AND_ROLLS.fullmatch("".join(words.split())) for _, words in labelled]
    records: list[Record] = [
        {"route": one[2] or "", "die": one[1] and dict(zip(SIDES, one[1].split(","), strict=True))}
        for one in found
        if one
    ]
    if len(records) < len(labelled):
        return []
    # A numbered list may also be the pieces of a single route.
    ours = "Route:" in dict(labelled) or "best route" in text
    whole = (_end_of(record["route"], puzzle.start) == puzzle.goal for record in records)
    return records if ours or all(whole) else []


def _traced_route(text: str, puzzle: RollingPuzzle, own_rules: bool) -> list[Record]:
    """Steps such as `(2, 2)[5] -> F`, each with a cell, the cost so far and the next roll."""
    if not (steps := _STEP.findall(text)):
        return []
    cells = [(int(x), int(y)) for x, y, _, _ in steps if x]
    *rolls, after_the_last = (roll for *_, roll in steps)
    if after_the_last or not all(rolls):
        raise InputError("in a trace, every step but the last has a roll of F, B, L or R after it")
    if len(re.findall(rf"(?:->|→) *{_ROLLS}", text)) > len(rolls):
        raise InputError("some steps of this trace have no cost; check its line of rolls instead")
    if len(cells) == len(steps) and not own_rules:
        if cells[0] != puzzle.start:
            raise InputError(f"the trace begins at {cells[0]}, not at the start {puzzle.start}")
        for (here, there), roll in zip(pairwise(cells), rolls, strict=True):
            if _end_of(roll, here) != there:
                raise InputError(f"in the trace, {roll} doesn't lead from {here} to {there}")
    return [{"route": " ".join(rolls), "cost": steps[-1][2]}]


def _end_of(rolls: str, start: Cell) -> Cell:
    x, y = start
    for letters, repeat in Route.parse(rolls).groups:
        for roll, (dx, dy) in MOVES.items():
            times = letters.count(roll) * repeat
            x, y = x + dx * times, y + dy * times
    return (x, y)
