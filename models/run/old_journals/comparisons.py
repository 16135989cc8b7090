"""The stored runs of a comparison by an earlier release."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cubeworks.models.method import Method
from cubeworks.models.run.batch.journal import Journal, first_line
from cubeworks.models.run.batch.tasks import Batch
from cubeworks.models.run.old_journals.records import open_old

SAME_SEARCHES = ("0.2.0", "0.1.0")
"""The releases whose hand-written searches do the same work as today's."""
_TERMS = [{"comparison": True}]


def earlier_settings(method: Method, settings: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
    """The settings under which an earlier release made a run that still stands."""
    if method.is_model:
        return []
    releases = (release for release in SAME_SEARCHES if release != settings["cubeworks"])
    return [{**settings, "cubeworks": release} for release in releases]


def as_a_journal(runs: bytes) -> bytes:
    """The contents of a FILE.runs. Beside journals of version 2, it was a list of keys and runs.

    Raises `ValueError` or `TypeError` if it is neither.
    """
    if runs.startswith(b"{"):
        return runs
    pairs = [[key, run] for key, run in json.loads(runs)]
    lines = (json.dumps({"task": n, "result": pair}) + "\n" for n, pair in enumerate(pairs))
    return first_line(_TERMS, version=2) + "".join(lines).encode()


def old_comparison(batch: Batch, renew_run: Callable[[Any], Any]) -> Journal | None:
    """The journal, if it is of version 2. That numbered its records, each a key and a run."""
    return open_old(
        batch,
        Journal.UNKNOWN,
        lambda _: [first_line(_TERMS, version=2)],
        lambda _, pair: (pair[0], renew_run(pair[1])),
    )
