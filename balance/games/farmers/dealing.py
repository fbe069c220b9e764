"""Setting the table, and dealing afresh what a player cannot see."""

from balance.games.farmers.state import DECK, Event, Rules, Table
from balance.kit import add_copies, mark_dealt, note, redeal_piles, shuffle


def setup(rules: Rules, table: Table) -> None:
    for card in range(1, rules.card_count + 1):
        add_copies(rules, table.deck, card)
    shuffle(rules, table, table.deck, DECK)
    for seat in range(rules.players):
        table.points[seat] = rules.start_points[seat]
        table.hands[seat].group_by(rules.phase)
        table.farms[seat].resources.match_by(rules.hit_by)
        table.farms[seat].improvements.match_by(rules.hit_by)
        for _ in range(rules.start_hand):
            card = table.deck.pop()
            table.hands[seat].add(card)
            mark_dealt(table, seat, card)
            note(table, Event.IS_DEALT, seat, card)


def give(_rules: Rules, table: Table, seat: int, card: int) -> None:
    """An extra copy, in hand."""
    table.hands[seat].add(card)


def redeal(rules: Rules, table: Table, seat: int) -> None:
    """Other hands and the deck are hidden, but for cards that were recovered in plain sight."""
    redeal_piles(rules, table, table.hands, table.deck, seat, DECK, table.seen)
