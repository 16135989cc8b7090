"""The ANSWER that `check` takes: typed text, a file of such text, or a file of our own output."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, tables, values
from cubeworks.models.inputs.documents import is_json, json_records, parse_json
from cubeworks.models.inputs.source import read_file

_WORDS = r"(?:FORWARD|BACKWARD)S?|FRONT|BACK|LEFT|RIGHT|UP|DOWN|NORTH|EAST|SOUTH|WEST"
_VERB = r"(?:(?:MOVE|ROLL|STEP|GO)\s*)?"
_NUMBER = re.compile(rf"(?<![^\s,;]){_VERB}[#(]?(\d{{1,9}})[ \t]*[-.):]?[ \t]*{_VERB}(?=[A-Z(\[])")
_COUNTED = re.compile(r"(\D)(\d+)")
BETWEEN = r"""[\s,;/\->\u2192.\[\]{}"'“”„«»`]+"""


def answer_text(answer: str) -> str:
    if answer == "-" or os.path.exists(answer):  # noqa: PTH110 - unlike Path's, it takes any text
        return read_file(answer)
    if answer.lower().endswith((".json", ".jsonl", ".txt", ".csv")):
        raise InputError(f"{answer}: there is no such file")
    return answer


def records_in(text: str, name: str, *keys: str) -> list[dict[str, Any]]:
    """The records or rows that have one of the keys, if the text is our JSON or a table. Of those
    for several puzzles, only those under this name."""
    if is_json(text):
        records = [parse_json(r) if at == "line" else r for at, _, r in json_records(text)]
    elif (header := tables.find_header(text, keys, ["name", *keys])) and header.columns[1:]:
        records = []
        for line, row in tables.read_rows(text, header):
            if isinstance(row, InputError):
                raise InputError(f"line {line}: {row}")
            records.append(row)
    else:
        return []
    records = [record for record in records if isinstance(record, dict)]
    if any(record.get("name") != records[0].get("name") for record in records):
        records = [record for record in records if record.get("name") == name]
    if not (records := [record for record in records if record.keys() & keys]):
        raise InputError(f"the answer has no '{keys[0]}' for {values.shown(name)} to check")
    return records


def runs_of(rows: list[dict[str, Any]], key: str) -> list[list[dict[str, Any]]]:
    """The rows of each answer. The next begins where the numbers under `key` start again."""
    runs: list[list[dict[str, Any]]] = []
    for row in rows:
        if not runs or row.get(key) == rows[0][key]:
            runs.append([])
        runs[-1].append(row)
    return [sorted(run, key=lambda row: values.integer(row.get(key))) for run in runs]


def tidy(text: str) -> str:
    if len(text) > limits.ROUTE_CHARACTERS:
        raise InputError(f"the answer is past the limit of {limits.ROUTE_CHARACTERS:,} characters")
    return re.sub(_WORDS, lambda word: word[0][0], _unnumbered(values.plain(text).upper()))


def _unnumbered(text: str) -> str:
    """Without the numbers of a list such as `1. EAST` or `Move 2: roll north`."""
    if not _NUMBER.match(text):
        return text
    numbers = [int(number) for number in _NUMBER.findall(text)]
    for a, b in pairwise(numbers):
        if b != a + 1:
            raise InputError(f"in the numbered list, {b} follows {a}")
    return _NUMBER.sub(" ", text) if numbers[0] <= 1 else text


def cells_in(text: str, axes: int) -> list[tuple[int, ...]]:
    """The cells of a text that has nothing but numbers, brackets and separators."""
    if re.search(r"[^-\d\s,;()\[\]{}>\u2192]", text):
        return []
    if len(found := re.findall(r"(?:(?<![\d)])-)?\d+", text)) == 1:
        return []  # digits that are run together
    numbers = [int(number) if len(number) < 10 else values.integer(number) for number in found]
    if len(numbers) % axes:
        raise InputError(f"{len(numbers)} numbers can't be cells of {axes} numbers each")
    return list(zip(*[iter(numbers)] * axes, strict=True))


def refuse_jumps(*walks: Sequence[tuple[int, ...]]) -> None:
    """If many steps are jumps, the numbers must mean something other than cells."""
    for cells in walks:
        if len(gaps := values.gaps(cells)) > max(2, len(cells) // 4):
            raise InputError(
                f"can't read these numbers as a cell for each step: {cells[gaps[0]]} isn't next to "
                f"{cells[gaps[0] - 1]}, and there are {len(gaps)} such jumps"
            )


def groups_in(text: str, alphabet: str) -> list[tuple[str, int]]:
    """Letters and bracketed groups of letters, each perhaps with a count after it."""
    if values.has_signs(text) or (re.search(r"\w'", text) and not re.search(r"(?<!\w)'\w", text)):
        raise InputError(f"can't read {values.shown(text)}: a sign on a move has no meaning here")
    # A space is left between two counts, where it stops the reading.
    text = re.sub(r"(?<!\d) | (?!\d)", "", re.sub(BETWEEN, " ", text))
    letter, count = f"[{alphabet}]", r"(?:[X*×^]?(\d{1,30}))?"
    plain = rf"({letter}+)(?![X*×^\d])"
    group = re.compile(rf"\(((?:{letter}\d{{0,7}})++)\){count}|{plain}|({letter}){count}")
    groups, at, room = [], 0, limits.ROUTE_CHARACTERS
    while at < len(text):
        if not (found := group.match(text, at)):
            raise InputError(
                f"can't read the answer from {values.shown(text[at:])} on; write cells, or the "
                f"letters {' '.join(alphabet)} with counts as in F2 or (FR)3"
            )
        letters, times = found[1] or found[3] or found[4], int(found[2] or found[5] or 1)
        counts = _COUNTED.findall(letters) if found[1] else []
        room -= len(letters) + sum(int(n) - len(n) - 1 for _, n in counts)
        if times > limits.REPEATS or room < 0:
            raise InputError(f"a count in {values.shown(found[0])} is past the limit")
        groups.append((_COUNTED.sub(lambda m: m[1] * int(m[2]), letters), times))
        at = found.end()
    return groups
