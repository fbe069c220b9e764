"""How the parts of a record lie in memory."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any

from balance.kit.core.small_set import SmallSet, bits_of
from balance.kit.core.words import OneOf, Word

PILE_HEADER = 4
TAIL_ALIGNMENT = 8


class Small(int):
    """Declares a 16-bit whole number, for large tables."""


class Wide(int):
    """Declares a 64-bit whole number. Plain `int` fields have 32 bits."""


class CardSlot(int):
    """Declares a place that holds one physical card, or 0 for none."""


@dataclass(frozen=True)
class Number:
    ctype: Any
    holds_card: bool = False
    is_set: bool = False
    words: OneOf | None = None

    @property
    def size(self) -> int:
        return ctypes.sizeof(self.ctype)

    @cached_property
    def limit(self) -> int | None:
        """A whole number must be below this, and no lower than its negative."""
        return None if self.ctype in (ctypes.c_bool, ctypes.c_double) else 1 << 8 * self.size - 1

    def read(self, stored: Any) -> Any:
        if self.words is not None:
            return Word(stored, self.words)
        return SmallSet(stored) if self.is_set else stored

    def checked(self, value: Any, name: str) -> Any:
        """The value, which memory would otherwise cut down to size without a word."""
        if self.is_set:
            return bits_of(value)
        if self.words is not None:
            value = self.words.own(value)
        if not isinstance(value, int) and not hasattr(value, "__float__"):
            way_out = ". Store its seat: player.seat" * hasattr(value, "seat")
            raise TypeError(f"{name} holds a number, and was given {type(value).__name__}{way_out}")
        if self.limit and not -self.limit <= value < self.limit:
            way_out = "" if self.size == 8 else ". Declare it as kit.Wide if it must hold more"
            raise OverflowError(
                f"{name} cannot hold {value:,}: it holds from {-self.limit:,} to "
                f"{self.limit - 1:,}{way_out}"
            )
        return value


@dataclass(frozen=True)
class Many:
    """A row of `length` items, or, if `counted`, a pile of at most that many."""

    item: Shape
    length: int
    counted: bool = False
    keeper: Any = None
    """For a pile that keeps figures about its cards: its class, whose `Tail` follows them."""
    labels: OneOf | None = None
    """For a row that has a place for each word."""

    @property
    def tail_offset(self) -> int:
        return rounded_up(PILE_HEADER + self.length * self.item.size, TAIL_ALIGNMENT)

    @property
    def size(self) -> int:
        if self.keeper:
            return self.tail_offset + int(self.keeper.Tail._size)
        if self.counted:
            return rounded_up(PILE_HEADER + self.length * self.item.size, PILE_HEADER)
        return self.length * self.item.size


@dataclass(frozen=True)
class Nested:
    record: Any
    """A subclass of `Record`."""

    @property
    def size(self) -> int:
        return int(self.record._size)


Shape = Number | Many | Nested
NUMBERS: Mapping[Any, Number] = MappingProxyType(
    {
        bool: Number(ctypes.c_bool),
        int: Number(ctypes.c_int32),
        float: Number(ctypes.c_double),
        Small: Number(ctypes.c_int16),
        Wide: Number(ctypes.c_int64),
        SmallSet: Number(ctypes.c_int64, is_set=True),
        CardSlot: Number(ctypes.c_int16, holds_card=True),
    }
)


def rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step
