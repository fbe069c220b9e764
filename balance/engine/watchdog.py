"""Notices an endless loop in a game's rules or in a strategy."""

import os
import sys
import traceback
from collections.abc import Callable

from balance.engine.background import TICK_SECONDS, T, in_background, stop_if_cancelled, ticks_until
from balance.plurals import plural

PATIENCE_SECONDS = float(os.environ.get("BALANCE_PATIENCE", "10"))


class Stuck(Exception):
    """Play made no progress. `frames` shows where plain Python was."""

    def __init__(self, frames: traceback.StackSummary) -> None:
        super().__init__(
            f"it made no move for {PATIENCE_SECONDS:g} {plural('second', PATIENCE_SECONDS)}"
        )
        self.frames = frames


def watched(work: Callable[[], T], progress: Callable[[], object]) -> T:
    """Does `work` off this thread, and gives up if what `progress` returns stops changing."""
    stop_if_cancelled()
    future, thread = in_background(work)
    # Counting ticks, not reading the clock, keeps a sleeping laptop from looking stuck.
    last, still = None, 0
    for _ in ticks_until(future):
        now = progress()
        still, last = still + 1 if now == last else 0, now
        if still * TICK_SECONDS >= PATIENCE_SECONDS:
            raise Stuck(traceback.extract_stack(sys._current_frames().get(thread.ident or 0)))
    return future.result()
