"""Fixed-size state with named fields, read alike by compiled code and plain Python.

A record is a block of memory, so copying a game is one `memmove`. These classes are the plain
Python way to reach that memory; `compiler.lowering` gives compiled code the same operations.
"""

from __future__ import annotations

import copy
import ctypes
import itertools
import mmap
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast, overload

from balance.errors import nearest
from balance.kit.core.rows import LANES, Pile, Row, T, proxy, refuse_if_frozen
from balance.kit.core.shapes import (
    NUMBERS,
    PILE_HEADER,
    CardSlot,
    Many,
    Nested,
    Number,
    Shape,
    Small,
    Wide,
    rounded_up,
)
from balance.kit.core.words import OneOf

_ALIGNMENT = 8
_PAGE = 4096
_READ_AHEAD = 2 * LANES
# A processor mistakes a load for a recent store at the same place in another page, and stalls.
_STAGGER = itertools.count(0, 5 * 64)


class Field:
    """One named part of a record."""

    traits: Any = None
    """What a game says of it besides its shape, such as who sees it."""
    is_by_seat = False
    """If so it is a row of the table, with an item for each seat that is taken."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.name, self.offset = "", 0

    def __get__(self, record: Record | None, owner: type) -> Any:
        if record is None:
            return self
        if self.name in record._parts:
            return record._parts[self.name]
        address = record._address + self.offset
        if isinstance(self.shape, Number):
            return self.shape.read(self.shape.ctype.from_address(address).value)
        shape: Any = self.shape
        if self.is_by_seat:
            shape = replace(shape, length=cast(Any, record)._players)
            if not shape.length:
                return Row(shape, address, record._frozen)
        record._parts[self.name] = proxy(shape, address, record._frozen, record._memory)
        return record._parts[self.name]

    def __set__(self, record: Record, value: Any) -> None:
        refuse_if_frozen(record._frozen)
        if not isinstance(self.shape, Number):
            raise TypeError(f"{self.name} cannot be assigned; change its items instead")
        place = self.shape.ctype.from_address(record._address + self.offset)
        place.value = self.shape.checked(value, self.name)


class Record:
    """Named fields in one block of memory, all zero at first. Methods compile with the rules."""

    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 0
    _never_changes: ClassVar[bool] = False
    _fixed: ClassVar[dict[str, int]] = {}
    """Fields whose values compiled code may take as given."""
    _glossary: ClassVar[dict[str, dict[str, Any]]] = {}
    """By topic, the numbers that words in the rules stand for."""
    _address: int
    _frozen: bool
    _memory: object
    _parts: dict[str, Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        _refuse_overlaps(cls)
        # Copies, so that `a = b = field(int)` declares two fields.
        declared = {k: copy.copy(part) for k, part in vars(cls).items() if isinstance(part, Field)}
        size = cls._size
        for name, part in declared.items():
            setattr(cls, name, part)
            step = part.shape.size if isinstance(part.shape, Number) else _ALIGNMENT
            part.name, part.offset = name, rounded_up(size, step)
            size = part.offset + part.shape.size
        cls._fields = cls._fields | declared
        cls._size = rounded_up(size, _ALIGNMENT)

    def __init__(self) -> None:
        # Mapped pages cost nothing until touched, so room for a thousand cards is free.
        memory = mmap.mmap(-1, self._size + _PAGE + _READ_AHEAD, access=mmap.ACCESS_COPY)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory)) + next(_STAGGER) % _PAGE
        vars(self).update(_address=address, _frozen=False, _memory=memory, _parts={})

    @classmethod
    def _at(cls, address: int, frozen: bool = False, memory: object = None) -> Self:
        record = cls.__new__(cls)
        vars(record).update(_address=address, _frozen=frozen, _memory=memory, _parts={})
        return record

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._fields:
            raise AttributeError(no_such_part(type(self), name, "field"))
        self._fields[name].__set__(self, value)

    if not TYPE_CHECKING:  # It would hide misspellings from the type checker.

        def __getattr__(self, name: str) -> Any:
            if hasattr(type(self), name):  # A property failed, and must say why itself.
                return object.__getattribute__(self, name)
            raise AttributeError(no_such_part(type(self), name, "field or method"))


def no_such_part(kind: type, name: str, what: str) -> str:
    parts = [each for each in dir(kind) if not each.startswith("_")]
    return f"{kind.__name__} declares no {what} {name!r}. {nearest(name, parts)}".rstrip(".")


R = TypeVar("R", bound=Record)


def _refuse_overlaps(kind: type[Record]) -> None:
    """Each of these would give two names to one piece of memory, or two meanings to one name."""
    for name in vars(kind).keys() & kind._fields.keys():
        raise TypeError(f"{kind.__name__}.{name} is already a field of its base class")
    for base in (each for each in kind.__mro__[1:] if each not in kind.__bases__[0].__mro__):
        for name, part in vars(base).items():
            if isinstance(part, Field) and kind._fields.get(name) is not part:
                raise TypeError(
                    f"{kind.__name__} cannot take the field {name} from {base.__name__}: "
                    "only its first base class may have fields"
                )


def shape_of(kind: Any) -> Shape:
    if isinstance(kind, Field):
        return kind.shape
    if isinstance(kind, OneOf):
        return replace(NUMBERS[int], words=kind)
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
    copy = type(record)()
    ctypes.memmove(copy._address, record._address, record._size)
    return copy


def physical_cards(record: Record) -> list[int]:
    """Every card in every pile and card slot of a record."""
    kind: type = type(record)
    found: list[int] = []
    for offset, is_pile in _card_places(kind):
        address = record._address + offset
        count = ctypes.c_int32.from_address(address).value if is_pile else 1
        found += (NUMBERS[CardSlot].ctype * count).from_address(address + PILE_HEADER * is_pile)[:]
    return [*filter(None, found)]


@cache
def _card_places(kind: type[Record]) -> list[tuple[int, bool]]:
    """The offset of each, and whether it is a pile."""
    parts = kind._fields.values()
    return [(each.offset + at, is_pile) for each in parts for at, is_pile in _places_in(each.shape)]


def _places_in(shape: Shape) -> list[tuple[int, bool]]:
    if isinstance(shape, Nested):
        return _card_places(shape.record)
    if isinstance(shape, Number):
        return [(0, False)] * shape.holds_card
    inner = _places_in(shape.item)
    if shape.counted:
        return [(0, True)] * bool(inner)
    starts = range(0, shape.length * shape.item.size, shape.item.size) if inner else ()
    return [(start + at, is_pile) for start in starts for at, is_pile in inner]
