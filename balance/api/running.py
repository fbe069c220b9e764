"""A run in the background, whose figures can be read as they grow."""

import threading
from collections.abc import Callable
from concurrent.futures import wait
from typing import Generic, TypeVar

from balance.engine.background import cancelled_when, in_background, result_of, ticks_until
from balance.errors import Cancelled
from balance.stats.metrics.live_tally import LiveTally
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Watcher

Told = TypeVar("Told")


class Running(Generic[Told]):
    def __init__(self, play: Callable[[Watcher], Told], tell: Callable[[Results], Told]) -> None:
        """`tell` makes of the figures so far what `play` makes of them all."""
        self._tallies: list[LiveTally] = []
        self._cancelled, self._tell = threading.Event(), tell
        with cancelled_when(self._cancelled.is_set):
            self._outcome, _ = in_background(lambda: play(self._tallies.append))

    @property
    def done(self) -> bool:
        """Whether it has finished, failed or been cancelled."""
        return self._outcome.done()

    def wait(self, seconds: float) -> bool:
        """Whether it is done within that time."""
        return bool(wait([self._outcome], seconds).done)

    def so_far(self) -> Told | None:
        """The figures of the deals played up to now, or None before the first. A failure raises."""
        if self.done and not isinstance(self._outcome.exception(), Cancelled):
            return self.result()
        results = self._tallies[0].so_far() if self._tallies else None
        return self._tell(results) if results and any(c.deals for c in results.cells) else None

    def result(self) -> Told:
        """Wait for the end. After `cancel`, this raises `balance.Cancelled`."""
        return result_of(self._outcome)

    def cancel(self) -> None:
        """Stop it, and return once it has stopped. `so_far` still has what was played."""
        self._cancelled.set()
        for _ in ticks_until(self._outcome):
            pass
