"""Cards coming into a hand, and leaving it."""

from balance.games.farmers.state import DECK, HAND_ROOM, Event, Rules, Table
from balance.kit import NO_CARD, draw, mark_drawn, note, rarely


def has_full_hand(table: Table) -> bool:
    """Only effects can fill a hand."""
    return len(table.hands[table.seat]) == HAND_ROOM


def draw_card(rules: Rules, table: Table) -> None:
    if rarely(has_full_hand(table)):
        return
    card = draw(rules, table, table.deck, table.discards, DECK)
    if card != NO_CARD:
        table.hands[table.seat].add(card)
        mark_drawn(table, table.seat, table.deck)
        note(table, Event.DRAWS, table.seat, card)


def take_from_hand(rules: Rules, table: Table, card: int) -> None:
    table.hands[table.seat].pull(card)
    if rarely(rules.effects.count):
        table.seen.remove(table.seat, card)


def discard_card(rules: Rules, table: Table, card: int) -> None:
    take_from_hand(rules, table, card)
    table.discards.add(card)
    note(table, Event.DISCARDS, table.seat, card)
