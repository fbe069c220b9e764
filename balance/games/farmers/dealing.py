"""Setting the table, and dealing afresh what a player cannot see."""

from balance.games.farmers.hands import add_to_hand, index_hand
from balance.games.farmers.state import DECK, Event, Rules, Table
from balance.kit import add_copies, mark_dealt, note, redeal_piles, shuffle


def setup(rules: Rules, table: Table) -> None:
    table.has_twins = rules.has_twins
    for card in range(1, rules.card_count + 1):
        add_copies(rules, table.deck, card)
    shuffle(rules, table, table.deck, DECK)
    for seat in range(rules.players):
        table.points[seat] = rules.start_points[seat]
        for _ in range(rules.start_hand):
            card = table.deck.pop()
            add_to_hand(rules, table, seat, card)
            mark_dealt(table, seat, card)
            note(table, Event.IS_DEALT, seat, card)


def give(rules: Rules, table: Table, seat: int, card: int) -> None:
    """An extra copy, in hand."""
    add_to_hand(rules, table, seat, card)
    table.has_twins = True


def redeal(rules: Rules, table: Table, seat: int) -> None:
    """Other hands and the deck are hidden."""
    redeal_piles(rules, table, table.hands, table.deck, seat, DECK)
    for other in range(rules.players):
        index_hand(rules, table, other)
