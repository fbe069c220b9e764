"""Discounts: before a player buys, each opponent may mark one crop down for that turn."""

from balance.games.growing_season.state import Event, Kind, Phase, Rules, Table, ask
from balance.kit import NO_CARD, Moves, note, rarely, seat_after


def _offer_discounts(rules: Rules, table: Table, moves: Moves) -> None:
    """A move's `amount` is the new price."""
    moves.add(Kind.DONE)
    for crop in table.stores[table.seat].display.different():
        for price in range(1, rules.price[crop]):
            moves.add(Kind.DISCOUNT, crop, table.seat + 1, price)


def haggle(rules: Rules, table: Table) -> None:
    if not rarely(rules.haggling):
        return
    table.buyer = table.seat
    for step in range(1, rules.players):
        table.seat = seat_after(rules, table.buyer, step)
        if not (move := ask(table, Phase.HAGGLE, _offer_discounts)).is_pass:
            store = table.stores[table.seat]
            store.marked, store.discount = move.card, rules.price[move.card] - move.amount
            table.discounts_offered[table.seat] += 1
            note(table, Event.OFFERS, table.seat, move.card, move.amount, table.buyer)
    table.seat = table.buyer


def withdraw_offer(table: Table, store: int) -> None:
    table.stores[store].marked, table.stores[store].discount = NO_CARD, 0
