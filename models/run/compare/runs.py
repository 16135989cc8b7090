"""The finished runs of a comparison, from which it can be resumed or extended.

They are journalled under a digest of all that each depends on, since methods and puzzles come and
go. Once all are done, the journal is copied from FILE.partial to FILE.runs.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from cubeworks.models import saving
from cubeworks.models.errors import InputError
from cubeworks.models.inputs.results import result_of
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.run.batch.journal import Journal, RunName, header, partial_path, spelt
from cubeworks.models.run.compare.measure import Measurement

_TERMS = [{"comparison": True}]
_NOT_IN_JSON = ("effort", "nodes_by_depth", "workers")


def runs_path(output: Path) -> Path:
    return output.with_name(output.name + ".runs")


def kept_beside(outputs: list[Path]) -> Path | None:
    """The file beside which the runs are kept: one that has some already, or else the first."""
    named = [path for path in outputs if not saving.is_stream(path)]
    used = [p for beside in (partial_path, runs_path) for p in named if os.path.exists(beside(p))]  # noqa: PTH110
    return next(iter(used + named), None)


@contextmanager
def kept_runs(output: Path | None = None, resume: bool = False) -> Iterator[Journal]:
    """Unless an error leaves the context, the comparison is taken to be finished."""
    if resume and not output:
        raise InputError("--resume needs the --summary, --csv or --html file of the comparison")
    if resume and output and runs_path(output).exists() and not partial_path(output).exists():
        saving.write(partial_path(output), _as_a_journal(runs_path(output)))
    with Journal(output, RunName(_TERMS), -1, resume) as journal:
        journal.inherit(lambda _, pair: (pair[0], stored(restored(pair[1], None))))
        yield journal
        if output and journal.path:
            saving.write(runs_path(output), journal.contents())
        journal.tasks = journal.finished


def _as_a_journal(runs: Path) -> bytes:
    """With journals of version 2, FILE.runs was one list of keys and runs."""
    try:
        if (content := runs.read_bytes()).startswith(b"{"):
            return content
        pairs = [[key, run] for key, run in json.loads(content)]
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"can't read the runs in {runs}; leave out --resume to redo them"
        ) from None
    lines = (json.dumps({"task": n, "result": pair}) + "\n" for n, pair in enumerate(pairs))
    return header(2, spelt(_TERMS)) + "".join(lines).encode()


def stored(measured: Measurement) -> dict[str, Any]:
    result = replace(measured.result, puzzle=None)
    record = result.to_dict() | {key: getattr(result, key) for key in _NOT_IN_JSON}
    return vars(measured) | {"result": record}


def restored(run: dict[str, Any], puzzle: Puzzle | None) -> Measurement:
    result = result_of(run["result"])
    if puzzle:
        result = replace(result, puzzle=puzzle, name=puzzle.name, file=puzzle.file)
    return replace(Measurement(**run), result=result)
