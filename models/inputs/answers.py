"""The ANSWER that `check` takes: typed text, a file of such text, or a file of our own output."""

import os
import re
from itertools import pairwise
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, tables, values
from cubeworks.models.inputs.documents import parse_json
from cubeworks.models.inputs.source import read_file

_WORDS = r"(?:FORWARD|BACKWARD)S?|FRONT|BACK|LEFT|RIGHT|UP|DOWN|NORTH|EAST|SOUTH|WEST"
_VERB = r"(?:(?:MOVE|ROLL|STEP|GO)\s*)?"
_NUMBER = re.compile(rf"(?<![^\s,;]){_VERB}[#(]?(\d{{1,9}})[ \t]*[-.):]?[ \t]*{_VERB}(?=[A-Z(\[])")
_COUNTED = re.compile(r"(\D)(\d+)")
BETWEEN = r"""[\s,;/\->\u2192.\[\]"']+"""


def answer_text(answer: str) -> str:
    if answer == "-" or os.path.exists(answer):  # noqa: PTH110 - unlike Path's, it takes any text
        return read_file(answer)
    if answer.lower().endswith((".json", ".jsonl", ".txt", ".csv")):
        raise InputError(f"{answer}: there is no such file")
    return answer


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def records_in(text: str, name: str, key: str) -> list[dict[str, Any]]:
    """The one answer in the output, or of several, those under this puzzle's name."""
    try:
        documents = [parse_json(text)]
    except InputError:
        documents = [parse_json(line) for line in text.split("\n") if line.strip()]
    return _named([d for d in documents if isinstance(d, dict)], name, key)


def rows_in(text: str, name: str, *keys: str) -> list[dict[str, Any]]:
    """Likewise the rows of a table that has one of these columns. None, of any other text."""
    if not (header := tables.find_header(text, keys, ["name", *keys])) or len(header.columns) < 2:
        return []
    rows = []
    for line, row in tables.read_rows(text, header):
        if isinstance(row, InputError):
            raise InputError(f"line {line}: {row}")
        rows.append(row)
    return _named(rows, name, next(key for key in keys if key in header.columns))


def _named(records: list[dict[str, Any]], name: str, key: str) -> list[dict[str, Any]]:
    if any(record.get("name") != records[0].get("name") for record in records):
        records = [record for record in records if record.get("name") == name]
    if not (records := [record for record in records if key in record]):
        raise InputError(f"the answer has no '{key}' for {values.shown(name)} to check")
    return records


def runs_of(rows: list[dict[str, Any]], key: str) -> list[list[dict[str, Any]]]:
    """The rows of each answer. The next begins where the numbers under `key` start again."""
    runs: list[list[dict[str, Any]]] = []
    for row in rows:
        if not runs or row[key] == rows[0][key]:
            runs.append([])
        runs[-1].append(row)
    return [sorted(run, key=lambda row: values.integer(row[key])) for run in runs]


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


def numbers_in(text: str) -> list[int]:
    """The numbers of a text that has nothing else but brackets and separators."""
    if re.search(r"[^-\d\s,;()\[\]>\u2192]", text):
        return []
    numbers = (found[0] for found in re.finditer(r"(?:(?<![\d)])-)?\d+", text))
    return [int(number) if len(number) < 10 else values.integer(number) for number in numbers]


def groups_in(text: str, alphabet: str) -> list[tuple[str, int]]:
    """Letters and bracketed groups of letters, each perhaps with a count after it."""
    text = re.sub(BETWEEN, " ", text)
    if re.search(r"\d +\d", text):
        raise InputError(f"can't read {values.shown(text)}: two counts follow each other")
    text = text.replace(" ", "")
    letter, count = f"[{alphabet}]", r"(?:[X*×^]?(\d{1,30}))?"
    plain = rf"({letter}+)(?![X*×^\d])"
    group = re.compile(rf"\(((?:{letter}\d{{0,3}})++)\){count}|{plain}|({letter}){count}")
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
        groups.append(
            (_COUNTED.sub(lambda m: m[1] * int(m[2]), letters) if counts else letters, times)
        )
        at = found.end()
    return groups
