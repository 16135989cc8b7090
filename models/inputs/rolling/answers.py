"""The ANSWER that `check` takes: typed text, a file of such text, or a file of `--json` output."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from cubeworks.models.errors import InputError
from cubeworks.models.inputs import values
from cubeworks.models.inputs.documents import parse_json
from cubeworks.models.inputs.rolling.routes import read_fold, read_route
from cubeworks.models.inputs.source import Source
from cubeworks.models.result import Puzzle
from cubeworks.models.rolling.puzzle import RollingPuzzle
from cubeworks.models.rolling.route import Route
from cubeworks.models.snake.puzzle import SnakePuzzle
from cubeworks.models.snake.shape import Cell


class Claim(NamedTuple):
    route: Route
    cost: int | None = None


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


def read_foldings(text: str, puzzle: SnakePuzzle) -> list[list[Cell]]:
    if not _is_json(text):
        return [read_fold(text, puzzle)]
    found = [
        folding
        for record in _records(text, puzzle, "cells")
        for folding in [record["cells"], *values.items(record.get("foldings", []))]
    ]
    foldings = (tuple(map(values.cell_in_space, values.items(folding))) for folding in found)
    return [list(folding) for folding in dict.fromkeys(foldings)]


def read_claims(text: str, puzzle: RollingPuzzle) -> list[Claim]:
    if not _is_json(text):
        return [Claim(read_route(text, puzzle.start))]
    claims = []
    for record in _records(text, puzzle, "route"):
        cost = record.get("cost", record.get("best_cost"))
        if cost is not None and type(cost) is not int:
            raise InputError(f"the cost {values.shown(cost)} is not a whole number")
        claims.append(Claim(read_route(values.text(record["route"]), puzzle.start), cost))
    return claims


def _is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def _records(text: str, puzzle: Puzzle, key: str) -> list[dict[str, Any]]:
    """The one answer in the output, or of several, those under this puzzle's name."""
    try:
        documents = [parse_json(text)]
    except InputError:
        documents = [parse_json(line) for line in text.split("\n") if line.strip()]
    records = [d for d in documents if isinstance(d, dict)]
    if len(records) > 1:
        records = [record for record in records if record.get("name") == puzzle.name]
    if not (records := [record for record in records if key in record]):
        raise InputError(f"the JSON has no '{key}' for {values.shown(puzzle.name)} to check")
    return records
