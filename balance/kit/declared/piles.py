"""Piles that say who sees them, and the ways in which cards pass between those."""

from __future__ import annotations

from functools import partialmethod
from typing import Any

from balance.kit.chance import mark_dealt, roll, shuffle
from balance.kit.core.primitives import address_of, apart, rarely, record_at
from balance.kit.core.records import Record, field
from balance.kit.core.rows import Pile, as_plain_pile, resize
from balance.kit.declared.knowledge import (
    ANY_CARD,
    CardTable,
    Handful,
    join_backs,
    join_pools,
    rules_of,
)
from balance.kit.declared.tracking import (
    UNDER,
    Place,
    keep_track,
    knowers,
    known_at,
    remember,
    tell_of,
)
from balance.kit.draws import mark_drawn
from balance.kit.kept_piles import CountedPile, GroupedPile, KeptPile, MatchingPile, tail_of
from balance.kit.state import MAX_DEALT, NO_CARD, Milestone

NO_OWNER = -1


class TooFewCards(ValueError):
    pass


def place_of(cards: Any) -> Place:
    place: Place = tail_of(cards).place
    return place


def table_of(cards: Any) -> CardTable:
    return record_at(CardTable, address_of(cards) - place_of(cards).offset)


def never_a_number(advice: str) -> Any:
    """An `__eq__` for plain Python, where the comparison would just be false."""

    def compare(_self: object, other: object) -> Any:
        if isinstance(other, int):
            raise TypeError(advice)
        return NotImplemented

    return partialmethod(compare)  # The compiler takes up plain methods.


class CardPile(KeptPile):
    """The top card is the last. Asked for no card, or for more than it has, it does what it can."""

    class Tail(Record):
        place = field(Place)

    _put_under = KeptPile.add_under

    __eq__ = never_a_number("a pile is not a card. To compare a slot's card, write slot.top")
    __hash__ = KeptPile.__hash__

    def _take_at(self, position: int) -> int:
        cards = as_plain_pile(self)
        return cards.pop() if position == len(cards) - 1 else cards.take(position)

    def _empty(self) -> None:
        resize(self, 0)

    def _find(self, card: int) -> int:
        """The copy that is meant, or -1. In a hand all are alike."""
        if place_of(self).is_hand:
            return self.index(card)
        position = len(self) - 1
        while position >= 0 and self[position] != card:
            position -= 1
        return position

    @property
    def top(self) -> int:
        """The top card, or a slot's only one; 0 if it is empty."""
        return self[len(self) - 1] if len(self) else NO_CARD

    def draw(self, to: CardPile, count: int = 1, reshuffle: CardPile | None = None) -> int:
        """Move cards from the top, or at random from a hand, and give the last of them.

        When it is empty, the pile `reshuffle` is shuffled into it.
        """
        card = NO_CARD
        for _ in range(count):
            if reshuffle is not None and rarely(len(self) == 0) and len(reshuffle):
                apart(_shuffle_in, (self, reshuffle))
            card = self._draw_top(to) if len(self) else card
        return card

    def deal(self, to: CardPile, count: int = 1) -> int:
        """Like `draw`, but there must be that many cards."""
        if rarely(len(self) < count):
            raise TooFewCards(
                "there are too few cards to deal. Add copies, deal fewer, or first bring them "
                "back with table.gather"
            )
        card = NO_CARD
        for _ in range(count):
            card = self._draw_one(to, Milestone.DEALT)
        return card

    def move(self, card: int, to: CardPile, under: bool = False) -> None:
        """Move the topmost copy of a card to the top of another pile, or to its bottom."""
        if card != NO_CARD:
            position = self._find(card)
            if rarely(position < 0):
                raise ValueError("the card to move is not in that pile")
            self._hand_over(position, to, Milestone.MOVED, under)

    def move_at(self, position: int, to: CardPile, under: bool = False) -> int:
        """Like `move`, for whichever card lies there, counted from 0 at the bottom. Gives it."""
        if rarely(not 0 <= position < len(self)):
            raise IndexError("that pile has no card at that position. Positions count from 0")
        return self._hand_over(position, to, Milestone.MOVED, under)

    def move_all(self, card: int, to: CardPile) -> int:
        """Move every copy of a card, and say how many that was."""
        copies = self.count(card)
        for _ in range(copies):
            self.move(card, to)
        return copies

    def move_all_to(self, other: Any) -> None:
        """Put the whole pile on top of another."""
        table, here, there = table_of(self), place_of(self), place_of(other)
        handful = table._handfuls[0]
        self._lift(handful, there.is_hand)
        other._lay(handful)
        if here.seen_by | there.seen_by != table._everyone:
            join_pools(table, here.number, there.number)
        for position in range(len(handful.cards) if table.log else 0):
            seats = handful.marks[position] | there.seen_by
            card = handful.cards[position]
            tell_of(table, Milestone.MOVED, here.number, card, there.number, seats)

    def swap(self, other: CardPile) -> None:
        """Exchange all that two piles hold."""
        table, here, there = table_of(self), place_of(self), place_of(other)
        self._lift(table._handfuls[0], there.is_hand)
        other._lift(table._handfuls[1], here.is_hand)
        other._lay(table._handfuls[0])
        self._lay(table._handfuls[1])
        join_pools(table, here.number, there.number)
        tell_of(table, Milestone.SWAPPED, here.number, NO_CARD, there.number, 0)
        self._tell_what_came()
        other._tell_what_came()

    def reveal(self, card: int = ANY_CARD) -> None:
        """Show everyone the whole pile, or one copy of a card. It stays where it is."""
        everyone = table_of(self)._everyone
        if card == ANY_CARD:
            self._show(0, len(self), everyone)
        elif card != NO_CARD:
            position = self._find(card)
            if rarely(position < 0):
                raise ValueError("the card to reveal is not in that pile")
            self._show(position, position + 1, everyone)

    def shuffle(self) -> None:
        table, place = table_of(self), place_of(self)
        apart(shuffle, (rules_of(table), table, self, place.source))
        if rarely(len(table._known)) and not place.is_hand:
            table._known.forget(place.number, table._everyone)
        if rarely(rules_of(table)._backs > 1):
            for card in self:
                join_backs(table, self[0], card)
        tell_of(table, Milestone.MIXED, place.number, NO_CARD, 0, 0)

    def shuffle_in(self, other: CardPile) -> None:
        """Take all of another pile, and shuffle."""
        table = table_of(self)
        if place_of(other).seen_by != table._everyone:
            join_pools(table, place_of(self).number, place_of(other).number)
        if address_of(other) != address_of(self):
            for card in other:
                self.add(card)
            other.clear()
        self.shuffle()

    def take(self, position: int) -> int:
        self._forget()
        card: int = self._take_at(position)
        return card

    def pull(self, card: int) -> None:
        self._forget()
        self._pull_at(self.index(card))

    def add_under(self, card: int) -> None:
        self._forget()
        self._put_under(card)

    def clear(self) -> None:
        self._forget()
        self._empty()

    def _forget(self) -> None:
        table = table_of(self)
        if rarely(len(table._known)):
            table._known.forget(place_of(self).number, table._everyone)

    def _knowers(self, position: int) -> int:
        return knowers(table_of(self), place_of(self), as_plain_pile(self), position)

    def _show(self, start: int, stop: int, seats: int) -> None:
        table, place = table_of(self), place_of(self)
        for position in range(start, stop):
            card, at = self[position], known_at(place, as_plain_pile(self), position)
            table._known.add(place.number, card, at, seats & ~place.seen_by)
            tell_of(table, Milestone.SHOWN, place.number, card, seats, seats | place.seen_by)

    def _tell_what_came(self) -> None:
        if rarely(table_of(self).log) and place_of(self).seen_by:
            self._show(0, len(self), place_of(self).seen_by)

    def _is_luck_for(self, taker: int) -> bool:
        return taker != NO_OWNER and not place_of(self).seen_by >> taker & 1

    def _needs_care(self, to: CardPile) -> int:
        """Whether there may be something to remember or tell."""
        table, there = table_of(self), place_of(to)
        is_routine = there.is_open | (there.fed_by == place_of(self).number + 1)
        return (
            len(table._known) | table.log * table._tells_itself | table._chosen | (not is_routine)
        )

    def _draw_top(self, to: CardPile) -> int:
        """As `_draw_one`, and quicker for nearly every draw of a game."""
        table = table_of(self)
        if rarely(self._needs_care(to) | place_of(self).is_hand | (table.turns == 0)):
            apart(_draw_with_care, (self, to))
            return to.top
        card = self._take_at(len(self) - 1)
        to.add(card)
        if table._journal and self._is_luck_for(place_of(to).owner):
            mark_drawn(table, place_of(to).owner, self)
        return card

    def _draw_one(self, to: CardPile, event: int) -> int:
        table, here, taker = table_of(self), place_of(self), place_of(to).owner
        position = len(self) - 1
        if rarely(here.is_hand):
            position = roll(table, here.source, len(self)) - 1
        is_luck = self._is_luck_for(taker)
        if rarely(len(table._known)):
            is_luck = is_luck and not self._knowers(position) >> taker & 1
        card = self._hand_over(position, to, event, False)
        if is_luck and (table.turns or table.moves_this_turn):
            mark_drawn(table, taker, self)
        elif is_luck and len(table.dealt[taker]) < MAX_DEALT:
            mark_dealt(table, taker, card)
        return card

    def _hand_over(self, position: int, to: CardPile, event: int, under: bool) -> int:
        if rarely(self._needs_care(to) | under):
            at = UNDER if under else len(to) - (address_of(to) == address_of(self))
            here, cards = place_of(self), as_plain_pile(self)
            apart(keep_track, (table_of(self), here, cards, position, place_of(to), at, event))
        card = self._take_at(position)
        if rarely(under):
            to._put_under(card)
        else:
            to.add(card)
        return card

    def _lift(self, handful: Handful, is_for_a_hand: bool) -> None:
        """To know what is in a hand is not to know the order in which it is laid down."""
        place = place_of(self)
        keeps = is_for_a_hand or not place.is_hand or len(self) == 1
        handful.clear()
        for position, card in enumerate(self):
            handful.add(card, self._knowers(position) if keeps else place.seen_by)
        self.clear()

    def _lay(self, handful: Handful) -> None:
        for position, card in enumerate(handful.cards):
            self.add(card)
            remember(table_of(self), place_of(self), card, len(self) - 1, handful.marks[position])

    def _fill(self, cards: Pile, is_shuffled: bool) -> None:
        """A deck, as the game starts."""
        table = table_of(self)
        for card in cards:
            self.add(card)
        place_of(self).back = (
            rules_of(table)._back_of[cards[0]] if len(cards) else -1 - place_of(self).number
        )
        if is_shuffled:
            apart(shuffle, (rules_of(table), table, self, place_of(self).source))


# Functions, so that these rare paths can be compiled apart from the turn.
def _shuffle_in(cards: CardPile, other: CardPile) -> None:
    cards.shuffle_in(other)


def _draw_with_care(cards: CardPile, to: CardPile) -> None:
    cards._draw_one(to, Milestone.DRAWN)


class _QuickPile(CardPile):
    """It keeps figures and not its order: the top card takes the place of one that leaves."""

    _empty, _find = KeptPile.clear, KeptPile.index

    def _take_at(self, position: int) -> int:
        return self._pull_at(position)


class GroupedCardPile(_QuickPile, GroupedPile):
    class Tail(GroupedPile.Tail):
        place = field(Place)


class CountedCardPile(_QuickPile, CountedPile):
    class Tail(CountedPile.Tail):
        place = field(Place)


class MatchingCardPile(_QuickPile, MatchingPile):
    class Tail(MatchingPile.Tail):
        place = field(Place)
