"""What a seat can say of a pile that it does not see, and dealing afresh what it cannot."""

from typing import Any

from balance.kit.chance import shuffle
from balance.kit.declared.knowledge import MAX_DECKS, CardTable, back_of, rules_of
from balance.kit.declared.piles import CardPile, place_of, table_of
from balance.kit.state import NO_CARD

_DONE = -1


def knows(cards: CardPile, position: int, seat: int) -> bool:
    return cards._knowers(position) >> seat & 1 == 1


def known_copies(cards: CardPile, card: int, seat: int) -> int:
    copies = 0
    for position, held in enumerate(cards):
        copies += held == card and knows(cards, position, seat)
    return copies


def known_card(cards: CardPile, depth: int, seat: int) -> int:
    """Counting down from the top, from 0."""
    position = len(cards) - 1 - depth
    is_known = 0 <= position < len(cards) and knows(cards, position, seat)
    return cards[position] if is_known else NO_CARD


def _lift_unknown(cards: CardPile, seat: int) -> None:
    """Each goes in the first handful, marked so that those that could be each other are alike."""
    table, place = table_of(cards), place_of(cards)
    mark = table._pools[place.number] * (MAX_DECKS + 1)
    for nth in range(0 if place.seen_by >> seat & 1 else len(cards)):
        position = nth if place.is_hand else len(cards) - 1 - nth
        if not knows(cards, position, seat):
            table._handfuls[0].add(cards[position], mark + back_of(table, cards[position]))


def _mix(table: CardTable) -> None:
    """The cards of each mark change places, and the handful is turned over."""
    cards, marks, alike = table._handfuls[0].cards, table._handfuls[0].marks, table._handfuls[1]
    for first in range(len(cards)):
        mark = marks[first]
        if mark != _DONE:
            alike.clear()
            for position in range(first, len(cards)):
                if marks[position] == mark:
                    alike.add(cards[position], position)
                    marks[position] = _DONE
            shuffle(rules_of(table), table, alike.cards, 0)
            for position in alike.marks:
                cards[position] = alike.cards.pop()
    for low in range(len(cards) // 2):
        high = len(cards) - 1 - low
        cards[low], cards[high] = cards[high], cards[low]


def _lay_unknown(cards: CardPile, seat: int) -> None:
    table, place = table_of(cards), place_of(cards)
    if place.seen_by >> seat & 1:
        return
    fresh, laid = table._handfuls[0].cards, table._handfuls[1].cards
    laid.clear()
    for position, card in enumerate(cards):
        if not place.is_hand or knows(cards, position, seat):
            laid.add(card)
    while len(laid) < len(cards):
        laid.add(fresh.pop())
    for position in range(0 if place.is_hand else len(cards), 0, -1):
        if not knows(cards, position - 1, seat):
            laid[position - 1] = fresh.pop()
    table._known.keep_only(place.number, seat)
    cards._empty()
    for card in laid:
        cards.add(card)


def redeal_unknown(table: Any, seat: int) -> None:
    table._handfuls[0].clear()
    table._each_pile(_lift_unknown, seat)
    _mix(table)
    table._each_pile(_lay_unknown, seat)
