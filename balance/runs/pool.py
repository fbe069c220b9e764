"""Workers that outlive a run."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from balance.engine.background import TICK_SECONDS, cancelled_when, stop_if_cancelled
from balance.errors import BadInput, RunFailed
from balance.runs.cluster import ClusterWorkers
from balance.runs.workers import LocalWorkers, Workers


def _close_all(workers: list[Workers]) -> None:
    while workers:
        workers.pop().close()


class WorkerPool:
    """Lends its workers to one caller at a time. They start when they are first needed."""

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        self.jobs, self.scheduler = jobs, scheduler
        self._started: list[Workers] = []
        self._in_use = threading.RLock()
        self._cancellations, self._is_closed = 0, False
        weakref.finalize(self, _close_all, self._started)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def cancel(self) -> None:
        """Stop the run in hand, and any that wait their turn. The workers stay."""
        self._cancellations += 1

    def close(self) -> None:
        """Cancel, and end the workers."""
        self._is_closed = True
        self.cancel()
        with self._in_use:
            _close_all(self._started)

    @contextmanager
    def heeding_cancel(self) -> Iterator[None]:
        if self._is_closed:
            raise BadInput("This runner has been closed. Make a new one.")
        before = self._cancellations
        with cancelled_when(lambda: self._cancellations != before):
            yield

    @contextmanager
    def lend(self) -> Iterator[Callable[[], Workers]]:
        with self.heeding_cancel():
            while not self._in_use.acquire(timeout=TICK_SECONDS):
                stop_if_cancelled()
            try:
                stop_if_cancelled()
                yield self._workers
            except RunFailed:
                _close_all(self._started)  # One may be caught in an endless loop.
                raise
            finally:
                if any(each.is_spoilt for each in self._started):
                    _close_all(self._started)
                self._in_use.release()

    def _workers(self) -> Workers:
        if not self._started:
            address = self.scheduler
            self._started.append(ClusterWorkers(address) if address else LocalWorkers(self.jobs))
        return self._started[0]
