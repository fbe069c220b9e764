"""A set of small numbers, such as seats, plots or places in a hand. It fits in one register."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from balance.kit.core.bitsets import SET_ROOM, bit_count, each_bit, lowest_bit

_EVERYTHING = (1 << SET_ROOM) - 1


class SmallSet:
    """Numbers from 0 to 62. Like a number, it never changes: each operation gives a new one."""

    __slots__ = ("_bits",)

    def __init__(self, bits: SmallSet | int = 0) -> None:
        self._bits: int = bits_of(bits)

    def __len__(self) -> int:
        return bit_count(bits_of(self))

    def __bool__(self) -> bool:
        return bits_of(self) != 0

    def __contains__(self, member: int) -> bool:
        return 0 <= member < SET_ROOM and bits_of(self) >> member & 1 == 1

    def __iter__(self) -> Iterator[int]:
        return each_bit(self._bits)

    def __or__(self, other: SmallSet) -> SmallSet:
        return as_set(bits_of(self) | bits_of(other))

    def __and__(self, other: SmallSet) -> SmallSet:
        return as_set(bits_of(self) & bits_of(other))

    def __sub__(self, other: SmallSet) -> SmallSet:
        return as_set(bits_of(self) & ~bits_of(other))

    def __eq__(self, other: object) -> bool:
        return bits_of(self) == bits_of(other)

    def __ne__(self, other: object) -> bool:
        return bits_of(self) != bits_of(other)

    def __int__(self) -> int:
        """One bit for each member."""
        return self._bits

    def __hash__(self) -> int:
        return self._bits

    def __repr__(self) -> str:
        return f"SmallSet({{{', '.join(map(str, self))}}})"

    def plus(self, member: int, only_if: bool = True) -> SmallSet:
        return as_set(bits_of(self) | _just(member) * only_if)

    def without(self, member: int, only_if: bool = True) -> SmallSet:
        return as_set(bits_of(self) & ~(_just(member) * only_if))

    def only_if(self, condition: bool) -> SmallSet:
        """Itself, or nothing."""
        return as_set(bits_of(self) if condition else 0)

    def below(self, limit: int) -> SmallSet:
        return self & numbers_below(limit)

    def above(self, limit: int) -> SmallSet:
        return self - numbers_below(limit + 1)

    def first(self, otherwise: int = -1) -> int:
        """The least member, if there is one."""
        return lowest_bit(bits_of(self)) if self else otherwise

    def only_first(self) -> SmallSet:
        return as_set(bits_of(self) & -bits_of(self))

    def closed_up(self, gone: int) -> SmallSet:
        """Positions in a row, once one has gone and those after it have moved down."""
        return self.below(gone) | as_set(bits_of(self.above(gone)) >> 1)


def as_set(bits: int) -> SmallSet:
    return SmallSet(bits)


def bits_of(members: object) -> int:
    """Of a `SmallSet`, or of a number that has one bit for each member."""
    return members._bits if isinstance(members, SmallSet) else cast(int, members)


def new_set(bits: SmallSet | int = 0) -> SmallSet:
    """What calling `SmallSet` does in compiled code."""
    return as_set(bits_of(bits))


def numbers_below(limit: int) -> SmallSet:
    """0, 1, 2 and so on."""
    return as_set(_EVERYTHING >> SET_ROOM - min(max(limit, 0), SET_ROOM))


def _just(member: int) -> int:
    if not 0 <= member < SET_ROOM:
        raise IndexError("a SmallSet holds the numbers from 0 to 62")
    return 1 << member
