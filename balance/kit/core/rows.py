"""Rows and piles: the parts of a record that hold many items, as plain Python reaches them.

Every index is checked, here and in compiled code, and none counts from the end.
"""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

from balance.kit.core.bitsets import SET_ROOM, bit_count, each_bit, lowest_bit
from balance.kit.core.shapes import PILE_HEADER, Many, Nested, Number
from balance.kit.core.small_set import SmallSet, as_set, bits_of, numbers_below

T = TypeVar("T")
LANES = 16
"""How many cards of a pile compiled code compares at once."""
FEW = 5
"""A pile with no more room than this is searched slot by slot, without a loop."""
AT_ONCE = 8
"""How many moves compiled code writes at once."""
HEAD = 6
"""How many cards a question about a pile looks at without a loop, whether or not they are there."""
READ_ONLY = "this belongs to the game, and may be read but not changed"
_NO_WORDS = "this is looked up by a number. For a place for each word, declare kit.row(int, Suit)"


def refuse_if_frozen(frozen: bool) -> None:
    if frozen:
        raise TypeError(READ_ONLY)


def proxy(shape: Many | Nested, address: int, frozen: bool, memory: object) -> Any:
    if isinstance(shape, Nested):
        return shape.record._at(address, frozen, memory)
    kind = shape.keeper or (Pile if shape.counted else Row)
    return kind(shape, address, frozen, memory)


class Row(Generic[T]):
    """A fixed number of items."""

    def __init__(self, shape: Many, address: int, frozen: bool, memory: object = None) -> None:
        self._shape, self._address, self._frozen, self._memory = shape, address, frozen, memory
        self._parts: dict[int, T] = {}
        self._item: Any = shape.item
        self._numbers: Any = None
        if isinstance(shape.item, Number):
            start = address + PILE_HEADER * shape.counted
            self._numbers = ctypes.cast(start, ctypes.POINTER(shape.item.ctype))

    def __len__(self) -> int:
        return self._shape.length

    def _checked(self, index: int) -> int:
        if self._shape.labels is not None:
            index = self._shape.labels.own(index)
        elif isinstance(index, str):
            raise TypeError(_NO_WORDS)
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} items, counted from 0")
        return index

    def __getitem__(self, index: int) -> T:
        if type(index) is not int or not 0 <= index < len(self):
            if isinstance(index, slice):
                return list(self)[index]
            index = self._checked(index)
        if self._numbers is not None:
            return self._item.read(self._numbers[index])  # type: ignore[no-any-return]
        if index not in self._parts:
            address = self._address + index * self._item.size
            self._parts[index] = proxy(self._item, address, self._frozen, self._memory)
        return self._parts[index]

    def __setitem__(self, index: int, value: T) -> None:
        refuse_if_frozen(self._frozen)
        if type(index) is not int or not 0 <= index < len(self):
            index = self._checked(index)
        if self._numbers is None:
            raise TypeError("only numbers can be assigned; change this item's parts instead")
        self._numbers[index] = self._item.checked(value, "this item")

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
        if len(slots) <= LANES:
            return left & ~lanes_repeating(self)
        if len(self) > SET_ROOM:
            raise IndexError("first_copies is for piles of up to 63 cards")
        while left:
            found |= left & -left
            card = slots[lowest_bit(left)]
            left &= ~holding(self, card, 0)
            for start in range(LANES, len(self), LANES):
                left &= ~(holding(self, card, start) << start)
        return found

    def different(self, among_lowest: int = SET_ROOM) -> Iterable[int]:
        """Each different card once, from the bottom up. For piles of up to 63 cards."""
        return cards_at(self, self.first_copies() & bits_of(numbers_below(among_lowest)), False)

    def count_with(self, values: Row[int], wanted: int) -> int:
        """How many cards have this value in a row by card."""
        return _fold(self, _with_match, values, wanted)

    def count_up_to(self, values: Row[int], most: int) -> int:
        """How many cards have this value or less in a row by card."""
        return _fold(self, _with_low_value, values, most)

    def total(self, values: Row[Any]) -> int:
        """The sum of its cards' values in a row by card. True counts as 1."""
        return _fold(self, _with_value, values, 0)

    def kinds(self, values: Row[int]) -> SmallSet:
        """The values, from 0 to 62, that its cards have in a row by card."""
        return as_set(_fold(self, _with_kind, values, 0))

    def remove(self, card: int) -> None:
        """Take out one copy of a card that is here."""
        self.take(self.index(card))

    def pull(self, card: int) -> None:
        """Like `remove`, and faster, for a pile whose order does not matter."""
        self._pull_at(self.index(card))

    def _pull_at(self, position: int) -> int:
        card, top = self[position], len(self) - 1
        self[position] = self[top]
        resize(self, top)
        return card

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

    def _reordered(self) -> None:
        """The same cards now lie in other positions."""


def as_plain_pile(cards: Pile) -> Pile:
    """The same cards, to be changed without any figures that are kept about them."""
    return Pile(cards._shape, cards._address, cards._frozen, cards._memory)


def _fold(cards: Pile, step: Any, values: Row[Any], wanted: int) -> int:
    """A loop over a few cards ends when the processor least expects it, so it is unrolled."""
    slots, found = slots_of(cards), 0
    for position in range(min(len(slots), HEAD)):
        is_held = position < len(cards)
        more = step(found, values[slots[position] if is_held else 0], wanted)
        found = more if is_held else found
    for position in range(HEAD, len(cards)):
        found = step(found, values[slots[position]], wanted)
    return found


def _with_value(total: int, value: int, _wanted: int) -> int:
    return total + value


def _with_match(count: int, value: int, wanted: int) -> int:
    return count + (value == wanted)


def _with_low_value(count: int, value: int, most: int) -> int:
    return count + (value <= most)


def _with_kind(kinds: int, value: int, _wanted: int) -> int:
    return kinds | bits_of(as_set(0).plus(value))


def past_repeats(cards: Pile, positions: int, may_repeat: bool) -> int:
    """A set of positions, without any at its start that hold a card's second copy."""
    while may_repeat and positions and not cards.is_first_copy(lowest_bit(positions)):
        positions &= positions - 1
    return positions


def cards_at(cards: Pile, positions: int, may_repeat: bool) -> Iterable[int]:
    """The different cards at a set of positions."""
    return [cards[at] for at in each_bit(positions) if not may_repeat or cards.is_first_copy(at)]


def resize(cards: Pile, count: int) -> None:
    refuse_if_frozen(cards._frozen)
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
    """Compiled, this is one comparison."""
    held = cards._numbers[start : min(start + LANES, len(cards))]
    return sum(1 << lane for lane, each in enumerate(held) if each == card)


def lanes_repeating(cards: Pile) -> int:
    """Which of the first `LANES` positions hold a card that also lies lower, as a set."""
    held = cards._numbers[: min(LANES, len(cards))]
    return sum(1 << lane for lane, each in enumerate(held) if each in held[:lane])


def write_members(items: Row[int], start: int, members: int, base: int, step: int) -> None:
    """From `start` on, write `base + step * member` for each member of a set below `AT_ONCE`.

    Compiled code writes `AT_ONCE` items whatever the set, so those after the last mean nothing.
    """
    items._checked(start + AT_ONCE - 1)
    for position, member in enumerate(each_bit(members % (1 << AT_ONCE)), start):
        items[position] = base + step * member
