"""A Dask cluster as a `Pool`.

Left to itself, Dask waits for ever where no worker can take a task, runs a task again when its
worker dies, and trusts any version of Cubeworks. Each of those is prevented here.
"""

import asyncio
import hashlib
import logging
import pickle
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cubeworks.models.errors import Breakdown, InputError
from cubeworks.models.run.batch.workers import Pool, interrupt_for
from cubeworks.models.search import Monitor, Search

if TYPE_CHECKING:
    from distributed import Client

SILENCE_LIMIT = 15.0
"""Seconds for which a scheduler may be silent, or have no worker."""
POLL = 0.25
"""Seconds between two counts of the workers."""
CLOSING_LIMIT = 2
"""Seconds for each step of closing the connection, which a lost scheduler won't answer."""


@contextmanager
def cluster(address: str, interrupt: threading.Event) -> Iterator[Pool]:
    """Connects to the scheduler. Ctrl-C doesn't wait for one that is slow to answer."""
    client = Search(monitor=Monitor(interrupt)).prepare(lambda: _connect(address))
    scheduler = _Scheduler(client, address)
    try:
        yield Pool(scheduler.submit, scheduler.slots, client.id)
    finally:
        scheduler.close()


def _connect(address: str) -> "Client":
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install cubeworks with [cluster]") from None
    for name in ("distributed", "distributed.client"):  # they log faults as tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None


class _Scheduler:
    """Sends calls to the scheduler, and watches it from a thread, so that Ctrl-C never waits."""

    def __init__(self, client: "Client", address: str) -> None:
        self._client, self._address = client, address
        self._lost = Breakdown(f"lost the Dask scheduler at {address}")
        self._fault: Breakdown | None = None
        self._threads, self._closed = 0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        empty_for = 0.0
        while empty_for < SILENCE_LIMIT:
            try:
                self._threads = sum(self._client.nthreads(callback_timeout=SILENCE_LIMIT).values())
            except Exception:
                self._fault = self._lost
                return
            empty_for = 0 if self._threads else empty_for + POLL
            if self._closed.wait(POLL):
                return
        self._fault = Breakdown(
            f"the Dask scheduler at {self._address} has had no worker for {SILENCE_LIMIT:g} s; "
            f"start one with `dask worker {self._address}`"
        )

    def slots(self) -> int:
        if self._fault:
            raise self._fault
        return max(1, self._threads)

    def submit(self, *call: Any) -> Future[Any]:
        """This doesn't use Dask's `Executor`, which hangs if a result is lost with its worker."""
        import cloudpickle

        if self._client.status != "running":
            raise self._lost
        sent = self._client.submit(
            _task_function(), source_digest(), cloudpickle.dumps(call), pure=False
        )
        tornado: Any = self._client.loop
        return asyncio.run_coroutine_threadsafe(self._result(sent), tornado.asyncio_loop)

    async def _result(self, sent: Awaitable[bytes | str]) -> Any:
        from distributed import KilledWorker

        try:
            answer = await sent
        except KilledWorker:
            raise BrokenExecutor from None
        except (CancelledError, asyncio.CancelledError, OSError):
            raise self._lost from None
        if isinstance(answer, str):
            raise Breakdown(f"{answer}; install this one there, and restart the worker")
        return pickle.loads(answer)

    def close(self) -> None:
        self._closed.set()
        with suppress(Exception):  # Dask can't cancel a task that has started
            self._client.run(
                _interrupt, self._client.id, on_error="ignore", callback_timeout=CLOSING_LIMIT
            )
        with suppress(Exception):
            self._client.close(timeout=CLOSING_LIMIT)


def _task_function() -> Callable[[str, bytes], bytes | str]:
    """What a worker runs for each call. An inner function travels as code, so it runs even where
    Cubeworks can't be imported. Its name is what Dask's dashboard shows."""

    def cubeworks(wanted: str, call: bytes) -> bytes | str:
        """Returns the pickled result, or the reason why this worker can't do the work."""
        from distributed import get_worker

        worker = f"the Dask worker at {get_worker().address}"
        try:
            from cubeworks.models.run.batch.cluster import call_once, source_digest
        except Exception as error:
            return f"{worker} can't import this version of Cubeworks ({error})"
        if source_digest() != wanted:
            return f"{worker} has another version of Cubeworks"
        return call_once(call)

    return cubeworks


@cache
def source_digest() -> str:
    """A digest of the source, since clones of one version number differ too."""
    root, digest = Path(__file__).parents[3], hashlib.sha256()
    sources = [*root.glob("models/**/*.py"), *root.glob("reports/**/*.py")]
    for text in sorted(path.read_text(encoding="utf-8") for path in sources):
        digest.update(text.encode())
    return digest.hexdigest()


def call_once(call: bytes) -> bytes:
    """In a worker: makes a pickled call, unless it has been begun before.

    The scheduler keeps a mark on each task that has begun. One that is sent again has lost its
    worker, and it is for the batch to decide whether to try it once more.
    """
    from distributed import get_client, get_worker

    client, key = get_client(), get_worker().get_current_task()
    if client.get_metadata(key, False):
        raise BrokenExecutor
    client.set_metadata(key, True)
    function, *arguments = pickle.loads(call)
    return pickle.dumps(function(*arguments))


def _interrupt(run: str) -> None:
    interrupt_for(run).set()
