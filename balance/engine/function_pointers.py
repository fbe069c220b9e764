"""Functions that compiled code can call by address."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from types import FunctionType
from typing import Any, cast

from balance.compiler.cache import address_of_compiled
from balance.compiler.target import Headway, WillNotCompile
from balance.engine.background import in_background, ticks_until
from balance.engine.loop import Entry
from balance.kit.core.primitives import NativeError, NativeFunction

Notify = Callable[[str], None]


def silent(_message: str) -> None:
    """A `Notify` that says nothing."""


CompileWatcher = Callable[[str, Headway | None], None]
"""Hears what is being compiled and how far that has come, and then None."""
_watchers = ContextVar[tuple[CompileWatcher, ...]]("compiling", default=())


@contextmanager
def compiles_watched(watcher: CompileWatcher) -> Iterator[None]:
    before = _watchers.set((*_watchers.get(), watcher))
    try:
        yield
    finally:
        _watchers.reset(before)


def _compiled(function: Entry, title: str, notify: Notify, optional: bool) -> int:
    """LLVM can go for seconds without letting Ctrl-C through, so it works in the background."""
    announce, heard = partial(notify, f"Compiling {title}. This happens once."), list[Headway]()
    given = cast(FunctionType, function), announce, heard.append
    address, _ = in_background(lambda: address_of_compiled(*given, optional=optional))
    try:
        for _tick in ticks_until(address):
            for watcher in _watchers.get() if heard else ():
                watcher(title, heard[-1])
    finally:
        for watcher in _watchers.get():
            watcher(title, None)
    return address.result()


class FunctionPointer:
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
                self.address = _compiled(function, title, notify, optional)
            except WillNotCompile as refusal:
                self.refusal, self.compiled = str(refusal), False
        if not self.compiled:
            self._callback = NativeFunction(self._call_back)
            self.address = cast(int, ctypes.cast(self._callback, ctypes.c_void_p).value)

    def _call_back(self, result: Any, _exception: int, *arguments: int) -> int:
        try:
            result[0] = self.function(*arguments)
        except BaseException as error:
            # It cannot pass through C, so whoever made the call raises it afterwards.
            if not isinstance(error, NativeError):
                python_errors.last = error
            return 1
        return 0


python_errors = threading.local()
"""`last` is what a callback on this thread raised."""
