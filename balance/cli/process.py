"""The command as a process: output that cannot be delivered, and signals to stop."""

import io
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, TextIO


class Stream:
    """A standard stream that keeps a failure to write, so that the work still decides the exit."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or open(os.devnull, "w")  # noqa: SIM115, PTH123  (for the whole run)
        self.failure: OSError | None = None
        if isinstance(self._stream, io.TextIOWrapper):
            self._stream.reconfigure(errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as failure:
            self.failure = self.failure or failure
            # What is still buffered would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)


def guard_streams() -> Stream:
    """Returns standard output."""
    sys.stdout, sys.stderr = output, _ = Stream(sys.stdout), Stream(sys.stderr)
    return output


def stop_like_ctrl_c() -> None:
    """On `kill`, a cancelled CI job or a closed terminal. Under `nohup`, a hang-up is ignored."""
    named = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    signals = [each for each in named if signal.getsignal(each) != signal.SIG_IGN]

    def interrupt(_number: int, _frame: object) -> None:
        # They often come in pairs, and the second would cut the tidying short.
        for each in signals:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    for each in signals:
        signal.signal(each, interrupt)
