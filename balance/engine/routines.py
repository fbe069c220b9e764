"""Functions that compiled code can call by address, and the threads on which they run."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from types import FunctionType
from typing import Any, TypeVar, cast

from balance.engine.loop import Entry
from balance.engine.native.cache import address_of_compiled
from balance.engine.native.target import WillNotCompile
from balance.engine.primitives import NativeError, NativeFunction

TICK_SECONDS = 0.1
Notify = Callable[[str], None]
T = TypeVar("T")


def silent(_message: str) -> None:
    """A `Notify` that says nothing."""


def in_background(work: Callable[[], T]) -> tuple[Future[T], "AbandonableThread"]:
    """Starts `work` on a thread that neither blocks Ctrl-C nor keeps the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = AbandonableThread(target=run, name="play", daemon=True)
    thread.start()
    return future, thread


def _compiled(function: Entry, announce: Callable[[], None], optional: bool) -> int:
    """LLVM can go for seconds without letting Ctrl-C through, so it works in the background."""
    address, _ = in_background(
        lambda: address_of_compiled(cast(FunctionType, function), announce, optional=optional)
    )
    # Polars' signal handler resumes a wait that has no time limit, and Ctrl-C would go unheard.
    while not address.done():
        wait([address], TICK_SECONDS)
    return address.result()


class Routine:
    """A function of four whole numbers for compiled code to call, compiled if it can be."""

    def __init__(
        self,
        function: Entry,
        title: str,
        compiled: bool,
        notify: Notify = silent,
        *,
        optional: bool = False,
    ) -> None:
        self.function = function
        self.refusal = ""
        self.compiled = compiled
        if compiled:
            try:
                self.address = _compiled(
                    function,
                    lambda: notify(f"Compiling {title}. This happens once."),
                    optional,
                )
            except WillNotCompile as refusal:
                self.refusal, self.compiled = str(refusal), False
        if not self.compiled:
            self._callback = NativeFunction(self._call_back)
            self.address = cast(int, ctypes.cast(self._callback, ctypes.c_void_p).value)

    def _call_back(self, result: Any, _exception: int, *arguments: int) -> int:
        try:
            result[0] = self.function(*arguments)
        except (
            BaseException
        ) as error:  # It cannot pass through C; the simulator raises it afterwards.
            if not isinstance(error, NativeError):
                python_errors.last = error
            return 1
        return 0


python_errors = threading.local()
"""`last` is what a callback on this thread raised."""


class AbandonableThread(threading.Thread):
    """Once abandoned, any play that it started stops at the end of the current game."""

    abandoned = False
