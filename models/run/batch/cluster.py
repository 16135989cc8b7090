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

PATIENCE = 15.0
"""Seconds for which a scheduler may be silent, or have no worker."""
POLL = 0.25
LEAVING = 2
"""Seconds for each step of saying goodbye, which a lost scheduler won't answer."""


@contextmanager
def cluster(address: str, interrupt: threading.Event) -> Iterator[Pool]:
    """Connects to the scheduler. Ctrl-C doesn't wait for one that is slow to answer."""
    client = Search(monitor=Monitor(interrupt)).prepare(lambda: _connect(address))
    link = _Link(client, address)
    try:
        yield Pool(link.submit, link.slots, client.id)
    finally:
        link.close()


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


class _Link:
    """Sends calls to the scheduler, and watches it from a thread, so that Ctrl-C never waits."""

    def __init__(self, client: "Client", address: str) -> None:
        self._client, self._address = client, address
        self._lost = Breakdown(f"lost the Dask scheduler at {address}")
        self._fault: Breakdown | None = None
        self._threads, self._closed = 0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        empty_for = 0.0
        while empty_for < PATIENCE:
            try:
                self._threads = sum(self._client.nthreads(callback_timeout=PATIENCE).values())
            except Exception:
                self._fault = self._lost
                return
            empty_for = 0 if self._threads else empty_for + POLL
            if self._closed.wait(POLL):
                return
        self._fault = Breakdown(
            f"the Dask scheduler at {self._address} has had no worker for {PATIENCE:g} s; "
            f"start one with `dask worker {self._address}`"
        )

    def slots(self) -> int:
        if self._fault:
            raise self._fault
        return max(1, self._threads)

    def submit(self, *call: Any) -> Future[Any]:
        """Not through Dask's `Executor`, which hangs if a result is lost with its worker."""
        import cloudpickle

        if self._client.status != "running":
            raise self._lost
        sent = self._client.submit(_carrier(), edition(), cloudpickle.dumps(call), pure=False)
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
                _interrupt, self._client.id, on_error="ignore", callback_timeout=LEAVING
            )
        with suppress(Exception):
            self._client.close(timeout=LEAVING)


def _carrier() -> Callable[[str, bytes], bytes | str]:
    """An inner function travels as code, so it runs even where Cubeworks can't be imported."""

    def cubeworks(wanted: str, call: bytes) -> bytes | str:
        """The pickled result, or why this worker isn't fit."""
        from distributed import get_worker

        worker = f"the Dask worker at {get_worker().address}"
        try:
            from cubeworks.models.run.batch.cluster import call_once, edition
        except Exception as error:
            return f"{worker} can't import this version of Cubeworks ({error})"
        if edition() != wanted:
            return f"{worker} has another version of Cubeworks"
        return call_once(call)

    return cubeworks


@cache
def edition() -> str:
    """A digest of the source, since clones of one version number differ too."""
    root, digest = Path(__file__).parents[3], hashlib.sha256()
    sources = [*root.glob("models/**/*.py"), *root.glob("reports/**/*.py")]
    for text in sorted(path.read_text(encoding="utf-8") for path in sources):
        digest.update(text.encode())
    return digest.hexdigest()


def call_once(call: bytes) -> bytes:
    """In a worker. The scheduler keeps a mark on each task that has begun, so one that comes round
    again has lost its worker."""
    from distributed import get_client, get_worker

    client, key = get_client(), get_worker().get_current_task()
    if client.get_metadata(key, False):
        raise BrokenExecutor
    client.set_metadata(key, True)
    function, *arguments = pickle.loads(call)
    return pickle.dumps(function(*arguments))


def _interrupt(run: str) -> None:
    interrupt_for(run).set()
