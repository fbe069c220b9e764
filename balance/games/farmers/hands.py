"""Hands, indexed by phase so that a turn looks only at the cards that it could play."""

from balance.games.farmers.state import Phase, Rules, Table


def add_to_hand(rules: Rules, table: Table, seat: int, card: int) -> None:
    table.hands[seat].add(card)
    _enter(rules, table, seat, card, len(table.hands[seat]) - 1)


def take_from_hand(rules: Rules, table: Table, card: int) -> None:
    """Take one of the mover's cards. The last card in hand fills the gap."""
    hand, index = table.hands[table.seat], table.indexes[table.seat]
    position, top = hand.index(card), len(hand) - 1
    last, phase = hand[top], rules.phase[card]
    hand[position] = last
    hand.pop()
    index.positions[rules.phase[last]] ^= 1 << top ^ 1 << position
    index.positions[phase] ^= 1 << position
    index.phases ^= (index.positions[phase] == 0) << phase


def index_hand(rules: Rules, table: Table, seat: int) -> None:
    """Catch up with a hand that was dealt afresh."""
    index = table.indexes[seat]
    index.phases = 0
    for phase in range(Phase.END):
        index.positions[phase] = 0
    for position, card in enumerate(table.hands[seat]):
        _enter(rules, table, seat, card, position)


def _enter(rules: Rules, table: Table, seat: int, card: int, position: int) -> None:
    index, phase = table.indexes[seat], rules.phase[card]
    index.positions[phase] |= 1 << position
    index.phases |= 1 << phase
