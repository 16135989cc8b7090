"""The finished runs of a comparison, from which it can be resumed or extended.

They are journalled under a digest of all that each depends on, since methods and puzzles come and
go. Once all are done, the journal is copied from FILE.partial to FILE.runs.
"""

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
from cubeworks.models.run.batch.journal import Journal, first_line, partial_path
from cubeworks.models.run.batch.tasks import Batch
from cubeworks.models.run.compare.measure import Measurement
from cubeworks.models.run.old_journals.comparisons import as_a_journal, old_comparison

_NOT_IN_JSON = ("effort", "nodes_by_depth", "workers", "improvements")


def runs_path(output: Path) -> Path:
    return output.with_name(output.name + ".runs")


def kept_beside(outputs: list[Path]) -> Path | None:
    """The file beside which the runs are kept: one that has some already, or else the first."""
    files = [path for path in outputs if not saving.is_stream(path)]
    for beside in (partial_path, runs_path):
        for file in files:
            if os.path.exists(beside(file)):  # noqa: PTH110 - unlike Path's, it takes any name
                return file
    return files[0] if files else None


@contextmanager
def kept_runs(output: Path | None = None, resume: bool = False) -> Iterator[Journal]:
    """Unless an error leaves the context, the comparison is taken to be finished."""
    if resume and not output:
        raise InputError("--resume needs the --summary, --csv or --html file of the comparison")
    if resume and output and runs_path(output).exists() and not partial_path(output).exists():
        saving.write(partial_path(output), _read_runs(runs_path(output)))
    batch = Batch(output=output, resume=resume)
    old = old_comparison(batch, lambda run: stored(restored(run, None)))
    with old or batch.journal(first_line([{"comparison": True}]), Journal.UNKNOWN) as journal:
        yield journal
        if output:
            saving.write(runs_path(output), journal.contents())
        journal.tasks = journal.finished


def _read_runs(path: Path) -> bytes:
    try:
        return as_a_journal(path.read_bytes())
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"can't read the runs in {path}; leave out --resume to redo them"
        ) from None


def stored(measured: Measurement) -> dict[str, Any]:
    """A run as the journal holds it. Its puzzle is left out, since the key stands for that."""
    result = replace(measured.result, puzzle=None)
    record = result.to_dict() | {key: getattr(result, key) for key in _NOT_IN_JSON}
    return vars(measured) | {"result": record}


def restored(run: dict[str, Any], puzzle: Puzzle | None) -> Measurement:
    result = result_of(run["result"])
    if puzzle:
        result = replace(result, puzzle=puzzle, name=puzzle.name, file=puzzle.file)
    return replace(Measurement(**run), result=result)
