"""One study, as a process that reports in lines of JSON. It ends when its input is closed."""

import json
import os
import signal
import sys
import threading
from typing import TextIO

from balance import api
from balance.errors import in_words
from balance.runs.running import Progress


class _Lines(Progress):
    def __init__(self, output: TextIO) -> None:
        self._output, self._done = output, 0

    def send(self, **news: object) -> None:
        print(json.dumps(news), file=self._output, flush=True)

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


def _end_with(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Stopping is up to the studio.
    order = json.loads(sys.stdin.readline())
    # Workers inherit neither pipe, and what a strategy prints is no part of the report.
    lines, lifeline = _Lines(os.fdopen(os.dup(1), "w")), os.dup(0)
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()
    try:
        run = getattr(api, order.pop("study"))(progress=lines, report=True, **order)
        lines.send(run=str(run.path), report=str(run.report_path))
    except Exception as error:
        lines.send(failure=in_words(error))


if __name__ == "__main__":
    main()
