"""Functions that compiled code can call by address."""

import ctypes
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

from balance.compiler.cache import address_of_compiled
from balance.compiler.target import WillNotCompile
from balance.engine.background import in_background, result_of
from balance.engine.loop import Entry
from balance.kit.core.primitives import NativeError, NativeFunction

Notify = Callable[[str], None]


def silent(_message: str) -> None:
    """A `Notify` that says nothing."""


def _compiled(function: Entry, announce: Callable[[], None], optional: bool) -> int:
    """LLVM can go for seconds without letting Ctrl-C through, so it works in the background."""
    address, _ = in_background(
        lambda: address_of_compiled(cast(FunctionType, function), announce, optional=optional)
    )
    return result_of(address)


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
        except BaseException as error:
            # It cannot pass through C, so whoever made the call raises it afterwards.
            if not isinstance(error, NativeError):
                python_errors.last = error
            return 1
        return 0


python_errors = threading.local()
"""`last` is what a callback on this thread raised."""
