"""Functions in LLVM's form, each translated once for its types and kept on disk.

A stored piece is used if its own code is as it was, and each call that it made still gives the same
type. So an edit is translated again alone, unless it changes what a function returns.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, cast

from balance.compiler import disk
from balance.compiler.names import Nameless, Names
from balance.compiler.numba_adapter import Built, callable_as, refusal

Arguments = tuple[Any, ...]
Typed = tuple[FunctionType, Arguments]
Translate = Callable[[FunctionType, Arguments, str], tuple[Any, bytes]]
"""Gives the type that a function returns, and its bitcode under the symbol given."""


class _Call(NamedTuple):
    function: Any
    arguments: Arguments
    returns: Any
    """None if the caller does not need to know."""


@dataclass(frozen=True)
class _Piece:
    built: Built
    calls: list[_Call]
    bitcode: bytes


@dataclass(frozen=True)
class Routine:
    """A function with all that it calls, but for those that it calls `apart`."""

    symbol: str
    key: str
    """A hash of all that its machine code depends on."""
    bitcode: list[bytes]
    apart: list[Typed]


class Pieces:
    """All those of one entry point."""

    def __init__(
        self,
        names: Names,
        rewritten: Callable[[FunctionType], FunctionType],
        translate: Translate,
        folder: Path,
        count: Callable[[], None],
    ) -> None:
        """`rewritten` gives what is translated in a function's place. `count` is called for each
        that has to be translated."""
        self._rewritten = rewritten
        self._names, self._translate, self._folder, self._count = names, translate, folder, count
        self._pieces: dict[Typed, _Piece | Exception] = {}
        self._symbols: dict[Typed, str] = {}
        self._calls: list[list[_Call | None]] = [[]]
        """Those made by each function that is halfway through. None stands for a refused one."""

    def build(self, function: FunctionType, arguments: Arguments) -> Built:
        key = function, arguments
        if key not in self._pieces:
            self._pieces[key] = refusal(
                "a function that calls itself is not compiled. Use a while loop"
            )
            try:
                self._pieces[key] = self._stored(*key) or self._made(*key)
            except Exception as error:  # Numba's refusals have many types.
                self._pieces[key] = error
        if isinstance(piece := self._pieces[key], Exception):
            self._calls[-1].append(None)
            raise piece
        self._calls[-1].append(_Call(*key, piece.built[0].restype))
        return piece.built

    def call_apart(self, function: FunctionType, arguments: Arguments) -> str:
        """Gives the symbol of a routine, which is translated in its own time."""
        self._calls[-1].append(_Call(function, arguments, None))
        return self.symbol(function, arguments)

    def routine(self, start: Typed) -> Routine:
        self.build(*start)
        within, apart = [start], dict[Typed, None]()
        for each in within:
            for function, arguments, returns in cast(_Piece, self._pieces[each]).calls:
                if returns is None:
                    apart[function, arguments] = None
                elif (function, arguments) not in within:
                    within.append((function, arguments))
        facts = [self.symbol(*each) for each in (start, *apart)]
        facts += [self._bodies(function) for function, _ in within]
        bitcode = [cast(_Piece, self._pieces[each]).bitcode for each in within]
        return Routine(facts[0], _hashed(*facts), bitcode, [*apart])

    def symbol(self, function: FunctionType, arguments: Arguments) -> str:
        if (key := (function, arguments)) not in self._symbols:
            try:
                mark = hashlib.sha256(self._names.written(key)).hexdigest()[:24]
            except Nameless:
                mark = os.urandom(12).hex()
            # The name is for profiles. It must suit both LLVM's text and a file.
            name = re.sub("[^A-Za-z0-9_]", "", function.__name__)[:40]
            self._symbols[key] = f"balance.{name}.{mark}"
        return self._symbols[key]

    def _bodies(self, function: FunctionType) -> str:
        return " ".join(map(self._names.of_body, (function, self._rewritten(function))))

    def _path(self, function: FunctionType, arguments: Arguments) -> Path:
        return self._folder / _hashed(self.symbol(function, arguments), self._bodies(function))

    @contextlib.contextmanager
    def _calls_made(self) -> Iterator[list[_Call | None]]:
        self._calls.append([])
        try:
            yield self._calls[-1]
        finally:
            self._calls.pop()

    def _stored(self, function: FunctionType, arguments: Arguments) -> _Piece | None:
        if not (body := disk.read(self._path(function, arguments))):
            return None
        with self._calls_made(), contextlib.suppress(Nameless):
            returns, calls, bitcode = self._names.read(body)
            if all(map(self._goes_as_before, calls)):
                symbol = self.symbol(function, arguments)
                return _Piece(callable_as(symbol, arguments, returns), calls, bitcode)
        return None

    def _goes_as_before(self, call: _Call) -> bool:
        if call.returns is None:
            return bool(self.call_apart(call.function, call.arguments))
        try:
            return bool(self.build(call.function, call.arguments)[0].restype == call.returns)
        except Exception:  # The caller is translated again, and so names its own line.
            return False

    def _made(self, function: FunctionType, arguments: Arguments) -> _Piece:
        symbol = self.symbol(function, arguments)
        with self._calls_made() as calls:
            returns, bitcode = self._translate(function, arguments, symbol)
        self._count()
        taken = [*filter(None, dict.fromkeys(calls))]
        with contextlib.suppress(Nameless):
            if None not in calls and self._names.written(arguments):
                body = self._names.written((returns, taken, bitcode))
                disk.write(self._path(function, arguments), body)
        return _Piece(callable_as(symbol, arguments, returns), taken, bitcode)


def _hashed(*facts: str) -> str:
    return hashlib.sha256(" ".join(facts).encode()).hexdigest()[:32]
