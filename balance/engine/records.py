"""Fixed-size state with named fields, read alike by compiled code and plain Python.

A record is a block of memory, so copying a game is one `memmove`. These classes are the plain
Python way to reach that memory; `native.lowering` gives compiled code the same operations.
Every index is checked on both paths, and none counts from the end.
"""

from __future__ import annotations

import ctypes
import itertools
import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, overload

from balance.engine.bitsets import SET_ROOM, bit_count, each_bit, lowest_bit

T = TypeVar("T")
PILE_HEADER = 4
LANES = 16
"""How many cards of a pile compiled code compares at once."""
FEW = 5
AT_ONCE = 8
"""How many moves compiled code writes at once."""
READ_ONLY = "this belongs to the game, and may be read but not changed"
_ALIGNMENT = 8
_PAGE = 4096
_READ_AHEAD = 2 * LANES
# A processor mistakes a load for a recent store at the same place in another page, and stalls.
_STAGGER = itertools.count(0, 5 * 64)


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

    @property
    def size(self) -> int:
        return ctypes.sizeof(self.ctype)


@dataclass(frozen=True)
class Many:
    """A row of `length` items, or, if `counted`, a pile of at most that many."""

    item: Shape
    length: int
    counted: bool = False
    by_card: bool = False

    @property
    def size(self) -> int:
        if self.counted:
            return _rounded_up(PILE_HEADER + self.length * self.item.size, PILE_HEADER)
        return self.length * self.item.size


@dataclass(frozen=True)
class Nested:
    record: type[Record]

    @property
    def size(self) -> int:
        return self.record._size


Shape = Number | Many | Nested
NUMBERS: dict[type, Number] = {
    bool: Number(ctypes.c_bool),
    int: Number(ctypes.c_int32),
    float: Number(ctypes.c_double),
    Small: Number(ctypes.c_int16),
    Wide: Number(ctypes.c_int64),
    CardSlot: Number(ctypes.c_int16, holds_card=True),
}


def _rounded_up(size: int, step: int) -> int:
    return -(-size // step) * step


def _refuse_if_frozen(frozen: bool) -> None:
    if frozen:
        raise TypeError(READ_ONLY)


def _proxy(shape: Many | Nested, address: int, frozen: bool, memory: object) -> Any:
    if isinstance(shape, Nested):
        return shape.record._at(address, frozen, memory)
    return (Pile if shape.counted else Row)(shape, address, frozen, memory)


class Row(Generic[T]):
    """A fixed number of items."""

    def __init__(self, shape: Many, address: int, frozen: bool, memory: object = None) -> None:
        self._shape, self._address, self._frozen, self._memory = shape, address, frozen, memory
        self._parts: dict[int, T] = {}
        self._numbers: Any = None
        if isinstance(shape.item, Number):
            start = address + PILE_HEADER * shape.counted
            self._numbers = ctypes.cast(start, ctypes.POINTER(shape.item.ctype))

    def __len__(self) -> int:
        return self._shape.length

    def _check(self, index: int) -> None:
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} items, counted from 0")

    def __getitem__(self, index: int) -> T:
        if isinstance(index, slice):
            return list(self)[index]
        self._check(index)
        if self._numbers is not None:
            return self._numbers[index]  # type: ignore[no-any-return]
        if index not in self._parts:
            item = cast("Many | Nested", self._shape.item)
            address = self._address + index * item.size
            self._parts[index] = _proxy(item, address, self._frozen, self._memory)
        return self._parts[index]

    def __setitem__(self, index: int, value: T) -> None:
        _refuse_if_frozen(self._frozen)
        self._check(index)
        if self._numbers is None:
            raise TypeError("only numbers can be assigned; change this item's parts instead")
        self._numbers[index] = value

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"


class Pile(Row[int]):
    """Cards in order: a deck, a hand, a discard pile. The top card is the last."""

    def __len__(self) -> int:
        return ctypes.c_int32.from_address(self._address).value

    def add(self, card: int) -> None:
        """Put a card on top."""
        top = len(self)
        resize(self, top + 1)
        self[top] = card

    def pop(self) -> int:
        """Take the top card."""
        top = len(self) - 1
        card = self[top]
        resize(self, top)
        return card

    def take(self, position: int) -> int:
        """Take the card at a position, keeping the others in order."""
        card = self[position]
        slots = slots_of(self)
        if len(slots) > FEW:
            for later in range(position + 1, len(self)):
                self[later - 1] = self[later]
        else:
            for later in range(1, len(slots)):
                slots[later - 1] = slots[later - (later <= position)]
        resize(self, len(self) - 1)
        return card

    def index(self, card: int) -> int:
        """The position of the lowest copy of a card, or -1."""
        start, found = 0, holding(self, card, 0)
        while not found and start + LANES < len(self):
            start += LANES
            found = holding(self, card, start)
        return start + lowest_bit(found) if found else -1

    def count(self, card: int) -> int:
        """How many copies of a card are here."""
        copies = 0
        for start in range(0, len(self), LANES):
            copies += bit_count(holding(self, card, start))
        return copies

    def is_first_copy(self, position: int) -> bool:
        """Whether no copy of this card lies below it. Copies of one card are usually one move."""
        return self.index(self[position]) == position

    def first_copies(self) -> int:
        """The positions for which `is_first_copy` holds, as a set. For piles of up to 63 cards."""
        slots, left, found = slots_of(self), (1 << len(self)) - 1, 0
        if len(slots) <= FEW:
            for position, card in enumerate(slots):
                is_first = True
                for earlier in range(position):
                    is_first &= slots[earlier] != card
                found |= is_first << position
            return found & left
        if len(self) > SET_ROOM:
            raise IndexError("first_copies is for piles of up to 63 cards")
        while left:
            found |= left & -left
            card = slots[lowest_bit(left)]
            left &= ~holding(self, card, 0)
            for start in range(LANES, len(self), LANES):
                left &= ~(holding(self, card, start) << start)
        return found

    def remove(self, card: int) -> None:
        """Take out one copy of a card that is here."""
        self.take(self.index(card))

    def pull(self, card: int) -> None:
        """Like `remove`, and faster, for a pile whose order does not matter."""
        position, top = self.index(card), len(self) - 1
        self[position] = self[top]
        resize(self, top)

    def add_under(self, card: int) -> None:
        """Put a card at the bottom."""
        self.add(card)
        for position in range(len(self) - 1, 0, -1):
            self[position] = self[position - 1]
        self[0] = card

    def move_all_to(self, other: Pile) -> None:
        """Put every card on top of another pile."""
        for card in self:
            other.add(card)
        self.clear()

    def clear(self) -> None:
        """Empty the pile."""
        resize(self, 0)


def resize(cards: Pile, count: int) -> None:
    _refuse_if_frozen(cards._frozen)
    if not 0 <= count <= cards._shape.length:
        raise IndexError(f"a pile with room for {cards._shape.length} cannot hold {count} cards")
    ctypes.c_int32.from_address(cards._address).value = count


def slots_of(cards: Pile) -> Row[int]:
    """All of a pile's room. Past the pile's end, the numbers mean nothing."""
    shape = Many(cards._shape.item, cards._shape.length)
    return Row(shape, cards._address + PILE_HEADER, cards._frozen, cards._memory)


def holding(cards: Pile, card: int, start: int) -> int:
    """Which of the `LANES` positions from `start` hold a card, as a set that counts from there."""
    slots = slots_of(cards)
    if len(slots) > FEW:
        return lanes_holding(cards, card, start)
    found = 0
    for position, held in enumerate(slots):
        found |= (held == card) << position
    return found & (1 << len(cards)) - 1


def lanes_holding(cards: Pile, card: int, start: int) -> int:
    held = cards._numbers[start : min(start + LANES, len(cards))]
    return sum(1 << lane for lane, each in enumerate(held) if each == card)


def write_members(items: Row[int], start: int, members: int, base: int, step: int) -> None:
    """From `start` on, write `base + step * member` for each member of a set below `AT_ONCE`.

    Compiled code writes `AT_ONCE` items whatever the set, so those after the last mean nothing.
    """
    items._check(start + AT_ONCE - 1)
    for position, member in enumerate(each_bit(members % (1 << AT_ONCE)), start):
        items[position] = base + step * member


class Field:
    """One named part of a record."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.offset = 0

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: Record | None, owner: type) -> Any:
        if record is None:
            return self
        address = record._address + self.offset
        if isinstance(self.shape, Number):
            return self.shape.ctype.from_address(address).value
        if self.name not in record._parts:
            record._parts[self.name] = _proxy(self.shape, address, record._frozen, record._memory)
        return record._parts[self.name]

    def __set__(self, record: Record, value: Any) -> None:
        _refuse_if_frozen(record._frozen)
        if not isinstance(self.shape, Number):
            raise TypeError(f"{self.name} cannot be assigned; change its items instead")
        self.shape.ctype.from_address(record._address + self.offset).value = value


class Record:
    """Named fields in one block of memory, all zero at first. Methods compile with the rules."""

    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 0
    _address: int
    _frozen: bool
    _memory: object
    _parts: dict[str, Any]

    def __init_subclass__(cls) -> None:
        declared = {name: part for name, part in vars(cls).items() if isinstance(part, Field)}
        size = cls._size
        for name, part in declared.items():
            if name in cls._fields:
                raise TypeError(f"{cls.__name__}.{name} is already a field of its base class")
            step = part.shape.size if isinstance(part.shape, Number) else _ALIGNMENT
            part.offset = _rounded_up(size, step)
            size = part.offset + part.shape.size
        cls._fields = cls._fields | declared
        cls._size = _rounded_up(size, _ALIGNMENT)

    def __init__(self) -> None:
        # Mapped pages cost nothing until touched, so room for a thousand cards is free.
        memory = mmap.mmap(-1, self._size + _PAGE + _READ_AHEAD)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory)) + next(_STAGGER) % _PAGE
        vars(self).update(_address=address, _frozen=False, _memory=memory, _parts={})

    @classmethod
    def _at(cls, address: int, frozen: bool = False, memory: object = None) -> Self:
        record = cls.__new__(cls)
        vars(record).update(_address=address, _frozen=frozen, _memory=memory, _parts={})
        return record

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._fields:
            raise AttributeError(f"{type(self).__name__} declares no field {name!r}")
        self._fields[name].__set__(self, value)


R = TypeVar("R", bound=Record)


def shape_of(kind: Any) -> Shape:
    if isinstance(kind, Field):
        return kind.shape
    if kind in NUMBERS:
        return NUMBERS[kind]
    if isinstance(kind, type) and issubclass(kind, Record):
        return Nested(kind)
    raise TypeError(f"a field holds int, float, bool, a row, a pile or a Record, not {kind!r}")


@overload
def field(kind: type[Small | Wide | CardSlot]) -> int: ...
@overload
def field(kind: type[T]) -> T: ...
def field(kind: Any) -> Any:
    """Declare one `int`, `float`, `bool`, `CardSlot` or nested record."""
    return Field(shape_of(kind))


@overload
def row(kind: type[Small | Wide | CardSlot], length: int) -> Row[int]: ...
@overload
def row(kind: type[T], length: int) -> Row[T]: ...
@overload
def row(kind: T, length: int) -> Row[T]: ...
def row(kind: Any, length: int) -> Any:
    """Declare `length` of something: `row(int, 8)`, `row(pile(5), 8)`, `row(row(int, 3), 8)`."""
    return Field(Many(shape_of(kind), length))


def pile(capacity: int) -> Pile:
    """Declare a pile of physical cards. The conformance suite counts them."""
    return cast(Pile, Field(Many(NUMBERS[CardSlot], capacity, counted=True)))


def listing(capacity: int) -> Pile:
    """Declare a list of small numbers that works like a pile but holds no physical cards."""
    return cast(Pile, Field(Many(NUMBERS[Small], capacity, counted=True)))


def frozen(record: R) -> R:
    """The same record, read-only."""
    if record._frozen:
        return record
    if "" not in record._parts:
        record._parts[""] = record._at(record._address, True, record._memory)
    return cast(R, record._parts[""])


def content(record: Record) -> bytes:
    return ctypes.string_at(record._address, record._size)


def copy_of(record: R) -> R:
    twin = type(record)()
    ctypes.memmove(twin._address, record._address, record._size)
    return twin


def physical_cards(part: Record | Row[Any]) -> Iterator[int]:
    """Every card in every pile and card slot of a record."""
    if isinstance(part, Record):
        items = [(each.shape, getattr(part, name)) for name, each in part._fields.items()]
    else:
        items = [(part._shape.item, item) for item in part]
    for shape, item in items:
        if not _holds_cards(shape):
            continue
        if not isinstance(shape, Number):
            yield from physical_cards(item)
        elif item:
            yield item


def _holds_cards(shape: Shape) -> bool:
    if isinstance(shape, Nested):
        return any(_holds_cards(each.shape) for each in shape.record._fields.values())
    return _holds_cards(shape.item) if isinstance(shape, Many) else shape.holds_card
