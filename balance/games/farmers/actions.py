"""What both the phases of a turn and the effects of cards have players do."""

from balance.games.farmers.room import excess
from balance.games.farmers.state import HAND_ROOM, Event, Kind, Phase, Rules, Table, place_of
from balance.kit import Moves, note, rarely


def has_full_hand(table: Table) -> bool:
    """Only effects can fill a hand."""
    return len(table.hands[table.seat]) == HAND_ROOM


def draw_card(table: Table) -> None:
    if not rarely(has_full_hand(table)):
        card = table.deck.draw(table.hands[table.seat], reshuffle=table.discards)
        if table.log and card:
            note(table, Event.DRAWS, table.seat, card)


def _offer_discards(_rules: Rules, table: Table, moves: Moves) -> None:
    moves.add_cards(table.hands[table.seat], Kind.DISCARD)


def discard_down(table: Table, limit: int) -> None:
    hand = table.hands[table.seat]
    while len(hand) > limit:
        card = table.ask(_offer_discards).card
        hand.move(card, table.discards)
        note(table, Event.DISCARDS, table.seat, card)


def lose(rules: Rules, table: Table, seat: int, card: int, how: int) -> None:
    place_of(rules, table.farms[seat], card).move(card, table.discards)
    note(table, how, seat, card)


def _offer_shedding(rules: Rules, table: Table, moves: Moves) -> None:
    """Only a Resource whose loss helps may be discarded."""
    farm = table.farms[table.seat]
    now = excess(rules, farm)
    for position, card in enumerate(farm.resources):
        if farm.resources.is_first_copy(position):
            moves.add_if(excess(rules, farm, card) < now, Kind.SHED, card)


def shed(rules: Rules, table: Table, victim: int) -> None:
    """A farm that has lost an Improvement discards down at once."""
    mover = table.seat
    while not rules.keep_excess and excess(rules, table.farms[victim]):
        table.seat, table.phase = victim, Phase.SHED
        lose(rules, table, victim, table.ask(_offer_shedding).card, Event.SHEDS)
    table.seat = mover
