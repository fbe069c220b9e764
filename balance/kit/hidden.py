"""Dealing afresh the cards that a seat cannot see, and keeping those that it has seen."""

from typing import Any

from balance.kit.chance import shuffle
from balance.kit.core.primitives import scratch
from balance.kit.core.records import Record, listing, row
from balance.kit.core.rows import Pile, Row
from balance.kit.state import MAX_SEATS, BaseRules, BaseTable

MAX_SEEN = 64
"""Cards in one hand."""
_EVERYONE = -1


class Seen(Record):
    """Which cards in each hand other players have seen. It holds no physical card."""

    _cards = _watchers = row(listing(MAX_SEEN), MAX_SEATS)
    """An entry for each copy. Whoever knows of a later copy knows of the earlier ones too."""

    def add(self, holder: int, card: int, by: int = _EVERYONE) -> None:
        """A seat, or everyone, has seen this card in a hand. A second look adds nothing."""
        self._know(holder, card, by, 1)

    def add_hand(self, holder: int, hand: Pile, by: int = _EVERYONE) -> None:
        """A seat, or everyone, has seen a whole hand, with every copy in it."""
        for card in hand:
            self._know(holder, card, by, hand.count(card))

    def gain(self, holder: int, card: int, by: int = _EVERYONE) -> None:
        """A seat, or everyone, has seen this card go into a hand, beside any that they knew of."""
        cards, watchers, seats = self._cards[holder], self._watchers[holder], _seats(by)
        for position in range(len(cards)):
            if cards[position] == card:
                knew = watchers[position]
                watchers[position], seats = knew | seats, knew & seats
        if seats:
            cards.add(card)
            watchers.add(seats)

    def _know(self, holder: int, card: int, by: int, copies: int) -> None:
        cards, watchers = self._cards[holder], self._watchers[holder]
        for position in range(len(cards)):
            if cards[position] == card and copies:
                watchers[position] |= _seats(by)
                copies -= 1
        for _ in range(copies):
            cards.add(card)
            watchers.add(_seats(by))

    def remove(self, holder: int, card: int) -> None:
        """A card has left a hand. Nobody can now be sure of more copies than they saw, less one."""
        position = self._cards[holder].index(card)
        if position >= 0:
            self._cards[holder].take(position)
            self._watchers[holder].take(position)

    def count(self, holder: int, card: int, by: int) -> int:
        """How many copies of a card a seat has seen in another's hand."""
        copies = 0
        for position, held in enumerate(self._cards[holder]):
            copies += held == card and self._watchers[holder][position] >> by & 1 == 1
        return copies


def _seats(by: int) -> int:
    return (1 << MAX_SEATS) - 1 if by == _EVERYONE else 1 << by


def _exchange(one: Pile, other: Pile) -> None:
    mine, theirs = len(one), len(other)
    spare = scratch(MAX_SEEN)
    for position in range(mine):
        spare[position] = one[position]
    one.clear()
    for position in range(theirs):
        one.add(other[position])
    other.clear()
    for position in range(mine):
        other.add(spare[position])


def pass_hands(rules: BaseRules, hands: Row[Any], seen: Seen, backwards: bool = False) -> None:
    """Each hand goes to the next seat, or the one before. Whoever held it remembers it."""
    for seat in range(rules.players):
        seen.add_hand(seat, hands[seat], seat)
    for step in range(1, rules.players):
        seat = rules.players - step if backwards else step
        _exchange(hands[0], hands[seat])
        _exchange(seen._cards[0], seen._cards[seat])
        _exchange(seen._watchers[0], seen._watchers[seat])


def redeal_piles(
    rules: BaseRules,
    table: BaseTable,
    hands: Row[Any],
    deck: Pile,
    seat: int,
    source: int,
    seen: Seen | None = None,
) -> None:
    """Shuffle every other seat's hand into the deck, and deal each as many cards as it had.

    With `seen`, the cards that this seat has seen stay where they are.
    """
    sizes = scratch(MAX_SEATS)
    for other in range(rules.players):
        if other != seat:
            sizes[other] = len(hands[other])
            if seen is not None:
                _require_held(seen, other, hands[other])
            hands[other].move_all_to(deck)
            if seen is not None:
                sizes[other] -= _take_back(seen, other, seat, hands[other], deck)
    shuffle(rules, table, deck, source)
    for other in range(rules.players):
        for _ in range(sizes[other]):
            hands[other].add(deck.pop())


def _require_held(seen: Seen, holder: int, hand: Pile) -> None:
    for card in seen._cards[holder]:
        if seen._cards[holder].count(card) > hand.count(card):
            raise ValueError(
                "a card that was seen has left its hand: call seen.remove when it does"
            )


def _take_back(seen: Seen, holder: int, seat: int, hand: Pile, deck: Pile) -> int:
    """What others have seen of a hand, and this seat has not, is forgotten with the cards."""
    cards, watchers = seen._cards[holder], seen._watchers[holder]
    for position in range(len(cards) - 1, -1, -1):
        if not watchers[position] >> seat & 1:
            cards.take(position)
            watchers.take(position)
    for card in cards:
        deck.remove(card)
        hand.add(card)
    return len(cards)
