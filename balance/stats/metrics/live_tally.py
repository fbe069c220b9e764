"""Analysing a run while it is still being played."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from balance.engine.background import result_of
from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import blocks_at, bounds
from balance.stats.metrics.results import Results, Tally


class LiveTally:
    """Tallies each range of deals once it is whole, on a thread, so that no worker waits for it.

    Ranges are taken in order, so the figures are those of reading the finished run.
    """

    def __init__(self, store: BlockStore, tally: Tally | None = None) -> None:
        self._store, self._tally = store, tally or Tally(store)
        self._ranges = bounds(max(cell.deals for cell in store.manifest.cells))
        self._next = next(self._ranges, None)
        self._thread = ThreadPoolExecutor(1, "tally")
        self._queued: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)

    def catch_up(self) -> None:
        """Call after `--precision` has seen the same blocks, since it may cut a cell short."""
        while self._next and self._is_whole(*self._next):
            self._queued.append(self._thread.submit(self._tally.add, *self._next))
            self._next = next(self._ranges, None)
        while self._queued and self._queued[0].done():
            self._queued.popleft().result()

    def _is_whole(self, start: int, stop: int) -> bool:
        cells = [cell for cell in self._store.manifest.cells if start < cell.deals]
        blocks = (
            block for cell in cells for block in blocks_at(cell, start, min(stop, cell.deals))
        )
        return bool(cells) and all(map(self._store.has, blocks))

    def results(self) -> Results:
        while self._queued:
            result_of(self._queued.popleft())
        self._tally.add_the_rest()
        return Results(self._store, self._tally)

    def so_far(self) -> Results:
        """For any thread, during the run or after it."""
        return Results(self._store, self._tally, is_final=False)
