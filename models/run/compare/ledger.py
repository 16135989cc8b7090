"""The finished runs of a comparison, from which it can be resumed or extended.

They are journalled as a batch's tasks are, but found by a key and not by their place, since methods
and puzzles come and go. Once all are done they move from FILE.partial to FILE.runs.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from cubeworks.models.errors import InputError, writing
from cubeworks.models.families import Puzzle
from cubeworks.models.inputs.results import result_of
from cubeworks.models.run.batch.journal import Journal, RunName, partial_path
from cubeworks.models.run.compare.measure import Measurement

_NOT_IN_JSON = ("effort", "nodes_by_depth", "workers")


def runs_path(output: Path) -> Path:
    return output.with_name(output.name + ".runs")


def digest(terms: object) -> str:
    return hashlib.sha256(json.dumps(terms, sort_keys=True, default=str).encode()).hexdigest()


class Ledger(Journal):
    def __init__(self, output: Path | None = None, resume: bool = False) -> None:
        if resume and not output:
            raise InputError("--resume needs the --summary, --csv or --html file of the comparison")
        self._runs, self._closed = output and runs_path(output), False
        self._asked: Counter[str] = Counter()
        self.reused = 0
        earlier = _read(self._runs) if resume and self._runs and self._runs.exists() else []
        if output and earlier and not partial_path(output).exists():
            resume = False  # the journal starts afresh, and is filled below
        super().__init__(output, RunName([{"comparison": True}]), 1, resume)
        for run in [] if self.finished else earlier:
            self.append(self.finished, run)
        self._places = {key: place for place, (key, _) in enumerate(self)}

    def _note(self, task: int, length: int) -> None:
        """There is always room for one more."""
        super()._note(task, length)
        self._offsets.append(0)
        self.tasks += 1

    def measured(
        self, terms: object, puzzle: Puzzle, run: Callable[[], Measurement]
    ) -> Measurement:
        """What came of these terms before, or else what `run` gives. A puzzle that is entered twice
        is run twice. A run that Ctrl-C or a crash cut short isn't kept."""
        self._asked[key := digest(terms)] += 1
        key += f"-{self._asked[key]}"
        if key in self._places:
            self.reused += 1
            return _restored(self[self._places[key]][1], puzzle)
        if (measured := run()).runs:
            self.append(self.finished, [key, _stored(measured)])
        return measured

    @property
    def complete(self) -> bool:
        return self._closed

    def finish(self) -> None:
        if self._runs:
            with writing(self._runs):
                self._runs.write_text(json.dumps(list(self)), encoding="utf-8")
        self._closed = True

    def how_to_resume(self) -> str:
        if not (self.path and self.finished):
            return ""
        return f"; the finished runs are in {self.path}, and --resume does the rest"


def _read(path: Path) -> list[Any]:
    try:
        return [[key, run] for key, run in json.loads(path.read_bytes())]
    except (OSError, ValueError, TypeError):
        if path.with_suffix(".partial").exists():
            return []  # it was being written, and the journal still has everything
        raise InputError(
            f"can't read the runs in {path}; leave out --resume to redo them"
        ) from None


def _stored(measured: Measurement) -> dict[str, Any]:
    result = replace(measured.result, puzzle=None)
    record = result.to_dict() | {key: getattr(result, key) for key in _NOT_IN_JSON}
    return vars(measured) | {"result": record}


def _restored(stored: dict[str, Any], puzzle: Puzzle) -> Measurement:
    result = replace(result_of(stored["result"]), puzzle=puzzle, name=puzzle.name, file=puzzle.file)
    return replace(Measurement(**stored), result=result)
