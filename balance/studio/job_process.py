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
from balance.compiler.target import Headway
from balance.engine.background import cancelled_when
from balance.engine.function_pointers import compiles_watched
from balance.errors import Cancelled, in_words
from balance.studies.common.fresh_players import CATCHING_UP, TEACHING
from balance.studies.common.progress import Progress
from balance.studio.forecast import Forecast

SECONDS_TO_STOP = 120
"""After that, it is taken to be stuck."""
_SECONDS_BETWEEN_NEWS, _NICENESS = 0.3, 10
_NOTHING_KEPT = "It had found nothing yet, so nothing is kept."


class _Lines(Progress):
    def __init__(self, output: TextIO, seconds: float) -> None:
        self._output, self._forecast, self._lock = output, Forecast(seconds), threading.Lock()
        self._stage, self._compiling = "Getting ready", ""

    def send(self, **news: object) -> None:
        # The studio may be gone, and what was found must still be kept.
        with self._lock, suppress(OSError):
            print(json.dumps(news), file=self._output, flush=True)

    def _tell(self) -> None:
        stage, forecast = self._compiling or self._stage, self._forecast
        left = None if forecast.is_overdue else forecast.seconds_left
        self.send(stage=stage, share=forecast.share, seconds_left=left)

    def keep_telling(self) -> None:
        while True:
            began = time.monotonic()
            time.sleep(_SECONDS_BETWEEN_NEWS)
            self._forecast.tick(0 if self._compiling else time.monotonic() - began)
            self._tell()

    def compiling(self, title: str, headway: Headway | None) -> None:
        self._compiling = f"Compiling {title}, which takes extra time" if headway else ""

    def keep(self, run: Path, report: Path | None) -> None:
        self.send(run=str(run), report=str(report or ""))

    def foresee(self, seconds: float, games: int = 0) -> None:
        self._forecast.foresee(seconds, games)

    def begin(self, title: str, games: int) -> None:
        self.revise(title, games)
        self._tell()

    def revise(self, title: str, _games: int) -> None:
        self._stage = title

    def advance(self, games: int) -> None:
        self._forecast.advance(games * (self._stage not in (TEACHING, CATCHING_UP)))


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
    if hasattr(os, "nice"):  # The live figures come first.
        os.nice(_NICENESS)
    study, file, options = json.loads(sys.stdin.readline())
    # Workers inherit neither pipe, and what a strategy prints is no part of the report.
    lines, lifeline = _Lines(os.fdopen(os.dup(1), "w"), 60 * options["minutes"]), os.dup(0)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_cancel_with, args=(lifeline, cancelled), daemon=True).start()
    threading.Thread(target=lines.keep_telling, daemon=True).start()
    try:
        with cancelled_when(cancelled.is_set), compiles_watched(lines.compiling):
            run = run_study(study, file, options | {"progress": lines, "report": True})
        assert run.path
        lines.keep(run.path, run.report_path)
    except Exception as error:
        is_bare = isinstance(error, Cancelled) and str(error) == "Cancelled."
        lines.send(told=f"{error} {_NOTHING_KEPT}" if is_bare else in_words(error))


if __name__ == "__main__":
    main()
