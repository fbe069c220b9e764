"""Discounts: before a player buys, each opponent may mark one crop down for that turn."""

from balance.games.growing_season.state import Event, Kind, Phase, Rules, Table
from balance.kit import NO_CARD, Moves, note, rarely, seat_after


def start_buying(rules: Rules, table: Table) -> None:
    table.phase = Phase.BUY
    if rarely(rules.haggling):
        table.buyer, table.phase = table.seat, Phase.HAGGLE
        table.seat = seat_after(rules, table.seat)


def offer_discounts(rules: Rules, table: Table, moves: Moves) -> None:
    """A move's `amount` is the new price."""
    moves.add(Kind.DONE)
    for crop in table.stores[table.seat].display.different():
        for price in range(1, rules.price[crop]):
            moves.add(Kind.DISCOUNT, crop, table.seat + 1, price)


def mark_down(rules: Rules, table: Table, crop: int, price: int) -> None:
    store = table.stores[table.seat]
    store.marked, store.discount = crop, rules.price[crop] - price
    table.discounts_offered[table.seat] += 1
    note(table, Event.OFFERS, table.seat, crop, price, table.buyer)


def next_seller(rules: Rules, table: Table) -> None:
    table.seat = seat_after(rules, table.seat)
    if table.seat == table.buyer:
        table.phase = Phase.BUY


def withdraw_offer(table: Table, store: int) -> None:
    table.stores[store].marked, table.stores[store].discount = NO_CARD, 0
