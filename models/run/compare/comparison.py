"""Runs each entrant of a contest on each puzzle, unless the journal has that run already."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cubeworks.models.errors import Unsupported
from cubeworks.models.method import Method
from cubeworks.models.options import Options
from cubeworks.models.puzzles import Puzzle
from cubeworks.models.result import Result, Status
from cubeworks.models.run.batch.journal import Journal, digest
from cubeworks.models.run.compare.contest import Contest
from cubeworks.models.run.compare.judging import Row, judge_rows, needs_a_referee
from cubeworks.models.run.compare.measure import Bench, Measurement
from cubeworks.models.run.compare.runs import restored, stored
from cubeworks.models.run.files_read import SameFiles, edited_file
from cubeworks.models.run.methods import METHODS, refuse
from cubeworks.models.run.old_journals.comparisons import earlier_settings
from cubeworks.models.run.solve import solve
from cubeworks.models.search import Monitor


class Comparison:
    def __init__(self, contest: Contest, bench: Bench, journal: Journal, monitor: Monitor) -> None:
        self._contest, self._bench, self._journal, self._monitor = contest, bench, journal, monitor
        self._times_asked: Counter[str] = Counter()
        self._files: dict[str, SameFiles] = {}
        """For each modeller's file, what its runs have read."""

    def run(self, puzzles: Sequence[Puzzle]) -> list[list[Row]]:
        """The rows of each puzzle. After Ctrl-C, those that had been reached."""
        groups: list[list[Row]] = []
        for puzzle in puzzles:
            self._monitor.on_step(len(groups), len(puzzles))
            if rows := self._judged_rows(puzzle):
                groups.append(rows)
        return groups

    def _judged_rows(self, puzzle: Puzzle) -> list[Row]:
        contest, first = self._contest, self._contest.options.seed
        rows = [
            self._row(puzzle, method, seed)
            for seed in range(first, first + contest.seeds)
            for method in contest.entrants(puzzle)
            if not self._monitor.interrupt.is_set()
        ]
        return judge_rows(rows, self._referee(puzzle) if needs_a_referee(rows) else None)

    def _row(self, puzzle: Puzzle, method: Method, seed: int) -> Row:
        """What came of these terms before, or else a new run."""
        options = self._contest.options_for(method, seed)
        settings = self._contest.settings | {"seed": seed}
        if reason := method.refusal(puzzle, options.count):
            refusal = refuse(method.name, reason, puzzle, options.count)
            return Row(
                method, Measurement(Result.of(puzzle, Status.INVALID, str(refusal))), settings
            )
        key = self._key(puzzle, method, options, settings)
        candidates: list[tuple[str, Mapping[str, Any]]] = [(key, settings)]
        for earlier in earlier_settings(method, settings):
            candidates.append((self._key(puzzle, method, options, earlier), earlier))
        for candidate, its_settings in candidates:
            if measured := self._stored_run(candidate, puzzle, method):
                self._note_files(method, measured)
                return Row(method, measured, its_settings, reused=True)
        measured = self._bench.measure(puzzle, method, options, self._contest.repeats)
        self._note_files(method, measured)
        self._store(key, measured)
        return Row(method, measured, settings)

    def _referee(self, puzzle: Puzzle) -> Row | None:
        """A run of `auto`, for models to be held against."""
        options = self._contest.options_for(None, self._contest.options.seed)
        key = self._key(puzzle, None, options, self._contest.settings)
        if key in self._journal:
            measured = restored(self._journal[key], puzzle)
        else:
            try:
                measured = Measurement(solve(puzzle, options, self._monitor), runs=1)
            except Unsupported:
                return None
            self._store(key, measured)
        searches = (m for m in METHODS.values() if m.kind == puzzle.kind and not m.is_model)
        # `auto` settles some puzzles by a proof that needs no search, and then names no method.
        method = METHODS.get(str(measured.result.method)) or replace(next(searches), name="auto")
        return Row(method, measured, self._contest.settings)

    def _stored_run(self, key: str, puzzle: Puzzle, method: Method) -> Measurement | None:
        """The run of a modeller's file stands only if what it read is known, and unchanged."""
        if key not in self._journal:
            return None
        measured = restored(self._journal[key], puzzle)
        source = method.file and method.file.source
        if source and (measured.files is None or edited_file(measured.files, source.path)):
            return None
        return measured

    def _note_files(self, method: Method, measured: Measurement) -> None:
        self._files.setdefault(method.name, SameFiles()).add(measured.files or {})

    def _store(self, key: str, measured: Measurement) -> None:
        """A run that Ctrl-C or a crash cut short isn't kept."""
        if measured.runs and not self._monitor.interrupt.is_set():
            self._journal.append(key, stored(measured))

    def _key(
        self, puzzle: Puzzle, method: Method | None, options: Options, settings: Mapping[str, Any]
    ) -> str:
        """A digest of all that a run depends on. It is numbered, so that a puzzle that is entered
        twice is run twice."""
        who = [method.name, _text_of(method)] if method else []
        terms = {**settings, "options": replace(options, measured=False).changed}
        key = digest([digest([puzzle.name, puzzle.to_dict()]), *who, terms])
        self._times_asked[key] += 1
        return f"{key}-{self._times_asked[key]}"


def _text_of(method: Method) -> str | None:
    """The source of its model, if it has one."""
    if method.file and method.file.source:
        return method.file.source.text
    return method.script.read_text(encoding="utf-8") if method.script else None
