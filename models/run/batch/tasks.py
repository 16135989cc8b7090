"""Works through many tasks, here or on a `Pool`, and journals each as it finishes."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from cubeworks.models.errors import Breakdown, InputError
from cubeworks.models.run.batch.journal import Journal
from cubeworks.models.run.batch.workers import Pool, interrupt_for, local_pool
from cubeworks.models.search import Monitor

Task = TypeVar("Task")
Work = Callable[[Any, Monitor], Any]
"""Does one task. It must be picklable, and its result fit for JSON."""
Store = Callable[[int, Any], None]
"""Keeps the result of the task with this number."""
Chunk = list[tuple[int, Any]]
"""Tasks that are sent to a worker together, each after its number."""

CHUNK_SECONDS = 0.1
"""Quick tasks travel together, about this much work at a time."""
LARGEST_CHUNK = 128
DEATHS = 3
"""A task is given up once this many workers have died with it."""


@dataclass(frozen=True)
class Batch:
    """Where the tasks run, and where their results are kept meanwhile."""

    jobs: int = 1
    scheduler: str | None = None
    output: Path | None = None
    """The journal lies beside this file."""
    resume: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= 1024:
            raise InputError(f"--jobs must be from 1 to 1024, not {self.jobs}")
        if self.resume and not self.output:
            raise InputError("--resume needs the --summary or --csv file of the run to go on with")

    @property
    def parallel(self) -> bool:
        return self.jobs > 1 or self.scheduler is not None

    def pool(self, interrupt: threading.Event) -> AbstractContextManager[Pool]:
        """Leaving the context stops whatever is still running."""
        if not self.scheduler:
            return local_pool(self.jobs)
        from cubeworks.models.run.batch.cluster import cluster

        return cluster(self.scheduler, interrupt)

    def journal(self, first_line: bytes, tasks: int) -> Journal:
        return Journal(self.output, first_line, tasks, self.resume)


def run_batch(
    tasks: Iterable[Task],
    work: Callable[[Task, Monitor], Any],
    give_up: Callable[[Task, str], Any] | None,
    journal: Journal,
    batch: Batch,
    monitor: Monitor,
    vet: Callable[[Any], None] = lambda result: None,
) -> Generator[Any, None, None]:
    """Does the tasks that the journal lacks, until all are done or the monitor is interrupted.

    It yields whenever results may have come in, and at least every tenth of a second with workers.
    It yields `None`, except for the result of a task that Ctrl-C cut short, which isn't stored.
    `give_up` makes the result of a task that keeps killing its worker; without it, all fails.
    `vet` sees each result before it is stored, and may raise to end the batch.
    """

    def store(number: int, result: Any) -> None:
        vet(result)
        journal.append(number, result)

    todo = ((number, task) for number, task in enumerate(tasks) if number not in journal)
    if batch.parallel and not journal.complete:
        steps = _Dispatcher(todo, work, give_up or _fail, store).run(journal, batch, monitor)
    else:
        steps = _work_here(todo, work, store, monitor)
    with closing(steps):
        for unfinished in steps:
            monitor.on_step(journal.finished, journal.tasks)
            yield unfinished


def _fail(_task: object, reason: str) -> None:
    raise Breakdown(f"a share of the work failed: {reason}")


def _work_here(
    todo: Iterator[tuple[int, Any]], work: Work, store: Store, monitor: Monitor
) -> Generator[Any, None, None]:
    yield None
    for number, task in todo:
        result = work(task, monitor)
        if monitor.interrupt.is_set():
            yield result
            return
        store(number, result)
        yield None


def _work_chunk(work: Work, chunk: Chunk, run: str) -> tuple[list[Any], float]:
    """In a worker. If the tasks turn out slow, it hands back those done and leaves the rest."""
    monitor, started = Monitor(interrupt_for(run)), time.perf_counter()
    results = []
    for _, task in chunk:
        results.append(work(task, monitor))
        if time.perf_counter() - started > 2 * CHUNK_SECONDS:
            break
    return results, (time.perf_counter() - started) / len(results)


class _Dispatcher:
    """Keeps a few chunks in flight, so that memory doesn't grow with the batch."""

    def __init__(
        self,
        todo: Iterator[tuple[int, Any]],
        work: Work,
        give_up: Callable[[Any, str], Any],
        store: Store,
    ) -> None:
        self._todo, self._work, self._give_up, self._store = todo, work, give_up, store
        self._running: dict[Future[Any], Chunk] = {}
        self._returned: deque[tuple[int, Any]] = deque()
        """Tasks that a worker handed back, as their chunk was taking too long."""
        self._suspects: deque[tuple[int, Any]] = deque()
        """Tasks that were in flight when a worker died. They run alone, to find the culprit."""
        self._deaths: Counter[int] = Counter()
        self._chunk_size = 1

    def run(self, journal: Journal, batch: Batch, monitor: Monitor) -> Generator[Any, None, None]:
        """Yields whenever it has waited for results."""
        with batch.pool(monitor.interrupt) as pool:
            while not (journal.complete or monitor.interrupt.is_set()):
                self._send_chunks(pool)
                if not self._running:
                    raise InputError("the inputs changed while the batch was running")
                done = wait(self._running, timeout=0.1, return_when=FIRST_COMPLETED).done
                # Results come first, so that a failure doesn't take them with it.
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    self._collect(future, monitor)
                yield

    def _send_chunks(self, pool: Pool) -> None:
        room = 2 * pool.slots()
        if self._suspects or any(chunk[0][0] in self._deaths for chunk in self._running.values()):
            room = 1
        while len(self._running) < room and (chunk := self._next_chunk()):
            self._running[pool.submit(_work_chunk, self._work, chunk, pool.run)] = chunk

    def _next_chunk(self) -> Chunk:
        if self._suspects:
            return [self._suspects.popleft()]
        if self._returned:
            size = min(self._chunk_size, len(self._returned))
            return [self._returned.popleft() for _ in range(size)]
        return list(islice(self._todo, self._chunk_size))

    def _collect(self, future: Future[Any], monitor: Monitor) -> None:
        """Journals what a chunk brought, and sizes the next chunks by how long it took."""
        chunk = self._running.pop(future)
        try:
            results, seconds_each = future.result()
        except BrokenExecutor:
            if not monitor.interrupt.is_set():
                self._count_death(chunk)
            return
        for (number, _), result in zip(chunk, results, strict=False):
            self._store(number, result)
        self._returned += chunk[len(results) :]
        self._chunk_size = max(1, min(LARGEST_CHUNK, int(CHUNK_SECONDS / (seconds_each + 1e-6))))

    def _count_death(self, chunk: Chunk) -> None:
        for number, task in chunk:
            self._deaths[number] += 1
            if self._deaths[number] < DEATHS:
                self._suspects.append((number, task))
            else:
                self._store(number, self._give_up(task, "its worker kept dying"))
