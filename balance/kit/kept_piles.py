"""Piles that keep figures about their cards up to date, so that rules need not."""

from collections.abc import Iterable
from typing import Any, ClassVar, cast

from balance.kit.core.bitsets import SET_ROOM
from balance.kit.core.primitives import constant_at, rarely, wipe
from balance.kit.core.records import Field, Record, field, listing, row
from balance.kit.core.rows import LANES, Pile, Row, as_plain_pile, cards_at, holding
from balance.kit.core.shapes import NUMBERS, CardSlot, Many, Small, Wide
from balance.kit.core.small_set import SmallSet, as_set, bits_of
from balance.kit.state import CARD_ROWS, by_card

ONLY_BY_METHODS = "this pile keeps figures, so it changes only by add, pop, take and the like"
NOT_OF_THE_RULES = "this needs a row of the rules record, declared as {}"
MAX_GROUPS = 16


class KeptPile(Pile):
    Tail: ClassVar[Any]
    """The record of its figures."""
    wiped_bytes: ClassVar[int | None] = None
    """How much of that a new game must clear, if the pile clears the rest for itself."""
    _tail: Any = None

    def __setitem__(self, index: int, value: int) -> None:
        raise TypeError(ONLY_BY_METHODS)

    def _entered(self, card: int, position: int) -> None:
        """A card has been put on top."""

    def _left(self, card: int) -> None:
        """A card has gone, and those above it may have moved."""

    def add(self, card: int) -> None:
        self._entered(card, len(self))
        as_plain_pile(self).add(card)

    def add_under(self, card: int) -> None:
        self._entered(card, len(self))
        as_plain_pile(self).add_under(card)
        self._reordered()

    def pop(self) -> int:
        return self.take(len(self) - 1)

    def take(self, position: int) -> int:
        card = as_plain_pile(self).take(position)
        self._left(card)
        return card

    def _pull_at(self, position: int) -> int:
        card: int = as_plain_pile(self)._pull_at(position)
        self._left(card)
        return card

    def clear(self) -> None:
        while len(self):
            self._left(as_plain_pile(self).pop())


def tail_of(cards: Any) -> Any:
    if cards._tail is None:
        address = cards._address + cards._shape.tail_offset
        cards._tail = cards.Tail._at(address, cards._frozen, cards._memory)
    return cards._tail


def start_of(values: Row[Any], like: Any) -> int:
    """The address of a row of the rules that is declared as the record `like` declares its own."""
    if not values._frozen or values._shape != like.values.shape:
        raise TypeError(NOT_OF_THE_RULES.format(like.__doc__))
    return values._address


class CountedPile(KeptPile):
    class Tail(Record):
        copies = by_card(Small)

    def _entered(self, card: int, position: int) -> None:
        tail_of(self).copies[card] += 1

    def _left(self, card: int) -> None:
        tail_of(self).copies[card] -= 1

    def count(self, card: int) -> int:
        copies: int = tail_of(self).copies[card]
        return copies


class _GroupOfEachCard(Record):
    """by_card(int)"""

    _never_changes = True
    values = by_card(int)


class GroupedPile(KeptPile):
    """A hand that knows where its cards of each group are. Groups go from 0 to 15."""

    class Tail(Record):
        source = field(Wide)
        groups = field(SmallSet)
        may_repeat = field(bool)
        positions = row(SmallSet, MAX_GROUPS)

    def group_by(self, values: Row[int]) -> None:
        """Call in `setup`, with the row of the rules that gives each card's group."""
        tail_of(self).source = start_of(values, _GroupOfEachCard)
        self._reordered()

    @property
    def groups(self) -> SmallSet:
        """Those that it has a card of."""
        groups: SmallSet = tail_of(self).groups
        return groups

    def different_in(self, group: int) -> Iterable[int]:
        """Each different card of a group, from the bottom up."""
        tail = tail_of(self)
        return cards_at(self, bits_of(tail.positions[group]), rarely(tail.may_repeat))

    def is_first_copy(self, position: int) -> bool:
        card = self[position]
        return not rarely(tail_of(self).may_repeat) or self.index(card) == position

    def _group_of(self, card: int) -> int:
        if rarely(tail_of(self).source == 0):
            raise ValueError("a grouped pile needs group_by, in setup, before it takes a card")
        return constant_at(_GroupOfEachCard, tail_of(self).source).values[card]

    def _entered(self, card: int, position: int) -> None:
        self._mark(self._group_of(card), position)
        tail_of(self).may_repeat |= (holding(self, card, 0) != 0) | (position > LANES)

    def _mark(self, group: int, position: int) -> None:
        tail = tail_of(self)
        tail.positions[group] = tail.positions[group].plus(position)
        tail.groups = tail.groups.plus(group)

    def _left(self, card: int) -> None:
        self._reordered()

    def _reordered(self) -> None:
        tail = tail_of(self)
        for group in tail.groups:
            tail.positions[group] = as_set(0)
        tail.groups = as_set(0)
        for position, card in enumerate(self):
            self._mark(self._group_of(card), position)

    def _pull_at(self, position: int) -> int:
        tail, card, top = tail_of(self), self[position], len(self) - 1
        group, top_group = self._group_of(card), self._group_of(self[top])
        as_plain_pile(self)._pull_at(position)
        # The top card takes its position. If that is the same card, the first step cancels out.
        tail.positions[top_group] = as_set(
            bits_of(tail.positions[top_group]) ^ 1 << top ^ 1 << position
        )
        tail.positions[group] = left = as_set(bits_of(tail.positions[group]) ^ 1 << position)
        tail.groups = tail.groups.without(group, only_if=not left)
        return card


class _MatchesOfEachCard(Record):
    """by_card(listing(CARD_ROWS))"""

    _never_changes = True
    values = by_card(listing(CARD_ROWS))


class _Counts(Record):
    of = by_card(Small)


class MatchingPile(KeptPile):
    """Cards in play, which knows how many of them each card of the game bears on."""

    class Tail(Record):
        source = field(Wide)
        matches = field(_Counts)

    wiped_bytes = NUMBERS[Wide].size

    def match_by(self, matched_by: Row[Pile]) -> None:
        """Call in `setup`, with the row of the rules that lists the cards that match each card."""
        wipe(tail_of(self).matches)
        tail_of(self).source = start_of(matched_by, _MatchesOfEachCard)
        for card in self:
            self._count(card, 1)

    def matches(self, card: int) -> int:
        """How many of the cards here this one matches."""
        count: int = tail_of(self).matches.of[card]
        return count

    def _count(self, card: int, change: int) -> None:
        tail = tail_of(self)
        if rarely(tail.source == 0):
            raise ValueError("a matching pile needs match_by, in setup, before it takes a card")
        for other in constant_at(_MatchesOfEachCard, tail.source).values[card]:
            tail.matches.of[other] += change

    def _entered(self, card: int, position: int) -> None:
        self._count(card, 1)

    def _left(self, card: int) -> None:
        self._count(card, -1)


def _declared(keeper: type[KeptPile], capacity: int) -> Field:
    return Field(Many(NUMBERS[CardSlot], capacity, counted=True, keeper=keeper))


def counted_pile(capacity: int) -> Pile:
    return cast(Pile, _declared(CountedPile, capacity))


def grouped_pile(capacity: int) -> GroupedPile:
    if capacity > SET_ROOM:
        raise ValueError(f"a grouped pile holds up to {SET_ROOM} cards")
    return cast(GroupedPile, _declared(GroupedPile, capacity))


def matching_pile(capacity: int) -> MatchingPile:
    return cast(MatchingPile, _declared(MatchingPile, capacity))
