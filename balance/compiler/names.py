"""Names for functions, classes and Numba's types that mean the same in the next process.

A name covers what a caller must know: a function's parameters, or a class's layout and members.
It leaves out what any function does, so an edit to one changes no name.
"""

import dataclasses
import io
import pickle
from collections import Counter
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba import types

from balance.compiler.reach import Outline, Reach, is_of_the_kit


class Nameless(Exception):
    """A value that could not be made again from its name."""


_PARTS: dict[type, Callable[[Any], tuple[Any, ...]]] = {
    types.Tuple: lambda kind: (kind.types,),
    types.UniTuple: lambda kind: (kind.dtype, kind.count),
    types.Optional: lambda kind: (kind.type,),
    types.List: lambda kind: (kind.dtype, kind.reflected, kind.initial_value),
    types.RangeType: lambda kind: (kind.dtype,),
    types.Array: lambda k: (k.dtype, k.ndim, k.layout, not k.mutable, None, k.aligned),
    **dict.fromkeys(
        (types.IntegerLiteral, types.BooleanLiteral, types.StringLiteral),
        lambda kind: (kind.literal_value,),
    ),
    **dict.fromkeys(
        (types.Integer, types.Float, types.Boolean, types.NoneType, types.UnicodeType),
        lambda kind: (kind.name,),
    ),
}


def _recipe(value: Any) -> Any:
    """Numba's own pickles hold the numbers that this process gave its types."""
    if isinstance(value, types.Type):
        known = _PARTS.get(type(value))
        parts = known(value) if known else getattr(value, "made_from", None)
        if parts is None or type(value)(*parts) != value:
            raise Nameless
        return type(value), parts
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return type(value), tuple(getattr(value, each.name) for each in dataclasses.fields(value))
    return NotImplemented


class Names:
    """Of all that one entry point reaches."""

    def __init__(self, entry: FunctionType) -> None:
        self._names: dict[Any, str] = {}
        self._named: dict[str, Any] = {}
        self._namesakes = Counter[str]()
        self._outlines: dict[FunctionType, str] = {}
        reach = Reach(entry)
        for each in (*reach.functions, *reach.classes):
            self.of(each)

    def of(self, definition: Any) -> str:
        if definition not in self._names:
            outside = Outline(self.of).of_outside(definition)
            # A designer's module has another name in each process.
            home = definition.__module__ or ""
            name = f"{home * home.startswith('balance.')} {definition.__qualname__} {outside}"
            self._namesakes[name] += 1
            self._names[definition] = name = f"{name} {self._namesakes[name]}"
            self._named[name] = definition
        return self._names[definition]

    def of_body(self, function: FunctionType) -> str:
        """A hash of its code and constants, in which other functions are only names."""
        if function not in self._outlines:
            self._outlines[function] = Outline(self.of).of_body(function)
        return self._outlines[function]

    def written(self, value: Any) -> bytes:
        names = self

        class Writer(pickle.Pickler):
            def persistent_id(self, part: Any) -> str | None:
                is_ours = isinstance(part, FunctionType) or is_of_the_kit(part)
                return names.of(part) if is_ours else None

            def reducer_override(self, part: Any) -> Any:
                return _recipe(part)

        writer = Writer(file := io.BytesIO())
        writer.fast = True  # Equal values then give equal bytes.
        writer.dump(value)
        return file.getvalue()

    def read(self, written: bytes) -> Any:
        named = self._named

        class Reader(pickle.Unpickler):
            def persistent_load(self, name: str) -> Any:
                if name not in named:
                    raise Nameless
                return named[name]

        return Reader(io.BytesIO(written)).load()
