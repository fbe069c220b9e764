"""One study, as a process that reports in lines of JSON. Closing its input cancels it."""

import json
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TextIO

from balance.api.runner import run_study
from balance.engine.background import cancelled_when
from balance.errors import in_words
from balance.studies.common.progress import Progress

SECONDS_TO_STOP = 120
"""After that, it is taken to be stuck."""


class _Lines(Progress):
    def __init__(self, output: TextIO) -> None:
        self._output, self._done = output, 0

    def send(self, **news: object) -> None:
        with suppress(OSError):  # The studio may be gone, and what was found must still be kept.
            print(json.dumps(news), file=self._output, flush=True)

    def keep(self, run: Path, report: Path | None) -> None:
        self.send(run=str(run), report=str(report))

    def note(self, message: str) -> None:
        self.send(doing=message)

    def begin(self, title: str, games: int) -> None:
        self._done = 0
        self.send(doing=title, games=games, done=0)

    def revise(self, title: str, games: int) -> None:
        self.send(doing=title, games=games)

    def advance(self, games: int) -> None:
        self._done += games
        self.send(done=self._done)


def _cancel_with(lifeline: int, cancelled: threading.Event) -> None:
    os.read(lifeline, 1)
    cancelled.set()
    time.sleep(SECONDS_TO_STOP)
    os._exit(1)


def main() -> None:
    cancelled = threading.Event()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Stopping is up to the studio.
    for name in filter(partial(hasattr, signal), ("SIGTERM", "SIGHUP")):
        signal.signal(getattr(signal, name), lambda *_: cancelled.set())
    order = json.loads(sys.stdin.readline())
    # Workers inherit neither pipe, and what a strategy prints is no part of the report.
    lines, lifeline = _Lines(os.fdopen(os.dup(1), "w")), os.dup(0)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_cancel_with, args=(lifeline, cancelled), daemon=True).start()
    try:
        with cancelled_when(cancelled.is_set):
            run = run_study(order.pop("study"), None, order | {"progress": lines, "report": True})
        assert run.path
        lines.keep(run.path, run.report_path)
    except Exception as error:
        lines.send(failure=in_words(error))


if __name__ == "__main__":
    main()
