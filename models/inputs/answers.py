"""The ANSWER that `check` takes: typed text, a file of such text, or a file of `--json` output."""

import os
import re
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import limits, values
from cubeworks.models.inputs.documents import parse_json
from cubeworks.models.inputs.source import Source

_WORDS = r"(?:FORWARD|BACKWARD)S?|FRONT|BACK|LEFT|RIGHT|UP|DOWN|NORTH|EAST|SOUTH|WEST"
BETWEEN = r"""[\s,;/\->\u2192.\[\]"']+"""


def answer_text(answer: str) -> str:
    try:
        if answer == "-":
            return Source.standard_input().read()
        if os.path.exists(answer):  # noqa: PTH110 - unlike Path's, it takes any text
            return Source.file(Path(answer)).read()
    except (OSError, InputError) as error:
        raise InputError(f"{answer}: {getattr(error, 'strerror', error)}") from None
    if answer.lower().endswith((".json", ".jsonl", ".txt")):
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
    records = [d for d in documents if isinstance(d, dict)]
    if len(records) > 1:
        records = [record for record in records if record.get("name") == name]
    if not (records := [record for record in records if key in record]):
        raise InputError(f"the JSON has no '{key}' for {values.shown(name)} to check")
    return records


def tidy(text: str) -> str:
    if len(text) > limits.ROUTE_CHARACTERS:
        raise InputError(f"the answer is past the limit of {limits.ROUTE_CHARACTERS:,} characters")
    return re.sub(_WORDS, lambda word: word[0][0], values.plain(text).upper())


def numbers_in(text: str) -> list[int]:
    """The numbers of a text that has nothing else but brackets and separators."""
    if re.search(r"[^-\d\s,;()\[\]>\u2192]", text):
        return []
    return [values.integer(number) for number in re.findall(r"(?:(?<![\d)])-)?\d+", text)]


def groups_in(text: str, alphabet: str) -> list[tuple[str, int]]:
    """Letters and bracketed groups of letters, each perhaps with a count after it."""
    text = re.sub(BETWEEN, " ", text)
    if re.search(r"\d +\d", text):
        raise InputError(f"can't read {values.shown(text)}: two counts follow each other")
    text = text.replace(" ", "")
    letter, count = f"[{alphabet}]", r"(?:[X*×^]?(\d{1,30}))?"
    group = re.compile(rf"\(((?:{letter}\d{{0,3}})+)\){count}|({letter}){count}")
    groups, at = [], 0
    while at < len(text):
        if not (found := group.match(text, at)):
            raise InputError(
                f"can't read the answer from {values.shown(text[at:])} on; write cells, or the "
                f"letters {' '.join(alphabet)} with counts as in F2 or (FR)3"
            )
        inside = re.findall(r"(\D)(\d*)", found[1] or found[3])
        times = int(found[2] or found[4] or 1)
        if times > limits.REPEATS or sum(int(n or 1) for _, n in inside) > limits.ROUTE_CHARACTERS:
            raise InputError(f"a count in {values.shown(found[0])} is past the limit")
        groups.append(("".join(move * int(n or 1) for move, n in inside), times))
        at = found.end()
    return groups
