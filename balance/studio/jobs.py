"""The studies that were asked for, which take turns.

Each has a process of its own, so that the live figures go on meanwhile.
"""

import itertools
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from balance.errors import in_words
from balance.studio.job_process import SECONDS_TO_STOP

_numbers = itertools.count(1)


@dataclass(eq=False)
class Job:
    game: str
    study: str
    title: str
    options: Callable[[], dict[str, Any]]
    """Asked for as it starts, since the job before it may make a better bot."""
    on_end: Callable[["Job"], None]
    file: str | None = None
    number: int = field(default_factory=lambda: next(_numbers))
    news: dict[str, Any] = field(default_factory=dict)
    """What its process has said, the latest under each key."""
    is_cancelled: bool = False
    process: "subprocess.Popen[str] | None" = None

    def cancel(self) -> None:
        """It keeps what it has found, as it would after Ctrl-C."""
        self.is_cancelled = True
        if self.process and self.process.stdin:
            with suppress(OSError):
                self.process.stdin.close()

    def run(self, tell: Callable[[], None]) -> None:
        order = json.dumps([self.study, self.file, self.options()])
        command = [sys.executable, "-P", "-m", f"{__package__}.job_process"]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as process:
            print(order, file=process.stdin, flush=True)
            self.process = process
            if self.is_cancelled:
                self.cancel()
            for line in process.stdout or ():
                self.news |= json.loads(line)
                tell()
        if "run" not in self.news:
            self.news.setdefault("told", "It stopped early. Is the machine short of memory?")


class Jobs:
    def __init__(self, tell: Callable[[], None]) -> None:
        self.all: list[Job] = []
        """The first is running."""
        self.last_ended: Job | None = None
        self._tell, self._changed = tell, threading.Condition()

    def add(self, job: Job) -> None:
        with self._changed:
            self.all = [*self.all, job]
            if not self.all[1:]:
                threading.Thread(target=self._run_each, args=(job,), daemon=True).start()
        self._tell()

    def cancel(self, job: Job) -> None:
        """One that is only waiting leaves no trace."""
        with self._changed:
            job.cancel()
            self.all = [each for at, each in enumerate(self.all) if each is not job or not at]
        self._tell()

    def close(self) -> None:
        for job in self.all[::-1]:
            self.cancel(job)
        with self._changed:
            self._changed.wait_for(lambda: not self.all, SECONDS_TO_STOP + 1)

    def _run_each(self, job: Job | None) -> None:
        while job:
            try:
                job.run(self._tell)
            except Exception as error:  # A designer's code can raise anything.
                job.news["told"] = in_words(error)
            try:
                job.on_end(job)
            finally:
                with self._changed:
                    self.last_ended, self.all = job, self.all[1:]
                    job = self.all[0] if self.all else None
                    self._changed.notify_all()
                self._tell()
