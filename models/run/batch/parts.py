"""One hard count, split by prefix into tasks for the workers."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cubeworks.models.errors import Stopped
from cubeworks.models.options import Options
from cubeworks.models.result import Puzzle, Result, Status
from cubeworks.models.run.batch.journal import Journal, digest
from cubeworks.models.run.batch.tasks import run_batch
from cubeworks.models.run.batch.workers import Workers
from cubeworks.models.run.methods import METHODS
from cubeworks.models.run.monitor import Monitor
from cubeworks.models.run.solve import NO_FOLDING, conclude, load, new_search, obstacle, solve
from cubeworks.models.search import Search
from cubeworks.models.snake.puzzle import SnakePuzzle

PARTS = 128
"""Not tied to the number of workers, so that a count can be resumed with another number."""


def can_split(puzzle: Puzzle, options: Options) -> bool:
    plain_count = options.count and not options.all and options.method in ("auto", "bitboard")
    return plain_count and not METHODS["bitboard"].refusal(puzzle, True) and not obstacle(puzzle)


def count_in_parts(
    puzzle: SnakePuzzle,
    options: Options,
    workers: Workers,
    monitor: Monitor,
    output: Path | None = None,
    resume: bool = False,
) -> Result:
    """With `output`, the finished parts of a stopped count stay in its journal."""
    search = new_search(options, monitor)
    search.method, search.unit = "bitboard", "nodes"
    try:
        load(METHODS["bitboard"], puzzle, search)
        from cubeworks.models.snake.bitboard.search import split

        shares = split(puzzle, search, PARTS)
    except Stopped as stop:
        return conclude(puzzle, "bitboard", search, _total([], str(stop)))
    if len(shares) == 1:
        return solve(puzzle, options, monitor)

    run = digest([puzzle.chain, puzzle.shape.cells, puzzle.loop, puzzle.pins, shares])
    journal = Journal(output, run, len(shares), resume)
    work = partial(_count_share, puzzle, replace(options, workers=1, time_limit=None))
    try:
        with closing(run_batch(shares, work, _give_up, journal, workers, monitor)) as steps:
            reason = _wait(steps, search)
        parts = list(journal)
    finally:
        journal.close(keep=not journal.complete)
    search.effort += sum(part["effort"] for part in parts)
    return conclude(puzzle, "bitboard", search, _total(parts, None if journal.complete else reason))


def _wait(steps: Any, search: Search) -> str:
    search.on_progress = None
    try:
        for _ in steps:
            search.check()
        search.check()
    except Stopped as stop:
        return str(stop)
    return ""


def _count_share(
    puzzle: SnakePuzzle, options: Options, share: Any, monitor: Monitor
) -> dict[str, Any]:
    foldings = load(METHODS["bitboard"], puzzle, Search())
    method = replace(METHODS["bitboard"], entry=partial(foldings, share=share))
    result = solve(puzzle, options, monitor, method)
    return {**result.to_dict(), "effort": result.effort}


def _give_up(_share: Any, reason: str) -> dict[str, Any]:
    return {"status": Status.ERROR, "reason": reason, "effort": 0}


def _total(parts: list[dict[str, Any]], stopped: str | None) -> dict[str, Any]:
    if failed := [part for part in parts if part["status"] == Status.ERROR]:
        return {"status": Status.ERROR, "reason": failed[0]["reason"]}
    cells = min((tuple(map(tuple, p["cells"])) for p in parts if "cells" in p), default=None)
    count, distinct = (sum(part[key] for part in parts) for key in ("count", "distinct"))
    if stopped:
        return {
            "status": Status.STOPPED,
            "reason": stopped,
            "cells": cells,
            "count_at_least": count,
        }
    ending = (
        {"status": Status.SOLVED} if count else {"status": Status.UNSOLVABLE, "reason": NO_FOLDING}
    )
    return {**ending, "cells": cells, "count": count, "distinct": distinct}
