"""The few operations that have one body for plain Python and another in `compiler.intrinsics`."""

import contextlib
import ctypes
import hashlib
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, cast

from balance.errors import nearest, quoted
from balance.kit.core.records import R, Record, copy_of
from balance.kit.core.rows import Row, refuse_if_frozen
from balance.kit.core.shapes import NUMBERS, Many, Wide
from balance.kit.core.words import Word

MIX_STEP = 0x9E3779B97F4A7C15
MIX_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
MIX_LAST_SHIFT = 31
UNLIKE_RECORDS = "the two records must be of one class"
_ALL_BITS = (1 << 64) - 1

# How Numba's compiled functions are called: status = f(&result, &exception, arguments...).
NativeFunction = ctypes.CFUNCTYPE(
    ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), ctypes.c_void_p, *[ctypes.c_int64] * 4
)


class NativeError(Exception):
    """Compiled code raised. What it raised is found by playing that game again uncompiled."""


class Stopped(BaseException):
    """Play has left the rules halfway through, which is no error."""


def mix(key: int, counter: int) -> int:
    """Draw number `counter` of the stream `key`: 63 random bits, by SplitMix64."""
    bits = (key + (counter + 1) * MIX_STEP) & _ALL_BITS
    for shift, factor in MIX_ROUNDS:
        bits = ((bits ^ (bits >> shift)) * factor) & _ALL_BITS
    return (bits ^ (bits >> MIX_LAST_SHIFT)) >> 1


@cache
def name_key(name: str) -> int:
    """A number that stands for a name, whatever its case. Compiled code needs a literal name."""
    folded = " ".join(name.replace("\u2019", "'").casefold().split())
    return int.from_bytes(hashlib.blake2b(folded.encode(), digest_size=8).digest()) >> 1


def rarely(condition: int) -> bool:
    """The condition. Compiled code keeps what it guards out of the way."""
    return bool(condition)


def scratch(length: int) -> Row[int]:
    """Whole numbers, all 0, that last until the function returns. `length` is a constant."""
    return _fresh_row(Wide, length)


def scratch_floats(length: int) -> Row[float]:
    """Like `scratch`, for fractions."""
    return _fresh_row(float, length)


def uncleared(length: int) -> Row[int]:
    """Like `scratch`, but each item must be written before it is read."""
    return _fresh_row(Wide, length)


def _fresh_row(kind: type, length: int) -> Row[Any]:
    shape = Many(NUMBERS[kind], length)
    memory = ctypes.create_string_buffer(shape.size)
    return Row(shape, ctypes.addressof(memory), False, memory)


def local(kind: type[R]) -> R:
    """A small record, all 0, that lasts until the function returns."""
    return kind()


def address_of(record: Record | Row[Any]) -> int:
    return record._address


def record_at(kind: type[R], address: int) -> R:
    return cast(R, _kept_proxy(cast(type, kind), address, False))


def thawed(record: R) -> R:
    """The same record, writable."""
    return record_at(type(record), record._address)


def record_or_blank(kind: type[R], address: int) -> R:
    """In plain Python, an address of 0 gives a new record. Compiled code refuses it."""
    return record_at(kind, address) if address else kind()


def readable_at(kind: type[R], address: int) -> R:
    """A record that cannot be changed through this reference, though it may through another."""
    return cast(R, _kept_proxy(cast(type, kind), address, True))


def constant_at(kind: type[R], address: int) -> R:
    """A record that nothing changes during play. Compiled code may read it once and for all."""
    require_constant(kind)
    return readable_at(kind, address)


def require_constant(kind: type[Record]) -> None:
    if not kind._never_changes:
        raise TypeError(f"{kind.__name__} changes during play, so it cannot be read as a constant")


def wrapped(bits: int) -> int:
    """The lowest 64 bits, as a `Wide` holds them. For a hash, which is meant to wrap round."""
    return (bits + (1 << 63) & _ALL_BITS) - (1 << 63)


@lru_cache(maxsize=256)
def _kept_proxy(kind: Any, address: int, frozen: bool) -> Any:
    return kind._at(address, frozen)


def ints_at(address: int, length: int) -> Row[int]:
    return Row(Many(NUMBERS[Wide], length), address, False)


def floats_at(address: int, length: int) -> Row[float]:
    return Row(Many(NUMBERS[float], length), address, False)


def float_at(address: int) -> float:
    """Whatever field or item it is."""
    return ctypes.c_double.from_address(address).value


def wipe(record: Record) -> None:
    """Set every field of a record to 0, and empty its piles."""
    refuse_if_frozen(record._frozen)
    ctypes.memset(record._address, 0, record._size)


def assign(target: R, source: R) -> None:
    """Make one record the same as another of its class."""
    refuse_if_frozen(target._frozen)
    if type(target) is not type(source):
        raise TypeError(UNLIKE_RECORDS)
    ctypes.memmove(target._address, source._address, target._size)


def swap(one: R, other: R) -> None:
    """Exchange all that two records of one class hold."""
    refuse_if_frozen(other._frozen)
    spare = copy_of(one)
    assign(one, other)
    assign(other, spare)


def copy_bytes(target: int, source: int, size: int) -> None:
    ctypes.memmove(target, source, size)


def attempt(function: Callable[..., int], arguments: tuple[Any, ...], otherwise: int) -> int:
    """What the function returns, or `otherwise` if it raises."""
    try:
        return function(*arguments)
    except Exception:
        return otherwise


def stop() -> None:
    """Leave every function between here and `until_stopped`."""
    raise Stopped


def until_stopped(function: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    with contextlib.suppress(Stopped):
        function(*arguments)


def apart(function: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    """Call it. Compiled, it is not copied into its caller, and so may lead back there."""
    function(*arguments)


def call_with(function: Callable[..., None], arguments: tuple[Any, ...], last: Any) -> None:
    """Call it, with one more argument unless that is None."""
    function(*arguments, *[last] * (last is not None))


def looked_up(record: Record, topic: str, word: str | int) -> Any:
    """What a word stands for in a record's glossary. Compiled code needs it written out."""
    word = word.text if isinstance(word, Word) else word
    return look_up(type(record), topic, word) if isinstance(word, str) else word


def look_up(kind: type[Record], topic: str, word: str) -> Any:
    entries = kind._glossary.get(topic, {})
    if word not in entries:
        raise ValueError(
            f"there is no {topic} {quoted(word)}. {nearest(word, entries)}".rstrip(".")
        )
    return entries[word]


def call(function: int, first: int, second: int, third: int, fourth: int) -> int:
    """Call the compiled function, or Python callback, at an address."""
    result, exception = ctypes.c_int64(), ctypes.c_void_p()
    arguments = (ctypes.byref(result), ctypes.byref(exception), first, second, third, fourth)
    if NativeFunction(function)(*arguments):
        raise NativeError
    return result.value
